//! The 16-byte format of a scattered instance.

use bytemuck::{Pod, Zeroable};

use crate::math::{Floats, Ints, Lanes, Scalar, sin_cos};

/// A scattered instance, packed into 16 bytes that can be copied straight into a GPU buffer. Use
/// its [`Batch`](crate::Batch) to unpack it.
///
/// | Word | Bits | Holds |
/// |---|---|---|
/// | 0 | 0–19 | X in steps from the batch's origin, signed |
/// | 0 | 20–31 | Yaw in 4096ths of a turn |
/// | 1 | 0–19 | Z in steps from the batch's origin, signed |
/// | 1 | 20–31 | Scale: 0 is the low end of the batch's range and 4095 the high |
/// | 2 | 0–31 | World Y in meters, an `f32` |
/// | 3 | 0–4, 5–9 | The cell's column and row in its chunk |
/// | 3 | 10–20, 21–31 | X and Z of the tilt's quaternion in 1024ths, signed |
///
/// An instance on a [surface](crate::Batch::surface) has another layout, which is private.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Instance([u32; 4]);

impl Instance {
    /// The four raw words, as the table above describes them.
    pub fn words(self) -> [u32; 4] {
        self.0
    }

    /// The index of the instance's cell in its chunk, counted row by row.
    pub(crate) fn cell_index(self) -> usize {
        self.0[3] as usize % 1024
    }

    #[inline(always)]
    pub(crate) fn unpack(self) -> (Packed<Scalar>, f32) {
        let [x_yaw, z_scale, _, cell_tilt] = self.0.map(|word| Scalar.int(word as i32));
        (Packed { x_yaw, z_scale, cell_tilt }, f32::from_bits(self.0[2]))
    }
}

/// The parts of a tilt's quaternion are stored in tilt units, of which this many make 1.
pub(super) const TILT_UNITS: f32 = 1024.0;
const LAST_SCALE: i32 = 4095;

/// A range of scales, divided into the 4096 values that an instance can store.
#[derive(Clone, Copy)]
pub(crate) struct Scales {
    pub(crate) range: [f32; 2],
    pub(crate) step: f32,
}

impl Scales {
    pub(crate) fn new(range: [f64; 2]) -> Self {
        let range = range.map(|end| end as f32);
        Self { range, step: (range[1] - range[0]) / LAST_SCALE as f32 }
    }
}

/// The words of an instance apart from its height, in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Packed<L: Lanes> {
    pub(crate) x_yaw: Ints<L>,
    pub(crate) z_scale: Ints<L>,
    pub(crate) cell_tilt: Ints<L>,
}

/// Builds word 0 or 1, from a position in steps and the low 12 bits of a yaw or a scale.
#[inline(always)]
pub(super) fn position_word<L: Lanes>(steps: Ints<L>, twelve_bits: Ints<L>) -> Ints<L> {
    (steps & 0xf_ffff) | (twelve_bits << 20)
}

#[inline(always)]
pub(super) fn cell_bits<L: Lanes>([column, row]: [Ints<L>; 2]) -> Ints<L> {
    column | (row << 5)
}

#[inline(always)]
pub(super) fn tilt_bits<L: Lanes>([x, z]: [Ints<L>; 2]) -> Ints<L> {
    ((x & 0x7ff) << 10) | (z << 21)
}

impl<L: Lanes> Packed<L> {
    #[inline(always)]
    pub(crate) fn steps(self) -> [Ints<L>; 2] {
        [self.x_yaw.signed_field(0, 20), self.z_scale.signed_field(0, 20)]
    }

    #[inline(always)]
    pub(crate) fn cell(self) -> [Ints<L>; 2] {
        [self.cell_tilt & 31, (self.cell_tilt >> 5) & 31]
    }

    /// The yaw in 65,536ths of a turn.
    #[inline(always)]
    pub(crate) fn yaw(self) -> Ints<L> {
        self.x_yaw.shift_unsigned(20) << 4
    }

    #[inline(always)]
    pub(crate) fn tilt(self) -> [Ints<L>; 2] {
        [self.cell_tilt.signed_field(10, 11), self.cell_tilt >> 21]
    }

    #[inline(always)]
    pub(crate) fn scale(self, scales: Scales) -> Floats<L> {
        let scale = self.z_scale.shift_unsigned(20).to_float() * scales.step + scales.range[0];
        scale.min(scale.lanes().float(scales.range[1]))
    }

    /// The rotation that applies the yaw and then the tilt, as a quaternion: x, y, z, w.
    #[inline(always)]
    pub(crate) fn rotation(self) -> [Floats<L>; 4] {
        let (sin, cos) = sin_cos(self.yaw() >> 1);
        let [x, z, w] = self.lean();
        [x * cos - z * sin, w * sin, z * cos + x * sin, w * cos]
    }

    /// The X, Z and W of the tilt's quaternion.
    #[inline(always)]
    pub(crate) fn lean(self) -> [Floats<L>; 3] {
        let [x, z] = self.tilt();
        let (x, z) = (x.to_float() * (1.0 / TILT_UNITS), z.to_float() * (1.0 / TILT_UNITS));
        let lanes = x.lanes();
        [x, z, (lanes.float(1.0) - (x * x + z * z)).max(lanes.float(0.0)).sqrt()]
    }
}
