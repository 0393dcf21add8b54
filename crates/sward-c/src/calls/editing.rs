//! Editing and streaming the ground.

use std::mem::MaybeUninit;

use crate::abi::{SwardResult, answer, array};
use crate::handles::{SwardWorld, change};
use crate::types::{SwardSamples, SwardVec2};

/// Raises the ground around `at` by `by` meters, or digs if `by` is negative. The effect is full
/// within half of `radius`, and fades smoothly to nothing at `radius`.
///
/// Like every brush for the ground, it fails with `SWARD_ERROR_MISSING_GROUND` if it reaches ground
/// that is not loaded. The ground changes at once, and instances follow it in the next ticks.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_raise(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    radius: f64,
    by: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().raise(at.into(), radius, by)?))
}

/// Levels the ground around `at` to a height of `to` meters. The effect is full within half of
/// `radius`, and fades smoothly to nothing at `radius`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_flatten(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    radius: f64,
    to: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().flatten(at.into(), radius, to)?))
}

/// Smooths the ground around `at`. Each sample moves toward the average of the samples in a square
/// that reaches an eighth of `radius`, and at least one sample, to each side. The effect is full
/// within half of `radius`, and fades smoothly to nothing at `radius`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_smooth(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    radius: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().smooth(at.into(), radius)?))
}

/// Cuts a hole in the ground. Each sample within `radius` of `at` becomes a hole, and a quad that
/// touches such a sample has no ground.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_hole(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    radius: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().hole(at.into(), radius)?))
}

/// Fills in the holes that edits have cut within `radius` of `at`. Holes in the authored ground
/// stay.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_fill(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    radius: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().fill(at.into(), radius)?))
}

/// Edits the heights of a rectangle. If your engine sculpts the terrain, pass each rectangle that
/// it changes to this. `heights` must have one value in meters per sample, one row after another.
/// Holes stay holes, and the ground does not have to be loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_write_heights(
    world: Option<&mut SwardWorld>,
    samples: SwardSamples,
    heights: *const f32,
    heights_count: usize,
) -> SwardResult {
    change(world, |own| {
        samples.check_count(heights_count)?;
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let heights = unsafe { named!(array, heights, heights_count) };
        Ok(own.world.ground_mut().write_heights(samples.first(), samples.columns, heights)?)
    })
}

/// Edits the holes of a rectangle. `holes` must have one byte per sample, one row after another.
/// Any value but 0 cuts a hole, and 0 fills a hole that an edit has cut. The ground does not have
/// to be loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_write_holes(
    world: Option<&mut SwardWorld>,
    samples: SwardSamples,
    holes: *const u8,
    holes_count: usize,
) -> SwardResult {
    change(world, |own| {
        samples.check_count(holes_count)?;
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let holes = unsafe { named!(array, holes, holes_count) };
        let holes = &Vec::from_iter(holes.iter().map(|&hole| hole != 0));
        Ok(own.world.ground_mut().write_holes(samples.first(), samples.columns, holes)?)
    })
}

/// Loads a rectangle of the authored ground, such as when a terrain tile streams in. `heights` must
/// have one value in meters per sample, one row after another.
///
/// Pass the heights that the level was made with, never heights that have been edited since. Sward
/// keeps the edits itself, and applies them on top.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_load_heights(
    world: Option<&mut SwardWorld>,
    samples: SwardSamples,
    heights: *const f32,
    heights_count: usize,
) -> SwardResult {
    change(world, |own| {
        samples.check_count(heights_count)?;
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let heights = unsafe { named!(array, heights, heights_count) };
        Ok(own.world.ground_mut().load_heights(samples.first(), samples.columns, heights)?)
    })
}

/// Loads a rectangle of the authored ground in which every sample is a hole.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_load_holes(
    world: Option<&mut SwardWorld>,
    samples: SwardSamples,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().load_holes(samples.first(), samples.size())?))
}

/// Unloads a rectangle of the authored ground, such as when a terrain tile streams out. Its edits
/// are kept. Nothing is scattered there until you load it again.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_unload_ground(
    world: Option<&mut SwardWorld>,
    samples: SwardSamples,
) -> SwardResult {
    change(world, |own| Ok(own.world.ground_mut().unload(samples.first(), samples.size())?))
}

/// Sets how many bytes the ground's undo history may use. The oldest edits are dropped to stay
/// within that. An edit takes 8 bytes for each sample in its bounding rectangle. The limit starts
/// at 0, which turns undo off.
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

/// Undoes the last brush stroke or written rectangle exactly. Turn undo on first, with
/// `sward_world_set_undo_cap`.
/// `out` receives false if there was nothing to undo.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_undo(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SwardResult {
    change(world, |own| answer(out, || Ok(own.world.ground_mut().undo())))
}

/// Redoes the edit that was last undone, unless the ground has been edited since.
/// `out` receives false if there was nothing to redo.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_redo(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SwardResult {
    change(world, |own| answer(out, || Ok(own.world.ground_mut().redo())))
}
