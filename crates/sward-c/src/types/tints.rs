//! The fields that give a layer or a row its tint.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Tint, TintBy};

use super::values::SwardRange;
use crate::abi::{Outcome, Text, choice, invalid, text};

/// What chooses an instance's place along the gradient of its tint.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardTintBy {
    /// Each instance has a random place.
    Random = 0,
    /// A noise, whose patches are about `tint_noise` meters across.
    Noise = 1,
    /// The instance's height, within `tint_altitude`.
    Altitude = 2,
    /// The value of the mask `tint_mask`.
    Mask = 3,
}

pub(crate) struct TintFields<'a> {
    pub(crate) tint_colors: &'a [u32],
    pub(crate) tint_by: MaybeUninit<SwardTintBy>,
    pub(crate) tint_noise: f64,
    pub(crate) tint_altitude: SwardRange,
    pub(crate) tint_mask: Text,
}

impl TintFields<'_> {
    pub(crate) fn tint(self) -> Outcome<Option<Tint>> {
        let Self { tint_colors, tint_by, tint_noise, tint_altitude, tint_mask } = self;
        let by = match named!(choice, tint_by) {
            SwardTintBy::Random if tint_colors.is_empty() => return Ok(None),
            SwardTintBy::Random => TintBy::Random,
            SwardTintBy::Noise => TintBy::Noise(tint_noise),
            SwardTintBy::Altitude => TintBy::Altitude(tint_altitude.into()),
            SwardTintBy::Mask => TintBy::Mask(named!(text, tint_mask).to_owned()),
        };
        let color = |&color: &u32| match color.to_be_bytes() {
            [0, red, green, blue] => Ok([red, green, blue]),
            _ => Err(invalid(format!("`tint_colors` has {color:#x}, but a color is 0xRRGGBB"))),
        };
        Ok(Some(Tint::new(tint_colors.iter().map(color).collect::<Outcome<Vec<_>>>()?, by)))
    }
}
