//! What a world file names in other files: the ground, meshes and placed instances.

use std::path::{Path, PathBuf};

use sward::{Ground, GroundDef, Mesh, Problem, Severity, Surface, Transform, limits};

use crate::document::{PerAxis, Table};
use crate::{Diagnostic, Error, HeightmapDef, check_csv_name, read_mesh_bounds, read_placed_csv};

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
    /// The problems that have a place in one of those.
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Assets<'_> {
    /// Either slash separates folders, so that a world made on Windows opens everywhere.
    fn path(&self, table: &Table<'_>, key: &'static str) -> Option<PathBuf> {
        Some(self.folder.join(table.get::<String>(key)?.replace('\\', "/")))
    }

    pub(super) fn ground(&mut self, table: &Table<'_>) -> Option<Ground> {
        let mut def = GroundDef::default();
        let spacing = table.get("spacing").map(|PerAxis(spacing)| spacing);
        def.spacing = spacing.unwrap_or(def.spacing);
        table.read("origin", &mut def.origin);
        def.surface = table.word("surface", &SURFACES).unwrap_or(def.surface);
        let height: Option<[f64; 2]> = table.get("height");

        let flat = |height| {
            let report = |error| {
                let sward::Error::Invalid(problems) = error else { return };
                for Problem { path, message, .. } in problems {
                    table.error(path.trim_start_matches("ground."), message);
                }
            };
            Ground::flat(def, height).map_err(report).ok()
        };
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

    pub(super) fn mesh(&mut self, name: &str, table: Option<&Table<'_>>) -> Mesh {
        let mut mesh = Mesh::from_size(name, [1.0; 3]);
        let Some(table) = table else { return mesh };
        if let Err(cause) = check_csv_name(name) {
            table.report(Severity::Warning, "", cause);
        }
        mesh.bounds = self.bounds(table).unwrap_or(mesh.bounds);
        table.read("description", &mut mesh.description);
        table.read("ground_points", &mut mesh.ground_points);
        table.read("sink", &mut mesh.sink);
        mesh.follow = super::follow::overrides(table);
        table.refuse_reserved(&["wind"]);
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

    fn bounds(&mut self, table: &Table<'_>) -> Option<[[f64; 3]; 2]> {
        if table.one_of(&["file", "size"], &["plant"])? == "size" {
            return Some(Mesh::from_size("", table.get("size")?).bounds);
        }
        let path = self.path(table, "file")?;
        let read =
            read_mesh_bounds(&path).map_err(|error| table.error("file", error.summary())).ok()?;
        for warning in read.warnings {
            table.report(Severity::Warning, "file", format!("{}: {warning}", path.display()));
        }
        self.files.extend(read.files);
        Some(read.bounds)
    }
}
