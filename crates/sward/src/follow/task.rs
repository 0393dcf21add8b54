//! The piece of work that is under way, which a tick can leave for the next to continue.

use std::time::Duration;

use super::{Branch, Group, KdTree, LeafPart, is_edited};
use crate::Ground;
use crate::base::Handle;
use crate::math::FixedRect;
use crate::math::IndexEntry;

/// A group or an actor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tracked {
    Group(Handle),
    Actor(Handle),
}

/// One item of the agenda that is in progress: a changed area of ground, or one group or actor.
pub(super) struct CurrentTask {
    pub(super) since: Duration,
    pub(super) area: FixedRect,
    /// For changed ground, how far the search of the spatial index has come.
    pub(super) search: Option<IndexEntry<Tracked>>,
    /// The group that is being updated.
    pub(super) group: Option<Handle>,
    /// Whether the walk through that group's tree has begun.
    pub(super) is_walking: bool,
    /// Whether this walk completes a registration, and so ends with a `Registered` event.
    pub(super) registers: bool,
}

impl CurrentTask {
    /// Stops working on a group, if it is the current one. The agenda must have an item for that
    /// group.
    pub(super) fn skip_group(&mut self, handle: Handle) {
        self.group.take_if(|group| *group == handle);
    }

    /// Returns the next leaf of the current group, which must be fully registered.
    pub(super) fn walk(
        &mut self,
        group: &mut Group,
        ground: Option<&Ground>,
        stack: &mut Vec<Branch>,
    ) -> Option<LeafPart> {
        if !std::mem::replace(&mut self.is_walking, true) {
            self.registers = self.search.is_none() && std::mem::take(&mut group.is_new);
            let can_move =
                |area: &FixedRect| group.displaced > 0 || is_edited(ground, &group.limits, *area);
            let area = group.summary.area().intersection(&self.area);
            stack.clear();
            stack.extend(area.filter(can_move).map(KdTree::root));
        }
        group.tree.next_leaf(stack)
    }
}
