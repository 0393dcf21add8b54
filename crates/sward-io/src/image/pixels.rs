//! What the decoders share: windows of pixels, sample types and size limits.

use std::ops::Range;

use crate::files::fault::Fault;

/// Deflate cannot shrink anything more than this.
pub(crate) const BEST_COMPRESSION: u64 = 1032;
/// The most samples along a side of a file, or of a grid of tiles. Only a crop of it can be ground.
pub(crate) const MOST_SIDE: u32 = 1 << 20;

/// A rectangle of pixels, as a range of columns and a range of rows.
pub(crate) type Window = [Range<u32>; 2];

/// Returns the index of a sample within a window, counting row by row.
pub(crate) fn index_in([columns, rows]: &Window, [column, row]: [u32; 2]) -> usize {
    (row - rows.start) as usize * columns.len() + (column - columns.start) as usize
}

/// A callback for a run of pixels in one row. It gets the column and row of the first pixel, and a
/// line of samples for each channel. Only the lines of the requested channels are sure to be
/// filled.
pub(crate) type TakeLines<'a> = dyn FnMut([u32; 2], &[Vec<f64>]) -> Result<(), Fault> + 'a;

/// The type of a file's samples, with the bits in one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Numbers {
    Unsigned(u32),
    Signed(u32),
    Float(u32),
}

impl Numbers {
    pub(crate) fn bits(self) -> u32 {
        let (Self::Unsigned(bits) | Self::Signed(bits) | Self::Float(bits)) = self;
        bits
    }

    /// The value of white in a picture.
    pub(crate) fn white(self) -> f64 {
        match self {
            Self::Unsigned(bits) => ((1u128 << bits) - 1) as f64,
            Self::Signed(bits) => ((1u128 << (bits - 1)) - 1) as f64,
            Self::Float(_) => 1.0,
        }
    }
}

/// Refuses a size past the limit, or one that needs more bytes than the file has.
pub(crate) fn checked_size(
    [columns, rows]: [u64; 2],
    samples_in_a_byte: f64,
    length: u64,
) -> Result<[u32; 2], String> {
    if columns.min(rows) < 1 || columns.max(rows) > MOST_SIDE.into() {
        Err(format!("is {columns} by {rows} samples, but each side must be from 1 to {MOST_SIDE}"))
    } else if (columns * rows) as f64 > samples_in_a_byte * length as f64 {
        Err(format!("claims {columns} by {rows} samples, more than its {length} bytes can hold"))
    } else {
        Ok([columns as u32, rows as u32])
    }
}

pub(super) fn overlaps(range: &Range<u32>, first: u32, count: u32) -> bool {
    first < range.end && range.start < first.saturating_add(count)
}

/// A channel's name as a capital letter, if it is a color's. An EXR's may be "ViewLayer.Combined.R".
pub(crate) fn channel_letter(name: &str) -> String {
    let last = name.rsplit('.').next().unwrap_or(name).to_ascii_uppercase();
    match ["RED", "GREEN", "BLUE", "ALPHA"].contains(&last.as_str()) {
        true => last[..1].to_owned(),
        false => last,
    }
}
