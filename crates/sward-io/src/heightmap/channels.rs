//! Which of an image's channels hold its heights, and how.

use super::raster::Header;
use super::{Encoding, HeightmapDef};
use crate::image::channel_letter as letter;

#[derive(Clone, Copy)]
pub(super) enum Reading {
    One(usize),
    /// Red, green and blue that must agree, in integers or not.
    Gray([usize; 3], bool),
    Encoded([usize; 3], Encoding),
}

impl Reading {
    /// Chooses among channels with these names, and has the header say what its values then are.
    pub(super) fn choose(
        names: &[impl AsRef<str>],
        def: &HeightmapDef,
        header: &mut Header,
    ) -> Result<Self, String> {
        let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
        let listed = names.iter().take(16).map(|name| format!("{name:?}")).collect::<Vec<_>>();
        let listed = listed.join(", ");
        let lettered = |wanted: &str| {
            let mut these = (0..names.len()).filter(|&at| letter(names[at]) == letter(wanted));
            these.next().filter(|_| these.next().is_none())
        };
        if let Some(wanted) = &def.channel {
            let numbered = wanted.parse().ok().filter(|number| (1..=names.len()).contains(number));
            let found = names.iter().position(|name| name == wanted).or_else(|| lettered(wanted));
            return found
                .or(numbered.map(|number: usize| number - 1))
                .map(Self::One)
                .ok_or_else(|| format!("`channel` is {wanted:?}, but its channels are {listed}"));
        }
        let solid: Vec<_> = (0..names.len()).filter(|&at| letter(names[at]) != "A").collect();
        let colors = match ["R", "G", "B"].map(lettered) {
            [Some(red), Some(green), Some(blue)] if solid.len() == 3 => Some([red, green, blue]),
            _ => None,
        };
        match (def.encoding, colors, &solid[..]) {
            (Some(encoding), Some(colors), _) if header.integers == Some([0.0, 255.0]) => {
                header.samples = format!("meters in {} colors", encoding.word());
                (header.integers, header.meters) = (None, Some([0.0, 1.0]));
                Ok(Self::Encoded(colors, encoding))
            }
            (Some(_), ..) => Err(format!(
                "`encoding` is for 8-bit red, green and blue, but it has {listed} as {}",
                header.samples
            )),
            (None, Some(colors), _) => Ok(Self::Gray(colors, header.integers.is_some())),
            (None, None, &[only]) => Ok(Self::One(only)),
            _ => {
                Err(format!("has the channels {listed}; set `channel` to the one with the heights"))
            }
        }
    }

    pub(super) fn channels(&self) -> &[usize] {
        match self {
            Self::One(channel) => std::slice::from_ref(channel),
            Self::Gray(colors, _) | Self::Encoded(colors, _) => colors,
        }
    }

    /// The values of a run of pixels from `[column, row]` on, given each pixel's channels.
    #[inline]
    pub(super) fn read(
        self,
        [column, row]: [u32; 2],
        values: &mut [f64],
        channel: impl Fn(usize, usize) -> f64,
    ) -> Result<(), String> {
        for (at, value) in values.iter_mut().enumerate() {
            let colors = |channels: [usize; 3]| channels.map(|index| channel(at, index));
            *value = match self {
                Self::One(index) => channel(at, index),
                Self::Encoded(channels, encoding) => {
                    let [red, green, blue] = colors(channels);
                    let number = 65_536.0 * red + 256.0 * green + blue;
                    match encoding {
                        Encoding::TerrainRgb => (number - 100_000.0) / 10.0,
                        Encoding::Terrarium => number / 256.0 - 32_768.0,
                    }
                }
                Self::Gray(channels, is_whole) => {
                    let [red, green, blue] = colors(channels);
                    // Converters round each channel on its own.
                    let slack = if is_whole { 1.0 } else { 0.002 * red.abs() + 1e-6 };
                    if (green - red).abs() > slack || (blue - red).abs() > slack {
                        return Err(not_gray([column + at as u32, row], [red, green, blue]));
                    }
                    red
                }
            };
        }
        Ok(())
    }
}

#[cold]
fn not_gray([column, row]: [u32; 2], [red, green, blue]: [f64; 3]) -> String {
    format!(
        "the pixel at column {column}, row {row} is a color ({red}, {green}, {blue}), not a gray; \
         set `encoding` to \"terrain-rgb\" or \"terrarium\", or `channel` to the one with the heights"
    )
}
