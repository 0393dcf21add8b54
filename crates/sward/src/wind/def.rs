//! The settings that a wind starts from.

use crate::Gusts;
use crate::Response;
use crate::base::check::Check;
use crate::{Error, limits};

/// The wind's speed at full strength, in meters a second, which is a storm. Speed is proportional
/// to strength.
pub const FULL_WIND_SPEED: f64 = 25.0;

/// The settings of a whole forest's wind at time 0, and its planned changes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindDef {
    /// The strength between gusts, from 0 to 1. Default: 0.25, a moderate breeze.
    pub strength: f64,
    /// The direction `[x, z]` that the wind blows toward. It may have any length but zero. Default:
    /// `[1, 0]`.
    pub direction: [f64; 2],
    /// Whether the wind is already blowing at time 0. If not, it rises from calm. Default: true.
    pub preroll: bool,
    /// Planned changes of the weather, in any order. If two have the same time, the later in the
    /// list wins.
    pub changes: Vec<WindChange>,
    /// The gust fronts that roll across the land.
    pub fronts: Fronts,
    /// How quickly the air responds to a change. The air is what [`wind_at`](crate::Wind::wind_at)
    /// reports, and what carries the fronts. Plants respond as their own profiles say.
    pub air_response: Response,
    /// The gusts of the air. Plants have their own, in their profiles.
    pub air_gusts: Gusts,
}

/// A planned change of the whole forest's wind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindChange {
    /// The time of the change, in seconds.
    pub at: f64,
    /// The new strength, or `None` to keep it.
    pub strength: Option<f64>,
    /// The new direction, or `None` to keep it.
    pub direction: Option<[f64; 2]>,
    /// Whether the change is instant, as after a camera cut. Default: false, which eases it in.
    pub preroll: bool,
}

/// Gust fronts: bands of stronger and weaker wind that lie across the wind and travel at its speed,
/// like the waves in a field of grass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fronts {
    /// The typical distance between two fronts, in meters. Default: 16.
    pub size: f64,
    /// The most that fronts add to the wind or take from it, as a fraction of the wind. Typically
    /// they reach a third of that. 0 turns them off. Default: 0.7.
    pub strength: f64,
}

impl Default for Fronts {
    fn default() -> Self {
        Self { size: 16.0, strength: 0.7 }
    }
}

impl WindChange {
    /// A change at a time that changes nothing until you set its fields.
    pub fn at(seconds: f64) -> Self {
        Self { at: seconds, strength: None, direction: None, preroll: false }
    }
}

impl Default for WindDef {
    fn default() -> Self {
        let (changes, fronts, air_response, air_gusts) = Default::default();
        let (strength, direction) = (0.25, [1.0, 0.0]);
        Self { strength, direction, preroll: true, changes, fronts, air_response, air_gusts }
    }
}

impl WindDef {
    /// Reports every invalid value, each with a path such as `wind.changes[0].at`.
    pub fn validate(&self) -> Result<(), Error> {
        let mut check = Check::default();
        check_strength(self.strength, check.about("wind", "wind"));
        check_direction(&self.direction, &mut check);
        check.numbers("fronts.size", &[self.fronts.size], [1.0, 200.0]);
        check.numbers("fronts.strength", &[self.fronts.strength], [0.0, 1.0]);
        self.air_response.check("air.", &mut check);
        self.air_gusts.check("air.", &mut check);
        // Each change becomes up to three commands, and the host needs room for its own commands
        // too.
        if check.count("changes", self.changes.len(), limits::WIND_COMMANDS / 4) {
            for (index, change) in self.changes.iter().enumerate() {
                check.about(format!("wind.changes[{index}]"), format!("wind change {}", index + 1));
                check_time(change.at, &mut check);
                change.strength.inspect(|&strength| check_strength(strength, &mut check));
                change.direction.inspect(|direction| check_direction(direction, &mut check));
            }
        }
        check.finish()
    }
}

pub(super) fn check_time(at: f64, check: &mut Check) {
    check.numbers("at", &[at], [0.0, limits::WIND_SECONDS]);
}

pub(super) fn check_strength(strength: f64, check: &mut Check) {
    check.numbers("strength", &[strength], [0.0, 1.0]);
}

pub(crate) fn check_direction(direction: &[f64], check: &mut Check) {
    if check.coordinates("direction", direction) && direction.iter().all(|part| part.abs() < 1e-30)
    {
        check.error("direction", "`direction` is zero, and so points nowhere");
    }
}
