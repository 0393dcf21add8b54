//! Meshes as terrain: their top surface, sampled on a grid.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, MeshInstance3D};
use godot::prelude::*;
use sward::{Ground, Surface};
use sward_io::WorldFile;

use super::sheet::{Sheet, Sheets};
use crate::base::tree::{all_under, pose_in};
use crate::base::{Result, first_error};

/// A mesh whose vertices are on no grid is sampled this finely, in meters,
const FINEST: f64 = 0.25;
/// with up to this many samples along a side.
const MOST_SAMPLES: f64 = 2048.0;

/// The triangles of some meshes, in one list.
#[derive(Default)]
pub(crate) struct MergedMesh {
    positions: Vec<[f32; 3]>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl MergedMesh {
    fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// It has no bytes if there are no triangles.
    pub(crate) fn to_glb(&self) -> Vec<u8> {
        match self.triangle_count() {
            0 => Vec::new(),
            _ => sward_io::triangles_to_glb(&self.positions, &self.colors, &self.indices),
        }
    }
}

/// The triangles of all meshes under a node, after `place` has moved them from a world's space.
pub(crate) fn triangles_under(
    world: &Gd<Node3D>,
    top: &Gd<Node3D>,
    place: Transform3D,
) -> MergedMesh {
    let mut all = MergedMesh::default();
    for node in all_under::<MeshInstance3D>(&top.clone().upcast()) {
        let Some(mesh) = node.get_mesh() else { continue };
        let (pose, built) =
            (place * pose_in(world, &node.upcast()), mesh.clone().try_cast::<ArrayMesh>().ok());
        let has_triangles = |&at: &i32| {
            built
                .as_ref()
                .is_none_or(|it| it.surface_get_primitive_type(at) == PrimitiveType::TRIANGLES)
        };
        for arrays in (0..mesh.get_surface_count())
            .filter(has_triangles)
            .map(|at| mesh.surface_get_arrays(at))
        {
            let array = |kind: ArrayType| arrays.get(kind.ord() as usize).unwrap_or_default();
            let points =
                array(ArrayType::VERTEX).try_to::<PackedVector3Array>().unwrap_or_default();
            let colors = array(ArrayType::COLOR).try_to::<PackedColorArray>().unwrap_or_default();
            // A null would convert to an empty packed array.
            let corners = match array(ArrayType::INDEX) {
                none if none.is_nil() => Vec::from_iter(0..points.len() as i32),
                own => own.to::<PackedInt32Array>().to_vec(),
            };
            // Godot's fronts are clockwise.
            let order = if pose.basis.determinant() < 0.0 { [0, 1, 2] } else { [0, 2, 1] };
            let first = all.positions.len() as u32;
            all.indices.extend(
                corners.chunks_exact(3).flat_map(|own| order.map(|at| first + own[at] as u32)),
            );
            for (index, &point) in points.as_slice().iter().enumerate() {
                let Color { r, g, b, a } = colors.get(index).unwrap_or(Color::WHITE);
                all.positions.push((pose * point).to_array());
                all.colors.push([r, g, b, a]);
            }
        }
    }
    all
}

/// The distance between the vertices along an axis if that is even, so that samples fall on them.
fn spacing_along(mesh: &MergedMesh, axis: usize) -> (Option<f64>, f64) {
    let mut all = Vec::from_iter(mesh.positions.iter().map(|own| f64::from(own[axis])));
    all.sort_by(f64::total_cmp);
    let length = all[all.len() - 1] - all[0];
    all.dedup_by(|a, b| *a - *b < 2e-5 * length);
    let step = length / (all.len() - 1).max(1) as f64;
    let is_even = all.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < 0.02 * step);
    (is_even.then_some(step), length)
}

pub(super) fn read(mesh: &MergedMesh) -> Result<Sheets> {
    if mesh.triangle_count() == 0 {
        return Err("the terrain has no mesh and no HeightMapShape3D, and is no Terrain3D".into());
    }
    let [(across, width), (down, depth)] = [0, 2].map(|axis| spacing_along(mesh, axis));
    let is_full = |(x, z): &(f64, f64)| {
        (2.0 * width * depth / (x * z)).round() >= mesh.triangle_count() as f64
    };
    let fine = FINEST.max(width.max(depth) / MOST_SAMPLES);
    let (x, z) = across.zip(down).filter(is_full).unwrap_or((fine, fine));
    // A large flat quad still needs samples to dig in.
    let [x, z] = [(x, width), (z, depth)]
        .map(|(step, length)| step / (step / (length / 256.0).max(2.0)).floor().max(1.0));
    let text = format!("ground = {{ mesh = 'terrain.glb', spacing = [{x}, {z}] }}");
    let files = [("world.toml", text.into_bytes()), ("terrain.glb", mesh.to_glb())];
    let file = WorldFile::from_memory("world.toml", files);
    let ground =
        file.map_err(|error| format!("the terrain: {}", first_error(&error).message))?.ground;

    let size = ground.size().unwrap_or_default();
    let heights =
        PackedByteArray::from(bytemuck::cast_slice::<f32, u8>(&ground.heights([0; 2], size)?));
    let sheet = Sheet::new(size.map(|side| side as usize), heights, [1.0, 0.0]);
    let mut best = (f32::INFINITY, Sheets::default());
    for surface in [Surface::Triangles, Surface::TrianglesFlipped, Surface::TrianglesAlternating] {
        let mut sheets = Sheets::one(ground.def(), sheet.clone());
        sheets.def.surface = surface;
        let misfit = misfit(mesh, &sheets.ground()?);
        if misfit < best.0 {
            best = (misfit, sheets);
        }
    }
    Ok(best.1)
}

/// How far a ground is from the middles of some of the triangles. It tells which way quads are split.
fn misfit(mesh: &MergedMesh, ground: &Ground) -> f32 {
    let triangles = mesh.indices.chunks(3);
    let gaps = triangles.step_by((mesh.triangle_count() / 4096) | 1).filter_map(|corners| {
        let middle = corners
            .iter()
            .map(|&at| glam::Vec3::from(mesh.positions[at as usize]))
            .sum::<glam::Vec3>()
            / 3.0;
        Some((ground.sample([middle.x.into(), middle.z.into()])?.height - middle.y).abs())
    });
    gaps.sum()
}
