//! Applies the follow rule to the instances of one k-d tree leaf.
//!
//! It runs as many short SIMD loops, as the scatter kernel does, in three stages: select the records
//! in the changed area, decide where each must stand, and write the result.

mod decision;
pub(crate) mod leaf_updater;
mod selection;
mod writing;
