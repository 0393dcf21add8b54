//! A model on the GPU.

use bytemuck::{Pod, Zeroable};
use sward::shader::{GiveBlock, StateBlock};
use sward_plants::Model;
use sward_plants::drawing::{Packed, PackedPart};

use crate::Error;
use crate::gpu::Gpu;
use crate::materials::{GpuMesh, Materials};

/// A plant up to this many meters tall blends into the meadow around it.
const LOW: f64 = 1.0;

/// `shaders/records.wgsl` says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Kind {
    pub(super) states: [StateBlock; 2],
    pub(super) gives: [GiveBlock; 2],
    least_pixels: [f32; 8],
    pub(super) center: [f32; 3],
    pub(super) radius: f32,
    impostor_size: [f32; 2],
    pub(super) wind_bound: f32,
    is_low: u32,
    pub(super) first_level: u32,
    pub(super) levels: u32,
    variants: u32,
    pub(super) first_draw: u32,
    pub(super) draw_count: u32,
    pub(super) first_counter: u32,
    pub(super) block_count: u32,
    /// To a size that any device takes as an offset into uniforms.
    padding: [u32; 49],
}

impl Kind {
    /// How many buckets it has in one view.
    pub(super) fn bucket_count(&self) -> u32 {
        self.levels * self.variants
    }
}

pub(super) struct GpuModel {
    pub(super) kind: Kind,
    pub(super) mesh: GpuMesh,
    /// Each with its level's place among those of all the variants.
    pub(super) parts: Vec<(u32, PackedPart)>,
}

impl GpuModel {
    /// Of a valid model.
    pub(super) fn new(gpu: &Gpu, materials: &mut Materials, model: &Model) -> Result<Self, Error> {
        let packed = Packed::new(model);
        let is_leafy = model.materials.iter().all(|material| material.translucency > 0.0);
        let levels = (0..).zip(&packed.levels);
        let parts =
            levels.flat_map(|(level, parts)| parts.iter().map(move |it| (level, it.clone())));
        let parts = Vec::from_iter(parts);
        let kind = Kind {
            least_pixels: packed.least_pixels,
            center: packed.sphere.0,
            radius: packed.sphere.1,
            impostor_size: packed.impostor.unwrap_or_default(),
            is_low: u32::from(is_leafy && f64::from(model.bounds()[1][1]) <= LOW),
            levels: packed.level_count(),
            variants: packed.variants,
            draw_count: parts.len() as u32,
            ..Kind::zeroed()
        };
        Ok(Self { kind, mesh: materials.upload(gpu, &packed)?, parts })
    }
}
