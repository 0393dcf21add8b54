//! PNG masks and splat maps.

use std::path::Path;

use sward::Mask;

use crate::image::{Image, Pixel};
use crate::{Error, file};

/// One channel of a splat map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Or the gray of a gray image, as the next two are.
    Red,
    /// The second.
    Green,
    /// The third.
    Blue,
    /// The image must have one.
    Alpha,
}

/// Reads a PNG of any depth as a mask with its first texel at the origin, a meter apart. Black is 0
/// and white 1, whatever the gamma. A color image needs a `channel`.
pub fn read_mask(
    path: impl AsRef<Path>,
    name: &str,
    channel: Option<Channel>,
) -> Result<Mask, Error> {
    let path = path.as_ref();
    let image = Image::open(file::open(path)?, 2);
    image
        .and_then(|image| decode(image, name, channel))
        .map_err(|cause| Error::in_file(path, cause))
}

fn decode(image: Image, name: &str, channel: Option<Channel>) -> Result<Mask, String> {
    let ([columns, rows], top, channels) = (image.size, f32::from(image.top), image.channels);
    let index = match channel {
        Some(Channel::Alpha) if channels % 2 == 1 => return Err("has no alpha channel".to_owned()),
        Some(Channel::Alpha) => Some(channels - 1),
        other => other.map(|channel| if channels < 3 { 0 } else { channel as usize }),
    };
    let value = |pixel: Pixel<'_>| match index {
        Some(index) => Ok(pixel.channel(index)),
        // Ignoring alpha would read a shape painted on a clear layer as something else.
        None if channels % 2 == 0 && f32::from(pixel.channel(channels - 1)) < top => {
            Err("is not opaque; set `channel`".to_owned())
        }
        None => pixel.gray().map_err(|cause| format!("{cause}; set `channel`")),
    };
    let mut mask = None;
    image.read(
        rows as usize,
        |pixel| value(pixel).map(|value| f32::from(value) / top),
        |_, values| {
            mask =
                Some(Mask::from_values(name, columns, values).map_err(|error| error.to_string())?);
            Ok(())
        },
    )?;
    mask.ok_or_else(|| "has no rows".to_owned())
}
