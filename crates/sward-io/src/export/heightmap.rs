//! The ground as a heightmap.

use std::io::{self, Seek, Write};
use std::path::Path;

use sward::draw::Axes;
use sward::{Ground, limits};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, TiffKind, colortype};
use tiff::tags::Tag;

use crate::{CellUnit, HeightRange, HeightmapDef, RowOrder};

const NO_DATA: f32 = -32_768.0;

crate::document::choices! {
    /// A format that the ground can be written in.
    HeightmapFormat {
        /// A 16-bit grayscale PNG.
        Png = "png",
        /// Bare 16-bit samples, little-endian. Unity names it `.raw`.
        R16 = "r16",
        /// Bare 32-bit floats, little-endian.
        R32 = "r32",
        /// A GeoTIFF of floats, in a local coordinate system whose north is −Z.
        Tiff = "tif",
        /// An EXR with one channel of 32-bit floats.
        Exr = "exr",
        /// An ESRI grid.
        Asc = "asc",
    }
}

impl HeightmapFormat {
    /// Returns the format that a path's extension stands for.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match &*crate::files::storage::extension(path.as_ref()) {
            "raw" => Some(Self::R16),
            "tiff" => Some(Self::Tiff),
            extension => {
                Self::ALL.iter().find(|(word, _)| *word == extension).map(|&(_, format)| format)
            }
        }
    }
}

/// Writes the ground with its edits: all of it, or the part under the rectangle `[x0, z0, x1, z1]`.
/// It returns the settings with which the file reads back as the same ground.
///
/// A float format is exact. A 16-bit format spreads its values over the ground's range of heights,
/// and uses 0 for holes if there are any. With Unreal's axes, the 16 bits use Unreal's height
/// scale. With Unity's, the rows of a RAW file run from the bottom up.
pub fn write_heightmap(
    ground: &Ground,
    rect: Option<[f64; 4]>,
    (format, axes): (HeightmapFormat, Axes),
    file: &mut (impl Write + Seek),
) -> io::Result<HeightmapDef> {
    use HeightmapFormat::*;
    let (first, size @ [columns, rows]) = match rect {
        Some(rect) => {
            super::terrain::samples_under(ground, rect).ok_or("there is no ground in that region")
        }
        None => ground.size().map(|size| ([0; 2], size)).ok_or("endless ground needs a region"),
    }
    .map_err(io::Error::other)?;
    if columns.max(rows) > limits::GROUND_SAMPLES {
        let most = limits::GROUND_SAMPLES;
        return Err(io::Error::other(format!(
            "it would have {columns} by {rows} samples, but a side may have only {most}"
        )));
    }
    let (mut heights, own) = (ground.heights(first, size).map_err(io::Error::other)?, ground.def());
    let origin = [0, 1].map(|axis| own.origin[axis] + f64::from(first[axis]) * own.spacing[axis]);
    let (spacing, surface) = (Some(own.spacing), own.surface);
    let mut def = HeightmapDef { spacing, origin, surface, ..HeightmapDef::default() };
    if matches!(format, R16 | R32) {
        def.size = Some(size);
        // Without it, a ground of one-sample spikes would be taken for noise.
        def.byte_order = Some(crate::ByteOrder::Little);
        if axes == Axes::Unity {
            heights.reverse();
            heights.chunks_mut(columns as usize).for_each(<[f32]>::reverse);
            def.row_order = Some(RowOrder::BottomUp);
        }
    }
    // Floats this small would be taken for shares of a range, unless `height` says what they are.
    if matches!(format, R32 | Exr) && !heights.iter().any(|height| height.abs() > 2.0) {
        def.height = Some(HeightRange::Meters([0.0, 1.0]));
    }
    let lines = heights.chunks(columns as usize);
    match format {
        Png => {
            let step = stepped(&heights, axes, &mut def);
            let mut encoder = png::Encoder::new(file, columns, rows);
            encoder.set_depth(png::BitDepth::Sixteen);
            let mut writer = encoder.write_header()?;
            let mut stream = writer.stream_writer()?;
            write_lines(lines, |height| step(height).to_be_bytes(), &mut stream)?;
            stream.finish()?;
            writer.finish()?;
        }
        R16 => {
            let step = stepped(&heights, axes, &mut def);
            write_lines(lines, |height| step(height).to_le_bytes(), file)?;
        }
        R32 => write_lines(lines, f32::to_le_bytes, file)?,
        Tiff if heights.len() < 1 << 29 => {
            tiff(TiffEncoder::new(file), &heights, size, &def).map_err(io::Error::other)?
        }
        Tiff => tiff(TiffEncoder::new_big(file), &heights, size, &def).map_err(io::Error::other)?,
        Exr => {
            use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
            let pixel = |Vec2(x, y): Vec2<usize>| (heights[y * columns as usize + x],);
            let channels = SpecificChannels::build().with_channel("Y").with_pixel_fn(pixel);
            let size = (columns as usize, rows as usize);
            let image = Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels);
            image.write().non_parallel().to_unbuffered(file).map_err(io::Error::other)?;
        }
        Asc => {
            def.cell_unit = Some(CellUnit::Meters);
            asc(&heights, size, &def, &mut io::BufWriter::new(file))?;
        }
    }
    // Only a NaN is a hole, even where the ground is at a height that usually marks one.
    if matches!(format, R32 | Exr) && heights.iter().any(|&height| height <= -9999.0) {
        def.no_data = Some(f64::NAN);
    }
    Ok(def)
}

fn write_lines<'a, const N: usize>(
    mut lines: impl Iterator<Item = &'a [f32]>,
    bytes: impl Fn(f32) -> [u8; N],
    file: &mut impl Write,
) -> io::Result<()> {
    lines.try_for_each(|line| {
        file.write_all(&Vec::from_iter(line.iter().flat_map(|&height| bytes(height))))
    })
}

/// Chooses the heights that the 16 bits span, and returns the function from a height to its value.
fn stepped(heights: &[f32], axes: Axes, def: &mut HeightmapDef) -> impl Fn(f32) -> u16 + use<> {
    let [low, high] = [f32::min, f32::max].map(|pick| heights.iter().copied().fold(f32::NAN, pick));
    let [low, high] = [low, high].map(|end| if end.is_nan() { 0.0 } else { f64::from(end) });
    let (has_holes, most) = (heights.iter().any(|height| height.is_nan()), limits::HEIGHT);
    let range = match axes {
        Axes::Unreal => HeightRange::Unreal(
            (low.abs().max(high.abs()) * 12_800.0 / 32_767.0).ceil().clamp(100.0, 6250.0),
        ),
        _ => {
            let room_for_holes = f64::from(has_holes) * (0.01 + (high - low) / 60_000.0);
            let low = (low - room_for_holes).floor().clamp(-most, most - 1.0);
            HeightRange::Meters([low, high.ceil().max(low + 1.0)])
        }
    };
    (def.height, def.no_data) = (Some(range), has_holes.then_some(0.0));
    let [low, high] = range.ends();
    move |height| match height.is_nan() {
        true => 0,
        false => (((f64::from(height) - low) / (high - low) * 65_535.0).round() as u16)
            .max(has_holes.into()),
    }
}

fn tiff<W: Write + Seek, K: TiffKind>(
    encoder: tiff::TiffResult<TiffEncoder<W, K>>,
    heights: &[f32],
    [columns, rows]: [u32; 2],
    def: &HeightmapDef,
) -> tiff::TiffResult<()> {
    let ([x, z], [dx, dz]) = (def.origin, def.spacing.unwrap_or_default());
    let mut encoder = encoder?.with_compression(Compression::Deflate(DeflateLevel::Balanced));
    let mut image = encoder.new_image::<colortype::Gray32Float>(columns, rows)?;
    // A system of the user's own, with samples as points, and meters along it and up.
    let keys: [[u16; 4]; 5] = [
        [1, 1, 1, 4],
        [1024, 0, 1, 32_767],
        [1025, 0, 1, 2],
        [3076, 0, 1, 9001],
        [4099, 0, 1, 9001],
    ];
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[dx, dz, 0.0][..])?;
    image.encoder().write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, 0.0 - z, 0.0][..])?;
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, keys.as_flattened())?;
    image.encoder().write_tag(Tag::GdalNodata, "nan")?;
    image.write_data(heights)
}

fn asc(
    heights: &[f32],
    [columns, rows]: [u32; 2],
    def: &HeightmapDef,
    file: &mut impl Write,
) -> io::Result<()> {
    let ([x, z], [dx, dz], mut digits) =
        (def.origin, def.spacing.unwrap_or_default(), ryu::Buffer::new());
    let south = 0.0 - z - dz * f64::from(rows - 1);
    let cell = if dx == dz { format!("cellsize {dx}") } else { format!("dx {dx}\ndy {dz}") };
    writeln!(
        file,
        "ncols {columns}\nnrows {rows}\nxllcenter {x}\nyllcenter {south}\n{cell}\nNODATA_value {NO_DATA}"
    )?;
    for (&height, count) in heights.iter().zip(1..) {
        file.write_all(digits.format(if height.is_nan() { NO_DATA } else { height }).as_bytes())?;
        file.write_all(if count % columns == 0 { b"\n" } else { b" " })?;
    }
    file.flush()
}
