//! The calls that read and change a running world's rows.

use crate::{Error, PlacedId, Row, World};

/// # Rows
///
/// A row's instances are in one [placed group](Self::placed) for each of its meshes. You find,
/// remove and query them by the row's name. Ticks stand them on the ground within the budget, as
/// far as that is loaded, and [`settle`](Self::settle) stands them all.
impl World {
    /// Lists the rows, sorted by name.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.by_name.keys().filter_map(|name| self.row(name))
    }

    /// Returns the row that has this name.
    pub fn row(&self, name: &str) -> Option<&Row> {
        Some(&self.rows.named(name)?.plan.row)
    }

    /// Lists the placed groups that have a row's instances: one for each of its meshes. A group keeps
    /// its id as long as the row has that mesh.
    pub fn row_groups(&self, name: &str) -> &[PlacedId] {
        self.rows.named(name).map_or(&[], |row| &row.groups)
    }

    /// Adds a row, or replaces the one with the same name. Only the instances that differ are redone.
    pub fn set_row(&mut self, row: Row) -> Result<(), Error> {
        self.edit_rules(|rules| match rules.rows.iter_mut().find(|old| old.name == row.name) {
            Some(old) => *old = row,
            None => rules.rows.push(row),
        })
    }

    /// Removes a row with all its instances. Its removals are kept for a later row of that name.
    pub fn remove_row(&mut self, name: &str) -> Result<(), Error> {
        self.row(name).ok_or_else(|| Error::UnknownLayer(name.to_owned()))?;
        self.edit_rules(|rules| rules.rows.retain(|row| row.name != name))
    }
}
