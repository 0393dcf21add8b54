//! The limits of editing.

/// The greatest radius of a brush, in ground samples or in a mask's texels.
pub const BRUSH_RADIUS: f64 = 2048.0;
/// The most texels along a side to which painting can grow a mask's image.
pub const MASK_SIDE: u32 = 8193;
/// The most samples along a side of a heightmap that is made from an endless plain.
pub const NEW_GROUND_SIDE: u32 = 8193;
/// About the most bytes that the undo history takes. The oldest steps are dropped beyond it.
pub const UNDO_BYTES: usize = 512 << 20;
