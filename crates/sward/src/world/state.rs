//! The `World` object and its settings. Its public methods are in `api`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::colliders::Colliders;
use crate::base::slab::Slab;
use crate::scatter::Overlays;
use crate::stream::Streamer;
use crate::tick::budget::{self, system_clock};
use crate::world::play::delta_log::DeltaLog;
use crate::world::play::group_history::GroupHistory;
use crate::world::play::owned_group::{OwnedGroup, StashedGroup};
use crate::world::play::preserved::Preserved;
use crate::world::play::shapes::ShapeSet;
use crate::{
    Clock, Follow, Ground, GroundCursor, KeepOut, PlacedId, Rules, Simd, Wind, WindDef, Workers,
    Zone,
};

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
    pub(super) rules: Rules,
    pub(super) zones: ShapeSet<Zone>,
    pub(super) keep_outs: ShapeSet<KeepOut>,
    pub(super) overlays: Overlays,
    pub(super) ground: Ground,
    /// The scattered layers' place in the ground's journal.
    pub(super) cursor: GroundCursor,
    /// Whether the scattered layers know of the edits.
    pub(super) follows: bool,
    pub(crate) stream: Streamer,
    /// It also keeps the budget, the last tick's time and the follow events of the whole world.
    pub(super) follow: Follow,
    pub(super) placed: Slab<OwnedGroup>,
    pub(super) names: BTreeMap<String, PlacedId>,
    /// Both by the name of a placed group, which need not be there.
    pub(super) histories: BTreeMap<String, GroupHistory>,
    pub(super) stashed: BTreeMap<String, StashedGroup>,
    pub(super) preserved: Preserved,
    pub(super) colliders: Colliders,
    pub(super) delta_log: DeltaLog,
    pub(super) wind: Option<Box<Wind>>,
    pub(super) clock: Arc<dyn Clock>,
    pub(super) seconds: f64,
    pub(super) has_ticked: bool,
}

impl World {
    pub(super) fn followed_ground(&self) -> Ground {
        if self.follow.is_on() { self.ground.clone() } else { self.ground.unedited() }
    }
}
