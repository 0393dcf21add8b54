//! One tracked group of instances.
//!
//! `Follow` does not own or copy a group's transforms. It keeps a 12-byte *record* for each
//! instance, with its position on the ground and its slot, in the leaves of a k-d tree. An instance
//! that is moved, hidden or anchored is called *displaced*. Once it has moved or is hidden, it has a
//! *side entry*, which remembers its authored height and rotation. *Registration* brings the records in line with
//! transforms that are new, or that the host has changed.

pub(crate) mod changed_slots;
pub(crate) mod def;
pub(crate) mod kd_tree;
pub(crate) mod leaf;
pub(crate) mod owned;
pub(crate) mod records;
pub(crate) mod registration;
pub(crate) mod slot_index;
pub(crate) mod source;
pub(crate) mod tracking;
mod validate;
pub(crate) mod view;
