//! Maps of what grows around the camera, to color the ground far beyond where it is drawn.
//!
//! Each level is a square of tiles that wraps around as the camera moves. A tile is a preview of the
//! rules, with dense layers grown on a coarser grid, so it knows of every mask, keep-out and edit.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use glam::{DVec2, IVec2, Vec2, Vec3, Vec4};
use sward::{Batch, FollowEvent, LayerPreview, Pattern, Reason, Region, Rules, Tinter, World};
use wgpu::*;

use crate::FrameStats;
use crate::gpu::Gpu;

/// Meters in a texel. `shaders/light.wgsl` has the same.
const TEXELS: [f64; 4] = [0.5, 2.0, 8.0, 32.0];
const TILE: i32 = 64;
const TILES: i32 = 8;
/// A plant that is taller than this has a crown, and a lower one covers the ground.
const CROWN_METERS: f64 = 2.5;
/// The widest that a crown is drawn, as a radius.
const WIDEST: f64 = 12.0;

pub(crate) struct Cover {
    pub(crate) texture: Texture,
    colors: BTreeMap<String, Vec3>,
    /// For each level and each place in it, the tile that is there and current.
    held: [[Option<IVec2>; (TILES * TILES) as usize]; TEXELS.len()],
    /// The world's, and each level's.
    rules: Option<(Rules, [Rules; TEXELS.len()])>,
}

/// A dense layer gets four cells to a texel, and those of no use for the map are left out.
fn coarsened(mut rules: Rules, texel: f64) -> Rules {
    rules.quality = 1.0;
    // The map is of the ground, and too coarse for what a surface keeps clear.
    let on_surfaces = rules.layers.extract_if(.., |layer| !layer.on.is_empty());
    let mut surfaces = BTreeSet::from_iter(on_surfaces.flat_map(|layer| layer.on));
    surfaces.extend(rules.surfaces.drain(..).map(|surface| surface.name));
    for layer in &mut rules.layers {
        layer.avoid.retain(|other| !surfaces.contains(&other.layer));
        let is_dense = layer.spacing <= texel;
        layer.enabled &= layer.near.is_empty() || !is_dense;
        if is_dense {
            (layer.spacing, layer.pattern, layer.jitter) = (texel / 2.0, Pattern::Square, [0.0; 2]);
            (layer.avoid, layer.near) = Default::default();
        }
    }
    // Those that are left would need many chunks of the coarsened ones.
    let fine: Vec<_> = rules
        .layers
        .iter()
        .filter(|layer| layer.spacing == texel / 2.0)
        .flat_map(|layer| [layer.name.clone(), layer.key().to_owned()])
        .collect();
    rules
        .layers
        .iter_mut()
        .for_each(|layer| layer.avoid.retain(|other| !fine.contains(&other.layer)));
    rules
}

/// For each texel: the sum of colors by area, and the area, of low plants and then of crowns.
struct Sums {
    first: DVec2,
    texel: f64,
    texels: Vec<[Vec4; 2]>,
}

impl Sums {
    /// Each of its instances stands for some that the real layer has.
    fn add(&mut self, batch: &Batch<'_>, color: Vec3, tinter: Option<&Tinter>, stands_for: f64) {
        let ([low, high], per_texel) = (batch.mesh().bounds, 1.0 / self.texel);
        let is_crown =
            high[1] * f64::from(batch.scale_range()[1]) > CROWN_METERS && high[0] - low[0] > 1.5;
        for &instance in batch.instances() {
            let (position @ [x, _, z], radius) = (
                batch.position(instance),
                0.25 * (high[0] - low[0] + high[2] - low[2]) * f64::from(batch.scale(instance)),
            );
            let at = ((DVec2::new(x, z) - self.first) * per_texel - 0.5).as_vec2();
            let reach = (radius.min(WIDEST) * per_texel).max(1.0) as f32;
            let tint = |tinter: &Tinter| tinter.linear_color(position, batch.variation(instance));
            // The weights of a tent add up to its reach squared.
            let value = (color * Vec3::from(tinter.map_or([1.0; 3], tint))).extend(1.0)
                * (3.0 * (radius * per_texel).powi(2) * stands_for) as f32
                / (reach * reach);
            let [from, to] = [
                (at - reach).ceil().as_ivec2().max(IVec2::ZERO),
                (at + reach).floor().as_ivec2().min(IVec2::splat(TILE - 1)),
            ];
            for (x, z) in (from.y..=to.y).flat_map(|z| (from.x..=to.x).map(move |x| (x, z))) {
                let tent = 1.0 - (Vec2::new(x as f32, z as f32) - at).abs() / reach;
                self.texels[(z * TILE + x) as usize][usize::from(is_crown)] +=
                    value * tent.x * tent.y;
            }
        }
    }
}

impl Cover {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let size = [TILE * TILES, TILE * TILES, 2 * TEXELS.len() as i32].map(|side| side as u32);
        let texture =
            gpu.texture("cover", size, TextureFormat::Rgba8Unorm, 1, TextureUsages::COPY_DST);
        Self { texture, colors: BTreeMap::new(), held: [[None; _]; _], rules: None }
    }

    pub(crate) fn set_color(&mut self, mesh: &str, color: [f32; 3]) {
        self.colors.insert(mesh.to_owned(), color.into());
        self.forget(None);
    }

    /// What was there stays until it is made anew.
    pub(crate) fn forget(&mut self, area: Option<[f64; 4]>) {
        self.rules = None;
        for (held, texel) in self.held.iter_mut().zip(TEXELS) {
            let reaches = |tile: &mut IVec2| {
                let [low, high] =
                    [*tile, *tile + 1].map(|corner| corner.as_dvec2() * f64::from(TILE) * texel);
                area.is_none_or(|[x0, z0, x1, z1]| {
                    (high + WIDEST).cmpge([x0, z0].into()).all()
                        && (low - WIDEST).cmple([x1, z1].into()).all()
                })
            };
            held.iter_mut().for_each(|tile| _ = tile.take_if(reaches));
        }
    }

    /// A felled tree takes its shade with it.
    pub(crate) fn take_events(&mut self, world: &World) {
        for event in world.follow_events() {
            if let FollowEvent::Hidden { transform, reason: Reason::Removed, .. } = event {
                let [x, _, z] = transform.position;
                self.forget(Some([x, z, x, z]));
            }
        }
    }

    /// Makes the missing tiles, the finest and the nearest first.
    pub(crate) fn prepare(
        &mut self,
        gpu: &Gpu,
        world: &World,
        [x, _, z]: [f64; 3],
        budget: Option<Duration>,
        stats: &mut FrameStats,
    ) {
        let mut missing = Vec::new();
        for (level, texel) in TEXELS.into_iter().enumerate() {
            let middle = (DVec2::new(x, z) / (f64::from(TILE) * texel)).round().as_ivec2();
            for offset in
                (0..TILES * TILES).map(|at| IVec2::new(at % TILES, at / TILES) - TILES / 2)
            {
                let (tile, place) =
                    (middle + offset, (middle + offset).rem_euclid(IVec2::splat(TILES)));
                if self.held[level][(place.y * TILES + place.x) as usize] != Some(tile) {
                    missing.push(((2 * offset + 1).abs().max_element(), level, tile, place));
                }
            }
        }
        missing.sort_by_key(|&(ring, level, ..)| (ring, level));
        let start = Instant::now();
        for (done, &(_, level, tile, place)) in missing.iter().enumerate() {
            if done > 0 && budget.is_some_and(|budget| start.elapsed() > budget) {
                return stats.pending_tiles = missing.len() - done;
            }
            let sums = self.sums(world, level, tile);
            let pixel = |sum: Vec4| {
                (sum.truncate() / sum.w.max(1e-9))
                    .map(f32::sqrt)
                    .extend(1.0 - (-sum.w).exp())
                    .to_array()
                    .map(|part| (part * 255.0 + 0.5) as u8)
            };
            let pixels: Vec<_> =
                (0..2).flat_map(|kind| sums.iter().map(move |sums| pixel(sums[kind]))).collect();
            let ([x, y], side) = ((place * TILE).as_uvec2().into(), TILE as u32);
            gpu.queue.write_texture(
                TexelCopyTextureInfo {
                    origin: Origin3d { x, y, z: 2 * level as u32 },
                    ..self.texture.as_image_copy()
                },
                pixels.as_flattened(),
                TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(4 * side),
                    rows_per_image: Some(side),
                },
                Extent3d { width: side, height: side, depth_or_array_layers: 2 },
            );
            stats.terrain_bytes += size_of_val(&pixels[..]) as u64;
            self.held[level][(place.y * TILES + place.x) as usize] = Some(tile);
        }
    }

    fn sums(&mut self, world: &World, level: usize, tile: IVec2) -> Vec<[Vec4; 2]> {
        let (real, coarse) = self.rules.get_or_insert_with(|| {
            (world.rules(), TEXELS.map(|texel| coarsened(world.rules(), texel)))
        });
        let (texel, meters) = (TEXELS[level], f64::from(TILE) * TEXELS[level]);
        let mut sums = Sums {
            first: tile.as_dvec2() * meters,
            texel,
            texels: vec![[Vec4::ZERO; 2]; (TILE * TILE) as usize],
        };
        let (low, high) = (sums.first - WIDEST.max(texel), sums.first + meters + WIDEST.max(texel));
        // Past the world's limits there is no preview, and nothing grows.
        for preview in
            world.preview(&coarse[level], Region::Rect([low.x, low.y, high.x, high.y])).iter()
        {
            preview.for_each_batch(|batch| {
                let key = batch.layer().key();
                let layer = real.layers.iter().find(|layer| layer.key() == key);
                let grown = preview.layers().iter().find(|grown| grown.layer().key() == key);
                if let Some((layer, &color)) = layer.zip(self.colors.get(&batch.mesh().name)) {
                    let tinter = grown.and_then(LayerPreview::tinter);
                    sums.add(
                        &batch,
                        color,
                        tinter,
                        (batch.layer().spacing / layer.spacing).powi(2),
                    );
                }
            });
        }
        sums.texels
    }
}
