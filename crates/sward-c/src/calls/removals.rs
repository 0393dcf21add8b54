//! Removals.

use std::mem::MaybeUninit;

use crate::abi::{SwardResult, Text, answer, array_mut, fill_some, intern, layer_set, text};
use crate::handles::{SwardWorld, change, read};
use crate::types::{SwardArea, SwardRemoval, area_of};

/// Fells the instance with an id, in the layer with a key or the placed group with a name. It need
/// not be resident. An id that a placed group does not have is an error.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove(
    world: Option<&mut SwardWorld>,
    layer: Text,
    id: u64,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove(named!(text, layer), id)?))
}

/// Brings it back, if the rules still grow it.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_bring_back(
    world: Option<&mut SwardWorld>,
    layer: Text,
    id: u64,
) -> SwardResult {
    change(world, |own| Ok(own.world.bring_back(named!(text, layer), id)?))
}

/// Whether an id has been removed.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_is_removed(
    world: Option<&SwardWorld>,
    layer: Text,
    id: u64,
    out: Option<&mut MaybeUninit<bool>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(own.world.is_removed(named!(text, layer), id)?)))
}

/// Removes whatever has, or could have, its pivot in an area, from a list of layers and groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_remove_in(
    world: Option<&mut SwardWorld>,
    area: Option<&SwardArea>,
    layers: Text,
) -> SwardResult {
    // SAFETY: the header's rule for arrays.
    change(world, |own| {
        Ok(own.world.remove_in(&unsafe { named!(area_of, area) }, &named!(layer_set, layers))?)
    })
}

/// Brings back whatever was removed and has its pivot in an area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_bring_back_in(
    world: Option<&mut SwardWorld>,
    area: Option<&SwardArea>,
    layers: Text,
) -> SwardResult {
    // SAFETY: the header's rule for arrays.
    change(world, |own| {
        Ok(own
            .world
            .bring_back_in(&unsafe { named!(area_of, area) }, &named!(layer_set, layers))?)
    })
}

/// Writes as many removals as there is room for, and says how many there are in all. A layer's include
/// the cells of a cleared area that grew nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_removals(
    world: Option<&SwardWorld>,
    removals: *mut MaybeUninit<SwardRemoval>,
    removals_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: the header's rule for arrays.
        let room = unsafe { named!(array_mut, removals, removals_count) };
        let all = own.world.removals().map(|one| SwardRemoval {
            layer: intern(one.layer),
            id: one.id,
            position: one.position.into(),
        });
        answer(out, || Ok(fill_some(room, all)))
    })
}
