//! What goes into and comes out of a world file.

use super::values::SwardVec3;
use crate::abi::{Growing, Text};

/// The contents of a file that you have read yourself, such as from your engine's archives.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMemoryFile {
    /// The path that the file would have on disk, such as "maps/land.png". Paths in the world file
    /// are resolved against the world file's own path, and then matched with this.
    pub path: Text,
    /// The file's contents.
    pub bytes: *const u8,
    /// The number of elements in `bytes`.
    pub bytes_count: usize,
}

/// A mesh of a world file, and where to get its triangles. Its strings are valid until the program
/// exits.
///
/// If you import `path` yourself, apply the transforms of the file's nodes, and then move each
/// point to `scale * (point - pivot)`. An instance's matrix applies to the mesh that results.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMeshSource {
    /// The name by which batches and placed groups refer to the mesh.
    pub name: Text,
    /// The path of its glTF file, resolved against the world file's path. Null if it has no file.
    pub path: Text,
    /// The node to use from that file, by name, pattern or number. Null for the whole scene.
    pub node: Text,
    /// The name of its built-in plant, such as "oak", or null. A mesh with neither a `plant` nor a
    /// `path` is only a bounding box, and you choose what to draw for it.
    pub plant: Text,
    /// The factor from the file's units to meters. It comes from the mesh's `scale` or `height` in
    /// the world file, and is 1 if it has neither.
    pub scale: f64,
    /// The point of the file that becomes the mesh's pivot, in the file's units.
    pub pivot: SwardVec3,
    /// The minimum corner of its bounding box, in meters from the pivot, with `scale` applied.
    pub bounds_min: SwardVec3,
    /// The maximum corner of that box.
    pub bounds_max: SwardVec3,
}

impl Growing for SwardMeshSource {}
