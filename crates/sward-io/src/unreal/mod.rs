//! Turns the DataTables of Unreal's HexaSpawner plugin into a world file.

mod fields;
mod mesh_folder;
mod rows;
mod table;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use fields::{Field, Fields, Place, Problems, asset_name};
use mesh_folder::MeshFolder;
use rows::{Keys, Lines};
use sward::Severity;
pub use table::DataTable;
use table::Kind;

use crate::document::nearest;
use crate::writing::{key, path_from, quoted};
use crate::{Diagnostic, Error, WorldFile};

const OPENING: &str = "\
# Converted from Unreal's DataTables, to meters and degrees. Unreal's Y is Z here.

format = 1
seed = 1

[ground]
flat = 0   # The tables hold no ground. Put a `heightmap` or a `mesh` in its place.
";

crate::choices! {
    /// What a hexagon's `tileSize` measures.
    TileSize {
        /// From its center to a corner.
        Radius = "radius",
        /// From its center to the next one's.
        Spacing = "spacing",
    }
    /// What `zMinNornal` and `zMaxNornal` hold.
    NormalBounds {
        /// As the plugin documents them: 0.5 is 45°.
        Angle = "angle",
        /// The normal's Z: 0.5 is 60°.
        Cosine = "cosine",
    }
}

/// What the tables leave open.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnrealDef {
    /// The spawner's row, where there are several: its name, or `TABLE.ROW`.
    pub row: Option<String>,
    /// A folder with glTF files that are named after the meshes. Without one, they are boxes.
    pub meshes: Option<PathBuf>,
    /// Default: `Radius`.
    pub tile_size: TileSize,
    /// Default: `Angle`.
    pub normal: NormalBounds,
}

impl Default for UnrealDef {
    fn default() -> Self {
        Self { row: None, meshes: None, tile_size: TileSize::Radius, normal: NormalBounds::Angle }
    }
}

/// A world file that has been made of tables.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// Its text, which is valid.
    pub text: String,
    /// What that reads as. Its warnings name the tables' rows and fields, and its files include them.
    pub world: WorldFile,
}

/// Converts the HexaSpawner plugin's tables, in any order, for a world file that will be at `world`.
/// An error holds every problem, each with its table, row and field.
pub fn import_unreal(
    tables: &[impl AsRef<Path>],
    def: &UnrealDef,
    world: impl AsRef<Path>,
) -> Result<Imported, Error> {
    let (world, problems) = (world.as_ref(), Problems::default());
    let mut paths = Vec::from_iter(tables.iter().map(|path| path.as_ref().to_owned()));
    paths.sort();
    paths.dedup();
    let read = paths.iter().filter_map(|path| {
        DataTable::read(path).map_err(|error| problems.borrow_mut().extend(error.diagnostics)).ok()
    });
    let tables: Vec<_> = read.collect();
    let folder = def.meshes.as_deref().map(MeshFolder::list).transpose()?;
    let mut import = Import {
        def,
        world,
        folder,
        problems: &problems,
        tables: BTreeMap::new(),
        meshes: Vec::new(),
        mesh_names: BTreeMap::new(),
    };
    import.index(&tables);
    let is_sound = || problems.borrow().iter().all(|problem| problem.severity != Severity::Error);
    let made = is_sound()
        .then(|| import.sections())
        .filter(|_| is_sound())
        .and_then(|sections| import.check(sections));

    let (is_sound, mut diagnostics) = (is_sound(), problems.take());
    diagnostics.sort_by(|a, b| (&a.file, a.place).cmp(&(&b.file, b.place)));
    let (text, mut world) =
        made.filter(|_| is_sound).ok_or_else(|| Error { diagnostics: diagnostics.clone() })?;
    world.warnings = diagnostics;
    world.files.extend(paths);
    Ok(Imported { text, world })
}

/// One of the plugin's tables, with its rows by their names in lower case.
struct Indexed<'a> {
    table: &'a DataTable,
    kind: Option<Kind>,
    rows: BTreeMap<String, Place<'a>>,
}

struct Import<'a> {
    def: &'a UnrealDef,
    world: &'a Path,
    folder: Option<MeshFolder>,
    problems: &'a Problems,
    /// By their names in lower case.
    tables: BTreeMap<String, Indexed<'a>>,
    meshes: Vec<Lines<'a>>,
    /// For each mesh's row so far, by its table and its own name.
    mesh_names: BTreeMap<(String, String), String>,
}

impl<'a> Import<'a> {
    fn report(&self, severity: Severity, file: &Path, cause: impl std::fmt::Display) {
        self.problems.borrow_mut().push(Diagnostic::in_file(severity, file, cause));
    }

    fn index(&mut self, tables: &'a [DataTable]) {
        let has_own = tables.iter().any(|table| table.kind().is_some());
        for table in tables {
            let (kind, mut rows) = (table.kind(), BTreeMap::new());
            if kind.is_none() {
                let (count, fields) = (table.rows.len(), table.fields());
                let fields =
                    Vec::from_iter(fields.iter().take(8).map(|field| format!("{field:?}")))
                        .join(", ");
                let cause = format!(
                    "is not one of the HexaSpawner plugin's tables: its {count} rows have the fields {fields}"
                );
                self.report(
                    if has_own { Severity::Warning } else { Severity::Error },
                    &table.path,
                    cause,
                );
            }
            for row in table.rows.iter().filter(|_| kind.is_some()) {
                let place = Place { table, row, field: String::new(), problems: self.problems };
                if place.row_name().is_empty() {
                    place.report(Severity::Error, "it has no `Name`");
                } else if let Some(twin) =
                    rows.insert(place.row_name().to_lowercase(), place.clone())
                {
                    place.report(
                        Severity::Error,
                        format_args!("the row at line {} has the same name", twin.row.line),
                    );
                }
            }
            if let Some(twin) =
                self.tables.insert(table.name().to_lowercase(), Indexed { table, kind, rows })
            {
                self.report(
                    Severity::Error,
                    &table.path,
                    format_args!(
                        "has the same name as {}, so handles could mean either",
                        twin.table.path.display()
                    ),
                );
            }
        }
    }

    fn rows_of(&self, kind: Kind) -> Vec<Place<'a>> {
        let tables = self.tables.values().filter(|indexed| indexed.kind == Some(kind));
        let mut rows = Vec::from_iter(tables.flat_map(|indexed| indexed.rows.values().cloned()));
        rows.sort_by_key(|place| (place.table.name(), place.row.line));
        rows
    }

    /// A row's name in the world: with its table's, if another table of its kind has that row too.
    fn name_of(&self, place: &Place<'_>, kind: Kind) -> String {
        let (name, tables) = (place.row_name(), self.tables.values());
        match tables
            .filter(|other| {
                other.kind == Some(kind) && other.rows.contains_key(&name.to_lowercase())
            })
            .count()
        {
            1 => name.to_owned(),
            _ => format!("{}.{name}", place.table.name()),
        }
    }

    /// The row that a handle names.
    fn follow(&self, handle: &Field<'a>, kind: Kind) -> Option<Place<'a>> {
        let members = handle.members()?;
        let (path, row) = (
            members.text("DataTable").unwrap_or_default(),
            members.text("RowName").unwrap_or_default(),
        );
        let Some(name) = asset_name(&path) else {
            return handle.place.refuse("its handle names no table");
        };
        let Some(Indexed { kind: found, rows, .. }) = self.tables.get(&name.to_lowercase()) else {
            return handle.place.refuse(format_args!(
                "it names row {row:?} of the table {name}, but no file named {name} was given"
            ));
        };
        if *found != Some(kind) {
            return handle.place.refuse(format_args!(
                "it names the table {name}, which is not a {} table",
                kind.word()
            ));
        }
        rows.get(&row.trim().to_lowercase()).cloned().or_else(|| {
            let hint = nearest(&row, rows.keys().map(String::as_str))
                .map_or("", |near| rows[near].row_name());
            handle.place.refuse(format_args!(
                "it names row {row:?}, which {name} does not have; the nearest is {hint:?}"
            ))
        })
    }

    /// The layers' rows of the spawner that is meant.
    fn layers(&self) -> Vec<Place<'a>> {
        let (spawners, wanted) =
            (self.rows_of(Kind::Spawner), self.def.row.as_ref().map(|row| row.to_lowercase()));
        let is_meant = |place: &&Place<'_>| {
            let names = [
                place.row_name().to_owned(),
                format!("{}.{}", place.table.name(), place.row_name()),
            ];
            wanted
                .as_ref()
                .is_none_or(|wanted| names.iter().any(|name| name.to_lowercase() == *wanted))
        };
        let &[spawner] = &Vec::from_iter(spawners.iter().filter(is_meant))[..] else {
            let (layers, names) = (
                self.rows_of(Kind::Layer),
                spawners.iter().map(|place| format!("{:?}", self.name_of(place, Kind::Spawner))),
            );
            match (spawners.first(), layers.first().filter(|_| wanted.is_none())) {
                (Some(first), _) => {
                    let cause = format!(
                        "the spawners are {}; pick one with --row",
                        Vec::from_iter(names).join(", ")
                    );
                    self.report(Severity::Error, &first.table.path, cause);
                }
                (None, Some(first)) => {
                    self.report(
                        Severity::Warning,
                        &first.table.path,
                        "no spawner table was given, so every layer is taken",
                    );
                    return layers;
                }
                (None, None) => self.report(
                    Severity::Error,
                    self.world,
                    "none of the tables is a spawner, with `hexaMakerRHArray`",
                ),
            }
            return Vec::new();
        };
        let (row, mut seen) = (Fields::of_row(spawner.clone()), BTreeSet::new());
        row.get("description");
        let handles = row.get("hexaMakerRHArray").map(|field| field.items()).unwrap_or_default();
        let once = |handle: &Field<'a>| {
            let layer = self.follow(handle, Kind::Layer)?;
            let is_new = seen.insert(self.name_of(&layer, Kind::Layer));
            is_new.then_some(layer).or_else(|| {
                handle
                    .place
                    .report(Severity::Warning, "it names a layer again, which is taken once");
                None
            })
        };
        handles.iter().filter_map(once).collect()
    }

    /// The key that gives a mesh its shape.
    fn shape(&self, row: &Fields<'a>) -> String {
        let (place, path) = (row.place.inner("mesh"), row.text("mesh").unwrap_or_default());
        let why = match (asset_name(&path), &self.folder) {
            (None, _) => "it names no mesh".to_owned(),
            (Some(asset), None) => format!("no folder was given with --meshes to find {asset} in"),
            (Some(asset), Some(folder)) => match folder.find(asset)[..] {
                [] => format!("the folder of meshes has no {asset}.glb or {asset}.gltf"),
                [file] => match path_from(self.world, file) {
                    Ok(path) => return format!("file = {path}"),
                    Err(cause) => {
                        return place
                            .refuse(format_args!("{} {cause}", file.display()))
                            .unwrap_or_default();
                    }
                },
                [one, other, ..] => {
                    return place
                        .refuse(format_args!(
                            "{asset} could be {} or {}; keep one",
                            one.display(),
                            other.display()
                        ))
                        .unwrap_or_default();
                }
            },
        };
        place.report(Severity::Warning, format_args!("{why}, so a placeholder box stands in"));
        format!(
            "size = [1, 1, 1]   # A placeholder for {}. Put a `file` in its place.",
            quoted(asset_name(&path).unwrap_or("None"))
        )
    }

    /// Converts a mesh's row the first time, and gives its name.
    fn mesh(&mut self, place: Place<'a>) -> String {
        let id = (place.table.name(), place.row_name().to_owned());
        if !self.mesh_names.contains_key(&id) {
            let (name, row) = (self.name_of(&place, Kind::Mesh), Fields::of_row(place.clone()));
            let lines = vec![
                (format!("[meshes.{}]", key(&name)), place.clone()),
                (self.shape(&row), place.inner("mesh")),
            ];
            let mut keys = Keys { row, lines };
            keys.mesh();
            self.meshes.push(keys.lines);
            self.mesh_names.insert(id.clone(), name);
        }
        self.mesh_names[&id].clone()
    }

    fn layer(&mut self, place: Place<'a>) -> Lines<'a> {
        let mut keys = Keys {
            row: Fields::of_row(place.clone()),
            lines: vec![("[[layers]]".to_owned(), place.clone())],
        };
        keys.set("name", "", Some(quoted(&self.name_of(&place, Kind::Layer))));
        keys.layer(self.def);
        keys.set("meshes", "meshProbaRHArray", Some("["));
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
            if let Some(mesh) = handle.and_then(|handle| self.follow(&handle, Kind::Mesh)) {
                keys.lines.push((
                    format!(
                        "  {{ mesh = {}, range = {} }},",
                        quoted(&self.mesh(mesh)),
                        rows::range(ends)
                    ),
                    item.place,
                ));
            }
        }
        if keys.row.flag("enable") == Some(false)
            && keys.lines.last().is_some_and(|(line, _)| line.ends_with('['))
        {
            place.report(Severity::Warning, "it is disabled and has no meshes, so it is left out");
            return Vec::new();
        }
        keys.lines.push(("]".to_owned(), place));
        keys.lines
    }

    fn sections(&mut self) -> Vec<Lines<'a>> {
        let layers = Vec::from_iter(self.layers().into_iter().map(|layer| self.layer(layer)));
        std::mem::take(&mut self.meshes).into_iter().chain(layers).collect()
    }

    /// Reads the world back, and reports each of its problems at the field that its line comes from.
    fn check(&self, sections: Vec<Lines<'a>>) -> Option<(String, WorldFile)> {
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
                None => self.report(problem.severity, self.world, &problem.message),
            }
        }
        Some((text, read.ok()?))
    }
}
