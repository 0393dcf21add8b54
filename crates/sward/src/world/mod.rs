//! The object that a host keeps, and ticks once a frame.

mod colliders;
mod felling;
mod id_bits;
mod placed;
mod planting;
mod queries;
mod saving;
mod shaping;
mod tick;
mod understanding;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::budget::{self, Clock, system_clock};
use crate::check::Check;
use crate::scatter::stream::{Interest, Stream};
use crate::slab::{Handle, Slab};
use crate::{
    Batch, BatchId, Error, Event, Follow, FollowDef, FollowEvent, FollowRule, Ground, GroundCursor,
    GroundEditor, Layer, Layers, Mask, Mesh, Region, Rules, Simd, Stats, Viewer, Wind, WindDef,
    Workers, limits,
};
use colliders::Colliders;
pub use colliders::{Collider, ColliderEvent, ColliderId};
pub use placed::{Placed, PlacedGroup, PlacedId};
use planting::Felled;
pub use queries::Found;
use saving::Ledger;
pub use saving::SaveSummary;
pub use shaping::{KeepOutId, ZoneId};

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

/// Names a viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewerId(Handle);

/// Names a requested region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionId(Handle);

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
    ground: Ground,
    /// The scattered layers' place in the ground's journal.
    cursor: GroundCursor,
    /// Whether the scattered layers know of the edits.
    follows: bool,
    pub(crate) stream: Stream,
    /// It also keeps the budget, the last tick's time and the follow events of the whole world.
    follow: Follow,
    /// Without their transforms, which `follow` holds.
    placed: Slab<Placed>,
    /// By the name of a placed group, which need not be there.
    felled: BTreeMap<String, Felled>,
    colliders: Colliders,
    ledger: Ledger,
    wind: Option<Box<Wind>>,
    clock: Arc<dyn Clock>,
    seconds: f64,
    /// Whether it has ticked, or loaded a save.
    has_begun: bool,
}

impl World {
    /// Checks the rules and starts the workers. Nothing grows until there is a viewer or a region.
    pub fn new(rules: Rules, mut ground: Ground, def: WorldDef) -> Result<Self, Error> {
        let WorldDef { workers, budget, simd, clock, wind, makes_deltas } = def;
        let mut world = Self {
            cursor: ground.cursor(),
            follows: true,
            stream: Stream::new(ground.clone(), workers, simd)?,
            follow: Follow::new(ground.cursor(), FollowDef { budget, simd, clock: clock.clone() }),
            placed: Slab::default(),
            felled: BTreeMap::new(),
            colliders: Colliders::default(),
            ledger: Ledger::new(makes_deltas, &mut ground),
            wind: wind.map(|def| Wind::new(&rules, &def).map(Box::new)).transpose()?,
            ground,
            clock,
            seconds: 0.0,
            has_begun: false,
        };
        world.wind.iter_mut().filter(|_| makes_deltas).for_each(|wind| wind.keep_orders());
        world.set_rules(rules).map(|()| world)
    }

    /// The last finite time that [`tick`](Self::tick) was given, or that of a save loaded since.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// What the last tick or blocking call changed. Every batch that is added, restyled or changed
    /// here is resident.
    ///
    /// Read them after each tick, or the next one drops them. Around a blocking call, unread events are carried over, so the
    /// host may read after it or leave them to the next tick: none is lost, and none repeated.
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

fn ground_point([x, y, z]: [f64; 3]) -> Result<[f64; 2], Error> {
    let mut check = Check::default();
    check.coordinates("position", &[x, y, z]);
    check.finish().map(|()| [x, z])
}

fn interest_of(
    Viewer { position, layers, radius_scale, collider_range }: Viewer,
) -> Result<Interest, Error> {
    let mut check = Check::default();
    check.numbers("collider_range", &[collider_range], [0.0, limits::QUERY_REACH]);
    check.finish()?;
    Ok(Interest { region: Region::Around(ground_point(position)?), layers, radius_scale })
}

/// # Viewers and regions
impl World {
    /// Starts to grow layers around a point.
    pub fn add_viewer(&mut self, viewer: Viewer) -> Result<ViewerId, Error> {
        let (position, range) = (viewer.position, viewer.collider_range);
        let handle = self.stream.watch(interest_of(viewer)?)?;
        self.colliders.place(handle, Some(position), Some(range));
        Ok(ViewerId(handle))
    }

    /// Moves a viewer, by any distance. Work that it no longer needs is cancelled.
    pub fn move_viewer(&mut self, viewer: ViewerId, position: [f64; 3]) -> Result<(), Error> {
        self.stream.move_to(viewer.0, ground_point(position)?)?;
        self.colliders.place(viewer.0, Some(position), None);
        Ok(())
    }

    /// Changes all of a viewer.
    pub fn set_viewer(&mut self, id: ViewerId, viewer: Viewer) -> Result<(), Error> {
        let (position, range) = (viewer.position, viewer.collider_range);
        self.stream.rewatch(id.0, Some(interest_of(viewer)?))?;
        self.colliders.place(id.0, Some(position), Some(range));
        Ok(())
    }

    /// Removes a viewer, and with it the batches that nobody else keeps.
    pub fn remove_viewer(&mut self, viewer: ViewerId) -> Result<(), Error> {
        self.stream.rewatch(viewer.0, None)?;
        self.colliders.place(viewer.0, None, Some(0.0));
        Ok(())
    }

    /// Has a region grown, and kept until it is released. It needs no viewer.
    pub fn request_region(&mut self, region: Region, layers: Layers) -> Result<RegionId, Error> {
        self.stream.watch(Interest { region, layers, radius_scale: 1.0 }).map(RegionId)
    }

    /// Lets go of a region, and with it the batches that nobody else keeps.
    pub fn release_region(&mut self, region: RegionId) -> Result<(), Error> {
        self.stream.rewatch(region.0, None)
    }
}

/// # Changing the rules
///
/// Only the chunks that a change can affect are grown again, and each keeps its old batches until
/// the new ones are ready. A new `key`, `pattern` or `spacing` makes a new layer.
impl World {
    /// A copy of the rules as they are now.
    pub fn rules(&self) -> Rules {
        let mut rules = self.stream.live.rules.clone();
        rules.zones.extend(self.zones().map(|(_, zone)| zone.clone()));
        rules.keep_outs.extend(self.keep_outs().map(|(_, keep_out)| keep_out.clone()));
        rules
    }

    /// Replaces all the rules, as when a world file is reloaded. Zones and keep-outs that stay keep
    /// their ids, and the others go. Paint and removals stay. The meshes of placed groups must stay.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        self.install(rules, true)
    }

    /// The layer with a key, or else with that name.
    pub fn layer(&self, key: &str) -> Option<&Layer> {
        self.stream.live.rules.layer_named(key)
    }

    /// The mesh with a name.
    pub fn mesh(&self, name: &str) -> Option<&Mesh> {
        self.stream.live.rules.mesh(name)
    }

    /// The project's [defaults](Rules::follow), from which an actor's rule is derived.
    pub fn follow_defaults(&self) -> &FollowRule {
        &self.stream.live.rules.follow
    }

    /// Adds a layer, or replaces the one with the same key.
    pub fn set_layer(&mut self, layer: Layer) -> Result<(), Error> {
        self.edit_rules(|rules| match rules.layer_index(layer.key()) {
            Ok(index) => rules.layers[index] = layer,
            Err(_) => rules.layers.push(layer),
        })
    }

    /// Removes the layer with a key.
    pub fn remove_layer(&mut self, key: &str) -> Result<(), Error> {
        let index = self.stream.live.rules.layer_index(key)?;
        self.edit_rules(|rules| _ = rules.layers.remove(index))
    }

    /// Adds a mesh, or replaces the one with the same name.
    pub fn set_mesh(&mut self, mesh: Mesh) -> Result<(), Error> {
        self.edit_rules(|rules| match rules.meshes.iter_mut().find(|old| old.name == mesh.name) {
            Some(old) => *old = mesh,
            None => rules.meshes.push(mesh),
        })
    }

    /// Adds a mask, or replaces the one with the same name.
    pub fn set_mask(&mut self, mask: Mask) -> Result<(), Error> {
        self.edit_rules(|rules| match rules.masks.iter_mut().find(|old| old.name == mask.name) {
            Some(old) => *old = mask,
            None => rules.masks.push(mask),
        })
    }

    /// Changes anything but the zones and the keep-outs.
    fn edit_rules(&mut self, edit: impl FnOnce(&mut Rules)) -> Result<(), Error> {
        let mut rules = self.stream.live.rules.clone();
        edit(&mut rules);
        self.install(rules, false)
    }

    fn install(&mut self, rules: Rules, with_features: bool) -> Result<(), Error> {
        rules.validate()?;
        let defs = self.placed_defs(&rules)?;
        self.stream.install(rules, with_features, self.clock.now())?;
        defs.iter().for_each(|(id, def)| self.follow.redefine_placed(*id, def));
        if let Some(wind) = &mut self.wind {
            wind.install(&self.stream.live.rules);
        }
        Ok(())
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
