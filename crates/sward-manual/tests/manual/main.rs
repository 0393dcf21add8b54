//! Holds the manual to the code. `src/lib.rs` says how to write a snippet.

mod c;
mod checking;
mod excerpts;
mod links;
mod rust;
mod worlds;
