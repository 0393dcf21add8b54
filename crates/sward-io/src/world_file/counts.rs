//! The lists of a world file that have a limit on their entries.

use std::sync::LazyLock;

use sward::keys::{KeyTable, KeyType, Keyed};
use sward::{Layer, Row, limits};

use crate::document::Counted;

fn points() -> Vec<Counted> {
    ["polygon", "path", "levels"]
        .map(|key| Counted::list(key, limits::ZONE_POINTS, Vec::new()))
        .into()
}

fn lists_in(table: &KeyTable) -> Vec<Counted> {
    let counted = table.keys.iter().filter_map(|key| match &key.key_type {
        KeyType::Table(inner) => Some(Counted::table(key.name, lists_in(inner))),
        _ => Some(Counted::list(key.name, key.max_entries?, Vec::new())),
    });
    counted.collect()
}

pub(super) static WORLD: LazyLock<Counted> = LazyLock::new(|| {
    // One change can take up to four of the wind's commands.
    let changes = Counted::list("changes", limits::WIND_COMMANDS / 4, Vec::new());
    let in_row = points().into_iter().chain(lists_in(Row::keys())).collect();
    let sections = vec![
        Counted::list("keep_out", limits::ZONES, points()),
        Counted::list("zones", limits::ZONES, points()),
        Counted::list("water", limits::WATERS, points()),
        Counted::list("rows", limits::ROWS, in_row),
        Counted::list("surfaces", limits::SURFACES, Vec::new()),
        Counted::names("paths", limits::PATHS),
        Counted::list("layers", limits::LAYERS, lists_in(Layer::keys())),
        Counted::names("meshes", limits::MESHES),
        Counted::names("masks", limits::MASKS),
        Counted::table("wind", vec![changes]),
    ];
    Counted::table("", sections)
});
