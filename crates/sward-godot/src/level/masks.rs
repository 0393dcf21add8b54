//! Makes a mask from one of Godot's images.

use godot::classes::image::Format;
use godot::prelude::*;
use sward::Mask;

use crate::base::Result;
use crate::base::numbers::decimal;
use crate::base::tree::pixels_of;
use crate::keys::Values;

/// Without a `spacing`, it is stretched over the ground's `extent`.
pub(super) fn from_image(
    name: &str,
    source: &Gd<Resource>,
    values: &Values,
    extent: Option<[f64; 4]>,
) -> Result<Mask> {
    let mut image = pixels_of(source).ok_or("its `image` has no pixels yet")?;
    image.convert(Format::RGBAF);
    let channel =
        ["r", "g", "b", "a"].iter().position(|start| values.text("channel").starts_with(start));
    let all = image.get_data().to_float32_array();
    let texels = Vec::from_iter(
        all.as_slice().chunks(4).map(|pixel| pixel[channel.unwrap_or(0)].clamp(0.0, 1.0)),
    );
    let mut mask = Mask::from_values(name, image.get_width() as u32, &texels)?;
    let (pair, size) =
        (|name| values.get::<Vector2>(name).map(|own| own.to_array().map(decimal)), mask.size());
    (mask.origin, mask.spacing) = match (pair("spacing"), extent) {
        (Some(spacing), _) => (pair("origin").unwrap_or_default(), spacing),
        (None, Some([x0, z0, x1, z1])) => {
            ([x0, z0], [(x1 - x0) / f64::from(size[0] - 1), (z1 - z0) / f64::from(size[1] - 1)])
        }
        (None, None) => {
            return Err(
                "there is no terrain to stretch its `image` over; give it a `spacing`".into()
            );
        }
    };
    mask.outside = values.number("outside");
    Ok(mask)
}
