//! A glTF file's scene: its nodes, where they stand, and the choice among them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use gltf::json::mesh::Primitive;
use gltf::json::{Index, Mesh, Node};

use super::accessor;
use super::document::Document;
use crate::pattern;

pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// The most vertices or triangles gone through in one file, counting a mesh once for each copy.
const MOST_VISITS: usize = 200_000_000;
/// The most copies that instancing may make in one file.
pub(super) const MOST_COPIES: usize = 20_000_000;

/// The three rows of an affine transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Affine(pub(super) [[f64; 4]; 3]);

impl Affine {
    /// Scales, and brings a pivot to the origin.
    pub(super) fn scaled_about(pivot: [f64; 3], factor: f64) -> Self {
        Self::of_parts(pivot.map(|meters| -meters * factor), [0.0, 0.0, 0.0, 1.0], [factor; 3])
    }

    fn of_parts(shift: [f64; 3], [x, y, z, w]: [f64; 4], scale: [f64; 3]) -> Self {
        let two = 2.0 / (x * x + y * y + z * z + w * w);
        let turn = [
            [1.0 - two * (y * y + z * z), two * (x * y - w * z), two * (x * z + w * y)],
            [two * (x * y + w * z), 1.0 - two * (x * x + z * z), two * (y * z - w * x)],
            [two * (x * z - w * y), two * (y * z + w * x), 1.0 - two * (x * x + y * y)],
        ];
        Self([0, 1, 2].map(|row| {
            let [a, b, c] = turn[row];
            [a * scale[0], b * scale[1], c * scale[2], shift[row]]
        }))
    }

    fn of_node(document: &Document, index: Index<Node>, node: &Node) -> Self {
        if let Some(columns) = node.matrix {
            return Self(
                [0, 1, 2].map(|row| [0, 4, 8, 12].map(|column| columns[column + row].into())),
            );
        }
        // The parsed one has only 32 bits, which are centimeters at 100 km.
        let written = &document.json["nodes"][index.value()]["translation"];
        let shift = [0, 1, 2].map(|axis| written[axis].as_f64().unwrap_or(0.0));
        let (turn, scale) = (node.rotation.unwrap_or_default().0, node.scale.unwrap_or([1.0; 3]));
        Self::of_parts(shift, turn.map(f64::from), scale.map(f64::from))
    }

    fn apply(&self, [x, y, z, w]: [f64; 4]) -> [f64; 3] {
        self.0.map(|[a, b, c, d]| a * x + b * y + c * z + d * w)
    }

    pub(super) fn point(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        self.apply([x, y, z, 1.0])
    }

    pub(super) fn after(&self, Self(inner): &Self) -> Self {
        let column =
            |c: usize| self.apply([inner[0][c], inner[1][c], inner[2][c], f64::from(c == 3)]);
        let columns = [0, 1, 2, 3].map(column);
        Self([0, 1, 2].map(|row| columns.map(|column| column[row])))
    }

    pub(super) fn shift(&self) -> [f64; 3] {
        self.0.map(|row| row[3])
    }

    pub(super) fn linear(&self) -> glam::DMat3 {
        glam::DMat3::from_cols_array_2d(&self.0.map(|[x, y, z, _]| [x, y, z])).transpose()
    }

    pub(super) fn inverse(&self) -> Self {
        let linear = self.linear().inverse();
        let shift = -(linear * glam::DVec3::from(self.shift()));
        Self([0, 1, 2].map(|row| linear.row(row).extend(shift[row]).into()))
    }
}

/// A mesh, where a node shows it.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    pub(super) node: Index<Node>,
    pub(super) mesh: Index<Mesh>,
    pub(super) transform: Affine,
}

pub(super) struct Entry<'a> {
    pub(super) index: Index<Node>,
    node: &'a Node,
    pub(super) transform: Affine,
    depth: usize,
}

/// Every node, each before its children.
pub(super) struct Scene<'a> {
    document: &'a Document,
    pub(super) entries: Vec<Entry<'a>>,
}

/// The nodes of the default scene, or else of the first, or else all that have no parent.
fn top_nodes(document: &Document) -> Result<Vec<Index<Node>>, String> {
    let root = &document.root;
    if root.scene.is_some() || !root.scenes.is_empty() {
        return Ok(document.get(root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: BTreeSet<_> = children.map(Index::value).collect();
    let orphans = (0..root.nodes.len()).filter(|index| !children.contains(index));
    Ok(orphans.map(|index| Index::new(index as u32)).collect())
}

impl<'a> Scene<'a> {
    pub(super) fn of(document: &'a Document) -> Result<Self, String> {
        let (mut visited, mut entries) = (vec![false; document.root.nodes.len()], Vec::new());
        let unmoved = Affine::scaled_about([0.0; 3], 1.0);
        let mut stack: Vec<_> =
            top_nodes(document)?.into_iter().rev().map(|node| (node, unmoved, 0)).collect();
        while let Some((index, parent, depth)) = stack.pop() {
            let node = document.get(index, "node")?;
            if std::mem::replace(&mut visited[index.value()], true) {
                return Err(format!("node {index} has two parents, or is its own ancestor"));
            }
            let transform = parent.after(&Affine::of_node(document, index, node));
            stack.extend(
                node.children.iter().flatten().rev().map(|&child| (child, transform, depth + 1)),
            );
            entries.push(Entry { index, node, transform, depth });
        }
        Ok(Self { document, entries })
    }

    pub(super) fn shown(&self, entries: Range<usize>) -> impl Iterator<Item = Shown> {
        self.entries[entries].iter().filter_map(|&Entry { index, node, transform, .. }| {
            Some(Shown { node: index, mesh: node.mesh?, transform })
        })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Shown> {
        self.shown(0..self.entries.len())
    }

    /// A node's name, or else its mesh's.
    pub(super) fn name(&self, index: Index<Node>) -> &'a str {
        let node = &self.document.json["nodes"][index.value()];
        node["name"].as_str().or_else(|| self.mesh_name(index)).unwrap_or_default()
    }

    fn mesh_name(&self, index: Index<Node>) -> Option<&'a str> {
        self.document.json["meshes"][self.document.root.get(index)?.mesh?.value()]["name"].as_str()
    }

    /// The nodes that show a mesh or have one under them: each one's number, name and depth.
    pub(super) fn outline(&self) -> Vec<(usize, String, usize)> {
        let (mut outline, mut deepest_needed) = (Vec::new(), 0);
        for &Entry { index, node, depth, .. } in self.entries.iter().rev() {
            if node.mesh.is_some() || depth < deepest_needed {
                outline.push((index.value(), self.name(index).to_owned(), depth));
                deepest_needed = depth;
            }
        }
        outline.reverse();
        outline
    }

    /// The uppermost nodes that a name stands for, each with all that is under it. It goes by the
    /// nodes' names, or else by their meshes', or else by their numbers.
    pub(super) fn parts(&self, name: &str) -> Result<Vec<Range<usize>>, String> {
        let ways: [&dyn Fn(Index<Node>) -> bool; 4] = [
            &|index| self.name(index) == name,
            &|index| pattern::fits(name, self.name(index)),
            &|index| self.mesh_name(index).is_some_and(|own| pattern::fits(name, own)),
            &|index| name.parse() == Ok(index.value()),
        ];
        let parts_by = |is_it: &dyn Fn(Index<Node>) -> bool| {
            let (mut parts, mut at) = (Vec::new(), 0);
            while let Some(Entry { index, depth, .. }) = self.entries.get(at) {
                let (start, is_it) = (at, is_it(*index));
                at += 1 + self.entries[at + 1..]
                    .iter()
                    .take_while(|next| is_it && next.depth > *depth)
                    .count();
                parts
                    .extend((is_it && self.shown(start..at).next().is_some()).then_some(start..at));
            }
            Some(parts).filter(|parts| !parts.is_empty())
        };
        ways.into_iter().find_map(parts_by).ok_or_else(|| {
            let names =
                listed(self.outline().into_iter().map(|(index, name, _)| label(index, &name)));
            format!("`node` is {name:?}, but its nodes with a mesh are {names}")
        })
    }

    /// What a name stands for as one mesh, and the origin of its first node.
    pub(super) fn one_part(&self, name: &str) -> Result<(Vec<Shown>, [f64; 3]), String> {
        let parts = self.parts(name)?;
        if parts.len() > 1 && !name.contains('*') {
            let numbers =
                listed(parts.iter().map(|part| self.entries[part.start].index.to_string()));
            return Err(format!(
                "has several nodes named {name:?}; set `node` to one of the numbers {numbers}"
            ));
        }
        let origin = self.entries[parts[0].start].transform.shift();
        Ok((parts.into_iter().flat_map(|part| self.shown(part)).collect(), origin))
    }
}

/// How a message names a node.
pub(super) fn label(index: usize, name: &str) -> String {
    if name.is_empty() { index.to_string() } else { format!("{name:?}") }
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

/// Where a node's instancing puts its mesh. Without any, that is where the node is.
pub(super) fn copies_of(document: &Document, shown: Shown) -> Result<Vec<Shown>, String> {
    fn part<const N: usize>(
        document: &Document,
        index: &serde_json::Value,
    ) -> Result<Option<Vec<[f64; N]>>, String> {
        let number = index.as_u64().and_then(|number| number.try_into().ok());
        let read = |_| {
            accessor::read(document, Index::new(number.ok_or("an accessor's number is not one")?))
        };
        (!index.is_null()).then_some(()).map(read).transpose()
    }
    let Some(named) = document.instancing(shown.node) else { return Ok(vec![shown]) };
    let (shifts, turns) =
        (part(document, &named["TRANSLATION"])?, part(document, &named["ROTATION"])?);
    let scales = part(document, &named["SCALE"])?;
    let counts = [
        shifts.as_ref().map(Vec::len),
        turns.as_ref().map(Vec::len),
        scales.as_ref().map(Vec::len),
    ];
    let counts = BTreeSet::from_iter(counts.into_iter().flatten());
    let Some(&count) = counts.first().filter(|&&count| counts.len() == 1 && count <= MOST_COPIES)
    else {
        let node = shown.node;
        return Err(format!(
            "node {node} needs as many translations, rotations and scales, and at most {MOST_COPIES}"
        ));
    };
    let copy = |at: usize| {
        let shift = shifts.as_ref().map_or([0.0; 3], |all| all[at]);
        let turn = turns.as_ref().map_or([0.0, 0.0, 0.0, 1.0], |all| all[at]);
        let own = Affine::of_parts(shift, turn, scales.as_ref().map_or([1.0; 3], |all| all[at]));
        Shown { transform: shown.transform.after(&own), ..shown }
    };
    Ok((0..count).map(copy).collect())
}

pub(super) fn too_many_copies() -> String {
    format!("makes more copies than the limit of {MOST_COPIES}")
}

pub(super) fn copies(document: &Document, shown: &[Shown]) -> Result<Vec<Shown>, String> {
    shown.iter().try_fold(Vec::new(), |mut all, &one| {
        all.extend(copies_of(document, one)?);
        if all.len() > MOST_COPIES { Err(too_many_copies()) } else { Ok(all) }
    })
}

/// Reads something of each primitive once, and visits that for each place where it is shown.
pub(super) fn each_primitive<T>(
    document: &Document,
    shown: &[Shown],
    read: impl Fn(&Document, &Primitive) -> Result<Vec<T>, String>,
    mut visit: impl FnMut(&[T], &Shown) -> Result<(), String>,
) -> Result<(), String> {
    let (mut by_mesh, mut visits) = (BTreeMap::<_, Vec<_>>::new(), 0);
    shown.iter().for_each(|one| by_mesh.entry(one.mesh.value()).or_default().push(one));
    for places in by_mesh.values() {
        for primitive in &document.get(places[0].mesh, "mesh")?.primitives {
            let items = read(document, primitive)?;
            visits = places.len().saturating_mul(items.len().max(1)).saturating_add(visits);
            if visits > MOST_VISITS {
                return Err(format!("its scene has more than the limit of {MOST_VISITS} vertices"));
            }
            places.iter().try_for_each(|place| visit(&items, place))?;
        }
    }
    Ok(())
}
