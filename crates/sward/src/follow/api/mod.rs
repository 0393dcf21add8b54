//! The public methods of `Follow`, with one file and one `impl` block for each job.
//!
//! Rustdoc lists the blocks in this order. The blank lines keep rustfmt from sorting them.

pub(crate) mod ticking;

mod groups;

mod placed;

mod actors;

mod levels;
