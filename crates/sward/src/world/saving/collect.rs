//! Reads records out of a world.

use std::collections::{BTreeMap, BTreeSet};

use super::Key;
use super::records::{Copies, Edits, Group, Ids, Page, Patch, Records};
use crate::grid::Block;
use crate::hash::Hash;
use crate::rect::Rect;
use crate::scatter::Sheets;
use crate::scatter::stream::{Feature, Features};
use crate::world::World;
use crate::world::planting::Planted;
use crate::{Ground, TileChange};

pub(super) fn grid_hash(ground: &Ground) -> u32 {
    Hash::new().numbers(&ground.def().origin).numbers(&ground.def().spacing).finish() as u32
}

/// Of the authored heights under some instances, if they are all loaded.
pub(super) fn hash_under(ground: &Ground, planted: &[Planted]) -> Option<u32> {
    let (ground, points) =
        (ground.unedited(), planted.iter().map(|(transform, _)| transform.on_plane()));
    let heights = ground
        .sample_all(points.clone())
        .map(|sample| sample.map_or(1 << 32, |on| on.height.to_bits().into()));
    let is_loaded = points.clone().all(|point| ground.is_loaded_in(&Rect::point(point)));
    is_loaded.then(|| heights.fold(Hash::new(), Hash::word).finish() as u32)
}

fn patches(ground: &Ground, blocks: Vec<Block>) -> Vec<Patch> {
    let patch = |block @ Block { first, size }: Block| {
        let edits = Edits(ground.edits(first, size.map(|side| side as u32)).ok()?);
        Some(Patch {
            first,
            columns: size[0] as u32,
            authored_hash: ground.authored_hash(block),
            edits,
        })
    };
    blocks.into_iter().filter_map(patch).collect()
}

fn copies<T: Feature>(features: &Features<T>, identity: u64) -> Copies<T> {
    let (count, feature) = features.copies(identity);
    ([count, features.authored(identity)].map(|count| count as u32), feature.cloned())
}

fn copy_value<T: Clone>(
    sheets: &Sheets<T>,
    identity: u64,
    key: [i32; 2],
    pages: &mut BTreeMap<u64, Page<T>>,
) {
    let Some(sheet) = sheets.sheet(identity) else { return };
    let page = pages
        .entry(identity)
        .or_insert_with(|| Page { name: sheet.name.clone(), values: BTreeMap::new() });
    page.values.insert(key, sheet.get(key).cloned());
}

impl World {
    /// The keys of all that differs from the rules.
    pub(super) fn played(&self) -> BTreeSet<Key> {
        let live = &self.stream.live;
        let mut keys: BTreeSet<_> = live.zones.played().map(Key::Zone).collect();
        keys.extend(live.keep_outs.played().map(Key::KeepOut));
        keys.extend(live.site.paint.keys().map(|(identity, key)| Key::Paint(identity, key)));
        keys.extend(live.site.removed.keys().map(|(identity, key)| Key::Cells(identity, key)));
        for (name, felled) in &self.felled {
            keys.extend(felled.ids.iter().map(|&id| Key::Felled(name.clone(), id)));
        }
        keys.extend(
            self.placed
                .iter()
                .filter(|(_, placed)| placed.saved)
                .map(|(_, placed)| Key::Group(placed.name.clone())),
        );
        keys
    }

    /// The records with some keys, and those of some blocks, or else of all the ground.
    pub(super) fn records(&self, keys: BTreeSet<Key>, blocks: Option<Vec<Block>>) -> Records {
        let live = &self.stream.live;
        let whole =
            |TileChange { first, size, .. }| Block { first, size: size.map(|side| side as usize) };
        let all = || self.ground.edited_tiles().into_iter().map(whole).collect();
        let (zones, keep_outs, paint, cells, felled, groups) = Default::default();
        let (grid, patches) =
            (grid_hash(&self.ground), patches(&self.ground, blocks.unwrap_or_else(all)));
        let mut records = Records { grid, patches, zones, keep_outs, paint, cells, felled, groups };
        // For each group, the ids that have changed, unless all have.
        let mut groups: BTreeMap<String, Option<Vec<u64>>> = BTreeMap::new();
        for key in keys {
            match key {
                Key::Zone(identity) => {
                    _ = records.zones.insert(identity, copies(&live.zones, identity))
                }
                Key::KeepOut(identity) => {
                    _ = records.keep_outs.insert(identity, copies(&live.keep_outs, identity))
                }
                Key::Paint(identity, key) => {
                    copy_value(&live.site.paint, identity, key, &mut records.paint)
                }
                Key::Cells(identity, key) => {
                    copy_value(&live.site.removed, identity, key, &mut records.cells)
                }
                Key::Felled(name, id) => {
                    let is_back =
                        !self.felled.get(&name).is_some_and(|felled| felled.ids.contains(&id));
                    records.felled.entry(name).or_default()[usize::from(is_back)].0.push(id);
                }
                Key::Group(name) => _ = groups.insert(name, None),
                Key::Planted(name, id) => groups
                    .entry(name)
                    .or_insert(Some(Vec::new()))
                    .iter_mut()
                    .for_each(|ids| ids.push(id)),
            }
        }
        records.groups = groups
            .into_iter()
            .map(|(name, ids)| (name.clone(), self.group_record(&name, ids)))
            .collect();
        records
    }

    fn group_record(&self, name: &str, ids: Option<Vec<u64>>) -> Option<Group> {
        let id = self.placed_named(name)?;
        let (placed, mut all, is_whole) =
            (self.placed.get(id.0).filter(|placed| placed.saved)?, self.planted(id), ids.is_none());
        let (planted, gone): (Vec<_>, _) = match ids {
            Some(ids) => {
                let (present, gone): (Vec<_>, _) =
                    ids.into_iter().partition(|id| all.contains_key(id));
                (present.iter().filter_map(|id| all.remove(id)).collect(), gone)
            }
            None => (all.into_values().collect(), Vec::new()),
        };
        Some(Group {
            mesh: placed.mesh.clone(),
            follow: placed.follow,
            collision: placed.collision,
            is_whole,
            authored_hash: hash_under(&self.ground, &planted),
            planted,
            gone: Ids(gone),
        })
    }
}
