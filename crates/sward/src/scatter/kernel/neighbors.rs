//! Measures how far a chunk's cells are from the instances of another layer, for `avoid` and
//! `near`. It has to grow that layer's chunks to do so. It measures from the outlines of a placed
//! group or a row in the same way.

use super::Columns;
use crate::math::{GROUP, Lanes, Points, Rect, lesser, vectorized};
use crate::scatter::{CHUNK_CELLS, ChunkKey, FieldAccess, OtherGroup, OtherLayer, Recipe};

/// The size of the cache, in chunks and in pivots. Many chunks of a dense layer lie inside one
/// chunk of a sparse layer, and chunks are grown in rings around a viewer, so the same chunks are
/// needed again and again.
const MOST_CHUNKS: usize = 256;
const MOST_PIVOTS: usize = 32 * CHUNK_CELLS;

/// Cached pivots are searched in runs of this many. Consecutive instances are close together, so a
/// run's bounding rectangle is small.
const RUN: usize = 16;

/// Grows a chunk, and appends the world X and Z of each instance that it shows to a list.
pub(super) type GrowPivots<'a> =
    dyn FnMut(&Recipe, ChunkKey, &mut FieldAccess, &mut Vec<[f64; 2]>) + 'a;

/// How a kernel gets at what lies around its chunk.
pub(super) struct Surroundings<'a> {
    pub(super) fields: &'a mut FieldAccess,
    pub(super) grow_other: &'a mut GrowPivots<'a>,
}

/// Everything that the pivots of another layer's chunk depend on.
#[derive(PartialEq)]
struct CacheKey {
    rules: u64,
    chunk: ChunkKey,
    authored_ground: u64,
}

/// The pivots of another layer's chunk, and the bounding rectangle of each [`RUN`] of them.
#[derive(Default)]
struct CachedChunk {
    pivots: Vec<[f64; 2]>,
    runs: Vec<Rect>,
}

/// The candidates from which distances are measured, and the layer and chunk that they belong to.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub(super) recipe: &'a Recipe,
    pub(super) key: ChunkKey,
    pub(super) candidates: &'a Columns,
}

/// A group of consecutive candidates.
#[repr(C, align(64))]
struct Searchers {
    pivots: Points,
    /// For each one, the least squared distance that has been found so far.
    least: [f64; GROUP],
    /// No instance outside this rectangle is within the rule's distance of any of them.
    area: Rect,
}

impl Searchers {
    #[inline(always)]
    fn search(&mut self, chunk: &CachedChunk) {
        let Self { pivots: [across, along], least, area } = self;
        let runs = chunk.pivots.chunks(RUN).zip(&chunk.runs);
        for (run, _) in runs.filter(|(_, rect)| rect.touches(area)) {
            // Whether a pivot is inside is hard to predict, so it is not decided by a branch.
            let mut inside = 0u32;
            for (index, &[x, z]) in run.iter().enumerate() {
                let along_x = (area.min[0] <= x) & (x <= area.max[0]);
                inside |= u32::from(along_x & (area.min[1] <= z) & (z <= area.max[1])) << index;
            }
            while inside != 0 {
                let [x, z] = run[inside.trailing_zeros() as usize];
                inside &= inside - 1;
                for at in 0..GROUP {
                    let (dx, dz) = (across[at] - x, along[at] - z);
                    least[at] = lesser(dx * dx + dz * dz, least[at]);
                }
            }
        }
    }

    /// Lowers each value to the nearest squared distance divided by `limit`, if that is at most 1.
    #[inline(always)]
    fn lower(&self, limit: f64, values: &mut [f32; GROUP]) {
        for (value, &least) in values.iter_mut().zip(&self.least) {
            // Rounding to `f32` must not move a cell that is too near onto the limit.
            let too_near = ((least / limit) as f32).min(1f32.next_down());
            let found = if least < limit { too_near } else { 1.0 };
            *value = if least <= limit && found < *value { found } else { *value };
        }
    }
}

/// A cache of the pivots of other layers' chunks, and scratch memory for measuring distances to them.
#[derive(Default)]
pub(super) struct Neighbors {
    /// The most recently used chunk is last.
    grown: Vec<(CacheKey, CachedChunk)>,
    /// The total capacity of the cached lists of pivots.
    room: usize,
    groups: Vec<Searchers>,
}

impl Neighbors {
    /// Prepares for measuring from a list of candidates.
    #[inline(always)]
    fn list<L: Lanes>(
        &mut self,
        lanes: L,
        Search { recipe, key, candidates }: Search<'_>,
        distance: f64,
    ) {
        const ROUNDING: f64 = 1e-6;
        self.groups.clear();
        for start in (0..candidates.len).step_by(GROUP) {
            let (pivots, rect) = candidates.points(lanes, &recipe.plan.lattice, key, start);
            let area = rect.padded(distance + ROUNDING);
            self.groups.push(Searchers { pivots, least: [f64::INFINITY; GROUP], area });
        }
    }

    /// For each candidate, computes the squared distance to the other layer's nearest instance,
    /// divided by the square of the rule's distance. If that is at most 1 and less than the
    /// candidate's entry in `values`, it replaces the entry.
    #[inline(never)]
    pub(super) fn approach<L: Lanes>(
        &mut self,
        lanes: L,
        search: Search<'_>,
        OtherLayer { plan: other, distance }: &OtherLayer,
        values: &mut [f32],
        around: &mut Surroundings<'_>,
    ) {
        vectorized!(lanes, self.list(lanes, search, *distance));
        let whole = self.groups.iter().map(|group| group.area).reduce(|a, b| a.union(&b));
        let Some(whole) = whole.and_then(|rect| rect.intersection(&Rect::WORLD)) else { return };
        let theirs = search.recipe.as_authored(other.clone());
        let Some(footprint) = theirs.cells_in(&whole) else { return };
        for their_key in footprint.chunks(other.lattice) {
            self.load(&theirs, their_key, around);
            let Some((_, chunk)) = self.grown.last() else { continue };
            for group in &mut self.groups {
                vectorized!(lanes, group.search(chunk));
            }
        }
        for (group, values) in self.groups.iter().zip(values.as_chunks_mut().0) {
            vectorized!(lanes, group.lower(distance * distance, values));
        }
    }

    /// Does the same for the nearest outline of a placed group or a row.
    #[inline(never)]
    pub(super) fn approach_outlines<L: Lanes>(
        &mut self,
        lanes: L,
        search: Search<'_>,
        OtherGroup { outlines, distance, .. }: &OtherGroup,
        values: &mut [f32],
    ) {
        // Most chunks are far from any.
        let (pivots, mut is_listed) = (search.recipe.plan.pivot_rect(search.key), false);
        outlines.visit(&pivots.padded(*distance), |outline| {
            if !std::mem::replace(&mut is_listed, true) {
                vectorized!(lanes, self.list(lanes, search, *distance));
            }
            let bounds = outline.bounds();
            for group in self.groups.iter_mut().filter(|group| group.area.touches(&bounds)) {
                vectorized!(lanes, outline.approach(&group.pivots, &mut group.least));
            }
        });
        // With a distance of 0, a cell inside an outline must still count as too near.
        let limit = distance.max(1e-9) * distance.max(1e-9);
        for (group, values) in
            self.groups.iter().zip(values.as_chunks_mut().0).filter(|_| is_listed)
        {
            vectorized!(lanes, group.lower(limit, values));
        }
    }

    /// Makes a chunk the last entry of the cache, and grows it first if it is not cached.
    fn load(&mut self, recipe: &Recipe, key: ChunkKey, around: &mut Surroundings<'_>) {
        let (rules, authored_ground) = (recipe.fingerprint(key), recipe.ground.authored_stamp());
        let name = CacheKey { rules, chunk: key, authored_ground };
        if let Some(at) = self.grown.iter().rposition(|(known, _)| *known == name) {
            return self.grown[at..].rotate_left(1);
        }
        let mut chunk = CachedChunk::default();
        while self.grown.len() >= MOST_CHUNKS || self.room > MOST_PIVOTS {
            chunk = self.grown.remove(0).1;
            self.room -= chunk.pivots.capacity();
        }
        let CachedChunk { pivots, runs } = &mut chunk;
        pivots.clear();
        (around.grow_other)(recipe, key, around.fields, pivots);
        if around.fields.is_incomplete() {
            return;
        }
        runs.clear();
        runs.extend(pivots.chunks(RUN).map(|run| Rect::around(run.iter().copied())));
        self.room += pivots.capacity();
        self.grown.push((name, chunk));
    }
}
