//! An RGB picture with rectangles and text.

use std::io::{self, Write};

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

pub(crate) type Color = [u8; 3];

pub(crate) const PAPER: Color = [250, 249, 246];
pub(crate) const INK: Color = [34, 36, 40];
pub(crate) const FAINT_INK: Color = [104, 106, 112];
const MOST_NAME_LETTERS: usize = 32;
pub(crate) const LETTER_WIDTH: usize = get_raster_width(FontWeight::Regular, RasterHeight::Size24);
pub(crate) const LETTER_HEIGHT: usize = RasterHeight::Size24.val();

pub(crate) fn blend(under: Color, over: Color, share: f32) -> Color {
    [0, 1, 2]
        .map(|c| (f32::from(under[c]) * (1.0 - share) + f32::from(over[c]) * share + 0.5) as u8)
}

/// A name that fits a legend, with each letter that the font lacks spelled by its code point.
pub(crate) fn shortened(name: &str) -> String {
    let spell = |letter: char| match get_raster(letter, FontWeight::Regular, RasterHeight::Size24) {
        Some(_) => letter.to_string(),
        None => format!("<{:X}>", u32::from(letter)),
    };
    let name: String = name.chars().map(spell).collect();
    match name.chars().count() > MOST_NAME_LETTERS {
        true => name.chars().take(MOST_NAME_LETTERS - 3).chain("...".chars()).collect(),
        false => name,
    }
}

pub(crate) struct Canvas {
    size: [usize; 2],
    pixels: Vec<Color>,
}

impl Canvas {
    pub(crate) fn new(size: [usize; 2], color: Color) -> Self {
        Self { size, pixels: vec![color; size[0] * size[1]] }
    }

    /// Ignores a pixel that is off the canvas.
    pub(crate) fn blend(&mut self, [x, y]: [usize; 2], color: Color, share: f32) {
        if x < self.size[0] && y < self.size[1] {
            let pixel = &mut self.pixels[y * self.size[0] + x];
            *pixel = blend(*pixel, color, share);
        }
    }

    /// The `len` pixels of a row that start at a position. They must be on the canvas.
    pub(crate) fn row_mut(&mut self, [x, y]: [usize; 2], len: usize) -> &mut [Color] {
        &mut self.pixels[y * self.size[0] + x..][..len]
    }

    pub(crate) fn fill(
        &mut self,
        [left, top]: [usize; 2],
        [width, height]: [usize; 2],
        color: Color,
    ) {
        for y in top..top + height {
            (left..left + width).for_each(|x| self.blend([x, y], color, 1.0));
        }
    }

    pub(crate) fn text(&mut self, [left, top]: [usize; 2], text: &str, color: Color) {
        let glyphs =
            text.chars().filter_map(|c| get_raster(c, FontWeight::Regular, RasterHeight::Size24));
        for (index, glyph) in glyphs.enumerate() {
            for (y, row) in glyph.raster().iter().enumerate() {
                for (x, &ink) in row.iter().enumerate() {
                    let pixel = [left + index * LETTER_WIDTH + x, top + y];
                    self.blend(pixel, color, f32::from(ink) / 255.0);
                }
            }
        }
    }

    pub(crate) fn write_png(&self, file: &mut impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(file, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        // Compressing a large map well takes longer than growing its plants, and saves little.
        if self.pixels.len() > 1 << 20 {
            encoder.set_compression(png::Compression::Fast);
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}
