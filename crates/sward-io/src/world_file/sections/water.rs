//! `[[water]]`.

use serde_json::Value;
use sward::keys::Keyed;
use sward::{Water, WaterShape, limits};

use super::{areas, paths};
use crate::document::{FileKeys, Schema, Table, file_keys, read_keys};

file_keys! {
    struct SurfaceKeys {
        /// The height of a sea's or a lake's surface, in meters. With no outline, it is a sea.
        level: f64,
        /// The width of a river, in meters.
        width: f64,
        /// The height of a river's surface at each point of its `path`. Without these, it fills its
        /// bed and never runs uphill.
        levels: Vec<f64>,
    }
}

pub(crate) fn schema() -> Value {
    let outlines = areas::closed_area_schema().and(paths::route_schema());
    Schema::of(Water::keys()).and(SurfaceKeys::schema()).and(outlines).list()
}

pub(crate) fn read(root: &Table<'_>) -> Vec<Water> {
    let water = |_, table: Option<&Table<'_>>| {
        // In place of one that cannot be read, this is a water that nothing warns about.
        let mut water = table.and_then(shape).map_or(Water::sea(limits::HEIGHT), Water::new);
        table.inspect(|table| read_keys(table, &mut water));
        water
    };
    root.list("water", &Water::keys().title, water).unwrap_or_default()
}

fn shape(table: &Table<'_>) -> Option<WaterShape> {
    let (keys, area) = (SurfaceKeys::read(table), areas::closed_area(table));
    let is_sea = !areas::OUTLINES.iter().any(|key| table.has(key));
    if !is_sea && table.one_of(areas::OUTLINES)? == "path" {
        let route = paths::route(table);
        table
            .refuse(&["level"], "is for a sea or a lake; a river has `levels`, one for each point");
        table.need("width", "");
        return Some(WaterShape::River { route: route?, width: keys.width?, levels: keys.levels });
    }
    table.refuse(&["width", "levels", "smooth", "closed"], "is for a river, which has a `path`");
    table.need("level", ", the height of its surface");
    let level = keys.level?;
    if is_sea {
        Some(WaterShape::Sea { level })
    } else {
        Some(WaterShape::Lake { area: area?, level })
    }
}
