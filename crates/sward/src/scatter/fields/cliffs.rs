//! The distance to the nearest cliff, for the samples that have a higher cliff within reach.
//!
//! A cliff is a quad that is steep enough, and its height is that of its middle. So the rim of a
//! plateau is above its cliff, and is no foot.

use super::distances::to_seeds;
use super::spec::{FieldLayout, MOST, field_slack};
use super::steps::pause;
use crate::Ground;
use crate::ground::Side;
use crate::math::Block;

const NO_CLIFF: f32 = f32::NEG_INFINITY;
/// How many samples of a row are searched from together.
const RUN: usize = 8;

/// Returns the distances of a tile's samples. `block` is the tile with its margin.
pub(super) async fn distances(
    ground: &Ground,
    steepness: f32,
    layout: &FieldLayout,
    block: Block,
) -> Vec<i16> {
    let (spacing, [columns, _]) = (ground.def().spacing, layout.size_within(block));
    let (tops, seeds) = cliff_tops(ground, steepness, block).await;
    let mut distances = to_seeds(&seeds, layout, block, spacing).await;
    // The search looks a little farther than the rule, so that interpolated distances end it.
    let reach = layout.spec.reach() + 0.4 * field_slack(ground);
    let (cliffs, within) =
        (Pyramid::new(tops, spacing, reach).await, (reach / layout.unit()) as i16);

    let (mut heights, mut witness) = (vec![0.0; columns], None);
    for (distances, row) in distances.chunks_mut(columns).zip(layout.margin[1]..) {
        let first = [block.first[0] + layout.margin[0] as i32, block.first[1] + row as i32];
        ground.read(Side::Authored, Block { first, size: [columns, 1] }, &mut heights);
        let runs = distances.chunks_mut(RUN).zip(heights.chunks(RUN));
        for ((distances, heights), first) in runs.zip((layout.margin[0]..).step_by(RUN)) {
            let search = |columns, height| CliffSearch { cliffs: &cliffs, columns, row, height };
            let mut may_have_any = None;
            for ((distance, &height), column) in distances.iter_mut().zip(heights).zip(first..) {
                // The cliff that was found for the last sample usually does for this one. Above all the
                // cliffs, one search rules out a whole run.
                let own = search([column; 2], height);
                let is_foot = *distance <= within
                    && (witness.is_some_and(|node| own.may_have(0, node))
                        || *may_have_any.get_or_insert_with(|| {
                            let lowest = heights.iter().copied().fold(f32::INFINITY, f32::min);
                            search([first, first + RUN - 1], lowest).find().is_some()
                        }) && own.find().inspect(|&node| witness = Some(node)).is_some());
                *distance = if is_foot { *distance } else { MOST };
            }
            if first % 256 < RUN {
                pause().await;
            }
        }
        pause().await;
    }
    distances
}

/// For each sample, returns the height of the highest cliff that it is a corner of, and whether there
/// is one.
async fn cliff_tops(ground: &Ground, steepness: f32, block: Block) -> (Level, Vec<bool>) {
    let [width, height] = block.size;
    let per_span = ground.def().spacing.map(|meters| (0.5 / meters) as f32);
    let (mut tops, mut seeds) =
        (Vec::with_capacity(block.area()), Vec::with_capacity(block.area()));
    // The quads above and below a row of samples, with one that is no cliff at each end.
    let (mut above, mut below) = (vec![NO_CLIFF; width + 1], vec![NO_CLIFF; width + 1]);
    let mut heights = vec![0.0; 2 * width];
    for row in 0..height {
        let first = [block.first[0], block.first[1] + row as i32];
        ground.read(Side::Authored, Block { first, size: [width, 2] }, &mut heights);
        let (near, far) = heights.split_at(width);
        let quads = near.array_windows().zip(far.array_windows());
        for (top, (&[a, b], &[c, d])) in below[1..].iter_mut().zip(quads) {
            let (x, z) = (((b - a) + (d - c)) * per_span[0], ((c - a) + (d - b)) * per_span[1]);
            *top = if x * x + z * z >= steepness { 0.25 * ((a + b) + (c + d)) } else { NO_CLIFF };
        }
        let corners = above.array_windows().zip(below.array_windows());
        tops.extend(corners.map(|(&[a, b], &[c, d])| highest([a, b, c, d])));
        seeds.extend(tops[row * width..].iter().map(|&top| top > NO_CLIFF));
        std::mem::swap(&mut above, &mut below);
        pause().await;
    }
    (Level { size: block.size, tops }, seeds)
}

#[inline(always)]
fn highest(tops: [f32; 4]) -> f32 {
    let higher = |a: f32, b: f32| if a > b { a } else { b };
    higher(higher(tops[0], tops[1]), higher(tops[2], tops[3]))
}

/// The highest cliff in each square of samples, for one size of square.
struct Level {
    size: [usize; 2],
    tops: Vec<f32>,
}

impl Level {
    fn row(&self, row: usize) -> &[f32] {
        &self.tops[row * self.size[0]..][..self.size[0]]
    }

    #[inline(always)]
    fn get(&self, [column, row]: [usize; 2]) -> f32 {
        let is_inside = column < self.size[0] && row < self.size[1];
        if is_inside { self.tops[row * self.size[0] + column] } else { NO_CLIFF }
    }
}

/// Level `n` has squares of `2ⁿ` samples a side.
struct Pyramid {
    levels: Vec<Level>,
    /// The reach in samples along X and Z.
    reach: [usize; 2],
    /// The spacing along X and Z, as a share of the reach.
    shares: [f32; 2],
}

impl Pyramid {
    async fn new(finest: Level, spacing: [f64; 2], meters: f64) -> Self {
        let (mut levels, reach) =
            (vec![finest], spacing.map(|spacing| (meters / spacing) as usize + 1));
        for _ in 0..reach[0].max(reach[1]).next_power_of_two().ilog2() {
            let finer = &levels[levels.len() - 1];
            let (size, mut tops) = (finer.size.map(|side| side.div_ceil(2)), Vec::new());
            tops.reserve_exact(size[0] * size[1]);
            for row in 0..size[1] {
                // The last row or column may have no partner, and is then paired with itself.
                let (near, far) =
                    (finer.row(2 * row), finer.row((2 * row + 1).min(finer.size[1] - 1)));
                let squares = near.chunks(2).zip(far.chunks(2));
                tops.extend(
                    squares.map(|(a, b)| highest([a[0], a[a.len() - 1], b[0], b[b.len() - 1]])),
                );
                pause().await;
            }
            levels.push(Level { size, tops });
        }
        Self { levels, reach, shares: spacing.map(|spacing| (spacing / meters) as f32) }
    }
}

/// A search for any cliff that is within reach of some samples of a row, and above a height.
struct CliffSearch<'a> {
    cliffs: &'a Pyramid,
    /// The first and the last of the samples.
    columns: [usize; 2],
    row: usize,
    height: f32,
}

impl CliffSearch<'_> {
    /// Whether a square may have such a cliff. On level 0 the answer is exact.
    #[inline(always)]
    fn may_have(&self, level: usize, node: [usize; 2]) -> bool {
        self.cliffs.levels[level].get(node) > self.height && {
            let gap = |node: usize, [from, to]: [usize; 2]| {
                let (first, last) = (node << level, ((node + 1) << level) - 1);
                (first.saturating_sub(to) + from.saturating_sub(last)) as i32 as f32
            };
            let x = gap(node[0], self.columns) * self.cliffs.shares[0];
            let z = gap(node[1], [self.row; 2]) * self.cliffs.shares[1];
            x * x + z * z <= 1.0
        }
    }

    fn find(&self) -> Option<[usize; 2]> {
        let (level, [across, along]) = (self.cliffs.levels.len() - 1, self.cliffs.reach);
        let near = |[from, to]: [usize; 2], reach: usize| {
            from.saturating_sub(reach) >> level..((to + reach) >> level) + 1
        };
        // The samples are visited from left to right, so a cliff on the right stays in reach longest.
        near(self.columns, across).rev().find_map(|column| {
            near([self.row; 2], along).find_map(|row| self.find_in(level, [column, row]))
        })
    }

    #[inline(always)]
    fn find_in(&self, level: usize, node: [usize; 2]) -> Option<[usize; 2]> {
        if self.may_have(level, node) { self.descend(level, node) } else { None }
    }

    fn descend(&self, level: usize, [column, row]: [usize; 2]) -> Option<[usize; 2]> {
        let Some(finer) = level.checked_sub(1) else { return Some([column, row]) };
        (0..4)
            .rev()
            .find_map(|child| self.find_in(finer, [2 * column + child / 2, 2 * row + child % 2]))
    }
}
