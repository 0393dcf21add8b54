//! The methods of a world.

mod events;
mod playing;
mod queries;
mod running;
mod surfaces;
mod wind;

pub(crate) use queries::instance;
