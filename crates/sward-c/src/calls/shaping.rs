//! Zones, keep-outs and masks.

use std::mem::MaybeUninit;

use sward::{Area, KeepOut, KeepOutId, Mask, Zone, ZoneId, ZoneShape};

use crate::abi::{
    SwardResult, Text, answer, array, definition, initialize, invalid, layer_set, list,
    optional_text, text,
};
use crate::handles::{SwardWorld, change, read};
use crate::types::{
    SwardArea, SwardKeepOutDef, SwardKeepOutId, SwardMaskDef, SwardSamples, SwardVec2, SwardZoneId,
    area_of,
};

/// `out` receives a `SwardKeepOutDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_keep_out_def_init(
    out: *mut SwardKeepOutDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// `out` receives a `SwardMaskDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_mask_def_init(
    out: *mut SwardMaskDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Adds a zone, which layers can be limited to with `SwardLayerDef.zone_kind` and
/// `SwardLayerDef.zone_tags`. A rectangle or a polygon makes a room, a path makes a corridor, and a
/// circle is an error. `tags` is a list of words, or null.
/// `out` receives the zone's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_add_zone(
    world: Option<&mut SwardWorld>,
    area: Option<&SwardArea>,
    tags: Text,
    out: Option<&mut MaybeUninit<SwardZoneId>>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let mut zone = Zone::new(match unsafe { named!(area_of, area) } {
            Area::Rect(rect) => ZoneShape::Rect(rect),
            Area::Polygon(points) => ZoneShape::Polygon(points),
            Area::Path(points, width) => ZoneShape::Path(points, width),
            _ => return Err(invalid("a zone cannot be a circle")),
        });
        zone.tags = named!(list, tags);
        answer(out, || Ok(own.world.add_zone(zone)?.to_bits()))
    })
}

/// Removes a zone. The chunks that it affected are generated again.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_zone(
    world: Option<&mut SwardWorld>,
    zone: SwardZoneId,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_zone(ZoneId::from_bits(zone)).map(drop)?))
}

/// Adds a keep-out, which stops layers from growing in an area, such as under a house. Placed
/// groups and rows ignore it.
/// `out` receives the keep-out's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_add_keep_out(
    world: Option<&mut SwardWorld>,
    area: Option<&SwardArea>,
    def: *const SwardKeepOutDef,
    out: Option<&mut MaybeUninit<SwardKeepOutId>>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition's size and an array's count to be true.
        let (mut keep_out, def) =
            unsafe { (KeepOut::new(named!(area_of, area)), named!(definition, def)) };
        keep_out.name = named!(optional_text, def.name).unwrap_or_default().to_owned();
        keep_out.layers = match named!(layer_set, def.layers) {
            sward::Layers::All => Vec::new(),
            sward::Layers::Only(keys) => keys,
            _ => return Err(invalid("a keep-out needs its layers by their keys")),
        };
        (keep_out.feather, keep_out.whole) = (def.feather, def.whole);
        keep_out.area = match (named!(optional_text, def.path), keep_out.area) {
            (None, area) => area,
            (Some(path), Area::Path(points, width)) if points.is_empty() => {
                Area::Along(path.to_owned(), width)
            }
            _ => return Err(invalid("with a `path`, the area must be a path with no points")),
        };
        answer(out, || Ok(own.world.add_keep_out(keep_out)?.to_bits()))
    })
}

/// Finds a keep-out by its name.
/// `out` receives its id, or 0 if there is no such keep-out.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_keep_out_named(
    world: Option<&SwardWorld>,
    name: Text,
    out: Option<&mut MaybeUninit<SwardKeepOutId>>,
) -> SwardResult {
    read(world, |own| {
        let name = named!(text, name);
        let found = own.world.keep_outs().find(|(_, keep_out)| keep_out.name == name);
        answer(out, || Ok(found.map_or(0, |(id, _)| id.to_bits())))
    })
}

/// Removes a keep-out. The plants that grew there before come back.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_keep_out(
    world: Option<&mut SwardWorld>,
    keep_out: SwardKeepOutId,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_keep_out(KeepOutId::from_bits(keep_out)).map(drop)?))
}

/// Adds a mask, or replaces the mask that has the same name. What was painted on that mask is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_mask(
    world: Option<&mut SwardWorld>,
    def: *const SwardMaskDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let def = unsafe { named!(definition, def) };
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let mut mask = match unsafe { named!(array, def.values, def.values_count) } {
            [] => Mask::blank(named!(text, def.name), def.outside),
            values => Mask::from_values(named!(text, def.name), def.columns, values)?,
        };
        (mask.origin, mask.spacing, mask.outside) =
            (def.origin.into(), def.spacing.into(), def.outside);
        Ok(own.world.set_mask(mask)?)
    })
}

/// Paints a mask with a round brush, toward a `value` from 0 to 1. The effect is full within half
/// of `radius`, and fades to nothing at `radius`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_paint(
    world: Option<&mut SwardWorld>,
    mask: Text,
    at: SwardVec2,
    radius: f64,
    value: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.paint(named!(text, mask), at.into(), radius, value)?))
}

/// Paints a rectangle of a mask. `values` must have one value from 0 to 1 per texel, one row after
/// another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_write_mask(
    world: Option<&mut SwardWorld>,
    mask: Text,
    texels: SwardSamples,
    values: *const f32,
    values_count: usize,
) -> SwardResult {
    change(world, |own| {
        texels.check_count(values_count)?;
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let values = unsafe { named!(array, values, values_count) };
        Ok(own.world.write_mask(named!(text, mask), texels.first(), texels.columns, values)?)
    })
}

/// Samples a mask at a point, including what is painted on it, exactly as layers read it.
/// `out` receives the value, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_mask_at(
    world: Option<&SwardWorld>,
    mask: Text,
    at: SwardVec2,
    out: Option<&mut MaybeUninit<f32>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(own.world.mask_at(named!(text, mask), at.into())?)))
}
