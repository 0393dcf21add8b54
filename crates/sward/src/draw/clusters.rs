//! Sorts a part's instances into clusters of neighbors, so that a view can draw ranges of them.

use std::ops::Range;

use super::extent::Extent;
use super::slots::Slots;
use super::source::Style;

/// A range of a part's slots that is one draw call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The instances to draw.
    pub slots: Range<usize>,
    /// Their LOD, where 0 is the finest.
    pub lod: u32,
    /// Their variant of the mesh.
    pub variant: u32,
}

/// Neighbors of one variant, in consecutive slots. They are culled together and share a LOD.
pub(super) struct Cluster {
    pub(super) extent: Extent,
    pub(super) slots: Range<usize>,
    pub(super) variant: u32,
}

/// An instance's place in the order: by variant, and then along a Morton curve.
struct Ranked {
    rank: u32,
    slot: usize,
    extent: Extent,
}

fn morton([x, z]: [u8; 2]) -> u32 {
    let steps = [(4, 0x0f0f), (2, 0x3333), (1, 0x5555)];
    let spread =
        |bits: u8| steps.iter().fold(bits.into(), |all: u32, (by, mask)| (all | all << by) & mask);
    spread(x) | spread(z) << 1
}

/// Finds a part's clusters. If it is new, or many instances are out of order, it is sorted first,
/// and the second result is true. A few changes only add a few clusters, and move no other slots.
pub(super) fn arrange(slots: &mut Slots, style: &Style) -> (Vec<Cluster>, bool) {
    let (low, per_meter) = (slots.extent.pivots[0], 255.0 / slots.extent.width().max(1e-3));
    let ranked = |slot| {
        let (extent, variation) = slots.pivot(&style.source, slot);
        let place = [0, 2].map(|axis| ((extent.pivots[0][axis] - low[axis]) * per_meter) as u8);
        Ranked { rank: style.lods.variant(variation) << 16 | morton(place), slot, extent }
    };
    let mut all = Vec::from_iter((0..slots.len()).map(ranked));
    let sorts = slots.displaced > (slots.len() / 8).max(8) || slots.displaced >= slots.len();
    if sorts {
        all.sort_by_cached_key(|one| one.rank);
        slots.reorder(&Vec::from_iter(all.iter().map(|one| one.slot)));
    }

    let in_order = all.chunk_by(|a, b| a.rank >> 16 == b.rank >> 16 && a.rank <= b.rank);
    let mut end = 0;
    let cluster = |members: &[Ranked]| {
        end += members.len();
        Cluster {
            extent: members.iter().fold(Extent::EMPTY, |all, one| all.union(one.extent)),
            slots: end - members.len()..end,
            variant: members[0].rank >> 16,
        }
    };
    let size = style.lods.cluster_size as usize;
    (in_order.flat_map(|run| run.chunks(size)).map(cluster).collect(), sorts)
}

/// Joins the runs that follow each other and have the same LOD and variant.
pub(super) fn joined(runs: impl Iterator<Item = Run>) -> impl Iterator<Item = Run> {
    let mut runs = runs.peekable();
    std::iter::from_fn(move || {
        let mut run = runs.next()?;
        while let Some(next) = runs.next_if(|next| {
            (next.slots.start, next.lod, next.variant) == (run.slots.end, run.lod, run.variant)
        }) {
            run.slots.end = next.slots.end;
        }
        Some(run)
    })
}
