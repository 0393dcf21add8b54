//! Meshes as terrain: their top surface, sampled on a grid.

use godot::prelude::*;
use sward::Surface;
use sward_io::WorldFile;

use super::merging::MergedMesh;
use super::sheet::{Sheet, Sheets};
use crate::base::{Result, first_error};

/// A mesh that is no grid is sampled this finely, in meters,
const FINEST: f64 = 0.25;
/// with up to this many samples along a side.
const MOST_SAMPLES: f64 = 2048.0;

/// Where a mesh's vertices are along X or Z.
struct Side {
    start: f64,
    length: f64,
    /// The distance between the vertices, if that is even.
    step: Option<f64>,
}

impl Side {
    fn of(mesh: &MergedMesh, axis: usize) -> Self {
        let mut all = Vec::from_iter(mesh.positions.iter().map(|own| f64::from(own[axis])));
        all.sort_by(f64::total_cmp);
        let (start, length) = (all[0], all[all.len() - 1] - all[0]);
        all.dedup_by(|a, b| *a - *b < 2e-5 * length);
        let step = length / (all.len() - 1).max(1) as f64;
        let is_even = all.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < 0.02 * step);
        Self { start, length, step: is_even.then_some(step) }
    }
}

/// How a grid's quads are split, if all are in one of Sward's ways. Heights do not count, so a dig
/// never changes it.
fn split_of(mesh: &MergedMesh, sides: &[Side; 2], steps: [f64; 2]) -> Option<Surface> {
    let place = |index: u32| {
        let [x, _, z] = mesh.positions[index as usize].map(f64::from);
        [0, 1].map(|axis| (([x, z][axis] - sides[axis].start) / steps[axis]).round() as i64)
    };
    let mut fitting =
        vec![Surface::Triangles, Surface::TrianglesFlipped, Surface::TrianglesAlternating];
    for &[a, b, c] in mesh.indices.as_chunks().0 {
        for [[x0, z0], [x1, z1]] in [[a, b], [b, c], [c, a]].map(|edge| edge.map(place)) {
            let (turn, is_odd) = ((x1 - x0) * (z1 - z0), (x0.min(x1) + z0.min(z1)) % 2 == 1);
            fitting.retain(|split| match split {
                _ if (x1 - x0).abs().max((z1 - z0).abs()) > 1 => false,
                _ if turn == 0 => true,
                Surface::Triangles => turn > 0,
                Surface::TrianglesFlipped => turn < 0,
                _ => (turn < 0) == is_odd,
            });
        }
    }
    fitting.first().copied()
}

/// The spacing and the split with which a ground is exactly the mesh, if there are any.
fn grid_of(mesh: &MergedMesh, sides: &[Side; 2]) -> Option<([f64; 2], Surface)> {
    let steps = [sides[0].step?, sides[1].step?];
    let cells = [0, 1].map(|axis| (sides[axis].length / steps[axis]).round());
    let is_one_sheet = mesh.indices.len() as f64 <= 6.0 * cells[0] * cells[1];
    let split = split_of(mesh, sides, steps).filter(|_| is_one_sheet)?;
    // A large flat quad still needs samples to dig in. Its diagonal stays one only if both sides are
    // divided alike, and diagonals that alternate do only with an odd number of parts.
    let wanted = [0, 1].map(|axis| steps[axis] / (sides[axis].length / 256.0).max(2.0));
    let most = MOST_SAMPLES / cells[0].max(cells[1]);
    let parts = wanted[0].max(wanted[1]).min(most).max(1.0) as u32;
    let parts = if split == Surface::TrianglesAlternating { (parts - 1) | 1 } else { parts };
    Some((steps.map(|step| step / f64::from(parts)), split))
}

pub(super) fn read(mesh: &MergedMesh) -> Result<Sheets> {
    if mesh.indices.is_empty() {
        return Err(
            "the terrain has no visible mesh and no HeightMapShape3D, and is no Terrain3D".into()
        );
    }
    let sides = [0, 2].map(|axis| Side::of(mesh, axis));
    let fine = FINEST.max(sides[0].length.max(sides[1].length) / MOST_SAMPLES);
    let ([x, z], split) = grid_of(mesh, &sides).unwrap_or(([fine; 2], Surface::Triangles));
    let text = format!("ground = {{ mesh = 'terrain.glb', spacing = [{x}, {z}] }}");
    let files = [("world.toml", text.into_bytes()), ("terrain.glb", mesh.to_glb())];
    let file = WorldFile::from_memory("world.toml", files);
    let ground =
        file.map_err(|error| format!("the terrain: {}", first_error(&error).message))?.ground;

    let (size, mut def) = (ground.size().unwrap_or_default(), ground.def());
    def.surface = split;
    let heights =
        PackedByteArray::from(bytemuck::cast_slice::<f32, u8>(&ground.heights([0; 2], size)?));
    Ok(Sheets::one(def, Sheet::new(size.map(|side| side as usize), heights, [1.0, 0.0])))
}
