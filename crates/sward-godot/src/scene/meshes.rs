//! `SwardMesh`, and the lists that turn whatever is dropped on them into one.

use godot::classes::Mesh;
use godot::prelude::*;
use godot::register::info::PropertyHint;

use crate::keys::{Key, Kind, from_schema, grouped};

pub(super) const MESHES: Kind = Kind::Resources("SwardMesh,Mesh,PackedScene");
/// A file with one of these in its name does not sway at first.
const RIGID: [&str; 9] =
    ["rock", "stone", "boulder", "cliff", "log", "stump", "fence", "house", "wall"];

/// Declares a resource with keys. Its `name` is also what the inspector calls it.
macro_rules! resource {
    ($class:ident, $keys:expr) => {
        #[derive(GodotClass)]
        #[class(tool, base = Resource)]
        pub(crate) struct $class {
            values: $crate::keys::Values,
            base: Base<Resource>,
        }

        $crate::keys::keyed!($class, $keys);

        #[godot_api]
        impl IResource for $class {
            fn init(base: Base<Resource>) -> Self {
                Self {
                    values: $crate::keys::Values::new(<Self as $crate::keys::Keyed>::keys()),
                    base,
                }
            }

            fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
                use godot::register::info::PropertyUsageFlags as Usage;
                self.values.describe(property, |key| !key.is_hidden);
                // Godot would write each null of a resource into its file.
                if property.usage == Usage::DEFAULT | Usage::CHECKABLE {
                    property.usage = Usage::EDITOR | Usage::CHECKABLE;
                }
            }
        }

        #[godot_api]
        impl $class {
            #[func]
            fn _set_key(&mut self, index: u32, value: Variant) {
                let before = self.values.text("name");
                self.values.set_at(index as usize, value);
                self.values.wrap_entries(index as usize, $crate::scene::meshes::wrapped);
                let name = self.values.text("name");
                if name != before {
                    self.base_mut().set_name(&name);
                }
                self.base_mut().emit_changed();
            }
        }
    };
}
pub(super) use resource;

fn keys() -> Vec<Key> {
    let mut keys = from_schema("meshes", "");
    for key in &mut keys {
        // A plant or a file brings its own.
        key.default = None;
        if key.name == "wind" {
            key.hint = (PropertyHint::ENUM_SUGGESTION, sward::WindProfile::BUILT_IN.join(","));
        }
    }
    keys.extend([
        Key::new("name", Kind::Text, "The name by which scripts and saves know it. By default it is that of its plant or its source."),
        Key::new("source", Kind::Resource("Mesh,PackedScene"), "Your own model, in place of a `plant`. Of a scene, all its meshes count, unless `node` or `variants` chooses some."),
        Key::flag("sways", true, "Whether a `source` moves in the wind. Without `wind` or `wind_profile`, it gets the profile that fits its height."),
        Key::new("wind_profile", Kind::Resource("SwardWindProfile"), "How it moves in the wind, in place of `wind`."),
        Key::flag("impostor", true, "Whether it is drawn as a flat picture of itself when it is far away."),
    ]);
    let groups = [
        ("", "name source plant height scale sways"),
        ("Motion", "wind wind_profile wind_colors"),
        ("Shapes", "node variants pivot impostor"),
        ("Standing", "sink foot ground_points collider follow"),
        ("Other Sources", "size file lods materials instancing"),
    ];
    grouped(keys, &groups)
}

resource!(SwardMesh, keys());

/// The keys by which a layer or a row chooses among meshes.
pub(super) fn choice_keys() -> [Key; 3] {
    [
        Key::new(
            "meshes",
            MESHES,
            "What it places. Drop a scene or a mesh here, or add a SwardMesh and choose a built-in plant.",
        ),
        Key::new(
            "mesh_weights",
            Kind::Numbers,
            "How often each of the `meshes` is chosen, in their order. A missing weight is 1.",
        ),
        Key::new(
            "mesh_ranges",
            Kind::Pairs,
            "In place of weights, a range for each mesh. The first that holds a place's random number from 0 to 1 wins, and if none does, the place stays empty.",
        ),
    ]
}

/// A new `SwardMesh` for a mesh or a scene that has been put into a list of those.
pub(crate) fn wrapped(classes: &str, entry: &Variant) -> Option<Variant> {
    let source =
        entry.try_to::<Gd<Resource>>().ok().filter(|_| classes.starts_with("SwardMesh"))?;
    if entry.try_to::<Gd<Mesh>>().is_err() && entry.try_to::<Gd<PackedScene>>().is_err() {
        return None;
    }
    let (mut mesh, stem) = (SwardMesh::new_gd(), source.get_path().get_file().get_basename());
    let is_rigid = RIGID.iter().any(|word| stem.to_lower().contains(*word));
    mesh.set("source", entry);
    mesh.set("sways", &(!is_rigid).to_variant());
    mesh.set_name(&stem);
    Some(mesh.to_variant())
}
