//! The calls that a renderer reads after each tick.

use crate::{Batch, BatchId, Event, FollowEvent, World};

/// # Events and batches
impl World {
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
}
