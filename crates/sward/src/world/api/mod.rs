//! The public methods of `World`, with one file and one `impl` block for each job.
//!
//! Rustdoc lists the blocks in this order. The blank lines keep rustfmt from sorting them.

mod surfaces;
mod ticking;

mod viewers;

mod events;

mod rows;
mod rules;

mod shaping;

mod ground;

mod placed;

pub(crate) mod removals;

mod queries;

mod saves;

mod water;
mod wind;

pub(crate) mod tints;

mod tools;
