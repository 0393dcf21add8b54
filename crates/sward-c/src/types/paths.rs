//! Shared paths, and the fields that say where a river or a row runs.

use sward::{Path, Route};

use super::values::SwardVec2;
use crate::abi::{Definition, Growing, Outcome, Text, invalid, optional_text};

/// A line on the ground, such as the middle of a road. Keep-outs, rivers and rows can share one.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardPathDef {
    /// The size of this struct in bytes, which `sward_path_def_init` sets.
    pub size: u32,
    /// The name by which other definitions refer to it. It is required.
    pub name: Text,
    /// The points that it passes through. It needs two, or three if it is closed.
    pub points: *const SwardVec2,
    /// The number of elements in `points`.
    pub points_count: usize,
    /// Whether it is a curve through its points, and not straight between them. Default: false.
    pub smooth: bool,
    /// Whether it returns from its last point to its first. Default: false.
    pub closed: bool,
}

impl Growing for SwardPathDef {}

impl Definition for SwardPathDef {
    fn defaults() -> Self {
        let points = std::ptr::null();
        Self { size: 0, name: Text::NULL, points, points_count: 0, smooth: false, closed: false }
    }
}

pub(crate) fn path_of(points: &[SwardVec2], smooth: bool, closed: bool) -> Path {
    let mut path = Path::new(bytemuck::cast_slice::<_, [f64; 2]>(points));
    (path.smooth, path.closed) = (smooth, closed);
    path
}

/// The shared path that `path` names, or else a definition's own.
pub(crate) fn route_of(path: Text, own: Path) -> Outcome<Route> {
    match named!(optional_text, path) {
        None => Ok(Route::Own(own)),
        Some(name) if own == Path::new([]) => Ok(Route::Named(name.to_owned())),
        Some(_) => Err(invalid("with a `path`, leave out `points`, `smooth` and `closed`")),
    }
}
