//! Fields: what the filters that read the land need to know at each ground sample, such as the distance
//! to the shore.
//!
//! - A `spec` says what a field holds, and how it is cut into tiles.
//! - `making` computes one `tile`, with `shore`, `cliffs` or `means`. It can stop between `steps`.
//! - The `cache` shares tiles between chunks and layers, and a `reader` interpolates them.
//!
//! A value depends only on the ground within the field's reach. Everything that sums or searches does
//! so in integers, so the rest of a tile cannot even change a value's rounding.

mod cache;
mod cliffs;
mod distances;
mod making;
mod means;
mod reader;
mod shore;
mod spec;
mod steps;
mod tile;

pub(crate) use cache::{FieldAccess, FieldCache, FieldHolds, Patience};
pub(crate) use making::Land;
pub(crate) use reader::FieldReader;
pub(crate) use spec::{FieldSpec, expand_gradient, field_slack};
