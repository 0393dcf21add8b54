//! A `HeightMapShape3D` or an image as terrain.

use godot::builtin::math::ApproxEq;
use godot::classes::image::Format;
use godot::classes::{CollisionShape3D, HeightMapShape3D};
use godot::prelude::*;
use sward::{GroundDef, Surface};

use super::sheet::{Sheet, Sheets};
use crate::base::Result;
use crate::base::numbers::decimal;
use crate::base::tree::pixels_of;

pub(super) fn shape_of(node: &Gd<CollisionShape3D>) -> Option<Gd<HeightMapShape3D>> {
    node.get_shape()?.try_cast().ok()
}

/// A shape is centered on its node, and has a meter between samples before that is scaled.
pub(super) fn read_shape(shape: &Gd<HeightMapShape3D>, pose: Transform3D) -> Result<Sheets> {
    let scale = Vector3::new(pose.basis.rows[0].x, pose.basis.rows[1].y, pose.basis.rows[2].z);
    if !pose.basis.approx_eq(&Basis::from_scale(scale.abs())) {
        return Err("the terrain's HeightMapShape3D must not be rotated or mirrored".into());
    }
    let (size, mut def) = ([shape.get_map_width(), shape.get_map_depth()], GroundDef::default());
    let middle = [pose.origin.x, pose.origin.z].map(decimal);
    (def.spacing, def.surface) = ([scale.x, scale.z].map(decimal), Surface::TrianglesFlipped);
    def.origin =
        [0, 1].map(|axis| middle[axis] - f64::from(size[axis] - 1) / 2.0 * def.spacing[axis]);
    let heights = shape.get_map_data().to_byte_array();
    Ok(Sheets::one(
        def,
        Sheet::new(size.map(|side| side as usize), heights, [scale.y, pose.origin.y]),
    ))
}

/// Each sample is an index and a height in meters.
pub(super) fn write_shape(
    node: &mut Gd<CollisionShape3D>,
    sheet: &Sheet,
    samples: &[(usize, f32)],
) {
    let Some(mut shape) = shape_of(node) else { return };
    // One from a file is cached, and would still be dug the next time that its scene is loaded.
    if !shape.get_path().is_empty() && !shape.is_local_to_scene() {
        shape = shape.duplicate_resource();
        node.set_shape(&shape);
    }
    let (mut data, [factor, term]) = (shape.get_map_data(), sheet.to_meters);
    let all = data.as_mut_slice();
    samples.iter().for_each(|&(index, meters)| all[index] = (meters - term) / factor);
    shape.set_map_data(&data);
}

/// `range` has the meters that 0 and 1 stand for.
pub(super) fn read_image(
    source: &Gd<Resource>,
    def: GroundDef,
    [low, high]: [f32; 2],
) -> Result<Sheets> {
    let mut image = pixels_of(source).ok_or("`ground_image` has no pixels")?;
    image.convert(Format::RF);
    let size = [image.get_width(), image.get_height()].map(|side| side as usize);
    Ok(Sheets::one(def, Sheet::new(size, image.get_data(), [high - low, low])))
}
