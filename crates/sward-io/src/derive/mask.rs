//! What was computed for each sample of the ground, and how that becomes a mask.

use std::io::{self, BufRead, Seek, Write};

use sward::{Ground, GroundDef, Mask};

use super::flow::{self, FlowDef};
use super::grid::Grid;
use super::sky::Sky;
use super::sun::{self, SunDef};

/// The text chunk that marks a PNG as written here.
const SIGNATURE: [&str; 2] = ["Software", "sward derive"];

/// A mask that is computed from the ground, with one texel on each of its samples. It is the same,
/// bit for bit, on every CPU and with any number of threads.
///
/// ```
/// use sward_io::{DerivedMask, FlowDef};
///
/// let gully = [3.0, 2.0, 3.0, 2.0, 1.0, 2.0, 1.0, 0.0, 1.0];
/// let ground = sward::Ground::from_heights(Default::default(), 3, &gully)?;
/// let wet = DerivedMask::flow(&ground, &FlowDef::default())?;
/// // The rain of all nine square meters leaves by the lowest sample.
/// assert_eq!(wet.amounts()[7].round(), 9.0);
///
/// let mut rules = sward::Rules::new(7);
/// rules.masks.push(wet.to_mask("wet"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct DerivedMask {
    def: GroundDef,
    size: [u32; 2],
    amounts: Vec<f32>,
    white: f64,
    scale: Scale,
}

/// How amounts below white become values.
#[derive(Clone, Copy, Debug)]
enum Scale {
    Linear,
    Logarithmic { black: f64 },
}

fn refusal<T>(cause: impl Into<String>) -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::InvalidInput, cause.into()))
}

/// The amount that a share of the samples do not exceed, not counting holes.
fn quantile(amounts: &[f32], share: f64) -> f64 {
    let mut amounts = Vec::from_iter(amounts.iter().copied().filter(|amount| !amount.is_nan()));
    let rank = ((amounts.len() - 1) as f64 * share.clamp(0.0, 1.0)).ceil() as usize;
    f64::from(*amounts.select_nth_unstable_by(rank, f32::total_cmp).1)
}

impl DerivedMask {
    /// Computes where rain collects. A sample's amount is the area in square meters whose rain runs
    /// over it. Water leaves over the ground's edges and into its holes, and overflows every pit.
    ///
    /// The mask is the logarithm of that area. It is black where a sample gets only its own rain.
    ///
    /// Fails if the ground is endless, all level, not all loaded, or has more samples than 16,385
    /// by 16,385.
    pub fn flow(ground: &Ground, def: &FlowDef) -> io::Result<Self> {
        let [x, z] = ground.def().spacing;
        let black = f64::from((x * z) as f32);
        if let Some(white) = def.white.filter(|white| !(white.is_finite() && *white > black)) {
            return refusal(format!(
                "`white` is {white} m², but must be more than the area of one sample, which is {} m²",
                black as f32
            ));
        }
        let grid = Grid::of(ground)?;
        let mut heights = grid.heights.iter().filter(|height| !height.is_nan());
        if heights.next().is_some_and(|first| heights.all(|height| height == first)) {
            return refusal("the ground is level everywhere, so rain collects nowhere");
        }
        let amounts = flow::areas(&grid);
        let white = def.white.unwrap_or_else(|| quantile(&amounts, 0.99).max(2.0 * black));
        let size = [grid.columns as u32, grid.rows as u32];
        Ok(Self { def: ground.def(), size, amounts, white, scale: Scale::Logarithmic { black } })
    }

    /// Computes the direct sunlight that the ground gets, from its slope, its aspect and the
    /// terrain's shadows. A sample's amount is in hours a day of sun that strikes it head on. There
    /// is no haze, and no light from the rest of the sky.
    ///
    /// The mask is proportional to that. White is what the sunniest possible slope would get.
    ///
    /// Fails if the sun never rises, or if the ground is endless, not all loaded, or has more
    /// samples than 16,385 by 16,385.
    pub fn sun(ground: &Ground, def: &SunDef) -> io::Result<Self> {
        let SunDef { latitude, day, threads } = *def;
        if !(-90.0..=90.0).contains(&latitude) {
            return refusal(format!("`latitude` is {latitude}, but must be from -90 to 90"));
        }
        if let Some(day) = day.filter(|day| !(1..=365).contains(day)) {
            return refusal(format!("`day` is {day}, but must be from 1 to 365"));
        }
        let sky = Sky::new(latitude, day);
        if sky.hours_on_slope(0.0) == 0.0 {
            return refusal(format!("at latitude {latitude}, the sun does not rise on that day"));
        }
        let white = (-90..=90).map(|tilt| sky.hours_on_slope(tilt.into())).fold(0.0, f64::max);
        let grid = Grid::of(ground)?;
        let (size, amounts) =
            ([grid.columns as u32, grid.rows as u32], sun::hours(&grid, &sky, threads));
        Ok(Self { def: ground.def(), size, amounts, white, scale: Scale::Linear })
    }

    /// Returns its columns and rows, which are the ground's.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Returns each sample's square meters or hours, row after row. A hole has NaN.
    pub fn amounts(&self) -> &[f32] {
        &self.amounts
    }

    /// Returns the amount from which the mask is white.
    pub fn white(&self) -> f64 {
        self.white
    }

    /// Returns the function from an amount to the mask's value. A hole is black.
    fn scale(&self) -> impl Fn(f64) -> f64 + use<> {
        let scale = self.scale;
        let measure = move |amount: f64| match scale {
            Scale::Linear => amount,
            Scale::Logarithmic { black } => libm::log(amount / black),
        };
        let white = measure(self.white);
        move |amount| if amount.is_nan() { 0.0 } else { (measure(amount) / white).clamp(0.0, 1.0) }
    }

    /// Returns the mask's value that a share of the ground, from 0 to 1, does not exceed. Use it to
    /// choose the `range` with which a layer reads the mask.
    pub fn quantile(&self, share: f64) -> f64 {
        self.scale()(quantile(&self.amounts, share))
    }

    /// Returns it as a mask that lies on the ground.
    pub fn to_mask(&self, name: &str) -> Mask {
        let scale = self.scale();
        let values = Vec::from_iter(self.amounts.iter().map(|&one| scale(one.into()) as f32));
        let mut mask = Mask::from_values(name, self.size[0], &values)
            .expect("a mask may be as large as a ground");
        (mask.origin, mask.spacing) = (self.def.origin, self.def.spacing);
        mask
    }

    /// Writes it as a 16-bit gray PNG. A world file stretches that over the ground, so that each
    /// texel lies on its sample.
    pub fn write_png(&self, file: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(file, self.size[0], self.size[1]);
        encoder.set_depth(png::BitDepth::Sixteen);
        // The other levels use whichever zlib the program has, and its bytes may depend on the CPU.
        encoder.set_compression(png::Compression::Fast);
        encoder.add_text_chunk(SIGNATURE[0].to_owned(), SIGNATURE[1].to_owned())?;
        let scale = self.scale();
        let texel = |&amount: &f32| ((scale(amount.into()) * 65_535.0 + 0.5) as u16).to_be_bytes();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&Vec::from_iter(self.amounts.iter().flat_map(texel)))?;
        Ok(writer.finish()?)
    }

    /// Whether a file says that [`write_png`](Self::write_png) wrote it.
    #[doc(hidden)]
    pub fn is_signed(file: impl BufRead + Seek) -> bool {
        png::Decoder::new(file).read_info().is_ok_and(|reader| {
            let texts = &reader.info().uncompressed_latin1_text;
            texts.iter().any(|text| [&text.keyword, &text.text] == SIGNATURE)
        })
    }
}
