//! Writes the world file's text for a spawner, with the layers and meshes that it names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sward::Severity;

use super::UnrealDef;
use super::fields::{Field, Fields, Place, asset_name};
use super::index::Index;
use super::mesh_folder::MeshFolder;
use super::rows::{self, Keys, Lines};
use super::table::Kind;
use crate::WorldFile;
use crate::document::spelling::{key, path_from, quoted};

const OPENING: &str = "\
# Converted from Unreal's DataTables, to meters and degrees. Unreal's Y is Z here.

format = 1
seed = 1

[ground]
flat = 0   # The tables hold no ground. Put a `heightmap` or a `mesh` in its place.
";

pub(super) struct Conversion<'a> {
    def: &'a UnrealDef,
    world: &'a Path,
    folder: Option<MeshFolder>,
    index: Index<'a>,
    meshes: Vec<Lines<'a>>,
    /// For each mesh's row so far, by its table and its own name.
    mesh_names: BTreeMap<(String, String), String>,
}

impl<'a> Conversion<'a> {
    pub(super) fn new(
        def: &'a UnrealDef,
        world: &'a Path,
        folder: Option<MeshFolder>,
        index: Index<'a>,
    ) -> Self {
        Self { def, world, folder, index, meshes: Vec::new(), mesh_names: BTreeMap::new() }
    }

    /// The layers' rows of the spawner that is meant.
    fn layers(&self) -> Vec<Place<'a>> {
        let spawners = self.index.rows_of(Kind::Spawner);
        let wanted = self.def.row.as_ref().map(|row| row.to_lowercase());
        let is_meant = |place: &&Place<'_>| {
            let names = [place.row_name(), &format!("{}.{}", place.table.name(), place.row_name())];
            wanted.as_ref().is_none_or(|row| names.iter().any(|name| name.to_lowercase() == *row))
        };
        let &[spawner] = &Vec::from_iter(spawners.iter().filter(is_meant))[..] else {
            let layers = self.index.rows_of(Kind::Layer);
            match (spawners.first(), layers.first().filter(|_| wanted.is_none())) {
                (Some(first), _) => {
                    let name = |place| format!("{:?}", self.index.name_of(place, Kind::Spawner));
                    let names = Vec::from_iter(spawners.iter().map(name)).join(", ");
                    let cause = format!("the spawners are {names}; pick one with --row");
                    self.index.report(Severity::Error, &first.table.path, cause);
                }
                (None, Some(first)) => {
                    let cause = "no spawner table was given, so every layer is taken";
                    self.index.report(Severity::Warning, &first.table.path, cause);
                    return layers;
                }
                (None, None) => {
                    let cause = "none of the tables is a spawner, with `hexaMakerRHArray`";
                    self.index.report(Severity::Error, self.world, cause);
                }
            }
            return Vec::new();
        };
        let (row, mut seen) = (Fields::of_row(spawner.clone()), BTreeSet::new());
        row.get("description");
        let handles = row.get("hexaMakerRHArray").map(|field| field.items()).unwrap_or_default();
        let once = |handle: &Field<'a>| {
            let layer = self.index.follow(handle, Kind::Layer)?;
            let is_new = seen.insert(self.index.name_of(&layer, Kind::Layer));
            if !is_new {
                let cause = "it names a layer again, which is taken once";
                handle.place.report(Severity::Warning, cause);
            }
            is_new.then_some(layer)
        };
        handles.iter().filter_map(once).collect()
    }

    /// The lines that give a mesh its shape.
    fn shape(&self, row: &Fields<'a>) -> Vec<String> {
        let (place, path) = (row.place.inner("mesh"), row.text("mesh").unwrap_or_default());
        let refuse = |cause: String| place.refuse(cause).unwrap_or_default();
        let why = match (asset_name(&path), &self.folder) {
            (None, _) => "it names no mesh".to_owned(),
            (Some(asset), None) => format!("no folder was given with --meshes to find {asset} in"),
            (Some(asset), Some(folder)) => match folder.find(asset)[..] {
                [] => format!("the folder of meshes has no {asset}.glb or {asset}.gltf"),
                [file] => match path_from(self.world, file) {
                    // The plugin knows a mesh only by its box.
                    Ok(path) => return vec![format!("file = {path}"), "foot = false".to_owned()],
                    Err(cause) => return refuse(format!("{} {cause}", file.display())),
                },
                [one, other, ..] => {
                    let [one, other] = [one, other].map(|file| file.display());
                    return refuse(format!("{asset} could be {one} or {other}; keep one"));
                }
            },
        };
        place.report(Severity::Warning, format_args!("{why}, so a placeholder box stands in"));
        let asset = quoted(asset_name(&path).unwrap_or("None"));
        vec![format!("size = [1, 1, 1]   # A placeholder for {asset}. Put a `file` in its place.")]
    }

    /// Converts a mesh's row the first time, and gives its name.
    fn mesh(&mut self, place: Place<'a>) -> String {
        let id = (place.table.name(), place.row_name().to_owned());
        if !self.mesh_names.contains_key(&id) {
            let (name, row) =
                (self.index.name_of(&place, Kind::Mesh), Fields::of_row(place.clone()));
            let shape = self.shape(&row);
            let mut lines = vec![(format!("[meshes.{}]", key(&name)), place.clone())];
            lines.extend(shape.into_iter().map(|key| (key, place.inner("mesh"))));
            let mut keys = Keys { row, lines };
            keys.mesh();
            self.meshes.push(keys.lines);
            self.mesh_names.insert(id.clone(), name);
        }
        self.mesh_names[&id].clone()
    }

    fn layer(&mut self, place: Place<'a>) -> Lines<'a> {
        let lines = vec![("[[layers]]".to_owned(), place.clone())];
        let mut keys = Keys { row: Fields::of_row(place.clone()), lines };
        keys.set("name", "", Some(quoted(&self.index.name_of(&place, Kind::Layer))));
        keys.layer(self.def);
        keys.set("meshes", "meshProbaRHArray", Some("["));
        let lines_without_meshes = keys.lines.len();
        for item in keys.row.get("meshProbaRHArray").map(|field| field.items()).unwrap_or_default()
        {
            let Some(choice) = item.members() else { continue };
            let ends = [
                choice.number("meshSelectLowerBound").unwrap_or(0.0),
                choice.number("meshSelectUpperBound").unwrap_or(2.0),
            ];
            let handle = choice
                .get("meshProbaRHArray")
                .or_else(|| item.place.refuse("it has no handle to a mesh"));
            if let Some(mesh) = handle.and_then(|handle| self.index.follow(&handle, Kind::Mesh)) {
                let (mesh, range) = (quoted(&self.mesh(mesh)), rows::range(ends));
                keys.lines.push((format!("  {{ mesh = {mesh}, range = {range} }},"), item.place));
            }
        }
        if keys.row.flag("enable") == Some(false) && keys.lines.len() == lines_without_meshes {
            place.report(Severity::Warning, "it is disabled and has no meshes, so it is left out");
            return Vec::new();
        }
        keys.lines.push(("]".to_owned(), place));
        keys.lines
    }

    pub(super) fn sections(&mut self) -> Vec<Lines<'a>> {
        let layers = Vec::from_iter(self.layers().into_iter().map(|layer| self.layer(layer)));
        std::mem::take(&mut self.meshes).into_iter().chain(layers).collect()
    }

    /// Reads the world back, and reports each of its problems at the field that its line comes from.
    pub(super) fn check(&self, sections: Vec<Lines<'a>>) -> Option<(String, WorldFile)> {
        let (mut text, mut origins) = (OPENING.to_owned(), vec![None; OPENING.lines().count()]);
        for section in sections {
            origins.push(None);
            text.push('\n');
            for (line, place) in section {
                origins.push(Some(place));
                text.extend([&line, "\n"]);
            }
        }
        let read = WorldFile::parse(&text, self.world);
        for problem in
            read.as_ref().map_or_else(|error| &error.diagnostics, |world| &world.warnings)
        {
            match problem.place.and_then(|(line, _)| origins.get(line - 1)?.as_ref()) {
                // That the zones are missing has been said.
                Some(place)
                    if problem.severity == Severity::Warning
                        && ["roomType", "onlyForRoomTag"].contains(&&*place.field) => {}
                Some(place) => place.report(problem.severity, &problem.message),
                None => self.index.report(problem.severity, self.world, &problem.message),
            }
        }
        Some((text, read.ok()?))
    }
}
