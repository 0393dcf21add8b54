//! `[follow]`, the `follow` tables that override it, and `[[placed]]`.

use std::time::Duration;

use sward::{FollowMode, FollowOverrides, FollowRule, Placed, Severity, WorldDef};

use super::assets::Assets;
use super::layers::UNREAD_MESH;
use crate::check_csv_name;
use crate::document::Table;

const MODES: [(&str, FollowMode); 4] = [
    ("stay", FollowMode::Stay),
    ("follow", FollowMode::Follow),
    ("clear", FollowMode::Clear),
    ("regrow", FollowMode::Regrow),
];

/// A budget from milliseconds, as a world file and the command line give it.
pub fn budget_from_millis(millis: f64) -> Result<Duration, String> {
    match millis > 0.0 && millis <= 60_000.0 {
        true => Ok(Duration::from_nanos((millis * 1e6).round() as u64)),
        false => Err("must be more than 0, and at most 60000 milliseconds".to_owned()),
    }
}

fn rule_keys(table: &Table<'_>) -> FollowOverrides {
    let mut keys = FollowOverrides::default();
    keys.mode = table.word("mode", &MODES);
    keys.slope_limit = table.get("slope_limit");
    keys.align = table.get("align");
    keys.max_tilt = table.get("max_tilt");
    keys.clear_margin = table.get("clear_margin");
    keys
}

/// The `follow` table of a layer, a mesh or a placed group.
pub(super) fn overrides(owner: &Table<'_>) -> FollowOverrides {
    owner
        .table("follow", "a `follow` (such as { mode = \"clear\" })")
        .map(|table| rule_keys(&table))
        .unwrap_or_default()
}

/// The project's defaults, and the budget.
pub(super) fn defaults(root: &Table<'_>) -> (FollowRule, Duration) {
    let (rule, budget) = (FollowRule::default(), WorldDef::default().budget);
    let Some(table) = root.table("follow", "[follow]") else { return (rule, budget) };
    let written = table.get("budget_ms").and_then(|millis| {
        let refuse =
            |cause| table.error("budget_ms", format!("`budget_ms` is {millis}, but {cause}"));
        budget_from_millis(millis).map_err(refuse).ok()
    });
    (rule.with(&rule_keys(&table)), written.unwrap_or(budget))
}

pub(super) fn placed(index: usize, table: Option<&Table<'_>>, assets: &mut Assets<'_>) -> Placed {
    let mut placed = Placed::new(format!("placed number {}", index + 1), UNREAD_MESH, Vec::new());
    let Some(table) = table else { return placed };
    placed.name = table.require("name").unwrap_or(placed.name);
    if let Err(cause) = check_csv_name(&placed.name) {
        table.report(Severity::Warning, "name", cause);
    }
    placed.mesh = table.require("mesh").unwrap_or(placed.mesh);
    (placed.follow, placed.saved, placed.anchor) =
        (overrides(table), false, sward::Anchor::UNEDITED);
    table.read("collision", &mut placed.collision);
    let (transforms, has_ids) = assets.transforms(table, &placed.mesh).unwrap_or_default();
    (placed.transforms, placed.stable_ids) = (transforms, Some(has_ids));
    placed
}
