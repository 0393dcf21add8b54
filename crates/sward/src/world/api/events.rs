//! The calls that a renderer reads after each tick.

use crate::{Batch, BatchId, Event, FollowEvent, World};

/// # Events and batches
impl World {
    /// Lists the batches that the last tick added, restyled, changed or removed. Every batch that
    /// is listed as added, restyled or changed is resident. Reading does not consume the events, so
    /// any number of systems can read them.
    ///
    /// Read them after each tick, because the next tick or blocking call drops them. After a
    /// blocking call such as [`settle`](Self::settle), the list has that call's events. The next
    /// tick repeats those unless you call [`clear_events`](Self::clear_events).
    pub fn events(&self) -> &[Event] {
        self.stream.events()
    }

    /// Lists the instances and actors that the last tick moved, hid or restored. The list lasts as
    /// long as that of [`events`](Self::events). A renderer needs it only for placed groups.
    ///
    /// A new chunk arrives already standing on the edited ground, and has no follow events. An
    /// event may name a batch that has been removed since. It may also name a batch that `events`
    /// lists as added, which then already includes the change.
    pub fn follow_events(&self) -> &[FollowEvent] {
        self.follow.events()
    }

    /// Drops the current batch, follow and collider events. Call it after you have applied the
    /// events of a blocking call, or the next tick repeats them.
    pub fn clear_events(&mut self) {
        self.stream.clear_events();
        self.follow.clear_events();
        self.colliders.table.log.count_as_a_tick();
        self.colliders.table.log.begin(true, |_| {});
    }

    /// Returns a resident batch, or `None` if it has been removed.
    pub fn batch(&self, id: BatchId) -> Option<Batch<'_>> {
        self.stream.batch(id)
    }

    /// Lists every resident batch, in no particular order. Sward keeps whole chunks, and keeps them
    /// a little past the radius, so the batches cover more cells than the viewers asked for.
    pub fn batches(&self) -> impl Iterator<Item = (BatchId, Batch<'_>)> {
        self.stream.batches()
    }
}
