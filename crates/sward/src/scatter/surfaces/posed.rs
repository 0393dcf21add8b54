//! One surface, with where it was added and where it is now.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::base::Handle;
use crate::math::solid::{along, cross, dot};
use crate::math::{Affine, Box3, Motion, RigidPose};
use crate::{MeshSurface, Transform};

/// A valid surface in the pose that it was added with, which is called *at rest*. The lattice and the
/// filters know only this pose.
pub(crate) struct SurfaceAtRest {
    pub(crate) def: MeshSurface,
    pub(crate) to_world: Affine,
    /// It is empty if there are no triangles.
    pub(crate) bounds: Box3,
    /// Decides between two surfaces that are in the same place.
    pub(crate) rank: u64,
}

#[derive(Clone)]
pub(crate) struct PosedSurface {
    pub(crate) handle: Handle,
    pub(crate) rest: Arc<SurfaceAtRest>,
    /// What takes it from its pose at rest to where it is now, if it has been moved.
    pub(crate) motion: Option<Arc<Motion>>,
    /// Whether it is the mesh of a placed instance that is not shown. It then grows nothing, but
    /// still counts for the plants of other surfaces, and of the ground.
    pub(crate) is_hidden: bool,
    /// How many surfaces its set had been given, up to and including this one.
    pub(crate) serial: u64,
}

impl SurfaceAtRest {
    pub(crate) fn new(def: MeshSurface) -> Self {
        // The padding allows for rounding.
        let bounds = def.bounds().map_or(Box3::NOTHING, |bounds| bounds.padded(1e-6));
        Self { to_world: def.to_world(), bounds, rank: def.pose_hash().finish(), def }
    }

    pub(crate) fn pose(&self) -> RigidPose {
        (self.def.position, self.def.rotation)
    }

    /// The world positions of a triangle's corners.
    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [[f64; 3]; 3] {
        let vertices = self.def.triangles.vertices();
        triangle.map(|index| self.to_world.apply(vertices[index as usize].map(f64::from)))
    }

    /// Whether `test` is true for the corners of any triangle whose own box touches a box.
    pub(crate) fn any_in(&self, bounds: &Box3, test: impl Fn([[f64; 3]; 3]) -> bool) -> bool {
        let passes = |&triangle: &[u32; 3]| {
            let corners = self.corners(triangle);
            let own = corners.iter().fold(Box3::NOTHING, |all, &at| all.union(&Box3::point(at)));
            own.touches(bounds) && test(corners)
        };
        self.bounds.touches(bounds) && {
            let index = self.def.triangles.index();
            index.search(
                |node| self.to_world.apply_to_box(node).touches(bounds),
                |run| match index.triangles[run].iter().any(passes) {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                },
            )
        }
    }

    /// If this is false, no triangle touches a finite box.
    pub(crate) fn may_touch(&self, bounds: &Box3) -> bool {
        let (center, half) = (bounds.center(), bounds.half_size());
        self.any_in(bounds, |[a, b, c]| {
            let edges = [along(b, a, -1.0), along(c, b, -1.0), along(a, c, -1.0)];
            let corners = [a, b, c].map(|corner| along(corner, center, -1.0));
            // The separating axis test (Akenine-Möller, 2001).
            let overlaps_along = |axis: [f64; 3]| {
                let ([a, b, c], reach) =
                    (corners.map(|at| dot(axis, at)), dot(axis.map(f64::abs), half));
                a.min(b).min(c) <= reach && -reach <= a.max(b).max(c)
            };
            let units = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
            overlaps_along(cross(edges[0], edges[1]))
                && edges.iter().all(|&edge| units.iter().all(|&it| overlaps_along(cross(edge, it))))
        })
    }
}

impl PosedSurface {
    pub(crate) fn name(&self) -> &str {
        &self.rest.def.name
    }

    /// A box around where a finite box at rest is now.
    pub(crate) fn carried(&self, bounds: &Box3) -> Box3 {
        let motion = self.motion.as_ref().filter(|_| !bounds.is_empty());
        motion.map_or(*bounds, |motion| motion.forward.apply_to_box(bounds))
    }

    /// A box around where a finite box would be if the surface were at rest.
    pub(crate) fn at_rest(&self, bounds: &Box3) -> Box3 {
        self.motion.as_ref().map_or(*bounds, |motion| motion.backward.apply_to_box(bounds))
    }

    pub(crate) fn bounds_now(&self) -> Box3 {
        self.carried(&self.rest.bounds)
    }

    /// Where its mesh is now.
    pub(crate) fn transform(&self) -> Transform {
        let at_rest = self.rest.def.transform();
        let Some(motion) = &self.motion else { return at_rest };
        let rotation = crate::math::product(motion.rotation, at_rest.rotation.map(f64::from));
        let position = motion.forward.apply(at_rest.position);
        Transform { position, rotation: rotation.map(|part| part as f32), ..at_rest }
    }
}
