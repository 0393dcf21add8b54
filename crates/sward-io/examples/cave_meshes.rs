//! Models the meshes of `examples/cave`, and writes them there as glTF files. Run it from the top of
//! the repository. A game would make them in a modeling program.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};
use sward_plants::{Level, Material, Part, Species, Vertex};

/// A point of a sheet.
struct Point {
    at: Vec3,
    uv: Vec2,
    color: [f32; 3],
}

#[derive(Default)]
struct Sketch {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Sketch {
    /// Adds a grid of quads. `point` takes two numbers from 0 to 1, which run right and up in front.
    fn sheet(&mut self, [columns, rows]: [u32; 2], point: impl Fn(f32, f32) -> Point) {
        let first = self.vertices.len() as u32;
        for index in 0..(columns + 1) * (rows + 1) {
            let u = (index % (columns + 1)) as f32 / columns as f32;
            let v = (index / (columns + 1)) as f32 / rows as f32;
            let along = |du: f32, dv: f32| point(u + du, v + dv).at - point(u - du, v - dv).at;
            let normal = along(0.3 / columns as f32, 0.0).cross(along(0.0, 0.3 / rows as f32));
            let Point { at, uv, color } = point(u, v);
            let mut vertex = Vertex::new(at.into(), normal.normalize_or(Vec3::Y).into());
            (vertex.uv, vertex.color) = (uv.into(), color);
            self.vertices.push(vertex);
        }
        for quad in 0..columns * rows {
            let (low, up) = (first + quad + quad / columns, columns + 1);
            self.indices.extend([low, low + 1, low + up + 1, low, low + up + 1, low + up]);
        }
    }

    /// Adds a shape that is turned around Y. `outline` gives its radius, its height and its color.
    fn lathe(&mut self, size: [u32; 2], outline: impl Fn(f32, f32) -> (f32, f32, [f32; 3])) {
        self.sheet(size, |u, v| {
            let (radius, y, color) = outline(u, v);
            let at = Vec3::new(radius * (TAU * u).sin(), y, radius * (TAU * u).cos());
            Point { at, uv: Vec2::new(u, 0.5 * y), color }
        });
    }

    /// Adds a box of masonry.
    fn block(&mut self, center: Vec3, half: Vec3, turn: Quat) {
        for out in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let up = if out.y == 0.0 { Vec3::Y } else { Vec3::Z };
            self.sheet([1, 1], |u, v| {
                let own = (out + up.cross(out) * (2.0 * u - 1.0) + up * (2.0 * v - 1.0)) * half;
                let uv = Vec2::new((center + own).dot(up.cross(out)), (center + own).dot(up)) / 2.4;
                Point { at: center + turn * own, uv, color: [1.0; 3] }
            });
        }
    }

    fn write(
        self,
        name: &str,
        material: &Material,
        openness: fn(Vec3) -> f32,
    ) -> std::io::Result<()> {
        let mut level = Level::new(self.vertices, vec![Part::new(0, self.indices)]);
        level.vertices.iter_mut().for_each(|it| it.openness = openness(it.position.into()));
        let bytes = sward_io::model_to_glb(name, &level, std::slice::from_ref(material), None);
        std::fs::write(format!("examples/cave/{name}.glb"), bytes)
    }
}

/// Lumps from about -1 to 1.
fn lumps(at: Vec3) -> f32 {
    let wave =
        |at: Vec3| (at.x + 1.3 * at.y.sin()).sin() * (at.z + 1.1 * (at.x + at.y).cos()).sin();
    0.6 * wave(0.35 * at) + 0.3 * wave(0.9 * at + 5.0) + 0.16 * wave(2.1 * at + 9.0)
}

/// How much daylight comes in through the crack and the mouth.
fn daylight(at: Vec3) -> f32 {
    let through_crack = (-(at * Vec3::new(1.0, 0.3, 0.7)).length_squared() / 70.0).exp();
    (0.12 + 0.6 * through_crack + 0.7 * ((-20.0 - at.z) / 7.0).exp()).min(1.0)
}

/// A vault that is seen from inside, with its mouth toward -Z and a crack along its roof.
fn cave() -> Sketch {
    let mut sketch = Sketch::default();
    sketch.sheet([64, 56], |u, v| {
        let z = 42.0 * v - 20.0;
        let crack = 0.42 * (1.0 - (z / 9.0).powi(2)).max(0.0) * (1.0 + 0.25 * (1.3 * z).sin());
        let angle = crack + (TAU - 2.0 * crack) * (1.0 - u);
        let size = (1.0 - (z.max(0.0) / 22.0).powi(4)).max(0.0).sqrt() * (1.0 + z.min(0.0) / 55.0);
        let smooth = Vec3::new(-10.0 * size * angle.sin(), 2.5 + 7.5 * size * angle.cos(), z);
        let mut at = smooth + (smooth - Vec3::new(0.0, 2.5, z)) * 0.17 * lumps(smooth);
        at.y = at.y.max((0.3 + 0.25 * lumps(at.with_y(0.0))) * ((z + 20.0) / 4.0).min(1.0) + 0.02);
        // Where light falls, the rock is painted green. The layers read that from its red.
        let moss = (2.6 * daylight(at) - 0.75 + 0.5 * lumps(2.0 * at)).clamp(0.0, 1.0);
        let color = Vec3::new(1.0, 0.9, 0.78).lerp(Vec3::new(0.35, 0.5, 0.2), moss).into();
        Point { at, uv: Vec2::new(2.4 * angle, z / 3.5), color }
    });
    sketch
}

/// A broken wall with an arch in it.
fn ruin() -> Sketch {
    let mut sketch = Sketch::default();
    let piers = [(-4.6, 1.3), (-3.4, 2.6), (-2.2, 3.2), (2.2, 3.2), (3.4, 4.1), (4.6, 2.0)];
    for (x, height) in piers {
        let half = Vec3::new(0.6, height / 2.0, 0.45);
        sketch.block(Vec3::new(x, half.y, 0.0), half, Quat::IDENTITY);
    }
    for stone in 0..9 {
        let turn = Quat::from_rotation_z(PI * (stone as f32 - 4.0) / 9.0);
        let half = Vec3::new(0.39, 0.36, 0.4 + 0.03 * (stone % 2) as f32);
        sketch.block(Vec3::Y * 3.2 + turn * Vec3::Y * 1.98, half, turn);
    }
    sketch
}

/// A fluted column with a broken top.
fn column() -> Sketch {
    let mut sketch = Sketch::default();
    sketch.block(Vec3::Y * 0.3, Vec3::new(0.6, 0.3, 0.6), Quat::IDENTITY);
    sketch.lathe([24, 5], |u, v| {
        let radius = (0.42 + 0.025 * (12.0 * TAU * u).cos()) * (5.0 - 5.0 * v).min(1.0);
        (radius, 0.6 + (1.25 * v).min(1.0) * (2.4 + radius * (TAU * u).sin()), [1.0; 3])
    });
    sketch
}

fn stalactite() -> Sketch {
    let mut sketch = Sketch::default();
    sketch.lathe([7, 6], |_, v| (0.12 * (1.0 - v).powi(2) + 0.04 * (1.0 - v), v, [1.0, 0.9, 0.75]));
    sketch
}

fn main() -> std::io::Result<()> {
    let textured = |species: Species| {
        let mut material = species.model(1).materials.swap_remove(0);
        material.texture = material.texture.map(|it| (*it).clone().into_mips(0.0).remove(2).into());
        material.normal_map = None;
        material
    };
    let (stone, masonry) = (textured(Species::Rock), textured(Species::Hut));
    cave().write("cave", &stone, daylight)?;
    ruin().write("ruin", &masonry, |_| 0.7)?;
    column().write("column", &stone, |_| 0.7)?;
    stalactite().write("stalactite", &stone, |_| 0.35)
}
