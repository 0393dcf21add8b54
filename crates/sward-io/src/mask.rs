//! PNG masks and splat maps.

use std::path::Path;

use sward::{Mask, limits};

use crate::Error;
use crate::image::{Image, Pixels};
use crate::storage::Storage;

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
    read_in(&Storage::Disk, path.as_ref(), name, channel)
}

pub(crate) fn read_in(
    storage: &Storage,
    path: &Path,
    name: &str,
    channel: Option<Channel>,
) -> Result<Mask, Error> {
    let image = Image::open(storage.open(path)?, [2, limits::GROUND_SAMPLES]);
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
    let value = |pixels: &Pixels<'_>, column: usize| {
        let part = |index| pixels.channel(column, index);
        match index {
            Some(index) => Ok(part(index)),
            // Ignoring alpha would read a shape painted on a clear layer as something else.
            None if channels % 2 == 0 && f32::from(part(channels - 1)) < top => {
                Err("is not opaque")
            }
            // Converters round each channel on its own.
            None if channels > 2 && (1..3).any(|index| part(index).abs_diff(part(0)) > 1) => {
                Err("is a color, not a gray")
            }
            None => Ok(part(0)),
        }
    };
    let mut values = Vec::with_capacity(columns as usize * rows as usize);
    image.read(|row, pixels| {
        for column in 0..columns as usize {
            let of_pixel =
                |cause| format!("the pixel at column {column}, row {row} {cause}; set `channel`");
            values.push(f32::from(value(&pixels, column).map_err(of_pixel)?) / top);
        }
        Ok::<_, String>(())
    })?;
    Mask::from_values(name, columns, &values).map_err(|error| error.to_string())
}
