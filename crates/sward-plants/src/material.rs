//! What a triangle is made of.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::Texture;

/// A material as glTF has it, with a translucency for leaves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its name in its file, or else empty.
    pub name: String,
    /// A linear factor on the texture.
    pub color: [f32; 3],
    /// Without one it is white.
    pub texture: Option<Arc<Texture>>,
    /// Where the texture's alpha is below this, there is nothing. With 0 it is opaque.
    pub cutoff: f32,
    /// From 0 for bark and stone to 1 for a thin leaf.
    pub translucency: f32,
    /// From 0 for a mirror to 1 for chalk. Default: 0.9.
    pub roughness: f32,
    /// From 0 to 1. Default: 0.
    pub metallic: f32,
    /// Whether a triangle shows from behind too. Default: true.
    pub is_double_sided: bool,
    /// Normals in tangent space, with +Y toward the texture's top.
    pub normal_map: Option<Map>,
    /// Its green is a factor on the roughness, and its blue one on `metallic`.
    pub roughness_map: Option<Map>,
    /// Its red is the share of the sky's light that gets to the surface.
    pub occlusion_map: Option<Map>,
}

/// A texture whose pixels are numbers, and not sRGB colors.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// Its pixels.
    pub texture: Arc<Texture>,
    /// A factor on the slopes of a normal map, or on the darkness of an occlusion map. Default: 1.
    pub strength: f32,
    /// Whether it is read at a vertex's [`second_uv`](crate::Vertex::second_uv). Default: false.
    pub uses_second_uv: bool,
}

impl Map {
    /// At full strength, and read at a vertex's first texture coordinates.
    pub fn new(texture: impl Into<Arc<Texture>>) -> Self {
        Self { texture: texture.into(), strength: 1.0, uses_second_uv: false }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            color: [1.0; 3],
            texture: None,
            cutoff: 0.0,
            translucency: 0.0,
            roughness: 0.9,
            metallic: 0.0,
            is_double_sided: true,
            normal_map: None,
            roughness_map: None,
            occlusion_map: None,
        }
    }
}

impl Material {
    /// Its normal, roughness and occlusion maps.
    #[doc(hidden)]
    pub fn maps(&self) -> [Option<&Map>; 3] {
        [&self.normal_map, &self.roughness_map, &self.occlusion_map].map(Option::as_ref)
    }

    /// Its color by one of its texture's mips, and whether anything is there.
    pub(crate) fn at(&self, texture: Option<&Texture>, uv: [f32; 2]) -> (Vec3, bool) {
        let texel = texture.map_or(Vec4::ONE, |texture| texture.nearest(uv));
        (texel.truncate() * Vec3::from(self.color), texel.w >= self.cutoff)
    }

    pub(crate) fn is_valid(&self) -> bool {
        let shares = [self.cutoff, self.translucency, self.roughness, self.metallic];
        let strengths = self.maps().into_iter().flatten().map(|map| map.strength);
        shares.into_iter().chain(self.color).chain(strengths).all(f32::is_finite)
    }
}
