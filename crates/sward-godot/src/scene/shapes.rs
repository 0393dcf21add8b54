//! The nodes under a `SwardWorld` that shape what grows. Those with an outline are `Path3D`s, so that
//! Godot's own tools draw it.

use godot::classes::notify::Node3DNotification as Notice;
use godot::classes::{IPath3D, Path3D};
use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::meshes::choice_keys;
use super::nodes::node;
use crate::base::changes::announce;
use crate::base::is_in_editor;
use crate::keys::{Key, Kind, Values, from_schema, grouped};

const OUTLINE: &str = "circle rect polygon path width closed kind";

fn notice(node: &mut Node3D, what: Notice) {
    match what {
        // A surface that moves in a game carries its plants, and is not read again.
        Notice::TRANSFORM_CHANGED if node.is_class("SwardSurface") && !is_in_editor() => {}
        Notice::ENTER_TREE => {
            node.set_notify_transform(true);
            announce();
        }
        _ => announce(),
    }
}

fn is_shown(values: &Values, name: &str) -> bool {
    let shapes: &[&str] = match name {
        "radius" => &["circle"],
        "size" => &["rect"],
        "width" | "levels" => &["path"],
        _ => return true,
    };
    shapes.contains(&&*values.text("shape"))
}

/// A section's keys. Those that a `Node3D` has too get other names.
fn keys_of(section: &str, left_out: &str, renamed: &[(&str, &str)]) -> Vec<Key> {
    let mut keys = from_schema(section, left_out);
    for key in &mut keys {
        if key.name == "name" {
            *key = Key { path: key.path.clone(), ..label() };
        }
        if let Some((_, new)) = renamed.iter().find(|(old, _)| key.name == *old) {
            key.name = (*new).into();
        }
    }
    keys
}

fn label() -> Key {
    Key::new(
        "label",
        Kind::Text,
        "The name by which layers, scripts and saves know it. By default it is the node's name.",
    )
}

fn along() -> Key {
    Key::new(
        "along",
        Kind::Node("Path3D"),
        "Another path to follow in place of its own curve, so that a road is drawn once.",
    )
}

fn outlined(shapes: &[&str], keys: Vec<Key>) -> Vec<Key> {
    let mut all = vec![
        Key::word(
            "shape",
            shapes,
            "Its outline from above. A `polygon` and a `path` have the points of its curve.",
        ),
        Key::number("radius", 10.0, "0.1,200,0.01,or_greater,suffix:m", "The radius of a circle."),
        Key::new("size", Kind::Pair, "The sides of a rectangle, along X and Z.")
            .or(vec![20.0, 20.0])
            .hinted(PropertyHint::RANGE, "0.1,400,0.01,or_greater,suffix:m"),
        Key::number("width", 5.0, "0.1,50,0.01,or_greater,suffix:m", "The width of a path."),
        along(),
    ];
    all.retain(|key| key.name != "radius" || shapes.contains(&"circle"));
    [all, keys].concat()
}

fn row_keys() -> Vec<Key> {
    let keys = keys_of("rows", "meshes path closed", &[("scale", "mesh_scale")]);
    let groups = [
        ("", "label meshes mesh_weights along spacing offset face stretch smooth"),
        ("Variety", "density jitter mesh_scale mesh_ranges"),
        ("Drawing", "fade tint shadow"),
        ("Play", "collision follow"),
    ];
    grouped([keys, choice_keys().into(), vec![along()]].concat(), &groups)
}

fn surface_keys() -> Vec<Key> {
    let renamed = [
        ("position", "file_position"),
        ("yaw", "file_yaw"),
        ("scale", "file_scale"),
        ("node", "file_node"),
    ];
    let mut keys = keys_of("surfaces", "", &renamed);
    keys.push(Key::new(
        "source",
        Kind::Node("Node3D"),
        "The node whose meshes are the surface. By default they are those under this node.",
    ));
    grouped(keys, &[("", "label source center"), ("Other Sources", "placed file")])
}

node!(SwardKeepOut: Path3D, IPath3D, outlined(&["path", "circle", "rect", "polygon"], keys_of("keep_out", OUTLINE, &[])), announce, notice, is_shown);
node!(SwardZone: Path3D, IPath3D, outlined(&["rect", "polygon", "path"], keys_of("zones", OUTLINE, &[])), announce, notice, is_shown);
node!(SwardWater: Path3D, IPath3D, outlined(&["circle", "rect", "polygon", "path", "sea"], keys_of("water", &format!("{OUTLINE} level"), &[])), announce, notice, is_shown);
node!(SwardRow: Path3D, IPath3D, row_keys(), announce, notice, is_shown);
node!(SwardPath: Path3D, IPath3D, [vec![label()], from_schema("paths", "points closed")].concat(), announce, notice, is_shown);
node!(SwardSurface: Node3D, INode3D, surface_keys(), announce, notice, is_shown);
