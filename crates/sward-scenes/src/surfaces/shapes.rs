//! Simple meshes, made with no trigonometry so that they are the same on every CPU.

use sward::{MeshSurface, Triangles};

use crate::Random;

/// A mesh that can still be changed.
#[derive(Clone, Default)]
pub struct Shape {
    /// The positions of the vertices.
    pub vertices: Vec<[f32; 3]>,
    /// The vertices of each triangle, counterclockwise.
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// A grid of `count` by `count` quads. `at` gives the point for two numbers from -1 to 1.
    pub fn sheet(count: u32, at: impl Fn(f64, f64) -> [f64; 3]) -> Self {
        let (share, side) = (|step: u32| 2.0 * f64::from(step) / f64::from(count) - 1.0, count + 1);
        let vertices =
            (0..side * side).map(|i| at(share(i % side), share(i / side)).map(|it| it as f32));
        let corners = (0..count * count).map(|quad| quad / count * side + quad % count);
        let triangles =
            corners.flat_map(|i| [[i, i + 1, i + side + 1], [i, i + side + 1, i + side]]);
        Self { vertices: vertices.collect(), triangles: triangles.collect() }
    }

    /// A level square that faces up.
    pub fn floor(half: f64, count: u32) -> Self {
        Self::sheet(count, |a, b| [half * b, 0.0, half * a])
    }

    /// A closed mesh. `at` moves each point of a cube whose corners are at 1 and -1.
    pub fn closed(count: u32, at: impl Fn([f64; 3]) -> [f64; 3]) -> Self {
        let side = |side: usize| {
            let sign = if side < 3 { 1.0 } else { -1.0 };
            Self::sheet(count, |a, b| {
                let mut point = [sign, sign * a, b];
                point.rotate_right(side % 3);
                at(point)
            })
        };
        (0..6).map(side).fold(Self::default(), Self::with)
    }

    /// A cube around the origin.
    pub fn cube(half: f64, count: u32) -> Self {
        Self::closed(count, |point| point.map(|at| half * at))
    }

    /// A ball around the origin, of `12 * count * count` triangles.
    pub fn ball(radius: f64, count: u32) -> Self {
        Self::closed(count, |[x, y, z]| {
            [x, y, z].map(|at| at * radius / (x * x + y * y + z * z).sqrt())
        })
    }

    /// Both meshes as one.
    #[must_use]
    pub fn with(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|at| first + at)));
        self.vertices.extend(other.vertices);
        self
    }

    /// The same shape, with its triangles in another order and each starting at another corner.
    #[must_use]
    pub fn shuffled(mut self, random: &mut Random) -> Self {
        for at in 0..self.triangles.len() {
            self.triangles[at].rotate_left(random.below(3));
            self.triangles.swap(at, random.below(at + 1));
        }
        self
    }

    /// The same shape, with each triangle cut into three around a random point.
    #[must_use]
    pub fn subdivided(mut self, random: &mut Random) -> Self {
        for [a, b, c] in std::mem::take(&mut self.triangles) {
            let (weights, new) =
                ([(); 3].map(|()| random.between(0.3, 1.0)), self.vertices.len() as u32);
            let sum = |axis: usize| {
                let corners = [a, b, c].map(|at| f64::from(self.vertices[at as usize][axis]));
                (0..3).map(|at| weights[at] * corners[at]).sum::<f64>()
                    / weights.iter().sum::<f64>()
            };
            self.vertices.push([0, 1, 2].map(|axis| sum(axis) as f32));
            self.triangles.extend([[a, b, new], [b, c, new], [c, a, new]]);
        }
        self
    }

    /// A surface of this shape. Its vertex colors are red toward +X and green toward +Y.
    pub fn surface(&self, name: &str) -> MeshSurface {
        let far = self.vertices.as_flattened().iter().fold(1e-3, |far, at| at.abs().max(far));
        let color = |&[x, y, _]: &[f32; 3]| [0.5 + 0.5 * x / far, 0.5 + 0.5 * y / far, 0.0, 1.0];
        let colors = Vec::from_iter(self.vertices.iter().map(color));
        let triangles =
            Triangles::with_colors(&self.vertices, self.triangles.as_flattened(), &colors);
        MeshSurface::new(name, triangles.unwrap())
    }
}
