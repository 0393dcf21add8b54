//! Drawing: what to upload, and at which level of detail.

use std::mem::MaybeUninit;

use sward::draw::DrawSet;

use crate::abi::{
    ArrayOut, SwardResult, Text, answer, array, array_mut, call, definition, dispose, fill,
    fill_some, finite, initialize, invalid, present, text, write_sized,
};
use crate::handles::{SwardDrawSet, SwardWorld, part_of, read};
use crate::types::{
    SwardBatchBlock, SwardCamera, SwardChange, SwardDrawDef, SwardLodsDef, SwardPart, SwardPlane,
    SwardRun, SwardTransform, SwardVec3, camera_of, draw_change,
};

/// `out` receives a `SwardDrawDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_draw_def_init(
    out: *mut SwardDrawDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// `out` receives a `SwardLodsDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_lods_def_init(
    out: *mut SwardLodsDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Creates a draw set with no parts.
/// `out` receives the draw set. Free it with `sward_draw_set_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_draw_set_create(
    def: *const SwardDrawDef,
    out: Option<&mut MaybeUninit<Box<SwardDrawSet>>>,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let def = unsafe { named!(definition, def) }.def()?;
        answer(out, || Ok(Box::new(SwardDrawSet { set: DrawSet::new(def), changes: Vec::new() })))
    })
}

/// Frees a draw set. It does not need its world for that. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sward_draw_set_destroy(set: Option<Box<SwardDrawSet>>) {
    dispose(set);
}

/// Says which LODs and variants your engine has of the mesh with this name. Without this call a
/// mesh has one of each. Call it before the first sync: a change to the number of variants replaces
/// the mesh's parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_draw_set_set_lods(
    set: Option<&mut SwardDrawSet>,
    mesh: Text,
    lods: *const SwardLodsDef,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`, and an array to have
        // as many elements as its count.
        let lods = unsafe { named!(definition, lods).lods()? };
        Ok(named!(present, set).set.set_lods(named!(text, mesh), &lods)?)
    })
}

/// Changes the `budget` that the draw set was created with.
#[unsafe(no_mangle)]
pub extern "C" fn sward_draw_set_set_budget(
    set: Option<&mut SwardDrawSet>,
    bytes: usize,
) -> SwardResult {
    call(|| present(set, "set").map(|own| own.set.set_budget(bytes)))
}

fn update(
    set: Option<&mut SwardDrawSet>,
    world: Option<&SwardWorld>,
    camera: Option<&SwardCamera>,
    settles: bool,
    out: Option<&mut MaybeUninit<*const SwardChange>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |SwardWorld { world, .. }| {
        let (SwardDrawSet { set, changes }, camera) =
            (named!(present, set), named!(camera_of, camera));
        let out = ArrayOut::new(out, out_count)?;
        match settles {
            true => out.refill(changes, set.settle(world, &camera).filter_map(draw_change)),
            false => out.refill(changes, set.sync(world, &camera).filter_map(draw_change)),
        }
    })
}

/// Catches up with the world and the camera, as far as the budget goes. Call it once a frame, after
/// `sward_world_tick`, and apply all its changes in order before you draw. If neither the world nor
/// the camera has changed, there are none. Given another world, it removes the old one's parts.
/// `out` receives the changes, which are valid until you next sync or settle this draw set.
#[unsafe(no_mangle)]
pub extern "C" fn sward_draw_set_sync(
    set: Option<&mut SwardDrawSet>,
    world: Option<&SwardWorld>,
    camera: Option<&SwardCamera>,
    out: Option<&mut MaybeUninit<*const SwardChange>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    update(set, world, camera, false, out, out_count)
}

/// The same as `sward_draw_set_sync` with no budget, for a loading screen or a screenshot.
/// `out` receives the changes, which are valid until you next sync or settle this draw set.
#[unsafe(no_mangle)]
pub extern "C" fn sward_draw_set_settle(
    set: Option<&mut SwardDrawSet>,
    world: Option<&SwardWorld>,
    camera: Option<&SwardCamera>,
    out: Option<&mut MaybeUninit<*const SwardChange>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    update(set, world, camera, true, out, out_count)
}

/// `out` receives whether the last sync caught up with everything, and left nothing for later ones.
#[unsafe(no_mangle)]
pub extern "C" fn sward_draw_set_is_settled(
    set: Option<&SwardDrawSet>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SwardResult {
    call(|| answer(out, || Ok(named!(present, set).set.is_settled())))
}

/// Reads a part by its number. It fails with `SWARD_ERROR_STALE_ID` if no part has that number.
/// `out` receives the part, as of the last sync.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_draw_set_part(
    set: Option<&SwardDrawSet>,
    part: u32,
    out: *mut SwardPart,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    call(|| unsafe { write_sized(out, out_size, &SwardPart::of(&part_of(set, part)?)) })
}

/// Writes the instances in a part's slots, from `first` up to `end`, to the start of `bytes`. That
/// needs room for `stride` bytes for each slot, and no alignment. `origin` is subtracted from the
/// positions in matrices. Several threads may write at once, while none syncs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_draw_set_write(
    set: Option<&SwardDrawSet>,
    part: u32,
    first: u32,
    end: u32,
    origin: SwardVec3,
    bytes: *mut u8,
    bytes_count: usize,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count. They are only
        // written.
        let bytes = unsafe { named!(array_mut, bytes, bytes_count) };
        let slots = first as usize..end as usize;
        Ok(part_of(set, part)?.write(slots, named!(finite, origin), bytes)?)
    })
}

/// Writes the variation of each instance from slot `first` on, until `variations` is full. A
/// variation is a random number from 0 up to 1, for effects of your own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_draw_set_variations(
    set: Option<&SwardDrawSet>,
    part: u32,
    first: u32,
    variations: *mut MaybeUninit<f32>,
    variations_count: usize,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, variations, variations_count) };
        let (part, slots) =
            (part_of(set, part)?, first as usize..room.len().saturating_add(first as usize));
        let count = part.count();
        if slots.end > count {
            return Err(invalid(format!("the slots are {slots:?}, but the part has 0..{count}")));
        }
        fill(room, slots.map(|slot| part.variation(slot).unwrap_or_default())).map(drop)
    })
}

/// Reads the instance in one slot of a part. Use it to get the id of an instance that the player
/// has picked.
/// `out` receives the instance, in the draw set's axes.
#[unsafe(no_mangle)]
pub extern "C" fn sward_draw_set_transform(
    set: Option<&SwardDrawSet>,
    part: u32,
    slot: u32,
    out: Option<&mut MaybeUninit<SwardTransform>>,
) -> SwardResult {
    call(|| {
        let part = part_of(set, part)?;
        let past_the_end =
            || invalid(format!("`slot` is {slot}, but the part has 0..{}", part.count()));
        answer(out, || Ok(part.transform(slot as usize).ok_or_else(past_the_end)?.into()))
    })
}

/// Gets the constants that the shader library needs to unpack a scattered part. The layout must be
/// `SWARD_LAYOUT_PACKED`.
/// `out` receives the block. With it, the shader measures positions from `origin`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_draw_set_block(
    set: Option<&SwardDrawSet>,
    part: u32,
    origin: SwardVec3,
    out: Option<&mut MaybeUninit<SwardBatchBlock>>,
) -> SwardResult {
    call(|| {
        let block = part_of(set, part)?.shader_block(named!(finite, origin));
        let has_none = || invalid("only a scattered part in the packed layout has a block");
        answer(out, || block.map(bytemuck::cast).ok_or_else(has_none))
    })
}

/// Lists the draw calls of one part for one view, with `SWARD_GROUPING_SORTED`. Instances outside
/// any of the `planes` are left out, and with no planes none is culled. It writes as many runs as
/// there is room for. There are never more than the part's `count`.
/// `out` receives the number of all the runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_draw_set_runs(
    set: Option<&SwardDrawSet>,
    part: u32,
    camera: Option<&SwardCamera>,
    planes: *const SwardPlane,
    planes_count: usize,
    runs: *mut MaybeUninit<SwardRun>,
    runs_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let (planes, room) =
            unsafe { (named!(array, planes, planes_count), named!(array_mut, runs, runs_count)) };
        let (part, camera) = (part_of(set, part)?, named!(camera_of, camera));
        let reach = part.reach();
        let runs = part
            .runs(&camera, |extent| planes.iter().all(|side| side.admits(extent.padded(reach))));
        let runs = runs.map(|run| SwardRun {
            first: run.slots.start as u32,
            count: run.slots.len() as u32,
            lod: run.lod,
            variant: run.variant,
        });
        answer(out, || Ok(fill_some(room, runs)))
    })
}
