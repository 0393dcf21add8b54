//! Finds the chunks that a surface has in a volume. Streaming, queries and previews all use this, so
//! they agree on which chunks exist.

use std::sync::Arc;

use super::lattice::{CubeKey, SpaceLattice};
use super::posed::PosedSurface;
use crate::math::{Box3, Rect};

/// A surface whose box spans at most this many chunks counts as being in all of them. So the ticking
/// thread need not wait for the index of a new block of voxels.
const FEW_CHUNKS: i64 = 64;

/// Everything within a distance of a box. The box may be a point, or infinitely high.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Volume {
    pub(crate) core: Box3,
    pub(crate) radius: f64,
}

impl Volume {
    pub(crate) fn touches(&self, bounds: &Box3) -> bool {
        self.core.distance_squared(bounds) <= self.radius * self.radius
    }

    pub(crate) fn padded(&self, by: f64) -> Self {
        Self { radius: self.radius + by, ..*self }
    }

    pub(crate) fn rect(&self) -> Rect {
        self.core.rect().padded(self.radius)
    }
}

/// A search that halves a block of chunks until single ones are left.
pub(crate) struct CubeSearch {
    surface: Arc<PosedSurface>,
    lattice: SpaceLattice,
    volume: Volume,
    /// The first and the last chunk of each block that is yet to be looked at.
    blocks: Vec<[CubeKey; 2]>,
    tests_triangles: bool,
}

/// A chunk in which a surface may have hits.
pub(crate) struct ReachedChunk {
    pub(crate) key: CubeKey,
    /// A box around where those hits are now.
    pub(crate) bounds: Box3,
}

impl CubeSearch {
    pub(crate) fn new(surface: Arc<PosedSurface>, lattice: SpaceLattice, volume: Volume) -> Self {
        let [first, last] = lattice.chunks_in(&surface.rest.bounds);
        let count: i64 = (0..3).map(|axis| i64::from(last[axis] - first[axis] + 1)).product();
        let near = volume.core.padded(volume.radius).intersection(&surface.bounds_now());
        let near = near.and_then(|near| surface.at_rest(&near).intersection(&surface.rest.bounds));
        let blocks = Vec::from_iter(near.map(|near| lattice.chunks_in(&near)));
        Self { surface, lattice, volume, blocks, tests_triangles: count > FEW_CHUNKS }
    }

    pub(crate) fn tests_triangles(&self) -> bool {
        self.tests_triangles
    }

    /// Looks at one more block, and returns its chunk if it is one. The outer `None` is the end.
    pub(crate) fn step(&mut self) -> Option<Option<ReachedChunk>> {
        let block @ [first, last] = self.blocks.pop()?;
        let (hits, rest) = (self.lattice.hits_in(block), &self.surface.rest);
        let bounds = hits.intersection(&rest.bounds).map(|both| self.surface.carried(&both));
        let is_reached = |bounds: &Box3| {
            self.volume.touches(bounds) && (!self.tests_triangles || rest.may_touch(&hits))
        };
        let Some(bounds) = bounds.filter(is_reached) else { return Some(None) };
        if first == last {
            return Some(Some(ReachedChunk { key: first, bounds }));
        }
        let axis = (0..3).max_by_key(|&axis| last[axis] - first[axis]).unwrap_or(0);
        let (mut lower, mut upper) = (block, block);
        lower[1][axis] = (first[axis] + last[axis]) >> 1;
        upper[0][axis] = lower[1][axis] + 1;
        self.blocks.extend([upper, lower]);
        Some(None)
    }

    /// Runs the whole search.
    pub(crate) fn keys(mut self) -> impl Iterator<Item = CubeKey> {
        std::iter::from_fn(move || self.step()).flatten().map(|chunk| chunk.key)
    }
}
