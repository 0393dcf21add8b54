//! The 1,024 rays that cross a chunk along one axis. All of this is part of generator 1, and must
//! never change.

use std::ops::Range;

use crate::math::{Lanes, MAX_WIDTH};
use crate::scatter::plan::SurfacePlan;
use crate::scatter::surfaces::lattice::{CubeKey, PIECE_BITS};
use crate::scatter::{CELL_STEPS, CHUNK, CHUNK_CELLS, LayerSeed, Purpose, STEP_BITS};

const ROOM: usize = CHUNK_CELLS + MAX_WIDTH;

/// Where a ray is in its cell before it is jittered, in steps along U and V. With the hex pattern, odd
/// columns are half a cell farther along V. Neither is on the border of a cell, where walls tend to be.
const START: [i32; 2] = [CELL_STEPS / 2, CELL_STEPS / 4];

/// The inverse of the plastic number and of its square, in 32 bits. Their multiples spread evenly over
/// a grid (Roberts, 2018), so a slanted surface keeps an evenly spread part of the rays.
const DITHER: [i32; 2] = [0xc13f_a9a9_u32 as i32, 0x91e1_0da5_u32 as i32];

/// The rays are numbered row by row, where a row is one value of V.
#[repr(C, align(64))]
pub(super) struct Rays {
    /// The steps from the chunk's corner, along U and along V.
    pub(super) places: [[f32; ROOM]; 2],
    /// A ray only counts on a triangle whose normal has more than this along its axis.
    ///
    /// A triangle meets the rays of an axis in proportion to that part of its normal, and this keeps
    /// the same proportion of those. The squares of a normal's three parts add up to 1, so every slant
    /// gets the same number of hits.
    pub(super) thresholds: [f32; ROOM],
    /// The steps from the chunk's corner to the start of the ray's first piece. It is random, so that
    /// a level floor never lies between the pieces of many rays, where rounding would decide their ids.
    pub(super) starts: [i32; ROOM],
}

/// The columns and the rows of the rays that can pass between two corners, given in steps along U and V.
#[inline(always)]
pub(super) fn rays_between([low, high]: [[i32; 2]; 2], jitter_steps: i32) -> [Range<i32>; 2] {
    let range = |at: usize, stagger: i32| {
        let first = (low[at] - START[at] - stagger - jitter_steps + CELL_STEPS - 1) >> STEP_BITS;
        let last = (high[at] - START[at] + jitter_steps) >> STEP_BITS;
        first.max(0)..(last + 1).min(CHUNK)
    };
    [range(0, 0), range(1, CELL_STEPS / 2)]
}

impl Rays {
    pub(super) fn new() -> Self {
        Self { places: [[0.0; ROOM]; 2], thresholds: [0.0; ROOM], starts: [0; ROOM] }
    }

    /// Computes some rows of the rays along an axis. They are the same in all the chunks along it.
    #[inline(always)]
    pub(super) fn fill<L: Lanes>(
        &mut self,
        lanes: L,
        (plan, seed): (&SurfacePlan, LayerSeed),
        (key, axis): (CubeKey, usize),
        rows: Range<i32>,
    ) {
        // The cells' coordinates have 20 bits, which leaves room for the axis.
        let first =
            [CHUNK * key[(axis + 1) % 3] + ((axis as i32) << 24), CHUNK * key[(axis + 2) % 3]];
        let (jitter, shift) = (plan.jitter, seed.variation_base([0; 2]) as i32);
        for at in (CHUNK * rows.start..CHUNK * rows.end).step_by(L::WIDTH) {
            let (at, number) = (at as usize % CHUNK_CELLS, lanes.counting(at as usize));
            let cell = [number & 31, number >> 5];
            let [u, v] = [cell[0] + first[0], cell[1] + first[1]];
            let draws = seed.finish(seed.begin([u, v]));
            let steps = jitter.around(cell, jitter.steps(draws.draw(Purpose::Jitter)));
            (steps[0] + START[0]).to_float().store(&mut self.places[0], at);
            (steps[1] + START[1]).to_float().store(&mut self.places[1], at);
            let dither = (u * DITHER[0] + v * DITHER[1] + shift).shift_unsigned(8);
            (dither.to_float() * (1.0 / 16_777_216.0)).store(&mut self.thresholds, at);
            draws.draw(Purpose::Piece).shift_unsigned(32 - PIECE_BITS).store(&mut self.starts, at);
        }
    }

    /// Whether any ray passes between two corners, given in steps along U and V.
    pub(super) fn any_between(
        &self,
        corners @ [low, high]: [[i32; 2]; 2],
        jitter_steps: i32,
    ) -> bool {
        let [columns, rows] = rays_between(corners, jitter_steps);
        let mut numbers = rows.flat_map(|row| columns.clone().map(move |at| CHUNK * row + at));
        numbers.any(|number| {
            (0..2)
                .all(|at| (low[at]..=high[at]).contains(&(self.places[at][number as usize] as i32)))
        })
    }
}
