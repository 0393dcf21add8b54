//! The calls that read and change a running world's rows.

use crate::base::Check;
use crate::world::RecordKey;
use crate::{Error, PlacedId, Row, World, limits};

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
    ///
    /// This counts as play: saves and deltas store how the rows differ from those in the rules. To
    /// change the level itself, as an editor does, use [`set_rules`](Self::set_rules).
    pub fn set_row(&mut self, row: Row) -> Result<(), Error> {
        let count = self.rows.by_name.len() + usize::from(self.row(&row.name).is_none());
        Check::run(|check| check.count("rows", count, limits::ROWS))?;
        self.check_rows_fit(&[&row], &self.paths)?;
        self.play_on_row(row.name.clone(), Some(row));
        Ok(())
    }

    /// Removes a row with all its instances and their removals, which counts as play. A layer
    /// that avoids it or grows near it finds no instance.
    pub fn remove_row(&mut self, name: &str) -> Result<(), Error> {
        self.rows.played.get(name).ok_or_else(|| Error::UnknownLayer(name.to_owned()))?;
        if self.row(name).is_some() {
            self.drop_row_play(name);
        }
        self.play_on_row(name.to_owned(), None);
        Ok(())
    }

    fn play_on_row(&mut self, name: String, row: Option<Row>) {
        self.rows.played.set(&name, row);
        self.delta_log.note(RecordKey::Row(name.clone()));
        self.rows.outdated.insert(name);
        self.timed(Self::update_outdated_rows);
    }
}
