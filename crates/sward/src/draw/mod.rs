//! The draw layer: what a renderer must upload, and at which level of detail (LOD) to draw it.
//!
//! A [`DrawSet`] sorts a world's instances, scattered and placed, into [`Part`]s. A part is one
//! mesh's instances in one place, and becomes one instance buffer in your engine. Each frame,
//! [`DrawSet::sync`] says which buffers to make, which slots to write, and which buffers to drop.
//!
//! ```
//! use std::collections::HashMap;
//! use sward::draw::{Camera, Change, DrawDef, DrawSet};
//! # use sward::*;
//! # let mut rules = Rules::new(7);
//! # rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
//! # rules.layers.push(Layer::new("forest", "pine"));
//! # let mut world = World::new(rules, Ground::flat(GroundDef::default(), 0.0)?, WorldDef::default())?;
//! # world.add_viewer(Viewer::at([0.0; 3]))?;
//! # world.settle();
//!
//! let mut draw_set = DrawSet::new(DrawDef::default());
//! let mut buffers = HashMap::new();
//!
//! // Each frame, after the world's tick:
//! let camera = Camera::perspective([0.0, 2.0, 0.0], 60.0, 1080.0);
//! for change in draw_set.sync(&world, &camera) {
//!     match change {
//!         Change::Added(part) => {
//!             buffers.insert(part.id(), vec![0; part.capacity() * part.stride()]);
//!         }
//!         Change::Dirty(part, slots) => {
//!             let buffer = buffers.get_mut(&part.id()).unwrap();
//!             let bytes = &mut buffer[slots.start * part.stride()..];
//!             part.write(slots, [0.0; 3], bytes)?;
//!         }
//!         Change::Updated(part) => println!("draw {} at LOD {:?}", part.count(), part.lod()),
//!         Change::Removed(id) => drop(buffers.remove(&id)),
//!         _ => {}
//!     }
//! }
//! # assert!(!buffers.is_empty());
//! # Ok::<(), sward::Error>(())
//! ```

mod chunks;
mod clusters;
mod cubes;
mod def;
mod extent;
mod families;
mod groups;
mod lods;
mod matrices;
mod part;
mod quadtree;
mod recoloring;
mod regrouping;
mod set;
mod slots;
mod source;
mod store;

pub use crate::math::axes::Axes;
pub use clusters::Run;
pub use def::{ColorFormat, DrawDef, Grouping, Layout};
pub use extent::Extent;
pub use lods::{Camera, Lods};
pub use part::Part;
pub use set::{Change, DrawSet};
pub use store::PartId;
