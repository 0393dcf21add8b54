//! Everything that an artist tunes about how one kind of plant moves in the wind.

use super::Curve;
use crate::base::check::Check;
use crate::rules::keys::{ANGLE, KeyStruct, SHARE, keys};
use crate::{Error, limits};

const SWING: [f64; 2] = [0.0, 120.0];
const FREQUENCY: [f64; 2] = [0.0, 20.0];
const FLUTTER: [f64; 2] = [0.0, 10.0];
const STRETCH: [f64; 2] = [0.0, 100.0];
const MOST_SECONDS: f64 = 600.0;
/// A jump ahead in time simulates every step of a response, so a response cannot be very long.
const RESPONSE: [f64; 2] = [0.0, 120.0];

keys! {
    /// How one kind of plant moves in the wind. Start from a built-in profile, or from the default.
    ///
    /// ```
    /// use sward::{Curve, Mesh, WindProfile};
    ///
    /// let mut supple = WindProfile::conifer();
    /// supple.shared.bend = Curve::evenly(&[0.0, 12.0, 30.0]);
    /// assert!(supple.validate().is_ok());
    ///
    /// let mut pine = Mesh::from_size("pine", [4.0, 12.0, 4.0]);
    /// pine.wind = Some(supple.into());
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    pub struct WindProfile as "a profile" {
        /// The share of the mesh's height below which the shared sway moves nothing. If the mesh's
        /// `sink` is greater, that is used instead, so that roots stay put.
        pub height_start: f64 => within([0.0, 0.99]),
        /// The height in meters of the plant that the speeds are tuned for. On a mesh three times as
        /// tall, everything but the ripple runs at half the speed. With 0, height has no effect.
        pub tuned_height: f64 => meters([0.0, limits::MESH_REACH]).slider(0.0, 50.0),
        /// How far a bender, such as a player walking through, pushes the plant over: 0 is not at
        /// all, and 1 is flat on the ground.
        pub trample: f64 => within(SHARE),
        /// The sway of the whole plant.
        pub shared: WindLevel,
        /// The swing of the boughs, which grow from the trunk.
        pub branch1: WindLevel,
        /// The swing of the twigs, which grow from the boughs.
        pub branch2: WindLevel,
        /// The flutter of the leaves.
        pub ripple: WindRipple,
        /// How quickly the plant responds to a change of the wind.
        pub response: Response,
        /// The gusts that the plant feels.
        pub gusts: Gusts,
    }
    other_fields {
        /// For branch 1 and branch 2: the length of a branch whose vertex weight is 1, as a share of
        /// the mesh's height. A branch keeps that length while it swings.
        pub stretch_limits: [f64; 2] = [0.0; 2],
    }
    other_keys {
        /// The length of a bough whose vertex weight is 1, as a share of the mesh's height.
        "branch1.stretch_limit" = stretch_limits[0] => within(STRETCH).slider(0.0, 2.0),
        /// The length of a twig whose vertex weight is 1, as a share of the mesh's height.
        "branch2.stretch_limit" = stretch_limits[1] => within(STRETCH).slider(0.0, 2.0),
    }
    defaults_from(Self::default())
}

keys! {
    /// One level of motion: that of the whole plant, of its boughs or of its twigs. Each curve gives
    /// a value for every strength of wind.
    #[derive(Clone, Debug, PartialEq)]
    pub struct WindLevel {
        /// Whether this level moves.
        pub enabled: bool,
        /// The steady lean downwind, in degrees at the tip. Large angles are eased: 90 gives 76.
        pub bend: Curve => degrees(SWING).slider(0.0, 90.0),
        /// The most degrees that the sway adds to that lean or takes from it.
        pub oscillation: Curve => degrees(SWING).slider(0.0, 60.0),
        /// The number of sways in a second.
        pub speed: Curve => within(FREQUENCY).unit("Hz").slider(0.0, 5.0),
        /// The size of the sway across the wind, as a share of the sway along it.
        pub turbulence: Curve => within(SHARE),
        /// How far the tip lags behind the base: 0 is a stiff rod, and 1 is a whip whose tip is half
        /// a sway late.
        pub flexibility: Curve => within(SHARE),
        /// How far out of step neighboring plants or branches are: with 0 they all sway together.
        pub independence: f64 => within(SHARE),
    }
}

keys! {
    /// The flutter of leaves. Each curve gives a value for every strength of wind.
    #[derive(Clone, Debug, PartialEq)]
    pub struct WindRipple {
        /// Whether the leaves flutter.
        pub enabled: bool,
        /// How far leaves flutter across the wind, sideways and up, in meters at scale 1.
        pub planar: Curve => meters(FLUTTER).slider(0.0, 0.2),
        /// How far leaves flutter along the wind, in meters at scale 1.
        pub directional: Curve => meters(FLUTTER).slider(0.0, 0.2),
        /// The number of flutters in a second.
        pub speed: Curve => within(FREQUENCY).unit("Hz").slider(0.0, 10.0),
        /// How far a leaf's tip lags behind its stalk, from 0 to 1.
        pub flexibility: Curve => within(SHARE),
        /// How far out of step leaves are, in flutters for each meter between them.
        pub independence: f64 => within([0.0, 100.0]).slider(0.0, 10.0),
        /// The degrees by which each centimeter of flutter tilts a leaf's normal, which makes the
        /// leaves glitter. The whole tilt levels off at about 40 degrees.
        pub shimmer: f64 => degrees(ANGLE),
    }
}

keys! {
    /// How long a change of the wind takes. A change that is a quarter as large takes half the time.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Response: Default as "a `response`" {
        /// The seconds that it takes to go from calm to full strength.
        pub strength: f64 = 4.0 => seconds(RESPONSE).slider(0.0, 20.0),
        /// The seconds that it takes to turn to the opposite direction.
        pub direction: f64 = 5.0 => seconds(RESPONSE).slider(0.0, 20.0),
    }
}

keys! {
    /// Gusts that rise, hold and fall. Plants whose gusts have the same interval feel them at about
    /// the same moments.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Gusts: Default as "a `gusts`" {
        /// The average seconds from one gust to the next. The longest gust must fit in it.
        pub interval: f64 = 17.0 => seconds([0.1, 86_400.0]).slider(1.0, 120.0),
        /// The least and the most that a gust adds, as a share of the wind's strength. `[0, 0]` turns
        /// gusts off. Near full strength they shrink, so that the sum stays within 1.
        pub strength: [f64; 2] = [0.1, 0.65] => within([0.0, 10.0]).slider(0.0, 2.0),
        /// The least and the most seconds that a gust stays at its peak.
        pub hold: [f64; 2] = [1.0, 4.0] => seconds([0.0, MOST_SECONDS]).slider(0.0, 20.0),
        /// The seconds that a gust takes to rise.
        pub rise: f64 = 2.0 => seconds([0.05, MOST_SECONDS]).slider(0.05, 20.0),
        /// The seconds that a gust takes to fall.
        pub fall: f64 = 4.0 => seconds([0.05, MOST_SECONDS]).slider(0.05, 20.0),
    }
}

impl WindProfile {
    /// Checks the profile. The error lists every value that Sward would refuse, with paths such as
    /// `shared.bend`.
    pub fn validate(&self) -> Result<(), Error> {
        let mut check = Check::default();
        self.check("", &mut check);
        check.finish()
    }

    pub(crate) fn check(&self, prefix: &str, check: &mut Check) {
        self.check_keys(prefix, check);
        self.gusts.check_interval(prefix, check);
    }

    pub(crate) fn curves(&self) -> impl Iterator<Item = &Curve> {
        let levels = [&self.shared, &self.branch1, &self.branch2].into_iter().flat_map(|level| {
            [&level.bend, &level.oscillation, &level.speed, &level.turbulence, &level.flexibility]
        });
        let WindRipple { planar, directional, speed, flexibility, .. } = &self.ripple;
        levels.chain([planar, directional, speed, flexibility])
    }
}

impl Gusts {
    /// Checks that the longest gust fits in the interval.
    pub(crate) fn check_interval(&self, prefix: &str, check: &mut Check) {
        let Self { interval, hold: [_, hold], rise, fall, .. } = *self;
        // The margin allows for rounding: 0.1 + 0.2 is more than 0.3.
        if interval + 1e-9 < rise + hold + fall && self.has_valid_keys() {
            let (key, longest) = (format!("{prefix}gusts.interval"), (rise + hold + fall) as f32);
            let cause = "seconds to rise, hold and fall; lengthen it, or shorten those";
            check.error(
                &key,
                format!("`{key}` is {interval}, but a gust takes up to {longest} {cause}"),
            );
        }
    }
}
