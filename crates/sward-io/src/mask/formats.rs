//! Reads a mask from each format of image.

use std::io::Read;

use image::codecs::{bmp::BmpDecoder, tga::TgaDecoder, webp::WebPDecoder};
use image::metadata::Orientation;
use image::{ImageDecoder, ImageResult};
use sward::limits;
use tiff::tags::Tag;

use super::Channel;
use super::texels::{Layout, Texels};
use crate::files::fault::Fault;
use crate::files::storage::Opened;
use crate::image::{BEST_COMPRESSION, Exr, Image, Jpeg, Page, Tiff, channel_letter, checked_size};

/// How far the channels of a gray may differ after lossy compression.
const LOSSY_SLACK: f64 = 3.0;

/// Goes by the first bytes. TGA has no mark there, and goes by its extension.
pub(super) fn read(
    Opened { mut file, length }: Opened,
    extension: &str,
    channel: Option<Channel>,
) -> Result<Texels, Fault> {
    let mut start = Vec::new();
    file.by_ref().take(12).read_to_end(&mut start)?;
    file.rewind()?;
    // Runs of one value cannot shrink a picture more than deflate can. WebP can, to any degree.
    let most = length.saturating_mul(BEST_COMPRESSION);
    match start[..] {
        [0x89, b'P', b'N', b'G', ..] => png(Opened { file, length }, channel),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            tiff(Opened { file, length }, channel)
        }
        [0x76, 0x2f, 0x31, 0x01, ..] => exr(Opened { file, length }, channel),
        [0xff, 0xd8, 0xff, ..] => jpeg(Opened { file, length }, channel),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P'] => {
            let source = ByteImage { format: "WebP", most_pixels: u64::MAX, slack: LOSSY_SLACK };
            source.read(WebPDecoder::new(file), channel)
        }
        [b'B', b'M', ..] => ByteImage { format: "BMP", most_pixels: most, slack: 1.0 }
            .read(BmpDecoder::new(file), channel),
        _ if extension == "tga" => ByteImage { format: "TGA", most_pixels: most, slack: 1.0 }
            .read(TgaDecoder::new(file), channel),
        _ => {
            Err("is not a PNG, a TIFF, a BMP, a JPEG, a WebP or an EXR, and is not named .tga"
                .into())
        }
    }
}

fn png(opened: Opened, channel: Option<Channel>) -> Result<Texels, Fault> {
    let image = Image::open(opened, [2, limits::GROUND_SAMPLES])?;
    let layout = Layout::plain(image.size, image.channels, image.top.into());
    let (mut texels, width) = (Texels::new(layout, channel)?, image.size[0] as usize);
    image.read(|row, pixels| {
        texels.add([0, row], width, |at, index| pixels.channel(at, index).into())
    })?;
    Ok(texels)
}

fn tiff(opened: Opened, channel: Option<Channel>) -> Result<Texels, Fault> {
    let mut tiff = Tiff::open(opened)?;
    let mut page = Page::of(&mut tiff)?;
    let (channels, no_data) = (page.channels(), tiff.no_data()?);
    page.blank = no_data.unwrap_or(0.0);
    // GDAL writes a splat map of more than 8 bits as a gray with further bands.
    let color_count = if page.alpha().is_none() && channels >= 3 { 3 } else { page.colors.count() };
    let orientation = u8::try_from(tiff.number(Tag::Orientation, 1)?).ok();
    let layout = Layout {
        alpha: (channels > color_count).then_some(color_count),
        is_see_through: page.alpha().is_some(),
        no_data,
        orientation: orientation
            .and_then(Orientation::from_exif)
            .ok_or("has no known orientation")?,
        ..Layout::plain(page.size, color_count, page.numbers().white())
    };
    let mut texels = Texels::new(layout, channel)?;
    let wanted = texels.channels();
    page.read(&mut tiff, &wanted, &page.size.map(|side| 0..side), &mut |first, lines| {
        texels.add(first, lines[wanted[0]].len(), |at, index| lines[index][at])
    })?;
    Ok(texels)
}

fn exr(opened: Opened, channel: Option<Channel>) -> Result<Texels, Fault> {
    let exr = Exr::open(opened, None)?;
    let letters = Vec::from_iter(exr.names.iter().map(|name| channel_letter(name)));
    let only = |is_it: &dyn Fn(&str) -> bool| {
        let mut these = (0..letters.len()).filter(|&at| is_it(&letters[at]));
        these.next().filter(|_| these.next().is_none())
    };
    let [red, green, blue, alpha] = ["R", "G", "B", "A"].map(|name| only(&|own| own == name));
    let colors = match (red, green, blue, only(&|own| own != "A").or(only(&|_| true))) {
        (Some(red), Some(green), Some(blue), _) => [red, green, blue],
        (.., Some(gray)) => [gray; 3],
        _ => {
            let all = &exr.names[..exr.names.len().min(16)];
            return Err(format!("has the channels {all:?}; save it as gray or RGB").into());
        }
    };
    let layout = Layout {
        colors,
        alpha,
        is_see_through: letters.len() > 1,
        ..Layout::plain(exr.size, 1, exr.numbers(colors[0]).white())
    };
    let mut texels = Texels::new(layout, channel)?;
    let (wanted, window) = (texels.channels(), exr.size.map(|side| 0..side));
    exr.read(&wanted, &window, &mut |first, lines| {
        texels.add(first, lines[wanted[0]].len(), |at, index| lines[index][at])
    })?;
    Ok(texels)
}

fn jpeg(Opened { mut file, length }: Opened, channel: Option<Channel>) -> Result<Texels, Fault> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let jpeg = Jpeg::open(&bytes)?;
    let size = checked_size(jpeg.size.map(u64::from), BEST_COMPRESSION as f64, length)?;
    let channels = if jpeg.is_gray() { 1 } else { 3 };
    let mut layout = Layout { slack: LOSSY_SLACK, ..Layout::plain(size, channels, 255.0) };
    layout.orientation =
        jpeg.exif().and_then(Orientation::from_exif_chunk).unwrap_or(layout.orientation);
    let texels = Texels::new(layout, channel)?;
    filled(texels, &jpeg.colors()?, size[0] as usize, channels)
}

/// Gives a mask all the rows of an 8-bit image.
fn filled(
    mut texels: Texels,
    bytes: &[u8],
    width: usize,
    channels: usize,
) -> Result<Texels, Fault> {
    for (pixels, row) in bytes.chunks_exact(width * channels).zip(0..) {
        texels.add([0, row], width, |at, index| pixels[at * channels + index].into())?;
    }
    Ok(texels)
}

/// A file in one of the 8-bit formats that the `image` crate decodes.
struct ByteImage {
    format: &'static str,
    /// The most that its bytes can hold.
    most_pixels: u64,
    slack: f64,
}

impl ByteImage {
    fn read(
        self,
        decoder: ImageResult<impl ImageDecoder>,
        channel: Option<Channel>,
    ) -> Result<Texels, Fault> {
        let unreadable = |error| format!("cannot be read as a {}: {error}", self.format);
        let mut decoder = decoder.map_err(unreadable)?;
        let (columns, rows) = decoder.dimensions();
        if u64::from(columns) * u64::from(rows) > self.most_pixels {
            let cause = format!("claims {columns} by {rows} pixels, more than its bytes can hold");
            return Err(cause.into());
        }
        let channels = usize::from(decoder.color_type().channel_count());
        let layout = Layout {
            slack: self.slack,
            orientation: decoder.orientation().map_err(unreadable)?,
            ..Layout::plain([columns, rows], channels, 255.0)
        };
        let texels = Texels::new(layout, channel)?;
        let mut bytes = vec![0; usize::try_from(decoder.total_bytes())?];
        decoder.read_image(&mut bytes).map_err(unreadable)?;
        filled(texels, &bytes, columns as usize, channels)
    }
}
