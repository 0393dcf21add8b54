//! A Terrain3D as terrain. It is known only by its scripting API, so it is no dependency.

use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;
use sward::GroundDef;

use super::sheet::{Sheet, Sheets};
use crate::base::Result;
use crate::base::numbers::decimal;

/// `Terrain3DRegion.TYPE_MAX`, which stands for all of a region's maps.
const ALL_MAPS: i32 = 3;

pub(super) fn is_one(node: &Gd<Node3D>) -> bool {
    !node.get("region_size").is_nil() && !node.get("vertex_spacing").is_nil()
}

/// A Terrain3D has none until it has entered the tree.
pub(super) fn data_of(node: &Gd<Node3D>) -> Option<Gd<Object>> {
    node.get("data").try_to().ok()
}

fn regions(data: &mut Gd<Object>) -> Vec<Gd<Object>> {
    let all =
        data.try_call("get_regions_active", &[]).ok().and_then(|all| all.try_to::<AnyArray>().ok());
    all.iter().flat_map(|all| all.iter_shared()).filter_map(|region| region.try_to().ok()).collect()
}

fn map_of(region: &Gd<Object>, name: &str) -> Option<Gd<Image>> {
    region.get(name).try_to::<Gd<Image>>().ok().filter(|image| image.get_format() == Format::RF)
}

fn sheet_of(region: &Gd<Object>) -> Option<Sheet> {
    let (heights, control) = (map_of(region, "height_map")?, map_of(region, "control_map")?);
    let (side, location) = (heights.get_width(), region.get("location").try_to::<Vector2i>().ok()?);
    let sheet = Sheet::new([side as usize; 2], heights.get_data(), [1.0, 0.0]);
    Some(Sheet { first: (location * side).to_array(), control: control.get_data(), ..sheet })
}

/// A Terrain3D ignores its own transform. `origin` is Godot's, in the world's space.
pub(super) fn read(node: &Gd<Node3D>, origin: Vector3) -> Result<Sheets> {
    let mut def = GroundDef::default();
    def.spacing = [decimal(node.get("vertex_spacing").try_to().unwrap_or(1.0)); 2];
    def.origin = [origin.x, origin.z].map(decimal);
    let regions = data_of(node).map(|mut data| regions(&mut data)).unwrap_or_default();
    let mut all = Vec::from_iter(regions.iter().filter_map(sheet_of));
    all.iter_mut().for_each(|sheet| sheet.to_meters[1] = origin.y);
    all.sort_by_key(|sheet| sheet.first);
    match all.is_empty() {
        true => Err("the Terrain3D has no region yet; add one with its Add Region tool".into()),
        false => Ok(Sheets { def, all }),
    }
}

/// Each sample is an index and a height in meters, which is a NaN for a hole.
pub(super) fn write(node: &Gd<Node3D>, sheet: &Sheet, samples: &[(usize, f32)]) -> Option<()> {
    let mut data = data_of(node)?;
    let is_it = |region: &Gd<Object>| sheet_of(region).is_some_and(|own| own.first == sheet.first);
    let mut region = regions(&mut data).into_iter().find(is_it)?;
    let (mut heights, mut control) = (sheet.heights.clone(), sheet.control.clone());
    let (height_bytes, control_bytes) = (heights.as_mut_slice(), control.as_mut_slice());
    for &(index, meters) in samples {
        control_bytes[4 * index] = control_bytes[4 * index] & !4 | u8::from(meters.is_nan()) << 2;
        if !meters.is_nan() {
            height_bytes[4 * index..][..4]
                .copy_from_slice(&(meters - sheet.to_meters[1]).to_le_bytes());
        }
    }
    let side = sheet.size[0] as i32;
    map_of(&region, "height_map")?.set_data(side, side, false, Format::RF, &heights);
    map_of(&region, "control_map")?.set_data(side, side, false, Format::RF, &control);
    region.try_call("calc_height_range", &[]).ok()?;
    region.set("edited", &true.to_variant());
    _ = data.try_call("calc_height_range", &[]);
    _ = data.try_call("update_maps", vslice![ALL_MAPS, false]);
    region.set("edited", &false.to_variant());
    let mut collision = node.get("collision").try_to::<Gd<Object>>().ok()?;
    collision.try_call("update", vslice![true]).ok().map(drop)
}
