//! Works out which chunks to grow, evict or grow again, and in what order. It works in small steps,
//! so that a tick can stop between any two.
//!
//! A *round* goes through the phases in order. A change that comes during a round waits for the
//! next one. Meanwhile jobs are handed out in the previous round's order, so the workers never
//! starve.
//!
//! A round only ranks the whole backlog again if the order may have changed much. Otherwise it adds
//! the newly wanted chunks to the existing order.

use std::collections::VecDeque;
use std::ops::Range;

use super::distances::WatcherPositions;
use super::leeway::Leeway;
use super::watchers::{ChunkRange, WatchedLayer};
use crate::base::{Handle, Slab};
use crate::math::Rect;
use crate::scatter::{CHUNK, Lattice};
use crate::stream::chunk_search::{Affects, ChunkSearch};
use crate::stream::reserving::reserve_heap;
use crate::stream::{ChunkTable, Dispatch, Ranking, Recipes, RefKind, Watcher};
use crate::tick::Budget;

/// With more changed areas than this in one round, all the chunks are reviewed.
const MOST_AREAS: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    /// Updates the reference counts of the chunks that enter or leave each moved watcher's range.
    /// The fields say how many watchers are left, and which layer of the first comes next.
    UpdateRefs { watchers_left: usize, layer: usize },
    /// Compares the chunks with the rules, in each area where those have changed.
    Review,
    /// Deletes or empties the chunks that are no longer needed.
    Evict,
    /// Adds the newly wanted chunks to the current order. This replaces the two phases below.
    RankNew,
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
    pub(super) positions: WatcherPositions,
    /// How many chunks have become wanted since the whole backlog was last ranked.
    wanted_since_ranking: usize,
    /// Whether this round handles a change of the rules, and has not finished evicting.
    reviewing: bool,
    /// The areas in which the rules, the zones, the keep-outs or the paint have changed since this
    /// round began.
    to_review: Vec<Rect>,
    /// The areas that this round has yet to review, and the search of the current one.
    in_review: Vec<Rect>,
    search: Option<ChunkSearch>,
    /// Whether the whole backlog must be ranked again.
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
            && self.to_review.is_empty()
            && !self.needs_ranking
    }

    /// Whether every chunk's reference counts and state are up to date.
    pub(crate) fn knows_what_is_pending(&self) -> bool {
        let decided =
            matches!(self.phase, Phase::Idle | Phase::RankNew | Phase::Rank { .. } | Phase::Recall);
        decided && self.moved.is_empty() && self.to_review.is_empty()
    }

    /// Whether a change of the rules is still being applied. Until then, a chunk may wrongly count
    /// as current, and a removed layer may still have batches.
    pub(crate) fn is_applying_rules(&self) -> bool {
        !self.to_review.is_empty() || self.reviewing
    }

    /// Whether a watcher has references to exactly the chunks that it asks for.
    pub(crate) fn has_updated(&self, handle: Handle, watcher: &Watcher) -> bool {
        !watcher.queued && self.moved.front() != Some(&handle)
    }

    pub(crate) fn make_room(&mut self, count: usize, watchers: usize) {
        reserve_heap(&mut self.ranking, count);
        // A watcher that moves during its own turn is in the list twice.
        self.moved.reserve((watchers + 1).saturating_sub(self.moved.len()));
    }

    pub(crate) fn note_moved(&mut self, handle: Handle, watcher: &mut Watcher) {
        watcher.leeway = Leeway::NOWHERE;
        if !std::mem::replace(&mut watcher.queued, true) {
            self.moved.push_back(handle);
        }
    }

    /// Has the next round check which chunks in an area are out of date.
    pub(crate) fn review(&mut self, area: Rect) {
        let contains = |known: &Rect| known.union(&area) == *known;
        if self.to_review.iter().any(contains) {
            return;
        }
        if area == Rect::WORLD || self.to_review.len() == MOST_AREAS {
            self.to_review.clear();
            self.to_review.push(Rect::WORLD);
        } else {
            self.to_review.push(area);
        }
    }

    /// Starts a round, if none is under way and one is needed.
    pub(crate) fn begin_round(&mut self) {
        if self.phase == Phase::Idle && !self.is_idle() {
            self.phase = Phase::UpdateRefs { watchers_left: self.moved.len(), layer: 0 };
            std::mem::swap(&mut self.to_review, &mut self.in_review);
            self.reviewing = !self.in_review.is_empty();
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
            Phase::UpdateRefs { watchers_left: 0, .. } => Phase::Review,
            Phase::UpdateRefs { watchers_left, layer } => {
                match self.next_change(layer, recipes, watchers, &mut cost) {
                    Some(layer) => Phase::UpdateRefs { watchers_left, layer: layer + 1 },
                    None => Phase::UpdateRefs { watchers_left: watchers_left - 1, layer: 0 },
                }
            }
            Phase::Review => match self.review_one(recipes, chunks) {
                Some(more) => {
                    cost += more;
                    Phase::Review
                }
                None => Phase::Evict,
            },
            Phase::Evict => match chunks.to_evict.pop() {
                Some(handle) => {
                    chunks.evict(handle);
                    cost += 3;
                    Phase::Evict
                }
                None => self.begin_ranking(chunks),
            },
            Phase::RankNew => match chunks.newly_wanted.pop() {
                Some(handle) => {
                    let chunk = chunks.all.get(handle).map(|chunk| (handle, chunk));
                    cost += self.positions.rank(chunk, recipes, &mut dispatch.order);
                    Phase::RankNew
                }
                None => Phase::Idle,
            },
            Phase::Rank { at } if at >= chunks.backlog.len() => Phase::Recall,
            Phase::Rank { at } => {
                let chunk = chunks.sift_backlog(at);
                cost += self.positions.rank(chunk, recipes, &mut self.ranking);
                Phase::Rank { at: at + usize::from(chunk.is_some()) }
            }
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

    /// Takes one step of the review, and returns its cost.
    fn review_one(&mut self, recipes: &Recipes, chunks: &mut ChunkTable) -> Option<usize> {
        let Some(found) = self.search.as_mut().and_then(|it| it.step(recipes, chunks)) else {
            let search = |area| ChunkSearch::new(area, Affects::NeighborsToo, recipes, chunks);
            self.search = self.in_review.pop().map(search);
            return self.search.is_some().then_some(recipes.by_layer.len());
        };
        let recipe_of =
            |handle| Some((handle, recipes.by_layer.get(chunks.all.get(handle)?.layer)?));
        let Some((handle, recipe)) = found.and_then(recipe_of) else { return Some(0) };
        chunks.review(handle, recipe);
        let is_plain = recipe.plan.layer.zone.is_any() && recipe.plan.thinnings.is_empty();
        Some(if is_plain { 3 } else { Budget::LONG_STEP })
    }

    /// Chooses how much to rank. Ranking the whole backlog once a quarter of it is new keeps the
    /// work in proportion to the chunks that become wanted.
    fn begin_ranking(&mut self, chunks: &mut ChunkTable) -> Phase {
        self.wanted_since_ranking += chunks.newly_wanted.len();
        let is_stale = 4 * self.wanted_since_ranking >= chunks.backlog.len();
        if !(is_stale || self.reviewing || self.needs_ranking) {
            return Phase::RankNew;
        }
        (self.reviewing, self.needs_ranking, self.wanted_since_ranking) = (false, false, 0);
        chunks.newly_wanted.clear();
        Phase::Rank { at: 0 }
    }

    /// Goes through the first moved watcher's layers, from the index `first` on. At one whose chunks
    /// differ, it starts the range change and returns that layer's index. If there is none, it
    /// finishes with the watcher.
    fn next_change(
        &mut self,
        first: usize,
        recipes: &Recipes,
        watchers: &mut Slab<Watcher>,
        cost: &mut usize,
    ) -> Option<usize> {
        let handle = self.moved[0];
        let watcher = watchers.get_mut(handle).expect("a watcher stays while it is listed");
        watcher.queued &= first > 0;
        let interest = watcher.interest.as_ref();
        let point = interest.map_or([0.0; 2], |interest| interest.region.rect().center());
        for (index, layer) in watcher.watched.iter_mut().enumerate().skip(first) {
            if layer.leeway().contains(point) {
                continue;
            }
            *cost += 1;
            let range = layer.next_range(interest, &recipes.by_layer);
            let is_same = |(old, new): (ChunkRange, _)| old.has_same_chunks(&new, &layer.lattice);
            if range != layer.range && !layer.range.zip(range).is_some_and(is_same) {
                *cost += self.start_change(layer, range, point);
                return Some(index);
            }
            layer.range = range;
        }

        watcher.watched.retain(|layer| layer.active || layer.range.is_some());
        if !watcher.queued {
            let cells = watcher.watched.iter().map(WatchedLayer::leeway);
            watcher.leeway = cells.fold(Leeway::EVERYWHERE, |all, one| all.intersection(&one));
            if watcher.interest.is_none() {
                watchers.remove(handle);
            }
        }
        self.moved.pop_front();
        None
    }

    /// Gives a layer of the watcher at `point` a new range, and returns the cost.
    fn start_change(
        &mut self,
        layer: &mut WatchedLayer,
        range: Option<ChunkRange>,
        point: [f64; 2],
    ) -> usize {
        self.change = Some(RangeChange::new(layer, range));
        let position = range.map(|_| point);
        let old = std::mem::replace(&mut layer.position, position);
        layer.range = range;
        // After a teleport, the jobs that are already queued must not go first.
        let side = f64::from(CHUNK) * layer.lattice.pitch(1);
        let is_near = |(old, new)| Rect::point(old).distance_squared(new) <= side * side;
        self.needs_ranking |= !old.zip(position).is_some_and(is_near);
        self.positions.replace(layer.handle, old, position)
    }
}
