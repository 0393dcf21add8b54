//! A value that depends on the wind's strength.

use crate::base::check::Check;
use crate::limits;
use crate::rules::keys::{Field, KeyCheck, KeyType, KeyValue};

/// A value that depends on the wind's strength. It is interpolated linearly between its points, and
/// is constant beyond the first and the last.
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
    /// The points as `[strength, value]`. The strengths must rise, within 0 to 1.
    pub points: Vec<[f64; 2]>,
}

impl Curve {
    /// Creates a curve through these `[strength, value]` points.
    pub fn through(points: &[[f64; 2]]) -> Self {
        Self { points: points.to_vec() }
    }

    /// Creates a curve through values that are evenly spaced from calm to full strength.
    pub fn evenly(values: &[f64]) -> Self {
        let gaps = (values.len().max(2) - 1) as f64;
        Self {
            points: (0..).zip(values).map(|(at, &value)| [f64::from(at) / gaps, value]).collect(),
        }
    }

    /// Returns the value at a strength. A curve with no points is not valid, and gives 0.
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
}

impl Field for Curve {
    fn blank() -> Self {
        0.0.into()
    }
    fn key_type(&self) -> KeyType {
        KeyType::Curve
    }
    fn to_value(&self) -> KeyValue {
        KeyValue::Curve(self.points.clone())
    }
    fn assign(&mut self, value: &KeyValue) {
        if let KeyValue::Curve(points) = value {
            self.points.clone_from(points);
        }
    }
    fn check_key(&self, &KeyCheck { declared, path: key, .. }: &KeyCheck<'_>, check: &mut Check) {
        if self.points.is_empty() {
            return check.error(key, format!("`{key}` is an empty curve, and needs a value"));
        }
        if !check.count(key, self.points.len(), limits::CURVE_POINTS) {
            return;
        }
        let values: Vec<_> = self.points.iter().map(|point| point[1]).collect();
        declared.limits.inspect(|&limits| _ = check.numbers(key, &values, limits));
        let rise = self.points.windows(2).all(|pair| pair[1][0] - pair[0][0] >= 1e-6);
        if !rise || !self.points.iter().all(|point| (0.0..=1.0).contains(&point[0])) {
            let cause = "has points of [strength, value], whose strengths must rise from 0 to 1";
            check.error(key, format!("`{key}` {cause}"));
        }
    }
}

impl From<f64> for Curve {
    /// Creates a curve with the same value at every strength.
    fn from(value: f64) -> Self {
        Self::evenly(&[value])
    }
}
