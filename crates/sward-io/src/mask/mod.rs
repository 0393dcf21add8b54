//! Masks and splat maps, from image files.

mod channel;
mod formats;
mod texels;

use std::path::Path;

pub use channel::Channel;
use sward::Mask;

use crate::Error;
use crate::files::storage::{Storage, extension};

/// Reads a PNG, TGA, TIFF, BMP, JPEG, WebP or EXR of any depth as a mask with its first texel at the
/// origin, a meter apart. Black is 0 and white 1, whatever the gamma. A color image needs a `channel`.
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
