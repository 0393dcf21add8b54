//! Shared paths.

use std::mem::MaybeUninit;

use crate::abi::{
    Failure, Outcome, SwardResult, Text, answer, array, array_mut, definition, fill_some,
    initialize, text,
};
use crate::handles::{SwardWorld, change, read};
use crate::types::{SwardPathDef, SwardVec2, path_of};

fn path_named<'a>(own: &'a SwardWorld, name: &str) -> Outcome<&'a sward::Path> {
    let cause = || format!("the world has no path named {name:?}");
    own.world.path(name).ok_or_else(|| Failure(SwardResult::ErrorUnknownName, cause()))
}

/// `out` receives a `SwardPathDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_path_def_init(
    out: *mut SwardPathDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Adds a shared path, or replaces the path that has the same name. The keep-outs, rivers and rows
/// along it move with it. Changes of paths are in saves and deltas.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_path(
    world: Option<&mut SwardWorld>,
    def: *const SwardPathDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let def = unsafe { named!(definition, def) };
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let points = unsafe { named!(array, def.points, def.points_count) };
        Ok(own.world.set_path(named!(text, def.name), path_of(points, def.smooth, def.closed))?)
    })
}

/// Removes a shared path. It fails while anything lies along it.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_path(
    world: Option<&mut SwardWorld>,
    name: Text,
) -> SwardResult {
    change(world, |own| {
        let name = named!(text, name);
        path_named(own, name)?;
        Ok(own.world.remove_path(name)?)
    })
}

/// Gets the corners of a shared path's line, such as to draw the road. A smooth path is cut into
/// short, straight pieces. It writes as many as fit into `points`.
/// `out` receives the total number, which may be more than were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_path_line(
    world: Option<&SwardWorld>,
    name: Text,
    points: *mut MaybeUninit<SwardVec2>,
    points_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, points, points_count) };
        let line = path_named(own, named!(text, name))?.line();
        answer(out, || Ok(fill_some(room, line.into_iter().map(Into::into))))
    })
}
