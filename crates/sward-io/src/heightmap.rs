//! PNG heightmaps.

use std::path::Path;

use sward::{Ground, GroundDef, limits};

use crate::image::{Image, Pixel};
use crate::{Error, file};

/// How a heightmap's values become ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HeightmapDef {
    /// Where the samples lie.
    pub ground: GroundDef,
    /// The meters at the lowest and at the highest value that the file can hold. With `None`, its
    /// values are meters.
    pub height: Option<[f64; 2]>,
}

/// Rows are decoded this many at a time, so that loading needs little more memory than the ground.
const BAND_ROWS: usize = 256;

/// Reads a gray PNG of any depth. Gamma and alpha are ignored, and a palette's grays are used.
///
/// A color image is an error, since read as gray it would be noise.
pub fn read_heightmap(path: impl AsRef<Path>, def: HeightmapDef) -> Result<Ground, Error> {
    let path = path.as_ref();
    Image::open(file::open(path)?, 2)
        .and_then(|image| decode(image, def))
        .map_err(|cause| Error::in_file(path, cause))
}

/// The meters that a value stands for, where `top` is the highest that the file can hold.
pub(crate) fn meters(value: u16, top: u16, height: Option<[f64; 2]>) -> f32 {
    let value = f64::from(value);
    height.map_or(value, |[low, high]| low + (high - low) * (value / f64::from(top))) as f32
}

fn decode(image: Image, def: HeightmapDef) -> Result<Ground, String> {
    let (size @ [columns, _], top) = (image.size, image.top);
    let mut ground = Ground::empty(def.ground, size).map_err(|error| error.to_string())?;
    let height = |pixel: Pixel<'_>| match pixel.gray() {
        Err(cause) => {
            Err(format!("{cause}; convert Terrain-RGB and Terrarium tiles to 16-bit gray first"))
        }
        Ok(value) if def.height.is_none() && f64::from(value) > limits::HEIGHT => {
            Err(format!("is {value}, too high to be meters; set `height` to the file's range"))
        }
        Ok(value) => Ok(meters(value, top, def.height)),
    };
    image.read(BAND_ROWS, height, |first, band| {
        ground
            .edit()
            .load_heights([0, first as i32], columns, band)
            .map_err(|error| error.to_string())
    })?;
    Ok(ground)
}
