//! What changed, for the host to mirror.

use rustc_hash::FxHashSet;

use crate::tick::event_log::{Earlier, EventLog};
use crate::{BatchId, Release};

/// A change to the resident batches. Applied in order, events keep a mirror exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A new batch to upload.
    BatchAdded(BatchId),
    /// A batch has the same instances, but its layer's or mesh's settings are new.
    BatchRestyled(BatchId),
    /// A batch has followed the ground, or a removal. Its count and its bounds may be new, and its instances
    /// are from the first of these slots up to the second.
    BatchChanged(BatchId, [u32; 2]),
    /// A batch is gone. The host should keep or destroy its buffer as the layer says.
    BatchRemoved(BatchId, Release),
}

/// The batch events from one tick to the next.
#[derive(Default)]
pub(crate) struct BatchLog {
    pub(crate) list: EventLog<Event>,
    /// Whether the list may name a batch that has since gone, or slots that it has since lost.
    pub(super) needs_pruning: bool,
    has_changes: bool,
    /// Whether a tick's list has the events of blocking calls too.
    needs_merging: bool,
    /// The batches that this list adds to chunks which were there before.
    late: FxHashSet<BatchId>,
}

/// Makes the events of several calls into those of one: a batch that came and went is left out, and
/// none is restyled that is new or was restyled already.
fn merge(events: &mut Vec<Event>) {
    let removed = |event: &Event| match *event {
        Event::BatchRemoved(id, _) => Some(id),
        _ => None,
    };
    let gone: FxHashSet<_> = events.iter().filter_map(removed).collect();
    let (mut added, mut restyled) = (FxHashSet::default(), FxHashSet::default());
    events.retain(|event| match *event {
        Event::BatchAdded(id) => added.insert(id) && !gone.contains(&id),
        Event::BatchRestyled(id) => {
            !gone.contains(&id) && !added.contains(&id) && restyled.insert(id)
        }
        Event::BatchChanged(id, _) => !gone.contains(&id),
        Event::BatchRemoved(id, _) => !added.contains(&id),
    });
}

impl BatchLog {
    #[inline]
    pub(crate) fn begin(&mut self, is_tick: bool) {
        let earlier = self.list.begin(is_tick, merge);
        self.needs_merging = is_tick && earlier == Earlier::Kept;
        if earlier != Earlier::None && self.has_changes {
            self.has_changes = earlier == Earlier::Kept;
            self.late.clear();
        }
    }

    pub(super) fn add_change(&mut self, event: Event) {
        self.has_changes = true;
        self.list.events.push(event);
    }

    pub(super) fn add_late(&mut self, id: BatchId) {
        self.late.insert(id);
        self.add_change(Event::BatchAdded(id));
    }

    /// Whether an earlier list added a batch, given the edition that added its chunk.
    pub(super) fn host_knows(&self, id: BatchId, chunk_edition: u32) -> bool {
        chunk_edition != self.list.edition && !self.late.contains(&id)
    }

    /// Ends a call, and says whether its events may need pruning.
    pub(crate) fn end(&mut self) -> bool {
        if std::mem::take(&mut self.needs_merging) {
            merge(&mut self.list.events);
        }
        std::mem::take(&mut self.needs_pruning) || self.has_changes
    }
}
