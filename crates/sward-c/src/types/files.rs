//! What goes into and comes out of a world file.

use super::values::SwardVec3;
use crate::abi::{Growing, Text};

/// A file that the host has read, as from its own archive.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMemoryFile {
    /// As the world file would find it on a disk, such as "maps/land.png".
    pub path: Text,
    pub bytes: *const u8,
    pub bytes_count: usize,
}

/// A mesh of a world file, and where its triangles come from.
///
/// A host that imports `path` itself moves each point of the file's scene, with its nodes' transforms
/// applied, to `scale * (point - pivot)`. An instance's matrix applies to that.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMeshSource {
    /// What batches and placed groups call it.
    pub name: Text,
    /// Its glTF file, as the world file's path leads to it. Null if it has none.
    pub path: Text,
    /// The node of that file, by name, pattern or number. Null for the whole scene.
    pub node: Text,
    /// Its built-in plant, such as "oak". Null if it is none. With no `path` either, it is a box.
    pub plant: Text,
    /// From the mesh's `scale` or `height`, or else 1.
    pub scale: f64,
    /// In the file's units.
    pub pivot: SwardVec3,
    /// The lowest corner of its box, in meters from the pivot, after `scale`.
    pub bounds_min: SwardVec3,
    pub bounds_max: SwardVec3,
}

impl Growing for SwardMeshSource {}
