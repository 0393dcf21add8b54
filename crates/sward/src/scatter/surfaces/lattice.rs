//! The lattice of a layer that grows on surfaces. All of this is part of generator 1, and must never
//! change.
//!
//! Space is divided into cubic cells. Each row of cells along an axis has one jittered *ray*, which is
//! cut into *pieces* of half a cell. A piece grows at most one plant on a triangle that faces along its
//! axis, and one on a triangle that faces against it. The id of a plant names its piece and that *side*,
//! and nothing about the triangle.
//!
//! A *local id* is the part of an id that is within a chunk of 32³ cells:
//!
//! | Bits | Field |
//! |---|---|
//! | 0–5 | The piece |
//! | 6–10, 11–15 | The ray's place along the next axis, U, and along the one after that, V |
//! | 16–18 | The side: twice the ray's axis, plus 1 if the triangle faces against it |
//!
//! An id has two halves, which removals store as a cell's column and row. They are laid out so that the
//! ids of one chunk fill a rectangle there:
//!
//! | Half | From bit 0 up |
//! |---|---|
//! | High | U (5 bits), the side (3), the chunk's X (15), and the high 9 bits of its Y |
//! | Low | V (5 bits), the piece (6), the chunk's Z (15), and the low 6 bits of its Y |

use crate::math::{Box3, Ints, Lanes, Scalar};
use crate::rules::{CHUNK, Layer, Pattern};
use crate::scatter::lattice::{CELL_STEPS, STEP_BITS};

/// A chunk's X, Y and Z.
pub(crate) type CubeKey = [i32; 3];

pub(crate) const CHUNK_STEPS: i32 = CHUNK * CELL_STEPS;
pub(crate) const PIECE_BITS: u32 = STEP_BITS - 1;
pub(crate) const PIECES: i32 = 2 * CHUNK;

/// The chunks' coordinates are stored with this added, in 15 bits.
const KEY_BIAS: i32 = 1 << 14;

/// The side of a square that has the area of a hexagon of width 1.
const HEX_SIDE: f64 = 0.930_604_859_102_099_6;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SpaceLattice {
    /// The length of one step in meters. A cell is 4,096 steps wide.
    pub(crate) step: f64,
    /// How far a hit can be outside the cells of its chunk, in meters.
    pub(crate) margin: f64,
}

/// The fields of a local id.
#[derive(Clone, Copy)]
pub(crate) struct LocalId(pub(crate) u32);

impl LocalId {
    pub(crate) const BITS: u32 = 19;

    #[inline(always)]
    pub(crate) fn axis(self) -> usize {
        (self.0 >> 17) as usize % 4
    }

    #[inline(always)]
    pub(crate) fn side(self) -> usize {
        (self.0 >> 16) as usize % 8
    }

    /// The ray's number among the 1,024 that the chunk has along its axis.
    #[inline(always)]
    pub(crate) fn ray(self) -> usize {
        (self.0 >> 6) as usize % 1024
    }

    #[inline(always)]
    pub(crate) fn piece(self) -> usize {
        self.0 as usize % 64
    }
}

/// The ids of one chunk whose pieces have their middles in a box. Only these can change when a surface
/// does, so a chunk that has been grown needs only these again.
#[derive(Clone, Copy)]
pub(crate) struct IdWindow {
    /// A box around every hit with such an id.
    pub(crate) hits: Box3,
    /// For the rays along each axis: a bit for each piece in the box, each place along U, and each along V.
    sets: [[u64; 3]; 3],
}

impl IdWindow {
    /// It has the id of every hit in a box.
    pub(crate) fn around(lattice: &SpaceLattice, key: CubeKey, bounds: &Box3) -> Self {
        let (middles, first) = (bounds.padded(lattice.margin), SpaceLattice::first_steps(key));
        let set = |axis: usize, bits: u32| {
            let [low, high] =
                [middles.min, middles.max].map(|at| at[axis % 3] / lattice.step - first[axis % 3]);
            let index = |steps: f64| (steps - f64::from(CELL_STEPS / 2)) / f64::from(1 << bits);
            let below = |end: f64| (1u128 << (end as u32).min(64)) - 1;
            (below(index(high) + 1.0) & !below(index(low).ceil())) as u64
        };
        let sets = [0, 1, 2]
            .map(|at| [set(at, PIECE_BITS), set(at + 1, STEP_BITS), set(at + 2, STEP_BITS)]);
        Self { hits: middles.padded(lattice.margin), sets }
    }

    #[inline]
    pub(crate) fn has(&self, local: LocalId) -> bool {
        let [pieces, along_u, along_v] = &self.sets[local.axis() % 3];
        pieces >> local.piece() & along_u >> (local.ray() % 32) & along_v >> (local.ray() / 32) & 1
            == 1
    }
}

/// The high and the low half of the ids that some local ids have in a chunk.
#[inline(always)]
pub(crate) fn id_halves<L: Lanes>(key: CubeKey, local: Ints<L>) -> [Ints<L>; 2] {
    let [x, y, z] = key.map(|at| at + KEY_BIAS);
    let high = ((local >> 6) & 31) | (((local >> 16) & 7) << 5) | (x << 8 | y >> 6 << 23);
    let low = ((local >> 11) & 31) | ((local & 63) << 5) | (z << 11 | y << 26);
    [high, low]
}

#[inline]
pub(crate) fn id_in(key: CubeKey, local: LocalId) -> u64 {
    let [high, low] = id_halves(key, Scalar.int(local.0 as i32)).map(|half| half.get() as u32);
    u64::from(high) << 32 | u64::from(low)
}

/// The reverse of [`id_in`]. Any number is accepted, even if no side has its bits.
pub(crate) fn split_id(id: u64) -> (CubeKey, LocalId) {
    let (high, low) = ((id >> 32) as u32, id as u32);
    let key = [high >> 8 & 0x7fff, high >> 23 << 6 | low >> 26, low >> 11 & 0x7fff];
    let local = low >> 5 & 63 | (high & 31) << 6 | (low & 31) << 11 | (high >> 5 & 7) << 16;
    (key.map(|at| at as i32 - KEY_BIAS), LocalId(local))
}

impl SpaceLattice {
    pub(crate) fn of(layer: &Layer) -> Self {
        let cell = layer.spacing * if layer.pattern == Pattern::Hex { HEX_SIDE } else { 1.0 };
        let margin = layer.jitter[1] * layer.spacing + 0.51 * cell;
        Self { step: cell / f64::from(CELL_STEPS), margin }
    }

    pub(crate) fn cell(&self) -> f64 {
        self.step * f64::from(CELL_STEPS)
    }

    /// A chunk's lowest corner, in steps from the world's origin.
    #[inline(always)]
    pub(crate) fn first_steps(key: CubeKey) -> [f64; 3] {
        key.map(|at| f64::from(at) * f64::from(CHUNK_STEPS))
    }

    /// Converts a position in a chunk to the world's.
    #[inline(always)]
    pub(crate) fn meters(&self, key: CubeKey, steps: [i32; 3]) -> [f64; 3] {
        let first = Self::first_steps(key);
        [0, 1, 2].map(|axis| (first[axis] + f64::from(steps[axis])) * self.step)
    }

    /// A box around all the hits that the chunks between two corners can have.
    pub(crate) fn hits_in(&self, [first, last]: [CubeKey; 2]) -> Box3 {
        let (min, max) = (self.meters(first, [0; 3]), self.meters(last, [CHUNK_STEPS; 3]));
        Box3 { min, max }.padded(self.margin)
    }

    /// The first and the last of the chunks that can have hits in a box.
    pub(crate) fn chunks_in(&self, bounds: &Box3) -> [CubeKey; 2] {
        let (Box3 { min, max }, side) =
            (bounds.padded(self.margin), self.step * f64::from(CHUNK_STEPS));
        let key = |meters: f64| ((meters / side).floor() as i32).clamp(-KEY_BIAS, KEY_BIAS - 1);
        [min.map(key), max.map(key)]
    }

    /// The middle of the piece that an id names, before its ray is jittered.
    pub(crate) fn place_of(&self, id: u64) -> [f64; 3] {
        let (key, local) = split_id(id);
        let (axis, ray, mut steps) = (local.axis(), local.ray() as i32, [0; 3]);
        let own = [
            (local.piece() as i32) << PIECE_BITS,
            (ray % 32) << STEP_BITS,
            (ray / 32) << STEP_BITS,
        ];
        (0..3).for_each(|at| steps[(axis + at) % 3] = own[at] + CELL_STEPS / 2);
        self.meters(key, steps)
    }
}
