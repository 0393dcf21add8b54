//! The scattered instances, to draw.

use std::mem::MaybeUninit;

use sward::{Batch, BatchId, Error};

use crate::abi::{
    Outcome, SwardResult, answer, array_mut, fill, fill_some, finite, intern, write_sized,
};
use crate::handles::{SwardWorld, read};
use crate::types::{
    SwardAxes, SwardBatch, SwardBatchBlock, SwardBatchId, SwardMatrix, SwardTransform, SwardVec3,
    axes_of,
};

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
            layer: intern(layer.key()),
            mesh: intern(&batch.mesh().name),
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
