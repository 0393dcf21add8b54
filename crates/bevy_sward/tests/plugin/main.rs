//! The plugin in whole apps.

mod actors;
mod drawing;
mod examples;
mod game;
mod land;
mod loading;
mod motion;
mod screen;
mod serving;
mod surfaces;
