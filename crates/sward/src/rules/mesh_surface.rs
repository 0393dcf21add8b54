//! A mesh in the world that layers can grow on.

use super::Triangles;
use crate::Transform;
use crate::base::{Check, Hash};
use crate::math::{Affine, Box3};

/// A mesh in the world, such as a boulder, a cave, a planet or one block of voxel ground. A layer
/// grows on it if the layer's [`on`](crate::Layer::on) has its name.
///
/// The plants depend only on the shape that all such surfaces have together, in the poses that are
/// given here. They do not depend on how that shape is cut into triangles or into surfaces.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshSurface {
    /// The name by which layers choose it. Any number of surfaces may share one.
    pub name: String,
    /// Its shape, before it is scaled, rotated and moved to its position.
    pub triangles: Triangles,
    /// Where the mesh's origin is, in meters. Default: the world's origin.
    pub position: [f64; 3],
    /// A unit quaternion: x, y, z, w. Default: no rotation.
    pub rotation: [f32; 4],
    /// The scale along the mesh's own axes. Default: 1.
    pub scale: [f32; 3],
    /// For a planet, the world position that up points away from. Altitude is then the distance from
    /// it. Default: none, so up is +Y.
    pub center: Option<[f64; 3]>,
    /// The name of a placed group and the id of an instance in it, if the surface is that instance's
    /// mesh. A world then moves the surface with the instance, and shows its plants only while it
    /// shows the instance. Default: none.
    pub placed: Option<(String, u64)>,
}

impl MeshSurface {
    /// Creates a surface whose vertices are world positions.
    pub fn new(name: impl Into<String>, triangles: Triangles) -> Self {
        let Transform { position, rotation, scale, .. } = Transform::new(0, [0.0; 3]);
        Self { name: name.into(), triangles, position, rotation, scale, center: None, placed: None }
    }

    /// Gives it the position, the rotation and the scale of a transform.
    #[must_use]
    pub fn at(self, &Transform { position, rotation, scale, .. }: &Transform) -> Self {
        Self { position, rotation, scale, ..self }
    }

    /// Its position, rotation and scale. The id is 0.
    pub fn transform(&self) -> Transform {
        Transform { rotation: self.rotation, scale: self.scale, ..Transform::new(0, self.position) }
    }

    pub(crate) fn to_world(&self) -> Affine {
        Affine::of_pose(self.position, self.rotation, self.scale)
    }

    /// A box around a valid surface in the world, or `None` if it has no triangles.
    pub(crate) fn bounds(&self) -> Option<Box3> {
        Some(self.to_world().apply_to_box(&self.triangles.bounds()?))
    }

    /// A hash of everything but the triangles.
    pub(crate) fn pose_hash(&self) -> Hash {
        let hash = Hash::new().text(&self.name).numbers(&self.position);
        let hash = hash.numbers(&self.rotation.map(f64::from)).numbers(&self.scale.map(f64::from));
        let hash = self.center.map_or(hash, |center| hash.numbers(&center));
        self.placed.as_ref().map_or(hash, |(group, id)| hash.text(group).word(*id))
    }

    pub(crate) fn hash(&self) -> u64 {
        self.pose_hash().word(self.triangles.hash()).finish()
    }

    /// Returns whether its pose is valid.
    pub(crate) fn check(&self, check: &mut Check) -> bool {
        check.name("name", &self.name);
        self.center.inspect(|center| _ = check.coordinates("center", center));
        let fault = self.transform().fault();
        fault.inspect(|(key, cause)| check.error(key, format!("`{key}` {cause}"))).is_none()
    }
}
