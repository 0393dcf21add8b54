//! The user's own colors for the ground, on the GPU.

use glam::{DVec2, DVec3, Vec3Swizzles};
use sward_plants::drawing::Image;
use sward_plants::{GroundLook, Texture};
use wgpu::*;

use crate::Error;
use crate::gpu::{FILTERING, Gpu, IMAGE};

const TEXTURES: usize = 4;

/// Bind group 1 of the terrain.
pub(super) struct Look {
    pub(super) group: BindGroup,
    /// `None` if the ground has no colors of its own.
    rect: Option<[f64; 4]>,
    sizes: Vec<f64>,
}

pub(super) fn layout(gpu: &Gpu) -> BindGroupLayout {
    gpu.layout(ShaderStages::FRAGMENT, &[&[IMAGE; 2 + TEXTURES][..], &[FILTERING]].concat())
}

pub(super) fn validate(look: &GroundLook) -> Result<(), Error> {
    let [x0, z0, x1, z1] = look.rect;
    let cause = if look.textures.len() > TEXTURES {
        "has over 4 textures"
    } else if !look.textures.iter().all(|(_, meters)| (0.001..=1e6).contains(meters)) {
        "has a texture whose size is not from 0.001 to 1,000,000 m"
    } else if !(x0 < x1 && z0 < z1 && (x1 - x0 + z1 - z0).is_finite()) {
        "needs a `rect` from its lowest corner to its highest"
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!("the ground's look {cause}")))
}

impl Look {
    pub(super) fn new(gpu: &Gpu, layout: &BindGroupLayout, look: Option<&GroundLook>) -> Self {
        let none = GroundLook::default();
        let GroundLook { color_map, splat_map, textures, .. } = look.unwrap_or(&none);
        let or = |texture: Option<&Texture>, pixel| {
            texture
                .cloned()
                .unwrap_or_else(|| Texture::new([1; 2], vec![pixel]).expect("it is square"))
        };
        let maps = [
            Image::of_color(or(color_map.as_deref(), [0; 4]), 0.0),
            Image::of_numbers(or(splat_map.as_deref(), [255, 0, 0, 0])),
        ];
        let splat =
            |at: usize| Image::of_color(or(textures.get(at).map(|own| &*own.0), [0; 4]), 0.0);
        let images = maps.into_iter().chain((0..TEXTURES).map(splat));
        let views = Vec::from_iter(images.map(|image| gpu.image(&image)));
        let clamped = gpu.device.create_sampler(&SamplerDescriptor {
            address_mode_u: AddressMode::ClampToEdge,
            address_mode_v: AddressMode::ClampToEdge,
            ..gpu.fine_sampler()
        });
        let resources = views.iter().map(BindingResource::TextureView);
        Self {
            group: gpu.group(layout, resources.chain([BindingResource::Sampler(&clamped)])),
            rect: look.map(|look| look.rect),
            sizes: textures.iter().map(|(_, meters)| *meters).collect(),
        }
    }

    /// The frame's `ground_uvs`.
    pub(super) fn uvs(&self, camera: DVec3) -> [[f32; 4]; 1 + TEXTURES] {
        let mut uvs = [[DVec2::ZERO; 2]; 1 + TEXTURES];
        if let Some([x0, z0, x1, z1]) = self.rect {
            let size = DVec2::new(x1 - x0, z1 - z0);
            uvs[0] = [(camera.xz() - DVec2::new(x0, z0)) / size, 1.0 / size];
        }
        for (uv, meters) in uvs[1..].iter_mut().zip(&self.sizes) {
            *uv = [(camera.xz() / *meters).fract_gl(), DVec2::splat(1.0 / meters)];
        }
        uvs.map(|[at, step]| [at.x, at.y, step.x, step.y].map(|part| part as f32))
    }
}
