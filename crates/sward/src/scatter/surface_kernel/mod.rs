//! Grows one chunk of a layer on surfaces. Start reading at `stages.rs`, which lists the stages in
//! order.
//!
//! The stages are the ground kernel's, with a second source of candidates: `rays` and `casting` find
//! the *hits*, which are where the rays of the [lattice](super::surfaces::lattice) meet triangles.

mod casting;
mod filtering;
mod posing;
mod rays;
mod spacing;
mod stages;
mod strip;

pub(crate) use casting::Hit;
pub(crate) use filtering::Finding;
pub(crate) use stages::{SurfaceKernel, SurfaceRecipe};
