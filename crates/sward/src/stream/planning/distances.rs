//! Finds the distance from a chunk to its nearest watcher, so that near chunks grow first.

use crate::base::{Handle, Slab};
use crate::math::Rect;
use crate::stream::Watcher;

/// For each layer, by its index, the positions of its watchers, sorted by X.
#[derive(Default)]
pub(crate) struct WatcherPositions(Vec<Vec<[f64; 2]>>);

impl WatcherPositions {
    /// Collects the watchers' current positions, and returns the cost.
    pub(crate) fn gather(&mut self, layers: usize, watchers: &Slab<Watcher>) -> usize {
        self.0.resize_with(layers, Vec::new);
        self.0.iter_mut().for_each(Vec::clear);
        for (_, Watcher { interest, watched, .. }) in watchers.iter() {
            let Some(interest) = interest else { continue };
            for layer in watched.iter().filter(|layer| layer.active) {
                self.0[layer.handle.index as usize].push(interest.region.rect().center());
            }
        }
        self.0.iter_mut().for_each(|all| all.sort_unstable_by(|a, b| a[0].total_cmp(&b[0])));
        watchers.len()
    }

    /// Returns the squared distance from a rectangle to a layer's nearest watcher, and the cost of
    /// the search.
    pub(crate) fn nearest(&self, layer: Handle, rect: &Rect) -> (f64, usize) {
        let positions = self.0.get(layer.index as usize).map_or(&[][..], Vec::as_slice);
        let (left, right) =
            positions.split_at(positions.partition_point(|position| position[0] < rect.min[0]));
        let (mut left, mut right) = (left.iter().rev(), right.iter());
        let (mut nearest, mut tried) = (f64::INFINITY, 0);
        // Search outward in both directions, until the gap along X alone is too wide.
        loop {
            let could_win = |position: &&[f64; 2]| rect.gap(0, position[0]) < nearest.sqrt();
            let next = [left.next().filter(could_win), right.next().filter(could_win)];
            if next == [None, None] {
                return (nearest, tried / 8);
            }
            let gaps = next.into_iter().flatten().map(|&position| rect.distance_squared(position));
            (nearest, tried) = (gaps.fold(nearest, f64::min), tried + 2);
        }
    }
}
