//! The core, through its public API. One binary, since each takes seconds to link.

mod against_reference;
mod batches;
mod changes;
mod draw;
mod draws;
mod editing;
mod feet;
mod fixtures;
mod follow;
mod game;
mod ground;
mod journal;
mod land;
mod lattices;
mod law;
mod limits;
mod play;
mod reference;
mod rows;
mod rules;
mod streaming;
mod surfaces;
mod tints;
mod wind;
mod workers;
mod zones;
