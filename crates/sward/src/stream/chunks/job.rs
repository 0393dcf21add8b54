//! A request to grow one chunk, and its result.

use std::sync::Arc;

use super::block_masks::BlockMasks;
use super::bounds::MeshRuler;
use super::buffers::Buffer;
use crate::base::Handle;
use crate::scatter::{CellSet, ChunkKey, FieldHolds, Kernel, Recipe, Span, SpanCounts};

pub(crate) struct Job {
    pub(crate) chunk: Handle,
    pub(crate) key: ChunkKey,
    pub(crate) recipe: Arc<Recipe>,
    /// The chunk's removed cells, if it has any.
    pub(crate) removed: Option<Arc<CellSet>>,
}

pub(crate) struct Finished {
    pub(crate) job: Job,
    pub(crate) output: JobOutput,
}

/// What growing a chunk has produced.
pub(crate) struct JobOutput {
    /// The [fingerprint](Recipe::fingerprint) of the rules that grew it.
    pub(crate) fingerprint: u64,
    pub(crate) edits: EditState,
    /// `None` for a chunk in which nothing grew.
    pub(crate) buffer: Option<Box<Buffer>>,
    /// The tiles of the fields that it has read.
    pub(crate) fields: FieldHolds,
}

/// How much the edits of the ground may have affected a chunk's instances. A later variant
/// overrides an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EditState {
    /// They are exactly what the authored ground gives.
    Unedited,
    /// An edit may have moved or hidden some, so undoing it must revise the chunk.
    Edited,
    /// A mesh has regrown on edited ground, so an edit may also have changed which ones exist.
    Regrown,
}

impl EditState {
    /// Returns the state of the instances that a kernel has just grown by a recipe.
    pub(crate) fn of(kernel: &Kernel, recipe: &Recipe) -> Self {
        match kernel.is_edited() {
            false => Self::Unedited,
            true if recipe.plan.meshes.iter().any(|mesh| mesh.regrows()) => Self::Regrown,
            true => Self::Edited,
        }
    }
}

impl Job {
    /// Grows the chunk. `get_buffer` is called with the number of instances, unless there are none.
    pub(crate) fn run(
        &self,
        kernel: &mut Kernel,
        get_buffer: impl FnOnce(usize) -> Box<Buffer>,
    ) -> JobOutput {
        kernel.grow(&self.recipe, self.key, None);
        let buffer = (!kernel.spans().is_empty()).then(|| {
            let mut buffer = get_buffer(kernel.instances().len());
            match self.removed {
                None => buffer.fill(kernel.instances(), kernel.spans()),
                Some(_) => self.sort_into(&mut buffer, kernel, &CellSet::ALL),
            }
            buffer
        });
        let edits = EditState::of(kernel, &self.recipe);
        JobOutput {
            fingerprint: self.recipe.fingerprint(self.key),
            edits,
            buffer,
            fields: kernel.fields.take_holds(),
        }
    }

    /// Fills a buffer with what the kernel has grown in some cells. Each batch gets its removed
    /// instances last, and the others keep the kernel's order.
    fn sort_into(&self, buffer: &mut Buffer, kernel: &Kernel, cells: &CellSet) {
        let (grown, removed) = (kernel.instances(), self.removed.as_deref().copied());
        let removed = removed.unwrap_or_default().intersection(cells);
        let standing = cells.difference(&removed);
        buffer.clear(grown.len().min(cells.len()), kernel.spans().len());
        for span in kernel.spans() {
            let start = buffer.instances.len();
            let hidden = span.shown().end..span.whole().end;
            let sections =
                [(span.shown(), &standing), (hidden, &standing), (span.whole(), &removed)];
            let [shown, hidden, removed] = sections.map(|(range, cells)| {
                let before = buffer.instances.len();
                buffer
                    .instances
                    .extend(grown[range].iter().filter(|one| cells.has(one.cell_index())));
                buffer.instances.len() - before
            });
            let ruler =
                MeshRuler { plan: &self.recipe.plan, mesh: span.mesh(), simd: self.recipe.simd };
            let bounds = match shown == span.shown().len() {
                true => span.bounds(),
                false => ruler.bounds(&buffer.instances[start..][..shown]),
            };
            if buffer.instances.len() > start {
                let counts = SpanCounts { shown, hidden, removed };
                buffer.spans.push(Span::new(span.mesh(), start, counts, bounds));
            }
        }
        buffer.masks = BlockMasks::of(&buffer.instances);
    }
}

impl Finished {
    /// Runs the job again on this thread, after it has been given a newer recipe or newer removals.
    /// It takes no lock, so it does not use the buffer pool. Returns false if a field was not ready,
    /// which leaves the output wrong.
    pub(crate) fn redo(&mut self, kernel: &mut Kernel) -> bool {
        let old = self.output.buffer.take();
        let new = self.job.run(kernel, |count| old.unwrap_or_else(|| Buffer::with_room(count)));
        let earlier = std::mem::replace(&mut self.output, new);
        self.output.fields.add(earlier.fields);
        !kernel.fields.is_incomplete()
    }

    /// Does the same as [`redo`](Self::redo) for a chunk in which the same instances exist as
    /// before. `refit` is the job's recipe [for refitting](crate::stream::Recipes::for_refitting).
    pub(crate) fn refit(&mut self, refit: &Recipe, kernel: &mut Kernel) -> bool {
        let Some(buffer) = &mut self.output.buffer else { return true };
        let mut existing = CellSet::default();
        buffer.instances.iter().for_each(|instance| existing.add(instance.cell_index()));
        kernel.grow(refit, self.job.key, None);
        self.job.sort_into(buffer, kernel, &existing);
        self.output.edits = EditState::of(kernel, refit);
        self.output.fields.add(kernel.fields.take_holds());
        !kernel.fields.is_incomplete()
    }
}
