//! An image that says how densely layers grow.

use std::sync::Arc;

use crate::base::check::Check;
use crate::base::hash::Hash;
use crate::{Error, limits};

/// The texel value that stands for 1. `u16::MAX` is reserved to mean "not painted".
pub(crate) const FULL: u16 = u16::MAX - 1;

/// Values from 0 to 1 on a grid, read bilinearly. A layer that names it multiplies its density by
/// them. A [`World`](crate::World) can paint over it, anywhere.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mask {
    /// The name by which layers refer to it.
    pub name: String,
    /// The world X and Z of the first texel. Columns run along +X, rows along +Z.
    pub origin: [f64; 2],
    /// Meters between texels, along X and Z. Default: 1.
    pub spacing: [f64; 2],
    /// The value everywhere outside its image.
    pub outside: f64,
    image: Image,
}

#[derive(Clone, PartialEq)]
struct Image {
    size: [u32; 2],
    hash: u64,
    texels: Arc<[u16]>,
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} by {} texels", self.size[0], self.size[1])
    }
}

pub(crate) fn texel_of(value: f64) -> u16 {
    (value * f64::from(FULL) + 0.5) as u16
}

/// Checks that the values lie from 0 to 1 and fill whole rows. Returns the columns and rows.
pub(crate) fn check_texels(columns: u32, values: &[f32], check: &mut Check) -> [u32; 2] {
    let (count, width) = (values.len(), columns.max(1) as usize);
    if columns == 0 || !count.is_multiple_of(width) {
        check.error("values", format!("{count} values do not make rows of {columns}"));
    }
    check.numbers(
        "size",
        &[width as f64, (count / width) as f64],
        [0.0, limits::GROUND_SAMPLES.into()],
    );
    if let Some(&value) = values.iter().find(|value| !(0.0..=1.0).contains(*value)) {
        check.numbers("values", &[0.0, value.into()], [0.0, 1.0]);
    }
    [columns, (count / width) as u32]
}

impl Mask {
    /// Creates a mask with the same value everywhere, for a game to paint on.
    pub fn blank(name: impl Into<String>, value: f64) -> Self {
        let image = Image { size: [0; 2], hash: 0, texels: Arc::default() };
        Self { name: name.into(), origin: [0.0; 2], spacing: [1.0; 2], outside: value, image }
    }

    /// Creates a mask from rows of `columns` values each. They are stored with 16 bits. Outside them
    /// the mask is 0.
    pub fn from_values(
        name: impl Into<String>,
        columns: u32,
        values: &[f32],
    ) -> Result<Self, Error> {
        let mut check = Check::default();
        let size = check_texels(columns, values, check.about("mask", "mask"));
        check.finish()?;
        let texels: Arc<[u16]> = values.iter().map(|&value| texel_of(value.into())).collect();
        let word = |four: &[u16]| four.iter().fold(0, |word, &texel| word << 16 | u64::from(texel));
        let hash =
            texels.chunks(4).map(word).fold(Hash::new().numbers(&size.map(f64::from)), Hash::word);
        Ok(Self { image: Image { size, hash: hash.finish(), texels }, ..Self::blank(name, 0.0) })
    }

    /// Returns the columns and rows of its image.
    pub fn size(&self) -> [u32; 2] {
        self.image.size
    }

    /// Returns the value of the texel at `[column, row]`, which may be outside the image.
    pub fn texel_value(&self, texel: [i32; 2]) -> f32 {
        f32::from(self.texel(texel)) / f32::from(FULL)
    }

    pub(crate) fn check(&self, check: &mut Check) {
        check.name("name", &self.name);
        check.coordinates("origin", &self.origin);
        check.numbers("spacing", &self.spacing, limits::SPACING);
        check.numbers("outside", &[self.outside], [0.0, 1.0]);
    }

    #[inline]
    pub(crate) fn texel(&self, [column, row]: [i32; 2]) -> u16 {
        let Image { size: [columns, rows], texels, .. } = &self.image;
        match (column as u32) < *columns && (row as u32) < *rows {
            true => texels[row as usize * *columns as usize + column as usize],
            false => texel_of(self.outside),
        }
    }

    /// Hashes the name and the grid. Paint is tied to this, so it survives a change of the image.
    pub(crate) fn identity(&self) -> u64 {
        Hash::new().text(&self.name).numbers(&self.origin).numbers(&self.spacing).finish()
    }

    pub(crate) fn hash(&self, hash: Hash) -> Hash {
        hash.word(self.identity()).word(self.image.hash).numbers(&[self.outside])
    }
}
