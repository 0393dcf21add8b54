//! The instances of one mesh on one surface in one chunk, and how they change.

use super::overlays::SparseGrids;
use super::surfaces::frame::SurfaceFrame;
use super::surfaces::lattice::{CubeKey, LocalId, id_in};
use super::surfaces::packing::{SurfaceInstance, steps_around};
use super::{Batch, CellSet, ChunkKey, Instance, Plan, Span, SpanCounts};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct SurfaceBatch {
    pub(crate) frame: SurfaceFrame,
    /// Its bounds are the lowest and the highest steps of the instances, including the removed ones.
    span: Span,
    /// The shown instances, and then the removed ones.
    instances: Vec<Instance>,
}

/// The removed instances of one chunk.
#[derive(Default)]
pub(crate) struct CubeRemovals {
    /// A set of rays for each piece of each side, or nothing at all.
    sets: Vec<Option<Arc<CellSet>>>,
}

impl CubeRemovals {
    pub(crate) fn of(all: &SparseGrids<CellSet>, plan: &Plan, key: CubeKey) -> Self {
        let Some(grid) = all.grid(plan.cell_identity) else { return Self::default() };
        let page = |local| CellSet::place(plan.lattice.cell_of(id_in(key, LocalId(local)))).0;
        let (first, mut sets) = (page(0), Vec::new());
        grid.within([first, page((1 << LocalId::BITS) - 1)], |page: ChunkKey, _| {
            sets.resize(8 * 64, None);
            sets[(64 * (page[0] - first[0]) + (page[1] - first[1])) as usize] =
                grid.shared(page).cloned();
        });
        Self { sets }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    #[inline]
    pub(crate) fn has(&self, local: LocalId) -> bool {
        let set = self.sets.get(64 * local.side() + local.piece()).and_then(Option::as_ref);
        set.is_some_and(|rays| rays.has(local.ray()))
    }

    #[inline]
    pub(crate) fn has_instance(&self, instance: Instance) -> bool {
        self.has(SurfaceInstance::of(instance).local())
    }
}

impl SurfaceBatch {
    /// A batch that shows all its instances.
    pub(crate) fn new(frame: SurfaceFrame, mesh: usize, instances: Vec<Instance>) -> Self {
        let shown = instances.len();
        Self::with_shown(frame, mesh, instances, shown)
    }

    /// A batch whose instances after the first `shown` are removed.
    pub(crate) fn with_shown(
        frame: SurfaceFrame,
        mesh: usize,
        instances: Vec<Instance>,
        shown: usize,
    ) -> Self {
        let counts = SpanCounts { shown, hidden: 0, removed: instances.len() - shown };
        let bounds = steps_around(&instances).map(|corner| corner.map(|steps| steps as f32));
        Self { frame, span: Span::new(mesh, 0, counts, bounds), instances }
    }

    /// The index of its mesh in the plan.
    pub(crate) fn mesh(&self) -> usize {
        self.span.mesh()
    }

    pub(crate) fn shown(&self) -> &[Instance] {
        &self.instances[self.span.shown()]
    }

    pub(crate) fn removed(&self) -> &[Instance] {
        &self.instances[self.span.shown().end..]
    }

    pub(crate) fn all(&self) -> &[Instance] {
        &self.instances
    }

    pub(crate) fn bytes(&self) -> usize {
        self.instances.capacity() * size_of::<Instance>()
    }

    /// Whether the steps of any instance may be between two corners.
    pub(crate) fn may_have_steps_in(&self, [low, high]: [[i32; 3]; 2]) -> bool {
        let [least, most] = self.span.bounds();
        (0..3).all(|axis| least[axis] as i32 <= high[axis] && low[axis] <= most[axis] as i32)
    }

    pub(crate) fn view<'a>(&'a self, plan: &'a Plan) -> Batch<'a> {
        Batch::on_surface(plan, &self.frame, &self.span, &self.instances)
    }

    /// The same batch with only some of its shown instances, in the same order.
    pub(crate) fn only(&self, plan: &Plan, keeps: impl Fn(&Batch<'_>, Instance) -> bool) -> Self {
        let view = self.view(plan);
        let kept = self.shown().iter().copied().filter(|&instance| keeps(&view, instance));
        Self::new(self.frame.clone(), self.mesh(), kept.collect())
    }
}
