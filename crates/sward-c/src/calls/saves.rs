//! Saves and multiplayer.

use std::mem::MaybeUninit;
use std::sync::OnceLock;

use crate::abi::{
    ArrayOut, Outcome, SwardResult, Text, answer, array, call, dispose, lines, present, text,
};
use crate::handles::{SwardSaveSnapshot, SwardWorld, change, read};
use crate::types::{SwardRegion, region_of};

fn keep_warnings(own: &mut SwardWorld, warnings: &[impl ToString]) -> Outcome {
    own.returned.warnings = lines(warnings);
    Ok(())
}

/// Saves everything that play has changed: ground edits, removals, plantings, saved placed groups,
/// zones, keep-outs, painted masks and the wind. Actors and viewers are not saved. A player who
/// joins late loads these bytes too.
/// `out` receives the bytes, which are valid until you call this again.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_save(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    change(world, |own| {
        let out = ArrayOut::new(out, out_count)?;
        own.returned.save = own.world.save();
        out.set(&own.returned.save)
    })
}

/// Loads bytes from `sward_world_save`. They replace everything that play has changed, and the undo
/// history is cleared. Afterward, check `sward_world_warnings`, and continue ticking from
/// `sward_world_seconds`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_load(
    world: Option<&mut SwardWorld>,
    save: *const u8,
    save_count: usize,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let warnings = own.world.load(unsafe { named!(array, save, save_count) })?;
        keep_warnings(own, &warnings)
    })
}

/// Saves to a file. An existing file is replaced only once the new one is complete.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_write_save(world: Option<&SwardWorld>, path: Text) -> SwardResult {
    read(world, |own| Ok(sward_io::write_save(&own.world, named!(text, path))?))
}

/// Loads a save from a file, as `sward_world_load` does from bytes.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_load_save(world: Option<&mut SwardWorld>, path: Text) -> SwardResult {
    change(world, |own| {
        let warnings = sward_io::load_save(&mut own.world, named!(text, path))?;
        keep_warnings(own, &warnings)
    })
}

/// Takes a snapshot of everything that play has changed, so that another thread can make a save
/// from it while the game goes on. Unlike `sward_world_save`, this is quick however much has been
/// played.
/// `out` receives the snapshot. Free it with `sward_save_snapshot_destroy`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_snapshot(
    world: Option<&SwardWorld>,
    out: Option<&mut MaybeUninit<Box<SwardSaveSnapshot>>>,
) -> SwardResult {
    let boxed = |snapshot| Box::new(SwardSaveSnapshot { snapshot, bytes: OnceLock::new() });
    read(world, |own| answer(out, || Ok(boxed(own.world.snapshot()))))
}

/// Makes the save that `sward_world_save` would have made when the snapshot was taken. This is the
/// slow part of saving, so call it on another thread.
/// `out` receives the bytes, which are valid until the snapshot is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn sward_save_snapshot_bytes(
    snapshot: Option<&SwardSaveSnapshot>,
    out: Option<&mut MaybeUninit<*const u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    call(|| {
        let SwardSaveSnapshot { snapshot, bytes } = named!(present, snapshot);
        ArrayOut::new(out, out_count)?.set(bytes.get_or_init(|| snapshot.to_bytes()))
    })
}

/// Writes a snapshot to a file as a save, which `sward_world_load_save` can load. An existing file
/// is replaced only once the new one is complete.
#[unsafe(no_mangle)]
pub extern "C" fn sward_save_snapshot_write(
    snapshot: Option<&SwardSaveSnapshot>,
    path: Text,
) -> SwardResult {
    call(|| Ok(sward_io::write_snapshot(&named!(present, snapshot).snapshot, named!(text, path))?))
}

/// Frees a snapshot. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sward_save_snapshot_destroy(snapshot: Option<Box<SwardSaveSnapshot>>) {
    dispose(snapshot);
}

/// Collects what play has changed since you last called this. A server sends each delta to every
/// client, reliably and in order. The world must have been created with
/// `SwardWorldDef.makes_deltas`.
/// `out` receives the bytes, or none if nothing has changed. They are valid until you call this
/// again.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_take_delta(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    change(world, |own| {
        let out = ArrayOut::new(out, out_count)?;
        own.returned.delta = own.world.take_delta()?.unwrap_or_default();
        out.set(&own.returned.delta)
    })
}

/// Applies the server's next delta on a client. An empty delta changes nothing. It fails with
/// `SWARD_ERROR_DELTA_OUT_OF_ORDER` if the delta is not the next one, and with
/// `SWARD_ERROR_INVALID` if it comes from a world with another seed or ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_apply_delta(
    world: Option<&mut SwardWorld>,
    delta: *const u8,
    delta_count: usize,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let warnings = match unsafe { named!(array, delta, delta_count) } {
            [] => Vec::new(),
            delta => own.world.apply_delta(delta)?,
        };
        keep_warnings(own, &warnings)
    })
}

/// Gets the warnings from the last save or delta that was loaded. Each describes a part of it that
/// no longer fits the rules or the ground, such as after a patch.
/// `out` receives one warning per line, or "" if there are none. The text is valid until the next
/// save or delta is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_warnings(
    world: Option<&SwardWorld>,
    out: Option<&mut MaybeUninit<Text>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(Text::borrowed(&own.returned.warnings))))
}

/// Hashes every instance in a region, so that peers can check that they are in sync. It generates
/// the region from scratch at full quality, so the chunks do not have to be resident, but the
/// ground must be loaded.
/// `out` receives the hash, which is the digest that `sward bake` prints at full quality.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_digest(
    world: Option<&SwardWorld>,
    region: Option<&SwardRegion>,
    out: Option<&mut MaybeUninit<u64>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(own.world.digest(named!(region_of, region))?.to_bits())))
}
