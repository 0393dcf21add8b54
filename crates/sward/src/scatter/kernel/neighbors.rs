//! Measures how far a chunk's cells are from the instances of another layer, for `avoid` and
//! `near`. It has to grow that layer's chunks to do so.

use super::{ChunkPart, Columns};
use crate::math::Rect;
use crate::scatter::{CHUNK, CHUNK_CELLS, ChunkKey, Footprint, OtherLayer, Recipe};

/// The size of the cache, in chunks and in pivots. Many chunks of a dense layer lie inside one
/// chunk of a sparse layer, and chunks are grown in rings around a viewer, so the same chunks are
/// needed again and again.
const MOST_CHUNKS: usize = 256;
const MOST_PIVOTS: usize = 32 * CHUNK_CELLS;

/// Grows a chunk, and appends the world X and Z of each instance that it shows to a list.
pub(super) type GrowPivots<'a> = dyn FnMut(&Recipe, ChunkKey, &mut Vec<[f64; 2]>) + 'a;

/// Everything that the pivots of another layer's chunk depend on.
#[derive(PartialEq)]
struct CacheKey {
    rules: u64,
    chunk: ChunkKey,
    authored_ground: u64,
}

/// A cache of the pivots of other layers' chunks, and scratch memory for measuring distances to them.
#[derive(Default)]
pub(super) struct Neighbors {
    /// The cached chunks with their pivots. The most recently used one is last.
    grown: Vec<(CacheKey, Vec<[f64; 2]>)>,
    /// The total capacity of the cached lists of pivots.
    room: usize,
    /// For each cell of the chunk: its pivot, or NaN if it is no candidate, and the least squared
    /// distance found so far.
    cells: Vec<([f64; 2], f64)>,
}

impl Neighbors {
    /// For each candidate, computes the squared distance to the other layer's nearest instance,
    /// divided by the square of the rule's distance. If that is at most 1 and less than the
    /// candidate's entry in `values`, it replaces the entry.
    #[inline(never)]
    pub(super) fn approach(
        &mut self,
        recipe: &Recipe,
        part: &ChunkPart,
        OtherLayer { plan: other, distance }: &OtherLayer,
        candidates: &Columns,
        values: &mut [f32],
        grow: &mut GrowPivots<'_>,
    ) {
        let (plan, key) = (&recipe.plan, part.key);
        let Some(rect) = part.pivots.padded(*distance).intersection(&Rect::WORLD) else {
            return;
        };
        self.cells.clear();
        self.cells.resize(CHUNK_CELLS, ([f64::NAN; 2], f64::INFINITY));
        for (at, number) in candidates.numbers().enumerate() {
            self.cells[number].0 = candidates.pivot(&plan.lattice, key, at);
        }

        let theirs = recipe.as_authored(other.clone());
        let reach = distance + plan.jitter_reach();
        let footprint = theirs.cells_in(&rect);
        for their_key in footprint.into_iter().flat_map(|cells| cells.chunks(other.lattice)) {
            self.load(&theirs, their_key, grow);
            let Some((_, pivots)) = self.grown.last() else { continue };
            let (cell_rows, _) = self.cells.as_chunks_mut::<{ CHUNK as usize }>();
            for &[x, z] in pivots.iter().filter(|pivot| rect.touches(&Rect::point(**pivot))) {
                let [first, last] =
                    Footprint::under(&plan.lattice, &Rect::point([x, z]).padded(reach)).corners();
                let [columns, rows] = [0, 1].map(|axis| {
                    (first[axis] - key[axis] * CHUNK).max(0) as usize
                        ..(last[axis] - key[axis] * CHUNK + 1).clamp(0, CHUNK) as usize
                });
                if columns.is_empty() || rows.is_empty() {
                    continue;
                }
                for row in &mut cell_rows[rows] {
                    for (pivot, least) in &mut row[columns.clone()] {
                        let squared =
                            (pivot[0] - x) * (pivot[0] - x) + (pivot[1] - z) * (pivot[1] - z);
                        *least = if squared < *least { squared } else { *least };
                    }
                }
            }
        }
        for (value, number) in values.iter_mut().zip(candidates.numbers()) {
            let (least, limit) = (self.cells[number].1, distance * distance);
            // Rounding to `f32` must not move a cell that is too near onto the limit.
            if least < limit {
                *value = value.min(((least / limit) as f32).min(1f32.next_down()));
            } else if least == limit {
                *value = value.min(1.0);
            }
        }
    }

    /// Makes a chunk the last entry of the cache, and grows it first if it is not cached.
    fn load(&mut self, recipe: &Recipe, key: ChunkKey, grow: &mut GrowPivots<'_>) {
        let (rules, authored_ground) = (recipe.fingerprint(key), recipe.ground.authored_stamp());
        let name = CacheKey { rules, chunk: key, authored_ground };
        if let Some(at) = self.grown.iter().rposition(|(known, _)| *known == name) {
            return self.grown[at..].rotate_left(1);
        }
        let mut pivots = Vec::new();
        while self.grown.len() >= MOST_CHUNKS || self.room > MOST_PIVOTS {
            pivots = self.grown.remove(0).1;
            self.room -= pivots.capacity();
        }
        pivots.clear();
        grow(recipe, key, &mut pivots);
        self.room += pivots.capacity();
        self.grown.push((name, pivots));
    }
}
