//! Decides which chunks are needed, and in what order to grow them.

pub(crate) mod distances;
mod leeway;
pub(crate) mod planner;
mod validate;
pub(crate) mod watchers;
