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
    Degrees,
    WebMercator,
    /// On the ellipsoid.
    Mercator,
    /// With the reason.
    Unknown(String),
}

impl From<CellUnit> for Unit {
    fn from(unit: CellUnit) -> Self {
        match unit {
            CellUnit::Meters => Self::Length(1.0),
            CellUnit::Feet => Self::Length(FOOT),
            CellUnit::UsFeet => Self::Length(US_FOOT),
            CellUnit::Degrees => Self::Degrees,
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
            Unit::Degrees if north.abs() < 90.0 => {
                radian_at(north.to_radians()).map(f64::to_radians)
            }
            Unit::Degrees => return Err(format!("its middle is at latitude {north}")),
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

/// Whether a name of a projection is one of the many of Web Mercator.
pub(super) fn names_web_mercator(text: &str) -> bool {
    let letters = text.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let names = [
        "pseudomercator",
        "webmercator",
        "mercatorauxiliarysphere",
        "popularvisuali",
        "googlemaps",
    ];
    names.iter().any(|name| letters.contains(name))
}

fn number_after(keyword: &str, text: &str) -> Option<f64> {
    let (_, rest) = text.rsplit_once(keyword)?.1.split_once("\",")?;
    rest.split([',', ']']).next()?.trim().parse().ok()
}

/// A compound system's level part and its vertical one, each of which has a unit.
fn split_compound(upper: &str) -> (&str, &str) {
    let mut marks = ["VERTCS[", "VERT_CS[", "VERTCRS["].into_iter();
    marks.find_map(|mark| upper.split_once(mark)).unwrap_or((upper, ""))
}

/// The meters in a unit of height, if a coordinate system's text says.
pub(super) fn height_unit_in_text(text: &str) -> Option<f64> {
    let upper = text.to_ascii_uppercase();
    let words: Vec<_> = upper.split_whitespace().collect();
    let keyword = words.windows(2).find_map(|pair| match pair {
        ["ZUNITS", "METERS"] => Some(1.0),
        ["ZUNITS", "FEET"] => Some(US_FOOT),
        _ => None,
    });
    number_after("UNIT[", split_compound(&upper).1)
        .filter(|meters| meters.is_normal() && *meters > 0.0)
        .or(keyword)
}

/// The unit of a coordinate system in well-known text, or in the keyword lines of ArcInfo.
pub(super) fn unit_in_text(text: &str) -> Unit {
    let upper = text.trim().to_ascii_uppercase();
    let words: Vec<_> = upper.split_whitespace().collect();
    let says = |key: &str, value: &str| words.windows(2).any(|pair| pair == [key, value]);
    let (level, _) = split_compound(&upper);
    let has = |names: &[&str]| names.iter().any(|name| level.contains(name));
    let radius = number_after("SPHEROID[", level).or(number_after("ELLIPSOID[", level));
    let unknown = |reason: &str| Unit::Unknown(format!("its coordinate system {reason}"));
    if !has(&["PROJCS[", "PROJCRS[", "LOCAL_CS[", "ENGCRS["]) {
        return match () {
            _ if radius.is_some_and(|radius| !is_earth(radius)) => unknown("is not on the Earth"),
            _ if has(&["GEOGCS[", "GEOGCRS[", "GEODCRS["]) || says("UNITS", "DD") => Unit::Degrees,
            _ if says("UNITS", "METERS") => Unit::Length(1.0),
            _ if says("UNITS", "FEET") => Unit::Length(US_FOOT),
            _ => unknown("names no unit"),
        };
    }
    let meters = number_after("UNIT[", level).filter(|meters| meters.is_normal() && *meters > 0.0);
    match meters {
        _ if names_web_mercator(level) => Unit::WebMercator,
        _ if has(&["WORLD_MERCATOR", "WORLD MERCATOR"]) => Unit::Mercator,
        _ if has(&[
            "[\"MERCATOR",
            "EQUIRECTANGULAR",
            "CYLINDRICAL",
            "BEHRMANN",
            "PLATE_CARREE",
        ]) =>
        {
            unknown("is not true to scale")
        }
        Some(meters) => Unit::Length(meters),
        None => unknown("names no unit"),
    }
}

pub(super) fn is_earth(radius: f64) -> bool {
    (radius / EARTH_RADIUS - 1.0).abs() < 0.01
}
