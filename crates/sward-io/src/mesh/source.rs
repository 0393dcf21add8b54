//! All that a mesh's looks come from: its variants, the files of their levels, and the changes to
//! their materials.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sward::{Severity, WindProfile};
use sward_plants::Model;

use super::changes::MaterialChange;
use super::document::Document;
use super::materials::Materials;
use super::model::Gatherer;
use super::scene::{Scene, listed};
use super::{MeshDef, MeshFile, MeshFit, WindColors, selection};
use crate::files::storage::Storage;
use crate::{Diagnostic, Error};

/// One of the shapes of a mesh that has a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variant {
    /// The path of its file.
    pub path: PathBuf,
    /// Which part of that file it is, and how it is scaled.
    pub def: MeshDef,
    /// The scale and the pivot that result from `def`.
    pub fit: MeshFit,
    /// The files of its coarser levels of detail. Without any, its own file may have some.
    pub lods: Vec<PathBuf>,
}

/// Reads each file once, however many variants are in it.
pub(crate) struct Library<'a> {
    storage: &'a Storage,
    documents: BTreeMap<PathBuf, Arc<Document>>,
}

impl<'a> Library<'a> {
    pub(crate) fn new(storage: &'a Storage) -> Self {
        Self { storage, documents: BTreeMap::new() }
    }

    fn document(&mut self, path: &Path) -> Result<Arc<Document>, Error> {
        if !self.documents.contains_key(path) {
            let document = Document::read_with_images(self.storage, path)?;
            self.documents.insert(path.to_owned(), document.into());
        }
        Ok(self.documents[path].clone())
    }

    pub(crate) fn open(&mut self, path: &Path, def: &MeshDef) -> Result<MeshFile, Error> {
        MeshFile::of(self.document(path)?, def).map_err(|cause| Error::in_file(path, cause))
    }

    /// A `node` for each plant in a file that a name stands for.
    pub(crate) fn nodes_named(&mut self, path: &Path, name: &str) -> Result<Vec<String>, Error> {
        let document = self.document(path)?;
        Scene::of(&document)
            .and_then(|scene| selection::separate_things(&scene, name))
            .map_err(|cause| Error::in_file(path, cause))
    }

    /// A level's file has the variant's node, perhaps with a suffix, or else nothing but that level.
    pub(crate) fn open_level(&mut self, path: &Path, variant: &Variant) -> Result<MeshFile, Error> {
        let own = variant.def.node.iter().flat_map(|name| [name.clone(), format!("{name}_*")]);
        let def = |node| MeshDef { node, instancing: variant.def.instancing, ..MeshDef::default() };
        let named = own.into_iter().find_map(|node| self.open(path, &def(Some(node))).ok());
        Ok(named.map_or_else(|| self.open(path, &def(None)), Ok)?.refitted(variant.fit))
    }

    /// Every file that has been read, with the buffers and the images that it names.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.documents.values().flat_map(|document| &document.files)
    }

    /// An error if a change is for none of the materials in the files that have been read.
    pub(crate) fn check(&self, change: &MaterialChange) -> Result<(), String> {
        let all = self.documents.values().flat_map(|document| document.material_names());
        match change.is_for(None, "") || all.clone().any(|(at, name)| change.is_for(Some(at), name))
        {
            true => Ok(()),
            false => {
                let label = |(at, name): (usize, &str)| {
                    if name.is_empty() { at.to_string() } else { format!("{name:?}") }
                };
                Err(match listed(all.map(label)).as_str() {
                    "" => "its file has no materials; use \"*\" for all its triangles".to_owned(),
                    names => {
                        format!("no material is named {:?}; its file has {names}", change.name)
                    }
                })
            }
        }
    }

    /// With warnings about the maps that had to be left out.
    pub(crate) fn model(
        &mut self,
        variants: &[Variant],
        changes: &[MaterialChange],
        (profile, colors): (&WindProfile, WindColors),
    ) -> Result<(Model, Vec<Diagnostic>), Error> {
        let mut gatherer =
            Gatherer::new(Materials::new(self.storage, changes), Some(profile), colors);
        let mut warnings = Vec::new();
        for variant in variants {
            let file = self.open(&variant.path, &variant.def)?;
            file.gather(&mut gatherer, variant.lods.is_empty())?;
            warnings.extend(file.doubt_about(colors));
            for path in &variant.lods {
                let mut level = self.open_level(path, variant)?;
                let added = level
                    .align_with(&file)
                    .and_then(|()| gatherer.add_level(&level.document, &level.shown));
                added.map_err(|cause| level.refuse(cause))?;
            }
        }
        let notes = std::mem::take(&mut gatherer.materials.notes).into_iter();
        warnings.extend(
            notes.map(|(path, cause)| Diagnostic::in_file(Severity::Warning, &path, cause)),
        );
        Ok((gatherer.finish(), warnings))
    }
}
