//! Walks a glTF file's scene.

use gltf::json::mesh::Primitive;
use gltf::json::{Index, Node};

use super::document::Document;

/// The three rows of an affine transform.
pub(super) type Transform = [[f64; 4]; 3];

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

pub(super) fn apply(transform: &Transform, [x, y, z, w]: [f64; 4]) -> [f64; 3] {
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

/// Visits each primitive once for each node that shows it, with that node and its transform.
pub(super) fn visit(
    document: &Document,
    mut visit: impl FnMut(&Primitive, Index<Node>, &Transform) -> Result<(), String>,
) -> Result<(), String> {
    const IDENTITY: Transform = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
    let mut visited = vec![false; document.root.nodes.len()];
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
            visit(primitive, index, &transform)?;
        }
    }
    Ok(())
}
