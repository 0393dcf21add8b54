//! A survey's cell size as meters on the ground, with the same bits on every CPU.

use super::CellUnit;

/// WGS 84's equatorial radius, and the square of its eccentricity.
pub(super) const EARTH_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_141_3;
pub(super) const FOOT: f64 = 0.3048;
pub(super) const US_FOOT: f64 = 1200.0 / 3937.0;

/// Where a file's samples lie on a map, whose Y runs north.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grid {
    /// The north-west sample.
    pub(super) first: [f64; 2],
    pub(super) cell: [f64; 2],
    pub(super) unit: Unit,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Unit {
    /// So many meters, on a map that is true to scale.
    Length(f64),
    /// So many degrees.
    Degrees(f64),
    WebMercator,
    /// On the ellipsoid.
    Mercator,
    /// With the reason.
    Unknown(String),
}

impl Unit {
    /// Of a projection onto a cylinder, other than the two common Mercators.
    pub(super) fn stretched() -> Self {
        Self::Unknown("its projection is not true to scale".to_owned())
    }

    /// Whether heights that name no unit go with it as meters. Among feet, they could be either.
    pub(super) fn is_metric(&self) -> bool {
        !matches!(self, Self::Length(meters) if (meters - 1.0).abs() > 0.01 && *meters != 1000.0)
    }
}

impl From<CellUnit> for Unit {
    fn from(unit: CellUnit) -> Self {
        match unit {
            CellUnit::Meters => Self::Length(1.0),
            CellUnit::Feet => Self::Length(FOOT),
            CellUnit::UsFeet => Self::Length(US_FOOT),
            CellUnit::Degrees => Self::Degrees(1.0),
        }
    }
}

/// The meters in a radian of longitude, and in one of latitude.
fn radian_at(latitude: f64) -> [f64; 2] {
    let (sin, cos) = libm::sincos(latitude);
    let squeeze = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let across = EARTH_RADIUS / squeeze.sqrt();
    [across * cos, across * (1.0 - ECCENTRICITY_SQUARED) / squeeze]
}

impl Grid {
    /// Whether its coordinates are all possible longitudes and latitudes.
    pub(super) fn could_be_degrees(&self, size: [u32; 2]) -> bool {
        let [width, height] = [0, 1].map(|axis| self.cell[axis] * f64::from(size[axis] - 1));
        let [west, north] = self.first;
        west >= -361.0 && west + width <= 361.0 && north <= 91.0 && north - height >= -91.0
    }

    /// The meters between samples at a row, rounded to 0.1 mm, or why they are not known.
    pub(super) fn spacing_at(&self, row: f64) -> Result<[f64; 2], String> {
        let north = self.first[1] - row * self.cell[1];
        let on_a_sphere = |stretch: f64| libm::atan(libm::sinh(north / EARTH_RADIUS + stretch));
        let unit = match &self.unit {
            Unit::Length(meters) => [*meters; 2],
            Unit::Degrees(degrees) => match north * degrees {
                latitude if latitude.abs() < 90.0 => {
                    radian_at(latitude.to_radians()).map(|meters| meters.to_radians() * degrees)
                }
                latitude => return Err(format!("its middle is at latitude {latitude}")),
            },
            Unit::WebMercator => {
                let latitude = on_a_sphere(0.0);
                let [east, north] = radian_at(latitude);
                [east, north * libm::cos(latitude)].map(|meters| meters / EARTH_RADIUS)
            }
            Unit::Mercator => {
                let e = ECCENTRICITY_SQUARED.sqrt();
                let refined = |latitude, _| on_a_sphere(e * libm::atanh(e * libm::sin(latitude)));
                [radian_at((0..5).fold(0.0, refined))[0] / EARTH_RADIUS; 2]
            }
            Unit::Unknown(reason) => {
                let [x, y] = self.cell;
                return Err(format!("its cells are {x} by {y}, but {reason}"));
            }
        };
        Ok([0, 1].map(|axis| (self.cell[axis] * unit[axis] * 1e4).round() / 1e4))
    }
}

pub(super) fn is_earth(radius: f64) -> bool {
    (radius / EARTH_RADIUS - 1.0).abs() < 0.01
}
