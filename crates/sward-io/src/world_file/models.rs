//! Loads the triangles and textures of a world's meshes.

use std::collections::BTreeSet;

use sward::{Mesh, Severity, Triangles};
use sward_plants::{GroundLook, Model, Texture};

use super::surface_entries::SurfaceSource;
use super::{Look, WorldFile};
use crate::mesh::{LevelFile, Library, Textures};
use crate::{Diagnostic, Error};

impl WorldFile {
    /// Loads or generates a mesh's triangles, materials and wind data. A mesh that has only a `size`
    /// becomes a plain box. It returns `None` if no mesh has this name.
    pub fn model(&self, mesh: &str) -> Option<Result<Model, Error>> {
        let (index, mesh) =
            self.rules.meshes.iter().enumerate().find(|(_, known)| known.name == mesh)?;
        Some(match self.looks.get(&mesh.name) {
            Some(Look::Plant(species)) => Ok(species.model(self.rules.seed)),
            Some(Look::File { .. }) => self.read_model(mesh)?.map(|(model, _)| model),
            None => {
                let colors =
                    [[0.1, 0.2, 0.05], [0.25, 0.24, 0.22], [0.22, 0.26, 0.05], [0.05, 0.14, 0.08]];
                let bounds = mesh.bounds.map(|corner| corner.map(|meters| meters as f32));
                Ok(Model::from_box(bounds, colors[index % 4]))
            }
        })
    }

    /// With its warnings, if the mesh has files.
    fn read_model(&self, mesh: &Mesh) -> Option<Result<(Model, Vec<Diagnostic>), Error>> {
        let look = self.looks.get(&mesh.name).filter(|_| cfg!(feature = "decoders"))?;
        let Look::File { variants, materials, colors, .. } = look else { return None };
        let profile = mesh.wind.clone().unwrap_or_default();
        Some(Library::new(&self.storage).model(variants, materials, (&profile, *colors)))
    }

    /// Loads the images of the `[ground_look]` section, if there is one.
    pub fn ground_look(&self) -> Result<Option<GroundLook>, Error> {
        let Some(images) = &self.ground_images else { return Ok(None) };
        let (mut look, mut textures) = (GroundLook::default(), Textures::default());
        let mut open = |path: &std::path::PathBuf| textures.open(&self.storage, path);
        (look.rect, look.color_map) =
            (images.rect, images.color_map.as_ref().map(&mut open).transpose()?);
        look.splat_map = images.splat_map.as_ref().map(&mut open).transpose()?.map(|map| {
            // An image that was saved with no alpha reads as opaque, which is no wish for the fourth.
            let unweighted =
                map.pixels().iter().map(|&[red, green, blue, _]| [red, green, blue, 0]);
            let has_alpha = map.pixels().iter().any(|pixel| pixel[3] < 255);
            let unweighted =
                (!has_alpha).then(|| Texture::new(map.size(), unweighted.collect()).ok());
            unweighted.flatten().map_or(map, Into::into)
        });
        for (path, meters) in &images.textures {
            look.textures.push((open(path)?, *meters));
        }
        Ok(Some(look))
    }

    /// Loads the materials of each shape that the surfaces take from a `file`. A model is in the same
    /// space as its triangles. The surface of a placed instance has none, since its group is drawn.
    pub fn surface_models(&self) -> impl Iterator<Item = Result<(&Triangles, Model), Error>> {
        let mut seen = BTreeSet::new();
        self.surface_entries.iter().filter_map(move |entry| {
            let SurfaceSource::File(path, node) = &entry.source else { return None };
            let triangles = &entry.surface.triangles;
            let read = || LevelFile::open(&self.storage, path, node.as_deref())?.model();
            seen.insert(triangles.identity()).then(|| Ok((triangles, read()?)))
        })
    }

    /// Reads every mesh's file as [`model`](Self::model) would, including its textures and the ground's, and
    /// returns the warnings. A broken mesh is an error if a layer, a row or a group uses it. Otherwise
    /// it is a warning, since only the game's code can plant that mesh.
    pub fn check_models(&self) -> Result<Vec<Diagnostic>, Error> {
        let in_layers = self.rules.layers.iter().flat_map(|layer| &layer.meshes);
        let choices = in_layers.chain(self.rules.rows.iter().flat_map(|row| &row.meshes));
        let in_groups = self.placed.iter().map(|group| &group.mesh);
        let used = BTreeSet::from_iter(choices.map(|choice| &choice.mesh).chain(in_groups));
        let mut diagnostics = Vec::new();
        for mesh in &self.rules.meshes {
            let Some(read) = self.read_model(mesh) else { continue };
            for mut diagnostic in read.map_or_else(|error| error.diagnostics, |(_, all)| all) {
                diagnostic.message = format!("as the mesh {:?}: {}", mesh.name, diagnostic.message);
                if !used.contains(&mesh.name) {
                    diagnostic.severity = Severity::Warning;
                }
                diagnostics.push(diagnostic);
            }
        }
        diagnostics
            .extend(self.ground_look().err().into_iter().flat_map(|error| error.diagnostics));
        // What grows on a surface does not depend on its materials.
        for mut error in self.surface_models().filter_map(Result::err) {
            error.diagnostics.iter_mut().for_each(|one| one.severity = Severity::Warning);
            diagnostics.extend(error.diagnostics);
        }
        match diagnostics.iter().any(|one| one.severity == Severity::Error) {
            true => Err(Error { diagnostics }),
            false => Ok(diagnostics),
        }
    }
}
