//! The packing stage: sink each instance of one mesh, and write its 16 bytes.

use super::{Columns, Extents};
use crate::math::{Ints, Lanes, MAX_WIDTH, vectorized};
use crate::scatter::{CHUNK_CELLS, Instance, MeshPlan, Plan, Span, SpanCounts};

/// A chunk's instances, grouped by mesh.
#[repr(C, align(64))]
pub(super) struct PackedChunk {
    pub(super) instances: [Instance; CHUNK_CELLS + MAX_WIDTH],
    extents: Extents,
    pub(super) spans: Vec<Span>,
}

impl PackedChunk {
    pub(super) fn new() -> Self {
        Self { instances: bytemuck::Zeroable::zeroed(), extents: Extents::new(), spans: Vec::new() }
    }

    /// Appends the span of the mesh with an index: its shown instances, and then its hidden ones.
    #[inline(always)]
    pub(super) fn add_mesh<L: Lanes>(
        &mut self,
        lanes: L,
        plan: &Plan,
        index: usize,
        shown: &mut Columns,
        hidden: Option<&mut Columns>,
        removed: usize,
    ) {
        let Self { instances, extents, spans } = self;
        let (mesh, start) = (&plan.meshes[index], spans.last().map_or(0, |span| span.whole().end));
        let (end, mut counts) =
            (start + shown.len, SpanCounts { shown: shown.len, hidden: 0, removed });
        pack(lanes, plan, mesh, shown, &mut instances[start..], extents);
        let bounds = vectorized!(lanes, extents.bounds(lanes, plan, mesh, &instances[start..end]));
        if let Some(hidden) = hidden.filter(|hidden| hidden.len > 0) {
            pack(lanes, plan, mesh, hidden, &mut instances[end..], extents);
            counts.hidden = hidden.len;
        }
        spans.push(Span::new(index, start, counts, bounds));
    }
}

/// Packs `group` into `instances`, which needs room for one more vector, and records the instances
/// in `extents`.
#[inline(never)]
fn pack<L: Lanes>(
    lanes: L,
    plan: &Plan,
    mesh: &MeshPlan,
    group: &mut Columns,
    instances: &mut [Instance],
    extents: &mut Extents,
) {
    vectorized!(lanes, {
        group.repeat_last(lanes);
        let (scales, lift, mut recorder) =
            (plan.scales, mesh.lift, extents.record(lanes, plan, mesh));
        let records = bytemuck::cast_slice_mut(instances).chunks_exact_mut(4 * L::WIDTH);
        for (at, records) in group.vectors(lanes).zip(records) {
            let packed = group.get(lanes, at);
            // Adding zero turns -0 into 0.
            let y = lanes.floats(&group.height, at) + packed.scale(scales) * lift + 0.0;
            Ints::store_records(
                [packed.x_yaw, packed.z_scale, y.bits(), packed.cell_tilt],
                records,
                0,
            );
            recorder.add(at, packed, y);
        }
        recorder.finish();
    })
}
