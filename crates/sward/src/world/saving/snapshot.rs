//! A snapshot of everything that a save stores, which any thread can turn into bytes.

use std::sync::Arc;

use super::edits::edit_sheets;
use super::land::LandRecords;
use super::records::{SAVE, Save};
use super::shaping::{Grids, Shaping, pages_of};
use crate::base::{SharedMap, stored};
use crate::scatter::Overlays;
use crate::world::{DeltaPosition, GroupHistory, NamedSet, PlayedShapes, Preserved};
use crate::{Ground, KeepOut, Path, Row, Rules, Water, Wind, Zone};

/// Everything that play had changed at one moment. Get one from
/// [`World::snapshot`](crate::World::snapshot), and send it to another thread to write a save
/// without stalling a frame.
///
/// It shares its memory with the world, which copies only the small parts that it changes
/// afterward. It never sees those changes, and may outlive the world.
pub struct SaveSnapshot {
    pub(crate) position: DeltaPosition,
    pub(crate) seconds: f64,
    pub(crate) rules: Arc<Rules>,
    pub(crate) ground: Ground,
    pub(crate) zones: PlayedShapes<Zone>,
    pub(crate) keep_outs: PlayedShapes<KeepOut>,
    pub(crate) waters: PlayedShapes<Water>,
    pub(crate) paths: NamedSet<Path>,
    pub(crate) rows: NamedSet<Row>,
    pub(crate) overlays: Overlays,
    pub(crate) histories: SharedMap<String, GroupHistory>,
    pub(crate) wind: Option<Box<Wind>>,
    pub(crate) preserved: Preserved,
}

impl SaveSnapshot {
    /// Returns the bytes that [`World::save`](crate::World::save) would have returned when the
    /// snapshot was taken. This is the slow part of saving: it takes time in proportion to how much
    /// has been played.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { overlays, preserved, .. } = self;
        let is_original = |identity: u64| !preserved.paint.originals.contains_key(&identity);
        let shaping = Shaping {
            zones: self.zones.records().collect(),
            keep_outs: self.keep_outs.records().collect(),
            paint: pages_of(&overlays.paint, is_original),
            cells: pages_of(&overlays.removed, |_| true),
        };
        let wind = self.wind.as_ref().map(|wind| wind.snapshot_for_peers());
        let histories = self.histories.iter();
        let save = Save {
            position: self.position,
            seconds: self.seconds,
            rules_hash: self.rules.existence_hash(),
            ground: edit_sheets(&self.ground, preserved.edits.as_deref()),
            grids: Grids::of(&shaping, preserved),
            shaping,
            groups: histories
                .map(|(name, all)| (name.clone(), all.to_store(&self.ground)))
                .collect(),
            wind: wind.or_else(|| preserved.wind.as_deref().map(Vec::from)),
            land: LandRecords {
                waters: self.waters.records().collect(),
                paths: self.paths.records(),
                rows: self.rows.records(),
            },
        };
        stored::seal(&SAVE, &save)
    }
}

impl std::fmt::Debug for SaveSnapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SaveSnapshot").field("seconds", &self.seconds).finish_non_exhaustive()
    }
}
