//! Water.

use std::mem::MaybeUninit;

use sward::{Error, WaterId, WaterShape};

use crate::abi::{
    SwardResult, Text, answer, array, array_mut, definition, fill, fill_some, finite, initialize,
    invalid, text,
};
use crate::handles::{SwardWorld, change, read};
use crate::types::{SwardVec2, SwardWaterDef, SwardWaterId, water_of};

/// `out` receives a `SwardWaterDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_water_def_init(
    out: *mut SwardWaterDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Adds a sea, a lake or a river. Only the chunks that it reaches are generated again. Changes of the
/// water are in saves and deltas.
/// `out` receives the water's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_add_water(
    world: Option<&mut SwardWorld>,
    def: *const SwardWaterDef,
    out: Option<&mut MaybeUninit<SwardWaterId>>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition's size and an array's count to be true.
        let water = unsafe { water_of(&named!(definition, def))? };
        answer(out, || Ok(own.world.add_water(water)?.to_bits()))
    })
}

/// Replaces a water's definition. It keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_water(
    world: Option<&mut SwardWorld>,
    water: SwardWaterId,
    def: *const SwardWaterDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition's size and an array's count to be true.
        let new = unsafe { water_of(&named!(definition, def))? };
        Ok(own.world.set_water(WaterId::from_bits(water), new)?)
    })
}

/// Moves the surface of a sea or a lake to another height, in meters, and keeps the rest of it.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_water_level(
    world: Option<&mut SwardWorld>,
    water: SwardWaterId,
    level: f64,
) -> SwardResult {
    change(world, |own| {
        let found = own.world.waters().find(|(id, _)| id.to_bits() == water);
        let (id, mut water) = found.map(|(id, water)| (id, water.clone())).ok_or(Error::StaleId)?;
        match &mut water.shape {
            WaterShape::Sea { level: own } | WaterShape::Lake { level: own, .. } => *own = level,
            _ => return Err(invalid("a river has no single level; set the water's `levels`")),
        }
        Ok(own.world.set_water(id, water)?)
    })
}

/// Removes a water. What grows on dry ground comes back.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_water(
    world: Option<&mut SwardWorld>,
    water: SwardWaterId,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_water(WaterId::from_bits(water)).map(drop)?))
}

/// Finds a water by its name.
/// `out` receives its id, or 0 if there is no such water.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_water_named(
    world: Option<&SwardWorld>,
    name: Text,
    out: Option<&mut MaybeUninit<SwardWaterId>>,
) -> SwardResult {
    read(world, |own| {
        let name = named!(text, name);
        let found = own.world.waters().find(|(_, water)| water.name == name && !name.is_empty());
        answer(out, || Ok(found.map_or(0, |(id, _)| id.to_bits())))
    })
}

/// Lists the waters, in no particular order. It writes as many as fit into `ids`.
/// `out` receives the total number, which may be more than were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_water_ids(
    world: Option<&SwardWorld>,
    ids: *mut MaybeUninit<SwardWaterId>,
    ids_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, ids, ids_count) };
        answer(out, || Ok(fill_some(room, own.world.waters().map(|(id, _)| id.to_bits()))))
    })
}

/// Finds the highest water surface at a point. The point is wet if its ground is lower than that.
/// `out` receives the height in meters, or minus infinity outside the outlines of all waters.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_water_level_at(
    world: Option<&SwardWorld>,
    at: SwardVec2,
    out: Option<&mut MaybeUninit<f64>>,
) -> SwardResult {
    read(world, |own| {
        let level = own.world.water_map().level_at(named!(finite, at));
        answer(out, || Ok(level.unwrap_or(f64::NEG_INFINITY)))
    })
}

/// Does what `sward_world_water_level_at` does for many points, such as the vertices of your water's
/// mesh. It is fastest if consecutive points are close together. `levels` needs room for them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_water_levels_at(
    world: Option<&SwardWorld>,
    points: *const SwardVec2,
    points_count: usize,
    levels: *mut MaybeUninit<f64>,
    levels_count: usize,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let (points, room) = unsafe {
            (named!(array, points, points_count), named!(array_mut, levels, levels_count))
        };
        points.iter().try_for_each(|&point| finite(point, "points").map(drop))?;
        let found = own.world.water_map().levels_at(bytemuck::cast_slice(points));
        fill(room, found.into_iter().map(|level| level.unwrap_or(f64::NEG_INFINITY))).map(drop)
    })
}

/// Tells you when to build your water's mesh again.
/// `out` receives a number that changes whenever a surface does, as by a call, a load or a delta.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_water_revision(
    world: Option<&SwardWorld>,
    out: Option<&mut MaybeUninit<u64>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(own.world.water_map().revision())))
}
