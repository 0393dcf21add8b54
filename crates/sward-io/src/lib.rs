//! Files for [`sward`]: world files, edit scripts and saves; heightmaps, masks, glTF and Unreal's
//! tables in; glTF, USD, CSV and heightmaps out.
//!
//! ```
//! let world = sward_io::WorldFile::built_in();
//! let region = sward::Region::Rect([1000.0, 1000.0, 1050.0, 1050.0]);
//! let digest = sward::Preview::new(&world.rules, &world.ground, region)?.digest();
//! println!("{digest}");
//! # Ok::<(), sward::Error>(())
//! ```
//!
//! A game starts its world from a file:
//!
//! ```no_run
//! let mut file = sward_io::WorldFile::load("world.toml")?;
//! let mut world = file.start(sward::WorldDef::default())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod built_in;
mod contents;
mod derive;
mod document;
mod export;
mod files;
mod heightmap;
mod image;
mod mask;
mod mesh;
mod placed_csv;
mod play;
mod unreal;
mod world_file;

pub use derive::{DerivedMask, FlowDef, SunDef};
pub use export::{Axes, Export, HeightmapFormat, write_heightmap};
pub use files::diagnostic::{Diagnostic, DiagnosticKind, Error};
pub use files::storage::Files;
pub use heightmap::{
    ByteOrder, CellUnit, Encoding, HeightRange, Heightmap, HeightmapDef, RowOrder, SampleType,
};
pub use mask::{Channel, read_mask};
pub use mesh::{
    MaterialChange, MeshDef, MeshFile, MeshFit, MeshWind, Pivot, Variant, WindColors, model_to_glb,
    parse_wind_profile, plant_to_glb,
};
pub use placed_csv::{PlacedCsv, read_placed_csv};
pub use play::save::{load_save, read_save_removals, read_save_summary};
#[cfg(not(target_family = "wasm"))]
pub use play::save::{write_save, write_snapshot};
pub use play::script::{Brush, Script, Step};
pub use unreal::{Imported, NormalBounds, TileSize, UnrealDef, import_unreal};
pub use world_file::{Look, OpeningView, WorldFile, WorldGround, world_schema};

// The rest is for the `sward` command, `sward-edit` and the plugins, which are released with this crate. No part of the promise.
#[doc(hidden)]
#[cfg(not(target_family = "wasm"))]
pub use files::replacing::replace_file;
#[doc(hidden)]
pub use {
    built_in::{Guessed, starter_files, to_two_digits},
    contents::Contents,
    document::did_you_mean,
    export::InstancesCsv,
    files::csv_name::check_csv_name,
    files::replacing::{check_replaceable, target_of},
    files::storage::plain as normalized_path,
    files::windows::{check_windows_output, is_device_name},
    heightmap::{SURFACES, survey::Survey},
    mesh::{MeshSummary, triangles_to_glb},
    unreal::DataTable,
    world_file::{Known, budget_from_millis},
};
