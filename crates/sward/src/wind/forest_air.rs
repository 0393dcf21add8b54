//! The wind over the whole forest, and the gust fronts that it carries.
//!
//! The fronts are a sum of plane waves whose directions are fixed in the world. Waves that run with
//! the wind are faded in, and the others are faded out. The pattern does not rotate with the wind,
//! because a rotation would sweep it over distant land at a great speed.

use super::{FULL_WIND_SPEED, Instant, PhaseSpeeds, Target, Track, TrackStep, WindDef};
use crate::base::Hash;
use crate::math::{flush_to_f32, nearest_whole, unit_vector};
use crate::shader::{FrontsBlock, PLACE_BITS};

/// The number of wave directions. They span half a turn, because opposite directions give the same
/// wave.
const DIRECTIONS: usize = 16;
/// The wavelengths of the eight waves that are active at one time, as multiples of the fronts'
/// size.
const WAVELENGTHS: [f64; 8] = [1.0, 0.47, 1.9, 0.71, 1.31, 0.36, 2.7, 0.87];
/// Waves run faster or slower than the wind by up to this fraction, so that the pattern keeps
/// changing.
const SLIP: f64 = 0.1;

/// Makes a track's phases count the meters that the air has drifted along X and along Z, and the
/// length of its path.
pub(super) struct Drift;

impl PhaseSpeeds for Drift {
    fn speeds(&self, strength: f64, heading: f64) -> [f32; 4] {
        let [x, z] = unit_vector(heading);
        [x, z, 1.0, 0.0].map(|part| flush_to_f32(part * strength * FULL_WIND_SPEED))
    }
}

/// One plane wave. `along` and `slip` are in 2⁻³² turns for each unit of
/// [`place_of`](crate::shader::place_of), and `phase` is in 2⁻³² turns. They all wrap.
#[derive(Clone, Copy)]
struct Wave {
    along: [u32; 2],
    slip: u32,
    phase: u32,
    per_meter: f32,
}

#[derive(Clone)]
pub(super) struct ForestAir {
    pub(super) track: Track,
    /// The definition, with its list of `changes` left empty.
    pub(super) def: WindDef,
    pub(super) seed: u64,
    waves: [Wave; DIRECTIONS],
}

impl ForestAir {
    pub(super) fn resume(seed: u64, def: &WindDef, target: Target, anchor: TrackStep) -> Self {
        let wave = |index: usize| {
            let draws = Hash::new().word(seed).text("fronts").word(index as u64);
            let [length, slip] = [0, 1].map(|purpose| 2.0 * draws.word(purpose).share() - 1.0);
            let per_meter =
                1.0 / (def.fronts.size * WAVELENGTHS[index % 8] * (1.0 + 0.08 * length));
            let fixed = |share: f64| {
                nearest_whole(share * per_meter * f64::from(1 << (32 - PLACE_BITS))) as i32 as u32
            };
            let along = unit_vector(index as f64 / (2 * DIRECTIONS) as f64).map(fixed);
            let (slip, phase) = (fixed(SLIP * slip), draws.finish() as u32);
            Wave { along, slip, phase, per_meter: per_meter as f32 }
        };
        let track = Track::new(seed, &def.air_response, &def.air_gusts, target, anchor);
        let def = WindDef { changes: Vec::new(), ..*def };
        Self { track, def, seed, waves: std::array::from_fn(wave) }
    }

    /// Returns the air's velocity without the fronts, and the fronts' shader block.
    pub(super) fn read(&mut self, time: Instant) -> ([f32; 3], FrontsBlock) {
        let reading = self.track.read(time, &Drift);
        let [drift_x, drift_z, path, _] =
            reading.phases.map(|meters| (meters >> (32 - PLACE_BITS)) as u32);
        let middle = reading.heading * (2 * DIRECTIONS) as f64;
        let first = middle.floor() as i64 - 3;
        let weight = |index: i64| {
            let off = (index as f64 - middle) / 4.0;
            (1.0 - off * off) * (1.0 - off * off)
        };
        let per_weight = self.def.fronts.strength / (first..first + 8).map(weight).sum::<f64>();

        let mut fronts: FrontsBlock = bytemuck::Zeroable::zeroed();
        for index in first..first + 8 {
            let index_of = |count: usize| index.rem_euclid(count as i64) as usize;
            let Wave { along: [x, z], slip, phase, per_meter } = self.waves[index_of(DIRECTIONS)];
            let (four, lane) = (&mut fronts.0[index_of(8) / 4], index_of(4));
            let moved = [(x, drift_x), (z, drift_z), (slip, path)]
                .map(|(rate, meters)| rate.wrapping_mul(meters));
            (four.along_x[lane], four.along_z[lane], four.per_meter[lane]) = (x, z, per_meter);
            four.phase[lane] = moved.into_iter().fold(phase, u32::wrapping_sub);
            four.amplitude[lane] = flush_to_f32(weight(index) * per_weight);
        }
        let [x, z, ..] = Drift.speeds(reading.strength, reading.heading);
        ([x, 0.0, z], fronts)
    }
}
