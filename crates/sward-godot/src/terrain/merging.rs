//! Gathers the triangles of the meshes under a node, for a terrain or a surface.

use std::collections::HashSet;

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh, MeshInstance3D, PrimitiveMesh};
use godot::prelude::*;

use crate::base::is_in_editor;
use crate::base::tree::{all_under, is_seen_up_close, pose_in};

/// Chooses the meshes that plants stand on.
#[derive(Default)]
pub(crate) struct MeshChoice {
    /// A game may hide these to save drawing them, which must not take the ground from under plants.
    counted: HashSet<InstanceId>,
}

impl MeshChoice {
    pub(crate) fn under(&mut self, top: &Gd<Node3D>) -> Vec<Gd<MeshInstance3D>> {
        self.counted.retain(|id| id.lookup_validity() && !is_in_editor());
        let mut all = all_under::<MeshInstance3D>(&top.clone().upcast());
        all.retain(|own| self.counted.contains(&own.instance_id()) || is_seen_up_close(own, top));
        self.counted.extend(all.iter().map(Gd::instance_id));
        all
    }
}

/// The triangles of some meshes, in one list.
#[derive(Default)]
pub(crate) struct MergedMesh {
    pub(super) positions: Vec<[f32; 3]>,
    colors: Vec<[f32; 4]>,
    pub(super) indices: Vec<u32>,
}

fn has_only_triangle_lists(mesh: &Gd<Mesh>) -> bool {
    match mesh.clone().try_cast::<ArrayMesh>() {
        Ok(own) => (0..own.get_surface_count())
            .all(|at| own.surface_get_primitive_type(at) == PrimitiveType::TRIANGLES),
        Err(other) => other.try_cast::<PrimitiveMesh>().is_ok(),
    }
}

impl MergedMesh {
    /// Merges some nodes that are under `top`, as they would be if that had some `pose`.
    pub(crate) fn of(nodes: &[Gd<MeshInstance3D>], top: &Gd<Node3D>, pose: Transform3D) -> Self {
        let mut all = Self::default();
        for (node, mesh) in nodes.iter().filter_map(|node| Some((node, node.get_mesh()?))) {
            let pose = pose * pose_in(top, &node.clone().upcast());
            if !has_only_triangle_lists(&mesh) {
                all.add(pose, mesh.get_faces().as_slice(), &[], &[]);
                continue;
            }
            for arrays in (0..mesh.get_surface_count()).map(|at| mesh.surface_get_arrays(at)) {
                // One that is missing converts to an empty packed array.
                let array = |kind: ArrayType| arrays.get(kind.ord() as usize).unwrap_or_default();
                all.add(
                    pose,
                    array(ArrayType::VERTEX).to::<PackedVector3Array>().as_slice(),
                    array(ArrayType::COLOR).to::<PackedColorArray>().as_slice(),
                    array(ArrayType::INDEX).to::<PackedInt32Array>().as_slice(),
                );
            }
        }
        all
    }

    /// With no `colors` it is white, and with no `corners` its points are in order.
    fn add(&mut self, pose: Transform3D, points: &[Vector3], colors: &[Color], corners: &[i32]) {
        let count = if corners.is_empty() { points.len() } else { corners.len() };
        let first = self.positions.len() as u32;
        let corner = |at: usize| first + corners.get(at).map_or(at as u32, |&own| own as u32);
        // Godot's fronts are clockwise.
        let order = if pose.basis.determinant() < 0.0 { [0, 1, 2] } else { [0, 2, 1] };
        self.indices.extend((0..count / 3).flat_map(|at| order.map(|own| corner(3 * at + own))));
        for (index, &point) in points.iter().enumerate() {
            let &Color { r, g, b, a } = colors.get(index).unwrap_or(&Color::WHITE);
            self.positions.push((pose * point).to_array());
            self.colors.push([r, g, b, a]);
        }
    }

    /// It has no bytes if there are no triangles.
    pub(crate) fn to_glb(&self) -> Vec<u8> {
        match self.indices.is_empty() {
            true => Vec::new(),
            false => sward_io::triangles_to_glb(&self.positions, &self.colors, &self.indices),
        }
    }
}
