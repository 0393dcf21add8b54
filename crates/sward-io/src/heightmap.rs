//! PNG heightmaps.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use png::{BitDepth, ColorType, Transformations};
use sward::{Ground, GroundDef, limits};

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
/// Deflate cannot shrink anything more than this.
const BEST_COMPRESSION: u64 = 1032;

/// Reads a gray PNG of any depth. Gamma and alpha are ignored, and a palette's grays are used.
///
/// A color image is an error, since read as gray it would be noise.
pub fn read_heightmap(path: impl AsRef<Path>, def: HeightmapDef) -> Result<Ground, Error> {
    let path = path.as_ref();
    let (file, length) = file::open(path)?;
    decode(file, length, def).map_err(|cause| Error::in_file(path, cause))
}

/// The meters that a value stands for, where `top` is the highest that the file can hold.
pub(crate) fn meters(value: u16, top: u16, height: Option<[f64; 2]>) -> f32 {
    let value = f64::from(value);
    height.map_or(value, |[low, high]| low + (high - low) * (value / f64::from(top))) as f32
}

fn unreadable(error: png::DecodingError) -> String {
    format!("cannot be read as a PNG, the only heightmap format that this Sward reads: {error}")
}

fn decode(file: File, length: u64, def: HeightmapDef) -> Result<Ground, String> {
    let mut decoder = png::Decoder::new(BufReader::new(file));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(unreadable)?;
    let (columns, rows, most) = (header.width, header.height, limits::GROUND_SAMPLES);
    if columns.min(rows) < 2 || columns.max(rows) > most {
        return Err(format!(
            "is {columns} by {rows} pixels, but each side must be from 2 to {most}"
        ));
    }
    if header.raw_row_length() as u64 * u64::from(rows) / BEST_COMPRESSION > length {
        return Err(format!(
            "claims {columns} by {rows} pixels, more than its {length} bytes can hold"
        ));
    }
    // The decoder stretches depths under 8 bits to 8.
    let top = match (header.color_type, header.bit_depth) {
        (ColorType::Indexed, _) => 255,
        (_, depth) => u16::MAX >> (16 - depth as u8),
    };
    let interlaced = header.interlaced;
    let mut ground =
        Ground::empty(def.ground, [columns, rows]).map_err(|error| error.to_string())?;

    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (color, depth) = reader.output_color_type();
    let pixels = Pixels { channels: color.samples(), wide: depth == BitDepth::Sixteen, top };
    let row_bytes = columns as usize * pixels.bytes();
    // An interlaced image has no finished row until its last pass.
    let mut whole = Vec::new();
    if interlaced {
        whole.resize(row_bytes * rows as usize, 0);
        reader.next_frame(&mut whole).map_err(unreadable)?;
    }

    let mut band = Vec::with_capacity(BAND_ROWS * columns as usize);
    for first in (0..rows as usize).step_by(BAND_ROWS) {
        band.clear();
        for row in first..(first + BAND_ROWS).min(rows as usize) {
            let bytes = match interlaced {
                true => &whole[row * row_bytes..][..row_bytes],
                false => reader.next_row().map_err(unreadable)?.ok_or("ends early")?.data(),
            };
            for (column, pixel) in bytes.chunks_exact(pixels.bytes()).enumerate() {
                let height = pixels.height(pixel, def.height);
                band.push(
                    height
                        .map_err(|why| format!("the pixel at column {column}, row {row} {why}"))?,
                );
            }
        }
        ground
            .edit()
            .load_heights([0, first as i32], columns, &band)
            .map_err(|error| error.to_string())?;
    }
    // The last checksum comes after the last row.
    reader.finish().map_err(unreadable)?;
    Ok(ground)
}

struct Pixels {
    channels: usize,
    wide: bool,
    top: u16,
}

impl Pixels {
    fn bytes(&self) -> usize {
        self.channels << usize::from(self.wide)
    }

    #[inline]
    fn height(&self, pixel: &[u8], height: Option<[f64; 2]>) -> Result<f32, String> {
        let channel = |index: usize| match self.wide {
            true => u16::from_be_bytes([pixel[2 * index], pixel[2 * index + 1]]),
            false => u16::from(pixel[index]),
        };
        let value = channel(0);
        // Converters round each channel on its own, so gray may be off by one.
        if self.channels >= 3 && (1..3).any(|index| channel(index).abs_diff(value) > 1) {
            let [red, green, blue] = [0, 1, 2].map(channel);
            return Err(format!(
                "is a color ({red}, {green}, {blue}), not a gray; \
                 convert Terrain-RGB and Terrarium tiles to 16-bit gray first"
            ));
        }
        if height.is_none() && f64::from(value) > limits::HEIGHT {
            return Err(format!(
                "is {value}, too high to be meters; set `height` to the file's range"
            ));
        }
        Ok(meters(if self.top < 255 { value / (255 / self.top) } else { value }, self.top, height))
    }
}
