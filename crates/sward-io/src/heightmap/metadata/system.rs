//! Coordinate systems as text: well-known text, ArcInfo's keywords, EPSG codes and MapInfo's clause.

use super::{epsg, units};
use crate::heightmap::geography::{US_FOOT, Unit, is_earth};

/// What matters of a coordinate system.
#[derive(Clone, Default)]
pub(in crate::heightmap) struct System {
    /// What tells it from another.
    pub(in crate::heightmap) name: Option<String>,
    pub(in crate::heightmap) cells: Option<Unit>,
    /// The meters in a unit of height.
    pub(in crate::heightmap) height_unit: Option<f64>,
    /// Whether its vertical axis points down.
    pub(in crate::heightmap) is_depth: bool,
}

impl System {
    /// With another's level or vertical part, where it has none.
    pub(in crate::heightmap) fn or(self, other: Self) -> Self {
        let level = if self.cells.is_some() { &self } else { &other };
        let vertical = if self.height_unit.is_some() || self.is_depth { &self } else { &other };
        Self { height_unit: vertical.height_unit, is_depth: vertical.is_depth, ..level.clone() }
    }

    /// By EPSG's codes, such as "25832+7837".
    pub(super) fn of_codes(codes: &str) -> Self {
        let mut codes = codes.split('+').map(|code| code.trim().parse::<u16>().ok());
        let (level, vertical) = (codes.next().flatten(), codes.next().flatten());
        let cells = |code| epsg::projected(code).or(epsg::geographic(code).map(Unit::Degrees));
        Self {
            name: level.map(|code| code.to_string()),
            cells: level.and_then(cells),
            height_unit: vertical.and_then(epsg::vertical),
            is_depth: vertical.is_some_and(epsg::is_depth),
        }
    }

    /// By the text of a `.prj` file or the like.
    pub(in crate::heightmap) fn of_text(text: &str) -> Self {
        let upper = text.trim().to_ascii_uppercase();
        if let Some(codes) = upper.strip_prefix("EPSG:") {
            return Self::of_codes(codes);
        }
        let vertical: String = split_compound(&upper).1.split_whitespace().collect();
        // ArcInfo may give the number of units in a meter.
        let in_a_meter = word_after("ZUNITS", &upper).and_then(|word| word.parse().ok());
        let marks_of_depth = [",DOWN]", ",DOWN,", "\"DIRECTION\",-1"];
        Self {
            name: Some(text.split_whitespace().collect()),
            cells: Some(cell_unit(&upper)),
            height_unit: plain_height_unit(text).or(in_a_meter.filter(is_size).map(f64::recip)),
            is_depth: marks_of_depth.iter().any(|mark| vertical.contains(mark)),
        }
    }

    /// By the `CoordSys` line of a MapInfo `.tab`, such as `CoordSys Earth Projection 8, 104, "m"`.
    pub(super) fn of_table(text: &str) -> Self {
        let upper = text.to_ascii_uppercase();
        let Some(line) = upper.lines().find(|line| line.trim_start().starts_with("COORDSYS"))
        else {
            return Self::default();
        };
        let numbers = line.split_once("PROJECTION").map_or("", |(_, rest)| rest).split([',', ' ']);
        let mut numbers = numbers.filter_map(|number| number.parse::<u32>().ok());
        // The thousands only say that more clauses follow.
        let cells = match (numbers.next().map(|method| method % 1000), numbers.next()) {
            (Some(1), _) => Some(Unit::Degrees(1.0)),
            (Some(10), Some(157)) => Some(Unit::WebMercator),
            (Some(2 | 10 | 11 | 16 | 26 | 33), _) => Some(Unit::stretched()),
            _ => line.split('"').nth(1).and_then(units::meters_in).map(Unit::Length),
        };
        Self { name: Some(line.split_whitespace().collect()), cells, ..Self::default() }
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

fn is_size(number: &f64) -> bool {
    number.is_normal() && *number > 0.0
}

/// The number after the name in the last clause with a keyword.
fn number_after(keyword: &str, text: &str) -> Option<f64> {
    let (_, rest) = text.rsplit_once(keyword)?.1.split_once("\",")?;
    rest.split([',', ']']).next()?.trim().parse().ok()
}

fn word_after<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    text.split_whitespace().skip_while(|word| *word != keyword).nth(1)
}

/// A compound system's level part and its vertical one, each of which has a unit.
fn split_compound(upper: &str) -> (&str, &str) {
    let mut marks = ["VERTCS[", "VERT_CS[", "VERTCRS["].into_iter();
    marks.find_map(|mark| upper.split_once(mark)).unwrap_or((upper, ""))
}

/// The meters in a unit of height, if a system's text says so [plainly](super::Plain).
pub(in crate::heightmap) fn plain_height_unit(text: &str) -> Option<f64> {
    let upper = text.to_ascii_uppercase();
    let keyword = match word_after("ZUNITS", &upper) {
        Some("METERS") => Some(1.0),
        Some("FEET") => Some(US_FOOT),
        _ => None,
    };
    number_after("UNIT[", split_compound(&upper).1).filter(is_size).or(keyword)
}

/// The degrees in the unit of a geographic system, which its text gives in radians.
fn degrees(level: &str) -> f64 {
    let radians = number_after("ANGLEUNIT[", level).or(number_after("UNIT[", level));
    let degrees = radians.filter(is_size).map_or(1.0, f64::to_degrees);
    // Writers round a degree. The last unit of a system with three axes is the meter.
    if (degrees - 1.0).abs() < 0.01 || radians == Some(1.0) { 1.0 } else { degrees }
}

fn cell_unit(upper: &str) -> Unit {
    let (level, _) = split_compound(upper);
    let has = |names: &[&str]| names.iter().any(|name| level.contains(name));
    let radius = number_after("SPHEROID[", level).or(number_after("ELLIPSOID[", level));
    let unknown = |reason: &str| Unit::Unknown(format!("its coordinate system {reason}"));
    if !has(&["PROJCS[", "PROJCRS[", "LOCAL_CS[", "ENGCRS["]) {
        return match word_after("UNITS", upper) {
            _ if radius.is_some_and(|radius| !is_earth(radius)) => unknown("is not on the Earth"),
            _ if has(&["GEOGCS[", "GEOGCRS[", "GEODCRS["]) => Unit::Degrees(degrees(level)),
            Some("DD") => Unit::Degrees(1.0),
            Some("DS") => Unit::Degrees(1.0 / 3600.0),
            Some("METERS") => Unit::Length(1.0),
            Some("FEET") => Unit::Length(US_FOOT),
            _ => unknown("names no unit"),
        };
    }
    let cylinders = ["[\"MERCATOR", "EQUIRECTANGULAR", "CYLINDRICAL", "BEHRMANN", "PLATE_CARREE"];
    match number_after("UNIT[", level).filter(is_size) {
        _ if names_web_mercator(level) => Unit::WebMercator,
        _ if has(&["WORLD_MERCATOR", "WORLD MERCATOR"]) => Unit::Mercator,
        _ if has(&cylinders) => unknown("is not true to scale"),
        Some(meters) => Unit::Length(meters),
        None => unknown("names no unit"),
    }
}
