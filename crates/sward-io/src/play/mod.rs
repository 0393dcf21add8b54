//! Files that record what a player does: saves and edit scripts.

pub(crate) mod save;
pub(crate) mod script;
