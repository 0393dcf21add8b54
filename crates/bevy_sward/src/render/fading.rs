//! Cross-fades between levels of detail. A cluster that is near the end of its level is drawn with the
//! next one too, and the two share its pixels by a dither.

use std::ops::Range;

use bevy::math::DVec3;
use sward::draw::{Camera, Extent, Part, Run};
use sward_plants::drawing::Packed;

/// A level turns into the next over this share of its least pixels.
const BLEND: f64 = 0.15;
/// Clusters that are at the same one of this many steps of a fade share their draw calls.
const STEPS: u16 = 16;

/// Some instances at one level.
pub(super) struct Piece {
    pub(super) slots: Range<usize>,
    /// Among those of all the variants.
    pub(super) level: usize,
    /// They show where the dither is from the first up to the second.
    pub(super) span: [u16; 2],
}

/// How far a cluster has turned into its next level, by the size that the draw layer chooses with.
fn step_of(extent: &Extent, packed: &Packed, camera: &Camera) -> u16 {
    let (eye, [low, high]) = (DVec3::from(camera.position), extent.pivots.map(DVec3::from));
    let radius = f64::from(packed.sphere.1) * f64::from(extent.max_scale);
    let pixels = radius * camera.pixels_per_meter(eye.clamp(low, high).distance(eye));
    let least = packed.least_pixels.map(f64::from).into_iter().find(|&least| pixels >= least);
    let turned = least.map_or(0.0, |least| 1.0 - (pixels / least - 1.0) / BLEND);
    ((turned * f64::from(STEPS)) as u16).min(STEPS - 1)
}

/// What a view draws of a part. Without `fades`, each cluster has one level.
pub(super) fn pieces(
    part: &Part<'_>,
    packed: &Packed,
    camera: &Camera,
    fades: bool,
    sees: impl Fn(&Extent) -> bool,
) -> Vec<Piece> {
    let (levels, mut pieces, mut wanted) = (packed.level_count(), Vec::new(), 1u32);
    for step in 0..STEPS {
        if wanted >> step & 1 == 0 {
            continue;
        }
        // The first extent is that of the whole part.
        let mut is_whole = true;
        let runs = part.runs(camera, |extent| {
            let is_cluster = !std::mem::take(&mut is_whole) && fades;
            let own = if is_cluster { step_of(extent, packed, camera) } else { step };
            wanted |= 1 << own;
            own == step && sees(extent)
        });
        let (runs, edge) = (Vec::from_iter(runs), step * (u16::MAX / STEPS));
        for (more, span) in
            [(0, [edge, u16::MAX]), (1, [0, edge])].into_iter().take(1 + usize::from(step > 0))
        {
            pieces.extend(runs.iter().map(|Run { slots, lod, variant, .. }| {
                let level = (variant * levels + (lod + more).min(levels - 1)) as usize;
                Piece { slots: slots.clone(), level, span }
            }));
        }
    }
    pieces
}
