//! What a world file names in other files: the ground, meshes and placed instances.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sward::{Ground, GroundDef, Mesh, Severity, Solid, Surface, Transform, limits};
use sward_plants::Species;

use super::looks::{self, Look};
use super::wind::{self, Profiles};
use crate::document::{PerAxis, Table};
use crate::mesh::read_mesh;
use crate::{Diagnostic, Error, HeightmapDef, MeshWind, check_csv_name, read_placed_csv};

pub(crate) type HeightmapReader = fn(&Path, HeightmapDef) -> Result<Ground, Error>;

const SURFACES: [(&str, Surface); 4] = [
    ("triangles", Surface::Triangles),
    ("triangles-flipped", Surface::TrianglesFlipped),
    ("triangles-alternating", Surface::TrianglesAlternating),
    ("bilinear", Surface::Bilinear),
];

pub(super) struct Assets<'a> {
    pub(super) folder: &'a Path,
    pub(super) read_heightmap: HeightmapReader,
    /// Every file that was read.
    pub(super) files: Vec<PathBuf>,
    pub(super) looks: BTreeMap<String, Look>,
    /// The problems that have a place in one of those.
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Assets<'_> {
    /// Either slash separates folders, so that a world made on Windows opens everywhere.
    pub(super) fn path(&self, table: &Table<'_>, key: &'static str) -> Option<PathBuf> {
        Some(self.folder.join(table.get::<String>(key)?.replace('\\', "/")))
    }

    pub(super) fn ground(&mut self, table: &Table<'_>) -> Option<Ground> {
        let mut def = GroundDef::default();
        let spacing = table.get("spacing").map(|PerAxis(spacing)| spacing);
        def.spacing = spacing.unwrap_or(def.spacing);
        table.read("origin", &mut def.origin);
        def.surface = table.word("surface", &SURFACES).unwrap_or(def.surface);
        let height: Option<[f64; 2]> = table.get("height");

        let flat = |height| table.accept(Ground::flat(def, height), "ground.");
        if table.one_of(&["heightmap", "flat"], &["mesh"])? == "flat" {
            table.refuse(&["height"], "is for a heightmap; `flat` is itself the height");
            return flat(table.get("flat")?);
        }

        let def_is_valid = flat(0.0).is_some();
        if !table.has("spacing") {
            table.error(
                "heightmap",
                "a PNG does not say how far apart its samples are; set `spacing`",
            );
        }
        let most = limits::HEIGHT;
        let height_is_valid =
            height.is_none_or(|[low, high]| -most <= low && low <= high && high <= most);
        if !height_is_valid {
            table.error(
                "height",
                format!("`height` must have its lower end first, and lie within ±{most} m"),
            );
        }
        let path = self.path(table, "heightmap")?;
        // With a stand-in for what is wrong, the file can still be checked.
        let is_valid = def_is_valid && height_is_valid && height.is_some() == table.has("height");
        let stand_in = HeightmapDef { ground: GroundDef::default(), height: Some([0.0, 1.0]) };
        let def = if is_valid { HeightmapDef { ground: def, height } } else { stand_in };
        let ground = (self.read_heightmap)(&path, def);
        self.files.push(path);
        ground.map_err(|error| table.error("heightmap", error.summary())).ok().filter(|_| is_valid)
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
        let source = table.one_of(&["file", "plant", "size"], &[]);
        if source.is_some_and(|source| source != "file") {
            table.refuse(&["wind_colors"], "is for a mesh with a `file`");
        }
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
            Some(_) => self.mesh_file(table, profiles, &mut mesh),
            None => _ = table.has("wind_colors"),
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
        mesh.follow = super::follow::overrides(table);
        mesh.collider = table
            .table("collider", "a `collider`")
            .and_then(|table| collider(&table, &mesh))
            .or(mesh.collider);
        mesh
    }

    pub(super) fn transforms(&mut self, table: &Table<'_>) -> Option<Vec<Transform>> {
        if !table.has("file") {
            table.error("file", "a placed group needs `file`: a CSV with the columns x,y,z");
        }
        let path = self.path(table, "file")?;
        let read = read_placed_csv(&path);
        self.files.push(path);
        match read {
            Ok(read) => {
                self.diagnostics.extend(read.warnings);
                return Some(read.transforms);
            }
            Err(error) if error.diagnostics[0].place.is_none() => {
                table.error("file", error.summary())
            }
            Err(error) => self.diagnostics.extend(error.diagnostics),
        }
        None
    }

    /// Takes a mesh's box from its file, and its wind profile too unless the table names one.
    fn mesh_file(&mut self, table: &Table<'_>, profiles: &Profiles, mesh: &mut Mesh) {
        let colors = looks::wind_colors(table);
        let Some(path) = self.path(table, "file") else { return };
        self.looks.insert(mesh.name.clone(), Look::File { path: path.clone(), colors });
        let report = |severity, cause: String| {
            table.report(severity, "file", format!("{}: {cause}", path.display()))
        };
        let (read, carried) = match read_mesh(&path) {
            Ok(both) => both,
            Err(error) => return table.error("file", error.summary()),
        };
        read.warnings.into_iter().for_each(|warning| report(Severity::Warning, warning));
        self.files.extend(read.files);
        mesh.bounds = read.bounds;
        if !table.has("wind") {
            let profile = carried.transpose().map(|carried| match carried? {
                MeshWind::Named(name) => wind::named(profiles, &name),
                MeshWind::Own(profile) => Ok(profile.into()),
            });
            mesh.wind = profile
                .and_then(|profile| profile.map_err(|cause| report(Severity::Error, cause)).ok());
        }
    }
}

/// A trunk, or a box with the pivot at the center of its bottom.
fn collider(table: &Table<'_>, mesh: &Mesh) -> Option<Solid> {
    let height = table.get("height");
    if table.one_of(&["radius", "size"], &[])? == "size" {
        table.refuse(&["height"], "is for a trunk, which has a `radius`");
        return Some(Solid::between(Mesh::from_size("", table.get("size")?).bounds));
    }
    if height.is_some_and(|height| !(0.0..=limits::MESH_REACH).contains(&height)) {
        table.error("height", format!("`height` must be from 0 to {}", limits::MESH_REACH));
        return None;
    }
    Some(Solid::trunk(table.get("radius")?, height.unwrap_or(mesh.bounds[1][1])))
}
