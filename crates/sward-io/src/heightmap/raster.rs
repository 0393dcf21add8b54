//! What every format's reader gives: a header at once, and the values when they are asked for.

use std::path::Path;

use super::HeightmapDef;
use super::geography::Grid;
use super::run::SampleRun;
use crate::files::fault::Fault;
use crate::files::storage::Storage;
use crate::image::{Numbers, Window, checked_size};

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
    /// Why its heights cannot be known without `height` or `height_scale`.
    pub(super) ambiguity: Option<&'static str>,
    pub(super) grid: Option<Grid>,
    /// Whether the file's name says where it lies, as the name of an SRTM tile does.
    pub(super) is_placed_by_name: bool,
    /// What tells its coordinate system from another, if it names one.
    pub(super) system: Option<String>,
    pub(super) is_bottom_up: bool,
    pub(super) is_right_to_left: bool,
    /// Other files that were read for it.
    pub(super) sidecars: Vec<std::path::PathBuf>,
    pub(super) warnings: Vec<String>,
}

/// Takes a run of one row's values, with the column and row of the first.
pub(super) type Sink<'a> = dyn FnMut([u32; 2], SampleRun<'_>) -> Result<(), Fault> + 'a;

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
        size: [u64; 2],
        samples_in_a_byte: f64,
        length: u64,
    ) -> Result<Self, Fault> {
        Ok(Self { format, size: checked_size(size, samples_in_a_byte, length)?, ..Self::default() })
    }

    /// With samples of a type.
    pub(super) fn of(self, numbers: Numbers) -> Self {
        let count = (1u128 << numbers.bits()) as f64;
        let (low, kind) = match numbers {
            Numbers::Unsigned(_) => (Some(0.0), "unsigned integers"),
            Numbers::Signed(_) => (Some(-count / 2.0), "signed integers"),
            Numbers::Float(_) => (None, "floats"),
        };
        let samples = format!("{}-bit {kind}", numbers.bits());
        Self { samples, integers: low.map(|low| [low, low + count - 1.0]), ..self }
    }
}
