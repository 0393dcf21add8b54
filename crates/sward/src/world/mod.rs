//! The object that a host keeps, and ticks once a frame.

mod colliders;
mod features;
mod felling;
mod groups;
mod id_bits;
mod ledger;
mod queries;
mod rules;
mod saving;
mod shaping;
mod tick;
mod understanding;
mod viewers;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::BatchId;
use crate::PlacedId;
use crate::base::slab::Slab;
use crate::scatter::Overlays;
use crate::stream::Streamer;
use crate::tick::budget::{self, Clock, system_clock};
use crate::{
    Batch, Error, Event, Follow, FollowDef, FollowEvent, Ground, GroundCursor, GroundEditor, Rules,
    Simd, Stats, Wind, WindDef, Workers,
};
use crate::{KeepOut, Zone};
use colliders::Colliders;
pub use colliders::{Collider, ColliderEvent, ColliderId};
use features::Features;
pub use felling::Removal;
use groups::{Dossier, Held, Shelved};
pub use groups::{Placed, PlacedGroup};
use ledger::Ledger;
pub use queries::Found;
use saving::Carried;
pub use saving::{SaveSummary, SavedRemoval};
pub use shaping::{KeepOutId, ZoneId};
pub use viewers::{RegionId, ViewerId};

/// How a world does its work. None of it changes what stands in the world.
#[derive(Clone)]
#[non_exhaustive]
pub struct WorldDef {
    /// Where chunks grow.
    pub workers: Workers,
    /// The most time that a tick may take. More fills the view in fewer frames. Default: 0.5 ms.
    pub budget: Duration,
    /// The instruction set. Default: the best that the CPU has.
    pub simd: Simd,
    /// What the budget is measured by. Default: the system's clock, or on bare wasm an estimate
    /// from the work done.
    pub clock: Arc<dyn Clock>,
    /// Enables wind. Default: none, which costs nothing.
    pub wind: Option<WindDef>,
    /// Whether it keeps track of its changes for [`World::take_delta`], as a server does.
    /// Default: false.
    pub makes_deltas: bool,
}

impl Default for WorldDef {
    fn default() -> Self {
        let budget = budget::DEFAULT;
        Self {
            workers: Workers::Auto,
            budget,
            simd: Simd::best(),
            clock: system_clock(),
            wind: None,
            makes_deltas: false,
        }
    }
}

/// Rules and ground, kept grown around viewers and standing on the ground as it is edited.
///
/// A call that changes something only takes note. Batches come and go in [`tick`](Self::tick) and
/// in the blocking calls, and nowhere else.
///
/// ```
/// use sward::{Event, Ground, GroundDef, Layer, Mesh, Rules, Viewer, World, WorldDef};
///
/// let mut rules = Rules::new(7);
/// rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
/// rules.layers.push(Layer::new("forest", "pine"));
/// let ground = Ground::flat(GroundDef::default(), 0.0)?;
/// let mut world = World::new(rules, ground, WorldDef::default())?;
///
/// let player = world.add_viewer(Viewer::at([0.0; 3]))?;
/// world.settle();
///
/// world.move_viewer(player, [1.0, 0.0, 0.0])?;
/// world.tick(0.016);
/// let added = world.events().iter().filter(|event| matches!(event, Event::BatchAdded(_)));
/// assert_eq!(added.count(), world.stats().batches);
/// # Ok::<(), sward::Error>(())
/// ```
pub struct World {
    rules: Rules,
    zones: Features<Zone>,
    keep_outs: Features<KeepOut>,
    overlays: Overlays,
    ground: Ground,
    /// The scattered layers' place in the ground's journal.
    cursor: GroundCursor,
    /// Whether the scattered layers know of the edits.
    follows: bool,
    pub(crate) stream: Streamer,
    /// It also keeps the budget, the last tick's time and the follow events of the whole world.
    follow: Follow,
    placed: Slab<Held>,
    names: BTreeMap<String, PlacedId>,
    /// Both by the name of a placed group, which need not be there.
    dossiers: BTreeMap<String, Dossier>,
    shelved: BTreeMap<String, Shelved>,
    carried: Carried,
    colliders: Colliders,
    ledger: Ledger,
    wind: Option<Box<Wind>>,
    clock: Arc<dyn Clock>,
    seconds: f64,
    has_ticked: bool,
}

impl World {
    /// Checks the rules and starts the workers. Nothing grows until there is a viewer or a region.
    pub fn new(rules: Rules, mut ground: Ground, def: WorldDef) -> Result<Self, Error> {
        let WorldDef { workers, budget, simd, clock, wind, makes_deltas } = def;
        let mut world = Self {
            rules: Rules::default(),
            zones: Features::default(),
            keep_outs: Features::default(),
            overlays: Overlays::default(),
            cursor: ground.cursor(),
            follows: true,
            stream: Streamer::new(ground.clone(), workers, simd)?,
            follow: Follow::new(ground.cursor(), FollowDef { budget, simd, clock: clock.clone() }),
            placed: Slab::default(),
            names: BTreeMap::new(),
            dossiers: BTreeMap::new(),
            shelved: BTreeMap::new(),
            carried: Carried::default(),
            colliders: Colliders::default(),
            ledger: Ledger::new(makes_deltas, &mut ground),
            wind: wind.map(|def| Wind::new(&rules, &def).map(Box::new)).transpose()?,
            ground,
            clock,
            seconds: 0.0,
            has_ticked: false,
        };
        world.wind.iter_mut().filter(|_| makes_deltas).for_each(|wind| wind.start_command_log());
        world.set_rules(rules).map(|()| world)
    }

    /// The last finite time that [`tick`](Self::tick) was given, or that of a save loaded since.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// After a tick, all that has changed since the tick before it. Every batch that is added,
    /// restyled or changed here is resident. Reading changes nothing, so any number of systems may.
    ///
    /// Read them after each tick: the next tick or blocking call drops them. After a blocking call
    /// they are that call's, which the next tick gives again unless they are
    /// [cleared](Self::clear_events).
    pub fn events(&self) -> &[Event] {
        self.stream.events()
    }

    /// What moved, hid or came back, of all that the world holds. They are read as
    /// [`events`](Self::events) are. A renderer needs them only for placed groups.
    ///
    /// A chunk arrives on the ground as it is, with no such events. A batch that one names may since
    /// have gone, or be in the same list of `events` as added, with all of them applied.
    pub fn follow_events(&self) -> &[FollowEvent] {
        self.follow.events()
    }

    /// Drops the current events of all three kinds. Call it if you have applied those of a blocking
    /// call, so that the next tick does not give them again.
    pub fn clear_events(&mut self) {
        self.stream.clear_events();
        self.follow.clear_events();
        self.colliders.log.count_as_a_tick();
        self.colliders.log.begin(true, |_| {});
    }

    /// A resident batch, or `None` if it has been removed.
    pub fn batch(&self, id: BatchId) -> Option<Batch<'_>> {
        self.stream.batch(id)
    }

    /// Every resident batch, in no particular order. Chunks are resident whole, and a little past
    /// the radius, so this holds more than the cells that were asked for.
    pub fn batches(&self) -> impl Iterator<Item = (BatchId, Batch<'_>)> {
        self.stream.batches()
    }

    /// What it holds and has done. For groups and actors, see [`Follow::stats`].
    pub fn stats(&self) -> Stats {
        let oldest = self.follow.oldest().into_iter().chain(self.stream.oldest_edit()).min();
        let oldest_work = budget::age(&*self.clock, oldest);
        Stats { oldest_work, last_tick: self.follow.last_tick(), ..self.stream.stats() }
    }

    /// The most time that a tick may take.
    pub fn budget(&self) -> Duration {
        self.follow.budget()
    }

    /// Changes the budget, from the next tick on.
    pub fn set_budget(&mut self, budget: Duration) {
        self.follow.set_budget(budget);
    }

    /// The ground.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Edits or loads the ground. The next ticks follow it.
    pub fn ground_mut(&mut self) -> GroundEditor<'_> {
        self.ground.edit()
    }

    /// What follows the placed groups, and any groups and actors of the host's.
    pub fn follow(&self) -> &Follow {
        &self.follow
    }

    /// To track the host's own groups and actors within the world's budget. Lend the groups through
    /// [`tick_with`](Self::tick_with).
    pub fn follow_mut(&mut self) -> &mut Follow {
        &mut self.follow
    }

    /// The wind, if it was [enabled](WorldDef::wind). Each tick advances it.
    pub fn wind(&self) -> Option<&Wind> {
        self.wind.as_deref()
    }

    /// To give the wind commands. Its meshes and its seed follow the world's rules.
    pub fn wind_mut(&mut self) -> Option<&mut Wind> {
        self.wind.as_deref_mut()
    }

    /// Switches follow on or off. While it is off, as in an editor's world, everything stands as it
    /// was authored, whatever the edits.
    pub fn set_following(&mut self, on: bool) {
        match (self.follow.is_on(), on) {
            (false, true) => self.follow.switch_on(self.ground.cursor()),
            (true, false) => self.follow.switch_off(),
            _ => {}
        }
    }

    fn followed_ground(&self) -> Ground {
        if self.follow.is_on() { self.ground.clone() } else { self.ground.unedited() }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
