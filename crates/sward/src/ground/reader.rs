//! Reads the ground under many points of one area, a strip at a time.

use super::surface::Patch;
use super::{Footing, Ground, Side};
use crate::grid::{Block, Place, Probes, Window};
use crate::simd::Lanes;

/// Copying this many samples into a window costs about as much as finding one quad in its tile.
const SAMPLES_PER_LOOKUP: usize = 24;

pub(crate) struct Reader<'a> {
    ground: &'a Ground,
    side: Side,
    /// A copy of the area, if that is quicker than going to the tiles for each point.
    window: Option<&'a Window>,
    touches_far_edge: bool,
    probes: &'a mut Probes,
}

impl<'a> Reader<'a> {
    /// Prepares for about `points` reads, all within `block`.
    #[inline(always)]
    pub(crate) fn new(
        ground: &'a Ground,
        side: Side,
        block: Block,
        points: usize,
        window: &'a mut Window,
        probes: &'a mut Probes,
    ) -> Self {
        let copy = Window::can_hold(&block) && block.area() <= points * SAMPLES_PER_LOOKUP;
        if copy {
            ground.tiles.read(side, block, window.open(block));
        }

        let touches_far_edge =
            ground.size.is_some_and(|size| (0..2).any(|axis| block.end(axis) >= size[axis].into()));
        Self { ground, side, window: copy.then_some(window), touches_far_edge, probes }
    }

    #[inline(always)]
    pub(crate) fn set<L: Lanes>(&mut self, at: usize, places: [Place<L>; 2]) {
        let places = if self.touches_far_edge { self.ground.claim_edge(places) } else { places };
        self.probes.set(at, places);
    }

    /// Fetches the corners of the first `count` points that were set.
    #[inline(always)]
    pub(crate) fn fetch<L: Lanes>(&mut self, lanes: L, count: usize) {
        if let Some(window) = self.window {
            return window.fetch(lanes, self.probes, count);
        }
        let mut quads = self.ground.tiles.quads(self.side);
        let Probes { quads: [columns, rows], near, far, .. } = &mut *self.probes;
        for at in 0..count {
            [near[at], far[at]] = quads.get(columns[at], rows[at]);
        }
    }

    #[inline(always)]
    pub(crate) fn get<L: Lanes>(&self, lanes: L, at: usize) -> Patch<L> {
        self.ground.def.surface.at(self.probes.corners(lanes, at), self.probes.places(lanes, at))
    }

    #[inline(always)]
    pub(crate) fn footing<L: Lanes>(&self, lanes: L, at: usize) -> Footing<L> {
        self.ground.footing_on(self.get(lanes, at))
    }
}
