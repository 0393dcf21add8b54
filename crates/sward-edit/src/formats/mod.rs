//! The kinds of file that can be written back without losing anything.

pub(crate) mod csv;
pub(crate) mod gray_png;
pub(crate) mod heightmap;
