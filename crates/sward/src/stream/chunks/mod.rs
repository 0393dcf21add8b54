//! The chunks that are in memory: their states, their instance buffers, and the events about them.

pub(crate) mod buffers;
pub(crate) mod events;
pub(crate) mod job;
pub(crate) mod revision;
pub(crate) mod solid_changes;
pub(crate) mod state;
pub(crate) mod stats;
pub(crate) mod table;
mod validate;
