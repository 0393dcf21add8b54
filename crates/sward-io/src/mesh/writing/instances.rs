//! Writes where a mesh stands: by instancing, or as plain nodes.

use serde_json::json;
use sward::Transform;

use super::Glb;
use crate::files::srgb;
use crate::mesh::extensions::INSTANCING;
use crate::mesh::placed::ID;

/// One instance of an exported scene.
#[derive(Debug)]
pub(crate) struct Instance {
    pub(crate) transform: Transform,
    pub(crate) variation: f32,
    /// In sRGB.
    pub(crate) tint: Option<[u8; 3]>,
}

impl Instance {
    pub(crate) fn linear_tint(&self) -> [f32; 3] {
        self.tint.map_or([1.0; 3], srgb::linear)
    }
}

impl Glb {
    /// One node at `origin`, which is subtracted before the positions are narrowed.
    pub(crate) fn instanced(
        &mut self,
        name: &str,
        mesh: usize,
        origin: [f64; 3],
        all: &[&Instance],
    ) -> usize {
        let transforms = || all.iter().map(|one| &one.transform);
        let near =
            |one: &Transform| [0, 1, 2].map(|axis| (one.position[axis] - origin[axis]) as f32);
        let mut attributes = json!({
            "TRANSLATION": self.floats(transforms().map(near), None),
            "ROTATION": self.floats(transforms().map(unit_rotation), None),
            "SCALE": self.floats(transforms().map(|one| one.scale), None),
            "_SWARD_VARIATION": self.floats(all.iter().map(|one| [one.variation]), None),
        });
        // By this name, three.js takes it as the instances' colors.
        if all.iter().any(|one| one.tint.is_some()) {
            attributes["_COLOR_0"] =
                self.floats(all.iter().map(|one| one.linear_tint()), None).into();
        }
        // An importer without it must say so, and not show one plant for a forest.
        self.extensions.insert(INSTANCING.to_owned());
        self.required.insert(INSTANCING.to_owned());
        self.node(&json!({ "name": name, "mesh": mesh, "translation": origin, "extensions": { INSTANCING: { "attributes": attributes } } }))
    }

    /// An id is text, since many readers have only 53 bits for a number.
    pub(crate) fn plain(&mut self, name: &str, mesh: usize, instance: &Instance) -> usize {
        let Instance { transform: one, variation, tint } = instance;
        let (rotation, mut extras) =
            (unit_rotation(one), json!({ ID: one.id.to_string(), "sward_variation": variation }));
        if let Some(color) = tint {
            extras["sward_tint"] = sward::keys::format_color(*color).into();
        }
        self.node(&json!({ "name": name, "mesh": mesh, "translation": one.position, "rotation": rotation, "scale": one.scale, "extras": extras }))
    }
}

/// A host's quaternion may be a little off, which glTF forbids.
fn unit_rotation(one: &Transform) -> [f32; 4] {
    let length =
        one.rotation.iter().map(|&part| f64::from(part) * f64::from(part)).sum::<f64>().sqrt();
    one.rotation.map(|part| (f64::from(part) / length) as f32)
}
