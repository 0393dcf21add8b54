//! Counts of what a world has in memory, and of the work that it has done.

use std::time::Duration;

use crate::stream::Buffer;

/// A world's counts, as of its last tick or blocking call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// How many resident scattered instances are shown.
    pub instances: usize,
    /// How many resident scattered instances the follow rule hides.
    pub hidden: usize,
    /// How many batches are resident.
    pub batches: usize,
    /// How many chunks are resident, including empty ones.
    pub chunks: usize,
    /// How many chunks a viewer or a region needs that are missing or outdated.
    pub pending_chunks: usize,
    /// How many changed tiles of ground, and chunks under them, are waiting for the scattered
    /// layers to follow.
    pub queued_edits: usize,
    /// How long the oldest waiting edit or registration has waited. It is zero if there is none.
    pub oldest_work: Duration,
    /// How many chunks have been grown since the world was created.
    pub chunks_grown: u64,
    /// How many chunks stopped being needed before they were ready, since the world was created.
    pub chunks_cancelled: u64,
    /// The bytes in the instance buffers of resident chunks.
    pub resident_bytes: usize,
    /// The bytes in spare instance buffers that wait to be reused.
    pub pooled_bytes: usize,
    /// The bytes in the fields that layers read the land by, such as the distance to the shore.
    pub field_bytes: usize,
    /// How long the last tick took. It is zero if that tick had nothing to do.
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
            let standing: usize = buffer.spans.iter().map(|span| span.whole().len()).sum();
            count(&mut self.instances, shown);
            count(&mut self.hidden, standing - shown);
            count(&mut self.batches, buffer.spans.len());
            count(&mut self.resident_bytes, buffer.bytes());
        }
    }
}
