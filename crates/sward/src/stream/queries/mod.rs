//! Finds the resident instances that are near a point or a line.

pub(crate) mod lookup;
pub(crate) mod search_area;
