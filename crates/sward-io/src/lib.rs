//! Files for [`sward`]: world files, edit scripts, saves, PNG heightmaps and masks, glTF
//! meshes, and CSV.
//!
//! ```
//! let world = sward_io::WorldFile::built_in();
//! let region = sward::Region::Rect([1000.0, 1000.0, 1050.0, 1050.0]);
//! let digest = sward::Preview::new(&world.rules, &world.ground, region)?.digest();
//! println!("{digest}");
//! # Ok::<(), sward::Error>(())
//! ```

mod built_in;
mod csv;
mod diagnostic;
mod document;
mod file;
mod heightmap;
mod image;
mod mask;
mod mesh;
mod placed_csv;
mod save;
mod script;
mod wind_profile;
mod world_file;

pub use self::csv::{CSV_HEADER, append_csv_rows, append_placed_csv_rows, check_csv_name};
pub use built_in::starter_files;
pub use diagnostic::{Diagnostic, Error};
pub use heightmap::{HeightmapDef, read_heightmap};
pub use mask::{Channel, read_mask};
pub use mesh::{
    MeshBounds, MeshWind, WindColors, model_to_glb, read_mesh_bounds, read_mesh_wind, read_model,
};
pub use placed_csv::{PlacedCsv, read_placed_csv};
pub use save::{load_save, write_save};
pub use script::{Brush, Script, Step};
pub use world_file::{Look, OpeningView, WorldFile, budget_from_millis};
