//! The profiles that need no tuning.
//!
//! Each level begins to move at its step of the Beaufort scale: leaves at 1.6 m/s, twigs at 3.4,
//! small branches at 5.5, and whole trees in earnest at 13.9. A steady lean grows 2.5 times when
//! the wind doubles, since plants streamline. A trunk's speed is its natural frequency, which the
//! wind does not change.

use super::{Curve, Gusts, Response, WindLevel, WindProfile, WindRipple};

/// A curve that reaches `full` at full strength, and grows 2.5 times with each doubling.
fn load(full: f64) -> Curve {
    let points = [[0.0, 0.0], [0.125, 0.064], [0.25, 0.16], [0.5, 0.4], [1.0, 1.0]];
    Curve::through(&points.map(|[strength, share]| [strength, share * full]))
}

/// A curve that starts in the faintest wind, is clearly visible at the strength `seen_at`, and
/// levels off toward `full`.
fn stirring(seen_at: f64, full: f64) -> Curve {
    let halfway = (seen_at + 1.0) / 2.0;
    let points = [[0.0, 0.0], [seen_at / 2.0, 0.1], [seen_at, 0.3], [halfway, 0.75], [1.0, 1.0]];
    Curve::through(&points.map(|[strength, share]| [strength, share * full]))
}

fn level(
    bend: Curve,
    oscillation: Curve,
    speed: &[f64],
    [turbulence, flexibility]: [f64; 2],
) -> WindLevel {
    WindLevel {
        enabled: true,
        bend,
        oscillation,
        speed: Curve::evenly(speed),
        turbulence: Curve::evenly(&[0.75 * turbulence, turbulence]),
        flexibility: Curve::evenly(&[0.5 * flexibility, flexibility]),
        independence: 1.0,
    }
}

fn ripple(meters: f64, speed: [f64; 2], independence: f64, shimmer: f64) -> WindRipple {
    WindRipple {
        enabled: true,
        planar: stirring(0.064, meters),
        directional: stirring(0.064, 0.7 * meters),
        speed: Curve::evenly(&speed),
        flexibility: 0.4.into(),
        independence,
        shimmer,
    }
}

impl WindProfile {
    /// The names of the built-in profiles. They may be tuned further between releases.
    pub const BUILT_IN: &[&str] = &["grass", "bush", "broadleaf", "conifer"];

    /// Returns the built-in profile with this name, if there is one.
    pub fn built_in(name: &str) -> Option<Self> {
        let all = [Self::grass, Self::bush, Self::broadleaf, Self::conifer];
        Self::BUILT_IN.iter().position(|known| *known == name).map(|index| all[index]())
    }

    /// Blades, reeds and flowers: quick, supple and easily trodden down.
    pub fn grass() -> Self {
        let bend =
            Curve::through(&[[0.0, 0.0], [0.1, 11.0], [0.2, 27.0], [0.4, 52.0], [1.0, 85.0]]);

        Self {
            shared: level(bend, stirring(0.08, 32.0), &[1.5, 2.1], [0.5, 0.5]),
            branch1: level(load(12.0), stirring(0.08, 24.0), &[2.1, 2.8], [0.8, 0.5]),
            branch2: WindLevel { enabled: false, ..Self::bush().branch2 },
            ripple: ripple(0.008, [3.5, 5.0], 6.0, 20.0),
            height_start: 0.1,
            stretch_limits: [1.0, 0.25],
            tuned_height: 0.0,
            trample: 1.0,
            response: Response { strength: 1.5, direction: 2.0 },
            gusts: Gusts { rise: 1.5, fall: 3.0, ..Gusts::default() },
        }
    }

    /// Shrubs and ferns.
    pub fn bush() -> Self {
        Self {
            shared: level(load(26.0), stirring(0.2, 16.0), &[0.9, 1.05], [0.55, 0.35]),
            branch1: level(load(24.0), stirring(0.136, 22.0), &[1.3, 1.7], [0.7, 0.4]),
            branch2: level(load(20.0), stirring(0.1, 28.0), &[2.0, 2.7], [0.9, 0.4]),
            ripple: ripple(0.02, [3.2, 5.0], 3.0, 14.0),
            height_start: 0.1,
            stretch_limits: [0.8, 0.3],
            tuned_height: 0.0,
            trample: 0.25,
            response: Response { strength: 2.5, direction: 3.0 },
            gusts: Gusts::default(),
        }
    }

    /// Oaks and the like: a slow, stiff trunk under a restless crown. At 20 m it sways at 0.26 Hz.
    pub fn broadleaf() -> Self {
        Self {
            shared: level(load(12.0), stirring(0.32, 9.0), &[0.26], [0.6, 0.2]),
            branch1: level(load(20.0), stirring(0.22, 16.0), &[0.45, 0.55], [0.7, 0.35]),
            branch2: level(load(26.0), stirring(0.136, 26.0), &[0.9, 1.3], [0.9, 0.4]),
            ripple: ripple(0.05, [3.0, 5.0], 1.5, 8.0),
            height_start: 0.1,
            stretch_limits: [0.5, 0.15],
            tuned_height: 20.0,
            trample: 0.0,
            response: Response { strength: 5.0, direction: 7.0 },
            gusts: Gusts { rise: 2.5, fall: 4.5, ..Gusts::default() },
        }
    }

    /// Pines and spruces: a springy mast with bobbing boughs. At 10 m it sways at 0.5 Hz.
    pub fn conifer() -> Self {
        Self {
            shared: level(load(17.0), stirring(0.32, 12.0), &[0.5], [0.5, 0.3]),
            branch1: level(load(18.0), stirring(0.22, 16.0), &[0.8, 1.0], [0.8, 0.3]),
            branch2: level(load(18.0), stirring(0.136, 18.0), &[1.5, 2.0], [0.8, 0.3]),
            ripple: ripple(0.02, [3.0, 4.0], 1.2, 6.0),
            height_start: 0.1,
            stretch_limits: [0.3, 0.1],
            tuned_height: 10.0,
            trample: 0.0,
            response: Response { strength: 4.0, direction: 6.0 },
            gusts: Gusts::default(),
        }
    }
}

impl Default for WindProfile {
    /// The same as [`bush`](Self::bush), which is in the middle of the four.
    fn default() -> Self {
        Self::bush()
    }
}
