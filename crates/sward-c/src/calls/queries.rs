//! Queries and ray casts.

use std::mem::MaybeUninit;

use crate::abi::{SwardResult, Text, answer, array_mut, fill_some, layer_set, lines, text};
use crate::handles::{SwardWorld, change, read};
use crate::types::{SwardFound, SwardVec2, SwardVec3, found_of};

/// Finds the instances whose collision shapes touch a sphere, nearest first. It writes as many as
/// fit into `found`.
///
/// Queries see the shown instances as of the last tick, except that removals apply at once. A query
/// never misses an instance silently: it fails with `SWARD_ERROR_NOT_RESIDENT` if it reaches a
/// chunk that is not in memory, and with `SWARD_ERROR_MISSING_GROUND` if it reaches ground that is
/// not loaded. So list only the layers that you need, or grass with a short radius will make far
/// queries fail.
///
/// `out` receives the total number, which may be more than were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_in_sphere(
    world: Option<&SwardWorld>,
    center: SwardVec3,
    radius: f64,
    layers: Text,
    found: *mut MaybeUninit<SwardFound>,
    found_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, found, found_count) };
        let all = own.world.in_sphere(center.into(), radius, &named!(layer_set, layers))?;
        answer(out, || Ok(fill_some(room, all.into_iter().map(|one| found_of(Some(one))))))
    })
}

/// Finds the instances whose collision shapes touch the axis-aligned box from `low` to `high`. It
/// writes as many as fit into `found`, and can fail as `sward_world_in_sphere` does.
/// `out` receives the total number, which may be more than were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_in_box(
    world: Option<&SwardWorld>,
    low: SwardVec3,
    high: SwardVec3,
    layers: Text,
    found: *mut MaybeUninit<SwardFound>,
    found_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, found, found_count) };
        let all = own.world.in_box([low.into(), high.into()], &named!(layer_set, layers))?;
        answer(out, || Ok(fill_some(room, all.into_iter().map(|one| found_of(Some(one))))))
    })
}

/// Finds the instance whose collision shape is nearest to a point, within `reach` meters. It can
/// fail as `sward_world_in_sphere` does.
/// `out` receives the instance, with `exists` false if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_nearest(
    world: Option<&SwardWorld>,
    point: SwardVec3,
    reach: f64,
    layers: Text,
    out: Option<&mut MaybeUninit<SwardFound>>,
) -> SwardResult {
    read(world, |own| {
        let found = own.world.nearest(point.into(), reach, &named!(layer_set, layers))?;
        answer(out, || Ok(found_of(found)))
    })
}

/// Finds the first instance whose collision shape a ray hits, within `reach` meters. The ground
/// does not block the ray. It can fail as `sward_world_in_sphere` does.
/// `out` receives the instance, with `exists` false if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_cast_ray(
    world: Option<&SwardWorld>,
    origin: SwardVec3,
    direction: SwardVec3,
    reach: f64,
    layers: Text,
    out: Option<&mut MaybeUninit<SwardFound>>,
) -> SwardResult {
    read(world, |own| {
        let layers = named!(layer_set, layers);
        let found = own.world.cast_ray(origin.into(), direction.into(), reach, &layers)?;
        answer(out, || Ok(found_of(found)))
    })
}

/// Looks up an instance by its id. `layer` is a layer's key or a placed group's name. It can fail
/// as `sward_world_in_sphere` does.
/// `out` receives the instance, with `exists` false if it does not grow, is hidden or was removed.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_find(
    world: Option<&SwardWorld>,
    layer: Text,
    id: u64,
    out: Option<&mut MaybeUninit<SwardFound>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(found_of(own.world.find(named!(text, layer), id)?))))
}

/// Explains why each layer does or does not grow at a point, to help you debug your rules.
/// `out` receives one line per layer. The text is valid until you call this again.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_explain(
    world: Option<&mut SwardWorld>,
    at: SwardVec2,
    out: Option<&mut MaybeUninit<Text>>,
) -> SwardResult {
    change(world, |own| {
        answer(out, || {
            own.returned.explanation = lines(&own.world.explain(at.into())?);
            Ok(Text::borrowed(&own.returned.explanation))
        })
    })
}

/// Does the same as `sward_world_explain` for a point in space. A layer on surfaces answers for the
/// nearest place, and not for the highest.
/// `out` receives one line per layer. The text is valid until you call either of the two again.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_explain_at(
    world: Option<&mut SwardWorld>,
    position: SwardVec3,
    out: Option<&mut MaybeUninit<Text>>,
) -> SwardResult {
    change(world, |own| {
        answer(out, || {
            own.returned.explanation = lines(&own.world.explain_at(position.into())?);
            Ok(Text::borrowed(&own.returned.explanation))
        })
    })
}
