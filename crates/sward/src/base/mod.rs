//! What every other folder builds on: errors, validation, handles, hashes and stored bytes.

pub(crate) mod check;
pub(crate) mod error;
pub(crate) mod hash;
pub(crate) mod ids;
pub(crate) mod shared_map;
pub(crate) mod slab;
pub(crate) mod stored;

pub(crate) use check::Check;
pub(crate) use hash::Hash;
pub(crate) use shared_map::SharedMap;
pub(crate) use slab::{Handle, Slab, first_generation};
