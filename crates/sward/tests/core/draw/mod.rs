//! The draw layer.

mod lods;
mod mirror;
mod play;
mod uploads;

pub(crate) use mirror::DrawMirror;
