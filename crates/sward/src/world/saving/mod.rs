//! Saves and deltas: what play has changed, as bytes.
//!
//! Both are lists of records. Each record says how one part of the world differs from what the
//! rules and the authored ground give. A save has all the records, and a delta has those that
//! changed since the previous delta. Applying a record twice does no harm.

pub(crate) mod cell_changes;
pub(crate) mod edits;
pub(crate) mod first_format;
pub(crate) mod group_names;
pub(crate) mod groups;
pub(crate) mod land;
pub(crate) mod paint;
pub(crate) mod records;
mod rows;
pub(crate) mod second_format;
pub(crate) mod shaping;
pub(crate) mod snapshot;
pub(crate) mod summary;
