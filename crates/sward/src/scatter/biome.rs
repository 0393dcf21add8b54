//! The biome: gradient noise (Perlin, 1985 and 2002), remapped to a uniform distribution from 0 to
//! 1.
//!
//! The noise is evaluated only at the nodes of a grid that is fixed in the world, and is
//! interpolated bilinearly between them. A chunk then needs a few dozen evaluations instead of a
//! thousand, and the lowest and highest of them often decide all its cells at once. All of this is
//! part of generator 1, and must never change.

use crate::base::{Check, Hash};
use crate::math::{
    Axis, Block, Corners, Floats, GridCoord, Ints, Lanes, Scalar, Window, mix, twice,
};
use crate::rules::validate::check_biome;
use crate::{Biome, Error, Rules, limits};

const MOST_NODES_IN_A_PATCH: i32 = 128;
/// How far the first octave's coordinates move from one node to the next on the finest grid, in
/// 65,536ths of a noise cell. With two octaves, this makes the mean run of values above 0.5 one
/// patch long. The stride is at an angle so that the noise does not line up with the world's axes.
const FIRST_STRIDE: [i32; 2] = [584, 213];
/// For 1, 2, and 3 or more octaves, the coefficients of an odd polynomial `p` that makes
/// `p / √(1 + p²)` uniformly distributed. They are least-squares fits to the noise's measured
/// distribution.
const FLATTENING: [[f32; 3]; 3] =
    [[2.77, 4.191, 32.974], [2.595, 3.639, 16.789], [2.441, 3.182, 10.493]];

#[derive(Clone, Copy, Default)]
struct Octave {
    stride: [i32; 2],
    offset: [i32; 2],
    key: i32,
}

pub(crate) struct Noise {
    pub(crate) axes: [Axis; 2],
    octaves: [Octave; limits::BIOME_OCTAVES as usize],
    octave_count: usize,
}

impl Noise {
    pub(super) fn new(seed: u64, biome: &Biome) -> Self {
        let nodes = (2 << biome.octaves).clamp(8, MOST_NODES_IN_A_PATCH);
        let mut stride = FIRST_STRIDE;
        let octaves = std::array::from_fn(|octave| {
            let hash = Hash::new().word(seed).word(u64::MAX - octave as u64);
            let [x, z, key] = [0, 1, 2].map(|part| hash.word(part).finish() as i32);
            let [a, b] = stride;
            // Each octave is twice as fine and is rotated by 37°, so that no two octaves line up.
            stride = [(8 * a - 6 * b) / 5, (6 * a + 8 * b) / 5];
            let stride = [a, b].map(|part| part * (MOST_NODES_IN_A_PATCH / nodes));
            Octave { stride, offset: [x, z], key }
        });
        let axes = [Axis::new(0.0, biome.size / f64::from(nodes)); 2];
        Self { axes, octaves, octave_count: biome.octaves as usize }
    }

    #[inline(always)]
    fn node<L: Lanes>(&self, column: Ints<L>, row: Ints<L>) -> Floats<L> {
        let mut sum = column.lanes().float(0.0);
        let mut amplitude = 1.0;
        for &Octave { stride: [a, b], offset, key } in &self.octaves[..self.octave_count] {
            let (u, v) = (column * a - row * b + offset[0], column * b + row * a + offset[1]);
            sum = sum + gradient_noise(u, v, key) * amplitude;
            amplitude *= 0.5;
        }
        let [linear, cubic, quintic] = FLATTENING[self.octave_count.min(3) - 1];
        let square = sum * sum;
        let p = ((square * quintic + cubic) * square + linear) * sum;
        p / (p * p + 1.0).sqrt() * 0.5 + 0.5
    }

    #[inline(always)]
    pub(super) fn corners<L: Lanes>(&self, [x, z]: [GridCoord<L>; 2]) -> Corners<L> {
        let mut values = [x.fraction; 4];
        for (corner, value) in (0..).zip(&mut values) {
            *value = self.node(x.quad + (corner & 1), z.quad + (corner >> 1));
        }
        Corners { near: (values[0], values[1]), far: (values[2], values[3]) }
    }

    /// Fills a window with the noise at a block of nodes, and returns the least and the greatest
    /// value.
    #[inline(always)]
    pub(super) fn fill<L: Lanes>(&self, lanes: L, block: Block, window: &mut Window) -> [f32; 2] {
        let (values, width) = (window.open(block), block.size[0] as i32);
        let per_column = 1.0 / width as f32;
        let (narrow, lanes) = (lanes, twice(lanes));
        let (mut low, mut high) = (lanes.float(1.0), lanes.float(0.0));
        let last = lanes.float((block.area() - 1) as f32);
        for at in (0..block.area()).step_by(2 * L::WIDTH) {
            // The lanes past the end repeat the last node.
            let index = lanes.counting(at).to_float().min(last);
            // A window is small enough for this floating-point division to give the exact row.
            let row = ((index + 0.5) * per_column).floor().round();
            let value =
                self.node(index.round() - row * width + block.first[0], row + block.first[1]);
            value.store(values, at);
            (low, high) = (low.min(value), high.max(value));
        }
        window.pair_rows(narrow);
        [low.extremes()[0], high.extremes()[1]]
    }

    pub(super) fn at(&self, point: [f64; 2]) -> f32 {
        let places = [0, 1].map(|axis| GridCoord::of(point[axis], &self.axes[axis]));
        between::<Scalar>(self.corners(places), places).get()
    }
}

/// Interpolates the noise inside a quad of nodes.
#[inline(always)]
pub(super) fn between<L: Lanes>(corners: Corners<L>, [x, z]: [GridCoord<L>; 2]) -> Floats<L> {
    blend(corners, x.fraction, z.fraction)
}

#[inline(always)]
fn blend<L: Lanes>(Corners { near, far }: Corners<L>, u: Floats<L>, v: Floats<L>) -> Floats<L> {
    let near = near.0 + (near.1 - near.0) * u;
    let far = far.0 + (far.1 - far.0) * u;
    near + (far - near) * v
}

/// One octave, at coordinates that have 16 bits of fraction.
#[inline(always)]
fn gradient_noise<L: Lanes>(u: Ints<L>, v: Ints<L>, key: i32) -> Floats<L> {
    let du = (u & 0xffff).to_float() * (1.0 / 65_536.0);
    let dv = (v & 0xffff).to_float() * (1.0 / 65_536.0);
    let (left, right) = (u.shift_unsigned(16), (u + 0x1_0000).shift_unsigned(16));
    let (near, far) = ((v & !0xffff) ^ key, ((v + 0x1_0000) & !0xffff) ^ key);
    let corners = Corners {
        near: (plane(left ^ near, du, dv), plane(right ^ near, du - 1.0, dv)),
        far: (plane(left ^ far, du, dv - 1.0), plane(right ^ far, du - 1.0, dv - 1.0)),
    };
    blend(corners, ease(du), ease(dv)) * (1.0 / 512.0)
}

/// The random plane of one corner. It has a random height as well as a random gradient. Otherwise
/// the noise would be zero at every corner, which would show as a grid.
#[inline(always)]
fn plane<L: Lanes>(corner: Ints<L>, du: Floats<L>, dv: Floats<L>) -> Floats<L> {
    // Each of the three fields is made odd, so that its values are symmetric about zero.
    let bits = mix(corner) | (1 | 1 << 10 | 1 << 20);
    let level = bits.signed_field(20, 9).to_float();
    let along_u = bits.signed_field(0, 10).to_float();
    let along_v = bits.signed_field(10, 10).to_float();
    level + (along_u * du + along_v * dv)
}

#[inline(always)]
fn ease<L: Lanes>(t: Floats<L>) -> Floats<L> {
    t * t * (t * -2.0 + 3.0)
}

impl Rules {
    /// The biome's value at a world `[x, z]`, from 0 to 1. This is exactly the value that layers
    /// test.
    pub fn biome_at(&self, point: [f64; 2]) -> Result<f32, Error> {
        let mut check = Check::default();
        check.coordinates("point", &point);
        check.finish()?;
        check_biome(&self.biome, &mut check);
        check.finish()?;
        Ok(Noise::new(self.seed, &self.biome).at(point))
    }
}
