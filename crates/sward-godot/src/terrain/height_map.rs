//! A `HeightMapShape3D` or an image as terrain.

use godot::builtin::math::ApproxEq;
use godot::classes::image::Format;
use godot::classes::{CollisionShape3D, HeightMapShape3D};
use godot::prelude::*;
use sward::{GroundDef, Surface};

use super::sheet::{Sheet, Sheets};
use crate::base::Result;
use crate::base::numbers::decimal;
use crate::base::tree::{pixels_of, pose_in};

pub(super) fn shape_of(node: &Gd<CollisionShape3D>) -> Option<Gd<HeightMapShape3D>> {
    node.get_shape()?.try_cast().ok()
}

/// A shape is centered on its node, and has a meter between samples before that is scaled.
fn read_shape(shape: &Gd<HeightMapShape3D>, pose: Transform3D) -> Result<Sheets> {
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

/// Each shape is a sheet. They must be tiles of one grid, which share at most their borders.
pub(super) fn read_shapes(nodes: &[Gd<CollisionShape3D>], world: &Gd<Node3D>) -> Result<Sheets> {
    let mut joined = None::<Sheets>;
    for node in nodes {
        let shape = shape_of(node).ok_or("the terrain has no shape")?;
        let mut own = read_shape(&shape, pose_in(world, &node.clone().upcast()))?;
        let Sheets { def, all } = joined.get_or_insert(Sheets { def: own.def, all: Vec::new() });
        let first =
            [0, 1].map(|axis| (own.def.origin[axis] - def.origin[axis]) / def.spacing[axis]);
        let sheet = Sheet { first: first.map(|at| at.round() as i32), ..own.all.remove(0) };
        let overlaps = |other: &Sheet| {
            (0..2).all(|axis| {
                let [a, b] = [&sheet, other].map(|it| (it.first[axis], it.size[axis] as i32 - 1));
                a.0 < b.0 + b.1 && b.0 < a.0 + a.1
            })
        };
        let is_on_grid = first.iter().all(|at| at.abs() < 1e6 && (at - at.round()).abs() < 0.01);
        if own.def.spacing != def.spacing || !is_on_grid || all.iter().any(overlaps) {
            return Err(format!(
                "the terrain's HeightMapShape3Ds must have one scale, line up on one grid, and share at most \
                 their borders, but that of {} does not",
                node.get_name()
            )
            .into());
        }
        all.push(sheet);
    }
    Ok(joined.unwrap_or_default())
}

/// Writes one of the terrain's shapes. Each sample is an index and a height in meters.
pub(super) fn write_shape(
    nodes: &[InstanceId],
    index: usize,
    sheet: &Sheet,
    samples: &[(usize, f32)],
) {
    let node_of = |id: &InstanceId| Gd::<CollisionShape3D>::try_from_instance_id(*id).ok();
    let Some(mut node) = nodes.get(index).and_then(node_of) else { return };
    let Some(mut shape) = shape_of(&node) else { return };
    let mut others = nodes.iter().filter_map(node_of).filter(|own| *own != node);
    let is_shared = others.any(|own| shape_of(&own).as_ref() == Some(&shape));
    // One from a file is cached, and would still be dug the next time that its scene is loaded.
    if is_shared || !shape.get_path().is_empty() && !shape.is_local_to_scene() {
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
