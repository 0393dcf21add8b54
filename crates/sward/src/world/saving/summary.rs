//! Reads what a save contains without loading it into a world.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::Error;
use crate::ground::{EditPatch, TILE};
use crate::scatter::{CellSet, cell_id};
use crate::world::{GroupHistory, GroupPlay, MarkKind, Save, ShapeRecord, read_save};

/// A surface's id is stored as a cell. Within [`SURFACE_CELLS`](crate::limits::SURFACE_CELLS), that
/// cell's column is at least this far from 0. Format 1 had no surfaces.
const NEAREST_SURFACE_COLUMN: u32 = 1 << 25;

/// Counts of what a [save](crate::World::save) contains, for a load menu or a tool.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SaveSummary {
    /// The world's time when it was saved.
    pub seconds: f64,
    /// How many samples of the ground have a new height or a hole.
    pub edited_samples: u64,
    /// For each layer or placed group, how many cells or instances are removed. A removed cell may
    /// have been empty.
    pub removed: BTreeMap<String, u64>,
    /// For each saved group, how many instances the save stores: the planted ones and the ones that
    /// the group was added with, minus the uprooted ones.
    pub planted: BTreeMap<String, u64>,
    /// How many zones play has added or removed.
    pub zones: u64,
    /// How many keep-outs play has added or removed.
    pub keep_outs: u64,
    /// How many waters play has added or removed. Changing one counts as both.
    pub waters: u64,
    /// The names of the shared paths that play has added, changed or removed.
    pub paths: Vec<String>,
    /// The names of the rows that play has added, changed or removed.
    pub rows: Vec<String>,
    /// The names of the masks that have been painted.
    pub painted: Vec<String>,
    /// Whether the save includes the state of the wind.
    pub has_wind: bool,
}

/// An instance that a save has removed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SavedRemoval {
    /// Its layer's key, or its placed group's name.
    pub layer: Arc<str>,
    /// Its id when it was removed. It is `None` for a layer's instance in a save of format 1, which
    /// does not store enough to compute it.
    pub id: Option<u64>,
    /// For an instance of a layer on the ground, the column and row of its cell. It is `None` from
    /// column ±2²⁵ outward, where a save cannot tell such a cell from an id on a surface.
    pub cell: Option<[i32; 2]>,
    /// For a placed instance, its world X and Z to the nearest centimeter, if the save has them.
    pub position: Option<[f64; 2]>,
}

/// Lists the id and position of each removed instance in a group's history.
fn removed_in(history: &GroupHistory) -> impl Iterator<Item = (u64, Option<[f64; 2]>)> {
    history.plays.iter().flat_map(|GroupPlay { planted, felled, marks, .. }| {
        let meters = |place: [i32; 2]| place.map(|at| f64::from(at) / 100.0);
        let removed = marks.iter().filter(|(_, kind)| **kind == MarkKind::Removed);
        let marks = removed.map(move |(mark, _)| (mark.id, mark.place.map(meters)));
        let felled = felled.keys().filter_map(|id| planted.get(id));
        marks.chain(felled.map(|one| (one.transform.id, Some(one.transform.on_plane()))))
    })
}

impl SavedRemoval {
    /// Lists every removal in a save, with no world: first the layers' cells, and then the placed
    /// instances. A removed cell may have been empty. It fails if the save is damaged.
    pub fn all_in(save: &[u8]) -> Result<impl Iterator<Item = Self> + use<>, Error> {
        let Save { shaping, grids, groups, .. } = read_save(save, None)?;
        let scattered = shaping.cells.into_values().enumerate().flat_map(move |(at, page)| {
            let is_hex = grids.hexagonal.get(at).copied().flatten();
            let chunks =
                page.values.into_iter().filter_map(|(key, cells)| Some(cells?.all_in(key)));
            chunks.flatten().map(move |cell| Self {
                layer: page.name.clone(),
                id: is_hex.map(|is_hex| cell_id(is_hex, cell)),
                cell: Some(cell).filter(|[column, _]| {
                    is_hex.is_none() || column.unsigned_abs() < NEAREST_SURFACE_COLUMN
                }),
                position: None,
            })
        });
        let placed = groups.into_iter().flat_map(|(name, history)| {
            let layer = Arc::<str>::from(name);
            let one =
                |(id, position)| Self { layer: layer.clone(), id: Some(id), cell: None, position };
            Vec::from_iter(removed_in(&history).map(one))
        });
        Ok(scattered.chain(placed))
    }
}

fn differing<T>(shapes: &BTreeMap<u64, ShapeRecord<T>>) -> u64 {
    shapes.values().map(|([count, in_rules], _)| u64::from(count.abs_diff(*in_rules))).sum()
}

/// Counts the edited samples. A sample on the border of two tiles is in both patches, and counts
/// once.
fn edited_samples(patches: &[EditPatch]) -> u64 {
    let (mut inner, mut on_borders) = (0, BTreeSet::new());
    for patch in patches {
        for (place, _) in patch.edits().filter(|(_, edit)| !edit.is_none()) {
            let sample = [0, 1].map(|axis| i64::from(patch.block.first[axis]) + place[axis] as i64);
            match sample.iter().any(|index| index % i64::from(TILE) == 0) {
                true => _ = on_borders.insert(sample),
                false => inner += 1,
            }
        }
    }
    inner + on_borders.len() as u64
}

impl SaveSummary {
    /// Reads the counts from a save's bytes. It fails if the save is damaged.
    pub fn of(save: &[u8]) -> Result<Self, Error> {
        let Save { seconds, ground, shaping, groups, wind, land, .. } = read_save(save, None)?;
        let count = |cells: &CellSet| {
            (0..CellSet::COUNT).filter(|&number| cells.has(number)).count() as u64
        };
        let cells = shaping.cells.values().map(|page| {
            (page.name.to_string(), page.values.values().flatten().map(count).sum::<u64>())
        });
        let felled =
            groups.iter().map(|(name, all)| (name.clone(), removed_in(all).count() as u64));
        let mut removed = BTreeMap::new();
        for (name, count) in cells.chain(felled).filter(|(_, count)| *count > 0) {
            *removed.entry(name).or_default() += count;
        }
        let size = |play: &GroupPlay| {
            let uprooted = play.marks.values().filter(|kind| **kind == MarkKind::Uprooted).count();
            (play.first().map_or(0, <[_]>::len).saturating_sub(uprooted) + play.planted.len())
                as u64
        };
        let saved =
            groups.iter().filter(|(_, all)| all.plays.iter().any(|play| play.origin.is_some()));
        let planted = saved.map(|(name, all)| (name.clone(), all.plays.iter().map(size).sum()));
        Ok(Self {
            seconds,
            edited_samples: ground.iter().map(|sheet| edited_samples(&sheet.patches)).sum(),
            removed,
            planted: planted.collect(),
            zones: differing(&shaping.zones),
            keep_outs: differing(&shaping.keep_outs),
            waters: differing(&land.waters),
            paths: land.paths.into_keys().collect(),
            rows: land.rows.into_keys().collect(),
            painted: shaping.paint.values().map(|page| page.name.to_string()).collect(),
            has_wind: wind.is_some(),
        })
    }
}
