//! Rows: a pure function from a row and its path to the instances along it.
//!
//! `tracks` cuts the path into one track for each line of each stretch. A `plan` adds the meshes and
//! the random draws, and finds the `spot` of any instance from its id alone.

mod plan;
mod spot;
mod tracks;

pub(crate) use plan::RowPlan;
pub(crate) use spot::Spot;
pub(crate) use tracks::RUN;
