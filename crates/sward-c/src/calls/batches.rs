//! Reading batches of scattered instances.

use std::mem::MaybeUninit;

use sward::{Batch, BatchId, Error, SurfaceId};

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

/// Gets what you need to draw a batch. It fails with `SWARD_ERROR_STALE_ID` if the batch is no
/// longer resident.
/// `out` receives the batch.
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
            surface: batch.surface().map_or(0, SurfaceId::to_bits),
        };
        // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
        unsafe { write_sized(out, out_size, &batch) }
    })
}

/// Gets a batch's constants for the shader library. The shader's positions will be relative to
/// `origin`, which should be near the camera. Get the block again when `origin` changes or the
/// batch is restyled.
/// `out` receives the block.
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

/// Unpacks a batch's shown instances into `transforms`, in an engine's axes. It fails with
/// `SWARD_ERROR_SIZE` if they do not all fit. A batch on the ground never has more than
/// 1,024.
/// `out` receives the number that were written.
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
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, transforms, transforms_count) };
        let expanded = |&one| axes.apply(batch.placement(one).into()).into();
        answer(out, || fill(room, batch.instances().iter().map(expanded)))
    })
}

/// Unpacks a batch's shown instances into `matrices`, in an engine's axes. It fails with
/// `SWARD_ERROR_SIZE` if they do not all fit. A batch on the ground never has more than
/// 1,024.
///
/// `origin` is in the same axes. It is subtracted from each position before that is rounded to
/// single precision, so in a large world pass a point near the camera.
///
/// `out` receives the number that were written.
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
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, matrices, matrices_count) };
        let matrices =
            batch.placements().map(|one| bytemuck::cast(axes.apply(one.into()).matrix(origin)));
        answer(out, || fill(room, matrices))
    })
}

/// Lists the resident batches, in no particular order. It writes as many as fit into `ids`.
/// `out` receives the total number, which may be more than were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_batch_ids(
    world: Option<&SwardWorld>,
    ids: *mut MaybeUninit<SwardBatchId>,
    ids_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, ids, ids_count) };

        answer(out, || Ok(fill_some(room, own.world.batches().map(|(id, _)| id.to_bits()))))
    })
}
