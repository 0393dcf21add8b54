//! The bounds and the wind profiles of glTF meshes.

mod accessor;
mod document;
mod extras;

use std::path::{Path, PathBuf};

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Index, Node};

use crate::Error;
use document::Document;
pub use extras::{MeshWind, read_mesh_wind};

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

/// The three rows of an affine transform.
type Transform = [[f64; 4]; 3];

fn local_transform(node: &Node) -> Transform {
    if let Some(columns) = node.matrix {
        return [0, 1, 2].map(|row| [0, 4, 8, 12].map(|column| columns[column + row].into()));
    }
    let [x, y, z, w] = node.rotation.unwrap_or_default().0.map(f64::from);
    let two = 2.0 / (x * x + y * y + z * z + w * w);
    let turn = [
        [1.0 - two * (y * y + z * z), two * (x * y - w * z), two * (x * z + w * y)],
        [two * (x * y + w * z), 1.0 - two * (x * x + z * z), two * (y * z - w * x)],
        [two * (x * z - w * y), two * (y * z + w * x), 1.0 - two * (x * x + y * y)],
    ];
    let scale = node.scale.unwrap_or([1.0; 3]).map(f64::from);
    let shift = node.translation.unwrap_or_default().map(f64::from);
    [0, 1, 2].map(|row| {
        let [a, b, c] = turn[row];
        [a * scale[0], b * scale[1], c * scale[2], shift[row]]
    })
}

fn apply(transform: &Transform, [x, y, z, w]: [f64; 4]) -> [f64; 3] {
    transform.map(|[a, b, c, d]| a * x + b * y + c * z + d * w)
}

fn compose(outer: &Transform, inner: &Transform) -> Transform {
    let column =
        |c: usize| apply(outer, [inner[0][c], inner[1][c], inner[2][c], f64::from(c == 3)]);
    let columns = [0, 1, 2, 3].map(column);
    [0, 1, 2].map(|row| columns.map(|column| column[row]))
}

/// The nodes of the default scene, or else of the first, or else all that have no parent.
fn top_nodes(document: &Document) -> Result<Vec<Index<Node>>, String> {
    let root = &document.root;
    if root.scene.is_some() || !root.scenes.is_empty() {
        return Ok(document.get(root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: std::collections::BTreeSet<_> = children.map(Index::value).collect();
    let orphans = (0..root.nodes.len()).filter(|index| !children.contains(index));
    Ok(orphans.map(|index| Index::new(index as u32)).collect())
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
    const IDENTITY: Transform = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
    let [mut low, mut high] = [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]];
    let mut visited = vec![false; document.root.nodes.len()];
    let mut vertices = 0;
    let mut stack: Vec<_> = top_nodes(document)?.into_iter().map(|node| (node, IDENTITY)).collect();
    while let Some((index, parent)) = stack.pop() {
        let node = document.get(index, "node")?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(format!("node {index} has two parents, or is its own ancestor"));
        }
        let transform = compose(&parent, &local_transform(node));
        stack.extend(node.children.iter().flatten().map(|&child| (child, transform)));
        let Some(mesh) = node.mesh else { continue };
        for primitive in &document.get(mesh, "mesh")?.primitives {
            let positions = drawn_positions(document, primitive)?;
            vertices += positions.len();
            if vertices > MOST_VERTICES {
                return Err(format!(
                    "its scene has more than the limit of {MOST_VERTICES} vertices"
                ));
            }
            for [x, y, z] in positions {
                let point = apply(&transform, [x, y, z, 1.0]);
                if !point.iter().all(|part| part.is_finite()) {
                    return Err(format!(
                        "node {index} has a vertex or a transform that is not finite"
                    ));
                }
                low = [0, 1, 2].map(|axis| low[axis].min(point[axis]));
                high = [0, 1, 2].map(|axis| high[axis].max(point[axis]));
            }
        }
    }
    if vertices == 0 {
        return Err("its scene has no vertices".to_owned());
    }
    Ok([low, high].map(|corner| corner.map(|meters| (meters * 1e4).round() / 1e4 + 0.0)))
}
