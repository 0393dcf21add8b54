//! `[follow]`: the default follow rule, and the budget of a tick.

use std::time::Duration;

use sward::keys::Keyed;
use sward::{FollowRule, WorldDef};

use crate::document::{FileKeys, Schema, Table, file_keys, read_keys};

file_keys! {
    struct BudgetKey {
        /// The most milliseconds that a tick may take. The default is 0.5.
        budget_ms: f64,
    }
}

pub(crate) fn schema() -> Schema {
    Schema::of(FollowRule::keys()).and(BudgetKey::schema())
}

/// Converts a budget from milliseconds, the unit of a world file and of the command line.
pub fn budget_from_millis(millis: f64) -> Result<Duration, String> {
    match millis > 0.0 && millis <= 60_000.0 {
        true => Ok(Duration::from_nanos((millis * 1e6).round() as u64)),
        false => Err("must be more than 0, and at most 60000 milliseconds".to_owned()),
    }
}

/// Reads the section into `rule`, and returns the budget.
pub(crate) fn read(root: &Table<'_>, rule: &mut FollowRule) -> Duration {
    let written = root.table("follow", &FollowRule::keys().title).and_then(|table| {
        read_keys(&table, rule);
        let millis = BudgetKey::read(&table).budget_ms?;
        let refuse =
            |cause| table.error("budget_ms", format!("`budget_ms` is {millis}, but {cause}"));
        budget_from_millis(millis).map_err(refuse).ok()
    });
    written.unwrap_or(WorldDef::default().budget)
}
