//! Coarser levels of detail for any mesh.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use crate::pieces::pieces;
use crate::{Level, Material, Model, Part};

/// For each level: its least pixels, and the share of the triangles that it aims for.
const LEVELS: [(f32, f32); 3] = [(160.0, 1.0), (70.0, 0.45), (28.0, 0.2)];
/// With fewer triangles than this, an impostor would save nothing.
const FEWEST_TRIANGLES: usize = 24;

/// Edges cannot be collapsed in leaf cards, so some are dropped and the others grow.
fn thinned(level: &Level, materials: &[Material], share: f32, [low, high]: [Vec3; 2]) -> Level {
    let (mut thinned, mut is_cut_out) = (level.clone(), vec![false; level.vertices.len()]);
    for (material, [corner, ..]) in level.triangles() {
        is_cut_out[corner] |= materials[material].cutoff > 0.0;
    }
    let mut cards = pieces(level);
    cards.retain(|piece| {
        piece.vertices.len() <= 32 && piece.vertices.iter().any(|&at| is_cut_out[at])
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
    let looks = level.vertices.iter().flat_map(|vertex| vertex.uv.into_iter().chain(vertex.color));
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
            indices, &points, &looks, &[0.3; 5], 20, &locks, target, error, options, None,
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
    /// Gives a model with one level two coarser ones, which keep its wind data. One that has more,
    /// or only a few triangles, stays as it is.
    pub fn add_levels(&mut self) {
        let bounds = self.bounds().map(Vec3::from);
        let is_done =
            |levels: &Vec<Level>| levels.len() > 1 || levels[0].triangle_count() < FEWEST_TRIANGLES;
        if self.variants.iter().any(is_done) {
            return;
        }
        for levels in &mut self.variants {
            levels[0].least_pixels = LEVELS[0].0;
            for pair in LEVELS.windows(2) {
                let ((most_pixels, _), (least_pixels, share)) = (pair[0], pair[1]);
                let mut level =
                    Level { least_pixels, ..thinned(&levels[0], &self.materials, share, bounds) };
                simplify(&mut level, &self.materials, share, 1.5 / most_pixels);
                levels.push(level);
            }
        }
    }
}
