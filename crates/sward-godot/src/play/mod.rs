//! A running world: its viewers, its physics, its navigation and its multiplayer.

mod camera;
mod carriers;
mod exchange;
mod frame;
mod game;
mod helpers;
mod instances;
mod navigation;
mod network;
mod physics;
mod running;
mod settings;

pub(crate) use game::Game;
pub(crate) use instances::{describe, identify, layers_of};
pub(crate) use navigation::Parser;
