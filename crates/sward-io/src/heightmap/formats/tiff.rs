//! TIFF and BigTIFF, in strips or tiles, chunk by chunk.

use tiff::decoder::{ChunkType, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use crate::heightmap::channels::Reading;
use crate::heightmap::raster::{Fault, Header, Raster, Request, Sink, Window, overlaps};
use crate::storage::{Opened, Stream};

pub(super) type Decoder = tiff::decoder::Decoder<Box<dyn Stream>>;

/// LZW, the best of the three methods at this, cannot shrink anything more.
const BEST_COMPRESSION: f64 = 4096.0;
const MOST_PAGES: usize = 64;
const CONVERT: &str = "`gdal_translate -co COMPRESS=DEFLATE` converts it";

pub(super) fn unreadable(error: TiffError) -> Fault {
    format!("cannot be read as a TIFF: {error}").into()
}

fn first_of(decoder: &mut Decoder, tag: Tag, default: u32) -> Result<u32, Fault> {
    let values = decoder.find_tag_unsigned_vec::<u32>(tag).map_err(unreadable)?;
    Ok(values.and_then(|values| values.first().copied()).unwrap_or(default))
}

/// Moves to the first page that is neither an overview nor a mask, and says what is passed over.
fn find_page(decoder: &mut Decoder) -> Result<Vec<String>, Fault> {
    const OVERVIEW: u32 = 1;
    const MASK: u32 = 4;
    let mut kinds = vec![first_of(decoder, Tag::NewSubfileType, 0)?];
    while kinds.len() < MOST_PAGES && decoder.more_images() && decoder.next_image().is_ok() {
        kinds.push(first_of(decoder, Tag::NewSubfileType, 0)?);
    }
    let mut pages = (0..kinds.len()).filter(|&at| kinds[at] & (OVERVIEW | MASK) == 0);
    decoder.seek_to_image(pages.next().unwrap_or(0)).map_err(unreadable)?;
    let notes = [
        (pages.next().is_some(), "has several pages, and only the first is read"),
        (
            kinds.iter().any(|kind| kind & MASK != 0),
            "has a mask, which is not read; set `no_data` to the value under it",
        ),
    ];
    Ok(notes.into_iter().filter(|note| note.0).map(|note| note.1.to_owned()).collect())
}

/// How its samples are laid out.
struct Layout {
    size: [u32; 2],
    chunk: [u32; 2],
    /// The channels in one chunk: all, or one.
    interleaved: usize,
    reading: Reading,
    /// A map's alpha says where it has data.
    coverage: Option<usize>,
    /// The bytes of each chunk. A sparse file leaves some out.
    lengths: Vec<u64>,
    /// What those hold.
    blank: f64,
}

fn widen(chunk: &DecodingResult, run: std::ops::Range<usize>, values: &mut Vec<f64>) {
    values.clear();
    macro_rules! each {
        ($($kind:ident)*) => {
            match chunk {
                $(DecodingResult::$kind(all) => values.extend(all[run].iter().map(|&value| value as f64)),)*
                DecodingResult::F16(all) => values.extend(all[run].iter().map(|value| value.to_f64())),
                DecodingResult::F64(all) => values.extend(&all[run]),
            }
        };
    }
    each!(U8 U16 U32 U64 I8 I16 I32 I64 F32);
}

impl Layout {
    fn decode(
        &self,
        mut decoder: Decoder,
        window: &Window,
        sink: &mut Sink<'_>,
    ) -> Result<(), Fault> {
        let [across, down] = [0, 1].map(|axis| self.size[axis].div_ceil(self.chunk[axis]));
        for (row, column) in (0..down).flat_map(|row| (0..across).map(move |column| (row, column)))
        {
            let first = [column * self.chunk[0], row * self.chunk[1]];
            if (0..2).all(|axis| overlaps(&window[axis], first[axis], self.chunk[axis])) {
                let index = |plane| (plane as u32 * down + row) * across + column;
                self.give(&mut decoder, index, first, sink)?;
            }
        }
        Ok(())
    }

    /// Hands over the rows of one chunk, or of one from each plane.
    fn give(
        &self,
        decoder: &mut Decoder,
        index_in: impl Fn(usize) -> u32,
        first: [u32; 2],
        sink: &mut Sink<'_>,
    ) -> Result<(), Fault> {
        let [width, height] =
            [0, 1].map(|axis| self.chunk[axis].min(self.size[axis] - first[axis]));
        let (run, mut values) = (width as usize * self.interleaved, vec![0.0; width as usize]);
        let mut planes = std::collections::BTreeMap::new();
        for plane in
            self.reading.channels().iter().chain(&self.coverage).map(|c| c / self.interleaved)
        {
            if self.lengths[index_in(plane) as usize] > 0 && !planes.contains_key(&plane) {
                planes.insert(plane, decoder.read_chunk(index_in(plane)).map_err(unreadable)?);
            }
        }
        let last = self.reading.channels().iter().chain(&self.coverage).max().unwrap_or(&0);
        let mut lines = vec![Vec::new(); last / self.interleaved + 1];
        for row in 0..height {
            for (&plane, chunk) in &planes {
                widen(chunk, row as usize * run..(row as usize + 1) * run, &mut lines[plane]);
            }
            let channel = |at: usize, index: usize| {
                let (plane, place) = if self.interleaved == 1 {
                    (index, at)
                } else {
                    (0, at * self.interleaved + index)
                };
                lines[plane].get(place).copied().unwrap_or(self.blank)
            };
            self.reading.read([first[0], first[1] + row], &mut values, channel)?;
            if let Some(alpha) = self.coverage {
                (0..values.len())
                    .filter(|&at| channel(at, alpha) == 0.0)
                    .for_each(|at| values[at] = f64::NAN);
            }
            sink([first[0], first[1] + row], &mut values)?;
        }
        Ok(())
    }
}

fn channel_names(decoder: &mut Decoder, color: ColorType) -> Result<Vec<String>, Fault> {
    let count = usize::from(color.num_samples());
    let mut names: Vec<_> = match color {
        ColorType::RGB(_) | ColorType::RGBA(_) => {
            ["R", "G", "B", "A"][..count].iter().map(|&name| name.into()).collect()
        }
        ColorType::Gray(_) | ColorType::Multiband { .. } => {
            (1..=count).map(|band| band.to_string()).collect()
        }
        _ => return Err(format!("has colors as {color:?}, which are not heights").into()),
    };
    if count == 2 && first_of(decoder, Tag::ExtraSamples, 0)? != 0 {
        names[1] = "A".to_owned();
    }
    Ok(names)
}

fn check_storage(decoder: &mut Decoder, bits: u32) -> Result<(), Fault> {
    let method = match first_of(decoder, Tag::Compression, 1)? {
        // None, LZW, deflate and PackBits.
        1 | 5 | 8 | 32_946 | 32_773 => None,
        6 | 7 => Some("JPEG".to_owned()),
        34_887 => Some("LERC".to_owned()),
        34_925 => Some("LZMA".to_owned()),
        50_000 => Some("Zstandard".to_owned()),
        other => Some(format!("method {other}")),
    };
    if let Some(method) = method {
        Err(format!("is compressed by {method}, which Sward does not read; {CONVERT}").into())
    } else if ![8, 16, 32, 64].contains(&bits) {
        Err(format!("has {bits} bits in a sample, but Sward reads 8, 16, 32 or 64; `gdal_translate -ot Float32 -co NBITS=32` converts it")
            .into())
    } else if first_of(decoder, Tag::Orientation, 1)? != 1 {
        Err("is stored turned or mirrored; save it upright".into())
    } else {
        Ok(())
    }
}

pub(super) fn open(request: Request<'_>, (file, length): Opened) -> Result<Raster, Fault> {
    let mut decoder = Decoder::new(file).map_err(unreadable)?;
    let warnings = find_page(&mut decoder)?;
    let (columns, rows) = decoder.dimensions().map_err(unreadable)?;
    let color = decoder.colortype().map_err(unreadable)?;
    let (names, bits) = (channel_names(&mut decoder, color)?, color.bit_depth().into());
    check_storage(&mut decoder, bits)?;

    let is_tiled = decoder.get_chunk_type() == ChunkType::Tile;
    let tags = match is_tiled {
        true => [Tag::TileOffsets, Tag::TileByteCounts],
        false => [Tag::StripOffsets, Tag::StripByteCounts],
    };
    let [offsets, lengths] = tags.map(|tag| decoder.get_tag_u64_vec(tag).map_err(unreadable));
    let (offsets, lengths) = (offsets?, lengths?);
    if offsets.iter().zip(&lengths).any(|(offset, bytes)| offset.saturating_add(*bytes) > length) {
        return Err("is cut short: a part of it lies past its end".into());
    }
    let is_stored = first_of(&mut decoder, Tag::Compression, 1)? == 1 && !lengths.contains(&0);
    let pixel_bytes = f64::from(first_of(&mut decoder, Tag::SamplesPerPixel, 1)? * bits / 8);
    let in_a_byte = if is_stored { 1.0 } else { BEST_COMPRESSION } / pixel_bytes;
    let header = Header::new("a TIFF", [columns.into(), rows.into()], in_a_byte, length)?;
    let chunk = <[u32; 2]>::from(decoder.chunk_dimensions());
    if f64::from(chunk[0]) > in_a_byte * length as f64 {
        return Err(format!(
            "claims tiles {} wide, more than its {length} bytes can hold",
            chunk[0]
        )
        .into());
    }
    let mut header = match first_of(&mut decoder, Tag::SampleFormat, 1)? {
        format @ (1 | 2) => header.of_integers(bits, format == 2),
        3 if bits > 8 => header.of_floats(bits),
        _ => return Err("has samples that are neither integers nor real numbers".into()),
    };
    header.warnings = warnings;
    let reading = Reading::choose(&names, request.def, &mut header)?;
    super::geo_keys::read(&mut decoder, reading.channels()[0], request.def.cell_unit, &mut header)?;

    let is_planar = first_of(&mut decoder, Tag::PlanarConfiguration, 1)? == 2;
    let alpha = names.iter().position(|name| name == "A");
    let layout = Layout {
        size: header.size,
        chunk,
        interleaved: if is_planar { 1 } else { names.len() },
        reading,
        coverage: alpha
            .filter(|alpha| header.grid.is_some() && !reading.channels().contains(alpha)),
        lengths,
        blank: header.no_data.unwrap_or(0.0),
    };
    // Its size has been checked against its length, and all of it may be one strip.
    let decoder = decoder.with_limits(Limits::unlimited());
    let decode = move |window: &Window, sink: &mut Sink<'_>| layout.decode(decoder, window, sink);
    Ok(Raster { header, decode: Box::new(decode) })
}
