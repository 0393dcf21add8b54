//! OpenEXR, in scan lines or tiles, block by block.

use exr::block::UncompressedBlock;
use exr::block::reader::{ChunksReader, Reader};
use exr::compression::Compression;
use exr::math::Vec2;
use exr::meta::attribute::{ChannelList, SampleType};
use exr::prelude::f16;

use crate::heightmap::channels::Reading;
use crate::heightmap::raster::{Fault, Header, Raster, Request, Sink, Window, overlaps};
use crate::image::BEST_COMPRESSION;
use crate::storage::Opened;

fn unreadable(error: exr::error::Error) -> Fault {
    format!("cannot be read as an EXR: {error}").into()
}

/// Hands over a block's rows. Each has a line for each channel.
fn give(
    block: &UncompressedBlock,
    channels: &ChannelList,
    reading: Reading,
    sink: &mut Sink<'_>,
) -> Result<(), Fault> {
    let (mut lines, mut values) = (Vec::new(), vec![0.0; block.index.pixel_size.x()]);
    for line in block.lines(channels) {
        lines.push(line.value);
        if lines.len() < channels.list.len() {
            continue;
        }
        let first = [line.location.position.x() as u32, line.location.position.y() as u32];
        reading.read(first, &mut values, |at, channel| {
            let (halves, words) = (lines[channel].as_chunks().0, lines[channel].as_chunks().0);
            match channels.list[channel].sample_type {
                SampleType::F16 => f16::from_ne_bytes(halves[at]).into(),
                SampleType::F32 => f32::from_ne_bytes(words[at]).into(),
                SampleType::U32 => u32::from_ne_bytes(words[at]).into(),
            }
        })?;
        sink(first, &mut values)?;
        lines.clear();
    }
    Ok(())
}

pub(super) fn open(request: Request<'_>, (file, length): Opened) -> Result<Raster, Fault> {
    let reader = Reader::read_from_buffered(file, false).map_err(unreadable)?;
    let parts = reader.headers();
    let names_of = |part: &exr::meta::header::Header| {
        let own = part.own_attributes.layer_name.as_ref().filter(|_| parts.len() > 1);
        let prefix = own.map_or(String::new(), |name| format!("{name}."));
        part.channels
            .list
            .iter()
            .map(|channel| format!("{prefix}{}", channel.name))
            .collect::<Vec<_>>()
    };
    let wanted = request.def.channel.as_ref();
    let named =
        parts.iter().position(|part| wanted.is_some_and(|name| names_of(part).contains(name)));
    let Some(index) = named.or((parts.len() == 1).then_some(0)) else {
        let all: Vec<_> = parts.iter().flat_map(names_of).take(16).collect();
        return Err(format!("has several parts; set `channel` to one of {all:?}").into());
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
    let mut header = Header::new("an EXR", size, in_a_byte, length)?;
    let reading = Reading::choose(&names_of(part), request.def, &mut header)?;
    let header = match part.channels.list[reading.channels()[0]].sample_type {
        SampleType::F16 => header.of_floats(16),
        SampleType::F32 => header.of_floats(32),
        SampleType::U32 => header.of_integers(32, false),
    };

    let channels = part.channels.clone();
    let decode = move |[columns, rows]: &Window, sink: &mut Sink<'_>| {
        let chunks = reader.filter_chunks(true, |_, _, block| {
            let (Vec2(x, y), Vec2(width, height)) = (block.pixel_position, block.pixel_size);
            (block.layer, block.level) == (index, Vec2(0, 0))
                && overlaps(columns, x as u32, width as u32)
                && overlaps(rows, y as u32, height as u32)
        });
        for block in chunks.map_err(unreadable)?.sequential_decompressor(true) {
            let block = block.map_err(unreadable)?;
            if (block.index.layer, block.index.level) != (index, Vec2(0, 0)) {
                return Err("has a damaged table of blocks".into());
            }
            give(&block, &channels, reading, sink)?;
        }
        Ok(())
    };
    Ok(Raster { header, decode: Box::new(decode) })
}
