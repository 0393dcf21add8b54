//! What three.js needs in order to draw a world.

mod ground;
mod ground_colors;
mod models;
mod parts;
mod shading;
