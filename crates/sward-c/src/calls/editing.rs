//! Loading and editing the ground.

use std::mem::MaybeUninit;

use crate::abi::{SwardResult, answer, array};
use crate::handles::{SwardWorld, change};
use crate::types::{SwardSamples, SwardVec2};

/// Raises the ground by some meters. A negative `by` digs. A brush has its full effect inside half
/// its radius, and fades smoothly to nothing at the radius.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_raise(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    radius: f64,
    by: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().raise(at.into(), radius, by)?))
}

/// Levels the ground to a height.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_flatten(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    radius: f64,
    to: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().flatten(at.into(), radius, to)?))
}

/// Takes each sample to the mean of those within an eighth of the radius.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_smooth(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    radius: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().smooth(at.into(), radius)?))
}

/// Cuts the samples within the radius, and with them every quad that touches one.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_hole(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    radius: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().hole(at.into(), radius)?))
}

/// Mends the samples within the radius that were cut.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_fill(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    radius: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().fill(at.into(), radius)?))
}

/// Edits a rectangle, row after row: for an engine's terrain to be mirrored as it is sculpted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_write_heights(
    world: Option<&mut SwardWorld>,
    samples: SwardSamples,
    heights: *const f32,
    heights_count: usize,
) -> SwardResult {
    change(world, |own| {
        samples.check_count(heights_count)?;
        // SAFETY: the header's rule for arrays.
        let heights = unsafe { named!(array, heights, heights_count) };
        Ok(own.world.ground_mut().write_heights(samples.first(), samples.columns, heights)?)
    })
}

/// Cuts the samples of a rectangle that are not 0 here, and mends the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_write_holes(
    world: Option<&mut SwardWorld>,
    samples: SwardSamples,
    holes: *const u8,
    holes_count: usize,
) -> SwardResult {
    change(world, |own| {
        samples.check_count(holes_count)?;
        // SAFETY: the header's rule for arrays.
        let holes = unsafe { named!(array, holes, holes_count) };
        let holes = &Vec::from_iter(holes.iter().map(|&hole| hole != 0));
        Ok(own.world.ground_mut().write_holes(samples.first(), samples.columns, holes)?)
    })
}

/// Authors a rectangle, row after row. Load the heights that the level was made with, never those
/// that have been edited since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_load_heights(
    world: Option<&mut SwardWorld>,
    samples: SwardSamples,
    heights: *const f32,
    heights_count: usize,
) -> SwardResult {
    change(world, |own| {
        samples.check_count(heights_count)?;
        // SAFETY: the header's rule for arrays.
        let heights = unsafe { named!(array, heights, heights_count) };
        Ok(own.world.ground_mut().load_heights(samples.first(), samples.columns, heights)?)
    })
}

/// Authors a rectangle of holes.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_load_holes(
    world: Option<&mut SwardWorld>,
    samples: SwardSamples,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().load_holes(samples.first(), samples.size())?))
}

/// Forgets a rectangle of authored samples, and keeps their edits.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_unload_ground(
    world: Option<&mut SwardWorld>,
    samples: SwardSamples,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().unload(samples.first(), samples.size())?))
}

/// Keeps up to this many bytes of steps to undo: 8 for each sample around a step. Default: 0.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_undo_cap(
    world: Option<&mut SwardWorld>,
    bytes: u64,
) -> SwardResult {
    change(world, |own| {
        own.world.ground_mut().set_undo_cap(bytes.try_into().unwrap_or(usize::MAX));
        Ok(())
    })
}

/// Takes back the last brush or written rectangle exactly, and says whether there was one.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_undo(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SwardResult {
    change(world, |own| answer(out, || Ok(own.world.ground_mut().undo())))
}

/// Does again what was last undone, and says whether there was anything.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_redo(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SwardResult {
    change(world, |own| answer(out, || Ok(own.world.ground_mut().redo())))
}
