//! Writes where a mesh stands: by instancing, or as plain nodes.

use serde_json::json;
use sward::Transform;

use super::Glb;
use crate::mesh::extensions::INSTANCING;
use crate::mesh::placed::ID;

impl Glb {
    /// One node at `origin`, which is subtracted before the positions are narrowed.
    pub(crate) fn instanced(
        &mut self,
        name: &str,
        mesh: usize,
        origin: [f64; 3],
        all: &[Transform],
    ) -> usize {
        let near =
            |one: &Transform| [0, 1, 2].map(|axis| (one.position[axis] - origin[axis]) as f32);
        let attributes = json!({
            "TRANSLATION": self.floats(all.iter().map(near), None),
            "ROTATION": self.floats(all.iter().map(unit_rotation), None),
            "SCALE": self.floats(all.iter().map(|one| one.scale), None),
        });
        // An importer without it must say so, and not show one plant for a forest.
        self.extensions.insert(INSTANCING.to_owned());
        self.required.insert(INSTANCING.to_owned());
        self.node(&json!({ "name": name, "mesh": mesh, "translation": origin, "extensions": { INSTANCING: { "attributes": attributes } } }))
    }

    /// An id is text, since many readers have only 53 bits for a number.
    pub(crate) fn plain(&mut self, name: &str, mesh: usize, one: &Transform) -> usize {
        let (rotation, extras) = (unit_rotation(one), json!({ ID: one.id.to_string() }));
        self.node(&json!({ "name": name, "mesh": mesh, "translation": one.position, "rotation": rotation, "scale": one.scale, "extras": extras }))
    }
}

/// A host's quaternion may be a little off, which glTF forbids.
fn unit_rotation(one: &Transform) -> [f32; 4] {
    let length =
        one.rotation.iter().map(|&part| f64::from(part) * f64::from(part)).sum::<f64>().sqrt();
    one.rotation.map(|part| (f64::from(part) / length) as f32)
}
