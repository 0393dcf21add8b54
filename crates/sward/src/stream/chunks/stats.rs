//! Counts of what a world holds and has done.

use std::time::Duration;

use super::buffers::Buffer;

/// A world's counts, as of its last tick or blocking call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Resident scattered instances that are shown.
    pub instances: usize,
    /// Resident scattered instances that the follow rule hides.
    pub hidden: usize,
    /// Resident batches.
    pub batches: usize,
    /// Resident chunks, empty ones included.
    pub chunks: usize,
    /// Chunks that are wanted, but missing or outdated.
    pub pending_chunks: usize,
    /// Changed tiles of ground, and chunks under them, that the scattered layers have yet to follow.
    pub queued_edits: usize,
    /// How long the oldest edit or registration that is not yet applied has waited. Zero if none.
    pub oldest_work: Duration,
    /// Chunks grown since the world was made.
    pub chunks_grown: u64,
    /// Chunks that stopped being wanted before they arrived, since the world was made.
    pub chunks_cancelled: u64,
    /// The size of the resident chunks' instance buffers.
    pub resident_bytes: usize,
    /// The size of the spare instance buffers.
    pub pooled_bytes: usize,
    /// How long the last tick took. Zero if it had nothing to do.
    pub last_tick: Duration,
}

impl Stats {
    pub(super) fn add_chunk(&mut self, buffer: Option<&Buffer>) {
        self.count_chunk(buffer, |total, part| *total += part);
    }

    pub(super) fn remove_chunk(&mut self, buffer: Option<&Buffer>) {
        self.count_chunk(buffer, |total, part| *total -= part);
    }

    fn count_chunk(&mut self, buffer: Option<&Buffer>, count: impl Fn(&mut usize, usize)) {
        count(&mut self.chunks, 1);
        if let Some(buffer) = buffer {
            let shown = buffer.spans.iter().map(|span| span.shown().len()).sum();
            count(&mut self.instances, shown);
            count(&mut self.hidden, buffer.instances.len() - shown);
            count(&mut self.batches, buffer.spans.len());
            count(&mut self.resident_bytes, buffer.bytes());
        }
    }
}
