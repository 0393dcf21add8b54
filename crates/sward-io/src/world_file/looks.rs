//! What a world file says of how it looks, which has no say in what stands where.

use std::collections::BTreeSet;
use std::path::PathBuf;

use sward::{Severity, limits};
use sward_plants::{Model, Species};

use super::WorldFile;
use super::shaping::CHANNELS;
use crate::document::Table;
use crate::{Diagnostic, Error, MeshDef, MeshFile, MeshFit, WindColors};

/// Where a mesh's triangles come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Look {
    /// A built-in plant.
    Plant(Species),
    /// A glTF file.
    #[non_exhaustive]
    File {
        /// Where it is.
        path: PathBuf,
        /// Which part of it, and how large.
        def: MeshDef,
        /// The wind data in its vertex colors.
        colors: WindColors,
        /// The scale and the pivot that `def` comes to.
        fit: MeshFit,
    },
}

/// Where a picture of the world is taken from, as far as the file says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OpeningView {
    /// Where the camera is, and what it looks at.
    pub camera: Option<[[f64; 3]; 2]>,
    /// The sun's direction from +Z toward +X, and its angle above the level.
    pub sun: Option<[f64; 2]>,
}

impl WorldFile {
    /// What a mesh looks like, with its wind data. A mesh that has only a `size` is a plain box.
    /// `None` if there is no such mesh.
    pub fn model(&self, mesh: &str) -> Option<Result<Model, Error>> {
        let (index, mesh) =
            self.rules.meshes.iter().enumerate().find(|(_, known)| known.name == mesh)?;
        Some(match self.looks.get(&mesh.name) {
            Some(Look::Plant(species)) => Ok(species.model(self.rules.seed)),
            Some(Look::File { path, def, colors, .. }) => {
                MeshFile::open_in(&self.storage, path, def)
                    .and_then(|file| file.model(&mesh.wind.clone().unwrap_or_default(), *colors))
            }
            None => {
                let color =
                    [[0.1, 0.2, 0.05], [0.25, 0.24, 0.22], [0.22, 0.26, 0.05], [0.05, 0.14, 0.08]]
                        [index % 4];
                Ok(Model::from_box(
                    mesh.bounds.map(|corner| corner.map(|meters| meters as f32)),
                    color,
                ))
            }
        })
    }

    /// Reads every mesh's file as [`model`](Self::model) would, textures and all, and gives the
    /// warnings. It fails with the fault of each mesh that a layer or a placed group names. That of
    /// another mesh is a warning, since only a game can plant it.
    pub fn check_models(&self) -> Result<Vec<Diagnostic>, Error> {
        let in_layers = self.rules.layers.iter().flat_map(|layer| &layer.meshes);
        let in_groups = self.placed.iter().map(|group| &group.mesh);
        let used = BTreeSet::from_iter(in_layers.map(|choice| &choice.mesh).chain(in_groups));
        let mut diagnostics = Vec::new();
        for mesh in &self.rules.meshes {
            let Some(Look::File { path, def, colors, .. }) = self.looks.get(&mesh.name) else {
                continue;
            };
            let read = MeshFile::open_in(&self.storage, path, def).and_then(|file| {
                file.model(&mesh.wind.clone().unwrap_or_default(), *colors)?;
                Ok(Vec::from_iter(file.doubt_about(*colors)))
            });
            for mut diagnostic in read.unwrap_or_else(|error| error.diagnostics) {
                diagnostic.message = format!("as the mesh {:?}: {}", mesh.name, diagnostic.message);
                if !used.contains(&mesh.name) {
                    diagnostic.severity = Severity::Warning;
                }
                diagnostics.push(diagnostic);
            }
        }
        match diagnostics.iter().any(|one| one.severity == Severity::Error) {
            true => Err(Error { diagnostics }),
            false => Ok(diagnostics),
        }
    }
}

pub(super) fn wind_colors(mesh: &Table<'_>) -> WindColors {
    let Some(table) = mesh.table("wind_colors", "a mesh's `wind_colors`") else {
        return WindColors::default();
    };
    let [branch1, branch2, phase, ripple] =
        ["branch1", "branch2", "phase", "ripple"].map(|key| table.word(key, &CHANNELS));
    WindColors { branch1, branch2, phase, ripple, set: table.get("set") }
}

pub(super) fn view(root: &Table<'_>) -> OpeningView {
    let Some(table) = root.table("view", "[view]") else { return OpeningView::default() };
    let has_camera = table.has("camera") | table.has("look_at");
    let [camera, look_at] = ["camera", "look_at"].map(|key| {
        let (point, most): ([f64; 3], _) =
            (has_camera.then(|| table.require(key))??, limits::COORDINATE);
        if !point.iter().all(|meters| meters.abs() <= most) {
            table.error(key, format!("`{key}` must be within {most} m of zero"));
        }
        Some(point)
    });
    if camera.is_some() && camera == look_at {
        table.error("look_at", "`look_at` is where the camera is");
    }
    let sun = table.get::<[f64; 2]>("sun");
    if sun.is_some_and(|[around, above]| !(around.abs() <= 360.0 && above.abs() <= 90.0)) {
        table.error("sun", "`sun` is a direction within ±360°, and a height within ±90°");
    }
    OpeningView { camera: camera.zip(look_at).map(Into::into), sun }
}
