//! Tints: the colors of instances.

use std::mem::MaybeUninit;

use sward::{Error, Transform, World};

use crate::abi::{SwardResult, Text, answer, array_mut, call, finite, present, text};
use crate::handles::{SwardDrawSet, SwardWorld, part_of, read};
use crate::types::{
    SwardColorFormat, SwardTintBlock, SwardTransform, SwardVec3, SwardVec3f, color_format_of,
};

/// Writes the colors of the instances in a part's slots, from `first` up to `end`, to the start of
/// `bytes`. That needs room for one color for each slot, and no alignment. Multiply the mesh's color
/// by them. They are white unless the part `is_tinted`. Write them for each `SWARD_CHANGE_DIRTY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_draw_set_write_colors(
    set: Option<&SwardDrawSet>,
    part: u32,
    first: u32,
    end: u32,
    format: MaybeUninit<SwardColorFormat>,
    bytes: *mut u8,
    bytes_count: usize,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count. They are only
        // written.
        let bytes = unsafe { named!(array_mut, bytes, bytes_count) };
        let slots = first as usize..end as usize;
        Ok(part_of(set, part)?.write_colors(slots, named!(color_format_of, format), bytes)?)
    })
}

/// Gets the constants from which `sward_tint` in the shader library computes a part's colors.
/// `origin` is the point that the shader measures positions from. Get the block again when that
/// changes, and for each `SWARD_CHANGE_UPDATED`.
/// `out` receives the block, which gives white if the part has no tint.
#[unsafe(no_mangle)]
pub extern "C" fn sward_draw_set_tint_block(
    set: Option<&SwardDrawSet>,
    part: u32,
    origin: SwardVec3,
    out: Option<&mut MaybeUninit<SwardTintBlock>>,
) -> SwardResult {
    call(|| {
        answer(out, || Ok(bytemuck::cast(part_of(set, part)?.tint_block(named!(finite, origin)))))
    })
}

/// Gets the same block for a layer or a row, by its key or name, for a renderer with no draw set.
/// `out` receives the block, which gives white if there is no tint.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_tint_block(
    world: Option<&SwardWorld>,
    layer: Text,
    origin: SwardVec3,
    out: Option<&mut MaybeUninit<SwardTintBlock>>,
) -> SwardResult {
    read(world, |SwardWorld { world, .. }| {
        let (layer, origin) = (named!(text, layer), named!(finite, origin));
        check_named(world, layer)?;
        let block = world.tinter(layer).map(|tinter| tinter.shader_block(origin));
        answer(out, || Ok(bytemuck::cast(block.unwrap_or_default())))
    })
}

/// Gets the variation of an instance from a query or an event, which picks its variant. `layer` is
/// its layer's key, or the name of its placed group or row.
/// `out` receives a number from 0 up to 1.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_variation_of(
    world: Option<&SwardWorld>,
    layer: Text,
    instance: Option<&SwardTransform>,
    out: Option<&mut MaybeUninit<f32>>,
) -> SwardResult {
    read(world, |SwardWorld { world, .. }| {
        let (layer, instance) = (named!(text, layer), Transform::from(*named!(present, instance)));
        check_named(world, layer)?;
        answer(out, || Ok(world.variation_of(layer, &instance)))
    })
}

/// Gets the color of such an instance's tint, also if it has been removed. It is white if there is
/// no tint. On a surface it is also white if the instance's chunk is not resident, or if the surface
/// has lost the place where it stood.
/// `out` receives its sRGB red, green and blue, each from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_color_of(
    world: Option<&SwardWorld>,
    layer: Text,
    instance: Option<&SwardTransform>,
    out: Option<&mut MaybeUninit<SwardVec3f>>,
) -> SwardResult {
    read(world, |SwardWorld { world, .. }| {
        let (layer, instance) = (named!(text, layer), Transform::from(*named!(present, instance)));
        check_named(world, layer)?;
        finite(instance.position, "instance")?;
        answer(out, || {
            Ok(world.color_of(layer, &instance).map(|own| f32::from(own) / 255.0).into())
        })
    })
}

fn check_named(world: &World, layer: &str) -> Result<(), Error> {
    let is_known = world.layer(layer).is_some() || world.placed_named(layer).is_some();
    if is_known { Ok(()) } else { Err(Error::UnknownLayer(layer.to_owned())) }
}
