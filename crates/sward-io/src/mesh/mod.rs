//! glTF meshes: their bounds, their wind profiles and their looks.

mod accessor;
mod document;
mod export;
mod extras;
mod materials;
mod model;
mod scene;

use std::path::{Path, PathBuf};

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;

use crate::Error;
use document::Document;
pub use export::model_to_glb;
pub use extras::{MeshWind, read_mesh_wind};
pub use model::{WindColors, read_model};

/// The box around a glTF file's scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshBounds {
    /// The lowest and the highest corner, rounded to 0.1 mm so that every machine agrees.
    pub bounds: [[f64; 3]; 2],
    /// What the file has that the box does not account for.
    pub warnings: Vec<String>,
    /// The file, and the buffers that it names.
    pub files: Vec<PathBuf>,
}

/// The most vertices measured in one file, counting a mesh once for each node that shows it.
const MOST_VERTICES: usize = 200_000_000;

/// Measures every vertex of a `.gltf` or `.glb` file's scene, with node transforms applied.
pub fn read_mesh_bounds(path: impl AsRef<Path>) -> Result<MeshBounds, Error> {
    read_mesh(path.as_ref()).map(|(bounds, _)| bounds)
}

/// With what it says of its wind, or why that cannot be used.
pub(crate) fn read_mesh(
    path: &Path,
) -> Result<(MeshBounds, Result<Option<MeshWind>, String>), Error> {
    let document = Document::read(path)?;
    let bounds = measure(&document).map_err(|cause| Error::in_file(path, cause))?;
    let instanced =
        document.root.extensions_used.iter().filter(|name| name.ends_with("gpu_instancing"));
    let warnings =
        instanced.map(|name| format!("its {name} is not applied: the box is of one copy"));
    let wind = extras::wind_of(&document);
    Ok((MeshBounds { bounds, warnings: warnings.collect(), files: document.files }, wind))
}

/// The positions that a primitive draws. Others may share its accessor.
fn drawn_positions(document: &Document, primitive: &Primitive) -> Result<Vec<[f64; 3]>, String> {
    let Some(&positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else {
        return Ok(Vec::new());
    };
    let positions = accessor::read::<3>(document, positions)?;
    let Some(indices) = primitive.indices else { return Ok(positions) };
    let position = |[index]: [f64; 1]| {
        let past_end =
            || format!("accessor {indices} names vertex {index}, of {}", positions.len());
        positions.get(index as usize).copied().ok_or_else(past_end)
    };
    accessor::read::<1>(document, indices)?.into_iter().map(position).collect()
}

fn measure(document: &Document) -> Result<[[f64; 3]; 2], String> {
    let [mut low, mut high] = [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]];
    let mut vertices = 0;
    scene::visit(document, |primitive, index, transform| {
        let positions = drawn_positions(document, primitive)?;
        vertices += positions.len();
        if vertices > MOST_VERTICES {
            return Err(format!("its scene has more than the limit of {MOST_VERTICES} vertices"));
        }
        for [x, y, z] in positions {
            let point = scene::apply(transform, [x, y, z, 1.0]);
            if !point.iter().all(|part| part.is_finite()) {
                return Err(format!("node {index} has a vertex or a transform that is not finite"));
            }
            low = [0, 1, 2].map(|axis| low[axis].min(point[axis]));
            high = [0, 1, 2].map(|axis| high[axis].max(point[axis]));
        }
        Ok(())
    })?;
    if vertices == 0 {
        return Err("its scene has no vertices".to_owned());
    }
    Ok([low, high].map(|corner| corner.map(|meters| (meters * 1e4).round() / 1e4 + 0.0)))
}
