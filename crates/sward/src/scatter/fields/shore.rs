//! The signed distance to the nearest shore. A shore runs halfway between each wet sample and its dry
//! neighbors. The edge of the ground, or of a hole, is no shore.

use std::array::from_fn;

use super::distances::to_seeds;
use super::spec::FieldLayout;
use super::steps::pause;
use crate::ground::Side;
use crate::math::{Block, GROUP, GridCoord, Lanes, Rect, vectorized, with_lanes};
use crate::rules::path::length;
use crate::scatter::{AreaPiece, WaterIndex, WaterPiece, WaterSurface};
use crate::{Ground, Simd};

/// The state of a sample. One with no ground has neither bit.
const DRY: u8 = 1;
const WET: u8 = 2;
const BESIDE_THIN_WATER: u8 = 4;

/// The water is looked up for squares of this many samples a side.
const PART: usize = 32;

/// Returns the distances of a tile's samples. `block` is the tile with its margin.
pub(super) async fn distances(
    ground: &Ground,
    water: &WaterIndex,
    simd: Simd,
    layout: &FieldLayout,
    block: Block,
) -> Vec<i16> {
    let (mut states, [width, height]) = (vec![0; block.area()], block.size);
    for top in (0..height).step_by(PART) {
        for left in (0..width).step_by(PART) {
            let first = [block.first[0] + left as i32, block.first[1] + top as i32];
            let part = Block { first, size: [PART; 2] }.intersection(&block);
            let states = &mut states[top * width + left..];
            with_lanes!(simd, lanes => vectorized!(lanes, classify(ground, water, part, states, width)));
            pause().await;
        }
    }
    let (mut pieces, spacing) = (Vec::new(), ground.def().spacing);
    water.near(&ground.rect_of(block), |piece| pieces.push(piece));
    for piece in pieces {
        let lines = match &piece.area {
            Some(AreaPiece::Stroke(ends, radius)) if *radius < spacing[0].max(spacing[1]) => {
                vec![*ends]
            }
            Some(AreaPiece::Outline(outline)) => outline.edges().collect(),
            _ => Vec::new(),
        };
        for line in lines {
            mark_thin_water(ground, piece, line, block, &mut states);
            pause().await;
        }
    }
    for rows in states.chunks_mut(64 * width) {
        rows.iter_mut()
            .for_each(|state| *state = if *state >= BESIDE_THIN_WATER { WET } else { *state });
        pause().await;
    }

    let mut seeds = vec![false; block.area()];
    for row in 1..height - 1 {
        let [above, here, below] =
            [row - 1, row, row + 1].map(|row| &states[row * width..][..width]);
        for (at, seed) in (1..width - 1).zip(&mut seeds[row * width + 1..]) {
            let around = above[at] | below[at] | here[at - 1] | here[at + 1];
            *seed = (here[at] != 0) & (around & !here[at] != 0);
        }
        pause().await;
    }

    let [columns, _] = layout.size_within(block);
    let mut distances = to_seeds(&seeds, layout, block, spacing).await;
    let to_shore = ((spacing[0] + spacing[1]) / 4.0 / layout.unit()) as i16;
    for (distances, row) in distances.chunks_mut(columns).zip(layout.margin[1]..) {
        for (distance, &state) in
            distances.iter_mut().zip(&states[row * width + layout.margin[0]..])
        {
            let size = distance.saturating_add(to_shore);
            *distance = if state == WET { -size } else { size };
        }
        pause().await;
    }
    distances
}

/// Finds the state of each sample of a part. The rows of `states` are `stride` apart.
#[inline(always)]
fn classify(ground: &Ground, water: &WaterIndex, part: Block, states: &mut [u8], stride: usize) {
    let (mut heights, width, rect) = ([0.0; PART * PART], part.size[0], ground.rect_of(part));
    ground.read(Side::Authored, part, &mut heights);
    let (heights, top) = (&heights[..part.area()], water.level_bounds(&rect)[1]);
    let mut levels = [top; PART * PART];
    if heights.iter().any(|&height| height < top) {
        read_levels(ground, &water.surface_in(&rect), part, &mut levels);
    }
    let rows = heights.chunks(width).zip(levels.chunks(width)).zip(states.chunks_mut(stride));
    for ((heights, levels), states) in rows {
        for ((&height, &level), state) in heights.iter().zip(levels).zip(states) {
            *state = u8::from(height < level) * WET + u8::from(height >= level) * DRY;
        }
    }
}

#[inline(always)]
fn read_levels(ground: &Ground, surface: &WaterSurface<'_>, part: Block, levels: &mut [f32]) {
    if let Some(level) = surface.flat_level() {
        return levels.fill(level);
    }
    let (groups, last) = (levels.as_chunks_mut::<GROUP>().0, part.area() - 1);
    for (start, levels) in (0..=last).step_by(GROUP).zip(groups) {
        let samples: [_; GROUP] =
            from_fn(|at| ground.position_of(part.sample(last.min(start + at))));
        let points = [0, 1].map(|axis| samples.map(|point| point[axis]));
        *levels = surface.levels(&points, &Rect::around(samples));
    }
}

/// Marks the nearest samples along a line of a piece, wherever that is wet in a quad whose corners are
/// not. Such water is narrower than the quads, as a brook or a ditch may be.
fn mark_thin_water(
    ground: &Ground,
    piece: &WaterPiece,
    [from, to]: [[f64; 2]; 2],
    block: Block,
    states: &mut [u8],
) {
    let (def, rect, width) = (ground.def(), ground.rect_of(block), block.size[0]);
    let count = (2.0 * length([from, to]) / def.spacing[0].min(def.spacing[1])).ceil().max(1.0);
    // The steps depend only on the line, but only those near the block are taken.
    let axis = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
    let step_at = |corner: [f64; 2]| count * (corner[axis] - from[axis]) / (to[axis] - from[axis]);
    let (a, b) = if from == to { (0.0, 0.0) } else { (step_at(rect.min), step_at(rect.max)) };
    for step in a.min(b).max(0.0) as u64..=a.max(b).min(count) as u64 {
        let share = step as f64 / count;
        let point = [0, 1].map(|i| from[i] + (to[i] - from[i]) * share);
        let [x, z] = [0, 1].map(|i| GridCoord::of(point[i], &ground.axes()[i]));
        let [column, row] = [x.quad.get() - block.first[0], z.quad.get() - block.first[1]];
        if !(0..width as i32 - 1).contains(&column) || !(0..block.size[1] as i32 - 1).contains(&row)
        {
            continue;
        }
        let first = row as usize * width + column as usize;
        let is_seen = [0, 1, width, width + 1].iter().any(|by| states[first + by] & WET != 0);
        let height =
            || ground.footing(Side::Authored, point).map_or(f32::NAN, |it| it.height.get());
        if !is_seen && height() < piece.level_at(share) {
            let [right, down] = [x, z].map(|place| usize::from(place.fraction.get() >= 0.5));
            states[first + down * width + right] |= BESIDE_THIN_WATER;
        }
    }
}
