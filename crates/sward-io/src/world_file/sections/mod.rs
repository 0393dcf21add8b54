//! One file for each section of a world file. Each declares the keys that the core does not know,
//! reads the section, and gives its schema.

pub(super) mod areas;
pub(super) mod follow;
pub(super) mod ground;
pub(super) mod ground_look;
pub(super) mod layers;
pub(super) mod masks;
mod materials;
pub(super) mod meshes;
pub(super) mod paths;
pub(super) mod placed;
pub(super) mod rows;
pub(super) mod surfaces;
mod variants;
pub(super) mod view;
pub(super) mod water;
pub(super) mod wind;
