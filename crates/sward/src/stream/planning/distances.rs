//! Finds the distance from a chunk to its nearest watcher, so that near chunks grow first.

use std::cmp::Reverse;

use crate::base::Handle;
use crate::math::Rect;
use crate::stream::{Chunk, Ranking, Recipes};

/// For each layer, by its index, the positions at which its watchers last changed their chunks,
/// sorted by X and then by Z.
#[derive(Default)]
pub(crate) struct WatcherPositions(Vec<Vec<[f64; 2]>>);

impl WatcherPositions {
    /// Replaces one position of a layer with another. `None` stands for a watcher that comes or
    /// goes. Returns the cost.
    pub(crate) fn replace(
        &mut self,
        layer: Handle,
        old: Option<[f64; 2]>,
        new: Option<[f64; 2]>,
    ) -> usize {
        self.0.resize_with(self.0.len().max(layer.index as usize + 1), Vec::new);
        let all = &mut self.0[layer.index as usize];
        let index = |position: [f64; 2]| all.partition_point(|other| *other < position);
        let (from, to) = (old.map_or(all.len(), index), new.map_or(all.len(), index));
        if old.is_none() {
            all.push([0.0; 2]);
        }
        // Only the positions between the two places move.
        let to = to - usize::from(from < to);
        match from < to {
            true => all.copy_within(from + 1..=to, from),
            false => all.copy_within(to..from, to + 1),
        }
        match new {
            Some(position) => all[to] = position,
            None => _ = all.pop(),
        }
        1 + from.abs_diff(to) / 256
    }

    pub(super) fn of(&self, layer: Handle) -> &[[f64; 2]] {
        self.0.get(layer.index as usize).map_or(&[], Vec::as_slice)
    }

    pub(super) fn count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// Adds a chunk to a ranking if it is pending, and returns the cost.
    pub(super) fn rank(
        &self,
        chunk: Option<(Handle, &Chunk)>,
        recipes: &Recipes,
        ranking: &mut Ranking,
    ) -> usize {
        let Some((handle, chunk)) = chunk.filter(|(_, chunk)| chunk.is_pending()) else { return 0 };
        let Some(recipe) = recipes.by_layer.get(chunk.layer) else { return 0 };
        let (nearest, cost) = self.nearest(chunk.layer, &recipe.plan.lattice.chunk_rect(chunk.key));
        ranking.push(Reverse(((nearest as f32).to_bits(), handle)));
        cost
    }

    /// Returns the squared distance from a rectangle to a layer's nearest watcher, and the cost of
    /// the search.
    fn nearest(&self, layer: Handle, rect: &Rect) -> (f64, usize) {
        let positions = self.of(layer);
        let (left, right) =
            positions.split_at(positions.partition_point(|position| position[0] < rect.min[0]));
        let (mut left, mut right) = (left.iter().rev(), right.iter());
        let (mut nearest, mut tried) = (f64::INFINITY, 0);
        // Search outward in both directions, until the gap along X alone is too wide.
        loop {
            let could_win = |position: &&[f64; 2]| rect.gap(0, position[0]).powi(2) < nearest;
            let next = [left.next().filter(could_win), right.next().filter(could_win)];
            if next == [None, None] {
                return (nearest, tried / 8);
            }
            let gaps = next.into_iter().flatten().map(|&position| rect.distance_squared(position));
            (nearest, tried) = (gaps.fold(nearest, f64::min), tried + 2);
        }
    }
}
