//! All that an artist tunes for one kind of plant.

use super::Curve;
use crate::base::check::Check;
use crate::{Error, limits};

const SHARE: [f64; 2] = [0.0, 1.0];
const MOST_DEGREES: f64 = 120.0;
const MOST_HERTZ: f64 = 20.0;
const MOST_SECONDS: f64 = 600.0;
/// A jump ahead takes each step of the easing in it.
const SLOWEST_RESPONSE: f64 = 120.0;

/// How one kind of plant behaves in the wind. Start from a built-in one, or from the default.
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
#[non_exhaustive]
pub struct WindProfile {
    /// The sway of the whole plant.
    pub shared: WindLevel,
    /// The swing of the branches that grow from the trunk.
    pub branch1: WindLevel,
    /// The swing of the twigs that grow from those.
    pub branch2: WindLevel,
    /// The flutter of leaves.
    pub ripple: WindRipple,
    /// The share of the mesh's height below which the shared sway moves nothing. The mesh's `sink`
    /// counts instead if it is more, so that roots stay put.
    pub height_start: f64,
    /// For branch 1 and branch 2: the length that a weight of 1 stands for, as a share of the
    /// mesh's height. A branch keeps that length while it swings.
    pub stretch_limits: [f64; 2],
    /// The height in meters of the plant that the speeds are tuned for. On a mesh three times as
    /// tall, all but the ripple run at half the speed. With 0 they hold for any mesh.
    pub tuned_height: f64,
    /// How far a [`Bender`](crate::Bender) pushes it over: 0 is not at all, and 1 is flat.
    pub trample: f64,
    /// How soon it answers a change of the wind.
    pub response: Response,
    /// The gusts that it feels.
    pub gusts: Gusts,
}

/// One level of motion: the whole plant, or one order of branches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindLevel {
    /// Whether it moves.
    pub enabled: bool,
    /// The steady lean downwind, in degrees at the tip. Large angles are eased: 90 gives 76.
    pub bend: Curve,
    /// The most that the sway adds to that or takes from it, in degrees.
    pub oscillation: Curve,
    /// Sways a second.
    pub speed: Curve,
    /// The size of the sway across the wind, as a share of that along it.
    pub turbulence: Curve,
    /// How far the tip lags behind the base: 0 is a stiff rod, and 1 a whip, half a sway late.
    pub flexibility: Curve,
    /// How far out of step plants or branches are, from 0 to 1.
    pub independence: f64,
}

/// The flutter of leaves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindRipple {
    /// Whether they flutter.
    pub enabled: bool,
    /// The flutter off the wind, sideways and up, in meters at scale 1.
    pub planar: Curve,
    /// The flutter along the wind, in meters at scale 1.
    pub directional: Curve,
    /// Flutters a second.
    pub speed: Curve,
    /// How far a leaf's tip lags behind its stalk, from 0 to 1.
    pub flexibility: Curve,
    /// How far out of step leaves are, in flutters for each meter between them.
    pub independence: f64,
    /// The degrees by which each centimeter of flutter tilts the normal, up to about 40 in all.
    pub shimmer: f64,
}

/// How long a change of the wind takes. A quarter of the change takes half the time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Response {
    /// Seconds from calm to full strength. Default: 4.
    pub strength: f64,
    /// Seconds for a half turn. Default: 5.
    pub direction: f64,
}

/// Gusts that rise, hold and fall. Those with one interval come at about the same moments.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gusts {
    /// The mean seconds from one to the next. The longest gust must fit in it. Default: 17.
    pub interval: f64,
    /// The least and the most that one adds, as a share of the strength. `[0, 0]` is no gusts.
    /// Near full strength they shrink, so that the sum stays within 1. Default: `[0.1, 0.65]`.
    pub strength: [f64; 2],
    /// The least and the most seconds that one holds. Default: `[1, 4]`.
    pub hold: [f64; 2],
    /// Seconds to rise. Default: 2.
    pub rise: f64,
    /// Seconds to fall. Default: 4.
    pub fall: f64,
}

impl Default for Response {
    fn default() -> Self {
        Self { strength: 4.0, direction: 5.0 }
    }
}

impl Default for Gusts {
    fn default() -> Self {
        Self { interval: 17.0, strength: [0.1, 0.65], hold: [1.0, 4.0], rise: 2.0, fall: 4.0 }
    }
}

impl WindProfile {
    /// Reports every value that Sward would refuse, with paths such as `shared.bend`.
    pub fn validate(&self) -> Result<(), Error> {
        let mut check = Check::default();
        self.check("", &mut check);
        check.finish()
    }

    pub(crate) fn check(&self, prefix: &str, check: &mut Check) {
        for (name, curve, most) in self.curves() {
            curve.check(&format!("{prefix}{}", name.join(".")), most, check);
        }
        for (key, value, allowed) in [
            ("shared.independence", self.shared.independence, SHARE),
            ("branch1.independence", self.branch1.independence, SHARE),
            ("branch2.independence", self.branch2.independence, SHARE),
            ("ripple.independence", self.ripple.independence, [0.0, 100.0]),
            ("ripple.shimmer", self.ripple.shimmer, [0.0, 90.0]),
            ("height_start", self.height_start, [0.0, 0.99]),
            ("branch1.stretch_limit", self.stretch_limits[0], [0.0, 100.0]),
            ("branch2.stretch_limit", self.stretch_limits[1], [0.0, 100.0]),
            ("tuned_height", self.tuned_height, [0.0, limits::MESH_REACH]),
            ("trample", self.trample, SHARE),
        ] {
            check.numbers(&format!("{prefix}{key}"), &[value], allowed);
        }
        self.response.check(prefix, check);
        self.gusts.check(prefix, check);
    }

    /// Each curve, with the two parts of its key and the most that it may be.
    pub(crate) fn curves(&self) -> impl Iterator<Item = ([&'static str; 2], &Curve, f64)> {
        let levels =
            [("shared", &self.shared), ("branch1", &self.branch1), ("branch2", &self.branch2)];
        let of_levels = levels.into_iter().flat_map(|(name, level)| {
            [
                ([name, "bend"], &level.bend, MOST_DEGREES),
                ([name, "oscillation"], &level.oscillation, MOST_DEGREES),
                ([name, "speed"], &level.speed, MOST_HERTZ),
                ([name, "turbulence"], &level.turbulence, 1.0),
                ([name, "flexibility"], &level.flexibility, 1.0),
            ]
        });
        of_levels.chain([
            (["ripple", "planar"], &self.ripple.planar, 10.0),
            (["ripple", "directional"], &self.ripple.directional, 10.0),
            (["ripple", "speed"], &self.ripple.speed, MOST_HERTZ),
            (["ripple", "flexibility"], &self.ripple.flexibility, 1.0),
        ])
    }
}

impl Response {
    pub(crate) fn check(&self, prefix: &str, check: &mut Check) {
        for (key, seconds) in [("strength", self.strength), ("direction", self.direction)] {
            check.numbers(&format!("{prefix}response.{key}"), &[seconds], [0.0, SLOWEST_RESPONSE]);
        }
    }
}

impl Gusts {
    pub(crate) fn check(&self, prefix: &str, check: &mut Check) {
        let key = |name: &str| format!("{prefix}gusts.{name}");
        check.range(&key("strength"), Some(self.strength), [0.0, 10.0]);
        let times_are_valid = check.numbers(&key("interval"), &[self.interval], [0.1, 86_400.0])
            & check.range(&key("hold"), Some(self.hold), [0.0, MOST_SECONDS])
            & check.numbers(&key("rise"), &[self.rise], [0.05, MOST_SECONDS])
            & check.numbers(&key("fall"), &[self.fall], [0.05, MOST_SECONDS]);
        let Self { interval, hold: [_, hold], rise, fall, .. } = *self;
        // With a hair to spare, since 0.1 + 0.2 is more than 0.3.
        if times_are_valid && interval + 1e-9 < rise + hold + fall {
            let (key, longest) = (key("interval"), (rise + hold + fall) as f32);
            let cause = "seconds to rise, hold and fall; lengthen it, or shorten those";
            check.error(
                &key,
                format!("`{key}` is {interval}, but a gust takes up to {longest} {cause}"),
            );
        }
    }
}
