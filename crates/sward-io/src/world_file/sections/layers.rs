//! `[[layers]]`. The core declares all of a layer's keys.

use sward::keys::Keyed;
use sward::{Layer, Severity};

use crate::check_csv_name;
use crate::document::{Table, read_keys};

pub(crate) fn read(root: &Table<'_>) -> Vec<Layer> {
    root.list("layers", &Layer::keys().title, layer).unwrap_or_default()
}

fn layer(index: usize, table: Option<&Table<'_>>) -> Layer {
    let mut layer = Layer::new(format!("number {}", index + 1), "");
    let Some(table) = table else { return layer };
    read_keys(table, &mut layer);
    if table.has("radius") && table.has("view_distance") {
        table.error("view_distance", "a layer has `radius` or `view_distance`, not both");
    }
    if let Err(cause) = check_csv_name(&layer.name) {
        table.report(Severity::Warning, "name", cause);
    }
    if !layer.on.is_empty() {
        return layer;
    }
    // A written `align` or `max_tilt` overrides [follow] even at its default value. The core cannot
    // tell that from a key that was left out.
    if table.has("align") && !layer.align {
        layer.follow.align.get_or_insert(false);
    }
    if table.has("max_tilt") && layer.max_tilt >= 90.0 {
        layer.follow.max_tilt.get_or_insert(90.0);
    }
    layer
}
