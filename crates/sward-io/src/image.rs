//! Reads a PNG row by row, with every pixel as up to four channels.

use std::fs::File;
use std::io::BufReader;

use png::{BitDepth, ColorType, Transformations};
use sward::limits;

/// Deflate cannot shrink anything more than this.
const BEST_COMPRESSION: u64 = 1032;

pub(crate) struct Image {
    pub(crate) size: [u32; 2],
    /// The highest value that the file can hold.
    pub(crate) top: u16,
    /// 1 and 2 are gray, and 2 and 4 have alpha last.
    pub(crate) channels: usize,
    is_wide: bool,
    reader: png::Reader<BufReader<File>>,
}

/// One pixel's channels, in the file's own range.
pub(crate) struct Pixel<'a> {
    bytes: &'a [u8],
    is_wide: bool,
    top: u16,
}

impl Pixel<'_> {
    #[inline]
    pub(crate) fn channel(&self, index: usize) -> u16 {
        match self.is_wide {
            true => u16::from_be_bytes([self.bytes[2 * index], self.bytes[2 * index + 1]]),
            // The decoder stretches depths under 8 bits to 8.
            false if self.top < 255 => u16::from(self.bytes[index]) / (255 / self.top),
            false => self.bytes[index].into(),
        }
    }

    /// Its gray, or else what it is.
    #[inline]
    pub(crate) fn gray(&self) -> Result<u16, String> {
        let (value, is_color) =
            (self.channel(0), self.bytes.len() >> usize::from(self.is_wide) >= 3);
        // Converters round each channel on its own, so gray may be off by one.
        if is_color && (1..3).any(|index| self.channel(index).abs_diff(value) > 1) {
            let [red, green, blue] = [0, 1, 2].map(|index| self.channel(index));
            return Err(format!("is a color ({red}, {green}, {blue}), not a gray"));
        }
        Ok(value)
    }
}

fn unreadable(error: png::DecodingError) -> String {
    format!("cannot be read as a PNG, the only image format that this Sward reads: {error}")
}

impl Image {
    /// Reads the header of a file of some length. Each side must have `fewest` pixels or more.
    pub(crate) fn open((file, length): (File, u64), fewest: u32) -> Result<Self, String> {
        let mut decoder = png::Decoder::new(BufReader::new(file));
        decoder.set_transformations(Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().map_err(unreadable)?;
        let (columns, rows, most) = (header.width, header.height, limits::GROUND_SAMPLES);
        if columns.min(rows) < fewest || columns.max(rows) > most {
            return Err(format!(
                "is {columns} by {rows} pixels, but each side must be from {fewest} to {most}"
            ));
        }
        if header.raw_row_length() as u64 * u64::from(rows) / BEST_COMPRESSION > length {
            return Err(format!(
                "claims {columns} by {rows} pixels, more than its {length} bytes can hold"
            ));
        }
        let top = match (header.color_type, header.bit_depth) {
            (ColorType::Indexed, _) => 255,
            (_, depth) => u16::MAX >> (16 - depth as u8),
        };
        let reader = decoder.read_info().map_err(unreadable)?;
        let (color, depth) = reader.output_color_type();
        Ok(Self {
            size: [columns, rows],
            top,
            channels: color.samples(),
            is_wide: depth == BitDepth::Sixteen,
            reader,
        })
    }

    /// Turns each pixel into a value, and hands over up to `rows` rows at a time with the first's
    /// number.
    pub(crate) fn read(
        mut self,
        rows: usize,
        value: impl Fn(Pixel<'_>) -> Result<f32, String>,
        mut take: impl FnMut(usize, &[f32]) -> Result<(), String>,
    ) -> Result<(), String> {
        let (Self { is_wide, top, .. }, [width, height]) =
            (&self, self.size.map(|side| side as usize));
        let (is_wide, top, pixel_bytes) = (*is_wide, *top, self.channels << usize::from(*is_wide));
        // An interlaced image has no finished row until its last pass.
        let (is_interlaced, mut whole) = (self.reader.info().interlaced, Vec::new());
        if is_interlaced {
            whole.resize(pixel_bytes * width * height, 0);
            self.reader.next_frame(&mut whole).map_err(unreadable)?;
        }

        let mut band = Vec::with_capacity(rows.min(height) * width);
        for first in (0..height).step_by(rows) {
            band.clear();
            for row in first..(first + rows).min(height) {
                let bytes = match is_interlaced {
                    true => &whole[row * pixel_bytes * width..][..pixel_bytes * width],
                    false => {
                        self.reader.next_row().map_err(unreadable)?.ok_or("ends early")?.data()
                    }
                };
                for (column, bytes) in bytes.chunks_exact(pixel_bytes).enumerate() {
                    let place = |why| format!("the pixel at column {column}, row {row} {why}");
                    band.push(value(Pixel { bytes, is_wide, top }).map_err(place)?);
                }
            }
            take(first, &band)?;
        }
        // The last checksum comes after the last row.
        self.reader.finish().map_err(unreadable)
    }
}
