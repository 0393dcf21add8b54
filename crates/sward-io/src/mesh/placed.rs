//! A glTF file's nodes as placed instances.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{DMat3, DQuat};
use sward::{Severity, Transform};

use super::affine::Affine;
use super::document::Document;
use super::imprint::{Imprint, is_quantized};
use super::instancing::{self, is_instanced};
use super::scene::{Entry, Scene, Shown, listed};
use super::selection::{Purpose, Selection};
use crate::files::storage::Storage;
use crate::{Diagnostic, Error};

/// The key in a node's `extras`.
pub(super) const ID: &str = "sward_id";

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
    // An editor may write a whole number as `7.0`.
    let whole = value.as_f64().filter(|id| (0.0..9e15).contains(id) && id.fract() == 0.0);
    let id = value.as_u64().or(whole.map(|id| id as u64)).or_else(|| value.as_str()?.parse().ok());
    let id = (!value.is_null()).then(|| id.ok_or("has a `sward_id` that is not a whole number"));
    id.transpose()
}

pub(crate) struct PlacedNodes {
    pub(crate) transforms: Vec<Transform>,
    pub(crate) has_ids: bool,
    pub(crate) warnings: Vec<Diagnostic>,
}

struct GltfReader<'a> {
    document: &'a Document,
    selection: &'a Selection<'a>,
    imprint: Option<&'a Imprint>,
    /// For each mesh so far, what undoes the imprint's transforms, if it is the imprint's.
    undoings: BTreeMap<usize, Option<Affine>>,
    transforms: Vec<Transform>,
    /// Nodes that are left out are counted too, so that hiding one changes no other's id.
    next_id: u64,
    with_ids: usize,
    warning: Option<String>,
}

impl GltfReader<'_> {
    fn undoing(&mut self, shown: &Shown) -> Result<Option<Affine>, String> {
        let Some(imprint) = self.imprint else { return Ok(None) };
        if !self.undoings.contains_key(&shown.mesh.value()) {
            self.undoings.insert(shown.mesh.value(), imprint.undoing(self.document, shown.mesh)?);
        }
        Ok(self.undoings[&shown.mesh.value()])
    }

    fn about(&self, top: &Entry<'_>, cause: &str) -> String {
        format!("node {} {cause}", self.selection.scene.label(top.index))
    }

    fn warn_if_quantized(&mut self, top: &Entry<'_>, shown: &Shown) {
        if self.warning.is_none() && is_quantized(self.document, shown.mesh) {
            let cause = "has quantized vertices, so its transform holds their scale and shift too; give the group's mesh a `file` with the same vertices, or set `node` to nodes above it";
            self.warning = Some(self.about(top, cause));
        }
    }

    /// Adds a node with all that is under it: as one instance, or as the copies that instancing makes.
    fn add(&mut self, part: Range<usize>) -> Result<(), String> {
        let (document, entries) = (self.document, &self.selection.scene.entries[part.clone()]);
        let (top, first_id) = (&entries[0], self.next_id);
        let (mut copied, plain): (Vec<_>, Vec<_>) =
            self.selection.shown_in(part).partition(|one| is_instanced(document, one));

        // The copies are leaves or the like, if the mesh has such parts and the rest of it is here.
        let mut imprinted = None;
        for one in &plain {
            if let Some(undo) = self.undoing(one)? {
                imprinted = Some(one.transform.after(&undo));
                break;
            }
        }
        if imprinted.is_some() && self.imprint.is_some_and(|imprint| imprint.has_copies) {
            copied.clear();
        }

        let taken = BTreeSet::from_iter(copied.iter().map(|one| one.node.value()));
        for one in entries.iter().filter_map(Entry::shown).filter(|one| is_instanced(document, one))
        {
            if taken.contains(&one.node.value()) {
                self.add_copies(top, one)?;
            }
            self.next_id += instancing::count(document, &one)? as u64;
        }
        if !entries.iter().filter_map(Entry::shown).any(|one| is_instanced(document, &one)) {
            self.next_id += 1;
        }
        if !copied.is_empty() || plain.is_empty() {
            return Ok(());
        }

        if BTreeSet::from_iter(plain.iter().map(|one| one.mesh.value())).len() < plain.len() {
            let cause = "is one instance, but shows a mesh several times; if it is a folder, name the nodes in it";
            self.warning = Some(self.about(top, cause));
        }
        if let Some(own) = top.shown().filter(|_| imprinted.is_none()) {
            self.warn_if_quantized(top, &own);
        }
        let matrix = imprinted.unwrap_or(top.transform.with_shift(top.origin));
        let id = own_id(document, top.index.value()).map_err(|cause| self.about(top, cause))?;
        let transform = take_apart(&matrix, id.unwrap_or(first_id));
        self.transforms.push(transform.map_err(|cause| self.about(top, cause))?);
        self.with_ids += usize::from(id.is_some());
        Ok(())
    }

    fn add_copies(&mut self, top: &Entry<'_>, one: Shown) -> Result<(), String> {
        let undo = self.undoing(&one)?;
        if undo.is_none() {
            self.warn_if_quantized(top, &one);
        }
        for (copy, id) in instancing::copies_of(self.document, one)?.iter().zip(self.next_id..) {
            let matrix = undo.map_or(copy.transform, |undo| copy.transform.after(&undo));
            self.transforms.push(take_apart(&matrix, id).map_err(|cause| self.about(top, cause))?);
        }
        Ok(())
    }
}

/// Without a `node`, the instances are the nodes that show the scene's one mesh.
fn parts_of_the_only_mesh(selection: &Selection<'_>) -> Result<Vec<Range<usize>>, String> {
    let (scene, parts) = (selection.scene, &selection.parts);
    let taken = parts.iter().flat_map(|part| selection.shown_in(part.clone()));
    let meshes = BTreeMap::from_iter(taken.map(|one| (one.mesh.value(), one.node)));
    if parts.is_empty() {
        return Err(
            "its scene has no mesh; set `node` to the nodes that are the instances".to_owned()
        );
    } else if meshes.len() > 1 {
        let names = listed(meshes.values().map(|&node| scene.label(node)));
        return Err(format!(
            "shows several meshes, as in the nodes {names}; set `node` to those of this group, with `*` for any text"
        ));
    }
    let shows_it = |part: &&Range<usize>| {
        scene.entries[part.start].shown().is_some_and(|one| meshes.contains_key(&one.mesh.value()))
    };
    Ok(parts.iter().filter(shows_it).cloned().collect())
}

fn read(
    document: &Document,
    node: Option<&str>,
    imprint: Option<&Imprint>,
) -> Result<PlacedNodes, String> {
    let scene = &Scene::of(document)?;
    let selection = &Selection::of(scene, node, Purpose::Level)?;
    let parts = match node {
        Some(_) => selection.parts.clone(),
        None => parts_of_the_only_mesh(selection)?,
    };
    let taken = Vec::from_iter(parts.iter().flat_map(|part| selection.shown_in(part.clone())));
    instancing::check_count(document, &taken)?;
    let (undoings, transforms, next_id, with_ids, warning) = Default::default();
    let mut reading = GltfReader {
        document,
        selection,
        imprint,
        undoings,
        transforms,
        next_id,
        with_ids,
        warning,
    };
    parts.into_iter().try_for_each(|part| reading.add(part))?;
    match (reading.with_ids, reading.transforms.len()) {
        (some, all) if some != 0 && some != all => {
            Err(format!("has a `{ID}` on {some} of {all} instances; give one to all, or to none"))
        }
        (some, _) => {
            let warn = |cause| Diagnostic::in_file(Severity::Warning, &document.files[0], cause);
            let warnings = Vec::from_iter(reading.warning.map(warn));
            Ok(PlacedNodes { transforms: reading.transforms, has_ids: some != 0, warnings })
        }
    }
}

/// The instances, and the files that were read.
pub(crate) fn read_placed_gltf(
    storage: &Storage,
    path: &Path,
    node: Option<&str>,
    imprint: Option<&Imprint>,
) -> Result<(PlacedNodes, Vec<PathBuf>), Error> {
    let document = Document::read(storage, path)?;
    let nodes = read(&document, node, imprint).map_err(|cause| Error::in_file(path, cause))?;
    Ok((nodes, document.files))
}
