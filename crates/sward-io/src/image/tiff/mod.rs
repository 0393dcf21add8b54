//! TIFF and BigTIFF. The `tiff` crate reads the tags, and each compression has a crate of its own.

mod colors;
mod compression;
mod page;
mod samples;
mod tags;

pub(crate) use colors::Colors;
pub(crate) use page::Page;
pub(crate) use tags::Tiff;
