//! What every format's reader gives: a header at once, and the values when they are asked for.

use std::ops::Range;
use std::path::Path;

use super::HeightmapDef;
use super::geography::Grid;
use crate::Error;
use crate::storage::Storage;

/// The most samples along a side of a file, or of a grid of tiles. Only a crop of it can be ground.
pub(super) const MOST_SIDE: u32 = 1 << 20;

/// A cause, with its line and column in a text file.
pub(super) struct Fault {
    pub(super) place: Option<(usize, usize)>,
    pub(super) cause: String,
}

impl<T: std::fmt::Display> From<T> for Fault {
    fn from(cause: T) -> Self {
        Self { place: None, cause: cause.to_string() }
    }
}

impl Fault {
    pub(super) fn in_file(self, path: &Path) -> Error {
        let mut error = Error::in_file(path, self.cause);
        error.diagnostics[0].place = self.place;
        error
    }
}

/// A file to open, and what the user says of it.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) storage: &'a Storage,
    pub(super) path: &'a Path,
    pub(super) def: &'a HeightmapDef,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    /// As messages name it: "a PNG".
    pub(super) format: &'static str,
    pub(super) size: [u32; 2],
    /// What its values are, in words.
    pub(super) samples: String,
    /// The lowest and the highest value that it can hold, if they are integers.
    pub(super) integers: Option<[f64; 2]>,
    pub(super) no_data: Option<f64>,
    /// The meters at the values 0 and 1, if the file or its format says.
    pub(super) meters: Option<[f64; 2]>,
    pub(super) grid: Option<Grid>,
    /// What tells its coordinate system from another, if it names one.
    pub(super) system: Option<String>,
    pub(super) is_bottom_up: bool,
    /// Other files that were read for it.
    pub(super) sidecars: Vec<std::path::PathBuf>,
    pub(super) warnings: Vec<String>,
}

/// Columns and rows.
pub(super) type Window = [Range<u32>; 2];

/// Takes a run of one row's values, with the column and row of the first.
pub(super) type Sink<'a> = dyn FnMut([u32; 2], &mut [f64]) -> Result<(), Fault> + 'a;

/// Gives each value in a window once, in any order, and may give others too.
pub(super) type Decode = Box<dyn FnOnce(&Window, &mut Sink<'_>) -> Result<(), Fault>>;

pub(super) struct Raster {
    pub(super) header: Header,
    pub(super) decode: Decode,
}

impl Header {
    /// Refuses a size past the limit, or one that needs more bytes than the file has.
    pub(super) fn new(
        format: &'static str,
        [columns, rows]: [u64; 2],
        samples_in_a_byte: f64,
        length: u64,
    ) -> Result<Self, Fault> {
        if columns.min(rows) < 1 || columns.max(rows) > MOST_SIDE.into() {
            return Err(format!(
                "is {columns} by {rows} samples, but each side must be from 1 to {MOST_SIDE}"
            )
            .into());
        }
        if (columns * rows) as f64 > samples_in_a_byte * length as f64 {
            return Err(format!(
                "claims {columns} by {rows} samples, more than its {length} bytes can hold"
            )
            .into());
        }
        Ok(Self { format, size: [columns as u32, rows as u32], ..Self::default() })
    }

    pub(super) fn of_integers(self, bits: u32, is_signed: bool) -> Self {
        let count = (1u128 << bits) as f64;
        let (low, sign) = if is_signed { (-count / 2.0, "signed") } else { (0.0, "unsigned") };
        let samples = format!("{bits}-bit {sign} integers");
        Self { samples, integers: Some([low, low + count - 1.0]), ..self }
    }

    pub(super) fn of_floats(self, bits: u32) -> Self {
        Self { samples: format!("{bits}-bit floats"), ..self }
    }
}

pub(super) fn overlaps(range: &Range<u32>, first: u32, count: u32) -> bool {
    first < range.end && range.start < first.saturating_add(count)
}
