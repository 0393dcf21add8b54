//! What every reader builds on: access to files, and errors that name a file and a place in it.

pub(crate) mod csv_name;
pub(crate) mod diagnostic;
pub(crate) mod fault;
pub(crate) mod pattern;
pub(crate) mod replacing;
pub(crate) mod srgb;
pub(crate) mod storage;
pub(crate) mod windows;
