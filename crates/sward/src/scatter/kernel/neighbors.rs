//! How far a chunk's cells are from the instances of another layer, which is grown to find out.

use super::columns::Columns;
use crate::math::rect::Rect;
use crate::scatter::lattice::{CHUNK, CHUNK_CELLS, ChunkKey, Footprint};
use crate::scatter::plan::OtherLayer;
use crate::scatter::recipe::Recipe;

/// Many chunks of a dense layer lie in one of a sparse one, and chunks come in rings around a viewer.
/// So this many are remembered, with no more than so many pivots in all.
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
    /// The last one used comes last.
    grown: Vec<(CacheKey, Vec<[f64; 2]>)>,
    /// The room for pivots in all of those.
    room: usize,
    /// For each cell of the chunk: its pivot, or NaN, and its least squared distance.
    cells: Vec<([f64; 2], f64)>,
}

impl Neighbors {
    /// Lowers each candidate's value to its squared distance from the other layer's nearest
    /// instance over the square of theirs, if that is 1 or less.
    #[inline(never)]
    pub(super) fn approach(
        &mut self,
        recipe: &Recipe,
        key: ChunkKey,
        OtherLayer { plan: other, distance }: &OtherLayer,
        candidates: &Columns,
        values: &mut [f32],
        grow: &mut GrowPivots<'_>,
    ) {
        let plan = &recipe.plan;
        let Some(rect) = plan.pivot_rect(key).padded(*distance).intersection(&Rect::WORLD) else {
            return;
        };
        let numbers = || {
            candidates.cell_tilt[..candidates.len].iter().map(|&cell| cell as usize % CHUNK_CELLS)
        };
        self.cells.clear();
        self.cells.resize(CHUNK_CELLS, ([f64::NAN; 2], f64::INFINITY));
        for (at, number) in numbers().enumerate() {
            self.cells[number].0 = candidates.pivot(&plan.lattice, key, at);
        }

        let theirs = recipe.as_authored(other.clone());
        let reach = distance + plan.jitter_reach();
        for their_key in
            theirs.cells_in(&rect).into_iter().flat_map(|cells| cells.chunks(other.lattice))
        {
            self.load(&theirs, their_key, grow);
            let Some((_, pivots)) = self.grown.last() else { continue };
            for &[x, z] in pivots.iter().filter(|pivot| rect.touches(&Rect::point(**pivot))) {
                let [first, last] =
                    Footprint::under(&plan.lattice, &Rect::point([x, z]).padded(reach)).corners();
                let [columns, rows] = [0, 1].map(|axis| {
                    (first[axis] - key[axis] * CHUNK).max(0)
                        ..(last[axis] - key[axis] * CHUNK + 1).min(CHUNK)
                });
                for row in rows.filter(|_| !columns.is_empty()) {
                    for (pivot, least) in &mut self.cells[(row * CHUNK + columns.start) as usize
                        ..(row * CHUNK + columns.end) as usize]
                    {
                        let squared =
                            (pivot[0] - x) * (pivot[0] - x) + (pivot[1] - z) * (pivot[1] - z);
                        *least = if squared < *least { squared } else { *least };
                    }
                }
            }
        }
        for (value, number) in values.iter_mut().zip(numbers()) {
            let (least, limit) = (self.cells[number].1, distance * distance);
            // Narrowing must not carry one that is too near onto the limit.
            if least < limit {
                *value = value.min(((least / limit) as f32).min(1f32.next_down()));
            } else if least == limit {
                *value = value.min(1.0);
            }
        }
    }

    /// Makes a chunk the last of those that are remembered.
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
