//! Seeded draws and noise. The mixer is SplitMix64's (Steele, Lea and Flood, 2014).

use glam::{IVec3, Vec3};

#[derive(Clone)]
pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    }

    /// From 0 up to 1.
    pub(crate) fn share(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.share()
    }

    pub(crate) fn within(&mut self, most: f32) -> f32 {
        self.between(-most, most)
    }

    pub(crate) fn angle(&mut self) -> f32 {
        self.within(std::f32::consts::PI)
    }

    pub(crate) fn direction(&mut self) -> Vec3 {
        let y = self.within(1.0);
        level(self.angle()) * (1.0 - y * y).sqrt() + Vec3::Y * y
    }
}

/// The level direction at an angle.
pub(crate) fn level(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}

/// Value noise from 0 to 1, which repeats after `period` along each axis.
pub(crate) fn noise(seed: u32, at: Vec3, period: IVec3) -> f32 {
    let (cell, part) = (at.floor().as_ivec3(), at - at.floor());
    let ease = part * part * (3.0 - 2.0 * part);
    let ends = [cell, cell + 1].map(|end| end.rem_euclid(period).as_uvec3());
    let corner = |x: usize, y: usize, z: usize| {
        let bits = (ends[x].x | ends[y].y << 10 | ends[z].z << 20)
            .wrapping_add(seed.wrapping_mul(0x632b_e5ab));
        let bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
        let bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
        (bits >> 8) as f32 / (1 << 24) as f32
    };
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let row = |y, z| mix(corner(0, y, z), corner(1, y, z), ease.x);
    let plane = |z| mix(row(0, z), row(1, z), ease.y);
    if ease.z == 0.0 { plane(0) } else { mix(plane(0), plane(1), ease.z) }
}

/// Several octaves of it.
pub(crate) fn rough(seed: u32, at: Vec3, period: IVec3, octaves: u32) -> f32 {
    let weight = |octave: u32| 0.6f32.powi(octave as i32);
    let one = |octave: u32| {
        weight(octave)
            * noise(seed.wrapping_add(octave), at * (1 << octave) as f32, period << octave)
    };
    (0..octaves).map(one).sum::<f32>() / (0..octaves).map(weight).sum::<f32>()
}

/// From 0 at one value to 1 at another, with no kink.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
