//! The 16 bytes of an instance that stands on a surface. Only its batch can unpack them.
//!
//! | Word | Bits | Field |
//! |---|---|---|
//! | 0 | 0–18, 20–31 | The local id, and the yaw |
//! | 1, 2, 3 | 0–17 | X, Y and Z in steps from the chunk's corner, plus a bias |
//! | 1 | 20–31 | The scale, as on the ground |
//! | 2, 3 | 21–31 | The direction of the instance's own Y axis, as a point on an octahedron |
//! | 1, 2, 3 | 18–19, 18–20, 18–20 | The instance's place along its tint's gradient |

use super::lattice::LocalId;
use crate::math::{Floats, Ints, Lanes, Scalar, normalized, product, sin_cos};
use crate::scatter::instance::Instance;
use crate::scatter::lattice::CELL_STEPS;

const STEPS: u32 = (1 << 18) - 1;
const BIAS: i32 = 16 * CELL_STEPS;
const AXIS_UNITS: i32 = 1023;
const TINT_BITS: [u32; 4] = [0, 3 << 18, 7 << 18, 7 << 18];

/// Rounding turns an instance's axis by less than this many degrees.
pub(crate) const AXIS_ROUNDING: f64 = 0.13;

/// What is packed, in each lane.
pub(crate) struct SurfacePose<L: Lanes> {
    pub(crate) local: Ints<L>,
    pub(crate) steps: [Ints<L>; 3],
    pub(crate) axis: [Floats<L>; 3],
    /// Only the low 12 bits of the yaw and of the scale count, and the low 8 of the tint.
    pub(crate) yaw: Ints<L>,
    pub(crate) scale: Ints<L>,
    pub(crate) tint: Ints<L>,
}

impl<L: Lanes> SurfacePose<L> {
    #[inline(always)]
    pub(crate) fn words(self) -> [Ints<L>; 4] {
        let Self { local, steps, axis: [x, y, z], yaw, scale, tint } = self;
        let (lanes, zero) = (x.lanes(), x.lanes().float(0.0));
        let units = lanes.float(AXIS_UNITS as f32);
        let factor = units / (x.abs() + y.abs() + z.abs());
        let (a, b) = (x * factor, z * factor);
        // The lower half of the octahedron is folded outward, over the corners of the square.
        let (far_a, far_b, is_down) = (units - b.abs(), units - a.abs(), y.less(zero));
        let a = is_down.pick(x.less(zero).pick(-far_a, far_a), a).round();
        let b = is_down.pick(z.less(zero).pick(-far_b, far_b), b).round();
        [
            local | (yaw << 20),
            (steps[0] + BIAS) | ((tint & 3) << 18) | (scale << 20),
            (steps[1] + BIAS) | (((tint >> 2) & 7) << 18) | (a << 21),
            (steps[2] + BIAS) | (((tint >> 5) & 7) << 18) | (b << 21),
        ]
    }
}

/// An instance, read as one that stands on a surface.
#[derive(Clone, Copy)]
pub(crate) struct SurfaceInstance([u32; 4]);

impl SurfaceInstance {
    #[inline(always)]
    pub(crate) fn of(instance: Instance) -> Self {
        Self(instance.words())
    }

    #[inline(always)]
    pub(crate) fn local(self) -> LocalId {
        LocalId(self.0[0] % (1 << LocalId::BITS))
    }

    #[inline(always)]
    pub(crate) fn steps(self) -> [i32; 3] {
        [1, 2, 3].map(|word| (self.0[word] & STEPS) as i32 - BIAS)
    }

    /// From 0 to 255.
    pub(crate) fn tint(self) -> u32 {
        self.0[1] >> 18 & 3 | (self.0[2] >> 18 & 7) << 2 | (self.0[3] >> 18 & 7) << 5
    }

    /// The words that say where and how it stands.
    pub(crate) fn without_tint(self) -> [u32; 4] {
        std::array::from_fn(|word| self.0[word] & !TINT_BITS[word])
    }

    /// The direction of its own Y axis.
    #[inline]
    pub(crate) fn axis(self) -> [f64; 3] {
        let [a, b] = [2, 3].map(|word| self.0[word] as i32 >> 21);
        let y = AXIS_UNITS - a.abs() - b.abs();
        let unfolded = |part: i32| part + part.signum() * y.min(0);
        normalized([unfolded(a), y, unfolded(b)].map(f64::from))
    }

    /// Applies the yaw, and then turns +Y to its [axis](Self::axis) by the shortest arc.
    #[inline]
    pub(crate) fn rotation(self, [x, y, z]: [f64; 3]) -> [f64; 4] {
        let is_inverted = x == 0.0 && z == 0.0 && y < 0.0;
        let tilt =
            if is_inverted { [1.0, 0.0, 0.0, 0.0] } else { normalized([z, 0.0, -x, 1.0 + y]) };
        let (sin, cos) = sin_cos(Scalar.int((self.0[0] >> 20 << 3) as i32));
        product(tilt, [0.0, sin.get().into(), 0.0, cos.get().into()])
    }
}

/// The lowest and the highest steps that some instances have along each axis.
pub(crate) fn steps_around(instances: &[Instance]) -> [[i32; 3]; 2] {
    let (mut low, mut high) = ([STEPS; 4], [0; 4]);
    for words in instances.iter().map(|instance| instance.words().map(|word| word & STEPS)) {
        low = std::array::from_fn(|at| low[at].min(words[at]));
        high = std::array::from_fn(|at| high[at].max(words[at]));
    }
    [low, high].map(|words| SurfaceInstance(words).steps())
}
