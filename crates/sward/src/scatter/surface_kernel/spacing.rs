//! Keeps a distance between the hits of a layer that avoids itself, by the same two rounds of Luby's
//! algorithm as on the ground. The result depends only on the hits within three times the distance, so
//! those of the neighboring chunks are found too.

use super::casting::Hit;
use crate::math::{Lanes, Scalar};
use crate::scatter::surfaces::lattice::{CHUNK_STEPS, CubeKey, id_halves};
use crate::scatter::{LayerSeed, Purpose};

/// The most cells along one side of the grid in which neighbors are looked up.
const MOST_CELLS: i32 = 24;
const NONE: u32 = u32::MAX;

struct Contender {
    /// From the corner of the chunk that is being grown.
    steps: [i32; 3],
    /// The random priority, and then the id.
    strength: (i32, [i32; 2]),
    /// The previous contender in the same cell of the grid.
    previous: u32,
}

#[derive(Default)]
pub(super) struct Contest {
    /// Those of the chunk itself come first.
    contenders: Vec<Contender>,
    grid: Vec<u32>,
    /// Each pair that is too close, with the weaker one first.
    threats: Vec<[u32; 2]>,
    running: [Vec<bool>; 2],
}

impl Contest {
    pub(super) fn clear(&mut self) {
        self.contenders.clear();
    }

    /// The lowest and the highest steps of the contenders so far, widened by some steps.
    pub(super) fn extent(&self, more: i32) -> [[i32; 3]; 2] {
        let along = |axis: usize| self.contenders.iter().map(move |one| one.steps[axis]);
        [
            [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0) - more),
            [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0) + more),
        ]
    }

    /// Adds those hits of the chunk `key` that lie between two corners, measured from the chunk `home`.
    pub(super) fn enter(
        &mut self,
        seed: LayerSeed,
        [key, home]: [CubeKey; 2],
        hits: &[Hit],
        [low, high]: [[i32; 3]; 2],
    ) {
        for hit in hits {
            let steps = [0, 1, 2].map(|at| hit.steps[at] + (key[at] - home[at]) * CHUNK_STEPS);
            if (0..3).all(|axis| low[axis] <= steps[axis] && steps[axis] <= high[axis]) {
                let id = id_halves(key, Scalar.int(hit.local.0 as i32));
                let priority = seed.finish(seed.begin(id)).share(Purpose::Priority).get();
                let strength = (priority, id.map(|half| half.get()));
                self.contenders.push(Contender { steps, strength, previous: NONE });
            }
        }
    }

    /// Says of each contender whether it is kept. No two that are kept are within `steps` of each other.
    pub(super) fn decide(&mut self, steps: i32) -> &[bool] {
        self.find_threats(steps);
        let [before, after] = &mut self.running;
        after.clear();
        after.resize(self.contenders.len(), true);
        // Those that are certainly kept, then those that may be, and then those that are.
        for _ in 0..3 {
            before.clone_from(after);
            after.fill(true);
            for &[weaker, stronger] in &self.threats {
                after[weaker as usize] &= !before[stronger as usize];
            }
        }
        after
    }

    fn find_threats(&mut self, steps: i32) {
        let [low, high] = self.extent(steps);
        let widest = (0..3).map(|axis| high[axis] - low[axis]).max().unwrap_or(0);
        let side = (widest / MOST_CELLS + 1).max(steps);
        let Self { contenders, grid, threats, .. } = self;
        grid.clear();
        grid.resize(MOST_CELLS.pow(3) as usize, NONE);
        threats.clear();
        let index = |[x, y, z]: [i32; 3]| ((x * MOST_CELLS + y) * MOST_CELLS + z) as usize;
        for number in 0..contenders.len() as u32 {
            let Contender { steps: own, strength, .. } = contenders[number as usize];
            let [first, cell, last] =
                [-steps, 0, steps].map(|by| [0, 1, 2].map(|at| (own[at] + by - low[at]) / side));
            for x in first[0]..=last[0] {
                for y in first[1]..=last[1] {
                    for &newest in &grid[index([x, y, first[2]])..=index([x, y, last[2]])] {
                        let mut at = newest;
                        while let Some(other) = contenders.get(at as usize) {
                            let gaps =
                                [0, 1, 2].map(|axis| i64::from(other.steps[axis] - own[axis]));
                            if gaps.iter().map(|gap| gap * gap).sum::<i64>()
                                < i64::from(steps).pow(2)
                            {
                                threats.push(if strength < other.strength {
                                    [number, at]
                                } else {
                                    [at, number]
                                });
                            }
                            at = other.previous;
                        }
                    }
                }
            }
            contenders[number as usize].previous =
                std::mem::replace(&mut grid[index(cell)], number);
        }
    }
}
