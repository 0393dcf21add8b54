//! `[[layers]]` and `[[zones]]`.
//!
//! What cannot be read is reported and replaced by something valid, so that the rest is still
//! checked and one mistake makes one error.

use sward::{Fade, Layer, MeshChoice, Pattern, Release, Severity, Zone, ZoneKind, ZoneShape};

use crate::check_csv_name;
use crate::document::Table;

/// Stands in for a mesh whose name could not be read.
pub(super) const UNREAD_MESH: &str = "\0";

const ZONE_KINDS: [(&str, ZoneKind); 3] =
    [("room", ZoneKind::Room), ("corridor", ZoneKind::Corridor), ("wall", ZoneKind::Wall)];

pub(super) fn layer(index: usize, table: Option<&Table<'_>>) -> Layer {
    let mut layer = Layer::new(format!("number {}", index + 1), UNREAD_MESH);
    let Some(table) = table else { return layer };
    layer.name = table.require("name").unwrap_or(layer.name);
    if let Err(cause) = check_csv_name(&layer.name) {
        table.report(Severity::Warning, "name", cause);
    }
    table.read("description", &mut layer.description);
    table.read("enabled", &mut layer.enabled);
    layer.key = table.get("key");
    let patterns = [("hex", Pattern::Hex), ("square", Pattern::Square)];
    layer.pattern = table.word("pattern", &patterns).unwrap_or(layer.pattern);
    table.read("spacing", &mut layer.spacing);
    table.read("radius", &mut layer.radius);
    if !table.has("meshes") {
        table.error("meshes", "a layer needs `meshes`, such as [{ mesh = \"pine\" }]");
    }
    let entry = "a choice of mesh (such as { mesh = \"pine\" })";
    layer.meshes = table.list("meshes", entry, mesh_choice).unwrap_or(layer.meshes);
    table.read("density", &mut layer.density);
    table.read("jitter", &mut layer.jitter);
    table.read("scale", &mut layer.scale);
    table.read("rotate", &mut layer.rotate);
    table.read("align", &mut layer.align);
    table.read("max_tilt", &mut layer.max_tilt);
    layer.slope = table.get("slope");
    layer.altitude = table.get("altitude");
    layer.biome = table.get("biome");
    if let Some(zone) = table.table("zone", "a layer's `zone`") {
        layer.zone.kind = zone.word("kind", &ZONE_KINDS);
        zone.read("tags", &mut layer.zone.tags);
        layer.zone.from_center = zone.get("from_center");
        layer.zone.from_edge = zone.get("from_edge");
    }
    layer.fade = table.get("fade").map(|[start, end]: [f64; 2]| Fade::new(start, end));
    if let Some(shadow) = table.table("shadow", "a layer's `shadow`") {
        shadow.read("cast", &mut layer.shadow.cast);
        shadow.read("contact", &mut layer.shadow.contact);
        layer.shadow.distance = shadow.get("distance");
    }
    table.read("collision", &mut layer.collision);
    let releases = [("pool", Release::Pool), ("free", Release::Free)];
    layer.release = table.word("release", &releases).unwrap_or(layer.release);
    layer.follow = super::follow::overrides(table);
    // The core cannot tell these two, when written as their own defaults, from being left out.
    if table.has("align") && !layer.align {
        layer.follow.align.get_or_insert(false);
    }
    if table.has("max_tilt") && layer.max_tilt == 90.0 {
        layer.follow.max_tilt.get_or_insert(90.0);
    }
    super::shaping::habitat(table, &mut layer);
    layer
}

fn mesh_choice(_: usize, table: Option<&Table<'_>>) -> MeshChoice {
    let mut choice = MeshChoice::new(UNREAD_MESH);
    if let Some(table) = table {
        choice.mesh = table.require("mesh").unwrap_or(choice.mesh);
        choice.range = table.get("range");
        choice.weight = table.get("weight");
    }
    choice
}

pub(super) fn zone(_: usize, table: Option<&Table<'_>>) -> Zone {
    let mut zone =
        Zone::new(table.and_then(shape).unwrap_or(ZoneShape::Rect([0.0, 0.0, 1.0, 1.0])));
    if let Some(table) = table {
        table.read("tags", &mut zone.tags);
    }
    zone
}

fn shape(table: &Table<'_>) -> Option<ZoneShape> {
    if !table.has("kind") {
        table.error("kind", "a zone needs `kind`: \"room\" or \"corridor\"");
    }
    match table.word("kind", &ZONE_KINDS[..2]) {
        Some(ZoneKind::Room) => {
            table.refuse(&["path", "width"], "is for corridors; a room has `rect` or `polygon`");
            match table.one_of(&["rect", "polygon"])? {
                "rect" => table.get("rect").map(ZoneShape::Rect),
                _ => table.get("polygon").map(ZoneShape::Polygon),
            }
        }
        Some(_) => {
            table.refuse(&["rect", "polygon"], "is for rooms; a corridor has `path` and `width`");
            let (points, width) = (table.require("path"), table.require("width"));
            Some(ZoneShape::Path(points?, width?))
        }
        None => {
            // Without a kind, none of these can be called out of place.
            _ = ["rect", "polygon", "path", "width"].map(|key| table.has(key));
            None
        }
    }
}
