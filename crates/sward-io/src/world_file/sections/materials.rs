//! A mesh's `materials`.

use serde_json::{Value, json};

use crate::MaterialChange;
use crate::document::{FileKeys, FromValue, Schema, Table, file_keys};
use crate::files::srgb;
use crate::world_file::assets::Assets;

/// As `#rrggbb`.
struct Color([u8; 3]);

impl FromValue for Color {
    fn expected() -> String {
        "a color such as \"#616f3b\"".to_owned()
    }

    fn schema() -> Value {
        json!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" })
    }

    fn from_value(value: &toml::de::DeValue<'_>) -> Option<Self> {
        sward::keys::parse_color(value.as_str()?).map(Self)
    }
}

file_keys! {
    struct MaterialKeys {
        /// An image with its color, in place of the file's. What is clear in it is cut out.
        texture: String,
        /// Its color as "#rrggbb", in place of the file's. It is a factor on the texture.
        color: Color,
        /// An image with its normals, with green pointing up, as glTF and Blender have it.
        normal_map: String,
        /// The alpha below which the texture is cut out, from 0 to 1. With 0 it is opaque.
        cutoff: f64,
        /// From 0 for a mirror to 1 for chalk.
        roughness: f64,
        /// From 0 to 1. Plants have 0.
        metallic: f64,
        /// How much light it lets through, from 0 for bark to 1 for a thin leaf. Only leaves flutter.
        translucency: f64,
        /// Whether its triangles show from behind too.
        double_sided: bool,
    }
}

pub(super) fn schema() -> Value {
    Schema::named(json!({ "anyOf": [String::schema(), Value::from(MaterialKeys::schema())] }))
}

/// `check` says why a change is for no material.
pub(super) fn read(
    mesh: &Table<'_>,
    assets: &mut Assets<'_>,
    check: impl Fn(&MaterialChange) -> Result<(), String>,
) -> Vec<MaterialChange> {
    let changes = mesh.named("materials", "a material", Some("texture"), |name, table| {
        let (table, keys) = table.map(|table| (table, MaterialKeys::read(table)))?;
        let share = |key: &str, value: Option<f64>| {
            if let Some(value) = value.filter(|value| !(0.0..=1.0).contains(value)) {
                table.error(key, format!("`{key}` is {value}, but must be from 0 to 1"));
            }
            value.map(|share| share as f32)
        };
        let change = MaterialChange {
            name: name.to_owned(),
            texture: keys.texture.map(|file| assets.image(&file)),
            color: keys.color.map(|Color(color)| srgb::linear(color)),
            normal_map: keys.normal_map.map(|file| assets.image(&file)),
            cutoff: share("cutoff", keys.cutoff),
            roughness: share("roughness", keys.roughness),
            metallic: share("metallic", keys.metallic),
            translucency: share("translucency", keys.translucency),
            double_sided: keys.double_sided,
        };
        check(&change).unwrap_or_else(|cause| table.error("", cause));
        Some(change)
    });
    changes.into_iter().flatten().collect()
}
