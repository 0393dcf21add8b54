//! What Sward needs to know of a mesh.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::keys::{KeyStruct, keys};
use crate::base::check::Check;
use crate::{FollowOverrides, Solid, WindProfile};

/// The narrow part on which a mesh such as a tree stands: a level disk, in the mesh's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Foot {
    /// The center of the disk, on the underside of the trunk.
    pub center: [f64; 3],
    /// The radius of the disk, in meters.
    pub radius: f64,
    /// How deep every part of the disk lies under the ground, in meters at scale 1. Default: 0.1.
    pub depth: f64,
}

impl Foot {
    /// Creates a foot with the default depth.
    pub fn new(center: [f64; 3], radius: f64) -> Self {
        Self { center, radius, depth: 0.1 }
    }
}

keys! {
    /// A mesh's bounding box, and how it stands on the ground. Its triangles stay with the host.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Mesh as "a mesh" {
        /// A note for people. Sward does not use it.
        pub description: String,
        /// How many points of the ground it rests on. With 1 it stands on the ground at its pivot.
        /// With 4 it stands on the lowest ground under the corners of its box, after yaw and scale,
        /// and 8 adds the midpoints of the edges. Every point needs ground under it, and so does the
        /// pivot. If the mesh has a foot, the points decide only where it can stand, and the foot
        /// decides its height.
        pub ground_points: u32 = 1 => one_of(&[1, 4, 8]),
        /// The share of the box's scaled height that lies below the ground. Setting it replaces a
        /// tree's foot.
        pub sink: f64 = 0.1 => within([-1.0, 1.0]),
        /// Overrides the follow rule for this mesh, in every layer and group that uses it.
        pub follow: FollowOverrides,
    }
    other_fields {
        /// The name by which layers and batches refer to it.
        pub name: String = String::new(),
        /// The lowest and the highest corner of its box, in meters from the pivot.
        pub bounds: [[f64; 3]; 2] = [[0.0; 3]; 2],
        /// The shape that queries and colliders use. By default it is the box.
        pub collider: Option<Solid> = None,
        /// How it moves in the wind. By default it does not move.
        pub wind: Option<Arc<WindProfile>> = None,
        /// The foot, and the `sink` at the time when it was set. A different `sink` cancels the foot.
        foot: Option<(Foot, f64)> = None,
    }
}

/// Makes a mesh the subject of the next problems.
pub(crate) fn about_mesh<'a>(check: &'a mut Check, index: usize, mesh: &Mesh) -> &'a mut Check {
    check.about(format!("meshes[{index}]"), format!("mesh {:?}", mesh.name))
}

impl Mesh {
    /// Creates a mesh whose box has these lowest and highest corners.
    pub fn from_bounds(name: impl Into<String>, bounds: [[f64; 3]; 2]) -> Self {
        Self { name: name.into(), bounds, ..Self::defaults() }
    }

    /// Creates a box of this width, height and depth, with its pivot at the center of its bottom.
    pub fn from_size(name: impl Into<String>, [width, height, depth]: [f64; 3]) -> Self {
        let (x, z) = (width / 2.0, depth / 2.0);
        Self::from_bounds(name, [[-x, 0.0, -z], [x, height, z]])
    }

    /// Gives the mesh a foot, or takes it away. A scattered instance with a foot is lowered until the
    /// whole foot is in the ground, and its `sink` is ignored. Changing `sink` afterwards cancels the
    /// foot. A foot changes only heights: the same instances grow with it and without it.
    pub fn set_foot(&mut self, foot: Option<Foot>) {
        self.foot = foot.map(|foot| (foot, self.sink));
    }

    /// Returns the mesh's foot, if it has one.
    pub fn foot(&self) -> Option<Foot> {
        self.foot.filter(|(_, sink)| *sink == self.sink).map(|(foot, _)| foot)
    }

    #[inline]
    pub(crate) fn solid(&self) -> Solid {
        self.collider.unwrap_or_else(|| Solid::between(self.bounds))
    }

    /// Returns the length of the box along Z.
    pub(crate) fn length(&self) -> f64 {
        self.bounds[1][2] - self.bounds[0][2]
    }

    /// Returns the farthest that the box gets from the pivot along an axis.
    pub(crate) fn reach(&self) -> f64 {
        self.bounds.as_flattened().iter().fold(0.0, |far, side| side.abs().max(far))
    }
}

pub(crate) struct MeshesByName<'a>(FxHashMap<&'a str, &'a Mesh>);

impl<'a> MeshesByName<'a> {
    pub(crate) fn new(meshes: &'a [Mesh]) -> Self {
        Self(meshes.iter().map(|mesh| (mesh.name.as_str(), mesh)).collect())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&'a Mesh> {
        self.0.get(name).copied()
    }
}
