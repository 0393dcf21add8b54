//! Finds the paths of files in a table of a world file.

use toml::{Table, Value};

fn each_text(value: &mut Value, change: &dyn Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(all) => all.iter_mut().for_each(|value| each_text(value, change)),
        _ => {}
    }
}

pub(super) fn change_paths(section: &str, table: &mut Table, change: &dyn Fn(&str) -> String) {
    let keys: &[&str] = match section {
        "ground" => &["heightmap", "mesh"],
        "meshes" if table.contains_key("file") => &["file", "lods"],
        "meshes" => &["variants", "lods"],
        "materials" => &["texture", "normal_map"],
        _ => &["file"],
    };
    for (key, value) in table {
        match value {
            _ if keys.contains(&&**key) => each_text(value, change),
            Value::Table(materials) if key == "materials" => {
                for (_, material) in materials {
                    each_text(material, change);
                    material
                        .as_table_mut()
                        .into_iter()
                        .for_each(|own| change_paths("materials", own, change));
                }
            }
            _ => {}
        }
    }
}
