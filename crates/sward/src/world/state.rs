//! The `World` object and its settings. Its public methods are in `api`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::surfaces::OwnedSurfaces;
use super::{
    Colliders, DeltaLog, GroupHistory, NamedSet, OwnedGroup, OwnedRows, Preserved, Runs, ShapeSet,
    StashedGroup,
};
use crate::base::{SharedMap, Slab};
use crate::math::SpatialIndex;
use crate::scatter::Overlays;
use crate::stream::Streamer;
use crate::tick::budget::{self, system_clock};
use crate::{
    Clock, Follow, Ground, GroundCursor, KeepOut, Path, PlacedId, Rules, Simd, Water, Wind,
    WindDef, Workers, Zone,
};

/// Settings for how a world does its work. None of them changes what stands in the world.
#[derive(Clone)]
#[non_exhaustive]
pub struct WorldDef {
    /// The threads that grow chunks. Default: [`Workers::Auto`].
    pub workers: Workers,
    /// The most time that a tick may take. A larger budget fills the view in fewer frames. Default:
    /// 0.5 ms.
    pub budget: Duration,
    /// The SIMD instruction set. Default: the best that the CPU has.
    pub simd: Simd,
    /// The clock that measures the budget. Default: the system's clock, or on bare wasm an estimate
    /// from the work done.
    pub clock: Arc<dyn Clock>,
    /// Enables wind. Default: none, which costs nothing.
    pub wind: Option<WindDef>,
    /// Whether the world records its changes for [`World::take_delta`], as a server must. Default:
    /// false.
    pub makes_deltas: bool,
}

impl Default for WorldDef {
    fn default() -> Self {
        Self {
            workers: Workers::Auto,
            budget: budget::DEFAULT,
            simd: Simd::best(),
            clock: system_clock(),
            wind: None,
            makes_deltas: false,
        }
    }
}

/// The object that a game keeps and ticks once a frame. It grows the layers around viewers, keeps
/// everything on the ground as that is edited, and remembers what play has changed.
///
/// A call that changes something only records the change. Batches are added, changed and removed in
/// [`tick`](Self::tick) and in the blocking calls, and nowhere else.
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
    /// The rules without their zones, keep-outs and waters, which are in the next fields. Their rows
    /// are as play has left them, and so are their paths, which are only those that rows lie along.
    /// Of their surfaces, only the names are left.
    pub(super) rules: Arc<Rules>,
    pub(super) zones: ShapeSet<Zone>,
    pub(super) keep_outs: ShapeSet<KeepOut>,
    pub(super) waters: ShapeSet<Water>,
    pub(super) paths: NamedSet<Path>,
    pub(super) surfaces: OwnedSurfaces,
    /// The paint and the layers' removals, with a spatial index of the fields above. After a
    /// change, the streamer must be handed a new snapshot.
    pub(super) overlays: Overlays,
    pub(super) ground: Ground,
    /// How far the streamer has read the ground's journal. `follow` has a cursor of its own.
    pub(super) cursor: GroundCursor,
    /// Whether the streamer's ground includes the edits. It catches up with `follow.is_on()` in the
    /// next tick.
    pub(super) follows: bool,
    pub(crate) stream: Streamer,
    /// Follows the placed groups, and the host's groups and actors. The host can read the budget,
    /// the last tick's time and the follow events through it, so it stores those for the whole
    /// world.
    pub(super) follow: Follow,
    pub(super) placed: Slab<OwnedGroup>,
    pub(super) placed_index: SpatialIndex<PlacedId>,
    /// The placed groups by name, except those of rows.
    pub(super) names: BTreeMap<String, PlacedId>,
    pub(super) rows: OwnedRows,
    pub(super) runs: Runs,
    /// What play has done under each group name. No group of that name need exist at the moment.
    pub(super) histories: SharedMap<String, GroupHistory>,
    /// The level's groups that play has removed, by name.
    pub(super) stashed: BTreeMap<String, StashedGroup>,
    /// The long names of groups, by the short form that deltas have for them.
    pub(super) long_names: BTreeMap<String, String>,
    pub(super) preserved: Preserved,
    pub(super) colliders: Colliders,
    pub(super) delta_log: DeltaLog,
    pub(super) wind: Option<Box<Wind>>,
    pub(super) clock: Arc<dyn Clock>,
    pub(super) seconds: f64,
    /// The time of the host's calls since the last tick.
    pub(super) spent: Duration,
    pub(super) has_ticked: bool,
}

impl World {
    /// The ground that instances stand on. It has no edits while following is off.
    pub(super) fn followed_ground(&self) -> Ground {
        if self.follow.is_on() { self.ground.clone() } else { self.ground.unedited() }
    }
}
