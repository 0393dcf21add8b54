//! A request to grow one chunk, and its result.

use std::sync::Arc;

use crate::base::Handle;
use crate::scatter::{ChunkKey, Kernel, Recipe};
use crate::stream::Buffer;

pub(crate) struct Job {
    pub(crate) chunk: Handle,
    pub(crate) key: ChunkKey,
    pub(crate) recipe: Arc<Recipe>,
}

pub(crate) struct Finished {
    pub(crate) job: Job,
    pub(crate) output: JobOutput,
}

/// What growing a chunk has produced.
pub(crate) struct JobOutput {
    /// The [fingerprint](Recipe::fingerprint) of the rules that grew it.
    pub(crate) fingerprint: u64,
    /// Whether an edit of the ground may have moved or hidden some of its instances.
    pub(crate) is_edited: bool,
    /// `None` for a chunk in which nothing grew.
    pub(crate) buffer: Option<Box<Buffer>>,
}

impl Finished {
    /// Grows the chunk again on this thread, with a newer recipe. It takes no lock, so it does not
    /// use the buffer pool.
    pub(crate) fn redo(&mut self, recipe: &Arc<Recipe>, kernel: &mut Kernel) {
        kernel.grow(recipe, self.job.key, None);
        if kernel.spans().is_empty() {
            self.output.buffer = None;
        } else {
            let buffer = self.output.buffer.get_or_insert_with(|| Buffer::with_room(0));
            buffer.fill(kernel.instances(), kernel.spans());
        }
        self.output.fingerprint = recipe.fingerprint(self.job.key);
        self.output.is_edited = kernel.is_edited();
        self.job.recipe = recipe.clone();
    }
}
