//! A value that depends on the wind's strength.

use crate::base::check::Check;
use crate::limits;

/// A value at each strength of wind: straight lines between points, and level beyond the ends.
///
/// ```
/// use sward::Curve;
///
/// let bend = Curve::evenly(&[0.0, 4.0, 20.0]);
/// assert_eq!([0.25, 0.5, 1.0].map(|strength| bend.at(strength)), [2.0, 4.0, 20.0]);
/// assert_eq!(Curve::from(0.5).at(0.9), 0.5);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// Each is a strength from 0 to 1, and the value there. Strengths rise.
    pub points: Vec<[f64; 2]>,
}

impl Curve {
    /// Through these `[strength, value]` points.
    pub fn through(points: &[[f64; 2]]) -> Self {
        Self { points: points.to_vec() }
    }

    /// Through values that are evenly spaced from calm to full strength.
    pub fn evenly(values: &[f64]) -> Self {
        let gaps = (values.len().max(2) - 1) as f64;
        Self {
            points: (0..).zip(values).map(|(at, &value)| [f64::from(at) / gaps, value]).collect(),
        }
    }

    /// Its value at a strength. A curve with no points is not valid, and gives 0.
    pub fn at(&self, strength: f64) -> f64 {
        let (below, above) =
            self.points.split_at(self.points.partition_point(|p| p[0] <= strength));
        match (below.last(), above.first()) {
            (Some(a), Some(b)) => {
                crate::math::interpolation::lerp([a[1], b[1]], (strength - a[0]) / (b[0] - a[0]))
            }
            (a, b) => a.or(b).map_or(0.0, |end| end[1]),
        }
    }

    pub(crate) fn check(&self, key: &str, most: f64, check: &mut Check) {
        if self.points.is_empty() {
            return check.error(key, format!("`{key}` is an empty curve, and needs a value"));
        }
        if !check.count(key, self.points.len(), limits::CURVE_POINTS) {
            return;
        }
        let values: Vec<_> = self.points.iter().map(|point| point[1]).collect();
        check.numbers(key, &values, [0.0, most]);
        let rise = self.points.windows(2).all(|pair| pair[1][0] - pair[0][0] >= 1e-6);
        if !rise || !self.points.iter().all(|point| (0.0..=1.0).contains(&point[0])) {
            let cause = "has points of [strength, value], whose strengths must rise from 0 to 1";
            check.error(key, format!("`{key}` {cause}"));
        }
    }
}

impl From<f64> for Curve {
    /// The same at every strength.
    fn from(value: f64) -> Self {
        Self::evenly(&[value])
    }
}
