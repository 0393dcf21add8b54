//! Images, and their mips.

use std::sync::LazyLock;

use glam::Vec4;

use crate::Invalid;

/// Rows of sRGB pixels with a straight alpha, from the top.
#[derive(Clone, PartialEq)]
pub struct Texture {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
    /// Whether its first three channels are numbers, not colors.
    is_data: bool,
    wrap: [Wrap; 2],
    filter: Filter,
}

/// How a texture looks when its pixels are larger than the screen's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Smooth.
    #[default]
    Linear,
    /// With sharp squares, for pixel art and palettes.
    Nearest,
}

/// What a texture shows beyond its edges, along one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// The pixels of its edge.
    Clamp,
    /// Itself again, with every second copy mirrored.
    Mirror,
}

impl Wrap {
    /// Brings a texture coordinate to within 0 to 1.
    fn apply(self, at: f32) -> f32 {
        match self {
            Self::Repeat => at - at.floor(),
            Self::Clamp => at.clamp(0.0, 1.0),
            Self::Mirror => 1.0 - (at.rem_euclid(2.0) - 1.0).abs(),
        }
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} by {} pixels", self.size[0], self.size[1])
    }
}

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        dark @ ..0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
});

static ENCODED: LazyLock<[u8; 4096]> = LazyLock::new(|| {
    let edges: Vec<_> = LINEAR.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    std::array::from_fn(|step| edges.partition_point(|&edge| edge < step as f32 / 4095.0) as u8)
});

/// The linear color of a designer's `0xRRGGBB`.
pub(crate) fn hex(color: u32) -> glam::Vec3 {
    [16, 8, 0].map(|shift| LINEAR[(color >> shift & 255) as usize]).into()
}

impl Texture {
    /// From `[width, height]` pixels.
    pub fn new(size: [u32; 2], pixels: Vec<[u8; 4]>) -> Result<Self, Invalid> {
        let ([width, height], count) = (size, pixels.len());
        if count == 0 || u64::from(width) * u64::from(height) != count as u64 {
            let cause = format!("{count} pixels do not make a texture of {width} by {height}");
            return Err(Invalid(cause));
        }
        Ok(Self { size, pixels, is_data: false, wrap: Default::default(), filter: Filter::Linear })
    }

    /// The same with another wrap, across and down. A new one repeats both ways.
    #[must_use]
    pub fn with_wrap(self, wrap: [Wrap; 2]) -> Self {
        Self { wrap, ..self }
    }

    /// What it shows beyond its edges, across and down.
    pub fn wrap(&self) -> [Wrap; 2] {
        self.wrap
    }

    /// The same with another filter. A new one is smooth.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// How it looks when it is magnified.
    pub fn filter(&self) -> Filter {
        self.filter
    }

    /// Whether a material with this `cutoff` cuts any of it out.
    #[doc(hidden)]
    pub fn has_gaps(&self, cutoff: f32) -> bool {
        self.pixels.iter().any(|pixel| f32::from(pixel[3]) < 255.0 * cutoff)
    }

    /// The same with pixels that are numbers, such as normals, and not sRGB colors.
    #[doc(hidden)]
    pub fn of_numbers(self) -> Self {
        Self { is_data: true, ..self }
    }

    /// From linear values, row after row.
    pub(crate) fn from_values(
        size: [u32; 2],
        is_data: bool,
        values: impl Iterator<Item = Vec4>,
    ) -> Self {
        let pixel = |value: Vec4| {
            let value = value.clamp(Vec4::ZERO, Vec4::ONE).to_array();
            std::array::from_fn(|channel| match is_data || channel == 3 {
                true => (value[channel] * 255.0 + 0.5) as u8,
                false => ENCODED[(value[channel] * 4095.0 + 0.5) as usize],
            })
        };
        let (wrap, filter) = Default::default();
        Self { size, pixels: values.map(pixel).collect(), is_data, wrap, filter }
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Row after row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    fn value(&self, column: u32, row: u32) -> Vec4 {
        let pixel = self.pixels[row as usize * self.size[0] as usize + column as usize];
        let channel = |at: usize| match self.is_data || at == 3 {
            true => f32::from(pixel[at]) / 255.0,
            false => LINEAR[usize::from(pixel[at])],
        };
        Vec4::from_array(std::array::from_fn(channel))
    }

    pub(crate) fn nearest(&self, uv: [f32; 2]) -> Vec4 {
        let [column, row] = [0, 1].map(|axis| {
            ((self.wrap[axis].apply(uv[axis]) * self.size[axis] as f32) as u32)
                .min(self.size[axis] - 1)
        });
        self.value(column, row)
    }

    /// A normal map that takes its brightness for a height. White is `depth` pixels above black.
    pub(crate) fn embossed(&self, depth: f32) -> Self {
        let [width, height] = self.size;
        let rise = |x: u32, y: u32| 0.5 * depth * self.value(x % width, y % height).y.sqrt();
        let normal = |index: u32| {
            let (x, y) = (index % width + width, index / width + height);
            let slopes = [rise(x - 1, y) - rise(x + 1, y), rise(x, y + 1) - rise(x, y - 1)];
            (0.5 + 0.5 * glam::Vec3::new(slopes[0], slopes[1], 1.0).normalize()).extend(1.0)
        };
        // A map is marked as numbers only when it is used, like one that is read from a file.
        Self {
            is_data: false,
            ..Self::from_values(self.size, true, (0..width * height).map(normal))
        }
    }

    /// With another size, of at least one pixel. With `by_alpha`, what is clear has no say in a color.
    fn resized(&self, size: [u32; 2], by_alpha: bool) -> Self {
        let size = size.map(|side| side.max(1));
        if size == self.size {
            return self.clone();
        }
        let span = |axis: usize, at: u32| {
            let [start, end] = [at, at + 1].map(|at| {
                (u64::from(at) * u64::from(self.size[axis]) / u64::from(size[axis])) as u32
            });
            start..end.max(start + 1)
        };
        let mean = |column: u32, row: u32| {
            let (mut sum, mut weights, mut count) = (Vec4::ZERO, 0.0, 0.0);
            for value in span(1, row).flat_map(|y| span(0, column).map(move |x| self.value(x, y))) {
                let weight = if by_alpha { value.w + 1e-3 } else { 1.0 };
                sum += (value.truncate() * weight).extend(value.w);
                (weights, count) = (weights + weight, count + 1.0);
            }
            (sum.truncate() / weights).extend(sum.w / count)
        };
        let values = (0..size[1]).flat_map(|row| (0..size[0]).map(move |column| mean(column, row)));
        Self {
            wrap: self.wrap,
            filter: self.filter,
            ..Self::from_values(size, self.is_data, values)
        }
    }

    /// Itself and each smaller mip. With a `cutoff` over 0, about the same share of each is at or
    /// above that, so that leaves do not dwindle with distance (Castaño, 2010).
    #[doc(hidden)]
    pub fn into_mips(self, cutoff: f32) -> Vec<Self> {
        let halved = |last: &Self| {
            (last.size != [1; 2])
                .then(|| last.resized(last.size.map(|side| side / 2), cutoff > 0.0))
        };
        let (least, count) = ((cutoff * 255.0).ceil(), self.pixels.len());
        let covered = self.pixels.iter().filter(|pixel| f32::from(pixel[3]) >= least).count();
        let mut mips: Vec<_> = std::iter::successors(Some(self), halved).collect();
        for mip in mips.iter_mut().skip(1).filter(|_| cutoff > 0.0 && covered > 0) {
            let mut alphas: Vec<_> = mip.pixels.iter().map(|pixel| pixel[3]).collect();
            let rank = alphas.len() - (alphas.len() * covered).div_ceil(count);
            let factor = (least + 0.5) / f32::from(*alphas.select_nth_unstable(rank).1).max(1.0);
            // Lowering it would make the solid parts clear.
            let scaled =
                |alpha: u8| if alpha == 255 { 255 } else { (f32::from(alpha) * factor) as u8 };
            mip.pixels.iter_mut().for_each(|pixel| pixel[3] = scaled(pixel[3]));
        }
        mips
    }
}
