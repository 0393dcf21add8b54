//! What Sward needs to know of a mesh.

use std::sync::Arc;

use crate::{FollowOverrides, Solid, WindProfile};
use rustc_hash::FxHashMap;

/// The narrow part on which a mesh such as a tree stands: a level disk, in the mesh's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Foot {
    /// The middle of its underside.
    pub center: [f64; 3],
    /// In meters.
    pub radius: f64,
    /// The meters by which all of it lies under the ground, at scale 1. Default: 0.1.
    pub depth: f64,
}

impl Foot {
    /// With the default depth.
    pub fn new(center: [f64; 3], radius: f64) -> Self {
        Self { center, radius, depth: 0.1 }
    }
}

/// A mesh's box, and how it meets the ground. Its triangles stay with the host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// What layers and batches call it.
    pub name: String,
    /// A note for people.
    pub description: String,
    /// The lowest and the highest corner of its box, in meters from the pivot.
    pub bounds: [[f64; 3]; 2],
    /// 1, the default: it stands on the ground at its pivot. 4: on the lowest ground under the
    /// corners of its box, after yaw and scale. 8: those and the midpoints of the edges. Every
    /// point needs ground under it, and so does the pivot. With a [foot](Self::set_foot), these
    /// points decide only where it can stand, and the foot gives its height.
    pub ground_points: u32,
    /// The share of the box's scaled height that lies below that ground. Default: 0.1.
    pub sink: f64,
    /// Overrides the follow rule wherever it stands.
    pub follow: FollowOverrides,
    /// What queries and colliders take it for. Default: its box.
    pub collider: Option<Solid>,
    /// How it moves in the wind. Default: not at all.
    pub wind: Option<Arc<WindProfile>>,
    /// With the `sink` that it takes the place of.
    foot: Option<(Foot, f64)>,
}

impl Mesh {
    /// A mesh whose box has these lowest and highest corners.
    pub fn from_bounds(name: impl Into<String>, bounds: [[f64; 3]; 2]) -> Self {
        let (name, (description, follow)) = (name.into(), Default::default());
        Self {
            name,
            description,
            bounds,
            ground_points: 1,
            sink: 0.1,
            follow,
            collider: None,
            wind: None,
            foot: None,
        }
    }

    /// A box of this width, height and depth, with its pivot at the center of its bottom.
    pub fn from_size(name: impl Into<String>, [width, height, depth]: [f64; 3]) -> Self {
        let (x, z) = (width / 2.0, depth / 2.0);
        Self::from_bounds(name, [[-x, 0.0, -z], [x, height, z]])
    }

    /// Stands it on a foot, or on its box again. A scattered instance is then lowered until all of
    /// its foot is in the ground, in place of its `sink`. Setting another `sink` afterwards undoes
    /// this. A foot changes heights only: the same instances grow.
    pub fn set_foot(&mut self, foot: Option<Foot>) {
        self.foot = foot.map(|foot| (foot, self.sink));
    }

    /// The foot that it stands on, if any.
    pub fn foot(&self) -> Option<Foot> {
        self.foot.filter(|(_, sink)| *sink == self.sink).map(|(foot, _)| foot)
    }

    #[inline]
    pub(crate) fn solid(&self) -> Solid {
        self.collider.unwrap_or_else(|| Solid::between(self.bounds))
    }

    /// The farthest that the box gets from the pivot along an axis.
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
