//! Files for [`sward`]: world files, PNG heightmaps, the bounds of glTF meshes, and CSV.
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
mod file;
mod heightmap;
mod mesh;
mod world_file;

pub use built_in::starter_files;
pub use csv::{CSV_HEADER, append_csv_rows, check_csv_name};
pub use diagnostic::{Diagnostic, Error};
pub use heightmap::{HeightmapDef, read_heightmap};
pub use mesh::{MeshBounds, read_mesh_bounds};
pub use world_file::WorldFile;
