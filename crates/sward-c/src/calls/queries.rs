//! What is where, and why.

use std::mem::MaybeUninit;

use crate::abi::{SwardResult, Text, answer, array_mut, fill_some, layer_set, lines, text};
use crate::handles::{SwardWorld, change, read};
use crate::types::{SwardFound, SwardVec2, SwardVec3, found_of};

/// Writes as many of the instances that touch a sphere as there is room for, nearest first, and says
/// how many there are in all. Like every query, it fails rather than miss what is not resident, so
/// list only the layers that you mean.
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
        // SAFETY: the header's rule for arrays.
        let room = unsafe { named!(array_mut, found, found_count) };
        let all = own.world.in_sphere(center.into(), radius, &named!(layer_set, layers))?;
        answer(out, || Ok(fill_some(room, all.into_iter().map(|one| found_of(Some(one))))))
    })
}

/// The same for an unturned box.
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
        // SAFETY: the header's rule for arrays.
        let room = unsafe { named!(array_mut, found, found_count) };
        let all = own.world.in_box([low.into(), high.into()], &named!(layer_set, layers))?;
        answer(out, || Ok(fill_some(room, all.into_iter().map(|one| found_of(Some(one))))))
    })
}

/// The instance that is nearest to a point, within a reach.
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

/// The first instance that a ray meets within a reach. The ground does not stop it.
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
        let found = own.world.cast_ray(
            origin.into(),
            direction.into(),
            reach,
            &named!(layer_set, layers),
        )?;
        answer(out, || Ok(found_of(found)))
    })
}

/// The instance with an id in a layer or a group, unless it does not grow, is hidden or was removed.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_find(
    world: Option<&SwardWorld>,
    layer: Text,
    id: u64,
    out: Option<&mut MaybeUninit<SwardFound>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(found_of(own.world.find(named!(text, layer), id)?))))
}

/// Why each layer does or does not grow at a point, as text that lasts until the next such call.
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
