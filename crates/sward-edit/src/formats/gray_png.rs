//! A gray PNG of 8 or 16 bits, rewritten so that all but its pixels stay.

use std::io::Cursor;

use png::{BitDepth, ColorType};

const SIGNATURE_BYTES: usize = 8;

#[derive(PartialEq)]
pub(crate) struct GrayImage {
    pub(crate) size: [u32; 2],
    /// The level of white: 255 or 65,535.
    pub(crate) white: u16,
    /// Row by row.
    pub(crate) levels: Vec<u16>,
}

/// Splits a valid PNG into its chunks.
fn chunks(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = &file[SIGNATURE_BYTES..];
    std::iter::from_fn(move || {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        rest.split_off(..length.checked_add(12)?)
    })
}

fn is(chunk: &[u8], kind: &[u8; 4]) -> bool {
    chunk[4..8] == *kind
}

/// Returns the level of white and the size of a gray, opaque and still PNG. Anything else has none.
pub(crate) fn header(file: &[u8]) -> Option<(u16, [u32; 2])> {
    let reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
    let info = reader.info();
    let is_plain = info.color_type == ColorType::Grayscale && info.trns.is_none();
    let white = match info.bit_depth {
        BitDepth::Eight => u8::MAX.into(),
        BitDepth::Sixteen => u16::MAX,
        _ => return None,
    };
    (is_plain && !info.is_animated()).then_some((white, [info.width, info.height]))
}

impl GrayImage {
    fn bytes(&self) -> Vec<u8> {
        match self.white {
            u16::MAX => self.levels.iter().flat_map(|level| level.to_be_bytes()).collect(),
            _ => self.levels.iter().map(|&level| level as u8).collect(),
        }
    }

    /// Whether a file has exactly these pixels.
    pub(crate) fn is_in(&self, file: &[u8]) -> bool {
        let pixels = || {
            let mut reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
            let mut bytes = vec![0; reader.output_buffer_size()?];
            reader.next_frame(&mut bytes).ok().map(|_| bytes)
        };
        header(file) == Some((self.white, self.size)) && pixels() == Some(self.bytes())
    }

    /// Encodes the image. It takes over the texts, the gamma and the other chunks of an `earlier` file.
    pub(crate) fn encode(&self, earlier: Option<&[u8]>) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_depth(if self.white == u16::MAX { BitDepth::Sixteen } else { BitDepth::Eight });
        let written =
            encoder.write_header().and_then(|mut out| out.write_image_data(&self.bytes()));
        written.expect("the pixels fit the header, and memory takes any write");
        let Some(earlier) = earlier else { return file };

        let new = |kind| chunks(&file).filter(move |chunk| is(chunk, kind));
        let before = chunks(earlier).skip(1).take_while(|chunk| !is(chunk, b"IDAT"));
        let after = chunks(earlier).skip_while(|chunk| !is(chunk, b"IDAT"));
        let after = after.take_while(|chunk| !is(chunk, b"IEND")).filter(|one| !is(one, b"IDAT"));
        let all = new(b"IHDR").chain(before).chain(new(b"IDAT")).chain(after).chain(new(b"IEND"));
        Vec::from_iter([&file[..SIGNATURE_BYTES]].into_iter().chain(all)).concat()
    }
}
