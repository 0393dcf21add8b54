//! `[[rows]]`. The core declares all of a row's keys but those of its path.

use serde_json::Value;
use sward::keys::Keyed;
use sward::{Route, Row, Severity};

use super::paths;
use crate::check_csv_name;
use crate::document::{Schema, Table, read_keys};

pub(crate) fn schema() -> Value {
    Schema::of(Row::keys()).and(paths::route_schema()).list()
}

pub(crate) fn read(root: &Table<'_>) -> Vec<Row> {
    root.list("rows", &Row::keys().title, row).unwrap_or_default()
}

fn row(index: usize, table: Option<&Table<'_>>) -> Row {
    let route = Route::Own(paths::placeholder());
    let mut row = Row::new(format!("row number {}", index + 1), "", route);
    let Some(table) = table else { return row };
    read_keys(table, &mut row);
    table.need("path", ": its points as [[x, z], ...], or the name of one of the [paths]");
    row.route = paths::route(table).unwrap_or(row.route);
    if let Err(cause) = check_csv_name(&row.name) {
        table.report(Severity::Warning, "name", cause);
    }
    row
}
