//! A glTF file's scene: its nodes, where they stand, and the meshes that they show.

use std::collections::btree_map::Entry as Slot;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use gltf::json::{Index, Mesh, Node};

use super::affine::Affine;
use super::document::{self, Document};
use super::extensions::{LEVELS, VISIBILITY};
use super::pose::{Pose, Skeleton};
use super::primitive::{self, Attributes};
use super::syntax;

/// The most vertices or triangles gone through in one file, counting a mesh once for each copy.
const MOST_VISITS: usize = 200_000_000;

/// The most that are read of one node's `MSFT_lod`.
const MOST_LEVELS: usize = 16;

/// A mesh, where a node shows it.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    pub(super) node: Index<Node>,
    pub(super) mesh: Index<Mesh>,
    pub(super) transform: Affine,
}

pub(super) struct Entry<'a> {
    pub(super) index: Index<Node>,
    pub(super) node: &'a Node,
    /// Its parent's place among the entries.
    pub(super) parent: Option<usize>,
    pub(super) depth: usize,
    /// In the world. For a node with a skin, that is the skeleton's.
    pub(super) transform: Affine,
    /// Its pivot. For a node with a skin, that is the root joint.
    pub(super) origin: [f64; 3],
    /// By `KHR_node_visibility` on it or on a node above it, or as a coarser level in `MSFT_lod`.
    pub(super) is_hidden: bool,
    /// The entries that its `MSFT_lod` names.
    pub(super) levels: Vec<usize>,
}

impl Entry<'_> {
    pub(super) fn shown(&self) -> Option<Shown> {
        Some(Shown { node: self.index, mesh: self.node.mesh?, transform: self.transform })
    }
}

/// Every node, each before its children.
pub(super) struct Scene<'a> {
    document: &'a Document,
    pub(super) entries: Vec<Entry<'a>>,
    /// The entries of the scene itself. After them come the levels that only `MSFT_lod` names.
    pub(super) own: Range<usize>,
}

/// The nodes of the default scene, or else of the first, or else all that have no parent.
fn top_nodes(document: &Document) -> Result<Vec<Index<Node>>, String> {
    let root = &document.root;
    match root.scene.is_some() || !root.scenes.is_empty() {
        true => Ok(document.get(root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone()),
        false => Ok(document::orphans(root)),
    }
}

fn coarser_levels(document: &Document, node: Index<Node>) -> impl Iterator<Item = Index<Node>> {
    let ids = document.node_extension(node, LEVELS)["ids"].as_array();
    ids.into_iter().flatten().filter_map(syntax::index).filter(move |level| *level != node)
}

impl<'a> Scene<'a> {
    pub(super) fn of(document: &'a Document) -> Result<Self, String> {
        let mut scene = Self { document, entries: Vec::new(), own: 0..0 };
        let mut visited = vec![false; document.root.nodes.len()];
        // Its zeros have other signs than the identity's, and those decide the sign of a half turn.
        let unmoved = Affine::scaled_about([0.0; 3], 1.0);
        for top in top_nodes(document)? {
            scene.add_tree(top, unmoved, &mut visited)?;
        }
        scene.own = 0..scene.entries.len();

        // A level takes the place of the node that names it.
        let mut levels = BTreeSet::new();
        for at in scene.own.clone() {
            let Entry { index, parent, .. } = scene.entries[at];
            let around = parent.map_or(unmoved, |at| scene.entries[at].transform);
            for level in coarser_levels(document, index) {
                if levels.insert(level.value()) && visited.get(level.value()) == Some(&false) {
                    scene.add_tree(level, around, &mut visited)?;
                }
            }
        }
        let places = scene.entries.iter().enumerate().map(|(at, entry)| (entry.index.value(), at));
        let places = BTreeMap::from_iter(places.filter(|(index, _)| levels.contains(index)));
        for at in 0..scene.entries.len() {
            let Entry { index, parent, .. } = scene.entries[at];
            let own =
                coarser_levels(document, index).filter_map(|level| places.get(&level.value()));
            scene.entries[at].levels = own.take(MOST_LEVELS).copied().collect();
            scene.entries[at].is_hidden = parent.is_some_and(|at| scene.entries[at].is_hidden)
                || levels.contains(&index.value())
                || document.node_extension(index, VISIBILITY)["visible"] == false;
        }
        scene.follow_skeletons()?;
        Ok(scene)
    }

    fn add_tree(
        &mut self,
        top: Index<Node>,
        around: Affine,
        visited: &mut [bool],
    ) -> Result<(), String> {
        let mut stack = vec![(top, None::<usize>)];
        while let Some((index, parent)) = stack.pop() {
            let node = self.document.get(index, "node")?;
            if std::mem::replace(&mut visited[index.value()], true) {
                return Err(format!("node {index} has two parents, or is its own ancestor"));
            }
            let above = parent.map(|at| &self.entries[at]);
            let own = Affine::of_node(node, &self.document.json["nodes"][index.value()]);
            let transform = above.map_or(around, |above| above.transform).after(&own);
            let (depth, origin) = (above.map_or(0, |above| above.depth + 1), transform.shift());
            let at = Some(self.entries.len());
            stack.extend(node.children.iter().flatten().rev().map(|&child| (child, at)));
            let (is_hidden, levels) = Default::default();
            let entry = Entry { index, node, parent, depth, transform, origin, is_hidden, levels };
            self.entries.push(entry);
        }
        Ok(())
    }

    /// A skinned node's own transform counts only for its children, which have theirs by now.
    fn follow_skeletons(&mut self) -> Result<(), String> {
        let mut skeletons = BTreeMap::new();
        for entry in self.entries.iter_mut().filter(|entry| entry.node.mesh.is_some()) {
            let Some(skin) = entry.node.skin else { continue };
            let skeleton = match skeletons.entry(skin.value()) {
                Slot::Occupied(known) => known.into_mut(),
                Slot::Vacant(slot) => slot.insert(Skeleton::of(self.document, skin)?),
            };
            (entry.transform, entry.origin) = (skeleton.transform, skeleton.origin);
        }
        Ok(())
    }

    /// An entry, and those above it.
    pub(super) fn upward(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| self.entries[at].parent)
    }

    /// The entries with meshes among one and those under it.
    pub(super) fn meshes_under(&self, top: usize) -> impl Iterator<Item = usize> {
        let is_inside =
            move |&at: &usize| at == top || self.entries[at].depth > self.entries[top].depth;
        (top..self.entries.len())
            .take_while(is_inside)
            .filter(|&at| self.entries[at].node.mesh.is_some())
    }

    pub(super) fn extras(&self, at: usize) -> &'a serde_json::Value {
        &self.document.json["nodes"][self.entries[at].index.value()]["extras"]
    }

    /// A node's name, or else its mesh's.
    pub(super) fn name(&self, index: Index<Node>) -> &'a str {
        let node = &self.document.json["nodes"][index.value()];
        node["name"].as_str().or_else(|| self.mesh_name(index)).unwrap_or_default()
    }

    pub(super) fn mesh_name(&self, index: Index<Node>) -> Option<&'a str> {
        self.document.json["meshes"][self.document.root.get(index)?.mesh?.value()]["name"].as_str()
    }

    /// How a message names a node.
    pub(super) fn label(&self, index: Index<Node>) -> String {
        match self.name(index) {
            "" => index.to_string(),
            name => format!("{name:?}"),
        }
    }

    /// The nodes that show a mesh or have one under them.
    pub(super) fn outline(&self) -> Vec<&Entry<'a>> {
        let (mut outline, mut deepest_needed) = (Vec::new(), 0);
        for entry in self.entries.iter().rev() {
            if entry.node.mesh.is_some() || entry.depth < deepest_needed {
                outline.push(entry);
                deepest_needed = entry.depth;
            }
        }
        outline.reverse();
        outline
    }
}

/// The first few that differ.
pub(super) fn listed(all: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let mut seen = BTreeSet::new();
    let mut few: Vec<_> =
        all.into_iter().filter(|one| seen.insert(one.clone())).take(MOST + 1).collect();
    few.iter_mut().skip(MOST).for_each(|last| *last = "and more".to_owned());
    few.join(", ")
}

/// Visits each primitive in the scene's order, once for each node, with all that node's copies.
pub(super) fn each_in_order(
    document: &Document,
    shown: &[Shown],
    mut visit: impl FnMut(&Attributes<'_>, &[Shown]) -> Result<(), String>,
) -> Result<(), String> {
    shown.chunk_by(|a, b| a.node == b.node).try_for_each(|copies| {
        let pose = Pose::of(document, document.get(copies[0].node, "node")?)?;
        primitive::each_of(document, copies[0].mesh, &pose, |all| visit(all, copies))
    })
}

/// Reads something of each primitive once for each of its poses, and visits that for each place
/// where it is shown.
pub(super) fn each_primitive<T>(
    document: &Document,
    shown: &[Shown],
    read: impl Fn(&Attributes<'_>) -> Result<Vec<T>, String>,
    mut visit: impl FnMut(&[T], &Shown) -> Result<(), String>,
) -> Result<(), String> {
    let (mut by_shape, mut visits) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for one in shown {
        let poser = Pose::is_own(document.get(one.node, "node")?).then_some(one.node.value());
        by_shape.entry((one.mesh.value(), poser)).or_default().push(one);
    }
    for places in by_shape.values() {
        let pose = Pose::of(document, document.get(places[0].node, "node")?)?;
        primitive::each_of(document, places[0].mesh, &pose, |all| {
            let items = read(all)?;
            visits = places.len().saturating_mul(items.len().max(1)).saturating_add(visits);
            if visits > MOST_VISITS {
                return Err(format!("its scene has more than the limit of {MOST_VISITS} vertices"));
            }
            places.iter().try_for_each(|place| visit(&items, place))
        })?;
    }
    Ok(())
}

/// The box around every vertex.
pub(super) fn measure(document: &Document, shown: &[Shown]) -> Result<[[f64; 3]; 2], String> {
    let [mut low, mut high] = [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]];
    each_primitive(document, shown, primitive::drawn_positions, |positions, place| {
        let Shown { node, transform, .. } = place;
        for &position in positions {
            let point = transform.point(position);
            if !point.iter().all(|part| part.is_finite()) {
                return Err(format!("node {node} has a vertex or a transform that is not finite"));
            }
            low = [0, 1, 2].map(|axis| low[axis].min(point[axis]));
            high = [0, 1, 2].map(|axis| high[axis].max(point[axis]));
        }
        Ok(())
    })?;
    if low[0] > high[0] { Err("its scene has no vertices".to_owned()) } else { Ok([low, high]) }
}

/// To 0.1 mm, so that an exporter's rounding changes nothing that grows.
pub(super) fn rounded(bounds: [[f64; 3]; 2]) -> [[f64; 3]; 2] {
    bounds.map(|corner| corner.map(|meters| (meters * 1e4).round() / 1e4 + 0.0))
}
