//! What a world file names in other files: meshes and placed instances.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sward::{Mesh, Severity, Solid, Transform, limits};
use sward_plants::Species;

use super::looks::{self, Look};
use super::wind::{self, Profiles};
use crate::document::{NameOrNumber, Table};
use crate::files::storage::Storage;
use crate::mesh::{Imprint, is_gltf, read_placed_gltf};
use crate::{Diagnostic, Error, MeshDef, MeshFile, MeshWind, Pivot, check_csv_name, placed_csv};

const FILE_KEYS: [&str; 6] = ["node", "scale", "height", "pivot", "instancing", "wind_colors"];

pub(super) struct Assets<'a> {
    pub(super) folder: &'a Path,
    pub(super) storage: &'a Storage,
    /// Every file that was read.
    pub(super) files: Vec<PathBuf>,
    pub(super) looks: BTreeMap<String, Look>,
    /// Of the meshes that have a file, by name.
    pub(super) imprints: BTreeMap<String, Imprint>,
    /// The problems that have a place in another file.
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl<'a> Assets<'a> {
    pub(super) fn new(folder: &'a Path, storage: &'a Storage) -> Self {
        let (files, looks, imprints, diagnostics) = Default::default();
        Self { folder, storage, files, looks, imprints, diagnostics }
    }

    /// Either slash separates folders, so that a world made on Windows opens everywhere.
    pub(super) fn path(&self, table: &Table<'_>, key: &'static str) -> Option<PathBuf> {
        Some(self.folder.join(table.get::<String>(key)?.replace('\\', "/")))
    }

    /// Reports why a file could not be read at the key that names it, unless the causes have places
    /// of their own.
    pub(super) fn take<T>(
        &mut self,
        table: &Table<'_>,
        key: &str,
        path: &Path,
        read: Result<T, Error>,
    ) -> Option<T> {
        match read {
            Ok(value) => return Some(value),
            Err(error) if error.diagnostics[0].place.is_none() => table.quote(key, &error),
            Err(error) => self.diagnostics.extend(error.diagnostics),
        }
        self.files.push(path.to_owned());
        None
    }

    pub(super) fn mesh(
        &mut self,
        name: &str,
        table: Option<&Table<'_>>,
        profiles: &Profiles,
        has_wind: bool,
    ) -> Mesh {
        let mut mesh = Mesh::from_size(name, [1.0; 3]);
        let Some(table) = table else { return mesh };
        if let Err(cause) = check_csv_name(name) {
            table.report(Severity::Warning, "", cause);
        }
        mesh.wind = wind::of_mesh(table, profiles);
        let source = table.one_of(&["file", "plant", "size"]);
        if source.is_some_and(|source| source != "file") {
            table.refuse(&FILE_KEYS, "is for a mesh with a `file`");
        }
        let has_foot = table.get("foot").unwrap_or(true);
        match source {
            Some("plant") => {
                if let Some(species) = table.word("plant", Species::ALL) {
                    let own = mesh.wind.take();
                    mesh = species.mesh(name);
                    mesh.wind =
                        own.or_else(|| wind::as_in_the_world(profiles, mesh.wind.as_deref()?));
                    self.looks.insert(name.to_owned(), Look::Plant(species));
                }
            }
            Some("size") => {
                mesh.bounds =
                    table.get("size").map_or(mesh.bounds, |size| Mesh::from_size("", size).bounds)
            }
            Some(_) => _ = self.mesh_file(table, profiles, has_foot, &mut mesh),
            None => _ = FILE_KEYS.map(|key| table.has(key)),
        }
        if mesh.wind.is_some() && !has_wind && (source != Some("plant") || table.has("wind")) {
            table.report(
                Severity::Warning,
                "wind",
                "it has a wind profile, but the world has no [wind] section, so nothing sways",
            );
        }
        table.read("description", &mut mesh.description);
        table.read("ground_points", &mut mesh.ground_points);
        table.read("sink", &mut mesh.sink);
        if table.has("sink") || !has_foot {
            mesh.set_foot(None);
        }
        mesh.follow = super::follow::overrides(table);
        mesh.collider = table
            .table("collider", "a `collider`")
            .and_then(|table| collider(&table, &mesh))
            .or(mesh.collider);
        mesh
    }

    /// A group's instances, and whether their file gives them ids.
    pub(super) fn transforms(
        &mut self,
        table: &Table<'_>,
        mesh: &str,
    ) -> Option<(Vec<Transform>, bool)> {
        if !table.has("file") {
            table.error(
                "file",
                "a placed group needs `file`: a CSV with the columns x,y,z, or a glTF",
            );
        }
        let node = table.get("node").map(|NameOrNumber(name)| name);
        let path = self.path(table, "file")?;
        if is_gltf(&path) {
            let read =
                read_placed_gltf(self.storage, &path, node.as_deref(), self.imprints.get(mesh));
            let (read, files) = self.take(table, "file", &path, read)?;
            for warning in &read.warnings {
                table.report(Severity::Warning, "file", warning.summary());
            }
            self.files.extend(files);
            return Some((read.transforms, read.has_ids));
        }
        table.refuse(&["node"], "is for a glTF `file`");
        let read = self.take(table, "file", &path, placed_csv::read_in(self.storage, &path))?;
        self.diagnostics.extend(read.warnings);
        self.files.push(path);
        Some((read.transforms, read.has_ids))
    }

    /// Takes a mesh's box and foot from its file, and its wind profile too unless the table names one.
    fn mesh_file(
        &mut self,
        table: &Table<'_>,
        profiles: &Profiles,
        has_foot: bool,
        mesh: &mut Mesh,
    ) -> Option<()> {
        let (colors, node) =
            (looks::wind_colors(table), table.get("node").map(|NameOrNumber(name)| name));
        let (scale, height, pivot) =
            (table.get("scale"), table.get("height"), table.word("pivot", Pivot::ALL));
        let def = MeshDef { node, scale, height, pivot, instancing: table.get("instancing") };
        let path = self.path(table, "file")?;
        let problems = def.problems();
        problems.iter().for_each(|(key, cause)| table.error(key, cause));
        let opened = problems.is_empty().then(|| MeshFile::open_in(self.storage, &path, &def))?;
        let file = self.take(table, "file", &path, opened)?;
        file.warnings()
            .iter()
            .for_each(|warning| table.report(Severity::Warning, "file", warning.summary()));
        self.files.extend_from_slice(file.files());
        self.imprints.extend(Imprint::of(&file).map(|imprint| (mesh.name.clone(), imprint)));
        let look = Look::File { path: path.clone(), def, colors, fit: file.fit() };
        self.looks.insert(mesh.name.clone(), look);
        mesh.bounds = file.bounds();
        let is_all_written = table.has("sink") && table.has("collider");
        if let Some(stance) = (has_foot && !is_all_written).then(|| file.stance()).flatten() {
            mesh.set_foot(Some(stance.foot));
            mesh.collider = stance.trunk;
        }
        if !table.has("wind") {
            let named = |name: &str| {
                wind::named(profiles, name).map_err(|cause| Error::in_file(&path, cause))
            };
            mesh.wind = Some(match self.take(table, "file", &path, file.wind())?? {
                MeshWind::Named(name) => self.take(table, "file", &path, named(&name))?,
                MeshWind::Own(profile) => profile.into(),
            });
        }
        Some(())
    }
}

/// A trunk, or a box with the pivot at the center of its bottom.
fn collider(table: &Table<'_>, mesh: &Mesh) -> Option<Solid> {
    let height = table.get("height");
    if table.one_of(&["radius", "size"])? == "size" {
        table.refuse(&["height"], "is for a trunk, which has a `radius`");
        return Some(Solid::between(Mesh::from_size("", table.get("size")?).bounds));
    }
    if height.is_some_and(|height| !(0.0..=limits::MESH_REACH).contains(&height)) {
        table.error("height", format!("`height` must be from 0 to {}", limits::MESH_REACH));
        return None;
    }
    Some(Solid::trunk(table.get("radius")?, height.unwrap_or(mesh.bounds[1][1])))
}
