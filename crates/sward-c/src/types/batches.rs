//! Batches of scattered instances.

use bytemuck::{Pod, Zeroable};

use super::surfaces::SwardSurfaceId;
use super::values::{SwardRange, SwardVec3, SwardVec3f};
use crate::abi::{Growing, Text};

/// The id of a resident batch. A batch keeps its id when the ground is edited and when instances
/// are removed.
pub type SwardBatchId = u64;

/// A scattered instance, packed into 16 bytes. Upload it as it is, and read it in a shader with
/// `sward_unpack_scattered`. To read it on the CPU, use `sward_world_batch_transforms`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardInstance {
    /// The packed position, rotation and scale, which are relative to the batch.
    pub words: [u32; 4],
}

/// The constants that a shader needs to unpack and fade a batch. Upload it as the shader library's
/// `SwardBatch`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardBatchBlock {
    /// The block's contents, which only the shader library reads.
    pub words: [u32; 16],
}

/// The instances of one mesh in one chunk of one layer: what you draw with one instanced draw call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardBatch {
    /// The key of its layer.
    pub layer: Text,
    /// The name of the mesh to draw.
    pub mesh: Text,
    /// The instances that are shown. They are in the world's own memory, and are valid until the
    /// world next changes.
    pub instances: *const SwardInstance,
    /// The number of elements in `instances`.
    pub instances_count: usize,
    /// The number of instances, counting the hidden and removed ones too. It never changes unless
    /// the layer's mode is `SWARD_MODE_REGROW` or its surface is replaced, so use it as the size of
    /// your buffer.
    pub capacity: u32,
    /// The world position that the instances and the bounds are relative to, in meters.
    pub origin: SwardVec3,
    /// The minimum corner of the tightest box around the shown instances, in meters from `origin`.
    /// It does not allow for wind, so pad it by `SwardMeshWind.bound` times `max_scale`.
    pub bounds_min: SwardVec3f,
    /// The maximum corner of that box.
    pub bounds_max: SwardVec3f,
    /// An upper limit on the scale of its instances.
    pub max_scale: f32,
    /// The distances from the camera at which instances start to fade, and have faded out, in
    /// meters. Both are infinite if the layer does not fade.
    pub fade: SwardRange,
    /// The distance from the camera beyond which it casts no shadow, in meters. Infinite if there
    /// is no limit.
    pub shadow_distance: f64,
    /// Whether to draw it into shadow maps.
    pub casts_shadow: bool,
    /// Whether it should cast screen-space contact shadows.
    pub casts_contact_shadow: bool,
    /// Whether its instances get colliders.
    pub collision: bool,
    /// The surface that its instances stand on, or 0 for the ground. A shader cannot unpack the
    /// `instances` on a surface, so draw those with a draw set, or by their matrices.
    pub surface: SwardSurfaceId,
}

impl Growing for SwardBatch {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, surface);
}
