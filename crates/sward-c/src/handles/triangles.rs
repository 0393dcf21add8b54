//! The shape of a surface.

use sward::Triangles;

/// A triangle mesh for plants to grow on. Any number of surfaces, worlds and threads can share one,
/// and you may destroy it as soon as you have passed it to them.
pub struct SwardTriangles {
    pub(crate) triangles: Triangles,
}
