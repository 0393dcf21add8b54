//! Reads a PNG row by row, with every pixel as up to four channels.

use png::{BitDepth, ColorType, Transformations};

use super::BEST_COMPRESSION;
use crate::files::storage::{Opened, Stream};

pub(crate) struct Image {
    pub(crate) size: [u32; 2],
    /// The highest value that the file can hold.
    pub(crate) top: u16,
    /// 1 and 2 are gray, and 2 and 4 have alpha last.
    pub(crate) channels: usize,
    is_wide: bool,
    reader: png::Reader<Box<dyn Stream>>,
}

/// One row's pixels.
pub(crate) struct Pixels<'a> {
    bytes: &'a [u8],
    channels: usize,
    is_wide: bool,
    top: u16,
}

impl Pixels<'_> {
    /// In the file's own range.
    #[inline]
    pub(crate) fn channel(&self, column: usize, index: usize) -> u16 {
        let at = column * self.channels + index;
        match self.is_wide {
            true => u16::from_be_bytes(self.bytes.as_chunks().0[at]),
            // The decoder stretches depths under 8 bits to 8.
            false if self.top < 255 => u16::from(self.bytes[at]) / (255 / self.top),
            false => self.bytes[at].into(),
        }
    }

    /// Copies one [channel](Self::channel) of every pixel.
    pub(crate) fn copy_channel(&self, index: usize, values: &mut [u16]) {
        // Plain grays get loops of their own, which compile to SIMD.
        let values = values.iter_mut();
        match (self.channels, self.top) {
            (1, u16::MAX) => {
                let pairs = values.zip(self.bytes.as_chunks().0);
                pairs.for_each(|(value, &bytes)| *value = u16::from_be_bytes(bytes));
            }
            (1, 255) => values.zip(self.bytes).for_each(|(value, &byte)| *value = byte.into()),
            _ => values.zip(0..).for_each(|(value, column)| *value = self.channel(column, index)),
        }
    }
}

fn unreadable(error: png::DecodingError) -> String {
    format!("cannot be read as a PNG: {error}")
}

impl Image {
    /// Reads the header. Each side must have from `fewest` to `most` pixels.
    pub(crate) fn open(
        Opened { file, length }: Opened,
        [fewest, most]: [u32; 2],
    ) -> Result<Self, String> {
        let mut decoder = png::Decoder::new(file);
        decoder.set_transformations(Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().map_err(unreadable)?;
        let (columns, rows) = (header.width, header.height);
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
        let most_whole = sward::limits::GROUND_SAMPLES;
        if header.interlaced && columns.max(rows) > most_whole {
            return Err(format!("is interlaced, so a side may have only {most_whole} pixels"));
        }
        let top = match (header.color_type, header.bit_depth) {
            (ColorType::Indexed, _) => 255,
            (_, depth) => u16::MAX >> (16 - depth as u8),
        };
        let reader = decoder.read_info().map_err(unreadable)?;
        let (color, depth) = reader.output_color_type();
        let (channels, is_wide) = (color.samples(), depth == BitDepth::Sixteen);
        Ok(Self { size: [columns, rows], top, channels, is_wide, reader })
    }

    /// Hands over each row, with its number.
    pub(crate) fn read<E: From<String>>(
        self,
        mut take: impl FnMut(u32, Pixels<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { size: [width, height], top, channels, is_wide, mut reader } = self;
        let row_bytes = width as usize * (channels << usize::from(is_wide));
        // An interlaced image has no finished row until its last pass.
        let (is_interlaced, mut whole) = (reader.info().interlaced, Vec::new());
        if is_interlaced {
            whole.resize(row_bytes * height as usize, 0);
            reader.next_frame(&mut whole).map_err(unreadable)?;
        }
        for row in 0..height {
            let bytes = match is_interlaced {
                true => &whole[row as usize * row_bytes..][..row_bytes],
                false => {
                    reader.next_row().map_err(unreadable)?.ok_or("ends early".to_owned())?.data()
                }
            };
            take(row, Pixels { bytes, channels, is_wide, top })?;
        }
        // The last checksum comes after the last row.
        Ok(reader.finish().map_err(unreadable)?)
    }
}
