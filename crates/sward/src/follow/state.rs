//! The `Follow` object and its settings. Its public methods are in `api`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{
    Actor, Branch, CurrentTask, Group, KdTree, LeafUpdater, LevelSource, Tracked, UntrackedCache,
};
use crate::PlacedId;
use crate::base::{Check, Handle, Slab};
use crate::ground::FreeQueue;
use crate::math::FixedRect;
use crate::math::SpatialIndex;
use crate::tick::budget::{self, system_clock};
use crate::tick::{Agenda, EventLog, Revisions};
use crate::{Clock, Error, FollowEvent, Ground, GroundCursor, Owner, Simd};

/// Settings for how a [`Follow`] does its work. None of them changes where anything stands.
#[derive(Clone)]
#[non_exhaustive]
pub struct FollowDef {
    /// The most time that a tick may take. Default: 0.5 ms.
    pub budget: Duration,
    /// The SIMD instruction set. AVX2 is used in place of AVX-512. Default: the best that the CPU
    /// has.
    pub simd: Simd,
    /// The clock that measures the budget. Default: the system's clock, or on bare wasm an estimate
    /// from the work done.
    pub clock: Arc<dyn Clock>,
}

impl Default for FollowDef {
    fn default() -> Self {
        Self { budget: budget::DEFAULT, simd: Simd::best(), clock: system_clock() }
    }
}

/// A cursor into the ground's journal, and the snapshot of the ground that it last read.
pub(super) struct GroundLink {
    pub(super) cursor: GroundCursor,
    pub(super) ground: Ground,
}

/// Keeps your groups of instances and your actors on a ground that is being edited.
///
/// It works without a [`World`](crate::World) or a viewer, and starts no threads. It writes to your
/// transforms only in [`tick`](Self::tick) and [`settle`](Self::settle). Dropping it releases its
/// cursor, and leaves everything where it stands.
///
/// ```
/// use sward::{Follow, FollowDef, Ground, GroupDef, Transform};
///
/// let mut ground = Ground::flat(Default::default(), 0.0)?;
/// let mut follow = Follow::new(ground.cursor(), FollowDef::default());
/// let mut groups = vec![vec![Transform::new(0, [0.0; 3]), Transform::new(1, [20.0, 0.0, 0.0])]];
/// follow.track(0, &groups[0], &GroupDef::default())?;
///
/// ground.edit().hole([0.0, 0.0], 2.0)?;
/// ground.edit().raise([20.0, 0.0], 5.0, 1.5)?;
/// while follow.has_work() {
///     follow.tick(&mut groups);
/// }
/// let shown = &groups[0][..follow.group(0).unwrap().shown()];
/// assert_eq!(shown, [Transform::new(1, [20.0, 1.5, 0.0])]);
/// # Ok::<(), sward::Error>(())
/// ```
pub struct Follow {
    /// `None` while following is switched off.
    pub(super) link: Option<GroundLink>,
    /// Whether a tick has no work to do and no events to drop, unless the ground has changed.
    pub(super) is_quiet: bool,
    pub(super) budget: Duration,
    pub(super) simd: Simd,
    pub(super) clock: Arc<dyn Clock>,
    pub(super) last_tick: Duration,

    pub(super) handles: FxHashMap<Owner, Handle>,
    pub(super) groups: Slab<Group>,
    pub(super) actors: Slab<Actor>,
    pub(super) index: SpatialIndex<Tracked>,
    /// What scans have found, sorted by level and object. `None` is never stored, and serves as the
    /// start of a range.
    pub(super) found: BTreeSet<(LevelSource, Option<Owner>)>,
    pub(super) untracked: UntrackedCache,

    pub(super) agenda: Agenda<Tracked>,
    pub(super) task: Option<CurrentTask>,
    /// The groups that a tick needed but was not given. Each tick asks for them again.
    pub(super) missing: Vec<Handle>,
    /// The groups that have been out of step, so that looking for those skips all the others.
    pub(super) once_out_of_step: BTreeSet<Handle>,
    /// The branches that are still to be visited in the current task's group.
    pub(super) stack: Vec<Branch>,
    /// Scratch memory, allocated when first needed.
    pub(super) updater: Option<Box<LeafUpdater>>,
    /// Old trees and ground snapshots, which ticks free gradually within the budget.
    pub(super) old_trees: Vec<KdTree>,
    pub(super) old_ground: FreeQueue,

    pub(super) log: EventLog<FollowEvent>,
    pub(super) first_new_event: usize,
    /// The groups that have a `Changed` event in the current list.
    pub(super) announced: Vec<Handle>,
    pub(super) placed_revisions: Revisions,
    /// Where ticks have moved, hidden or restored instances of a world's groups, as rectangles
    /// around their pivots. The world empties it.
    pub(crate) moved_places: Vec<(PlacedId, FixedRect)>,
    /// The events of calls made since the last tick. They wait for the next, so that the list that
    /// the host is reading does not change.
    pub(super) pending_events: Vec<FollowEvent>,
}

impl Follow {
    pub(super) fn handle(&self, owner: Owner) -> Result<Handle, Error> {
        self.handles.get(&owner).copied().ok_or(Error::StaleId)
    }

    pub(super) fn check_unused(&self, owner: Owner) -> Result<(), Error> {
        match self.handles.contains_key(&owner) {
            true => Check::refuse("key", format!("{owner:?} is tracked already")),
            false => Ok(()),
        }
    }
}
