//! The C structs and enums, and their conversions to and from the core's types.

mod actors;
mod axes;
mod batches;
mod drawing;
mod events;
mod files;
mod follow;
mod ground;
mod jobs;
mod layers;
mod paths;
mod placed;
mod queries;
mod rows;
mod rules;
mod shader;
mod shaping;
mod surfaces;
mod tints;
mod values;
mod viewers;
mod water;
mod wind;
mod world;

pub(crate) use self::{
    actors::*, axes::*, batches::*, drawing::*, events::*, files::*, follow::*, ground::*, jobs::*,
    layers::*, paths::*, placed::*, queries::*, rows::*, rules::*, shader::*, shaping::*,
    surfaces::*, values::*, viewers::*, water::*, wind::*, world::*,
};
