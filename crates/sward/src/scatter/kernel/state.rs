//! One thread's working memory for growing chunks, and the result that is left in it.

use super::{Candidates, Columns, FollowBuffers, PackedChunk, Shaper, Trim};
use crate::Reason;
use crate::math::{Probes, Window};
use crate::scatter::{Batch, FieldAccess, Instance, Span, SpanCounts, SurfaceKernel};

/// One thread's working memory, and the last chunk that it grew.
pub(crate) struct Kernel {
    pub(super) candidates: Candidates,
    /// The cells that passed all the filters and chose the current mesh.
    pub(super) group: Columns,
    pub(super) probes: Probes,
    pub(super) biome_window: Window,
    pub(super) ground_window: Window,
    pub(super) output: PackedChunk,
    pub(super) is_edited: bool,
    /// Allocated for the first chunk on edited ground.
    pub(super) hidden: Option<Box<FollowBuffers>>,
    /// Allocated for the first chunk that needs the spacing or the shaping stage.
    pub(super) shaper: Option<Box<Shaper>>,
    /// Grows the layers that a layer avoids or grows near. It is allocated when first needed.
    pub(super) other_kernel: Option<Box<Self>>,
    pub(crate) fields: FieldAccess,
    /// Allocated for the first chunk of a layer on surfaces.
    on_surfaces: Option<Box<SurfaceKernel>>,
}

impl Kernel {
    pub(crate) fn new() -> Box<Self> {
        Box::new(Self {
            candidates: Candidates::new(),
            group: Columns::new(),
            probes: Probes::new(),
            biome_window: Window::new(),
            ground_window: Window::new(),
            output: PackedChunk::new(),
            is_edited: false,
            hidden: None,
            shaper: None,
            other_kernel: None,
            fields: FieldAccess::default(),
            on_surfaces: None,
        })
    }

    pub(crate) fn on_surfaces(&mut self) -> &mut SurfaceKernel {
        self.on_surfaces.get_or_insert_with(SurfaceKernel::new)
    }

    /// The last chunk's instances, grouped by mesh.
    pub(crate) fn instances(&self) -> &[Instance] {
        &self.output.instances[..self.output.spans.last().map_or(0, |span| span.whole().end)]
    }

    /// One span for each mesh that has a shown, hidden or removed instance in the last chunk.
    pub(crate) fn spans(&self) -> &[Span] {
        &self.output.spans
    }

    /// Whether edits of the ground may have affected the last chunk. If this is false, they
    /// certainly have not.
    pub(crate) fn is_edited(&self) -> bool {
        self.is_edited
    }

    /// Why an instance's cell is hidden in the last chunk, if it is.
    pub(crate) fn reason_for_hiding(&self, instance: Instance) -> Option<Reason> {
        let hidden = self.hidden.as_ref().filter(|_| self.is_edited)?;
        Reason::from_code(hidden.reasons[instance.cell_index()].into())
    }

    /// Makes existing batches the result instead of growing them, and leaves out what is outside
    /// `trim`.
    pub(crate) fn copy<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>>,
        trim: Option<Trim>,
    ) {
        let stays = |batch: &Batch<'_>, instance: Instance| {
            trim.is_none_or(|trim| trim.contains(batch.plan.lattice.hex, instance.unpack().0).any())
        };
        self.output.spans.clear();
        self.is_edited = false;
        let mut len = 0;
        for batch in batches {
            let start = len;
            let [shown, hidden] = [batch.instances(), batch.hidden()].map(|instances| {
                let kept = instances.iter().filter(|&&instance| stays(&batch, instance));
                let copies = self.output.instances[len..].iter_mut().zip(kept);
                let count = copies.map(|(copy, instance)| *copy = *instance).count();
                len += count;
                count
            });
            if len > start {
                let counts = SpanCounts { shown, hidden, removed: 0 };
                self.output.spans.push(Span::new(batch.span.mesh(), start, counts, batch.bounds()));
            }
        }
    }
}
