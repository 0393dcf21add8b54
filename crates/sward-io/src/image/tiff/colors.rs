//! What a TIFF's samples stand for: its photometric interpretation.

use tiff::tags::Tag;

use super::Tiff;
use crate::files::fault::Fault;
use crate::image::Numbers;

/// How the first samples of a pixel become gray, or red, green and blue.
pub(crate) enum Colors {
    /// As they are stored.
    Gray,
    WhiteIsZero,
    Rgb,
    /// All the reds, all the greens, and then all the blues, in 16 bits.
    Palette(Vec<u16>),
    Cmyk,
    YCbCr,
}

impl Colors {
    pub(super) fn of(tiff: &mut Tiff, numbers: Numbers, samples: usize) -> Result<Self, Fault> {
        let colors = match (tiff.number(Tag::PhotometricInterpretation, 1)?, numbers) {
            (0, _) => Self::WhiteIsZero,
            (1 | 4, _) => Self::Gray,
            (2, _) => Self::Rgb,
            (3, Numbers::Unsigned(bits @ ..=16)) => match tiff.numbers(Tag::ColorMap)? {
                palette if palette.len() == 3 << bits => Self::Palette(palette),
                _ => return Err("has a palette of the wrong length".into()),
            },
            (5, Numbers::Unsigned(_)) => Self::Cmyk,
            (6, Numbers::Unsigned(8)) => Self::YCbCr,
            (8..=10, _) => return Err("has Lab colors; save it as gray or RGB".into()),
            _ => return Err("has samples of the wrong type for its kind of colors".into()),
        };
        match samples < colors.stored_count() {
            true => Err(format!("has {samples} samples in a pixel, too few for its colors").into()),
            false => Ok(colors),
        }
    }

    /// How many samples make a color.
    pub(super) fn stored_count(&self) -> usize {
        match self {
            Self::Gray | Self::WhiteIsZero | Self::Palette(_) => 1,
            Self::Rgb | Self::YCbCr => 3,
            Self::Cmyk => 4,
        }
    }

    /// How many channels a color comes out as.
    pub(crate) fn count(&self) -> usize {
        if matches!(self, Self::Gray | Self::WhiteIsZero) { 1 } else { 3 }
    }

    /// The type of those channels.
    pub(super) fn numbers(&self, stored: Numbers) -> Numbers {
        match self {
            Self::Palette(_) => Numbers::Unsigned(if stored.bits() > 8 { 16 } else { 8 }),
            _ => stored,
        }
    }

    /// The stored samples that a channel is made of.
    pub(super) fn sources(&self, channel: usize) -> std::ops::Range<usize> {
        match channel.checked_sub(self.count()) {
            Some(extra) => self.stored_count() + extra..self.stored_count() + extra + 1,
            None if matches!(self, Self::Rgb) => channel..channel + 1,
            None => 0..self.stored_count(),
        }
    }

    /// Fills in one channel of a run of pixels from the lines of its [sources](Self::sources).
    pub(super) fn convert(
        &self,
        channel: usize,
        numbers: Numbers,
        stored: &[Vec<f64>],
        line: &mut Vec<f64>,
    ) {
        let (first, white) = (&stored[self.sources(channel).start], numbers.white());
        line.clear();
        match self {
            _ if channel >= self.count() => line.extend(first),
            Self::Gray | Self::Rgb => line.extend(first),
            // The difference is rounded to the samples' own type.
            Self::WhiteIsZero if numbers == Numbers::Float(32) => {
                line.extend(first.iter().map(|&value| f64::from(1.0 - value as f32)))
            }
            Self::WhiteIsZero => line.extend(first.iter().map(|value| white - value)),
            Self::Palette(palette) => {
                let own = &palette[channel * palette.len() / 3..][..palette.len() / 3];
                let shift = 16 - self.numbers(numbers).bits();
                let color = |index: f64| own.get(index as usize).map_or(0, |color| color >> shift);
                line.extend(first.iter().map(|&index| f64::from(color(index))));
            }
            Self::Cmyk => {
                let lit = |(ink, black)| f64::floor((white - ink) * (white - black) / white);
                line.extend(stored[channel].iter().zip(&stored[3]).map(lit));
            }
            Self::YCbCr => {
                let [of_blue, of_red] =
                    [[0.0, 1.402], [-0.344_136, -0.714_136], [1.772, 0.0]][channel];
                line.extend((0..first.len()).map(|at| {
                    let [blue, red] = [1, 2].map(|index| stored[index][at] - 128.0);
                    (first[at] + of_blue * blue + of_red * red).round().clamp(0.0, white)
                }));
            }
        }
    }
}
