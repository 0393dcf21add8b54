//! Lists the resident chunks by their index in the chunk table, for the draw layer.

use std::sync::Arc;

use super::Streamer;
use crate::Batch;
use crate::base::Handle;
use crate::scatter::{ChunkKey, Plan};
use crate::tick::Revisions;

/// A chunk that has been grown.
pub(crate) struct ResidentChunk<'a, B> {
    pub(crate) layer: Handle,
    pub(crate) key: ChunkKey,
    /// The plan that it was grown by, which may be older than the rules.
    pub(crate) plan: &'a Arc<Plan>,
    pub(crate) batches: B,
}

impl Streamer {
    /// Returns a change counter for each index of the chunk table.
    pub(crate) fn revisions(&self) -> &Revisions {
        &self.chunks.revisions
    }

    /// Returns the chunk at an index of the chunk table, if it has any batches.
    pub(crate) fn resident(
        &self,
        index: usize,
    ) -> Option<ResidentChunk<'_, impl Iterator<Item = Batch<'_>>>> {
        let (_, chunk) = self.chunks.all.at(index)?;
        let content = chunk.content()?;
        let (key, plan, buffer) = (chunk.key, &content.plan, content.buffer.as_ref()?);
        let batches =
            buffer.spans.iter().map(move |span| Batch::new(plan, key, span, &buffer.instances));
        Some(ResidentChunk { layer: chunk.layer, key, plan, batches })
    }
}
