//! Saves and loads waters, shared paths and rows.

use std::collections::{BTreeMap, BTreeSet};

use super::shaping::{apply_copies, are_valid};
use crate::base::Check;
use crate::base::stored::{Stored, stored_fields, stored_variants};
use crate::math::Rect;
use crate::rules::validate::check_named_path;
use crate::world::play::named::NamedRecord;
use crate::world::{NamedRecords, RecordKey, ShapeRecord};
use crate::{Path, Route, Row, Water, WaterShape, World, limits};

/// What play has done to the waters, by their identity, and to the paths and rows, by their name.
#[derive(Default)]
pub(crate) struct LandRecords {
    pub(crate) waters: BTreeMap<u64, ShapeRecord<Water>>,
    pub(crate) paths: NamedRecords<Path>,
    pub(crate) rows: NamedRecords<Row>,
}

stored_fields! {
    LandRecords { waters, paths, rows }
    Water { name, shape }
    Path { points, smooth, closed }
}

stored_variants!(Route { 0 => Named(name), 1 => Own(path) });

impl Stored for WaterShape {
    fn put(&self, bytes: &mut Vec<u8>) {
        match self.clone() {
            Self::Sea { level } => (0u8, level).put(bytes),
            Self::Lake { area, level } => (1u8, (area, level)).put(bytes),
            Self::River { route, width, levels } => ((2u8, route), (width, levels)).put(bytes),
        }
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(match u8::take(bytes)? {
            0 => Self::Sea { level: Stored::take(bytes)? },
            1 => Self::Lake { area: Stored::take(bytes)?, level: Stored::take(bytes)? },
            2 => {
                let (route, (width, levels)) = Stored::take(bytes)?;
                Self::River { route, width, levels }
            }
            _ => return None,
        })
    }
}

impl<T: Stored> Stored for NamedRecord<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        match self {
            Self::Unplayed => bytes.push(0),
            Self::Removed => bytes.push(1),
            Self::Set(value) => (2u8, value.clone()).put(bytes),
        }
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        match u8::take(bytes)? {
            0 => Some(Self::Unplayed),
            1 => Some(Self::Removed),
            2 => Stored::take(bytes).map(Self::Set),
            _ => None,
        }
    }
}

impl LandRecords {
    pub(crate) fn is_empty(&self) -> bool {
        let Self { waters, paths, rows } = self;
        waters.is_empty() && paths.is_empty() && rows.is_empty()
    }

    pub(crate) fn is_valid(&self) -> bool {
        let mut check = Check::default();
        for (name, record) in &self.paths {
            if let NamedRecord::Set(path) = record {
                check_named_path(name, path, &mut check);
            }
        }
        // All else about a row is checked against the level, whenever that or the row changes.
        let has_its_name = |(name, record): (&String, &NamedRecord<Row>)| !matches!(record, NamedRecord::Set(row) if row.name != *name);
        self.rows.iter().all(has_its_name)
            && self.rows.len() <= 2 * limits::ROWS
            && are_valid(&self.waters)
            && self.paths.len() <= 2 * limits::PATHS
            && check.finish().is_ok()
    }
}

impl World {
    /// Returns the records of some waters, paths and rows, for a delta.
    pub(crate) fn land_records(&self, keys: &BTreeSet<RecordKey>) -> LandRecords {
        let mut all = LandRecords::default();
        for key in keys {
            match key {
                RecordKey::Water(id) => all.waters.extend([(*id, self.waters.record(*id))]),
                RecordKey::Path(name) => {
                    all.paths.extend([(name.clone(), self.paths.record(name))])
                }
                RecordKey::Row(name) => {
                    all.rows.extend([(name.clone(), self.rows.played.record(name))])
                }
                _ => {}
            }
        }
        all
    }

    /// Replaces all play on the waters, paths and rows with that of a save. Call it after the save's keep-outs
    /// have been applied.
    pub(crate) fn load_land(&mut self, mut land: LandRecords, check: &mut Check) {
        self.waters.reset(|identity| land.waters.contains_key(identity), &mut self.overlays);
        self.paths.undo_others(&mut land.paths);
        self.rows.played.undo_others(&mut land.rows);
        self.apply_land(land, check);
        self.warn_of_lost_paths(check);
    }

    pub(crate) fn apply_land(
        &mut self,
        LandRecords { waters, paths, rows }: LandRecords,
        check: &mut Check,
    ) {
        let may_change_rows = !(paths.is_empty() && rows.is_empty());
        for (name, record) in paths {
            self.paths.set_record(&name, record);
            self.move_with_path(&name);
        }
        apply_copies(waters, &mut self.waters, &mut self.overlays, check);
        let lacked_ground = self.overlays.water.lacks_ground_in(&Rect::WORLD);
        self.update_water();
        if !lacked_ground && self.overlays.water.lacks_ground_in(&Rect::WORLD) {
            let cause =
                "a river without `levels` does not show until all the ground under it is loaded";
            check.warn("water", cause);
        }
        for (name, record) in rows {
            self.rows.played.set_record(&name, record);
            self.rows.outdated.insert(name);
        }
        if may_change_rows {
            self.update_outdated_rows();
        }
    }

    /// Warns where a patch of the level has left something without its path, or with other points.
    fn warn_of_lost_paths(&self, check: &mut Check) {
        let keep_outs = self.keep_outs().filter_map(|(_, one)| one.area.path_name());
        let names = keep_outs.chain(self.waters().filter_map(|(_, one)| one.path_name()));
        for name in BTreeSet::from_iter(names.filter(|name| self.path(name).is_none())) {
            check.warn(
                "paths",
                format!("path {name:?} is gone, so what lies along it is kept but does not show"),
            );
        }
        for (_, water) in self.waters() {
            if let WaterShape::River { route: Route::Named(name), levels: Some(levels), .. } =
                &water.shape
                && self.path(name).is_some_and(|path| path.points.len() != levels.len())
            {
                check.warn(
                    "paths",
                    format!("path {name:?} no longer has a point for each level of its river"),
                );
            }
        }
    }
}
