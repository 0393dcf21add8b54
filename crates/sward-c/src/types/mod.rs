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
mod placed;
mod queries;
mod rules;
mod shader;
mod shaping;
mod values;
mod viewers;
mod wind;
mod world;

pub(crate) use self::{
    actors::*, axes::*, batches::*, drawing::*, events::*, files::*, follow::*, ground::*, jobs::*,
    layers::*, placed::*, queries::*, rules::*, shader::*, shaping::*, values::*, viewers::*,
    wind::*, world::*,
};
