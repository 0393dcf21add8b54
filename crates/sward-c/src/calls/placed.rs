//! Placed groups: painted foliage, and what players plant.

use std::mem::MaybeUninit;

use sward::{Error, Placed, PlacedId};

use crate::abi::{
    SwardResult, Text, answer, array, array_mut, definition, fill_some, initialize, intern,
    invalid, text, write_sized,
};
use crate::handles::{SwardWorld, change, read};
use crate::types::{AnchorFlags, SwardPlaced, SwardPlacedDef, SwardPlacedId, SwardTransform};

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_placed_def_init(
    out: *mut SwardPlacedDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: the header's rule for sizes.
    unsafe { initialize(out, out_size) }
}

/// Adds a group, with a copy of these transforms. It may start with none. One that is added before play
/// has changed anything is the level's: a load keeps it, with what was planted and removed in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_add_placed(
    world: Option<&mut SwardWorld>,
    def: *const SwardPlacedDef,
    transforms: *const SwardTransform,
    transforms_count: usize,
    out: Option<&mut MaybeUninit<SwardPlacedId>>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rules for definitions and arrays.
        let (def, all) =
            unsafe { (named!(definition, def), named!(array, transforms, transforms_count)) };
        let most = sward::limits::GROUP_INSTANCES;
        if all.len() > most {
            return Err(invalid(format!("a group holds at most {most} transforms")));
        }
        let mut placed = Placed::new(
            named!(text, def.name),
            named!(text, def.mesh),
            bytemuck::cast_slice(all).to_vec(),
        );
        (placed.follow, placed.collision, placed.saved) =
            (def.follow.overrides()?, def.collision, def.is_saved);
        let flags =
            AnchorFlags { current: def.is_on_current_ground, unedited: def.is_on_unedited_ground };
        (placed.anchor, placed.stable_ids) = (
            flags.anchor(own.world.ground(), &placed.transforms)?,
            def.has_stable_ids.then_some(true),
        );
        answer(out, || Ok(own.world.add_placed(placed)?.to_bits()))
    })
}

/// Removes a group, with all its instances.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_placed(
    world: Option<&mut SwardWorld>,
    group: SwardPlacedId,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_placed(PlacedId::from_bits(group))?))
}

/// A group, as of the last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_placed(
    world: Option<&SwardWorld>,
    group: SwardPlacedId,
    out: *mut SwardPlaced,
    out_size: usize,
) -> SwardResult {
    read(world, |own| {
        let group = own.world.placed(PlacedId::from_bits(group)).ok_or(Error::StaleId)?;
        let (shown, [bounds_min, bounds_max]) = (group.shown(), group.bounds().map(Into::into));
        let changed = group.changed(u32::MAX as usize / 2).next().unwrap_or_default();
        let group = SwardPlaced {
            name: intern(group.name()),
            mesh: intern(&group.mesh().name),
            transforms: bytemuck::cast_slice(shown).as_ptr(),
            transforms_count: shown.len(),
            hidden: group.hidden().len() as u32,
            changed_first: changed.start.min(shown.len()) as u32,
            changed_end: changed.end.min(shown.len()) as u32,
            bounds_min,
            bounds_max,
        };
        // SAFETY: the header's rule for sizes.
        unsafe { write_sized(out, out_size, &group) }
    })
}

/// The group with a name, or 0 if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_placed_named(
    world: Option<&SwardWorld>,
    name: Text,
    out: Option<&mut MaybeUninit<SwardPlacedId>>,
) -> SwardResult {
    read(world, |own| {
        answer(out, || Ok(own.world.placed_named(named!(text, name)).map_or(0, PlacedId::to_bits)))
    })
}

/// Writes as many groups' ids as there is room for, and says how many there are in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_placed_ids(
    world: Option<&SwardWorld>,
    ids: *mut MaybeUninit<SwardPlacedId>,
    ids_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: the header's rule for arrays.
        let room = unsafe { named!(array_mut, ids, ids_count) };
        answer(out, || Ok(fill_some(room, own.world.placed_groups().map(|(id, _)| id.to_bits()))))
    })
}

/// Adds instances to a group, at the heights that they are given. They follow the ground from how it
/// is now. One with a known id takes its place. Nothing is sunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_plant(
    world: Option<&mut SwardWorld>,
    group: SwardPlacedId,
    transforms: *const SwardTransform,
    transforms_count: usize,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rule for arrays.
        let all = unsafe { named!(array, transforms, transforms_count) };
        Ok(own.world.plant(PlacedId::from_bits(group), bytemuck::cast_slice(all))?)
    })
}

/// Plants with each pivot on the ground at its X and Z, whatever its Y. Nothing is sunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_plant_on_ground(
    world: Option<&mut SwardWorld>,
    group: SwardPlacedId,
    transforms: *const SwardTransform,
    transforms_count: usize,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rule for arrays.
        let all = unsafe { named!(array, transforms, transforms_count) };
        Ok(own.world.plant_on_ground(PlacedId::from_bits(group), bytemuck::cast_slice(all))?)
    })
}

/// Takes instances out of a group for good. What was planted then takes no room in a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_uproot(
    world: Option<&mut SwardWorld>,
    group: SwardPlacedId,
    ids: *const u64,
    ids_count: usize,
) -> SwardResult {
    // SAFETY: the header's rule for arrays.
    change(world, |own| {
        Ok(own
            .world
            .uproot(PlacedId::from_bits(group), unsafe { named!(array, ids, ids_count) })?)
    })
}
