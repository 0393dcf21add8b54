//! Masks and splat maps, from image files.

mod channel;
mod formats;
mod texels;

use std::path::Path;

pub use channel::Channel;
use sward::Mask;

use crate::Error;
use crate::files::storage::{Storage, extension};

/// Reads a PNG, TGA, TIFF, BMP, JPEG, WebP or EXR image of any bit depth as a mask. Its first texel
/// is at the world's origin, and its texels are a meter apart. Black is 0 and white is 1, with no
/// gamma correction. A color image needs a `channel`.
pub fn read_mask(
    path: impl AsRef<Path>,
    name: &str,
    channel: Option<Channel>,
) -> Result<Mask, Error> {
    read_in(&Storage::Disk, path.as_ref(), name, channel)
}

pub(crate) fn read_in(
    storage: &Storage,
    path: &Path,
    name: &str,
    channel: Option<Channel>,
) -> Result<Mask, Error> {
    let texels = formats::read(storage.open(path)?, &extension(path), channel);
    texels.and_then(|texels| texels.into_mask(name)).map_err(|fault| fault.in_file(path))
}
