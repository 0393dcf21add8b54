//! Draws a [`sward::World`] with [`wgpu`], into a device and a target of the caller's. It uses only the
//! core's draw layer and its shader library, so it is also the model for an engine integration.
//!
//! ```no_run
//! # use sward::*;
//! use sward_plants::Species;
//! use sward_render::{Offscreen, View};
//!
//! let mut rules = Rules::new(7);
//! rules.meshes.push(Species::Oak.mesh("oak"));
//! rules.layers.push(Layer::new("wood", "oak"));
//! rules.layers[0].spacing = 20.0;
//! let mut world = World::new(rules, Ground::flat(Default::default(), 0.0)?, WorldDef::default())?;
//! world.add_viewer(Viewer::at([0.0; 3]))?;
//!
//! // A game makes a `Renderer` on its own device instead.
//! let mut screen = Offscreen::new([640, 360], Default::default())?;
//! screen.renderer.set_model("oak", &Species::Oak.model(7))?;
//! world.settle();
//! screen.renderer.take_events(&world)?;
//! screen.draw(&world, &View::new([5.0, 2.0, 9.0], [0.0, 5.0, -30.0]))?;
//! assert_eq!(screen.pixels()?.len(), 640 * 360);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod camera;
mod error;
mod frame;
mod frusta;
mod gpu;
mod host;
mod light;
mod materials;
mod measuring;
mod noise;
mod offscreen;
mod pipelines;
mod plants;
mod renderer;
mod screen;
mod surfaces;
mod terrain;
mod view;

pub use error::Error;
pub use host::{HostTargets, HostView, PreparedPlants, Shadows};
pub use light::Light;
pub use measuring::{FrameStats, Measured};
pub use offscreen::{Offscreen, open_device};
pub use renderer::{Renderer, RendererDef};
pub use view::View;
/// The version that this crate's API names.
pub use wgpu;
