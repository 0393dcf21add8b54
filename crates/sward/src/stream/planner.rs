//! Works out which chunks to grow, drop or redo, and in what order, in steps that a tick can stop
//! between.
//!
//! A round goes through its phases in order. Changes that come during one wait for the next, and
//! meanwhile jobs are handed out in the last round's order, so nothing starves.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;

use super::chunks::Chunks;
use super::dispatch::Dispatch;
use super::foci::Foci;
use super::live_rules::LiveRules;
use super::state::RefKind;
use super::watchers::{Reach, Watcher};
use crate::base::slab::{Handle, Slab};
use crate::scatter::lattice::Lattice;
use crate::tick::budget::Budget;

/// Slots by their distance from the nearest watcher, squared, as the bits of an `f32`.
pub(super) type Ranking = BinaryHeap<Reverse<(u32, Handle)>>;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    /// Moves watchers' holds: how many watchers are left, and the first one's next cover.
    Cover {
        watchers_left: usize,
        cover: usize,
    },
    /// Holds each slot against changed rules.
    Review {
        slot: usize,
    },
    Evict,
    /// Orders the backlog.
    Rank {
        at: usize,
    },
    /// Takes back the jobs that no worker has begun, since the new order covers them.
    Recall,
}

#[derive(Default)]
pub(super) struct Planner {
    phase: Phase,
    moved: VecDeque<Handle>,
    shift: Option<Shift>,
    ranking: Ranking,
    foci: Foci,
    /// Whether this round answers a change of rules, and has not yet evicted.
    reviewing: bool,
    pub(super) review_due: bool,
    pub(super) rank_due: bool,
}

/// One cover on its way from one reach to another: first the new columns, then the old.
struct Shift {
    layer: Handle,
    lattice: Lattice,
    from: Option<Reach>,
    to: Option<Reach>,
    columns_to_gain: Range<i32>,
    columns_to_lose: Range<i32>,
}

impl Shift {
    fn new(layer: Handle, lattice: Lattice, from: Option<Reach>, to: Option<Reach>) -> Self {
        let columns = |reach: Option<Reach>| reach.map_or(0..0, |reach| reach.columns());
        Self {
            layer,
            lattice,
            from,
            to,
            columns_to_gain: columns(to),
            columns_to_lose: columns(from),
        }
    }

    /// Does one column, and returns its cost.
    fn step(&mut self, chunks: &mut Chunks) -> Option<usize> {
        let gaining = !self.columns_to_gain.is_empty();
        let column = self.columns_to_gain.next().or_else(|| self.columns_to_lose.next())?;
        let mut cost = 1;
        for kind in [RefKind::Kept, RefKind::Wanted] {
            let rows = |reach: Option<Reach>| {
                reach.map_or(0..0, |reach| reach.rows(kind, &self.lattice, column))
            };
            let (old, new) = (rows(self.from), rows(self.to));
            let (these, not) = if gaining { (new, old) } else { (old, new) };
            for row in
                (these.start..these.end.min(not.start)).chain(these.start.max(not.end)..these.end)
            {
                let change = if gaining { Chunks::add_ref } else { Chunks::drop_ref };
                change(chunks, self.layer, [column, row], kind);
                cost += 1;
            }
        }
        Some(cost)
    }
}

impl Planner {
    pub(super) fn is_idle(&self) -> bool {
        self.phase == Phase::Idle && self.moved.is_empty() && !self.review_due && !self.rank_due
    }

    /// Whether every slot already knows if it is wanted and current.
    pub(super) fn knows_what_is_pending(&self) -> bool {
        let decided = matches!(self.phase, Phase::Idle | Phase::Rank { .. } | Phase::Recall);
        decided && self.moved.is_empty() && !self.review_due
    }

    /// Whether a slot may still pass for current, or a removed layer still have batches.
    pub(super) fn is_applying_rules(&self) -> bool {
        self.review_due || self.reviewing
    }

    /// Whether a watcher holds the chunks that it asks for.
    pub(super) fn has_served(&self, handle: Handle, watcher: &Watcher) -> bool {
        !watcher.queued && self.moved.front() != Some(&handle)
    }

    pub(super) fn make_room(&mut self, slots: usize, watchers: usize) {
        self.ranking.reserve(slots.saturating_sub(self.ranking.len()));
        // A watcher that moves during its own turn is in the list twice.
        self.moved.reserve((watchers + 1).saturating_sub(self.moved.len()));
    }

    pub(super) fn note_moved(&mut self, handle: Handle, watcher: &mut Watcher) {
        if !std::mem::replace(&mut watcher.queued, true) {
            self.moved.push_back(handle);
        }
    }

    /// Starts a round, if none is under way and one is needed.
    pub(super) fn begin_round(&mut self) {
        if self.phase == Phase::Idle && !self.is_idle() {
            self.phase = Phase::Cover { watchers_left: self.moved.len(), cover: 0 };
            self.reviewing = std::mem::take(&mut self.review_due);
        }
    }

    /// Takes one step of the round, and returns its cost.
    pub(super) fn step(
        &mut self,
        rules: &LiveRules,
        watchers: &mut Slab<Watcher>,
        chunks: &mut Chunks,
        dispatch: &mut Dispatch,
    ) -> Option<usize> {
        if let Some(cost) = self.shift.as_mut().and_then(|shift| shift.step(chunks)) {
            return Some(cost);
        }
        self.shift = None;
        let mut cost = 1;
        self.phase = match self.phase {
            Phase::Idle => return None,
            Phase::Cover { watchers_left: 0, .. } if self.reviewing => Phase::Review { slot: 0 },
            Phase::Cover { watchers_left: 0, .. } => Phase::Evict,
            Phase::Cover { watchers_left, cover } => {
                match self.next_cover(cover, rules, watchers) {
                    true => Phase::Cover { watchers_left, cover: cover + 1 },
                    false => Phase::Cover { watchers_left: watchers_left - 1, cover: 0 },
                }
            }
            Phase::Review { slot } if slot >= chunks.slots.end() => Phase::Evict,
            Phase::Review { slot: index } => {
                if let Some((handle, slot)) = chunks.slots.at(index)
                    && let Some(recipe) = rules.recipes.get(slot.layer)
                {
                    let is_plain =
                        recipe.plan.layer.zone.is_any() && recipe.plan.thinnings.is_empty();
                    cost += if is_plain { 3 } else { Budget::LONG_STEP };
                    chunks.review(handle, recipe);
                }
                Phase::Review { slot: index + 1 }
            }
            Phase::Evict => match chunks.doubtful.pop() {
                Some(handle) => {
                    chunks.evict(handle);
                    cost += 3;
                    Phase::Evict
                }
                None => {
                    (self.reviewing, self.rank_due) = (false, false);
                    if !chunks.backlog.is_empty() {
                        cost += self.foci.gather(rules.recipes.end(), watchers);
                    }
                    Phase::Rank { at: 0 }
                }
            },
            Phase::Rank { at } if at >= chunks.backlog.len() => Phase::Recall,
            Phase::Rank { at } => match chunks.sift_backlog(at) {
                Some((handle, slot)) => {
                    if slot.is_pending()
                        && let Some(recipe) = rules.recipes.get(slot.layer)
                    {
                        let rect = recipe.plan.lattice.chunk_rect(slot.key);
                        let (nearest, search_cost) = self.foci.nearest(slot.layer, &rect);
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

    /// Begins to shift one cover of the first moved watcher. If it has no more, finishes with the
    /// watcher and returns false.
    fn next_cover(
        &mut self,
        index: usize,
        rules: &LiveRules,
        watchers: &mut Slab<Watcher>,
    ) -> bool {
        let handle = self.moved[0];
        let watcher = watchers.get_mut(handle).expect("a watcher stays while it is listed");
        watcher.queued &= index > 0;
        if let Some(cover) = watcher.covers.get_mut(index) {
            let asked = watcher.interest.as_ref().zip(rules.recipes.get(cover.layer));
            let reach = asked.filter(|_| cover.active).and_then(|(interest, r)| interest.reach(r));
            if reach != cover.held {
                self.shift = Some(Shift::new(cover.layer, cover.lattice, cover.held, reach));
                cover.held = reach;
            }
            return true;
        }
        watcher.covers.retain(|cover| cover.active || cover.held.is_some());
        if watcher.interest.is_none() && !watcher.queued {
            watchers.remove(handle);
        }
        self.moved.pop_front();
        false
    }
}
