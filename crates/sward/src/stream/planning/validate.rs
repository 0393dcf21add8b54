//! Checks the chunks' reference counts against a recount from the watchers.

use rustc_hash::FxHashMap;

use super::planner::Planner;
use super::watchers::{ChunkRange, Watcher};
use crate::base::slab::Slab;
use crate::stream::chunks::state::RefKind;
use crate::stream::chunks::table::ChunkTable;
use crate::stream::recipes::Recipes;

const KINDS: [RefKind; 2] = [RefKind::Wanted, RefKind::Kept];

impl Planner {
    /// Panics unless each chunk has exactly the references that the watchers' ranges give it, and
    /// each watcher that is not queued has the ranges that it asks for.
    pub(crate) fn check_invariants(
        &self,
        watchers: &Slab<Watcher>,
        recipes: &Recipes,
        chunks: &ChunkTable,
    ) {
        let mut recount = FxHashMap::<_, [i64; 2]>::default();
        let mut listed = 0;
        for (handle, watcher) in watchers.iter() {
            assert!(
                !watcher.queued || self.moved.contains(&handle),
                "a moved watcher is not queued"
            );
            for layer in &watcher.watched {
                if self.has_updated(handle, watcher) {
                    let asked = watcher.interest.as_ref().zip(recipes.by_layer.get(layer.handle));
                    let asked = asked.and_then(|(interest, recipe)| interest.range(recipe));
                    assert!(layer.active && layer.range == asked, "a watcher has an old range");
                }
                assert_eq!(layer.position.is_some(), layer.range.is_some());
                let Some((range, position)) = layer.range.zip(layer.position) else { continue };
                let positions = self.positions.of(layer.handle);
                assert!(
                    positions.is_sorted() && positions.contains(&position),
                    "a position is lost"
                );
                listed += 1;
                for (column, kind) in range.columns().flat_map(|at| KINDS.map(|kind| (at, kind))) {
                    for row in range.rows(kind, &layer.lattice, column) {
                        recount.entry((layer.handle, [column, row])).or_default()[kind as usize] +=
                            1;
                    }
                }
            }
        }
        assert_eq!(self.positions.count(), listed, "a position has no watcher");
        // A watcher has its new range from the start of a change, which may be only partly applied.
        if let Some(change) = &self.change {
            let gains = change.columns_to_gain.clone().map(|at| (at, change.to, change.from, -1));
            let losses = change.columns_to_lose.clone().map(|at| (at, change.from, change.to, 1));
            for (column, these, others, correction) in gains.chain(losses) {
                for kind in KINDS {
                    let rows = |range: Option<ChunkRange>| {
                        range.map_or(0..0, |range| range.rows(kind, &change.lattice, column))
                    };
                    for row in rows(these).filter(|row| !rows(others).contains(row)) {
                        recount.entry((change.layer, [column, row])).or_default()[kind as usize] +=
                            correction;
                    }
                }
            }
        }
        for (_, chunk) in chunks.all.iter() {
            let refs @ [wanted, kept] = KINDS.map(|kind| i64::from(chunk.refs(kind)));
            let expected = recount.remove(&(chunk.layer, chunk.key)).unwrap_or_default();
            assert_eq!(refs, expected, "the reference counts of {:?} are wrong", chunk.key);
            assert!(wanted <= kept, "{:?} is wanted, but not kept", chunk.key);
        }
        assert!(recount.values().all(|refs| *refs == [0; 2]), "a watched chunk does not exist");
    }
}
