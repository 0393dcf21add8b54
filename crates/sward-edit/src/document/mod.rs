//! The world file's text, changed so that its comments and its layout stay.

mod keyed;
mod merge;
mod spot;
mod text;
mod values;

pub(crate) use keyed::{write_key, write_keys};
pub(crate) use merge::{have_same, merge};
pub(crate) use spot::Spot;
pub(crate) use text::Document;
pub(crate) use values::{number, numbers, point_list, points, rounded};
