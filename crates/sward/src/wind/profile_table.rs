//! A mesh's wind profile, compiled into a lookup table over the wind's strength.

use bytemuck::{Pod, Zeroable};

use super::{PhaseSpeeds, Reading};
use crate::math::{flush_to_f32, unit_vector};
use crate::shader::{GiveBlock, LevelBlock, RippleBlock, StateBlock};
use crate::{Curve, WindLevel, WindProfile};

const VALUES: usize = size_of::<ProfileRow>() / 4;

/// The values of a profile at one strength, in the shader's units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ProfileRow {
    /// The first three entries are the bend, oscillation, turbulence and flexibility of the three
    /// levels. The last is the ripple's planar, directional, flexibility and shimmer.
    levels: [[f32; 4]; 4],
    independence: [f32; 4],
    /// The first two values of each entry of `levels`, at full strength.
    give: [[f32; 2]; 4],
    strength: f32,
    height_start: f32,
    stretch_limits: [f32; 2],
    trample: f32,
}

impl ProfileRow {
    fn new(profile: &WindProfile, height: f64, sink: f64, strength: f64) -> Self {
        let on = |enabled: bool, value: f64| if enabled { value } else { 0.0 };
        let level = |level: &WindLevel, at: f64| {
            let [bend, oscillation] =
                [&level.bend, &level.oscillation].map(|c| on(level.enabled, c.at(at).to_radians()));
            [bend, oscillation, level.turbulence.at(at), level.flexibility.at(at)]
        };
        let WindProfile { shared, branch1, branch2, ripple, .. } = profile;
        let levels = |at: f64| {
            let [planar, directional] =
                [&ripple.planar, &ripple.directional].map(|c| on(ripple.enabled, c.at(at)));
            let shimmer = 100.0 * ripple.shimmer.to_radians();
            let flutter = [planar, directional, ripple.flexibility.at(at), shimmer];
            [level(shared, at), level(branch1, at), level(branch2, at), flutter]
                .map(|four| four.map(flush_to_f32))
        };
        let [trunk, first, second] = [shared, branch1, branch2].map(|level| level.independence);
        Self {
            levels: levels(strength),
            independence: [trunk, first, second, ripple.independence].map(flush_to_f32),
            give: levels(1.0).map(|[first, second, ..]| [first, second]),
            strength: flush_to_f32(strength),
            height_start: flush_to_f32(profile.height_start.max(sink)),
            stretch_limits: profile.stretch_limits.map(|share| flush_to_f32(share * height)),
            trample: flush_to_f32(profile.trample),
        }
    }

    #[inline]
    pub(super) fn values(self) -> [f32; VALUES] {
        bytemuck::cast(self)
    }

    #[inline]
    pub(super) fn from_values(values: [f32; VALUES]) -> Self {
        bytemuck::cast(values)
    }

    /// Combines each value with the same value of another row.
    #[inline]
    pub(super) fn with(&self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        let [a, b]: [&[f32; VALUES]; 2] = [self, other].map(bytemuck::cast_ref);
        Self::from_values(std::array::from_fn(|index| combine(a[index], b[index])))
    }

    pub(super) fn with_independence_of(self, other: &Self) -> Self {
        Self { independence: other.independence, ..self }
    }

    /// Clamps every value to at least 0, and the strength to at most 1. A blend can overshoot those
    /// a little.
    pub(super) fn clamped(self) -> Self {
        let row =
            Self::from_values(self.values().map(|value| if value < 1e-9 { 0.0 } else { value }));
        Self { strength: row.strength.min(1.0), ..row }
    }

    #[inline(always)]
    pub(super) fn blocks(
        &self,
        reading: &Reading,
        [bounds_min, bounds_max]: [[f32; 3]; 2],
    ) -> (StateBlock, GiveBlock) {
        let level = |index: usize| {
            let [bend, oscillation, turbulence, flexibility] = self.levels[index];
            let (noise_position, independence) =
                (noise_position(reading.phases[index]), self.independence[index]);
            LevelBlock { noise_position, independence, bend, oscillation, turbulence, flexibility }
        };
        let [x, z] = unit_vector(reading.heading);
        let [planar, directional, flexibility, shimmer] = self.levels[3];
        let (noise_position, independence) =
            (noise_position(reading.phases[3]), self.independence[3]);
        let ripple =
            RippleBlock { noise_position, independence, planar, directional, flexibility, shimmer };
        let state = StateBlock {
            direction: [flush_to_f32(x), 0.0, flush_to_f32(z)],
            strength: self.strength,
            bounds_min,
            height_start: self.height_start,
            bounds_max,
            branch1_stretch_limit: self.stretch_limits[0],
            shared: level(0),
            branch1: level(1),
            branch2: level(2),
            ripple,
            branch2_stretch_limit: self.stretch_limits[1],
            padding: [0.0; 3],
        };
        (state, GiveBlock { levels: self.give, trample: self.trample, padding: [0.0; 3] })
    }
}

/// Derives the shader's three noise phases from one: its own fraction, and two slower phases that
/// never line up with it. Their ratios are multiples of 2⁻³², so nothing jumps when the phase
/// wraps.
#[inline]
fn noise_position(phase: u64) -> [f32; 3] {
    let fraction = |ratio: u64| (phase.wrapping_mul(ratio) >> 40) as i32 as f32 / 16_777_216.0;
    [fraction(1 << 32), fraction(736_899_889), fraction(1_187_129_143)]
}

/// The table has an entry for every strength at which any curve has a point, so linear
/// interpolation between entries is exact.
#[derive(Clone)]
pub(super) struct ProfileTable {
    /// For each entry, from strength 0 to 1: the strength, the reciprocal of the gap to the next
    /// entry, and the four speeds.
    strengths: Vec<(f32, f32, [f32; 4])>,
    /// The [levels](ProfileRow::levels) of each entry.
    levels: Vec<[f32; 16]>,
    /// The maximum of each value over all entries. Only the levels and the strength differ between
    /// entries.
    pub(super) most: ProfileRow,
    pub(super) bounds: [[f32; 3]; 2],
}

impl ProfileTable {
    pub(super) fn new(profile: &WindProfile, bounds: [[f64; 3]; 2], sink: f64) -> Self {
        let points = profile.curves().flat_map(|curve| &curve.points);
        let mut strengths: Vec<_> =
            points.map(|point| flush_to_f32(point[0])).chain([0.0, 1.0]).collect();
        strengths.sort_by(f32::total_cmp);
        strengths.dedup();

        let height = bounds[1][1] - bounds[0][1];
        let size = size_factor(profile.tuned_height, height);
        let WindProfile { shared, branch1, branch2, ripple, .. } = profile;
        let [trunk, first, second] = [shared, branch1, branch2].map(|level| (&level.speed, size));
        let speeds = [trunk, first, second, (&ripple.speed, 1.0)];
        let entry = |(index, &strength): (usize, &f32)| {
            let per_gap = strengths.get(index + 1).map_or(0.0, |next| 1.0 / (next - strength));
            let speed =
                |(curve, factor): (&Curve, f64)| flush_to_f32(curve.at(strength.into()) * factor);
            (strength, per_gap, speeds.map(speed))
        };
        let rows: Vec<_> =
            strengths.iter().map(|&at| ProfileRow::new(profile, height, sink, at.into())).collect();
        Self {
            strengths: strengths.iter().enumerate().map(entry).collect(),
            most: rows.iter().fold(ProfileRow::zeroed(), |most, row| most.with(row, f32::max)),
            levels: rows.iter().map(|row| bytemuck::cast(row.levels)).collect(),
            bounds: bounds.map(|corner| corner.map(flush_to_f32)),
        }
    }

    /// Returns the indices of the entries below and above a strength, and the interpolation factor
    /// between them.
    #[inline]
    fn around(&self, strength: f64) -> ([usize; 2], f32) {
        let strength = flush_to_f32(strength);
        let below = self.strengths[1..].iter().take_while(|entry| entry.0 <= strength).count();
        let (at, per_gap, _) = self.strengths[below];
        ([below, (below + 1).min(self.levels.len() - 1)], (strength - at) * per_gap)
    }

    #[inline(always)]
    pub(super) fn row(&self, strength: f64) -> ProfileRow {
        let ([below, above], share) = self.around(strength);
        let levels = between(self.levels[below], &self.levels[above], share);
        ProfileRow { levels: bytemuck::cast(levels), strength: flush_to_f32(strength), ..self.most }
    }
}

impl PhaseSpeeds for ProfileTable {
    #[inline(always)]
    fn speeds(&self, strength: f64, _: f64) -> [f32; 4] {
        let ([below, above], share) = self.around(strength);
        between(self.strengths[below].2, &self.strengths[above].2, share)
    }
}

#[inline(always)]
fn between<const N: usize>(mut from: [f32; N], to: &[f32; N], share: f32) -> [f32; N] {
    from.iter_mut().zip(to).for_each(|(value, to)| *value += (to - *value) * share);
    from
}

/// The factor on a profile's speeds for a mesh of another height. Larger plants sway more slowly: a
/// conifer of 10 m at about 0.5 Hz, and one of 30 m at half that. The factor is the ratio of the
/// heights to the power of 5/8, clamped to between a quarter and four.
fn size_factor(tuned_height: f64, height: f64) -> f64 {
    let root = (tuned_height / height.max(1e-9)).sqrt();
    if tuned_height < 1e-9 { 1.0 } else { (root * root.sqrt().sqrt()).clamp(0.25, 4.0) }
}
