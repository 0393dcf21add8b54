//! Invented land around a ground's edge, so that the picture has a horizon.
//!
//! It starts as the ground's mirror image, and turns into ranges of hills. Those are as high as the
//! edge is in their direction, so a plain stays a plain, and an island keeps its sea.

use std::f32::consts::TAU;

use glam::{DVec2, IVec3, Vec2};
use sward::Ground;

use crate::random::{noise, ramp};

const DIRECTIONS: usize = 24;
const OCTAVES: u32 = 6;

#[derive(Clone)]
pub struct Backdrop {
    authored: Ground,
    /// The ground's last sample.
    last: DVec2,
    /// The height of the edge's lowest point.
    floor: f32,
    /// How far the edge is above that: in each direction from the middle, and on average.
    rises: [f32; DIRECTIONS],
    mean_rise: f32,
}

/// Sharp crests with smooth hollows, from 0 to about 1.
fn ridges(seed: u32, mut at: Vec2) -> f32 {
    let (mut sum, mut amplitude, mut weight) = (0.0, 0.55, 1.0);
    for octave in 0..OCTAVES {
        let value = noise(seed + octave, at.extend(0.0), IVec3::splat(1024));
        let crest = (1.0 - (2.0 * value - 1.0).abs()).powi(2);
        sum += amplitude * weight * crest;
        (weight, amplitude) = ((0.3 + weight * crest).min(1.0), amplitude * 0.45);
        at = Vec2::new(1.6, 1.2).rotate(at) + 7.3;
    }
    sum
}

impl Backdrop {
    /// `None` for a ground with no edge, or with no height anywhere along it.
    pub fn around(ground: &Ground) -> Option<Self> {
        const EACH: usize = 16;
        let (authored, last) =
            (ground.unedited(), DVec2::from(ground.size()?.map(f64::from)) - 1.0);
        let on_edge = |index: usize| {
            let way = Vec2::from_angle(index as f32 * TAU / (EACH * DIRECTIONS) as f32);
            let at = (0.5 + 0.5 * (way / way.abs().max_element()).as_dvec2()) * last;
            authored.heights(at.round().as_ivec2().into(), [1; 2]).map_or(f32::NAN, |all| all[0])
        };
        let edge = Vec::from_iter((0..EACH * DIRECTIONS).map(on_edge));
        let floor = edge.iter().copied().filter(|height| !height.is_nan()).reduce(f32::min)?;
        let rises: [f32; DIRECTIONS] = std::array::from_fn(|direction| {
            let heights = edge[direction * EACH..][..EACH].iter();
            heights.map(|height| (height - floor).max(0.0)).sum::<f32>() / EACH as f32
        });
        let mean_rise = rises.iter().sum::<f32>() / DIRECTIONS as f32;
        Some(Self { authored, last, floor, rises, mean_rise })
    }

    fn rise_toward(&self, angle: f32) -> f32 {
        let place = (angle / TAU * DIRECTIONS as f32 - 0.5).rem_euclid(DIRECTIONS as f32);
        let [from, to] = [0, 1].map(|more| self.rises[(place as usize + more) % DIRECTIONS]);
        from + (to - from) * ramp(0.0, 1.0, place.fract())
    }

    /// The height at a place in samples, or `None` within the ground.
    pub(super) fn height(&self, at: DVec2) -> Option<f32> {
        let edge = Some(at.clamp(DVec2::ZERO, self.last)).filter(|edge| *edge != at)?;
        let spacing = DVec2::from(self.authored.def().spacing);
        let width = (self.last * spacing).min_element().max(1.0) as f32;
        let meters = ((at - edge) * spacing).length() as f32;

        // The hills' length keeps their slopes natural. Farther out, larger ones rise behind them.
        let length = (7.0 * self.mean_rise).max(0.3 * width);
        let place = ((at - 0.5 * self.last) * spacing).as_vec2() / length;
        let bend = noise(1, (0.6 * place).extend(0.0), IVec3::splat(1024)) - 0.5;
        let own = self.rise_toward((at / self.last - 0.5).as_vec2().to_angle() + 0.6 * bend);
        let far = ramp(0.5 * length, 9.0 * length, meters);
        let rise = own + (self.mean_rise - own).max(0.0) * 0.6 * far;
        let hills = 1.7 * ridges(10, place) + 6.0 * far * ridges(20, place / 4.5);
        let invented = self.floor + rise * hills;

        let share = ramp(0.0, 0.2 * width, meters);
        if share == 1.0 {
            return Some(invented);
        }
        let mirrored = (2.0 * edge - at).clamp(DVec2::ZERO, self.last).round().as_ivec2();
        let heights = self.authored.heights(mirrored.into(), [1; 2]).ok();
        let mirrored = heights.map(|all| all[0]).filter(|height| !height.is_nan());
        Some(mirrored.map_or(invented, |mirrored| mirrored + (invented - mirrored) * share))
    }
}
