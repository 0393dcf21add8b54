//! The events that tell the host how the resident batches have changed.

use rustc_hash::FxHashSet;

use crate::tick::{Earlier, EventLog};
use crate::{BatchId, Release};

/// A change to the resident batches. Apply the events in order to keep your own copy exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A new batch is resident. Upload its instances.
    BatchAdded(BatchId),
    /// A batch has the same instances, but the settings of its layer or its mesh have changed.
    BatchRestyled(BatchId),
    /// An edit of the ground, a removal, or a change or a move of its surface has changed a batch.
    /// The two numbers are its dirty range:
    /// upload the slots from the first up to, but not including, the second. Its instance count and
    /// its bounds may have changed too.
    BatchChanged(BatchId, [u32; 2]),
    /// A batch is gone. Pool or destroy its GPU buffer, as the layer's [`Release`] setting says.
    BatchRemoved(BatchId, Release),
}

/// The batch events from one tick to the next. Each call that starts a new list after some events
/// begins a new *edition*, since the host may have read the old one.
#[derive(Default)]
pub(crate) struct BatchLog {
    pub(crate) list: EventLog<Event>,
    /// Whether the list may name a batch that has been removed since, or slots that it no longer
    /// has.
    pub(crate) needs_pruning: bool,
    /// Whether a revision has added events to the list.
    has_changes: bool,
    /// Whether this tick's list also has the events of earlier blocking calls.
    needs_merging: bool,
    /// The index of the first event of the current tick or blocking call.
    first_of_call: usize,
    /// The batches that a revision has added to existing chunks in this edition.
    late: FxHashSet<BatchId>,
}

/// Combines the events of several calls as if they were one call's. It leaves out a batch that was
/// added and then removed, and drops `BatchRestyled` for a batch that is new or already restyled.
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
        self.first_of_call = self.list.events.len();
        self.needs_merging = is_tick && earlier == Earlier::Kept;
        if earlier != Earlier::None && self.has_changes {
            self.has_changes = earlier == Earlier::Kept;
            self.late.clear();
        }
    }

    /// Reports that some slots of a batch have changed. Successive steps in one chunk share their
    /// events, so that a host does not upload a batch several times.
    pub(crate) fn add_dirty_range(&mut self, id: BatchId, slots: [u32; 2]) {
        for event in self.list.events[self.first_of_call..].iter_mut().rev() {
            match event {
                Event::BatchChanged(other, known) if *other == id => {
                    return *known = [known[0].min(slots[0]), known[1].max(slots[1])];
                }
                Event::BatchChanged(other, _) if other.slot == id.slot => {}
                _ => break,
            }
        }
        self.add_change(Event::BatchChanged(id, slots));
    }

    fn add_change(&mut self, event: Event) {
        self.has_changes = true;
        self.list.events.push(event);
    }

    pub(super) fn add_late(&mut self, id: BatchId) {
        self.late.insert(id);
        self.add_change(Event::BatchAdded(id));
    }

    /// Says whether an earlier edition added a batch, so that the host may have it. `chunk_edition`
    /// is the edition that added its chunk.
    pub(super) fn host_knows(&self, id: BatchId, chunk_edition: u32) -> bool {
        chunk_edition != self.list.edition && !self.late.contains(&id)
    }

    /// Ends a tick or a blocking call, and says whether its events may need pruning.
    pub(crate) fn end(&mut self) -> bool {
        if std::mem::take(&mut self.needs_merging) {
            merge(&mut self.list.events);
        }
        std::mem::take(&mut self.needs_pruning) || self.has_changes
    }
}
