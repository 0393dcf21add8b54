//! The layers' removals in a delta. A delta has only the cells that play has touched since the
//! previous one, so its size does not depend on what was removed before.

use std::collections::BTreeMap;

use super::shaping::{Compact, Grids, Page, Shaping};
use crate::World;
use crate::base::stored::stored_fields;
use crate::scatter::CellSet;
use crate::world::{TouchedCells, short_name};

/// The touched cells of one layer.
pub(crate) struct LayerChange {
    /// The layer's cell identity.
    identity: u64,
    is_hexagonal: Option<bool>,
    /// It has the short form of the layer's key.
    chunks: Page<ChunkChange>,
}

/// The touched cells of one chunk, by their new state.
#[derive(Default)]
struct ChunkChange {
    removed: CellSet,
    brought_back: CellSet,
}

stored_fields! {
    LayerChange { identity, is_hexagonal, chunks }
}

impl Compact for ChunkChange {
    fn put(change: Option<&Self>, bytes: &mut Vec<u8>) {
        CellSet::put(change.map(|change| &change.removed), bytes);
        CellSet::put(change.map(|change| &change.brought_back), bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Option<Self>> {
        let mut take = || CellSet::take(bytes).map(Option::unwrap_or_default);
        Some(Some(Self { removed: take()?, brought_back: take()? }))
    }
}

impl ChunkChange {
    /// `all` is all the removed cells of the chunk.
    fn of(touched: &CellSet, all: &CellSet) -> Self {
        Self { removed: touched.intersection(all), brought_back: touched.difference(all) }
    }

    /// The removed cells of a chunk after the change, if it has any.
    fn after(&self, all: CellSet) -> Option<CellSet> {
        Some(all.union(&self.removed).difference(&self.brought_back)).filter(|all| !all.is_empty())
    }
}

impl World {
    pub(crate) fn layer_changes(&self, touched: TouchedCells) -> Vec<LayerChange> {
        let layer_change = |(identity, chunks): (u64, BTreeMap<[i32; 2], CellSet>)| {
            let all = self.overlays.removed.grid(identity)?;
            let values = chunks.iter().map(|(&key, touched)| {
                (key, Some(ChunkChange::of(touched, &all.get(key).copied().unwrap_or_default())))
            });
            let chunks = Page { name: short_name(&all.name).into(), values: values.collect() };
            let is_hexagonal = self.preserved.hexagonal.get(&identity).copied();
            Some(LayerChange { identity, is_hexagonal, chunks })
        };
        touched.into_iter().filter_map(layer_change).collect()
    }

    /// Turns changes into the records that a save would have for their chunks afterward.
    pub(crate) fn records_after(&self, changes: Vec<LayerChange>) -> (Shaping, Grids) {
        let (mut shaping, mut hexagonal) = (Shaping::default(), BTreeMap::new());
        for LayerChange { identity, is_hexagonal, chunks: Page { name, values } } in changes {
            let values = values.into_iter().map(|(key, change)| {
                let all = self.overlays.removed.get(identity, key).copied().unwrap_or_default();
                (key, change.unwrap_or_default().after(all))
            });
            shaping.cells.insert(identity, Page { name, values: values.collect() });
            hexagonal.insert(identity, is_hexagonal);
        }
        (shaping, Grids { hexagonal: hexagonal.into_values().collect(), masks: Vec::new() })
    }
}
