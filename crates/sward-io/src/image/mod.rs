//! Decodes image files for heightmaps and masks. A decoder returns the raw samples, and leaves
//! their meaning to the caller.

mod exr;
mod jpeg;
mod pixels;
mod png;
mod tiff;

pub(crate) use self::exr::Exr;
pub(crate) use self::jpeg::Jpeg;
use self::pixels::overlaps;
pub(crate) use self::pixels::{
    BEST_COMPRESSION, MOST_SIDE, Numbers, TakeLines, Window, channel_letter, checked_size, index_in,
};
pub(crate) use self::png::Image;
pub(crate) use self::tiff::{Colors, Page, Tiff};
