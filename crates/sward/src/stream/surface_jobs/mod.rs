//! What a worker does for a layer on surfaces: it grows a chunk, and works out how that differs from
//! what the chunk shows.

pub(crate) mod job;
pub(crate) mod revision;
