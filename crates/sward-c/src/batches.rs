//! The scattered instances, to draw.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use sward::{Batch, BatchId, Error};

use crate::abi::{
    Growing, Outcome, SwardResult, Text, answer, array_mut, fill, fill_some, finite, lasting,
    write_sized,
};
use crate::lifetime::{SwardWorld, read};
use crate::transforms::{SwardAxes, SwardMatrix, axes_of};
use crate::values::{SwardRange, SwardTransform, SwardVec3, SwardVec3f};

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

fn batch_of(own: &SwardWorld, id: SwardBatchId) -> Outcome<Batch<'_>> {
    Ok(own.world.batch(BatchId::from_bits(id)).ok_or(Error::StaleId)?)
}

/// A resident batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_batch(
    world: Option<&SwardWorld>,
    batch: SwardBatchId,
    out: *mut SwardBatch,
    out_size: usize,
) -> SwardResult {
    read(world, |own| {
        let batch = batch_of(own, batch)?;
        let (layer, [bounds_min, bounds_max]) = (batch.layer(), batch.bounds().map(Into::into));
        let batch = SwardBatch {
            layer: lasting(layer.key()),
            mesh: lasting(&batch.mesh().name),
            instances: bytemuck::cast_slice(batch.instances()).as_ptr(),
            instances_count: batch.instances().len(),
            capacity: batch.capacity() as u32,
            origin: batch.origin().into(),
            bounds_min,
            bounds_max,
            max_scale: batch.scale_range()[1],
            fade: layer.fade.map_or([f64::INFINITY; 2], |fade| [fade.start, fade.end]).into(),
            shadow_distance: layer.shadow.distance.unwrap_or(f64::INFINITY),
            casts_shadow: layer.shadow.cast,
            casts_contact_shadow: layer.shadow.contact,
            collision: layer.collision,
        };
        // SAFETY: the header's rule for sizes.
        unsafe { write_sized(out, out_size, &batch) }
    })
}

/// A batch's constants for the shader library, with positions measured from `origin`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_batch_block(
    world: Option<&SwardWorld>,
    batch: SwardBatchId,
    origin: SwardVec3,
    out: Option<&mut MaybeUninit<SwardBatchBlock>>,
) -> SwardResult {
    read(world, |own| {
        answer(out, || {
            Ok(bytemuck::cast(batch_of(own, batch)?.shader_block(named!(finite, origin))))
        })
    })
}

/// Expands a batch's shown instances in an engine's axes, and says how many there are: at most 1,024.
/// Each has its variation, for a tint or the like, from 0 to 65,535 in `custom`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_batch_transforms(
    world: Option<&SwardWorld>,
    batch: SwardBatchId,
    axes: MaybeUninit<SwardAxes>,
    transforms: *mut MaybeUninit<SwardTransform>,
    transforms_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        let (batch, axes) = (batch_of(own, batch)?, named!(axes_of, axes));
        // SAFETY: the header's rule for arrays.
        let room = unsafe { named!(array_mut, transforms, transforms_count) };
        let expanded = |&one| axes.apply(batch.placement(one).into()).into();
        answer(out, || fill(room, batch.instances().iter().map(expanded)))
    })
}

/// The same as matrices. `origin` is in those axes too, and is subtracted before narrowing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_batch_matrices(
    world: Option<&SwardWorld>,
    batch: SwardBatchId,
    axes: MaybeUninit<SwardAxes>,
    origin: SwardVec3,
    matrices: *mut MaybeUninit<SwardMatrix>,
    matrices_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        let (batch, axes, origin) =
            (batch_of(own, batch)?, named!(axes_of, axes), named!(finite, origin));
        // SAFETY: the header's rule for arrays.
        let room = unsafe { named!(array_mut, matrices, matrices_count) };
        let matrices =
            batch.placements().map(|one| bytemuck::cast(axes.apply(one.into()).matrix(origin)));
        answer(out, || fill(room, matrices))
    })
}

/// Writes as many resident batches' ids as there is room for, and says how many there are in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_batch_ids(
    world: Option<&SwardWorld>,
    ids: *mut MaybeUninit<SwardBatchId>,
    ids_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: the header's rule for arrays.
        let room = unsafe { named!(array_mut, ids, ids_count) };

        answer(out, || Ok(fill_some(room, own.world.batches().map(|(id, _)| id.to_bits()))))
    })
}
