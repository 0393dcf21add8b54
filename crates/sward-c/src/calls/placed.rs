//! Placed groups: painted foliage, and what players plant.

use std::mem::MaybeUninit;

use sward::{Error, Placed, PlacedId, PreparedGroup};

use crate::abi::{
    Definition, Outcome, SwardResult, Text, answer, array, array_mut, call, definition, dispose,
    fill_some, initialize, intern, invalid, present, text, write_sized,
};
use crate::handles::{SwardPreparedGroup, SwardWorld, change, read};
use crate::types::{AnchorFlags, SwardPlaced, SwardPlacedDef, SwardPlacedId, SwardTransform};

/// `out` receives a `SwardPlacedDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_placed_def_init(
    out: *mut SwardPlacedDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Converts everything but the anchor.
fn placed_of(def: &SwardPlacedDef, all: &[SwardTransform]) -> Outcome<Placed> {
    let most = sward::limits::GROUP_INSTANCES;
    if all.len() > most {
        return Err(invalid(format!("a group holds at most {most} transforms")));
    }
    let (name, mesh) = (named!(text, def.name), named!(text, def.mesh));
    let mut placed = Placed::new(name, mesh, bytemuck::cast_slice(all).to_vec());
    (placed.follow, placed.collision, placed.saved) =
        (def.follow.overrides()?, def.collision, def.is_saved);
    if def.on_ground && def.is_on_current_ground {
        return Err(invalid("`on_ground` and `is_on_current_ground` are both set"));
    }
    placed.on_ground = def.on_ground;
    placed.stable_ids = def.has_stable_ids.then_some(true);
    Ok(placed)
}

/// Adds a placed group, with a copy of `transforms`, which may be empty. Their ids must be unique.
///
/// Add a level's groups first, before you edit the ground, remove, plant or load a save. Loading a
/// save then keeps those groups, and applies what players planted and removed on top. A saved group
/// that you add later counts as part of the play, so loading a save that lacks it removes it.
///
/// Sward sorts the instances by place, so their slots are not their indices in `transforms`. That
/// takes tens of milliseconds for a million. To keep it out of a frame, use
/// `sward_prepared_group_create`.
///
/// `out` receives the group's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_add_placed(
    world: Option<&mut SwardWorld>,
    def: *const SwardPlacedDef,
    transforms: *const SwardTransform,
    transforms_count: usize,
    out: Option<&mut MaybeUninit<SwardPlacedId>>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition's size and an array's count to be true.
        let (def, all) =
            unsafe { (named!(definition, def), named!(array, transforms, transforms_count)) };
        let mut placed = placed_of(&def, all)?;
        let unedited = def.is_on_unedited_ground || def.on_ground;
        let flags = AnchorFlags { current: def.is_on_current_ground, unedited };
        placed.anchor = flags.anchor(own.world.ground(), &placed.transforms)?;
        answer(out, || Ok(own.world.add_placed(placed)?.to_bits()))
    })
}

/// Does the slow part of adding a group of a level. It needs no world, so call it on the thread that
/// loads your level. The instances count as placed on the authored ground, so
/// `is_on_current_ground` must not be set.
///
/// `out` receives the prepared group. Free it with `sward_prepared_group_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_prepared_group_create(
    def: *const SwardPlacedDef,
    transforms: *const SwardTransform,
    transforms_count: usize,
    out: Option<&mut MaybeUninit<Box<SwardPreparedGroup>>>,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires a definition's size and an array's count to be true.
        let (def, all) =
            unsafe { (named!(definition, def), named!(array, transforms, transforms_count)) };
        if def.is_on_current_ground {
            return Err(invalid("a prepared group cannot have `is_on_current_ground`"));
        }
        let placed = placed_of(&def, all)?;
        answer(out, || {
            Ok(Box::new(SwardPreparedGroup { group: Some(PreparedGroup::new(placed)?) }))
        })
    })
}

/// Frees a prepared group, whether or not it has been added to a world. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sward_prepared_group_destroy(group: Option<Box<SwardPreparedGroup>>) {
    dispose(group);
}

/// Adds a prepared group as part of the level. The time that this takes does not depend on the
/// group's size, but on how many of its instances players have removed or planted. Turn
/// `is_saved` off for a large group: the next delta would contain all of it, and it would be compared
/// with the copy in a loaded save.
///
/// The instances move into the world, and `group` is left empty even if the world refuses them.
/// `out` receives the group's id.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_add_prepared(
    world: Option<&mut SwardWorld>,
    group: Option<&mut SwardPreparedGroup>,
    out: Option<&mut MaybeUninit<SwardPlacedId>>,
) -> SwardResult {
    change(world, |own| {
        let prepared = named!(present, group);
        answer(out, || {
            let group = prepared.group.take();
            let group =
                group.ok_or_else(|| invalid("this prepared group has been used already"))?;
            Ok(own.world.add_prepared(group)?.to_bits())
        })
    })
}

/// Lets layers name a placed group in `SwardLayerDef.avoid` and `SwardLayerDef.near_to`, or tells
/// those that do where its instances are now. Pass the group's name, its mesh and all its instances,
/// before you set such a layer. A world file does this itself.
///
/// The instances are copied into the rules, which saves and deltas do not contain. So planting in
/// the group, felling in it or removing it makes no difference to layers. A row needs no such call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_neighbor_group(
    world: Option<&mut SwardWorld>,
    name: Text,
    mesh: Text,
    transforms: *const SwardTransform,
    transforms_count: usize,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let all = unsafe { named!(array, transforms, transforms_count) };
        let def = SwardPlacedDef { name, mesh, ..SwardPlacedDef::defaults() };
        Ok(own.world.set_neighbor_group(&placed_of(&def, all)?)?)
    })
}

/// Sets whether each instance of a placed group that moves with the ground gets a
/// `SWARD_FOLLOW_EVENT_MOVED`, as it does at first. Draw sets, the dirty range, the colliders and the
/// other events do not need those, and following is faster without.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_moved_events(
    world: Option<&mut SwardWorld>,
    group: SwardPlacedId,
    is_on: bool,
) -> SwardResult {
    change(world, |own| Ok(own.world.set_moved_events(PlacedId::from_bits(group), is_on)?))
}

/// Removes a placed group, with all of its instances.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_placed(
    world: Option<&mut SwardWorld>,
    group: SwardPlacedId,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_placed(PlacedId::from_bits(group))?))
}

/// Gets what you need to draw a placed group, as of the last tick.
/// `out` receives the group.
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
        let ranges = group.changed(0).take_while(|range| range.start < shown.len());
        let changed = ranges.reduce(|first, last| first.start..last.end).unwrap_or_default();
        let group = SwardPlaced {
            name: intern(group.name()),
            mesh: intern(&group.mesh().name),
            transforms: bytemuck::cast_slice(shown).as_ptr(),
            transforms_count: shown.len(),
            hidden: group.hidden().len() as u32,
            changed_first: changed.start as u32,
            changed_end: changed.end.min(shown.len()) as u32,
            bounds_min,
            bounds_max,
            fade: group.fade().map_or([f64::INFINITY; 2], |fade| [fade.start, fade.end]).into(),
            shadow_distance: group.shadow().distance.unwrap_or(f64::INFINITY),
            casts_shadow: group.shadow().cast,
            casts_contact_shadow: group.shadow().contact,
            is_row: group.row().is_some(),
        };
        // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
        unsafe { write_sized(out, out_size, &group) }
    })
}

/// Finds a placed group by its name.
/// `out` receives its id, or 0 if there is no such group.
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

/// Lists the placed groups, including those of rows, in no particular order. It writes as many as
/// fit into `ids`.
/// `out` receives the total number, which may be more than were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_placed_ids(
    world: Option<&SwardWorld>,
    ids: *mut MaybeUninit<SwardPlacedId>,
    ids_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, ids, ids_count) };
        answer(out, || Ok(fill_some(room, own.world.placed_groups().map(|(id, _)| id.to_bits()))))
    })
}

/// Adds instances to a saved placed group, exactly at the positions given. They count as standing
/// on the current ground, and follow later edits. An instance replaces any that has the same id.
/// The mesh's `sink` and foot do not apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_plant(
    world: Option<&mut SwardWorld>,
    group: SwardPlacedId,
    transforms: *const SwardTransform,
    transforms_count: usize,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let all = unsafe { named!(array, transforms, transforms_count) };
        Ok(own.world.plant(PlacedId::from_bits(group), bytemuck::cast_slice(all))?)
    })
}

/// Adds instances as `sward_world_plant` does, but ignores each Y, and puts the pivot on the ground
/// instead. It fails if any of them has no ground under it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_plant_on_ground(
    world: Option<&mut SwardWorld>,
    group: SwardPlacedId,
    transforms: *const SwardTransform,
    transforms_count: usize,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let all = unsafe { named!(array, transforms, transforms_count) };
        Ok(own.world.plant_on_ground(PlacedId::from_bits(group), bytemuck::cast_slice(all))?)
    })
}

/// Deletes instances from a saved placed group by their ids. Unlike removed instances, they cannot
/// be brought back, and those that players planted no longer take up room in saves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_uproot(
    world: Option<&mut SwardWorld>,
    group: SwardPlacedId,
    ids: *const u64,
    ids_count: usize,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let ids = unsafe { named!(array, ids, ids_count) };
        Ok(own.world.uproot(PlacedId::from_bits(group), ids)?)
    })
}
