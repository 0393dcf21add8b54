//! Finds rows across the plugin's tables.

use std::collections::BTreeMap;
use std::path::Path;

use sward::Severity;

use super::fields::{Field, Place, Problems, asset_name};
use super::table::{DataTable, Kind};
use crate::Diagnostic;
use crate::document::nearest;

/// One of the plugin's tables, with its rows by their names in lower case.
struct Indexed<'a> {
    table: &'a DataTable,
    kind: Option<Kind>,
    rows: BTreeMap<String, Place<'a>>,
}

pub(super) struct Index<'a> {
    problems: &'a Problems,
    /// By their names in lower case.
    tables: BTreeMap<String, Indexed<'a>>,
}

impl<'a> Index<'a> {
    pub(super) fn of(tables: &'a [DataTable], problems: &'a Problems) -> Self {
        let mut index = Self { problems, tables: BTreeMap::new() };
        index.fill(tables);
        index
    }

    pub(super) fn report(&self, severity: Severity, file: &Path, cause: impl std::fmt::Display) {
        self.problems.borrow_mut().push(Diagnostic::in_file(severity, file, cause));
    }

    fn fill(&mut self, tables: &'a [DataTable]) {
        let has_own = tables.iter().any(|table| table.kind().is_some());
        for table in tables {
            let (kind, mut rows) = (table.kind(), BTreeMap::new());
            if kind.is_none() {
                let (count, fields) = (table.rows.len(), table.fields());
                let fields = fields.iter().take(8).map(|field| format!("{field:?}"));
                let fields = Vec::from_iter(fields).join(", ");
                let cause = format!(
                    "is not one of the HexaSpawner plugin's tables: its {count} rows have the fields {fields}"
                );
                let severity = if has_own { Severity::Warning } else { Severity::Error };
                self.report(severity, &table.path, cause);
            }
            for row in table.rows.iter().filter(|_| kind.is_some()) {
                let place = Place { table, row, field: String::new(), problems: self.problems };
                if place.row_name().is_empty() {
                    place.report(Severity::Error, "it has no `Name`");
                } else if let Some(twin) =
                    rows.insert(place.row_name().to_lowercase(), place.clone())
                {
                    let cause = format!("the row at line {} has the same name", twin.row.line);
                    place.report(Severity::Error, cause);
                }
            }
            let indexed = Indexed { table, kind, rows };
            if let Some(twin) = self.tables.insert(table.name().to_lowercase(), indexed) {
                let twin = twin.table.path.display();
                let cause = format!("has the same name as {twin}, so handles could mean either");
                self.report(Severity::Error, &table.path, cause);
            }
        }
    }

    pub(super) fn rows_of(&self, kind: Kind) -> Vec<Place<'a>> {
        let tables = self.tables.values().filter(|indexed| indexed.kind == Some(kind));
        let mut rows = Vec::from_iter(tables.flat_map(|indexed| indexed.rows.values().cloned()));
        rows.sort_by_key(|place| (place.table.name(), place.row.line));
        rows
    }

    /// A row's name in the world: with its table's, if another table of its kind has that row too.
    pub(super) fn name_of(&self, place: &Place<'_>, kind: Kind) -> String {
        let name = place.row_name();
        let tables = self.tables.values().filter(|other| other.kind == Some(kind));
        match tables.filter(|other| other.rows.contains_key(&name.to_lowercase())).count() {
            1 => name.to_owned(),
            _ => format!("{}.{name}", place.table.name()),
        }
    }

    /// The row that a handle names.
    pub(super) fn follow(&self, handle: &Field<'a>, kind: Kind) -> Option<Place<'a>> {
        let members = handle.members()?;
        let path = members.text("DataTable").unwrap_or_default();
        let row = members.text("RowName").unwrap_or_default();
        let Some(name) = asset_name(&path) else {
            return handle.place.refuse("its handle names no table");
        };
        let Some(Indexed { kind: found, rows, .. }) = self.tables.get(&name.to_lowercase()) else {
            return handle.place.refuse(format_args!(
                "it names row {row:?} of the table {name}, but no file named {name} was given"
            ));
        };
        if *found != Some(kind) {
            let cause = format!("it names the table {name}, which is not a {} table", kind.word());
            return handle.place.refuse(cause);
        }
        rows.get(&row.trim().to_lowercase()).cloned().or_else(|| {
            let near =
                nearest(&row, rows.keys().map(String::as_str)).map(|near| rows[near].row_name());
            let hint = near.map_or(String::new(), |near| format!("; the nearest is {near:?}"));
            handle.place.refuse(format!("it names row {row:?}, which {name} does not have{hint}"))
        })
    }
}
