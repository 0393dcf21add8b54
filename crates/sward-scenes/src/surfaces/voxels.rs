//! Voxel hills that can be dug, meshed in blocks by surface nets (Gibson, 1998).

use std::collections::BTreeMap;

use sward::{MeshSurface, Triangles};

use super::Shape;

/// Hills of one voxel to the meter, less some balls.
#[derive(Clone)]
pub struct Voxels {
    /// The voxels along one side of a block.
    pub side: i32,
    /// The center and the radius of each ball that has been dug out.
    pub digs: Vec<([f64; 3], f64)>,
}

impl Voxels {
    /// The height of the hills before any dig. It is near the middle of the blocks at height 0.
    pub fn height(&self, x: f64, z: f64) -> f64 {
        let wave = |t: f64| 4.0 * (t - t.floor()) * (1.0 - (t - t.floor()));
        0.45 * f64::from(self.side) + 1.3 * wave(x / 47.0) * wave(z / 59.0)
    }

    /// It is positive in the air.
    fn field(&self, corner: [i32; 3]) -> f64 {
        let point @ [x, y, z] = corner.map(f64::from);
        self.digs.iter().fold(y - self.height(x, z), |field, (center, radius)| {
            field.max(
                radius
                    - (0..3)
                        .map(|at| (point[at] - center[at]) * (point[at] - center[at]))
                        .sum::<f64>()
                        .sqrt(),
            )
        })
    }

    /// The mean of the points at which the shape crosses the edges of a voxel, from its lowest corner.
    fn vertex(&self, voxel: [i32; 3]) -> [f64; 3] {
        let (mut sum, mut count) = ([0.0; 3], 0.0);
        for (corner, axis) in (0..8).flat_map(|it| (0..3).map(move |axis| (it, axis))) {
            let offset = |corner: i32| [0, 1, 2].map(|axis| corner >> axis & 1);
            let [near, far] = [corner, corner | 1 << axis]
                .map(|it| self.field([0, 1, 2].map(|at| voxel[at] + offset(it)[at])));
            if (near > 0.0) != (far > 0.0) {
                (0..3).for_each(|at| sum[at] += f64::from(offset(corner)[at]));
                (sum[axis], count) = (sum[axis] + near / (near - far), count + 1.0);
            }
        }
        // Two blocks can store such a number exactly, and so agree on their border.
        sum.map(|sum| (256.0 * sum / count).floor() / 256.0)
    }

    /// Meshes a block, with its vertices measured from its lowest corner.
    pub fn shape(&self, block: [i32; 3]) -> Shape {
        let (first, side) = (block.map(|at| at * self.side), self.side);
        let (mut shape, mut indices) = (Shape::default(), BTreeMap::new());
        for number in 0..3 * side.pow(3) {
            let (axis, at) = (number as usize % 3, number / 3);
            let corner = [at % side, at / side % side, at / side / side];
            let moved =
                |by: [i32; 3]| [0, 1, 2].map(|at| first[at] + corner[at] + by[(at + 3 - axis) % 3]);
            let is_air = [0, 1].map(|by| self.field(moved([by, 0, 0])) > 0.0);
            if is_air[0] == is_air[1] {
                continue;
            }
            let [a, b, c, d] =
                [[0, -1, -1], [0, 0, -1], [0, 0, 0], [0, -1, 0]].map(moved).map(|voxel| {
                    *indices.entry(voxel).or_insert_with(|| {
                        let inside = self.vertex(voxel);
                        shape.vertices.push(
                            [0, 1, 2]
                                .map(|at| (f64::from(voxel[at] - first[at]) + inside[at]) as f32),
                        );
                        shape.vertices.len() as u32 - 1
                    })
                });
            shape.triangles.extend(if is_air[1] {
                [[a, b, c], [a, c, d]]
            } else {
                [[a, c, b], [a, d, c]]
            });
        }
        shape
    }

    /// Makes the surface of a block from its [shape](Self::shape). It is named "voxels".
    pub fn surface_of(&self, block: [i32; 3], shape: &Shape) -> MeshSurface {
        let triangles = Triangles::new(&shape.vertices, shape.triangles.as_flattened()).unwrap();
        let mut surface = MeshSurface::new("voxels", triangles);
        surface.position = block.map(|at| f64::from(at * self.side));
        surface
    }

    /// Meshes a block, and makes its surface.
    pub fn surface(&self, block: [i32; 3]) -> MeshSurface {
        self.surface_of(block, &self.shape(block))
    }
}
