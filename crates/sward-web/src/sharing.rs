//! A world file's text for someone who lacks some of the files that it names.

use toml_edit::{DocumentMut, InlineTable, Item, Value};
use wasm_bindgen::prelude::*;

use crate::values::{Fault, Result};

/// The keys whose values are paths, or lists of them.
const NAMING_FILES: [&str; 10] = [
    "file",
    "heightmap",
    "lods",
    "variants",
    "texture",
    "normal_map",
    "color_map",
    "splat_map",
    "textures",
    "mesh",
];

fn names_other_file(key: &str, value: &Value, present: &[String]) -> bool {
    match value {
        Value::String(path) => {
            let path = path.value();
            NAMING_FILES.contains(&key) && path.contains('.') && !present.contains(path)
        }
        Value::Array(all) => all.iter().any(|one| names_other_file(key, one, present)),
        Value::InlineTable(all) => all.iter().any(|(key, one)| names_other_file(key, one, present)),
        _ => false,
    }
}

fn table_of(key: &str, value: impl Into<Value>) -> Item {
    Item::Value(InlineTable::from_iter([(key, value.into())]).into())
}

/// Replaces whatever names a file that is not `present`. The ground becomes that of the `original`
/// text, or else a plain. A mesh becomes an oak, a mask loses its image, and a surface its shape.
#[wasm_bindgen]
pub fn text_with_only(text: &str, present: Vec<String>, original: &str) -> Result<String> {
    let parse =
        |text: &str| text.parse::<DocumentMut>().map_err(|error| Fault::from(error.to_string()));
    let (mut toml, original) = (parse(text)?, parse(original)?);
    let lacks = |item: &Item| {
        item.clone().into_value().is_ok_and(|value| names_other_file("file", &value, &present))
    };
    if toml.get("ground").is_some_and(lacks) {
        let own = original.get("ground").filter(|own| !lacks(own));
        toml["ground"] = own.cloned().unwrap_or(table_of("flat", 0));
    }
    for section in ["ground_look", "placed"] {
        if toml.get(section).is_some_and(lacks) {
            toml.remove(section);
        }
    }
    for section in ["meshes", "masks"] {
        let entries = toml.get_mut(section).and_then(Item::as_table_like_mut);
        for (_, entry) in entries.into_iter().flat_map(|all| all.iter_mut()) {
            if lacks(entry) {
                // What a mask has outside its image is what it had before it was painted.
                let unpainted = entry.get("outside").and_then(Item::as_value).cloned();
                *entry = match section {
                    "meshes" => table_of("plant", "oak"),
                    _ => table_of("value", unpainted.unwrap_or(1.into())),
                };
            }
        }
    }
    let surfaces = toml.get_mut("surfaces").and_then(Item::as_array_of_tables_mut);
    for surface in surfaces.into_iter().flat_map(|all| all.iter_mut()) {
        if surface.get("file").is_some_and(lacks) {
            surface.retain(|key, _| key == "name");
        }
    }
    Ok(toml.to_string())
}
