//! A rectangle of the ground, as samples and as triangles.

use std::io;

use glam::Vec3;
use sward::{Ground, Surface, limits};
use sward_plants::{Level, Material, Model, Part, Vertex};

use super::origins::origin_near;

const MOST_MESH_SAMPLES: u64 = 2049 * 2049;

/// The first of the samples that cover a rectangle, and how many. `None` if it is off the ground.
pub(super) fn samples_under(ground: &Ground, rect: [f64; 4]) -> Option<([i32; 2], [u32; 2])> {
    let def = ground.def();
    let along = |axis: usize| {
        let place = |meters: f64| {
            (meters.clamp(-limits::COORDINATE, limits::COORDINATE) - def.origin[axis])
                / def.spacing[axis]
        };
        let [first, last] =
            [(place(rect[axis]) + 1e-9).floor(), (place(rect[axis + 2]) - 1e-9).ceil()];
        let [least, most] = ground
            .size()
            .map_or([i32::MIN, i32::MAX].map(f64::from), |size| [0.0, (size[axis] - 1).into()]);
        let [first, last] = [first, last].map(|index| index.clamp(least, most));
        (first < last).then_some((first as i32, (last - first + 1.0) as u32))
    };
    along(0).zip(along(1)).map(|(x, z)| ([x.0, z.0], [x.1, z.1]))
}

/// With its origin. `None` if there is no ground there.
pub(super) fn model(ground: &Ground, rect: [f64; 4]) -> io::Result<Option<(Model, [f64; 3])>> {
    let Some((first, size @ [columns, rows])) = samples_under(ground, rect) else {
        return Ok(None);
    };
    if u64::from(columns) * u64::from(rows) > MOST_MESH_SAMPLES {
        return Err(io::Error::other(format!(
            "the terrain would have {columns} by {rows} samples, more than 2049 by 2049; take a smaller region, or write it as a heightmap"
        )));
    }
    let (heights, def) = (ground.heights(first, size).map_err(io::Error::other)?, ground.def());
    let meters = |axis: usize, index: u32| {
        def.origin[axis] + (f64::from(first[axis]) + f64::from(index)) * def.spacing[axis]
    };
    let origin = origin_near([meters(0, columns / 2), 0.0, meters(1, rows / 2)]);
    let point = |index: u32| {
        let (x, z) =
            (meters(0, index % columns) - origin[0], meters(1, index / columns) - origin[2]);
        Vec3::new(x as f32, heights[index as usize], z as f32)
    };

    let (mut places, mut vertices, mut indices) =
        (vec![None; heights.len()], Vec::new(), Vec::new());
    for (row, column) in
        (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| (row, column)))
    {
        let corners @ [near_left, near_right, far_left, far_right] =
            [0, 1, columns, columns + 1].map(|step| row * columns + column + step);
        let is_odd = (first[0] ^ first[1] ^ (column ^ row) as i32) & 1 == 1;
        let triangles = match (def.surface, is_odd) {
            _ if corners.iter().any(|&corner| heights[corner as usize].is_nan()) => continue,
            (Surface::TrianglesFlipped, _) | (Surface::TrianglesAlternating, true) => {
                [[near_left, far_left, near_right], [near_right, far_left, far_right]]
            }
            _ => [[near_left, far_right, near_right], [near_left, far_left, far_right]],
        };
        for triangle in triangles {
            let [a, b, c] = triangle.map(point);
            for corner in triangle {
                let place = *places[corner as usize].get_or_insert_with(|| {
                    vertices.push(Vertex::new(point(corner).into(), [0.0; 3]));
                    vertices.len() as u32 - 1
                });
                let normal = &mut vertices[place as usize].normal;
                *normal = (Vec3::from(*normal) + (b - a).cross(c - a)).into();
                indices.push(place);
            }
        }
    }
    vertices
        .iter_mut()
        .for_each(|vertex| vertex.normal = Vec3::from(vertex.normal).normalize_or(Vec3::Y).into());
    let mut earth = Material::default();
    (earth.color, earth.is_double_sided) = ([0.13, 0.15, 0.06], false);
    let level = Level::new(vertices, vec![Part::new(0, indices)]);
    Ok((level.triangle_count() > 0).then(|| (Model::new(vec![earth], level), origin)))
}
