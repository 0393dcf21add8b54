//! How the wind begins.

use crate::Gusts;
use crate::Response;
use crate::base::check::Check;
use crate::{Error, limits};

/// The wind's speed at full strength, in meters a second: a storm. Speed and strength are in
/// proportion.
pub const FULL_WIND_SPEED: f64 = 25.0;

/// The wind of a whole forest, from time 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindDef {
    /// From 0 to 1, between gusts. Default: 0.25, a moderate breeze.
    pub strength: f64,
    /// The `[x, z]` that it blows to, of any length but zero. Default: `[1, 0]`.
    pub direction: [f64; 2],
    /// Whether it is blowing already at time 0. If not, it rises from calm. Default: true.
    pub preroll: bool,
    /// Later weather, in any order. Of two at one time, the second wins.
    pub changes: Vec<WindChange>,
    /// The gust fronts that roll across the land.
    pub fronts: Fronts,
    /// How soon the air answers a change. The air is what [`wind_at`](crate::Wind::wind_at)
    /// reports, and what carries the fronts. Plants go by their profiles.
    pub air_response: Response,
    /// The air's gusts.
    pub air_gusts: Gusts,
}

/// A change of the whole forest's wind, at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindChange {
    /// In seconds.
    pub at: f64,
    /// The new strength.
    pub strength: Option<f64>,
    /// The new direction.
    pub direction: Option<[f64; 2]>,
    /// Whether it is there at once, as after a cut. Default: false, and it eases in.
    pub preroll: bool,
}

/// Bands of stronger and weaker wind, which lie across it and travel at its speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fronts {
    /// The typical meters from one to the next. Default: 16.
    pub size: f64,
    /// The most that they add to the wind or take from it, as a share. Mostly it is a third of
    /// that. With 0 there are none. Default: 0.7.
    pub strength: f64,
}

impl Default for Fronts {
    fn default() -> Self {
        Self { size: 16.0, strength: 0.7 }
    }
}

impl WindChange {
    /// A change of nothing yet.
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
    /// Reports every value that Sward would refuse, with paths such as `wind.changes[0].at`.
    pub fn validate(&self) -> Result<(), Error> {
        let mut check = Check::default();
        check_strength(self.strength, check.about("wind", "wind"));
        check_direction(&self.direction, &mut check);
        check.numbers("fronts.size", &[self.fronts.size], [1.0, 200.0]);
        check.numbers("fronts.strength", &[self.fronts.strength], [0.0, 1.0]);
        self.air_response.check("air.", &mut check);
        self.air_gusts.check("air.", &mut check);
        // Each is up to three commands, and the host needs room for its own.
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
