//! Reading the ground.

use std::mem::MaybeUninit;

use sward::TileChange;

use crate::abi::{ArrayOut, SwardResult, answer, array_mut, fill, finite, initialize, write_sized};
use crate::handles::{SwardWorld, change, read};
use crate::types::{
    SURFACES, SwardGround, SwardGroundChange, SwardGroundDef, SwardGroundSample, SwardSamples,
    SwardVec2,
};

/// `out` receives a `SwardGroundDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_ground_def_init(
    out: *mut SwardGroundDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Gets the size and spacing of the ground's grid, and the number of edits that can be undone.
/// `out` receives the description.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_ground(
    world: Option<&SwardWorld>,
    out: *mut SwardGround,
    out_size: usize,
) -> SwardResult {
    read(world, |own| {
        let ground = own.world.ground();
        let (def, [columns, rows]) = (ground.def(), ground.size().unwrap_or_default());
        let surface =
            SURFACES.iter().find(|(_, known)| *known == def.surface).unwrap_or(&SURFACES[0]).0;
        let [undo_steps, redo_steps] = ground.undo_steps().map(|count| count as u32);
        let ground = SwardGround {
            spacing: def.spacing.into(),
            origin: def.origin.into(),
            columns,
            rows,
            surface,
            undo_steps,
            redo_steps,
        };
        // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
        unsafe { write_sized(out, out_size, &ground) }
    })
}

/// Samples the current ground at a point, including its edits. This is exactly the surface that
/// plants stand on.
/// `out` receives the height and the normal.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_sample_ground(
    world: Option<&SwardWorld>,
    at: SwardVec2,
    out: Option<&mut MaybeUninit<SwardGroundSample>>,
) -> SwardResult {
    read(world, |own| {
        let sample = own.world.ground().sample(named!(finite, at));
        let sample = sample.map(|found| SwardGroundSample {
            height: found.height,
            normal: found.normal.into(),
            exists: true,
        });
        answer(out, || Ok(sample.unwrap_or_default()))
    })
}

/// Copies the current heights of a rectangle into `heights`, in meters, one row after another. The
/// array must have exactly one element per sample. A hole, or a sample that is not loaded, reads as
/// a NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_read_heights(
    world: Option<&SwardWorld>,
    samples: SwardSamples,
    heights: *mut MaybeUninit<f32>,
    heights_count: usize,
) -> SwardResult {
    read(world, |own| {
        samples.check_count(heights_count)?;
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, heights, heights_count) };
        fill(room, own.world.ground().heights(samples.first(), samples.size())?.into_iter())
            .map(drop)
    })
}

/// Lists the parts of the ground that have changed since you last called this, so that you can
/// update your terrain and its physics. The first call lists every tile that has an edit.
/// `out` receives the changes, which are valid until you call this again.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_take_ground_changes(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const SwardGroundChange>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    let change_of = |TileChange { first: [column, row], size: [columns, rows], loaded, .. }| {
        SwardGroundChange {
            samples: SwardSamples { column, row, columns, rows },
            was_loaded: loaded,
            is_everything: false,
        }
    };
    change(world, |own| {
        let (out, ground) = (ArrayOut::new(out, out_count)?, own.world.ground());
        let (tiles, is_everything) = match &mut own.cursor {
            Some(cursor) => {
                cursor.read().map(|new| (new.tiles, new.fell_behind)).unwrap_or_default()
            }
            None => {
                own.cursor = Some(ground.cursor());
                (ground.edited_tiles(), false)
            }
        };
        let everything =
            SwardGroundChange { samples: SwardSamples::default(), was_loaded: true, is_everything };
        let changes = tiles.into_iter().map(change_of).chain(is_everything.then_some(everything));
        out.refill(&mut own.returned.ground_changes, changes)
    })
}
