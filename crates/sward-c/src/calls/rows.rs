//! Rows: avenues, fences and walls.

use std::mem::MaybeUninit;

use sward::Error;

use crate::abi::{SwardResult, Text, answer, array_mut, definition, fill_some, initialize, text};
use crate::handles::{SwardWorld, change, read};
use crate::types::{SwardPlacedId, SwardRowDef, row_of};

/// `out` receives a `SwardRowDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_row_def_init(out: *mut SwardRowDef, out_size: usize) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Adds a row, or replaces the row that has the same name. Its meshes and its shared path must
/// already exist. Only the instances that differ are made again. Changes of rows are in saves
/// and deltas.
///
/// Its instances are in one placed group for each mesh, and appear as ticks stand them on the ground.
/// Draw, remove and query them as you do a placed group's, by the row's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_row(
    world: Option<&mut SwardWorld>,
    def: *const SwardRowDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition's size and an array's count to be true.
        let row = unsafe { row_of(&named!(definition, def))? };
        Ok(own.world.set_row(row)?)
    })
}

/// Removes a row, with all of its instances.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_row(
    world: Option<&mut SwardWorld>,
    name: Text,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_row(named!(text, name))?))
}

/// Lists the placed groups that have a row's instances, one for each of its meshes. It writes as
/// many as fit into `ids`.
/// `out` receives the total number, which may be more than were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_row_groups(
    world: Option<&SwardWorld>,
    name: Text,
    ids: *mut MaybeUninit<SwardPlacedId>,
    ids_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |SwardWorld { world, .. }| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let (room, name) = (unsafe { named!(array_mut, ids, ids_count) }, named!(text, name));
        world.row(name).ok_or_else(|| Error::UnknownLayer(name.to_owned()))?;
        answer(out, || Ok(fill_some(room, world.row_groups(name).iter().map(|id| id.to_bits()))))
    })
}
