//! Coarser levels of detail for any mesh.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use crate::pieces::pieces;
use crate::{Level, Material, Model, Part};

/// The share of the triangles that the coarsest level aims for.
const LEAST_SHARE: f32 = 0.2;
/// With fewer triangles than this, an impostor would save nothing.
const FEWEST_TRIANGLES: usize = 24;

/// How much it counts to change a vertex's UV, its color and its normal, beside moving it.
const WEIGHTS: [f32; 8] = [0.3, 0.3, 0.3, 0.3, 0.3, 0.1, 0.1, 0.1];

/// Edges cannot be collapsed in leaf cards, so some are dropped and the others grow.
fn thinned(level: &Level, materials: &[Material], share: f32, [low, high]: [Vec3; 2]) -> Level {
    let (mut thinned, mut is_cut_out) = (level.clone(), vec![false; level.vertices.len()]);
    for (material, [corner, ..]) in level.triangles() {
        is_cut_out[corner] |= materials[material].cutoff > 0.0;
    }
    // A card that is a whole bough would be missed, the more so the finer the level is.
    let (mut cards, largest) = (pieces(level), (0.45 - 0.7 * share) * low.distance(high));
    cards.retain(|piece| {
        piece.vertices.len() <= 32
            && piece.size() < largest
            && piece.vertices.iter().any(|&at| is_cut_out[at])
    });
    // Every so many from the top down, so that it keeps its tip and its shape.
    cards.sort_by(|a, b| b.bounds[1].y.total_cmp(&a.bounds[1].y));
    let mut is_dropped = vec![false; is_cut_out.len()];
    for (count, card) in cards.iter().enumerate().filter(|_| cards.len() >= 40) {
        let (drops, middle) =
            ((count as f32 * share).fract() >= share, card.bounds[0].midpoint(card.bounds[1]));
        for &at in &card.vertices {
            let vertex = &mut thinned.vertices[at];
            vertex.position = middle.lerp(vertex.at(), share.powf(-0.35)).clamp(low, high).into();
            is_dropped[at] = drops;
        }
    }
    for Part { indices, .. } in &mut thinned.parts {
        let kept = indices.chunks(3).filter(|corners| !is_dropped[corners[0] as usize]);
        *indices = kept.flatten().copied().collect();
    }
    thinned
}

/// `error` is a share of its size.
fn simplify(level: &mut Level, materials: &[Material], share: f32, error: f32) {
    let positions: Vec<_> = level.vertices.iter().flat_map(|vertex| vertex.position).collect();
    let looks =
        level.vertices.iter().flat_map(|own| own.uv.into_iter().chain(own.color).chain(own.normal));
    let looks = Vec::from_iter(looks);
    let Ok(points) = VertexDataAdapter::new(meshopt::typed_to_bytes(&positions), 12, 0) else {
        return;
    };
    let locks = vec![false; level.vertices.len()];
    for Part { material, indices } in &mut level.parts {
        // The rim of a card is not the outline of its leaves.
        let is_cut_out = materials[*material].cutoff > 0.0;
        let options =
            if is_cut_out { SimplifyOptions::LockBorder } else { SimplifyOptions::Permissive };
        let target = (indices.len() as f32 * share) as usize;
        let fewer = meshopt::simplify_with_attributes_and_locks(
            indices, &points, &looks, &WEIGHTS, 32, &locks, target, error, options, None,
        );
        if !fewer.is_empty() {
            *indices = fewer;
        }
    }
    let (all, mut places) = (std::mem::take(&mut level.vertices), vec![None; locks.len()]);
    for index in level.parts.iter_mut().flat_map(|part| &mut part.indices) {
        *index = *places[*index as usize].get_or_insert_with(|| {
            level.vertices.push(all[*index as usize]);
            level.vertices.len() as u32 - 1
        });
    }
}

impl Model {
    /// Makes coarser levels for each variant that has none, with the same wind data. A model with one
    /// level gets two more, unless it has only a few triangles. In a model with several, a variant
    /// whose levels all have the same triangles counts as having none.
    pub fn add_levels(&mut self) {
        let bounds = self.bounds().map(Vec3::from);
        let is_simple = |levels: &Vec<Level>| levels[0].triangle_count() < FEWEST_TRIANGLES;
        if self.variants[0].len() == 1 && !self.variants.iter().all(is_simple) {
            for levels in &mut self.variants {
                let least = (0..3).map(|index| Level::usual_least_pixels(index, 3));
                let copy = |least_pixels| Level { least_pixels, ..levels[0].clone() };
                *levels = least.map(copy).collect();
            }
        }
        let is_repeated = |levels: &Vec<Level>| {
            levels.is_sorted_by(|a, b| a.parts == b.parts && a.vertices == b.vertices)
        };
        for levels in self.variants.iter_mut().filter(|all| is_repeated(all) && !is_simple(all)) {
            for index in 1..levels.len() {
                let share = LEAST_SHARE.powf(index as f32 / (levels.len() - 1) as f32);
                let mut level = thinned(&levels[0], &self.materials, share, bounds);
                simplify(&mut level, &self.materials, share, 0.8 / levels[index - 1].least_pixels);
                levels[index] = Level { least_pixels: levels[index].least_pixels, ..level };
            }
        }
    }
}
