//! Where a world is: its ground, and its surfaces.

use glam::DVec3;
use sward::{Ground, World};

/// Whether the world has only surfaces.
pub(crate) fn is_groundless(ground: &Ground) -> bool {
    ground.extent().is_none() && ground.height_range().is_none()
}

/// The lowest and the highest corner of each surface that has triangles.
pub(crate) fn surface_boxes(world: &World) -> impl Iterator<Item = [DVec3; 2]> {
    world.surfaces().filter_map(|(id, _)| Some(world.surface_bounds(id)?.map(DVec3::from)))
}

/// The box around all surfaces, for a world that has no ground.
pub(crate) fn box_without_ground(world: &World) -> Option<[DVec3; 2]> {
    if !is_groundless(world.ground()) {
        return None;
    }
    surface_boxes(world).reduce(|[low, high], [a, b]| [low.min(a), high.max(b)])
}

pub(crate) fn middle_of(ground: &Ground) -> [f64; 2] {
    ground.extent().map_or([0.0; 2], |[x0, z0, x1, z1]| [(x0 + x1) / 2.0, (z0 + z1) / 2.0])
}

/// Where the viewer is until something says otherwise.
pub(crate) fn middle(world: &World) -> [f64; 2] {
    let center = box_without_ground(world).map(|[low, high]| low.midpoint(high));
    center.map_or(middle_of(world.ground()), |center| [center.x, center.z])
}

/// Completes "The ground is".
pub(crate) fn describe(ground: &Ground) -> String {
    let [low, high] = ground.height_range().unwrap_or_default();
    match ground.extent().map(|sides| sides.map(|side| (side * 1e3).round() / 1e3)) {
        Some([x0, z0, x1, z1]) => {
            format!("at x {x0} to {x1}, z {z0} to {z1}, heights {low:.1} to {high:.1}")
        }
        None if is_groundless(ground) => "left out".to_owned(),
        None if low == high => format!("endless, at height {low}"),
        None => format!("endless, at heights {low:.1} to {high:.1}"),
    }
}
