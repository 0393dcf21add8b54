//! What `sward inspect` says of a save.

use std::path::Path;

use serde_json::{Value, json};
use sward::SavedRemoval;

use super::{Findings, few, names};
use crate::outcome::{Failure, grouped};

fn line_for(SavedRemoval { layer, id, cell, position, .. }: &SavedRemoval) -> String {
    let parts = [
        id.map(|id| format!("id {id}")),
        cell.map(|[column, row]| format!("cell {column}, {row}")),
        position.map(|[x, z]| format!("at x {x}, z {z}")),
    ];
    format!("  {layer:?}: {}", Vec::from_iter(parts.into_iter().flatten()).join("; "))
}

/// An id is text, since many readers of JSON round a number of 64 bits.
fn json_for(SavedRemoval { layer, id, cell, position, .. }: &SavedRemoval) -> Value {
    json!({ "layer": &**layer, "id": id.map(|id| id.to_string()), "cell": cell, "position": position })
}

pub(super) fn findings(path: &Path, lists_removals: bool) -> Result<Findings, Failure> {
    let save = sward_io::read_save_summary(path)?;
    let each = |counts: &std::collections::BTreeMap<String, u64>| {
        few(counts.iter().map(|(name, &count)| format!("{} in {name:?}", grouped(count))))
            .join(", ")
    };
    let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
    let with_or_without = if save.has_wind { "with" } else { "without" };
    let mut lines = vec![
        format!("a save at {} s, {with_or_without} wind", save.seconds as f32),
        format!("Edited samples: {}", grouped(save.edited_samples)),
        format!("Removed cells and instances: {}", or_none(each(&save.removed))),
        format!("Planted: {}", or_none(each(&save.planted))),
        format!("Changed zones: {}, and keep-outs: {}", save.zones, save.keep_outs),
        format!("Changed waters: {}, and paths: {}", save.waters, or_none(names(&save.paths))),
        format!("Changed rows: {}", or_none(names(&save.rows))),
        format!("Painted masks: {}", or_none(names(&save.painted))),
    ];
    let mut json = json!({
        "seconds": save.seconds,
        "edited_samples": save.edited_samples,
        "removed": save.removed,
        "planted": save.planted,
        "zones": save.zones,
        "keep_outs": save.keep_outs,
        "waters": save.waters,
        "paths": save.paths,
        "rows": save.rows,
        "painted": save.painted,
        "wind": save.has_wind,
    });
    if lists_removals {
        let all = Vec::from_iter(sward_io::read_save_removals(path)?);
        lines.push(format!("Removals:{}", if all.is_empty() { " none" } else { "" }));
        lines.extend(all.iter().map(line_for));
        json["removals"] = all.iter().map(json_for).collect();
    }
    Ok(Findings { kind: "save", lines, json, warnings: Vec::new() })
}
