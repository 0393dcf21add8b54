//! The object that a host keeps, and ticks once a frame.

mod placed;
mod tick;

use std::sync::Arc;
use std::time::Duration;

use crate::budget::{self, Clock, system_clock};
use crate::check::Check;
use crate::scatter::stream::{Interest, Stream};
use crate::slab::{Handle, Slab};
use crate::{
    Batch, BatchId, Error, Event, Follow, FollowDef, FollowEvent, Ground, GroundCursor,
    GroundEditor, Layer, Layers, Mesh, Preview, Region, Rules, Simd, Stats, Viewer, Wind, WindDef,
    Workers, Zone,
};
pub use placed::{Placed, PlacedGroup, PlacedId};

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
        }
    }
}

/// Names a viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewerId(Handle);

/// Names a requested region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionId(Handle);

/// Names a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ZoneId(Handle);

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
    wind: Option<Box<Wind>>,
    clock: Arc<dyn Clock>,
    seconds: f64,
}

impl World {
    /// Checks the rules and starts the workers. Nothing grows until there is a viewer or a region.
    pub fn new(rules: Rules, ground: Ground, def: WorldDef) -> Result<Self, Error> {
        let WorldDef { workers, budget, simd, clock, wind } = def;
        let mut world = Self {
            cursor: ground.cursor(),
            follows: true,
            stream: Stream::new(ground.clone(), workers, simd)?,
            follow: Follow::new(ground.cursor(), FollowDef { budget, simd, clock: clock.clone() }),
            placed: Slab::default(),
            wind: wind.map(|def| Wind::new(&rules, &def).map(Box::new)).transpose()?,
            ground,
            clock,
            seconds: 0.0,
        };
        world.set_rules(rules).map(|()| world)
    }

    /// The last finite time that [`tick`](Self::tick) was given.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// What the last tick or blocking call changed. Every batch that is added, restyled or changed
    /// here is resident.
    ///
    /// Read them after each tick. Around a blocking call, unread events are carried over, so the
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

    /// What other rules would place in a region of this world's ground. The world is untouched.
    pub fn preview(&self, rules: &Rules, region: Region) -> Result<Preview, Error> {
        Preview::new(rules, &self.followed_ground(), region)
    }
}

fn ground_point([x, y, z]: [f64; 3]) -> Result<[f64; 2], Error> {
    let mut check = Check::default();
    check.coordinates("position", &[x, y, z]);
    check.finish().map(|()| [x, z])
}

fn interest_of(Viewer { position, layers, radius_scale }: Viewer) -> Result<Interest, Error> {
    Ok(Interest { region: Region::Around(ground_point(position)?), layers, radius_scale })
}

/// # Viewers and regions
impl World {
    /// Starts to grow layers around a point.
    pub fn add_viewer(&mut self, viewer: Viewer) -> Result<ViewerId, Error> {
        self.stream.watch(interest_of(viewer)?).map(ViewerId)
    }

    /// Moves a viewer, by any distance. Work that it no longer needs is cancelled.
    pub fn move_viewer(&mut self, viewer: ViewerId, position: [f64; 3]) -> Result<(), Error> {
        self.stream.move_to(viewer.0, ground_point(position)?)
    }

    /// Changes a viewer's position, layers and radius scale.
    pub fn set_viewer(&mut self, id: ViewerId, viewer: Viewer) -> Result<(), Error> {
        self.stream.rewatch(id.0, Some(interest_of(viewer)?))
    }

    /// Removes a viewer, and with it the batches that nobody else keeps.
    pub fn remove_viewer(&mut self, viewer: ViewerId) -> Result<(), Error> {
        self.stream.rewatch(viewer.0, None)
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
        rules
    }

    /// Replaces all the rules, as when a world file is reloaded. Zones that stay keep their ids.
    /// The meshes of placed groups must stay.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        self.install(rules, true)
    }

    /// The layer with a key.
    pub fn layer(&self, key: &str) -> Option<&Layer> {
        let rules = &self.stream.live.rules;
        rules.layer_index(key).ok().map(|index| &rules.layers[index])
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

    /// Changes anything but the zones.
    fn edit_rules(&mut self, edit: impl FnOnce(&mut Rules)) -> Result<(), Error> {
        let mut rules = self.stream.live.rules.clone();
        edit(&mut rules);
        self.install(rules, false)
    }

    fn install(&mut self, rules: Rules, with_zones: bool) -> Result<(), Error> {
        rules.validate()?;
        let defs = self.placed_defs(&rules)?;
        self.stream.install(rules, with_zones, self.clock.now())?;
        defs.iter().for_each(|(id, def)| self.follow.redefine_placed(*id, def));
        if let Some(wind) = &mut self.wind {
            wind.install(&self.stream.live.rules);
        }
        Ok(())
    }

    /// Every zone.
    pub fn zones(&self) -> impl Iterator<Item = (ZoneId, &Zone)> {
        self.stream.live.zones.iter().map(|(handle, zone)| (ZoneId(handle), zone))
    }

    /// Adds a room or a corridor.
    pub fn add_zone(&mut self, zone: Zone) -> Result<ZoneId, Error> {
        self.stream.add_zone(zone).map(ZoneId)
    }

    /// Changes a zone's shape and tags.
    pub fn set_zone(&mut self, id: ZoneId, zone: Zone) -> Result<(), Error> {
        self.stream.set_zone(id.0, zone)
    }

    /// Removes a zone, and gives it back.
    pub fn remove_zone(&mut self, id: ZoneId) -> Result<Zone, Error> {
        self.stream.remove_zone(id.0)
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
