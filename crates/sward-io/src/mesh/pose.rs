//! How a node deforms its mesh at rest: by the weights of its morph targets, and by its skin.

use gltf::json::{Index, Node, Skin};

use super::accessor;
use super::affine::Affine;
use super::document::Document;

/// Where a skin's joints take its vertices.
pub(super) struct Skeleton {
    /// For each joint, from the mesh's own vertices to the world.
    matrices: Vec<Affine>,
    /// Where the root joint takes them. It stands in for the transform of a skinned node, which glTF
    /// ignores. In the bind pose it is all that the skin does.
    pub(super) transform: Affine,
    /// Where the root joint is.
    pub(super) origin: [f64; 3],
}

impl Skeleton {
    pub(super) fn of(document: &Document, index: Index<Skin>) -> Result<Self, String> {
        let Skin { joints, inverse_bind_matrices, .. } = document.get(index, "skin")?;
        let binds = inverse_bind_matrices.map(|all| accessor::read(document, all)).transpose()?;
        if joints.is_empty() || binds.as_ref().is_some_and(|all| all.len() < joints.len()) {
            return Err(format!("skin {index} needs joints, and an inverse bind matrix for each"));
        }
        let place = |joint: &Index<Node>| {
            let place = document.joints.get(joint.value()).copied().flatten();
            place.ok_or_else(|| format!("skin {index} has the joint {joint}, which is no node"))
        };
        let places = joints.iter().map(place).collect::<Result<Vec<_>, _>>()?;
        let bind =
            |at: usize| binds.as_ref().map_or(Affine::IDENTITY, |all| Affine::of_columns(all[at]));
        let matrices = Vec::from_iter((0..joints.len()).map(|at| places[at].after(&bind(at))));

        let children = joints.iter().flat_map(|joint| &document.root.nodes[joint.value()].children);
        let children = std::collections::BTreeSet::from_iter(children.flatten().map(Index::value));
        let root = joints.iter().position(|joint| !children.contains(&joint.value())).unwrap_or(0);
        let transform = Some(matrices[root]).filter(|own| own.linear().determinant().is_normal());
        let transform = transform.unwrap_or(Affine::IDENTITY);
        Ok(Self { matrices, transform, origin: places[root].shift() })
    }
}

/// The default does nothing.
#[derive(Default)]
pub(super) struct Pose {
    /// The place and the weight of each morph target that counts.
    pub(super) weights: Vec<(usize, f64)>,
    /// For each joint, what it does before the skeleton's own transform.
    pub(super) joints: Vec<Affine>,
}

impl Pose {
    /// Whether a node may show its mesh in another shape than other nodes do.
    pub(super) fn is_own(node: &Node) -> bool {
        node.skin.is_some() || node.weights.is_some()
    }

    pub(super) fn of(document: &Document, node: &Node) -> Result<Self, String> {
        let of_mesh = node.mesh.and_then(|mesh| document.root.get(mesh)?.weights.as_ref());
        let weights = node.weights.as_ref().or(of_mesh).into_iter().flatten();
        let weights = weights.map(|&weight| f64::from(weight)).enumerate();
        let mut pose = Self::default();
        pose.weights.extend(weights.filter(|&(_, weight)| weight != 0.0));
        if let Some(skin) = node.skin {
            let skeleton = Skeleton::of(document, skin)?;
            let undo = skeleton.transform.inverse();
            pose.joints.extend(skeleton.matrices.iter().map(|matrix| undo.after(matrix)));
        }
        Ok(pose)
    }
}
