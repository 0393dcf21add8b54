//! Paints the generated plants' textures.

mod canvas;
pub(crate) mod foliage;
pub(crate) mod surfaces;
