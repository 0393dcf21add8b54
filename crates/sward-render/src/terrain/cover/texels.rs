//! Adds up plants into one tile of the cover.
//!
//! A texel has three layers, whose channels are multiplied by a share of the ground, so that they
//! can be filtered:
//!
//! | Layer | Red, green and blue | Alpha |
//! |---|---|---|
//! | Low plants | The square root of their color | Their share |
//! | Crowns | Likewise | Likewise |
//! | Limits | The low plants' steepest slope over 90°; how far they are drawn, and how far the crowns are, each as a power of 2 over 16 | |

use glam::{DVec2, IVec2, Vec2, Vec3, Vec4};
use sward::{Batch, Layer, Tinter};

use super::rules::{is_tall, steepest};

pub(super) const TILE: i32 = 64;
/// The widest that a crown is drawn, as a radius.
pub(super) const WIDEST: f64 = 12.0;

/// Each is a sum over plants, weighted by their areas, with that weight last.
#[derive(Clone, Copy, Default)]
struct Sums {
    color: Vec4,
    /// The steepest slope, and the reach.
    limits: Vec2,
}

pub(super) struct Tile {
    pub(super) first: DVec2,
    texel: f64,
    /// Of low plants, and of crowns.
    texels: Vec<[Sums; 2]>,
}

impl Tile {
    pub(super) fn new(place: IVec2, texel: f64) -> Self {
        let first = place.as_dvec2() * f64::from(TILE) * texel;
        Self { first, texel, texels: vec![Default::default(); (TILE * TILE) as usize] }
    }

    /// Each instance of the batch stands for some that the `real` layer has.
    pub(super) fn add(
        &mut self,
        batch: &Batch<'_>,
        real: &Layer,
        color: Vec3,
        tinter: Option<&Tinter>,
    ) {
        let (mesh, per_texel) = (batch.mesh(), 1.0 / self.texel);
        let ([low, high], is_crown) = (mesh.bounds, is_tall(mesh, real));
        // A house or a boulder is no tree.
        if is_crown && mesh.wind.is_none() && color.y <= color.x {
            return;
        }
        let grown = 0.8 * real.spacing * f64::from(real.radius_in_cells());
        let drawn = real.fade.map_or(grown, |fade| fade.start.min(grown / 0.8)).max(1.0);
        let limits =
            DVec2::new(steepest(real).unwrap_or(90.0) / 90.0, drawn.log2() / 16.0).as_vec2();
        let cell = (batch.layer().spacing * per_texel).powi(2) as f32;
        for &instance in batch.instances() {
            let position @ [x, _, z] = batch.position(instance);
            let radius =
                0.25 * (high[0] - low[0] + high[2] - low[2]) * f64::from(batch.scale(instance));
            // Low plants saturate before they are averaged, so that half a carpet counts as half.
            let overlap = (3.0 * (radius / real.spacing).powi(2)) as f32;
            let area = cell * if is_crown { overlap } else { 1.0 - (-overlap).exp() };
            let tint = |tinter: &Tinter| tinter.linear_color(position, batch.variation(instance));
            let color = (color * Vec3::from(tinter.map_or([1.0; 3], tint))).extend(1.0);

            let at = ((DVec2::new(x, z) - self.first) * per_texel - 0.5).as_vec2();
            let reach = (radius.min(WIDEST) * per_texel).max(1.0) as f32;
            let from = (at - reach).ceil().as_ivec2().max(IVec2::ZERO);
            let to = (at + reach).floor().as_ivec2().min(IVec2::splat(TILE - 1));
            for z in from.y..=to.y {
                for x in from.x..=to.x {
                    // The weights of a tent add up to its reach squared.
                    let tent = 1.0 - (Vec2::new(x as f32, z as f32) - at).abs() / reach;
                    let weight = area * tent.x * tent.y / (reach * reach);
                    let sums = &mut self.texels[(z * TILE + x) as usize][usize::from(is_crown)];
                    sums.color += color * weight;
                    sums.limits += limits * weight;
                }
            }
        }
    }

    /// Each texel's three layers.
    pub(super) fn values(&self) -> impl Iterator<Item = [Vec4; 3]> {
        self.texels.iter().map(|both| {
            let shares = [both[0].color.w.min(1.0), 1.0 - (-both[1].color.w).exp()];
            let [(low, own), (crowns, theirs)] = [0, 1].map(|at| {
                let (Sums { color, limits }, share) = (both[at], shares[at]);
                let root = (color.truncate() / color.w.max(1e-9)).map(f32::sqrt);
                (root.extend(1.0) * share, limits / color.w.max(1e-9) * share)
            });
            [low, crowns, Vec4::new(own.x, own.y, theirs.y, 0.0)]
        })
    }
}
