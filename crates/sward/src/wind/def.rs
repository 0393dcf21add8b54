//! How the wind begins.

use crate::base::Check;
use crate::rules::keys::{KeyStruct, SHARE, keys};
use crate::{Error, Gusts, Response, limits};

/// The wind's speed at full strength, in meters a second, which is a storm. Speed is proportional
/// to strength.
pub const FULL_WIND_SPEED: f64 = 25.0;

pub(super) const TIMES: [f64; 2] = [0.0, limits::WIND_SECONDS];
const COORDINATES: [f64; 2] = [-limits::COORDINATE, limits::COORDINATE];

keys! {
    /// The wind of a whole world, starting at time 0.
    #[derive(Clone, Debug, PartialEq)]
    pub struct WindDef: Default as "the wind" {
        /// The strength between gusts, from 0 for calm to 1 for a storm. 0.25 is a moderate breeze.
        pub strength: f64 = 0.25 => within(SHARE),
        /// The `[x, z]` direction that the wind blows toward. It may have any length except zero.
        pub direction: [f64; 2] = [1.0, 0.0] => vector().within(COORDINATES),
        /// Whether the wind is already blowing at time 0. Otherwise it rises from calm.
        pub preroll: bool = true,
        /// The gust fronts that roll across the land.
        pub fronts: Fronts,
        /// How the air follows a change of the wind. The air is what a query of the wind at a point
        /// reports, and what carries the fronts. Plants use their own profiles instead.
        pub air_response: Response => at("air.response"),
        /// The gusts of the air.
        pub air_gusts: Gusts => at("air.gusts"),
    }
    other_fields {
        /// Later changes of the weather, in any order. If two have the same time, the second wins.
        pub changes: Vec<WindChange> = Vec::new(),
    }
}

keys! {
    /// A change of the whole world's wind at a given time.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct WindChange as "a wind change" {
        /// The time of the change, in seconds.
        pub at: f64 => required().seconds(TIMES).slider(0.0, 600.0),
        /// The new strength, from 0 to 1. By default it stays as it is.
        pub strength: Option<f64> => within(SHARE),
        /// The new `[x, z]` direction that the wind blows toward. By default it stays as it is.
        pub direction: Option<[f64; 2]> => vector().within(COORDINATES),
        /// Whether the change is complete at once, as after a camera cut. Otherwise it eases in.
        pub preroll: bool = false,
    }
}

keys! {
    /// Bands of stronger and weaker wind, which lie across the wind and travel at its speed.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Fronts: Default {
        /// The typical meters from one front to the next.
        pub size: f64 = 16.0 => meters([1.0, 200.0]),
        /// The most that fronts add to the wind or take from it, as a share of it. Typically they
        /// change it by a third of that. With 0 there are no fronts.
        pub strength: f64 = 0.7 => within(SHARE),
    }
}

impl WindChange {
    /// Creates a change at a time in seconds. It changes nothing until its fields are set.
    pub fn at(seconds: f64) -> Self {
        Self { at: seconds, ..Self::defaults() }
    }
}

impl WindDef {
    /// Reports every invalid value, each with a path such as `wind.changes[0].at`.
    pub fn validate(&self) -> Result<(), Error> {
        let mut check = Check::default();
        self.check_keys("", check.about("wind", "wind"));
        check_not_zero(&self.direction, &mut check);
        self.air_gusts.check_interval("air.", &mut check);
        // Each change becomes up to three commands, and the host needs room for its own too.
        if check.count("changes", self.changes.len(), limits::WIND_COMMANDS / 4) {
            for (index, change) in self.changes.iter().enumerate() {
                check.about(format!("wind.changes[{index}]"), format!("wind change {}", index + 1));
                change.check_keys("", &mut check);
                change.direction.inspect(|direction| check_not_zero(direction, &mut check));
            }
        }
        check.finish()
    }
}

pub(crate) fn check_direction(direction: &[f64], check: &mut Check) {
    check.coordinates("direction", direction);
    check_not_zero(direction, check);
}

fn check_not_zero(direction: &[f64], check: &mut Check) {
    if direction.iter().all(|part| part.abs() < 1e-30) {
        check.error("direction", "`direction` is zero, and so points nowhere");
    }
}
