//! EPSG's units, and the unit of each of its coordinate systems, which a file need not name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::heightmap::geography::{US_FOOT, Unit};

/// The lines of `epsg.txt`, by their first word: each line's code, and the rest of it.
static LINES: LazyLock<BTreeMap<&str, Vec<(u16, &str)>>> = LazyLock::new(|| {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for line in include_str!("epsg.txt").lines() {
        let mut words = line.splitn(3, ' ');
        if let (Some(kind), Some(Ok(code)), Some(rest)) =
            (words.next(), words.next().map(str::parse), words.next())
        {
            all.entry(kind).or_default().push((code, rest));
        }
    }
    all
});

fn lines(kind: &str) -> impl Iterator<Item = (u16, &'static str)> {
    LINES.get(kind).into_iter().flatten().copied()
}

fn size(kind: &str, unit: u16) -> Option<f64> {
    lines(kind).find(|line| line.0 == unit)?.1.split(' ').next()?.parse().ok()
}

/// The code of a system's unit, if it is a system of this kind.
fn unit_of(kind: &str, system: u16) -> Option<u16> {
    let holds = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        first.parse().is_ok_and(|first: u16| first <= system)
            && last.parse().is_ok_and(|last: u16| system <= last)
    };
    Some(lines(kind).find(|line| line.1.split(' ').any(holds))?.0)
}

/// The meters in a unit of length.
pub(super) fn meters(unit: u16) -> Option<f64> {
    // Written out in decimals, it would lose its last bits.
    if unit == 9003 { Some(US_FOOT) } else { size("length", unit) }
}

/// Each unit of length, with its name.
pub(super) fn lengths() -> impl Iterator<Item = (u16, &'static str)> {
    lines("length").filter_map(|(code, rest)| Some((code, rest.split_once(' ')?.1)))
}

/// The degrees in a unit of angle.
pub(super) fn degrees(unit: u16) -> Option<f64> {
    size("angle", unit)
}

/// What the coordinates of a projected system count.
pub(super) fn projected(system: u16) -> Option<Unit> {
    match system {
        3857 | 3785 => Some(Unit::WebMercator),
        3395 => Some(Unit::Mercator),
        _ if unit_of("stretched", system).is_some() => Some(Unit::stretched()),
        _ => meters(unit_of("projected", system)?).map(Unit::Length),
    }
}

/// The degrees in a geographic system's unit. One in degrees, minutes and seconds counts degrees.
pub(super) fn geographic(system: u16) -> Option<f64> {
    Some(degrees(unit_of("geographic", system)?).unwrap_or(1.0))
}

/// The meters in a vertical system's unit.
pub(super) fn vertical(system: u16) -> Option<f64> {
    meters(unit_of("height", system).or_else(|| unit_of("depth", system))?)
}

pub(super) fn is_depth(system: u16) -> bool {
    unit_of("depth", system).is_some()
}
