//! `[masks]`.

use serde_json::{Value, json};
use sward::{Ground, Mask};

use crate::Channel;
use crate::document::{FileKeys, FromValue, PerAxis, Schema, Table, file_keys, words};
use crate::world_file::assets::Assets;

const CHANNELS: [(&str, Channel); 8] = [
    ("r", Channel::Red),
    ("g", Channel::Green),
    ("b", Channel::Blue),
    ("a", Channel::Alpha),
    ("red", Channel::Red),
    ("green", Channel::Green),
    ("blue", Channel::Blue),
    ("alpha", Channel::Alpha),
];

words!(Channel = CHANNELS);

file_keys! {
    struct MaskKeys {
        /// A PNG, TGA, TIFF, BMP, JPEG, WebP or EXR image. Black is 0 and white is 1.
        file: String,
        /// One value from 0 to 1 for the whole mask, in place of a `file`. A game can paint over it.
        value: f64,
        /// The channel to read from a color image, such as a splat map.
        channel: Channel,
        /// The world [x, z] of the first texel. With a `file`, it needs `spacing`.
        origin: [f64; 2],
        /// The meters between texels, as one number or as [x, z]. Without it, the image is
        /// stretched over the heightmap.
        spacing: PerAxis,
        /// The mask's value outside the image, from 0 to 1. The default is 0.
        outside: f64,
    }
}

pub(crate) fn schema() -> Value {
    Schema::named(json!({ "anyOf": [Value::from(MaskKeys::schema()), String::schema()] }))
}

pub(crate) fn read(
    root: &Table<'_>,
    ground: Option<&Ground>,
    assets: &mut Assets<'_>,
) -> Vec<Mask> {
    root.named("masks", "a mask", Some("file"), |name, table| mask(name, table, ground, assets))
}

/// A mask that cannot be read is reported, and replaced by a blank one.
fn mask(
    name: &str,
    table: Option<&Table<'_>>,
    ground: Option<&Ground>,
    assets: &mut Assets<'_>,
) -> Mask {
    let mut mask = Mask::blank(name, 1.0);
    let Some(table) = table else { return mask };
    let MaskKeys { file, value, channel, origin, spacing, outside } = MaskKeys::read(table);
    match table.one_of(&["file", "value"]) {
        Some("value") => {
            table.refuse(&["channel", "outside"], "is for a mask with a `file`");
            match value {
                Some(value @ 0.0..=1.0) => mask.outside = value,
                Some(value) => {
                    table.error("value", format!("`value` is {value}, but must be from 0 to 1"))
                }
                None => {}
            }
        }
        Some(_) if Assets::can_decode(table, "file") => {
            let Some(path) = file.map(|file| assets.path(&file)) else { return mask };
            let read = crate::mask::read_in(assets.storage, &path, name, channel)
                .map_err(|error| table.quote("file", &error));
            assets.files.push(path);
            mask = read.unwrap_or(mask);
            mask.outside = outside.unwrap_or(mask.outside);
            if !table.has("spacing") {
                stretch(&mut mask, table, ground);
            }
        }
        _ => {}
    }
    (mask.origin, mask.spacing) =
        (origin.unwrap_or(mask.origin), spacing.map_or(mask.spacing, |both| both.0));
    mask
}

/// Stretches a mask so that its corner texels lie on the heightmap's corner samples.
fn stretch(mask: &mut Mask, table: &Table<'_>, ground: Option<&Ground>) {
    let why = "needs `spacing`; without both, the image is stretched over the heightmap";
    table.refuse(&["origin"], why);
    match ground.map(Ground::extent) {
        Some(Some([x0, z0, x1, z1])) if mask.size() != [0; 2] => {
            let size = mask.size();
            mask.origin = [x0, z0];
            mask.spacing = [(x1 - x0) / f64::from(size[0] - 1), (z1 - z0) / f64::from(size[1] - 1)];
        }
        Some(None) => table.error("file", "endless ground has nothing to stretch a mask over; give it a table with `file`, `origin` and `spacing`"),
        _ => {}
    }
}
