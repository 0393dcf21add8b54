//! Saves, deltas and digests.

use std::mem::MaybeUninit;

use crate::abi::{ArrayOut, Outcome, SwardResult, Text, answer, array, lines, text};
use crate::handles::{SwardWorld, change, read};
use crate::types::{SwardRegion, region_of};

fn keep_warnings(own: &mut SwardWorld, warnings: &[impl ToString]) -> Outcome {
    own.returned.warnings = lines(warnings);
    Ok(())
}

/// All that play has changed, which is also what a late joiner loads. It lasts until the next save.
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

/// Replaces all that play has changed with a save. Then tick on from `sward_world_seconds`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_load(
    world: Option<&mut SwardWorld>,
    save: *const u8,
    save_count: usize,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rule for arrays.
        let warnings = own.world.load(unsafe { named!(array, save, save_count) })?;
        keep_warnings(own, &warnings)
    })
}

/// Writes a save to a file. Whatever is there stays as it is until the new one is whole.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_write_save(world: Option<&SwardWorld>, path: Text) -> SwardResult {
    read(world, |own| Ok(sward_io::write_save(&own.world, named!(text, path))?))
}

/// Loads a save from a file.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_load_save(world: Option<&mut SwardWorld>, path: Text) -> SwardResult {
    change(world, |own| {
        let warnings = sward_io::load_save(&mut own.world, named!(text, path))?;
        keep_warnings(own, &warnings)
    })
}

/// What play has changed since the last delta, to send to every client in order. It is empty if
/// nothing has, and lasts until the next. The world must make deltas.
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

/// Applies the server's next delta. An empty one changes nothing, and one of a world with another seed
/// or ground is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_apply_delta(
    world: Option<&mut SwardWorld>,
    delta: *const u8,
    delta_count: usize,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rule for arrays.
        let warnings = match unsafe { named!(array, delta, delta_count) } {
            [] => Vec::new(),
            delta => own.world.apply_delta(delta)?,
        };
        keep_warnings(own, &warnings)
    })
}

/// What in the last save or delta that was taken in no longer matches the rules or the ground, a
/// line for each. It lasts until the next is.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_warnings(
    world: Option<&SwardWorld>,
    out: Option<&mut MaybeUninit<Text>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(Text::borrowed(&own.returned.warnings))))
}

/// Stands for all that is in a region, for peers to compare. It is computed from nothing, and is the
/// `digest` of `sward bake` at full quality.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_digest(
    world: Option<&SwardWorld>,
    region: Option<&SwardRegion>,
    out: Option<&mut MaybeUninit<u64>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(own.world.digest(named!(region_of, region))?.to_bits())))
}
