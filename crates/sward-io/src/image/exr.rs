//! OpenEXR, in scan lines or tiles, block by block.

use exr::block::UncompressedBlock;
use exr::block::reader::{ChunksReader, Reader};
use exr::compression::Compression;
use exr::math::Vec2;
use exr::meta::attribute::{ChannelList, SampleType};
use exr::prelude::f16;

use super::{BEST_COMPRESSION, Numbers, TakeLines, Window, checked_size, overlaps};
use crate::files::fault::Fault;
use crate::files::storage::{Opened, Stream};

fn unreadable(error: exr::error::Error) -> Fault {
    format!("cannot be read as an EXR: {error}").into()
}

/// One part of an EXR, whose header has been read.
pub(crate) struct Exr {
    pub(crate) size: [u32; 2],
    /// Of its channels, which are stored in the order of the alphabet.
    pub(crate) names: Vec<String>,
    channels: ChannelList,
    part: usize,
    reader: Reader<Box<dyn Stream>>,
}

impl Exr {
    /// Takes the only part, or else the one with a channel of this name.
    pub(crate) fn open(
        Opened { file, length }: Opened,
        channel: Option<&String>,
    ) -> Result<Self, Fault> {
        let reader = Reader::read_from_buffered(file, false).map_err(unreadable)?;
        let parts = reader.headers();
        let names_of = |part: &exr::meta::header::Header| {
            let own = part.own_attributes.layer_name.as_ref().filter(|_| parts.len() > 1);
            let prefix = own.map_or(String::new(), |name| format!("{name}."));
            Vec::from_iter(part.channels.list.iter().map(|one| format!("{prefix}{}", one.name)))
        };
        let named =
            parts.iter().position(|part| channel.is_some_and(|name| names_of(part).contains(name)));
        let Some(index) = named.or((parts.len() == 1).then_some(0)) else {
            let all: Vec<_> = parts.iter().flat_map(names_of).take(16).collect();
            let advice = "save one alone, or for a heightmap set `channel`";
            return Err(format!("has several parts; {advice} to one of {all:?}").into());
        };
        let part = &parts[index];
        if part.deep {
            return Err("is a deep EXR, which has no one value for a pixel".into());
        }
        // Every block has an offset and a header, and the cosine transform can beat deflate.
        let is_dwa = matches!(part.compression, Compression::DWAA(_) | Compression::DWAB(_));
        let best = BEST_COMPRESSION as f64 * if is_dwa { 64.0 } else { 1.0 };
        let blocks_fit =
            parts.iter().map(|part| part.chunk_count as f64).sum::<f64>() * 16.0 <= length as f64;
        let in_a_byte = if blocks_fit { best / part.channels.bytes_per_pixel as f64 } else { 0.0 };
        let size = [part.layer_size.x() as u64, part.layer_size.y() as u64];
        let size = checked_size(size, in_a_byte, length)?;
        let (names, channels) = (names_of(part), part.channels.clone());
        Ok(Self { size, names, channels, part: index, reader })
    }

    pub(crate) fn numbers(&self, channel: usize) -> Numbers {
        match self.channels.list[channel].sample_type {
            SampleType::F16 => Numbers::Float(16),
            SampleType::F32 => Numbers::Float(32),
            SampleType::U32 => Numbers::Unsigned(32),
        }
    }

    /// Gives some channels of each pixel in a window once, and may give other pixels too.
    pub(crate) fn read(
        self,
        wanted: &[usize],
        [columns, rows]: &Window,
        take: &mut TakeLines<'_>,
    ) -> Result<(), Fault> {
        let chunks = self.reader.filter_chunks(true, |_, _, block| {
            let (Vec2(x, y), Vec2(width, height)) = (block.pixel_position, block.pixel_size);
            (block.layer, block.level) == (self.part, Vec2(0, 0))
                && overlaps(columns, x as u32, width as u32)
                && overlaps(rows, y as u32, height as u32)
        });
        for block in chunks.map_err(unreadable)?.sequential_decompressor(true) {
            let block = block.map_err(unreadable)?;
            if (block.index.layer, block.index.level) != (self.part, Vec2(0, 0)) {
                return Err("has a damaged table of blocks".into());
            }
            give(&block, &self.channels, wanted, take)?;
        }
        Ok(())
    }
}

/// Hands over a block's rows. Each has a line for each channel.
fn give(
    block: &UncompressedBlock,
    channels: &ChannelList,
    wanted: &[usize],
    take: &mut TakeLines<'_>,
) -> Result<(), Fault> {
    let mut lines = vec![Vec::new(); channels.list.len()];
    for line in block.lines(channels) {
        let channel = line.location.channel;
        if wanted.contains(&channel) {
            let (halves, words) =
                (line.value.as_chunks().0.iter(), line.value.as_chunks().0.iter());
            let values = &mut lines[channel];
            values.clear();
            match channels.list[channel].sample_type {
                SampleType::F16 => values.extend(halves.map(|&x| f16::from_ne_bytes(x).to_f64())),
                SampleType::F32 => values.extend(words.map(|&x| f64::from(f32::from_ne_bytes(x)))),
                SampleType::U32 => values.extend(words.map(|&x| f64::from(u32::from_ne_bytes(x)))),
            }
        }
        if channel + 1 == lines.len() {
            let Vec2(column, row) = line.location.position;
            take([column as u32, row as u32], &lines)?;
        }
    }
    Ok(())
}
