//! One page of a TIFF, read strip by strip or tile by tile.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Seek, SeekFrom};

use tiff::decoder::ChunkType;
use tiff::tags::{ByteOrder, Tag};

use super::Colors;
use super::compression::{Chunk, Codec, Compression, Shape};
use super::samples::{Packing, Predictor};
use super::tags::{Tiff, unreadable};
use crate::files::fault::Fault;
use crate::image::{Numbers, TakeLines, Window, checked_size, overlaps};

/// LZW, the best of the classic methods at this, cannot shrink anything more.
const BEST_CLASSIC_COMPRESSION: f64 = 4096.0;
/// Nor can Zstandard shrink anything more than this.
const BEST_ZSTANDARD_COMPRESSION: f64 = 32_768.0;
/// A strip or tile of one value can take next to no bytes. It is believed up to this size.
const MOST_BYTES_FROM_NOTHING: f64 = (256 << 20) as f64;

/// The layout of a page, which has been checked against the file's length.
pub(crate) struct Page {
    pub(crate) size: [u32; 2],
    /// Set it to [`Colors::Gray`] to get the samples as they are stored.
    pub(crate) colors: Colors,
    /// What the strips or tiles hold that a sparse file leaves out.
    pub(crate) blank: f64,
    /// Whether the first sample after those of the color is an alpha.
    has_alpha: bool,
    /// In a pixel.
    samples: usize,
    /// The size of a strip or tile.
    chunk: [u32; 2],
    packing: Packing,
    compression: Compression,
    has_reversed_bits: bool,
    offsets: Vec<u64>,
    lengths: Vec<u64>,
}

fn numbers(tiff: &mut Tiff) -> Result<Numbers, Fault> {
    match (tiff.number(Tag::SampleFormat, 1)?, tiff.number(Tag::BitsPerSample, 1)?) {
        (1 | 4, bits @ (1..=32 | 64)) => Ok(Numbers::Unsigned(bits)),
        (2, bits @ (2..=32 | 64)) => Ok(Numbers::Signed(bits)),
        (3, bits @ (16 | 24 | 32 | 64)) => Ok(Numbers::Float(bits)),
        (1..=4, bits) => {
            Err(format!("has {bits} bits in a sample, which Sward does not read").into())
        }
        _ => Err("has samples that are neither integers nor real numbers".into()),
    }
}

impl Page {
    /// The page that a TIFF is at.
    pub(crate) fn of(tiff: &mut Tiff) -> Result<Self, Fault> {
        let (numbers, samples) = (numbers(tiff)?, tiff.number(Tag::SamplesPerPixel, 1)? as usize);
        let colors = Colors::of(tiff, numbers, samples)?;
        let compression = Compression::of(tiff, numbers)?;
        let is_subsampled = matches!(colors, Colors::YCbCr)
            && !matches!(compression, Compression::Jpeg(_))
            && tiff.numbers::<u32>(Tag::ChromaSubsampling)? != [1, 1];
        if is_subsampled {
            return Err("has subsampled YCbCr colors; save it as gray or RGB".into());
        }
        let predictor = match (tiff.number(Tag::Predictor, 1)?, numbers) {
            _ if !compression.predicts() => Predictor::None,
            (1, _) => Predictor::None,
            (2, _) if [8, 16, 32, 64].contains(&numbers.bits()) => Predictor::Horizontal,
            (3, Numbers::Float(_)) => Predictor::Float,
            _ => return Err("has a predictor that does not fit its samples".into()),
        };
        let is_planar = tiff.number(Tag::PlanarConfiguration, 1)? == 2;
        let packing = Packing {
            numbers,
            interleaved: if is_planar { 1 } else { samples },
            is_big_endian: tiff.decoder.byte_order() == ByteOrder::BigEndian,
            predictor,
        };
        let size = <[u32; 2]>::from(tiff.decoder.dimensions().map_err(unreadable)?);
        let mut chunk = <[u32; 2]>::from(tiff.decoder.chunk_dimensions());
        let [offsets, lengths] = match tiff.decoder.get_chunk_type() {
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
            ChunkType::Strip => {
                chunk[1] = chunk[1].min(size[1]);
                [Tag::StripOffsets, Tag::StripByteCounts]
            }
        };
        // Some writers of RGBA leave the tag out.
        let usual_extra = u32::from(matches!(colors, Colors::Rgb));
        let has_alpha =
            samples > colors.stored_count() && tiff.number(Tag::ExtraSamples, usual_extra)? != 0;
        let page = Self {
            size,
            colors,
            blank: 0.0,
            has_alpha,
            samples,
            chunk,
            packing,
            compression,
            has_reversed_bits: tiff.number(Tag::FillOrder, 1)? == 2,
            offsets: tiff.numbers(offsets)?,
            lengths: tiff.numbers(lengths)?,
        };
        page.check(tiff.length)?;
        Ok(page)
    }

    fn check(&self, length: u64) -> Result<(), String> {
        let mut parts = self.offsets.iter().zip(&self.lengths);
        if parts.any(|(offset, bytes)| offset.saturating_add(*bytes) > length) {
            return Err("is cut short: a part of it lies past its end".into());
        }
        let sample_bytes = f64::from(self.packing.numbers.bits()) / 8.0;
        let best = match self.compression {
            _ if self.lengths.contains(&0) => f64::INFINITY,
            Compression::Bytes(Codec::None) => 1.0,
            Compression::Bytes(Codec::PackBits | Codec::Lzw | Codec::Deflate) => {
                BEST_CLASSIC_COMPRESSION
            }
            _ => f64::INFINITY,
        };
        checked_size(self.size.map(u64::from), best / sample_bytes / self.samples as f64, length)?;
        let [columns, rows] = self.chunk;
        let bytes = self.packing.row_bytes(columns) as f64 * f64::from(rows);
        match bytes > MOST_BYTES_FROM_NOTHING.max(BEST_ZSTANDARD_COMPRESSION * length as f64) {
            true => Err(format!(
                "claims strips or tiles of {columns} by {rows} samples, more than its {length} bytes can hold"
            )),
            false => Ok(()),
        }
    }

    /// The type of the colors that it gives.
    pub(crate) fn numbers(&self) -> Numbers {
        self.colors.numbers(self.packing.numbers)
    }

    /// How many channels it gives: gray, or red, green and blue, and then any others.
    pub(crate) fn channels(&self) -> usize {
        self.samples - self.colors.stored_count() + self.colors.count()
    }

    pub(crate) fn alpha(&self) -> Option<usize> {
        self.has_alpha.then_some(self.colors.count())
    }

    /// Gives some channels of each pixel in a window once, and may give other pixels too.
    pub(crate) fn read(
        &self,
        tiff: &mut Tiff,
        wanted: &[usize],
        window: &Window,
        take: &mut TakeLines<'_>,
    ) -> Result<(), Fault> {
        let sources = BTreeSet::from_iter(wanted.iter().flat_map(|&at| self.colors.sources(at)));
        let planes = BTreeSet::from_iter(sources.iter().map(|at| at / self.packing.interleaved));
        let mut stored = vec![Vec::new(); self.samples];
        let mut lines = vec![Vec::new(); self.channels()];
        let [across, down] = [0, 1].map(|axis| self.size[axis].div_ceil(self.chunk[axis]) as usize);
        for index in 0..across * down {
            let place = [index % across, index / across];
            let first = [0, 1].map(|axis| place[axis] as u32 * self.chunk[axis]);
            if !(0..2).all(|axis| overlaps(&window[axis], first[axis], self.chunk[axis])) {
                continue;
            }
            let [width, rows] =
                [0, 1].map(|axis| self.chunk[axis].min(self.size[axis] - first[axis]));
            let mut chunks = BTreeMap::new();
            for &plane in &planes {
                chunks.insert(plane, self.load(tiff, plane * across * down + index, rows)?);
            }
            for row in (0..rows).filter(|row| window[1].contains(&(first[1] + row))) {
                for &sample in &sources {
                    stored[sample].resize(width as usize, 0.0);
                    let chunk = chunks[&(sample / self.packing.interleaved)].as_ref();
                    self.unpack(chunk, row as usize, sample, &mut stored[sample]);
                }
                for &at in wanted {
                    self.colors.convert(at, self.packing.numbers, &stored, &mut lines[at]);
                }
                take([first[0], first[1] + row], &lines)?;
            }
        }
        Ok(())
    }

    /// The first rows of a strip or tile, unless the file leaves it out.
    fn load(&self, tiff: &mut Tiff, index: usize, rows: u32) -> Result<Option<Chunk>, Fault> {
        let shape = Shape { size: self.chunk, rows, packing: self.packing };
        let (&offset, &length) =
            self.offsets.get(index).zip(self.lengths.get(index)).ok_or("lacks a strip or tile")?;
        let length = match self.compression {
            _ if length == 0 => return Ok(None),
            // Writers get the length of bare samples wrong, since nothing needs it.
            Compression::Bytes(Codec::None) => shape.bytes(),
            _ => length,
        };
        let (file, mut packed) = (tiff.decoder.inner(), Vec::new());
        file.seek(SeekFrom::Start(offset))?;
        file.take(length).read_to_end(&mut packed)?;
        if self.has_reversed_bits && !matches!(self.compression, Compression::Jpeg(_)) {
            packed.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        let mut chunk = self.compression.decode(packed, shape).map_err(|cause| {
            format!("cannot be read as a TIFF, at its strip or tile number {index}: {cause}")
        })?;
        if let Chunk::Bytes(bytes) = &mut chunk {
            let rows = bytes.chunks_exact_mut(self.packing.row_bytes(self.chunk[0]) as usize);
            rows.for_each(|row| self.packing.restore(row));
        }
        Ok(Some(chunk))
    }

    /// Fills `line` with one sample of each pixel, from a row of the chunk that holds that sample.
    fn unpack(&self, chunk: Option<&Chunk>, row: usize, sample: usize, line: &mut [f64]) {
        let (step, width) = (self.packing.interleaved, self.chunk[0]);
        match chunk {
            None => line.fill(self.blank),
            Some(Chunk::Bytes(bytes)) => {
                let length = self.packing.row_bytes(width) as usize;
                self.packing.unpack(&bytes[row * length..][..length], sample % step, line);
            }
            Some(Chunk::Numbers(all)) => {
                let own = all[row * width as usize * step + sample % step..].iter().step_by(step);
                line.iter_mut().zip(own).for_each(|(value, own)| *value = *own);
            }
        }
    }
}
