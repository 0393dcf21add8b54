//! Generator 1 as the manual gives it: one cell at a time, in `f64`, with the standard library's
//! trigonometry and no index. It shares no code with the kernel but `Ground::sample`, which
//! `parry3d` checks, and `Rules::biome_at`, which is checked by its statistics.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};
use sward::*;

pub(crate) struct Expected {
    pub(crate) mesh: String,
    pub(crate) position: DVec3,
    pub(crate) rotation: DQuat,
    pub(crate) scale: f64,
}

pub(crate) enum Outcome {
    Grows(Expected),
    Empty,
    /// Too near a threshold for two ways of rounding to agree.
    Borderline,
}

fn absorb(state: u64, word: u64) -> u64 {
    sward_scenes::Random(state ^ word).bits()
}

fn mix(mut x: u32) -> u32 {
    x = (x ^ (x >> 16)).wrapping_mul(0x21f0_aaad);
    x = (x ^ (x >> 15)).wrapping_mul(0x735a_2d97);
    x ^ (x >> 15)
}

/// A cell's draws for density, mesh, jitter and pose.
fn draws(seed: u64, key: &str, [q, r]: [i32; 2]) -> [u32; 4] {
    let words = [seed, key.len() as u64].into_iter().chain(key.bytes().map(u64::from));
    let layer = words.fold(0, absorb);
    let keys = [0, 1, 2].map(|round| absorb(layer, round) as u32);
    let (mut q, mut r) = (q as u32, r as u32);
    r ^= mix(q.wrapping_add(keys[0]));
    q ^= mix(r.wrapping_add(keys[1]));
    r ^= mix(q.wrapping_add(keys[2]));
    [0x2c1b_3c6d, 0x297a_2d39, 0x5bd1_e995, 0x1b87_3593]
        .map(|purpose| mix(q.wrapping_add(r.wrapping_mul(purpose))))
}

pub(crate) fn cell_center(layer: &Layer, cell: [i32; 2]) -> DVec2 {
    let [a, b] = cell.map(f64::from);
    match layer.pattern {
        Pattern::Square => DVec2::new(a, b) * layer.spacing,
        _ => DVec2::new(a * 3f64.sqrt() / 2.0, b + a / 2.0) * layer.spacing,
    }
}

fn choose<'a>(rules: &'a Rules, layer: &Layer, draw: f64) -> Option<&'a Mesh> {
    let total: f64 = layer.meshes.iter().filter_map(|choice| choice.weight).sum();
    let mut so_far = 0.0;
    let choice = layer.meshes.iter().find(|choice| match (choice.weight, choice.range) {
        (Some(weight), _) => {
            so_far += weight;
            draw < so_far / total
        }
        (None, Some([low, high])) => low <= draw && draw <= high,
        (None, None) => true,
    })?;
    rules.meshes.iter().find(|mesh| mesh.name == choice.mesh)
}

pub(crate) fn grow(rules: &Rules, layer: &Layer, ground: &Ground, cell: [i32; 2]) -> Outcome {
    let mut borderline = false;
    match attempt(rules, layer, ground, cell, &mut borderline) {
        _ if borderline => Outcome::Borderline,
        Some(expected) => Outcome::Grows(expected),
        None => Outcome::Empty,
    }
}

fn attempt(
    rules: &Rules,
    layer: &Layer,
    ground: &Ground,
    cell: [i32; 2],
    borderline: &mut bool,
) -> Option<Expected> {
    let [density, mesh, jitter, pose] = draws(rules.seed, layer.key(), cell);
    let share = |draw: u32| f64::from(draw) / 2f64.powi(32);
    let mesh = choose(rules, layer, share(mesh)).filter(|_| share(density) < layer.density)?;

    let between = |[low, high]: [f64; 2], share: f64| low + (high - low) * share;
    let distance = between(layer.jitter, f64::from(jitter >> 16) / 65_535.0) * layer.spacing;
    let offset = DVec2::from_angle(f64::from(jitter & 0xffff) / 65_536.0 * TAU) * distance;
    let step = DVec2::new(cell_center(layer, [1, 0]).x, layer.spacing) / 4096.0;
    let steps = offset / step;
    *borderline |= (steps - steps.round()).abs().max_element() > 0.498;
    let at = cell_center(layer, cell) + steps.round() * step;
    let yaw = if layer.rotate { f64::from(pose & 0xfff) / 4096.0 * TAU } else { 0.0 };
    let scale = between(layer.scale, f64::from(pose >> 20) / 4095.0);

    let under = ground.sample(at.to_array())?;
    let normal = DVec3::from_array(under.normal.map(f64::from));
    let slope = normal.x.hypot(normal.z).atan2(normal.y);
    let biome = f64::from(rules.biome_at(at.to_array()).unwrap());
    let mut passes = |range: Option<[f64; 2]>, value: f64| {
        *borderline |= range.is_some_and(|ends| ends.iter().any(|end| (end - value).abs() < 1e-4));
        range.is_none_or(|[low, high]| low <= value && value <= high)
    };
    let fits = passes(layer.slope, slope.to_degrees())
        && passes(layer.altitude, under.height.into())
        && passes(layer.biome.filter(|&band| band != [0.0, 0.0]), biome)
        && zone_admits(&rules.zones, &layer.zone, at);
    if !fits {
        return None;
    }

    let [min, max] = mesh.bounds;
    let (xs, zs) =
        ([min[0], max[0], (min[0] + max[0]) / 2.0], [min[2], max[2], (min[2] + max[2]) / 2.0]);
    let feet = [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (1, 2), (2, 0), (2, 1)];
    let mut height = f64::from(under.height);
    if mesh.ground_points > 1 {
        height = f64::INFINITY;
        for (x, z) in &feet[..mesh.ground_points as usize] {
            let foot = DQuat::from_rotation_y(yaw) * DVec3::new(xs[*x], 0.0, zs[*z]) * scale;
            let [here, there] =
                [-1e-5, 1e-5].map(|by| ground.sample([at.x + foot.x + by, at.y + foot.z + by]));
            *borderline |= here.is_some() != there.is_some();
            height = height.min(here?.height.into());
        }
    }
    let bottom = height - mesh.sink * (max[1] - min[1]) * scale;

    let lean = if layer.align { slope.min(layer.max_tilt.to_radians()) } else { 0.0 };
    let tilt = DQuat::from_scaled_axis(DVec3::Y.cross(normal).normalize_or_zero() * lean);
    Some(Expected {
        mesh: mesh.name.clone(),
        position: DVec3::new(at.x, bottom - min[1] * scale, at.y),
        rotation: tilt * DQuat::from_rotation_y(yaw),
        scale,
    })
}

/// A room's outline or a corridor's center line, as segments measured from a point.
fn segments(zone: &Zone, from: DVec2) -> Vec<[DVec2; 2]> {
    let points = match zone.shape.clone() {
        ZoneShape::Rect([x0, z0, x1, z1]) => vec![[x0, z0], [x1, z0], [x1, z1], [x0, z1], [x0, z0]],
        ZoneShape::Polygon(points) => [&points[..], &points[..1]].concat(),
        ZoneShape::Path(points, _) => points,
        _ => unreachable!(),
    };
    points.windows(2).map(|pair| [0, 1].map(|end| DVec2::from_array(pair[end]) - from)).collect()
}

fn distance(zone: &Zone, at: DVec2) -> f64 {
    let gap = |[a, b]: [DVec2; 2]| {
        a.lerp(b, (a.dot(a - b) / (a - b).length_squared()).clamp(0.0, 1.0)).length()
    };
    segments(zone, at).into_iter().map(gap).fold(f64::INFINITY, f64::min)
}

fn from_center(room: &Zone, at: DVec2) -> Option<f64> {
    let edges = segments(room, at);
    let winding: f64 = edges.iter().map(|[a, b]| a.angle_to(*b)).sum();
    let area: f64 = edges.iter().map(|[a, b]| a.perp_dot(*b) / 2.0).sum();
    let centroid =
        edges.iter().map(|[a, b]| (a + b) * a.perp_dot(*b)).sum::<DVec2>() / (6.0 * area);
    // March on from the point, away from the centroid, to the first edge.
    let outward = -centroid.normalize();
    let hits = edges.iter().filter_map(|&[a, b]| {
        let (ahead, along) = (a.perp_dot(b - a), a.perp_dot(outward));
        let (ahead, along) = (ahead / outward.perp_dot(b - a), along / outward.perp_dot(b - a));
        (ahead >= 0.0 && (0.0..=1.0).contains(&along)).then_some(ahead)
    });
    (winding.abs() > 1.0)
        .then(|| centroid.length() / (centroid.length() + hits.fold(f64::INFINITY, f64::min)))
}

fn from_edge(corridor: &Zone, at: DVec2) -> Option<f64> {
    let ZoneShape::Path(_, width) = corridor.shape else { return None };
    Some(1.0 - distance(corridor, at) / (width / 2.0)).filter(|&depth| depth >= 0.0)
}

fn zone_admits(zones: &[Zone], filter: &ZoneFilter, at: DVec2) -> bool {
    let tagged = |zone: &Zone| {
        filter.tags.is_empty() || zone.tags.iter().any(|tag| filter.tags.contains(tag))
    };
    let banded = filter.from_center.is_some() || filter.from_edge.is_some();
    let wanted =
        |kind, has_band: bool| filter.kind.map_or(has_band || !banded, |only| only == kind);
    let in_band = |band: Option<[f64; 2]>, value: f64| {
        band.is_none_or(|[low, high]| low <= value && value <= high)
    };
    let rooms = zones.iter().filter(|zone| zone.kind() == ZoneKind::Room);

    let in_rooms: Vec<_> =
        rooms.clone().filter_map(|room| Some((room, from_center(room, at)?))).collect();
    let in_corridors: Vec<_> =
        zones.iter().filter_map(|zone| Some((zone, from_edge(zone, at)?))).collect();
    let (kind, band, holders, deepest): (_, _, _, fn(f64, f64) -> f64) = if !in_rooms.is_empty() {
        (ZoneKind::Room, filter.from_center, in_rooms, f64::min)
    } else if !in_corridors.is_empty() {
        (ZoneKind::Corridor, filter.from_edge, in_corridors, f64::max)
    } else {
        let nearest = rooms.min_by(|a, b| distance(a, at).total_cmp(&distance(b, at)));
        return wanted(ZoneKind::Wall, false)
            && (filter.tags.is_empty() || nearest.is_some_and(tagged));
    };
    let measure = holders
        .into_iter()
        .filter(|(zone, _)| tagged(zone))
        .map(|(_, value)| value)
        .reduce(deepest);
    wanted(kind, band.is_some()) && measure.is_some_and(|value| in_band(band, value))
}
