//! What a heightmap's file does not say of itself.

use sward::{Surface, limits};

use crate::document::spelling::{number, numbers, quoted};

/// Says how a heightmap's values become ground. Each field is also a key of a world file's
/// `[ground]`.
///
/// It is an error to set a field that does not apply to the format of the file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HeightmapDef {
    /// Meters between the file's samples, along X and Z. Default: what the file says.
    pub spacing: Option<[f64; 2]>,
    /// The world X and Z of the first sample.
    pub origin: [f64; 2],
    /// How each quad is filled in.
    pub surface: Surface,
    /// What the values stand for. Default: meters, or what the file says.
    pub height: Option<HeightRange>,
    /// A factor on every height, such as 0.3048 for feet. It replaces any unit or scale that comes
    /// from a sidecar file, from a GeoTIFF's Z scale or from most vertical coordinate systems.
    pub height_scale: Option<f64>,
    /// How a color image holds its heights.
    pub encoding: Option<Encoding>,
    /// The one channel to read: its name, or its number from 1.
    pub channel: Option<String>,
    /// The value that marks a hole. It replaces the file's own no-data value and mask. NaN always
    /// marks a hole.
    pub no_data: Option<f64>,
    /// A RAW file's columns and rows. Default: those in its JSON sidecar, or a square.
    pub size: Option<[u32; 2]>,
    /// The type of a RAW file's samples. By default it follows from the file's extension and
    /// length.
    pub sample_type: Option<SampleType>,
    /// A RAW file's byte order. By default it is little-endian, unless the file looks like noise in
    /// that order.
    pub byte_order: Option<ByteOrder>,
    /// Which edge the file's first row is. Default: the top, unless the file says otherwise.
    pub row_order: Option<RowOrder>,
    /// The unit of the cell size in a georeferenced file. It replaces the unit that the file names.
    pub cell_unit: Option<CellUnit>,
    /// How many rows and columns numbered tiles share with their neighbors.
    pub tile_overlap: Option<u32>,
    /// The first column and row to take, and the last, counted from the top left.
    pub crop: Option<[u32; 4]>,
    /// Meters between the ground's samples, which are then interpolated from the file's.
    pub resample: Option<[f64; 2]>,
}

/// What a heightmap's values stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum HeightRange {
    /// The meters at the lowest and the highest value that an integer file can hold, or at 0 and 1
    /// in a float file.
    Meters([f64; 2]),
    /// An Unreal landscape's 16-bit values, at this Z scale. Unreal's default is 100.
    Unreal(f64),
}

impl HeightRange {
    /// The meters at both ends.
    #[doc(hidden)]
    pub fn ends(self) -> [f64; 2] {
        match self {
            Self::Meters(ends) => ends,
            Self::Unreal(z_scale) => [-32_768.0, 32_767.0].map(|steps| steps * z_scale / 12_800.0),
        }
    }
}

/// The words of the key `surface`.
pub const SURFACES: [(&str, Surface); 4] = [
    ("triangles", Surface::Triangles),
    ("triangles-flipped", Surface::TrianglesFlipped),
    ("triangles-alternating", Surface::TrianglesAlternating),
    ("bilinear", Surface::Bilinear),
];

crate::document::choices! {
    /// How red, green and blue make a height in meters.
    Encoding {
        /// −10000 + (65536 R + 256 G + B) / 10.
        TerrainRgb = "terrain-rgb",
        /// 256 R + G + B / 256 − 32768.
        Terrarium = "terrarium",
    }
    /// The type of a RAW file's samples.
    SampleType {
        /// A byte.
        U8 = "u8",
        /// 16 bits, unsigned.
        U16 = "u16",
        /// 16 bits, signed.
        I16 = "i16",
        /// A 32-bit float.
        F32 = "f32",
    }
    /// The byte order of a RAW file's samples.
    ByteOrder {
        /// The least significant byte comes first. Unity calls this "Windows".
        Little = "little",
        /// The most significant byte comes first. Unity calls this "Mac".
        Big = "big",
    }
    /// Which edge a file's first row is. The ground's first row is the top, or north.
    RowOrder {
        /// The first row is the top, as in pictures and maps.
        TopDown = "top-down",
        /// The first row is the bottom, as in Unity's RAW files.
        BottomUp = "bottom-up",
    }
    /// The unit of the coordinates in a georeferenced file.
    CellUnit {
        /// Meters on the ground.
        Meters = "meters",
        /// 0.3048 m.
        Feet = "feet",
        /// 1200/3937 m.
        UsFeet = "us-feet",
        /// Longitude and latitude.
        Degrees = "degrees",
    }
}

impl HeightmapDef {
    /// The lines of a world file's `[ground]` that say the same.
    #[doc(hidden)]
    pub fn to_toml(&self) -> String {
        let per_axis = |[x, z]: [f64; 2]| if x == z { number(x) } else { numbers([x, z]) };
        let height = |range| match range {
            HeightRange::Meters(ends) => numbers(ends),
            HeightRange::Unreal(z_scale) => format!("\"unreal\"\nz_scale = {}", number(z_scale)),
        };
        let surface = SURFACES.iter().find(|(_, surface)| *surface == self.surface);
        let keys = [
            ("spacing", self.spacing.map(per_axis)),
            ("origin", (self.origin != [0.0; 2]).then(|| numbers(self.origin))),
            ("surface", surface.map(|(word, _)| quoted(word))),
            ("height", self.height.map(height)),
            ("height_scale", self.height_scale.map(number)),
            ("encoding", self.encoding.map(|one| quoted(one.word()))),
            ("channel", self.channel.as_deref().map(quoted)),
            ("no_data", self.no_data.map(number)),
            ("size", self.size.map(|size| numbers(size.map(f64::from)))),
            ("sample_type", self.sample_type.map(|one| quoted(one.word()))),
            ("byte_order", self.byte_order.map(|one| quoted(one.word()))),
            ("row_order", self.row_order.map(|one| quoted(one.word()))),
            ("cell_unit", self.cell_unit.map(|one| quoted(one.word()))),
            ("tile_overlap", self.tile_overlap.map(|count| count.to_string())),
            ("crop", self.crop.map(|crop| numbers(crop.map(f64::from)))),
            ("resample", self.resample.map(per_axis)),
        ];
        keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect()
    }

    /// Returns each key whose value would be wrong for any file, with the reason.
    pub(crate) fn problems(&self) -> Vec<(&'static str, String)> {
        let (most, [finest, coarsest]) = (limits::HEIGHT, limits::SPACING);
        let is_bad_range = |range: HeightRange| {
            let [low, high] = range.ends();
            range == HeightRange::Unreal(0.0) || !(-most <= low && low <= high && high <= most)
        };
        let is_spacing = |meters: &f64| (finest..=coarsest).contains(meters);
        let is_unreal = matches!(self.height, Some(HeightRange::Unreal(_)));
        let mut problems = Vec::new();
        let mut refuse = |key, cause: &str| problems.push((key, format!("`{key}` {cause}")));
        if self.height.is_some_and(is_bad_range) {
            if is_unreal {
                let most_scale = most * 12_800.0 / 32_768.0;
                refuse("z_scale", &format!("must be more than 0, and at most {most_scale}"));
            } else {
                refuse(
                    "height",
                    &format!("must have its lower end first, and lie within ±{most} m"),
                );
            }
        }
        if self.height_scale.is_some_and(|factor| !factor.is_normal()) {
            refuse("height_scale", "must be a finite number other than 0");
        }
        if self.channel.is_some() && self.encoding.is_some() {
            refuse("channel", "picks one channel, but `encoding` reads three; keep one of them");
        }
        if self.crop.is_some_and(|[x0, z0, x1, z1]| x0 >= x1 || z0 >= z1) {
            refuse("crop", "is the first column and row, and then the last, which must be greater");
        }
        if self.spacing.is_some_and(|both| !both.iter().all(|m| m.is_normal() && *m > 0.0)) {
            refuse("spacing", "must be finite, and more than 0");
        }
        if self.resample.is_some_and(|both| !both.iter().all(is_spacing)) {
            refuse("resample", &format!("must be from {finest} to {coarsest}"));
        }
        problems
    }
}
