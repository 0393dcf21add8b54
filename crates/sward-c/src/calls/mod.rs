//! The exported functions. Each file is a section of `sward.h`, headed by the file's first line.
//!
//! The sections come in the order of these lines. Blank lines keep `rustfmt` from sorting them.

mod library;

mod files;
mod worlds;

mod jobs;
mod viewers;

mod ticking;

mod drawing;

mod events;
mod tints;

mod batches;
mod transforms;

mod ground;

mod editing;
mod removals;

mod placed;

mod actors;
mod queries;
mod saves;

mod wind;
mod wind_blocks;
mod wind_data;

mod rules;

mod layers;
mod shaping;
mod water;

mod paths;
mod rows;

mod surfaces;

#[cfg(test)]
mod tests;
