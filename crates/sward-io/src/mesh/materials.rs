//! A glTF material's base color, texture and alpha.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{Image, Index};
use sward_plants::{Material, Texture};

use super::document::Document;

/// The key in a material's `extras`.
pub(super) const TRANSLUCENCY: &str = "sward_translucency";
/// The most pixels along a texture's side.
const MOST_SIDE: u32 = 16_384;

/// Which texture coordinates a material reads, and the rows of what it does to them.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub(super) set: u32,
    pub(super) rows: [[f32; 3]; 2],
}

pub(super) struct Materials<'a> {
    document: &'a Document,
    textures: BTreeMap<usize, Arc<Texture>>,
    places: BTreeMap<Option<usize>, (usize, Mapping)>,
    /// Only those that are used.
    pub(super) all: Vec<Material>,
}

fn decode(document: &Document, image: &Image) -> Result<Texture, String> {
    let bytes = document.image(image)?;
    let (mut reader, mut limits) =
        (image::ImageReader::new(Cursor::new(bytes)), image::Limits::default());
    (limits.max_image_width, limits.max_image_height, limits.max_alloc) =
        (Some(MOST_SIDE), Some(MOST_SIDE), Some(1 << 31));
    reader.limits(limits);
    let decoded =
        reader.with_guessed_format().map_err(Into::into).and_then(image::ImageReader::decode);
    let pixels = decoded
        .map_err(|error| format!("it cannot be read as a PNG or a JPEG: {error}"))?
        .into_rgba8();
    Texture::new(pixels.dimensions().into(), pixels.as_chunks().0.to_vec())
        .map_err(|cause| cause.to_string())
}

impl<'a> Materials<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Self { document, textures: BTreeMap::new(), places: BTreeMap::new(), all: Vec::new() }
    }

    fn texture(&mut self, index: Index<gltf::json::Texture>) -> Result<Arc<Texture>, String> {
        let source = self.document.get(index, "texture")?.source;
        if !self.textures.contains_key(&source.value()) {
            let image = self
                .document
                .root
                .get(source)
                .ok_or_else(|| format!("texture {index} has no PNG or JPEG image"))?;
            let texture =
                decode(self.document, image).map_err(|cause| format!("image {source}: {cause}"))?;
            self.textures.insert(source.value(), texture.into());
        }
        Ok(self.textures[&source.value()].clone())
    }

    /// A material's place among those that are used.
    pub(super) fn place(
        &mut self,
        index: Option<Index<gltf::json::Material>>,
    ) -> Result<(usize, Mapping), String> {
        if let Some(&known) = self.places.get(&index.map(|index| index.value())) {
            return Ok(known);
        }
        let (mut material, mut mapping) =
            (Material::default(), Mapping { set: 0, rows: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]] });
        if let Some(own) = index.map(|index| self.document.get(index, "material")).transpose()? {
            let [red, green, blue, alpha] =
                own.pbr_metallic_roughness.base_color_factor.0.map(|share| share.clamp(0.0, 1.0));
            material.color = [red, green, blue];
            if let Some(info) = &own.pbr_metallic_roughness.base_color_texture {
                (material.texture, mapping.set) = (Some(self.texture(info.index)?), info.tex_coord);
                if let Some(moved) =
                    info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref())
                {
                    let ((sin, cos), [x, y], [u, v]) =
                        (moved.rotation.0.sin_cos(), moved.scale.0, moved.offset.0);
                    mapping = Mapping {
                        set: moved.tex_coord.unwrap_or(mapping.set),
                        rows: [[cos * x, sin * y, u], [-sin * x, cos * y, v]],
                    };
                }
                // Blended leaves would need sorting, so they are cut out too.
                material.cutoff = match own.alpha_mode {
                    Checked::Valid(AlphaMode::Mask) => {
                        own.alpha_cutoff.unwrap_or_default().0 / alpha.max(1e-3)
                    }
                    Checked::Valid(AlphaMode::Blend) => 0.4,
                    _ => 0.0,
                }
                .clamp(0.0, 1.0);
            }
            let is_green = material.texture.is_none() && green > 1.15 * red.max(blue);
            let guess = if material.cutoff > 0.0 {
                0.8
            } else if is_green {
                0.3
            } else {
                0.0
            };
            let extras = own
                .extras
                .as_ref()
                .and_then(|raw| serde_json::from_str::<serde_json::Value>(raw.get()).ok());
            material.translucency = match extras
                .as_ref()
                .and_then(|extras| extras.get(TRANSLUCENCY))
                .map(|value| value.as_f64())
            {
                None => guess,
                Some(Some(share @ 0.0..=1.0)) => share as f32,
                Some(_) => {
                    return Err(format!(
                        "a material's `{TRANSLUCENCY}` must be a number from 0 to 1"
                    ));
                }
            };
        }
        self.all.push(material);
        Ok(*self
            .places
            .entry(index.map(|index| index.value()))
            .or_insert((self.all.len() - 1, mapping)))
    }
}
