//! Finds a good place for a camera: in the open, with plants at many distances, and hills behind.

use std::borrow::Cow;

use glam::{DVec2, DVec3, Vec3Swizzles};
use sward::{Ground, Mesh, Region, Transform, WaterMap, World};
use sward_render::View;

use crate::extent::{box_without_ground, middle};

const PLACES: i32 = 15;
const DIRECTIONS: i32 = 12;
/// The most plants that a choice looks at.
const MOST_PLANTS: usize = 20_000;

/// Where a plant stands, and how tall it is.
type Plant = (DVec3, f64);

/// Lists each placed group's mesh and its shown instances. A row's need not stand in the world yet.
fn groups(world: &World) -> impl Iterator<Item = (&Mesh, Cow<'_, [Transform]>)> {
    world.placed_groups().map(|(id, group)| {
        let of_row =
            group.row().and_then(|_| world.preview_placed(id, Region::Around([0.0; 2])).ok());
        let of_row = of_row.map(|all| all.iter().map(|one| one.transform).collect());
        (group.mesh(), of_row.unwrap_or(Cow::Borrowed(group.shown())))
    })
}

/// The instance with the lowest id, which is the first row of most files.
fn first_of(all: &[Transform]) -> Option<Transform> {
    all.iter().min_by_key(|transform| transform.id).copied()
}

fn height(mesh: &Mesh) -> f64 {
    (mesh.bounds[1][1] - mesh.bounds[0][1]).max(1e-3)
}

/// The placed instances and the taller layers, and how far from `center` they were looked for.
fn plants(world: &World, center: DVec2) -> (Vec<Plant>, f64) {
    let mut rules = world.rules();
    let stature = |layer: &sward::Layer| {
        let meshes = layer.meshes.iter().filter_map(|choice| rules.mesh(&choice.mesh));
        meshes.map(height).fold(0.0, f64::max) * layer.scale[1]
    };
    let statures: Vec<_> =
        rules.layers.iter().map(|layer| if layer.enabled { stature(layer) } else { 0.0 }).collect();
    let placed = groups(world)
        .filter_map(|(mesh, all)| Some(height(mesh) * f64::from(first_of(&all)?.scale[1])));
    let tallest = statures.iter().copied().chain(placed).fold(0.0, f64::max);
    for (layer, stature) in rules.layers.iter_mut().zip(statures) {
        layer.enabled &= stature >= 0.5 * tallest;
    }
    let tall_layers = rules.layers.iter().filter(|layer| layer.enabled);
    let reach = tall_layers.map(|layer| 150.0 * layer.spacing).fold(1000.0, f64::min);

    let mut plants = Vec::new();
    let rect = [center.x - reach, center.y - reach, center.x + reach, center.y + reach];
    if let Ok(preview) = world.preview(&rules, Region::Rect(rect)) {
        preview.for_each_batch(|batch| {
            for on in batch.placements() {
                plants.push((on.position.into(), height(batch.mesh()) * f64::from(on.scale)));
            }
        });
    }
    for (mesh, all) in groups(world) {
        for on in all.iter() {
            plants.push((on.position.into(), height(mesh) * f64::from(on.scale[1].abs())));
        }
    }
    (plants, reach)
}

/// How good the view from a camera along a level direction is.
fn worth(ground: &Ground, camera: DVec3, way: DVec2, near: &[Plant], size: f64) -> f64 {
    // How many plants there are in each doubling of the distance, which is measured in their heights.
    let (mut counts, mut blocked) = ([0.0f64; 6], 0.0);
    for &(position, height) in near {
        let (offset, meters) =
            (position.xz() - camera.xz(), position.xz().distance(camera.xz()).max(1e-3));
        if offset.dot(way) > 0.8 * meters || meters < 0.6 * height {
            counts[((meters / height).log2() + 1.0).clamp(0.0, 5.0) as usize] +=
                ((offset.dot(way) / meters - 0.8) / 0.15).clamp(0.0, 1.0);
            // About how much of the picture it would fill.
            let is_in_the_way = camera.y < position.y + 1.3 * height && meters < 3.0 * size;
            blocked += if is_in_the_way { (height / meters).powi(2) } else { 0.0 };
        }
    }
    let bands = counts[1..].iter().zip([2.0, 6.0, 20.0, 60.0, 200.0]);
    let variety: f64 = bands.map(|(count, enough)| (count / enough).min(1.0)).sum();
    let rise = |meters: f64| {
        let there = ground.sample((camera.xz() + way * meters).into())?;
        Some((f64::from(there.height) - camera.y) / meters)
    };
    let land = |sizes: f64| {
        rise(sizes * size).map_or(-0.5, |rise| {
            if sizes < 6.0 { -6.0 * rise.max(0.0) } else { 2.0 * rise.clamp(0.0, 0.2) }
        })
    };
    // Among a few plants, each counts.
    let few = 0.3 * counts.iter().sum::<f64>().min(8.0);
    variety + few - 3.0 * (blocked - 0.5).max(0.0)
        + [0.3, 0.7, 2.0, 5.0, 15.0, 40.0].map(land).iter().sum::<f64>()
}

/// The height of the ground, or of the water over it.
fn surface(ground: &Ground, water: &WaterMap, at: DVec2) -> Option<f64> {
    let height = f64::from(ground.sample(at.into())?.height);
    Some(water.level_at(at.into()).map_or(height, |level| level.max(height)))
}

/// Shows a whole box, from above one of its corners.
fn around([low, high]: [DVec3; 2]) -> View {
    let (center, size) = (low.midpoint(high), low.distance(high).max(1.0));
    let mut view = View::new((center + DVec3::new(0.45, 0.4, 0.65) * size).into(), center.into());
    view.sun = [-25.0, 45.0];
    view
}

pub(super) fn choose(world: &World) -> View {
    if let Some(corners) = box_without_ground(world) {
        return around(corners);
    }
    let (ground, water) = (world.ground(), &world.water_map());
    let first_placed = groups(world).find_map(|(_, all)| first_of(&all));
    let placed = first_placed.filter(|_| ground.extent().is_none());
    let center = placed.map_or(middle(world).into(), |first| DVec3::from(first.position).xz());
    let (plants, reach) = plants(world, center);
    let size = 0.8 * plants.iter().map(|plant| plant.1).reduce(f64::max).unwrap_or(10.0);
    let stride = plants.len().div_ceil(MOST_PLANTS).max(1);
    let points = plants.iter().map(|plant| [plant.0.xz(); 2]);
    let corners = points.reduce(|[a, b], [at, _]| [a.min(at), b.max(at)]);
    let [low, high] = corners.map_or([center - reach, center + reach], |[low, high]| {
        [low - 5.0 * size, high + 5.0 * size]
    });

    let summit = ground.height_range().map_or(0.0, |[_, top]| f64::from(top));
    let summit = water.level_at(center.into()).map_or(summit, |level| level.max(summit));
    let mut best = (f64::NEG_INFINITY, DVec3::new(center.x, summit + size, center.y), DVec2::NEG_Y);
    for place in 0..PLACES * PLACES {
        let at = low
            + (high - low) * DVec2::new((place % PLACES).into(), (place / PLACES).into())
                / f64::from(PLACES - 1);
        let Some(below) = surface(ground, water, at) else { continue };
        // At eye level, or above the crowns where there is no gap between them.
        for above in [(0.25 * size).max(1.7), 2.2 * size] {
            let camera = DVec3::new(at.x, below + above, at.y);
            // All that could be in the way, and a sample of the rest.
            let counts = |&(index, plant): &(usize, &Plant)| {
                plant.0.distance(camera) < size * if index % stride == 0 { 32.0 } else { 3.0 }
            };
            let near: Vec<_> =
                plants.iter().enumerate().filter(counts).map(|(_, &plant)| plant).collect();
            for way in (0..DIRECTIONS).map(|step| {
                DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / f64::from(DIRECTIONS))
            }) {
                let worth = worth(ground, camera, way, &near, size) - 0.5 * above / size;
                best = if worth > best.0 { (worth, camera, way) } else { best };
            }
        }
    }
    let (_, camera, way) = best;
    let ahead = camera.xz() + way * 7.0 * size;
    let level = surface(ground, water, ahead).map_or(camera.y, |there| there + 0.5 * size);
    let aim = level.clamp(camera.y - 1.8 * size, camera.y + size);
    let mut view = View::new(camera.into(), [ahead.x, aim, ahead.y]);
    // From the side, light shows shapes best. Of the two, it takes the one with lower hills.
    let skyline = |degrees: f64| {
        let way = DVec2::new(degrees.to_radians().sin(), degrees.to_radians().cos());
        let rise = |meters: f64| {
            Some((f64::from(ground.sample((ahead + way * meters).into())?.height) - level) / meters)
        };
        let rises = (1..40).filter_map(|step| rise(25.0 * f64::from(step)));
        rises.fold(0.0, f64::max).atan().to_degrees()
    };
    let [left, right] = [100.0, -100.0]
        .map(|turn| way.x.atan2(way.y).to_degrees() + turn)
        .map(|around| [around, (skyline(around) + 12.0).clamp(20.0, 60.0)]);
    view.sun = if left[1] <= right[1] { left } else { right };
    view
}
