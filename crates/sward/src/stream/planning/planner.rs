//! Works out which chunks to grow, evict or grow again, and in what order. It works in small steps,
//! so that a tick can stop between any two.
//!
//! A *round* goes through the phases in order. A change that comes during a round waits for the
//! next one. Meanwhile jobs are handed out in the previous round's order, so the workers never
//! starve.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

use super::distances::WatcherPositions;
use super::watchers::{ChunkRange, WatchedLayer};
use crate::base::{Handle, Slab};
use crate::scatter::Lattice;
use crate::stream::{ChunkTable, Dispatch, Ranking, Recipes, RefKind, Watcher};
use crate::tick::Budget;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    /// Updates the reference counts of the chunks that enter or leave each moved watcher's range.
    /// The fields say how many watchers are left, and which layer of the first comes next.
    UpdateRefs { watchers_left: usize, layer: usize },
    /// Compares each chunk with the changed rules. It is skipped if they have not changed.
    Review { chunk: usize },
    /// Deletes or empties the chunks that are no longer needed.
    Evict,
    /// Sorts the backlog by distance to the nearest watcher.
    Rank { at: usize },
    /// Takes back the jobs that no worker has started, so that the new order applies to them too.
    Recall,
}

#[derive(Default)]
pub(crate) struct Planner {
    phase: Phase,
    /// The watchers whose chunk ranges must be updated.
    pub(super) moved: VecDeque<Handle>,
    pub(super) change: Option<RangeChange>,
    ranking: Ranking,
    positions: WatcherPositions,
    /// Whether this round handles a change of the rules, and has not finished evicting.
    reviewing: bool,
    pub(crate) needs_review: bool,
    pub(crate) needs_ranking: bool,
}

/// Moves a watcher's references in one layer from one range to another, a column at a time. It adds
/// the new references first, and then drops the old ones.
pub(crate) struct RangeChange {
    pub(super) layer: Handle,
    pub(super) lattice: Lattice,
    pub(super) from: Option<ChunkRange>,
    pub(super) to: Option<ChunkRange>,
    pub(super) columns_to_gain: Range<i32>,
    pub(super) columns_to_lose: Range<i32>,
}

impl RangeChange {
    fn new(watched: &WatchedLayer, to: Option<ChunkRange>) -> Self {
        let WatchedLayer { handle: layer, lattice, range: from, .. } = *watched;
        let columns = |range: Option<ChunkRange>| range.map_or(0..0, |range| range.columns());
        let (columns_to_gain, columns_to_lose) = (columns(to), columns(from));
        Self { layer, lattice, from, to, columns_to_gain, columns_to_lose }
    }

    /// Updates one column of chunks, and returns the cost.
    fn step(&mut self, chunks: &mut ChunkTable) -> Option<usize> {
        let gaining = !self.columns_to_gain.is_empty();
        let column = self.columns_to_gain.next().or_else(|| self.columns_to_lose.next())?;
        let mut cost = 1;
        for kind in [RefKind::Kept, RefKind::Wanted] {
            let rows = |range: Option<ChunkRange>| {
                range.map_or(0..0, |range| range.rows(kind, &self.lattice, column))
            };
            let (old, new) = (rows(self.from), rows(self.to));
            let (these, not) = if gaining { (new, old) } else { (old, new) };
            let before = these.start..these.end.min(not.start);
            for row in before.chain(these.start.max(not.end)..these.end) {
                let count = if gaining { ChunkTable::add_ref } else { ChunkTable::drop_ref };
                count(chunks, self.layer, [column, row], kind);
                cost += 1;
            }
        }
        Some(cost)
    }
}

impl Planner {
    pub(crate) fn is_idle(&self) -> bool {
        self.phase == Phase::Idle
            && self.moved.is_empty()
            && !self.needs_review
            && !self.needs_ranking
    }

    /// Whether every chunk's reference counts and state are up to date.
    pub(crate) fn knows_what_is_pending(&self) -> bool {
        let decided = matches!(self.phase, Phase::Idle | Phase::Rank { .. } | Phase::Recall);
        decided && self.moved.is_empty() && !self.needs_review
    }

    /// Whether a change of the rules is still being applied. Until then, a chunk may wrongly count
    /// as current, and a removed layer may still have batches.
    pub(crate) fn is_applying_rules(&self) -> bool {
        self.needs_review || self.reviewing
    }

    /// Whether a watcher has references to exactly the chunks that it asks for.
    pub(crate) fn has_updated(&self, handle: Handle, watcher: &Watcher) -> bool {
        !watcher.queued && self.moved.front() != Some(&handle)
    }

    pub(crate) fn make_room(&mut self, count: usize, watchers: usize) {
        self.ranking.reserve(count.saturating_sub(self.ranking.len()));
        // A watcher that moves during its own turn is in the list twice.
        self.moved.reserve((watchers + 1).saturating_sub(self.moved.len()));
    }

    pub(crate) fn note_moved(&mut self, handle: Handle, watcher: &mut Watcher) {
        if !std::mem::replace(&mut watcher.queued, true) {
            self.moved.push_back(handle);
        }
    }

    /// Starts a round, if none is under way and one is needed.
    pub(crate) fn begin_round(&mut self) {
        if self.phase == Phase::Idle && !self.is_idle() {
            self.phase = Phase::UpdateRefs { watchers_left: self.moved.len(), layer: 0 };
            self.reviewing = std::mem::take(&mut self.needs_review);
        }
    }

    /// Takes one step of the round, and returns its cost.
    pub(crate) fn step(
        &mut self,
        recipes: &Recipes,
        watchers: &mut Slab<Watcher>,
        chunks: &mut ChunkTable,
        dispatch: &mut Dispatch,
    ) -> Option<usize> {
        if let Some(cost) = self.change.as_mut().and_then(|change| change.step(chunks)) {
            return Some(cost);
        }
        self.change = None;
        let mut cost = 1;
        self.phase = match self.phase {
            Phase::Idle => return None,
            Phase::UpdateRefs { watchers_left: 0, .. } if self.reviewing => {
                Phase::Review { chunk: 0 }
            }
            Phase::UpdateRefs { watchers_left: 0, .. } => Phase::Evict,
            Phase::UpdateRefs { watchers_left, layer } => {
                match self.next_layer(layer, recipes, watchers) {
                    true => Phase::UpdateRefs { watchers_left, layer: layer + 1 },
                    false => Phase::UpdateRefs { watchers_left: watchers_left - 1, layer: 0 },
                }
            }
            Phase::Review { chunk } if chunk >= chunks.all.end() => Phase::Evict,
            Phase::Review { chunk: index } => {
                if let Some((handle, chunk)) = chunks.all.at(index)
                    && let Some(recipe) = recipes.by_layer.get(chunk.layer)
                {
                    let is_plain =
                        recipe.plan.layer.zone.is_any() && recipe.plan.thinnings.is_empty();
                    cost += if is_plain { 3 } else { Budget::LONG_STEP };
                    chunks.review(handle, recipe);
                }
                Phase::Review { chunk: index + 1 }
            }
            Phase::Evict => match chunks.to_evict.pop() {
                Some(handle) => {
                    chunks.evict(handle);
                    cost += 3;
                    Phase::Evict
                }
                None => {
                    (self.reviewing, self.needs_ranking) = (false, false);
                    if !chunks.backlog.is_empty() {
                        cost += self.positions.gather(recipes.by_layer.end(), watchers);
                    }
                    Phase::Rank { at: 0 }
                }
            },
            Phase::Rank { at } if at >= chunks.backlog.len() => Phase::Recall,
            Phase::Rank { at } => match chunks.sift_backlog(at) {
                Some((handle, chunk)) => {
                    if chunk.is_pending()
                        && let Some(recipe) = recipes.by_layer.get(chunk.layer)
                    {
                        let rect = recipe.plan.lattice.chunk_rect(chunk.key);
                        let (nearest, search_cost) = self.positions.nearest(chunk.layer, &rect);
                        self.ranking.push(Reverse(((nearest as f32).to_bits(), handle)));
                        cost += search_cost;
                    }
                    Phase::Rank { at: at + 1 }
                }
                None => Phase::Rank { at },
            },
            Phase::Recall => match dispatch.recall_one(chunks)? {
                true => Phase::Recall,
                false => {
                    dispatch.reorder(&mut self.ranking);
                    Phase::Idle
                }
            },
        };
        Some(cost)
    }

    /// Starts the range change for one layer of the first moved watcher. If that watcher has no
    /// more layers, it finishes with the watcher and returns false.
    fn next_layer(&mut self, at: usize, recipes: &Recipes, watchers: &mut Slab<Watcher>) -> bool {
        let handle = self.moved[0];
        let watcher = watchers.get_mut(handle).expect("a watcher stays while it is listed");
        watcher.queued &= at > 0;
        if let Some(layer) = watcher.watched.get_mut(at) {
            let asked = watcher.interest.as_ref().zip(recipes.by_layer.get(layer.handle));
            let range = asked.filter(|_| layer.active).and_then(|(interest, r)| interest.range(r));
            if range != layer.range {
                self.change = Some(RangeChange::new(layer, range));
                layer.range = range;
            }
            return true;
        }
        watcher.watched.retain(|layer| layer.active || layer.range.is_some());
        if watcher.interest.is_none() && !watcher.queued {
            watchers.remove(handle);
        }
        self.moved.pop_front();
        false
    }
}
