//! Batches of scattered instances.

use bytemuck::{Pod, Zeroable};

use super::values::{SwardRange, SwardVec3, SwardVec3f};
use crate::abi::{Growing, Text};

/// Names a resident batch. It lasts through edits of the ground, and removals.
pub type SwardBatchId = u64;

/// A scattered instance: 16 bytes, which `sward_unpack_scattered` reads in a shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardInstance {
    pub words: [u32; 4],
}

/// What a shader needs to unpack and fade a batch: its `SwardBatch`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardBatchBlock {
    pub words: [u32; 16],
}

/// The instances of one mesh, in one chunk of 32 by 32 cells of one layer.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardBatch {
    /// Its layer's key.
    pub layer: Text,
    pub mesh: Text,
    /// The shown ones, in the world's own memory. They last until the world is next changed.
    pub instances: *const SwardInstance,
    pub instances_count: usize,
    /// Room for the hidden and the removed ones too. Unless the layer regrows, it never changes.
    pub capacity: u32,
    /// Where its bounds are measured from.
    pub origin: SwardVec3,
    /// The tightest box around every shown instance, without wind.
    pub bounds_min: SwardVec3f,
    pub bounds_max: SwardVec3f,
    /// No instance has a greater scale.
    pub max_scale: f32,
    /// Where fading starts, and where nothing is left. Infinite if it does not fade.
    pub fade: SwardRange,
    /// Beyond this it casts no shadow. Infinite for no limit.
    pub shadow_distance: f64,
    pub casts_shadow: bool,
    pub casts_contact_shadow: bool,
    pub collision: bool,
}

impl Growing for SwardBatch {}
