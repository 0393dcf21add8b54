//! Edits a [`sward`] level: paints layers and masks, sculpts the ground, places single instances,
//! draws paths, rows, keep-outs and waters, undoes all of that, and writes the level back to its
//! files. It has no window, no GPU and no engine in it, so an editor only has to turn its user's
//! input into these calls.
//!
//! ```
//! use sward_edit::{Brush, Level, LiveWorld, MemoryStore, Paint};
//!
//! let text = "format = 1
//! ground.flat = 0
//! meshes.pine.size = [4, 12, 4]
//! [[layers]]
//! name = 'forest' # The old wood.
//! meshes = [{ mesh = 'pine' }]
//! ";
//! let files = MemoryStore::new([("world.toml", text.as_bytes())]);
//! let mut level = Level::open_in(files.clone(), "world.toml")?;
//! let mut live = LiveWorld::start(&level, Default::default())?;
//!
//! level.paint("forest", Paint::Out, Brush::new(10.0), [[0.0, 0.0], [30.0, 0.0]])?;
//! live.update(&level)?;
//! assert_eq!(live.world.mask_at("forest-paint", [15.0, 0.0])?, 0.0);
//!
//! level.save()?;
//! assert_eq!(files.files().len(), 2);
//! assert!(level.text().contains("# The old wood."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod brush;
mod document;
mod error;
mod formats;
mod level;
pub mod limits;
mod live;
mod saving;
mod shape;
mod state;
mod store;
mod tools;

pub use brush::Brush;
pub use error::Error;
pub use level::Level;
pub use live::{LiveWorld, Update};
pub use saving::Saved;
pub use shape::{Form, Shape, ShapeId, ShapeKind};
pub use store::{MemoryStore, Store};
pub use tools::{Course, NewShape, Paint, Picked, Sculpt};

// For the plugins alone, which are released with this crate. No part of the promise.
#[doc(hidden)]
pub use tools::{gap as twin_gap, painted_text, unused as unused_name};
