//! A glTF file's nodes as placed instances.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glam::{DMat3, DQuat, DVec3};
use sward::{Severity, Transform};

use super::MeshFile;
use super::document::Document;
use super::primitive::drawn_positions;
use super::scene::{self, Affine, Scene, Shown, label, listed};
use crate::storage::Storage;
use crate::{Diagnostic, Error};

/// The key in a node's `extras`.
pub(super) const ID: &str = "sward_id";

/// What tells a mesh's own vertices from another's, in whatever order they come: the corners of
/// their box, and their mean.
#[derive(Clone, Copy)]
struct Shape([DVec3; 3]);

impl Shape {
    fn of(document: &Document, shown: &Shown) -> Result<Self, String> {
        let ([mut low, mut high, mut sum], mut count) =
            ([DVec3::INFINITY, DVec3::NEG_INFINITY, DVec3::ZERO], 0.0);
        scene::each_primitive(document, &[*shown], drawn_positions, |positions, _| {
            for at in positions.iter().copied().map(DVec3::from) {
                (low, high, sum, count) = (low.min(at), high.max(at), sum + at, count + 1.0);
            }
            Ok(())
        })?;
        Ok(Self([low, high, sum / count]))
    }

    fn is(self, Self(other): Self) -> bool {
        let slack = 1e-4 * other[0].distance(other[1]);
        self.0.iter().zip(other).all(|(own, other)| own.distance(other) <= slack)
    }
}

/// A mesh as its file has it, and what undoes the transforms that were applied to it.
///
/// A level that holds the same vertices has those transforms in each of its nodes too, and they
/// must not count twice.
pub(crate) struct Imprint(Shape, Affine);

impl Imprint {
    pub(crate) fn of(MeshFile { document, shown, .. }: &MeshFile) -> Option<Self> {
        let first = shown.first().filter(|first| first.transform.linear().determinant() != 0.0)?;
        Some(Self(Shape::of(document, first).ok()?, first.transform.inverse()))
    }
}

/// The position, rotation and scale that make a matrix, if there are any.
fn take_apart(matrix: &Affine, id: u64) -> Result<Transform, &'static str> {
    let linear = matrix.linear();
    let mut scale = [0, 1, 2].map(|axis| linear.col(axis).length());
    if !scale.iter().all(|factor| factor.is_normal())
        || !matrix.shift().iter().all(|at| at.is_finite())
    {
        return Err("has a scale of 0, or a transform that is not finite");
    }
    scale[0] = scale[0].copysign(linear.determinant());
    let [x, y, z] = [0, 1, 2].map(|axis| linear.col(axis) / scale[axis]);
    if [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cosine| cosine.abs() > 2e-3) {
        return Err(
            "is sheared, by an uneven scale around a rotation; apply that scale before exporting",
        );
    }
    if scale.iter().all(|factor| (factor / scale[1] - 1.0).abs() < 1e-5) {
        scale = [scale[1]; 3];
    }
    let rotation = DQuat::from_mat3(&DMat3::from_cols(x, y, z)).normalize().to_array();
    let mut transform = Transform::new(id, matrix.shift().map(|meters| meters + 0.0));
    transform.rotation = rotation.map(|part| (part * 1f64.copysign(rotation[3])) as f32 + 0.0);
    transform.scale = scale.map(|factor| factor as f32);
    Ok(transform)
}

fn own_id(document: &Document, node: usize) -> Result<Option<u64>, &'static str> {
    let value = &document.json["nodes"][node]["extras"][ID];
    let id = value.as_u64().or_else(|| value.as_str()?.parse().ok());
    if value.is_null() {
        Ok(None)
    } else {
        id.map(Some).ok_or("has a `sward_id` that is not a whole number")
    }
}

struct Reading<'a> {
    document: &'a Document,
    scene: &'a Scene<'a>,
    imprint: Option<&'a Imprint>,
    /// For each mesh so far, whether it is the imprint's.
    is_imprinted: BTreeMap<usize, bool>,
    transforms: Vec<Transform>,
    with_ids: usize,
    warning: Option<String>,
}

impl Reading<'_> {
    fn undoing(&mut self, shown: &Shown) -> Result<Option<Affine>, String> {
        let Some(Imprint(shape, undo)) = self.imprint else { return Ok(None) };
        if !self.is_imprinted.contains_key(&shown.mesh.value()) {
            self.is_imprinted
                .insert(shown.mesh.value(), Shape::of(self.document, shown)?.is(*shape));
        }
        Ok(self.is_imprinted[&shown.mesh.value()].then_some(*undo))
    }

    /// Adds a node with all that is under it: as one instance, or as the copies that instancing makes.
    fn add(&mut self, part: std::ops::Range<usize>) -> Result<(), String> {
        let (top, shown) =
            (&self.scene.entries[part.start], Vec::from_iter(self.scene.shown(part)));
        let name = label(top.index.value(), self.scene.name(top.index));
        let of_node = |cause| format!("node {name} {cause}");
        let instanced =
            Vec::from_iter(shown.iter().filter(|one| self.document.instancing(one.node).is_some()));
        for &&one in &instanced {
            let undo = self.undoing(&one)?;
            for Shown { transform, .. } in scene::copies_of(self.document, one)? {
                let matrix = undo.map_or(transform, |undo| transform.after(&undo));
                self.transforms
                    .push(take_apart(&matrix, self.transforms.len() as u64).map_err(of_node)?);
            }
            if self.transforms.len() > scene::MOST_COPIES {
                return Err(scene::too_many_copies());
            }
        }
        if !instanced.is_empty() {
            return Ok(());
        } else if BTreeSet::from_iter(shown.iter().map(|one| one.mesh.value())).len() < shown.len()
        {
            self.warning = Some(of_node(
                "is one instance, but shows a mesh several times; if it is a folder, name the nodes in it",
            ));
        }
        let mut matrix = top.transform;
        for one in shown.iter().rev() {
            matrix = self.undoing(one)?.map_or(matrix, |undo| one.transform.after(&undo));
        }
        let id = own_id(self.document, top.index.value()).map_err(of_node)?;
        self.with_ids += usize::from(id.is_some());
        self.transforms.push(
            take_apart(&matrix, id.unwrap_or(self.transforms.len() as u64)).map_err(of_node)?,
        );
        Ok(())
    }
}

fn read(
    document: &Document,
    node: Option<&str>,
    imprint: Option<&Imprint>,
) -> Result<(Vec<Transform>, Option<String>), String> {
    let scene = &Scene::of(document)?;
    let parts = match node {
        Some(name) => scene.parts(name)?,
        None => {
            let firsts = BTreeMap::from_iter(scene.all().map(|one| (one.mesh.value(), one.node)));
            let names = listed(firsts.values().map(|&node| label(node.value(), scene.name(node))));
            match firsts.len() {
                0 => {
                    return Err(
                        "its scene has no mesh; set `node` to the nodes that are the instances"
                            .to_owned(),
                    );
                }
                1 => {}
                _ => {
                    return Err(format!(
                        "shows several meshes, as in the nodes {names}; set `node` to those of this group, with `*` for any text"
                    ));
                }
            }
            let each = (0..scene.entries.len()).map(|at| at..at + 1);
            each.filter(|one| scene.shown(one.clone()).next().is_some()).collect()
        }
    };
    let (is_imprinted, transforms) = Default::default();
    let mut reading =
        Reading { document, scene, imprint, is_imprinted, transforms, with_ids: 0, warning: None };
    parts.into_iter().try_for_each(|part| reading.add(part))?;
    match (reading.with_ids, reading.transforms.len()) {
        (some, all) if some != 0 && some != all => {
            Err(format!("has a `{ID}` on {some} of {all} instances; give one to all, or to none"))
        }
        _ => Ok((reading.transforms, reading.warning)),
    }
}

type Read = (Vec<Transform>, Option<Diagnostic>, Vec<PathBuf>);

/// The instances, a warning, and the files that were read.
pub(crate) fn read_placed_gltf(
    storage: &Storage,
    path: &Path,
    node: Option<&str>,
    imprint: Option<&Imprint>,
) -> Result<Read, Error> {
    let document = Document::read(storage, path)?;
    let (transforms, warning) =
        read(&document, node, imprint).map_err(|cause| Error::in_file(path, cause))?;
    Ok((
        transforms,
        warning.map(|cause| Diagnostic::in_file(Severity::Warning, path, cause)),
        document.files,
    ))
}
