//! Files that record what a player does: saves and edit scripts.

