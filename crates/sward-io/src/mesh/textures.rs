//! A texture's pixels and its sampler, from a glTF file or from an image of its own.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{Image, Index};
use sward_plants::{Filter, Texture, Wrap};

use super::buffers::MOST_MEBIBYTES;
use super::document::Document;
use super::extensions::WEBP;
use super::scene::listed;
use super::syntax;
use crate::Error;
use crate::files::storage::Storage;

/// The most pixels along a texture's side.
const MOST_SIDE: u32 = 16_384;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Sampler([Wrap; 2], Filter);

/// Those that have been read, by their file's bytes and their sampler. The files of a plant's levels
/// and variants often each have a copy of the same image.
#[derive(Default)]
pub(crate) struct Textures(HashMap<(Vec<u8>, Sampler), Arc<Texture>>);

/// `format` is for one that its first bytes do not give away.
fn decode(bytes: &[u8], format: Option<image::ImageFormat>) -> Result<Texture, String> {
    let (mut reader, mut limits) =
        (image::ImageReader::new(Cursor::new(bytes)), image::Limits::default());
    (limits.max_image_width, limits.max_image_height, limits.max_alloc) =
        (Some(MOST_SIDE), Some(MOST_SIDE), Some(1 << 31));
    reader.limits(limits);
    format.into_iter().for_each(|format| reader.set_format(format));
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

impl Sampler {
    fn of(own: &gltf::json::texture::Sampler) -> Self {
        let wrap = [own.wrap_s, own.wrap_t].map(|mode| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let is_sharp = own.mag_filter == Some(Checked::Valid(MagFilter::Nearest));
        Self(wrap, if is_sharp { Filter::Nearest } else { Filter::Linear })
    }
}

impl Textures {
    fn decoded(
        &mut self,
        key: (Vec<u8>, Sampler),
        format: Option<image::ImageFormat>,
    ) -> Result<Arc<Texture>, String> {
        if let Some(known) = self.0.get(&key) {
            return Ok(known.clone());
        }
        let Sampler(wrap, filter) = key.1;
        let texture = decode(&key.0, format)?.with_wrap(wrap).with_filter(filter);
        Ok(self.0.entry(key).or_insert(texture.into()).clone())
    }

    pub(super) fn get(
        &mut self,
        document: &Document,
        index: Index<gltf::json::Texture>,
    ) -> Result<Arc<Texture>, String> {
        let sampler = document.get(index, "texture")?.sampler;
        let sampler = sampler.map(|sampler| document.get(sampler, "sampler")).transpose()?;
        let (source, sampler) = (image_of(document, index)?, sampler.map(Sampler::of));
        let bytes = document.image(document.get(source, "image")?);
        bytes
            .and_then(|bytes| self.decoded((bytes, sampler.unwrap_or_default()), None))
            .map_err(|cause| format!("image {source}: {cause}"))
    }

    pub(crate) fn open(&mut self, storage: &Storage, path: &Path) -> Result<Arc<Texture>, Error> {
        let key = (storage.read_bytes(path, MOST_MEBIBYTES)?, Sampler::default());
        self.decoded(key, image::ImageFormat::from_path(path).ok())
            .map_err(|cause| Error::in_file(path, cause))
    }
}
