//! Maps of what grows around the camera, to color the ground far beyond where it is drawn.
//!
//! Each level is a square of tiles that wraps around as the camera moves. A tile is a preview of the
//! rules, with dense layers grown on a coarser grid, so it knows of every mask, keep-out and edit.

mod rules;
mod texels;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use glam::{DVec2, IVec2, Vec3, Vec4};
use sward::{FollowEvent, LayerPreview, Reason, Region, Rules, World};
use wgpu::*;

use crate::FrameStats;
use crate::gpu::Gpu;
pub(super) use rules::is_road;
use texels::{TILE, Tile, WIDEST};

/// Meters in a texel. `shaders/cover.wgsl` has the same.
const TEXELS: [f64; 7] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
const TILES: i32 = 8;
const LAYERS: u32 = 3;

/// A tile that is in the texture, and is current.
#[derive(Clone, Copy)]
struct Held {
    tile: IVec2,
    /// Of each layer over its texels, and the number of those that have ground.
    sums: ([Vec4; 3], f32),
}

pub(crate) struct Cover {
    pub(crate) texture: Texture,
    colors: BTreeMap<String, Vec3>,
    /// For each level and each place in it.
    held: [[Option<Held>; (TILES * TILES) as usize]; TEXELS.len()],
    /// The world's, and each level's.
    rules: Option<(Rules, [Rules; TEXELS.len()])>,
    /// Of each layer, over the ground that the coarsest level has.
    pub(crate) means: [Vec4; 3],
}

fn place_of(tile: IVec2) -> IVec2 {
    tile.rem_euclid(IVec2::splat(TILES))
}

fn index_of(tile: IVec2) -> usize {
    (place_of(tile).y * TILES + place_of(tile).x) as usize
}

impl Cover {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let size = [(TILE * TILES) as u32, (TILE * TILES) as u32, LAYERS * TEXELS.len() as u32];
        let texture =
            gpu.texture("cover", size, TextureFormat::Rgba8Unorm, 1, TextureUsages::COPY_DST);
        let (colors, rules, means) = Default::default();
        Self { texture, colors, held: [[None; _]; _], rules, means }
    }

    pub(crate) fn set_color(&mut self, mesh: &str, color: [f32; 3]) {
        self.colors.insert(mesh.to_owned(), color.into());
        self.forget(None);
    }

    /// What was there stays until it is made anew.
    pub(crate) fn forget(&mut self, area: Option<[f64; 4]>) {
        self.rules = None;
        for (held, texel) in self.held.iter_mut().zip(TEXELS) {
            let reaches = |held: &mut Held| {
                let meters = |corner: IVec2| corner.as_dvec2() * f64::from(TILE) * texel;
                let margin = WIDEST.max(texel);
                area.is_none_or(|[x0, z0, x1, z1]| {
                    (meters(held.tile + 1) + margin).cmpge([x0, z0].into()).all()
                        && (meters(held.tile) - margin).cmple([x1, z1].into()).all()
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

    /// The world's rules, if they may have changed since the last call.
    pub(crate) fn take_rules(&mut self, world: &World) -> Option<&Rules> {
        let both = || (world.rules(), TEXELS.map(|texel| rules::coarsened(world.rules(), texel)));
        self.rules.is_none().then(|| &self.rules.insert(both()).0)
    }

    /// Each with its level, the nearest first.
    fn missing(&self, world: &World, [x, y, z]: [f64; 3]) -> Vec<(usize, IVec2)> {
        let mut missing = Vec::new();
        // From high above, no ground is near enough for the finest levels.
        let above = world.ground().height_range().map_or(0.0, |[_, top]| y - f64::from(top));
        for (level, texel) in TEXELS.into_iter().enumerate() {
            let meters = f64::from(TILE) * texel;
            let middle = (DVec2::new(x, z) / meters).round().as_ivec2();
            let is_needed = above < f64::from(TILES / 2) * meters || level + 1 == TEXELS.len();
            for at in (0..TILES * TILES).filter(|_| is_needed) {
                let offset = IVec2::new(at % TILES, at / TILES) - TILES / 2;
                let tile = middle + offset;
                if self.held[level][index_of(tile)].is_none_or(|held| held.tile != tile) {
                    missing.push(((2 * offset + 1).abs().max_element(), level, tile));
                }
            }
        }
        missing.sort_by_key(|&(ring, level, _)| (ring, level));
        missing.into_iter().map(|(_, level, tile)| (level, tile)).collect()
    }

    /// Makes the missing tiles. It needs the [rules](Self::take_rules).
    pub(crate) fn prepare(
        &mut self,
        gpu: &Gpu,
        world: &World,
        camera: [f64; 3],
        budget: Option<Duration>,
        stats: &mut FrameStats,
    ) {
        let (missing, start) = (self.missing(world, camera), Instant::now());
        for (done, &(level, tile)) in missing.iter().enumerate() {
            if done > 0 && budget.is_some_and(|budget| start.elapsed() > budget) {
                return stats.pending_tiles = missing.len() - done;
            }
            let values = Vec::from_iter(self.grow(world, level, tile).values());
            stats.terrain_bytes += self.upload(gpu, level, tile, &values);
            let sums = [0, 1, 2].map(|layer| values.iter().map(|all| all[layer]).sum());
            let sums = (sums, texels_with_ground(world, tile, TEXELS[level]));
            self.held[level][index_of(tile)] = Some(Held { tile, sums });
        }
        let coarsest = || self.held[TEXELS.len() - 1].iter().flatten().map(|held| held.sums);
        let count = coarsest().map(|(_, count)| count).sum::<f32>().max(1.0);
        self.means = [0, 1, 2].map(|at| coarsest().map(|(sums, _)| sums[at]).sum::<Vec4>() / count);
    }

    /// Returns the bytes.
    fn upload(&self, gpu: &Gpu, level: usize, tile: IVec2, values: &[[Vec4; 3]]) -> u64 {
        let pixel = |value: Vec4| value.to_array().map(|part| (part * 255.0 + 0.5) as u8);
        let pixels =
            Vec::from_iter((0..3).flat_map(|at| values.iter().map(move |all| pixel(all[at]))));
        let ([x, y], side) = ((place_of(tile) * TILE).as_uvec2().into(), TILE as u32);
        let origin = Origin3d { x, y, z: LAYERS * level as u32 };
        gpu.queue.write_texture(
            TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            pixels.as_flattened(),
            TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(4 * side),
                rows_per_image: Some(side),
            },
            Extent3d { width: side, height: side, depth_or_array_layers: LAYERS },
        );
        size_of_val(&pixels[..]) as u64
    }

    fn grow(&self, world: &World, level: usize, place: IVec2) -> Tile {
        let (real, coarse) = self.rules.as_ref().expect("the rules are taken first");
        let (mut tile, margin) = (Tile::new(place, TEXELS[level]), WIDEST.max(TEXELS[level]));
        let (low, high) =
            (tile.first - margin, tile.first + f64::from(TILE) * TEXELS[level] + margin);
        // Past the world's limits there is no preview, and nothing grows.
        let region = Region::Rect([low.x, low.y, high.x, high.y]);
        let has_ground = texels_with_ground(world, place, TEXELS[level]) > 0.0;
        if has_ground && let Ok(preview) = world.preview(&coarse[level], region) {
            preview.for_each_batch(|batch| {
                let key = batch.layer().key();
                let layer = real.layers.iter().find(|layer| layer.key() == key);
                let grown = preview.layers().iter().find(|grown| grown.layer().key() == key);
                if let Some((layer, &color)) = layer.zip(self.colors.get(&batch.mesh().name)) {
                    tile.add(&batch, layer, color, grown.and_then(LayerPreview::tinter));
                }
            });
        }
        tile
    }
}

fn texels_with_ground(world: &World, tile: IVec2, texel: f64) -> f32 {
    let [low, high] = [tile, tile + 1].map(|corner| (corner * TILE).as_dvec2());
    let [from, to] = world.ground().extent().map_or([low, high], |[x0, z0, x1, z1]| {
        [low.max(DVec2::new(x0, z0) / texel), high.min(DVec2::new(x1, z1) / texel)]
    });
    (to - from).max(DVec2::ZERO).element_product() as f32
}
