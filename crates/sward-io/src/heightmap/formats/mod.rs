//! One reader for each format, and the choice among them.

mod asc;
mod coverage;
mod exr;
mod hgt;
mod png;
mod raw;
mod tiff;

use std::io::Read;

use super::raster::{Raster, Request};
use crate::Error;
use crate::files::fault::Fault;
use crate::files::storage::{Opened, extension};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Png,
    Tiff,
    Exr,
    Raw,
    Hgt,
    Asc,
}

impl Format {
    /// Headerless formats go by the extension, since they may start with anything. Others go by
    /// their first bytes.
    pub(crate) fn of(extension: &str, start: &[u8]) -> Option<Self> {
        Some(match (extension, start) {
            ("raw" | "r8" | "r16" | "r32", _) => Self::Raw,
            ("hgt", _) => Self::Hgt,
            (_, [0x89, b'P', b'N', b'G', ..]) => Self::Png,
            (_, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]) => Self::Tiff,
            (_, [0x76, 0x2f, 0x31, 0x01, ..]) => Self::Exr,
            _ if extension == "asc" || asc::starts(start) => Self::Asc,
            _ => return None,
        })
    }
}

pub(super) fn open(request: Request<'_>) -> Result<Raster, Error> {
    let opened = request.storage.open(request.path)?;
    choose(request, opened).map_err(|fault| fault.in_file(request.path))
}

fn choose(request: Request<'_>, mut opened: Opened) -> Result<Raster, Fault> {
    use Format::*;
    let (def, mut start) = (request.def, Vec::new());
    opened.file.by_ref().take(256).read_to_end(&mut start)?;
    opened.file.rewind()?;
    let is_said_to_be_raw = def.size.is_some() || def.sample_type.is_some();
    let format = Format::of(&extension(request.path), &start).or(is_said_to_be_raw.then_some(Raw));
    let Some(format) = format else {
        return Err(match start[..] {
            [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => "is an archive; unpack it first",
            _ => {
                "is not a PNG, a TIFF, an EXR or an ESRI grid, and is not named .hgt, .raw, .r8, \
                 .r16 or .r32; if it is a RAW file, set `sample_type`"
            }
        }
        .into());
    };
    let uses: [(_, _, &[_], _); 6] = [
        ("size", def.size.is_some(), &[Raw], "RAW files"),
        ("sample_type", def.sample_type.is_some(), &[Raw], "RAW files"),
        ("byte_order", def.byte_order.is_some(), &[Raw], "RAW files"),
        ("encoding", def.encoding.is_some(), &[Png, Tiff], "PNG and TIFF"),
        ("channel", def.channel.is_some(), &[Png, Tiff, Exr], "PNG, TIFF and EXR"),
        ("cell_unit", def.cell_unit.is_some(), &[Tiff, Asc, Png, Exr], "files on a map"),
    ];
    let is_idle =
        |(_, is_set, formats, _): &&(_, bool, &[_], _)| *is_set && !formats.contains(&format);
    if let Some((key, .., formats)) = uses.iter().find(is_idle) {
        return Err(format!("has no use for `{key}`, which is for {formats}").into());
    }
    let mut raster = match format {
        Png => png::open(request, opened),
        Tiff => tiff::open(request, opened),
        Exr => exr::open(request, opened),
        Raw => raw::open(request, opened),
        Hgt => hgt::open(request, opened),
        Asc => asc::open(request, opened),
    }?;
    let header = &mut raster.header;
    if def.cell_unit.is_some() && header.grid.is_none() {
        return Err("has no cell size for `cell_unit`; set `spacing`".into());
    }
    if let Some(order) = def.row_order {
        header.is_bottom_up = order == super::RowOrder::BottomUp;
        // Whoever writes `row_order` has laid a map out by hand.
        header.is_right_to_left &= header.grid.is_none();
    }
    Ok(raster)
}
