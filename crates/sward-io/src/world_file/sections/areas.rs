//! `[[zones]]` and `[[keep_out]]`, which share the keys of their outlines.

use serde_json::Value;
use sward::keys::Keyed;
use sward::{Area, KeepOut, Route, Rules, Zone, ZoneKind, ZoneShape};

use crate::document::{FileKeys, Schema, Table, did_you_mean, file_keys, read_keys, words};

/// The keys of which an area has one.
pub(super) const OUTLINES: &[&str] = &["circle", "rect", "polygon", "path"];

words!(ZoneKind = [("room", ZoneKind::Room), ("corridor", ZoneKind::Corridor)]);

file_keys! {
    struct OutlineKeys {
        /// A rectangle as [x0, z0, x1, z1], with the lower corner first.
        rect: [f64; 4],
        /// The corners of an outline, each as [x, z]. It must not cross or touch itself.
        polygon: Vec<[f64; 2]>,
    }
    struct CorridorKeys {
        /// The points of a center line, each as [x, z]. It needs a `width`.
        path: Vec<[f64; 2]>,
        /// The width of the `path` in meters.
        width: f64,
    }
    struct StripKeys {
        /// The points of a center line, each as [x, z], or the name of one of the [paths]. It needs a
        /// `width`.
        path: Route,
        /// The width of the `path` in meters.
        width: f64,
    }
    struct ZoneKindKey {
        /// A room has a `rect` or a `polygon`. A corridor has a `path` and a `width`.
        kind: ZoneKind,
    }
    struct CircleKey {
        /// A circle as [x, z, radius].
        circle: [f64; 3],
    }
}

pub(crate) fn zone_schema() -> Value {
    let outlines = OutlineKeys::schema().and(CorridorKeys::schema());
    ZoneKindKey::schema().and(outlines).and(Schema::of(Zone::keys())).list()
}

pub(crate) fn keep_out_schema() -> Value {
    closed_area_schema().and(StripKeys::schema()).and(Schema::of(KeepOut::keys())).list()
}

pub(super) fn closed_area_schema() -> Schema {
    CircleKey::schema().and(OutlineKeys::schema())
}

pub(crate) fn zones(root: &Table<'_>) -> Vec<Zone> {
    let zone = |_, table: Option<&Table<'_>>| {
        let shape = table.and_then(zone_shape).unwrap_or(ZoneShape::Rect([0.0, 0.0, 1.0, 1.0]));
        let mut zone = Zone::new(shape);
        table.inspect(|table| read_keys(table, &mut zone));
        zone
    };
    root.list("zones", &Zone::keys().title, zone).unwrap_or_default()
}

fn zone_shape(table: &Table<'_>) -> Option<ZoneShape> {
    let (keys, corridor) = (OutlineKeys::read(table), CorridorKeys::read(table));
    table.need("kind", ": \"room\" or \"corridor\"");
    if ZoneKindKey::read(table).kind? == ZoneKind::Room {
        table.refuse(&["path", "width"], "is for corridors; a room has `rect` or `polygon`");
        table.one_of(&["rect", "polygon"])?;
        return keys.rect.map(ZoneShape::Rect).or(keys.polygon.map(ZoneShape::Polygon));
    }
    table.refuse(&["rect", "polygon"], "is for rooms; a corridor has `path` and `width`");
    table.need("path", "");
    table.need("width", "");
    Some(ZoneShape::Path(corridor.path?, corridor.width?))
}

pub(crate) fn keep_outs(root: &Table<'_>, rules: &Rules) -> Vec<KeepOut> {
    let title = &KeepOut::keys().title;
    root.list("keep_out", title, |_, table| keep_out(table, rules)).unwrap_or_default()
}

fn keep_out(table: Option<&Table<'_>>, rules: &Rules) -> KeepOut {
    let mut keep_out = KeepOut::new(table.and_then(area).unwrap_or(Area::Circle([0.0; 2], 1.0)));
    let Some(table) = table else { return keep_out };
    read_keys(table, &mut keep_out);
    if table.is_empty_list("layers") {
        table.error("layers", "`layers` is empty; leave it out to keep all layers out");
    }
    // The core allows an unknown name here, since a game may add that layer later.
    for name in keep_out.layers.iter().filter(|name| rules.layer_named(name).is_none()) {
        let hint = did_you_mean(name, rules.layers.iter().map(|layer| layer.name.as_str()));
        table.error("layers", format!("no layer is named {name:?}{hint}"));
    }
    keep_out
}

fn area(table: &Table<'_>) -> Option<Area> {
    let (closed, strip) = (closed_area(table), StripKeys::read(table));
    if table.one_of(OUTLINES)? != "path" {
        table.refuse(&["width"], "is for a `path`");
        return closed;
    }
    table.need("width", "");
    match strip.path? {
        Route::Own(path) => Some(Area::Path(path.points, strip.width?)),
        named => Some(Area::Along(named.name()?.to_owned(), strip.width?)),
    }
}

/// Reads a `circle`, a `rect` or a `polygon`.
pub(super) fn closed_area(table: &Table<'_>) -> Option<Area> {
    let (keys, circle) = (OutlineKeys::read(table), CircleKey::read(table).circle);
    let circle = circle.map(|[x, z, radius]| Area::Circle([x, z], radius));
    circle.or(keys.rect.map(Area::Rect)).or(keys.polygon.map(Area::Polygon))
}
