//! Change counters for the groups that a world owns, which the draw layer reads.

use crate::tick::Revisions;
use crate::{Follow, GroupState, Owner};

impl<'a> GroupState<'a> {
    /// How many slots share a change counter.
    pub(crate) const BLOCK: usize = 64;

    /// A change counter for each block of slots. A group that is given other transforms gets a new
    /// list of counters.
    pub(crate) fn revisions(&self) -> &'a Revisions {
        &self.0.revisions
    }
}

impl Follow {
    /// A change counter for each of a world's groups, by the index of its id.
    pub(crate) fn placed_revisions(&self) -> &Revisions {
        &self.placed_revisions
    }

    /// Notes that a group has been added, changed or dropped.
    pub(super) fn touch(&mut self, owner: Owner) {
        if let Owner::Placed(id) = owner {
            self.placed_revisions.touch(id.0.index as usize);
        }
    }

    /// Ends a tick or a blocking call, by counting the slots that it has written.
    pub(super) fn count_changed_slots(&mut self) {
        for &handle in &self.announced {
            if let Some(group) = self.groups.get_mut(handle)
                && let Owner::Placed(id) = group.owner
            {
                group.changed.blocks().for_each(|block| group.revisions.touch(block));
                self.placed_revisions.touch(id.0.index as usize);
            }
        }
    }
}
