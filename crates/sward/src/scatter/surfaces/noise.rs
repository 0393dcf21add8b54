//! Gradient noise in three dimensions, remapped to a uniform distribution from 0 to 1. The biome's
//! noise would draw stripes on a wall. All of this is part of generator 1, and must never change.

use crate::base::Hash;
use crate::math::{Floats, Ints, Lanes, mix, nearest_whole};

/// The noise's cells in one patch. With two octaves, a mean run of values above 0.5 is that long.
const CELLS_IN_A_PATCH: f64 = 1.176;

/// A rotation, so that the noise does not line up with walls and floors.
const TURN: [[f64; 3]; 3] = [[0.36, 0.48, -0.8], [-0.8, 0.6, 0.0], [0.48, 0.64, 0.6]];

/// The coefficients of an odd polynomial `p` that makes `p / √(1 + p²)` uniformly distributed. They
/// are a least-squares fit to the noise's measured distribution.
const FLATTENING: [f32; 3] = [3.003, 5.977, 21.982];

pub(crate) struct SpaceNoise {
    /// Converts meters to 65,536ths of the first octave's cells.
    rows: [[f64; 3]; 3],
    /// The offset along each axis, and the key, of each octave.
    octaves: Vec<[i32; 4]>,
    /// Gives the sum of any number of octaves the same variance.
    factor: f32,
}

impl SpaceNoise {
    pub(crate) fn new(seed: Hash, size: f64, octaves: u32) -> Self {
        let octave =
            |at: u32| [0, 1, 2, 3].map(|part| seed.word(at.into()).word(part).finish() as i32);
        let variance: f32 = (0..octaves).map(|at| 1.0 / (1 << (2 * at)) as f32).sum();
        Self {
            rows: TURN.map(|row| row.map(|part| part * 65_536.0 * CELLS_IN_A_PATCH / size)),
            octaves: (0..octaves).map(octave).collect(),
            factor: 1.0 / (256.0 * variance.sqrt()),
        }
    }

    /// The coordinates to pass to [`at`](Self::at) for a world position. They wrap.
    #[inline(always)]
    pub(crate) fn locate(&self, point: [f64; 3]) -> [i32; 3] {
        self.rows.map(|row| nearest_whole(crate::math::solid::dot(row, point)) as i64 as i32)
    }

    #[inline(always)]
    pub(crate) fn at<L: Lanes>(&self, [mut u, mut v, mut w]: [Ints<L>; 3]) -> Floats<L> {
        let (mut sum, mut amplitude) = (u.lanes().float(0.0), self.factor);
        for &[a, b, c, key] in &self.octaves {
            sum = sum + octave([u + a, v + b, w + c], key) * amplitude;
            ([u, v, w], amplitude) = ([v + v, w + w, u + u], 0.5 * amplitude);
        }
        let ([linear, cubic, quintic], square) = (FLATTENING, sum * sum);
        let p = ((square * quintic + cubic) * square + linear) * sum;
        p / (p * p + 1.0).sqrt() * 0.5 + 0.5
    }
}

/// Blends a random plane at each corner of a cell. The coordinates have 16 bits of fraction.
#[inline(always)]
fn octave<L: Lanes>(at: [Ints<L>; 3], key: i32) -> Floats<L> {
    let lanes = at[0].lanes();
    let mut sum = lanes.float(0.0);
    for corner in 0..8 {
        let (mut word, mut weight, mut offsets) = (lanes.int(key), lanes.float(1.0), [sum; 3]);
        for (axis, odd) in [0x6e62_4eb7, 0x7383_ed49, 0x2c1b_3c6d].into_iter().enumerate() {
            let (far, through) = (corner >> axis & 1, (at[axis] & 0xffff).to_float() / 65_536.0);
            let eased = through * through * (through * -2.0 + 3.0);
            word = word + (at[axis] + (far << 16)).shift_unsigned(16) * odd;
            weight = weight * if far == 1 { eased } else { lanes.float(1.0) - eased };
            offsets[axis] = through - far as f32;
        }
        let bits = mix(word);
        let mut plane = odd_byte(bits, 24) * 0.5;
        for axis in 0..3 {
            plane = plane + odd_byte(bits, 8 * axis) * offsets[axis as usize];
        }
        sum = sum + plane * weight;
    }
    sum
}

/// Turns eight bits into an odd number from -255 to 255, so that the values are symmetric about zero.
#[inline(always)]
fn odd_byte<L: Lanes>(bits: Ints<L>, first: u32) -> Floats<L> {
    ((bits.signed_field(first, 8) << 1) + 1).to_float()
}
