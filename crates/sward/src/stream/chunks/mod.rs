//! The chunks that are in memory: their states, their instance buffers, and the events about them.

pub(crate) mod block_masks;
mod bounds;
pub(crate) mod buffers;
mod differences;
pub(crate) mod events;
mod index;
pub(crate) mod job;
mod outcomes;
mod paged_slab;
pub(crate) mod revision;
mod slots;
pub(crate) mod solid_changes;
pub(crate) mod state;
pub(crate) mod stats;
pub(crate) mod table;
mod validate;
