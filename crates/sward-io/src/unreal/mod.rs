//! Turns the DataTables of Unreal's HexaSpawner plugin into a world file.

mod conversion;
mod def;
mod fields;
mod index;
mod mesh_folder;
mod rows;
mod table;
mod text;

use std::path::Path;

use conversion::Conversion;
pub use def::{NormalBounds, TileSize, UnrealDef};
use fields::Problems;
use index::Index;
use mesh_folder::MeshFolder;
use sward::Severity;
pub use table::DataTable;

use crate::{Error, WorldFile};

/// The result of an import.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The text of the new world file. It is known to load.
    pub text: String,
    /// The world that the text loads as. Its warnings point to the tables' rows and fields, and its
    /// `files` include the tables.
    pub world: WorldFile,
}

/// Converts the HexaSpawner plugin's tables, given in any order. `world` is the path where the
/// world file will be written, so that it can name the meshes' files. An error lists every problem,
/// each with its table, row and field.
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
    let mut conversion = Conversion::new(def, world, folder, Index::of(&tables, &problems));
    let is_sound = || problems.borrow().iter().all(|problem| problem.severity != Severity::Error);
    let sections = is_sound().then(|| conversion.sections()).filter(|_| is_sound());
    let made = sections.and_then(|sections| conversion.check(sections));

    let (is_sound, mut diagnostics) = (is_sound(), problems.take());
    diagnostics.sort_by(|a, b| (&a.file, a.place).cmp(&(&b.file, b.place)));
    let (text, mut world) =
        made.filter(|_| is_sound).ok_or_else(|| Error { diagnostics: diagnostics.clone() })?;
    world.warnings = diagnostics;
    world.files.extend(paths);
    Ok(Imported { text, world })
}
