//! The triangles of a glTF scene, as the shape of a surface.

use std::path::{Path, PathBuf};

use sward::{Triangles, limits};
use sward_plants::Model;

use super::colors::{WindColors, painted_sets};
use super::document::Document;
use super::materials::Materials;
use super::model::Gatherer;
use super::primitive::{Attributes, Turning};
use super::scene::{Scene, Shown, each_in_order, each_primitive};
use super::selection::{Purpose, Selection};
use super::{MeshFile, instancing};
use crate::Error;
use crate::files::storage::Storage;

/// Some nodes of a glTF file, each where the file has it.
pub(crate) struct LevelFile {
    document: Document,
    shown: Vec<Shown>,
}

impl LevelFile {
    pub(crate) fn open(storage: &Storage, path: &Path, node: Option<&str>) -> Result<Self, Error> {
        let document = Document::read_with_images(storage, path)?;
        let select = || {
            let scene = Scene::of(&document)?;
            instancing::copies(&document, &Selection::of(&scene, node, Purpose::Level)?.shown()?)
        };
        let shown = select().map_err(|cause| Error::in_file(path, cause))?;
        Ok(Self { document, shown })
    }

    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.document.files
    }

    pub(crate) fn triangles(&self) -> Result<Triangles, Error> {
        read(&self.document, &self.shown).map_err(|cause| Error::in_file(&self.files()[0], cause))
    }

    pub(crate) fn model(&self) -> Result<Model, Error> {
        let materials = Materials::new(&self.document.storage, &[]);
        let mut gatherer = Gatherer::new(materials, None, WindColors::default());
        let added = gatherer.add_variant(&self.document, &self.shown);
        added.map(|()| gatherer.finish()).map_err(|cause| Error::in_file(&self.files()[0], cause))
    }
}

impl MeshFile {
    /// Reads its triangles and vertex colors as the shape of a [surface](sward::MeshSurface). The colors
    /// are those of the first set that is not all white.
    pub fn triangles(&self) -> Result<Triangles, Error> {
        read(&self.document, &self.shown).map_err(|cause| self.refuse(cause))
    }
}

/// Counts before anything is gathered, since a small file can show one mesh very many times.
fn check_size(document: &Document, shown: &[Shown]) -> Result<(), String> {
    let count = |all: &Attributes<'_>| Ok(vec![all.triangles()?.len()]);
    let (mut total, most) = (0, limits::SURFACE_TRIANGLES);
    each_primitive(document, shown, count, |counts, _| {
        total += counts.iter().sum::<usize>();
        if total > most {
            Err(format!("a surface may have at most {most} triangles"))
        } else {
            Ok(())
        }
    })?;
    if total == 0 { Err("its scene has no triangles".to_owned()) } else { Ok(()) }
}

fn read(document: &Document, shown: &[Shown]) -> Result<Triangles, String> {
    check_size(document, shown)?;
    let [present, painted] = painted_sets(document, shown)?;
    let set = painted.first().or(present.first()).copied();
    let (mut vertices, mut indices, mut colors) = (Vec::new(), Vec::new(), Vec::new());
    each_in_order(document, shown, |all, copies| {
        let (triangles, paint) = (all.triangles()?, set.map(|set| all.colors(set)).transpose()?);
        // Primitives may share one long list of positions, so each takes only those that it uses.
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let number_of = |at: usize| used.partition_point(|&other| other < at);
        let triangles = Vec::from_iter(triangles.iter().map(|corners| corners.map(number_of)));
        for Shown { transform, .. } in copies {
            let (turning, first) = (Turning::of(transform), vertices.len());
            let wound = triangles.iter().flat_map(|&corners| turning.wound(corners));
            indices.extend(wound.map(|at| (first + at) as u32));
            let position = |&at: &usize| transform.point(all.positions[at]).map(|part| part as f32);
            vertices.extend(used.iter().map(position));
            if let Some(paint) = &paint {
                colors.extend(used.iter().map(|&at| paint.as_ref().map_or([1.0; 4], |it| it[at])));
            }
        }
        Ok(())
    })?;
    Triangles::with_colors(&vertices, &indices, &colors).map_err(|error| error.to_string())
}
