//! Removing instances, and bringing them back.

use std::mem::MaybeUninit;

use crate::abi::{SwardResult, Text, answer, array_mut, fill_some, intern, layer_set, text};
use crate::handles::{SwardWorld, change, read};
use crate::types::{SwardArea, SwardRemoval, area_of};

/// Removes one instance, such as a tree that the player fells. It stays removed, also in saves,
/// until you bring it back. `layer` is a layer's key or a placed group's name. The instance does
/// not have to be resident. If a placed group has no instance with that id, the call fails with
/// `SWARD_ERROR_STALE_ID`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove(
    world: Option<&mut SwardWorld>,
    layer: Text,
    id: u64,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove(named!(text, layer), id)?))
}

/// Undoes the removal of one instance. It reappears if the rules still grow it. `layer` is a
/// layer's key or a placed group's name.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_bring_back(
    world: Option<&mut SwardWorld>,
    layer: Text,
    id: u64,
) -> SwardResult {
    change(world, |own| Ok(own.world.bring_back(named!(text, layer), id)?))
}

/// Checks whether an instance has been removed. `layer` is a layer's key or a placed group's name.
/// `out` receives true if it has.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_is_removed(
    world: Option<&SwardWorld>,
    layer: Text,
    id: u64,
    out: Option<&mut MaybeUninit<bool>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(own.world.is_removed(named!(text, layer), id)?)))
}

/// Removes every instance whose pivot is in an area, from a list of layers and placed groups. Cells
/// that grow nothing are marked too, so the area stays clear if the rules change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_remove_in(
    world: Option<&mut SwardWorld>,
    area: Option<&SwardArea>,
    layers: Text,
) -> SwardResult {
    // SAFETY: `sward.h` requires an array to have as many elements as its count.
    change(world, |own| {
        Ok(own.world.remove_in(&unsafe { named!(area_of, area) }, &named!(layer_set, layers))?)
    })
}

/// Undoes the removal of every instance whose pivot is in an area, in a list of layers and placed
/// groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_bring_back_in(
    world: Option<&mut SwardWorld>,
    area: Option<&SwardArea>,
    layers: Text,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let area = unsafe { named!(area_of, area) };
        Ok(own.world.bring_back_in(&area, &named!(layer_set, layers))?)
    })
}

/// Lists the removed instances. It writes as many as fit into `removals`. The list includes the
/// cells that `sward_world_remove_in` marked although they grew nothing.
/// `out` receives the total number, which may be more than were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_removals(
    world: Option<&SwardWorld>,
    removals: *mut MaybeUninit<SwardRemoval>,
    removals_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, removals, removals_count) };
        let all = own.world.removals().map(|one| SwardRemoval {
            layer: intern(one.layer),
            id: one.id,
            position: one.position.into(),
        });
        answer(out, || Ok(fill_some(room, all)))
    })
}
