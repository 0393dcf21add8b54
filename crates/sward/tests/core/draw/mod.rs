//! The draw layer.

mod colors;
mod lods;
mod mirror;
mod play;
mod uploads;

pub(crate) use mirror::DrawMirror;
