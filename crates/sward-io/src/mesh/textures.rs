//! A glTF texture's pixels, and what lies beyond its edges.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use gltf::json::texture::WrappingMode;
use gltf::json::validation::Checked;
use gltf::json::{Image, Index};
use sward_plants::{Texture, Wrap};

use super::document::Document;
use super::extensions::WEBP;
use super::scene::listed;
use super::syntax;

/// The most pixels along a texture's side.
const MOST_SIDE: u32 = 16_384;

/// Those that have been read, by their image and their wrap.
#[derive(Default)]
pub(super) struct Textures(BTreeMap<(usize, [Wrap; 2]), Arc<Texture>>);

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
        .map_err(|error| match error {
            image::ImageError::Limits(_) => {
                format!("it is larger than the limit of {MOST_SIDE} pixels a side")
            }
            _ => format!("it cannot be read as a PNG or a JPEG, or as WebP: {error}"),
        })?
        .into_rgba8();
    Texture::new(pixels.dimensions().into(), pixels.as_chunks().0.to_vec())
        .map_err(|cause| cause.to_string())
}

/// Its plain image, which every reader has, or else its WebP.
fn image_of(
    document: &Document,
    index: Index<gltf::json::Texture>,
) -> Result<Index<Image>, String> {
    let texture = &document.json["textures"][index.value()];
    let sources = [&texture["source"], &texture["extensions"][WEBP]["source"]];
    sources.into_iter().find_map(syntax::index).ok_or_else(|| {
        let others = texture["extensions"].as_object().into_iter().flat_map(|all| all.keys());
        match listed(others.cloned()).as_str() {
            "" => format!("texture {index} has no image"),
            names => format!(
                "texture {index} has its image only in {names}, which Sward does not read; export it as PNG, JPEG or WebP"
            ),
        }
    })
}

impl Textures {
    pub(super) fn get(
        &mut self,
        document: &Document,
        index: Index<gltf::json::Texture>,
    ) -> Result<Arc<Texture>, String> {
        let sampler = document.get(index, "texture")?.sampler;
        let sampler = sampler.map(|sampler| document.get(sampler, "sampler")).transpose()?;
        let wrap = sampler.map_or([Wrap::Repeat; 2], |sampler| {
            [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
                Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                _ => Wrap::Repeat,
            })
        });
        let source = image_of(document, index)?;
        let key = (source.value(), wrap);
        if let Some(known) = self.0.get(&key) {
            return Ok(known.clone());
        }
        let texture = decode(document, document.get(source, "image")?)
            .map_err(|cause| format!("image {source}: {cause}"))?;
        Ok(self.0.entry(key).or_insert(texture.with_wrap(wrap).into()).clone())
    }
}
