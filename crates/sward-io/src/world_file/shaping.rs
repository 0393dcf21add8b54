//! `[[keep_out]]`, `[masks]`, and the keys of a layer that shape it.

use sward::{Area, Clumps, Ground, KeepOut, Layer, Mask, Neighbor, Rules};

use super::assets::Assets;
use crate::Channel;
use crate::document::{PerAxis, Table, nearest};

pub(super) const CHANNELS: [(&str, Channel); 8] = [
    ("r", Channel::Red),
    ("g", Channel::Green),
    ("b", Channel::Blue),
    ("a", Channel::Alpha),
    ("red", Channel::Red),
    ("green", Channel::Green),
    ("blue", Channel::Blue),
    ("alpha", Channel::Alpha),
];

pub(super) fn habitat(table: &Table<'_>, layer: &mut Layer) {
    layer.mask = table.get("mask");
    if let Some(soft) = table.table("soft", "a layer's `soft`") {
        soft.read("slope", &mut layer.soft.slope);
        soft.read("altitude", &mut layer.soft.altitude);
        soft.read("biome", &mut layer.soft.biome);
    }
    if let Some(clumps) = table.table("clumps", "a layer's `clumps`") {
        let (size, cover) = (clumps.require("size"), clumps.get("cover"));
        layer.clumps = size.map(|size| Clumps::new(size, cover.unwrap_or(0.5)));
    }
    table.read("edge_scale", &mut layer.edge_scale);
    table.read("lean", &mut layer.lean);
    table.read("thins", &mut layer.thins);
    for (key, list) in [("avoid", &mut layer.avoid), ("near", &mut layer.near)] {
        let entries = table.list(
            key,
            "a neighbor (such as { layer = \"oaks\", distance = 3 })",
            |_, entry| {
                let (layer, distance) =
                    (entry?.require::<String>("layer"), entry?.require("distance"));
                Some(Neighbor::new(layer?, distance?))
            },
        );
        *list = entries.into_iter().flatten().flatten().collect();
    }
}

pub(super) fn keep_out(table: Option<&Table<'_>>, rules: &Rules) -> KeepOut {
    let mut keep_out = KeepOut::new(table.and_then(area).unwrap_or(Area::Circle([0.0; 2], 1.0)));
    let Some(table) = table else { return keep_out };
    table.read("name", &mut keep_out.name);
    table.read("feather", &mut keep_out.feather);
    if let Some(layers) = table.get::<Vec<String>>("layers") {
        if layers.is_empty() {
            table.error("layers", "`layers` is empty; leave it out to keep all layers out");
        }
        for name in layers.iter().filter(|name| rules.layer_named(name).is_none()) {
            let hint = nearest(name, rules.layers.iter().map(|layer| layer.name.as_str()));
            let hint = hint.map_or(String::new(), |hint| format!("; did you mean {hint:?}?"));
            table.error("layers", format!("no layer is named {name:?}{hint}"));
        }
        keep_out.layers = layers;
    }
    keep_out
}

fn area(table: &Table<'_>) -> Option<Area> {
    let shape = table.one_of(&["circle", "rect", "polygon", "path"]);
    match shape {
        Some("path") | None => _ = table.has("width"),
        _ => table.refuse(&["width"], "is for a `path`"),
    }
    match shape? {
        "circle" => {
            table.get("circle").map(|[x, z, radius]: [f64; 3]| Area::Circle([x, z], radius))
        }
        "rect" => table.get("rect").map(Area::Rect),
        "polygon" => table.get("polygon").map(Area::Polygon),
        _ => {
            let (points, width) = (table.get("path"), table.require("width"));
            Some(Area::Path(points?, width?))
        }
    }
}

/// A mask that cannot be read is reported, and a blank one stands in.
pub(super) fn mask(
    name: &str,
    table: Option<&Table<'_>>,
    ground: Option<&Ground>,
    assets: &mut Assets<'_>,
) -> Mask {
    let mut mask = Mask::blank(name, 1.0);
    let Some(table) = table else { return mask };
    let (origin, spacing) =
        (table.get("origin"), table.get("spacing").map(|PerAxis(spacing)| spacing));
    let (channel, outside) = (table.word("channel", &CHANNELS), table.get("outside"));
    match table.one_of(&["file", "value"]) {
        Some("value") => {
            table.refuse(&["channel", "outside"], "is for a mask with a `file`");
            match table.get("value") {
                Some(value @ 0.0..=1.0) => mask.outside = value,
                Some(value) => {
                    table.error("value", format!("`value` is {value}, but must be from 0 to 1"))
                }
                None => {}
            }
        }
        Some(_) => {
            let Some(path) = assets.path(table, "file") else { return mask };
            let read = crate::mask::read_in(assets.storage, &path, name, channel)
                .map_err(|error| table.quote("file", &error));
            assets.files.push(path);
            mask = read.unwrap_or(mask);
            mask.outside = outside.unwrap_or(mask.outside);
            if !table.has("spacing") {
                stretch(&mut mask, table, ground);
            }
        }
        None => {}
    }
    (mask.origin, mask.spacing) = (origin.unwrap_or(mask.origin), spacing.unwrap_or(mask.spacing));
    mask
}

/// Puts its corner texels on the heightmap's corner samples.
fn stretch(mask: &mut Mask, table: &Table<'_>, ground: Option<&Ground>) {
    table.refuse(
        &["origin"],
        "needs `spacing`; without both, the image is stretched over the heightmap",
    );
    match ground.map(Ground::extent) {
        Some(Some([x0, z0, x1, z1])) if mask.size() != [0; 2] => {
            let size = mask.size();
            mask.origin = [x0, z0];
            mask.spacing = [(x1 - x0) / f64::from(size[0] - 1), (z1 - z0) / f64::from(size[1] - 1)];
        }
        Some(None) => table.error("file", "endless ground has nothing to stretch a mask over; give it a table with `file`, `origin` and `spacing`"),
        _ => {}
    }
}
