//! Decompresses one strip or tile of a TIFF.

use std::error::Error;
use std::io::{Cursor, Read};

use image::ImageDecoder;
use image::codecs::webp::WebPDecoder;
use tiff::tags::Tag;
use weezl::{BitOrder, LzwStatus};

use super::Tiff;
use super::samples::Packing;
use crate::files::fault::Fault;
use crate::image::{Jpeg, Numbers};

const LERC_PARAMETERS: Tag = Tag::Unknown(50_674);
/// The largest dictionary of LZMA's presets is 64 MiB.
const MOST_LZMA_KIBIBYTES: u32 = 128 << 10;
const WRONG_SIZE: &str = "its size is not the one that the tags give";

type Decoded<T> = Result<T, Box<dyn Error>>;

/// Methods that compress any bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    None,
    PackBits,
    Lzw,
    Deflate,
    Zstandard,
    Lzma,
}

pub(super) enum Compression {
    Bytes(Codec),
    /// With the tables that all strips or tiles share.
    Jpeg(Vec<u8>),
    WebP,
    /// Group 4, for pictures of one bit.
    Fax,
    /// With the method that was applied on top of it.
    Lerc(Codec),
}

/// The size of a strip or tile.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// With the padding past the page's edges.
    pub(super) size: [u32; 2],
    /// The rows that lie on the page.
    pub(super) rows: u32,
    pub(super) packing: Packing,
}

/// At least the rows of a strip or tile that lie on the page.
pub(super) enum Chunk {
    Bytes(Vec<u8>),
    Numbers(Vec<f64>),
}

impl Shape {
    pub(super) fn bytes(self) -> u64 {
        self.packing.row_bytes(self.size[0]) * u64::from(self.rows)
    }

    /// Checks the size in a chunk's own header, before memory is taken for it.
    fn check(self, [columns, rows]: [u32; 2]) -> Decoded<()> {
        match columns == self.size[0] && (self.rows..=self.size[1]).contains(&rows) {
            true => Ok(()),
            false => Err(WRONG_SIZE.into()),
        }
    }
}

impl Codec {
    /// No more than `most` bytes. Memory is taken only as they come.
    fn decode(self, packed: Vec<u8>, most: u64) -> Decoded<Vec<u8>> {
        let reader: Box<dyn Read> = match self {
            Self::None => return Ok(packed),
            Self::PackBits => return Ok(pack_bits(&packed, most)),
            Self::Lzw => return lzw(&packed, most),
            Self::Deflate => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
            Self::Zstandard => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
            Self::Lzma => Box::new(lzma_rust2::XzReader::new_mem_limit(
                &packed[..],
                false,
                MOST_LZMA_KIBIBYTES,
            )),
        };
        let mut bytes = Vec::new();
        reader.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn pack_bits(mut packed: &[u8], most: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let [code, rest @ ..] = packed
        && (bytes.len() as u64) < most
    {
        let (length, copies) = match *code {
            code @ ..128 => (usize::from(code) + 1, 1),
            128 => (0, 0),
            code => (1, 257 - usize::from(code)),
        };
        let (run, rest) = rest.split_at(length.min(rest.len()));
        (0..copies).for_each(|_| bytes.extend_from_slice(run));
        packed = rest;
    }
    bytes
}

/// It stops when it has enough, since some writers leave out the end code or spoil it.
fn lzw(mut packed: &[u8], most: u64) -> Decoded<Vec<u8>> {
    let setup = weezl::decode::Configuration::with_tiff_size_switch(BitOrder::Msb, 8);
    let mut decoder = setup.with_yield_on_full_buffer(true).build();
    let (mut bytes, mut done) = (Vec::new(), 0);
    while (done as u64) < most {
        bytes.resize(most.min(done as u64 + (1 << 20)) as usize, 0);
        let step = decoder.decode_bytes(packed, &mut bytes[done..]);
        (packed, done) = (&packed[step.consumed_in..], done + step.consumed_out);
        if matches!(step.status?, LzwStatus::Done) || step.consumed_in + step.consumed_out == 0 {
            break;
        }
    }
    bytes.truncate(done);
    Ok(bytes)
}

fn jpeg(tables: &[u8], packed: &[u8], shape: Shape) -> Decoded<Vec<u8>> {
    // The tables' end marker and the chunk's start marker are left out where the two meet.
    let whole = match (tables, packed) {
        ([tables @ .., _, _], [_, _, rest @ ..]) => [tables, rest].concat(),
        _ => packed.to_vec(),
    };
    let jpeg = Jpeg::open(&whole)?;
    let [columns, rows] = jpeg.size;
    shape.check([columns, rows])?;
    let bytes = jpeg.components()?;
    match bytes.len() as u64 == shape.packing.row_bytes(columns) * u64::from(rows) {
        true => Ok(bytes),
        false => Err(WRONG_SIZE.into()),
    }
}

fn webp(packed: &[u8], shape: Shape) -> Decoded<Vec<u8>> {
    let decoder = WebPDecoder::new(Cursor::new(packed))?;
    shape.check(decoder.dimensions().into())?;
    let channels = usize::from(decoder.color_type().channel_count());
    let mut bytes = vec![0; usize::try_from(decoder.total_bytes())?];
    decoder.read_image(&mut bytes)?;
    // WebP leaves out an alpha that is opaque everywhere.
    let samples = bytes.chunks_exact(channels).flat_map(|pixel| {
        (0..shape.packing.interleaved).map(|at| pixel.get(at).copied().unwrap_or(u8::MAX))
    });
    Ok(samples.collect())
}

fn fax(packed: Vec<u8>, shape: Shape) -> Decoded<Vec<u8>> {
    let (width, mut bytes) = (u16::try_from(shape.size[0])?, Vec::new());
    let mut decoder = fax::decoder::Group4Decoder::new(packed.as_slice().bytes(), width)?;
    for _ in 0..shape.rows {
        if decoder.advance()? == fax::decoder::DecodeStatus::End {
            break;
        }
        let start = bytes.len();
        bytes.resize(start + usize::from(width.div_ceil(8)), 0);
        for (at, color) in fax::decoder::pels(decoder.transition(), width).enumerate() {
            bytes[start + at / 8] |= u8::from(color == fax::Color::Black) << (7 - at % 8);
        }
    }
    Ok(bytes)
}

fn lerc(blob: &[u8], shape: Shape) -> Decoded<Vec<f64>> {
    let (info, samples) = (lerc_reader::inspect_first(blob)?, shape.packing.interleaved);
    shape.check([info.width, info.height])?;
    let depth = info.depth as usize;
    // An alpha that is only clear or opaque is stored as LERC's own mask, and so is NaN.
    let has_alpha = depth + 1 == samples && shape.packing.numbers == Numbers::Unsigned(8);
    if depth == 0 || depth != samples && !has_alpha {
        return Err("its bands are stored apart".into());
    }
    let decoded = lerc_reader::decode_first_to_f64(blob)?;
    let blank = if matches!(shape.packing.numbers, Numbers::Float(_)) { f64::NAN } else { 0.0 };
    let mut values = Vec::with_capacity(decoded.pixels.len() / depth * samples);
    for (at, pixel) in decoded.pixels.chunks_exact(depth).enumerate() {
        let is_valid = decoded.mask.as_ref().is_none_or(|mask| mask.get(at) != Some(&0));
        values.extend(pixel.iter().map(|&value| if is_valid { value } else { blank }));
        values.extend(has_alpha.then_some(if is_valid { 255.0 } else { 0.0 }));
    }
    Ok(values)
}

impl Compression {
    pub(super) fn of(tiff: &mut Tiff, numbers: Numbers) -> Result<Self, Fault> {
        let method = match (tiff.number(Tag::Compression, 1)?, numbers.bits()) {
            (1, _) => return Ok(Self::Bytes(Codec::None)),
            (5, _) => return Ok(Self::Bytes(Codec::Lzw)),
            (8 | 32_946, _) => return Ok(Self::Bytes(Codec::Deflate)),
            (32_773, _) => return Ok(Self::Bytes(Codec::PackBits)),
            (34_925, _) => return Ok(Self::Bytes(Codec::Lzma)),
            (50_000, _) => return Ok(Self::Bytes(Codec::Zstandard)),
            (4, 1) => return Ok(Self::Fax),
            (7, 8) => return Ok(Self::Jpeg(tiff.bytes(Tag::JPEGTables)?)),
            (50_001, 8) => return Ok(Self::WebP),
            (34_887, _) => match tiff.numbers::<u32>(LERC_PARAMETERS)?.get(1) {
                None | Some(0) => return Ok(Self::Lerc(Codec::None)),
                Some(1) => return Ok(Self::Lerc(Codec::Deflate)),
                Some(2) => return Ok(Self::Lerc(Codec::Zstandard)),
                Some(_) => "an unknown kind of LERC".to_owned(),
            },
            (2 | 3, _) => "CCITT Group 3".to_owned(),
            (6, _) => "the old form of JPEG".to_owned(),
            (7, bits) => format!("{bits}-bit JPEG"),
            (33_003 | 33_005 | 34_712, _) => "JPEG 2000".to_owned(),
            (50_002 | 52_546, _) => "JPEG XL".to_owned(),
            (other, _) => format!("method {other}"),
        };
        let advice = "`gdal_translate -co COMPRESS=DEFLATE` converts it";
        Err(format!("is compressed by {method}, which Sward does not read; {advice}").into())
    }

    /// Whether a predictor applies. With other methods, writers ignore their own tag.
    pub(super) fn predicts(&self) -> bool {
        matches!(self, Self::Bytes(Codec::Lzw | Codec::Deflate | Codec::Zstandard | Codec::Lzma))
    }

    pub(super) fn decode(&self, packed: Vec<u8>, shape: Shape) -> Decoded<Chunk> {
        let samples = u64::from(shape.size[0]) * shape.packing.interleaved as u64;
        let chunk = match self {
            Self::Bytes(codec) => Chunk::Bytes(codec.decode(packed, shape.bytes())?),
            Self::Jpeg(tables) => Chunk::Bytes(jpeg(tables, &packed, shape)?),
            Self::WebP => Chunk::Bytes(webp(&packed, shape)?),
            Self::Fax => Chunk::Bytes(fax(packed, shape)?),
            Self::Lerc(codec) => {
                // At worst it holds doubles as they are, a mask and its headers.
                let most = 10 * samples * u64::from(shape.size[1]) + 4096;
                Chunk::Numbers(lerc(&codec.decode(packed, most)?, shape)?)
            }
        };
        let is_whole = match &chunk {
            Chunk::Bytes(bytes) => bytes.len() as u64 >= shape.bytes(),
            Chunk::Numbers(values) => values.len() as u64 >= samples * u64::from(shape.rows),
        };
        if is_whole { Ok(chunk) } else { Err("it ends early".into()) }
    }
}
