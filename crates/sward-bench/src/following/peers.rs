//! Following as a capable programmer would write it: a spatial index, the heights in one array,
//! and `glam`. What depends only on the authored ground is worked out beforehand.

use glam::{Quat, Vec3};
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};
use sward::{Owner, Transform};

use crate::job::MAX_TILT;

/// Meters along a cell of the plain grid.
const CELL: f32 = 8.0;

/// Square ground with samples a meter apart.
pub(super) struct Heights {
    pub(super) side: usize,
    pub(super) values: Vec<f32>,
}

impl Heights {
    fn height_and_normal(&self, [x, z]: [f32; 2]) -> (f32, Vec3) {
        let (column, row) = (x as usize, z as usize);
        let (u, v, at) = (x - column as f32, z - row as f32, row * self.side + column);
        let [a, b, c, d] = [0, 1, self.side, self.side + 1].map(|by| self.values[at + by]);
        let (along_x, along_z) = if v <= u { (b - a, d - b) } else { (d - c, c - a) };
        (a + along_x * u + along_z * v, Vec3::new(-along_x, 1.0, -along_z).normalize())
    }
}

fn tilt_to(normal: Vec3) -> Quat {
    let most = MAX_TILT.to_radians();
    if normal.y >= most.cos() {
        Quat::from_rotation_arc(Vec3::Y, normal)
    } else {
        Quat::from_axis_angle(Vec3::Y.cross(normal).normalize(), most)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    point: [f32; 2],
    slot: u32,
    above_ground: f32,
    /// Its rotation before the ground's tilt.
    untilted: [f32; 4],
}

pub(super) enum Index {
    Tree(RTree<GeomWithData<[f32; 2], Record>>),
    Grid { columns: usize, cells: Vec<Vec<Record>> },
}

/// The transforms, and the same reports that Sward gives.
pub(super) struct Output {
    pub(super) transforms: Vec<Transform>,
    pub(super) moved: Vec<(Owner, u32, Transform)>,
    changed: Vec<u64>,
    heights: [f64; 2],
}

pub(super) struct Peer {
    index: Index,
    pub(super) output: Output,
}

impl Peer {
    pub(super) fn new(transforms: &[Transform], ground: &Heights, as_tree: bool) -> Self {
        let records = transforms.iter().zip(0..).map(|(transform, slot)| {
            let [x, y, z] = transform.position.map(|meters| meters as f32);
            let (height, normal) = ground.height_and_normal([x, z]);
            let untilted =
                (tilt_to(normal).inverse() * Quat::from_array(transform.rotation)).into();
            Record { point: [x, z], slot, above_ground: y - height, untilted }
        });
        let index = if as_tree {
            Index::Tree(RTree::bulk_load(records.map(|r| GeomWithData::new(r.point, r)).collect()))
        } else {
            let columns = (ground.side as f32 / CELL) as usize + 1;
            let mut cells = vec![Vec::new(); columns * columns];
            for record in records {
                let [column, row] = record.point.map(|meters| (meters / CELL) as usize);
                cells[row * columns + column].push(record);
            }
            Index::Grid { columns, cells }
        };
        let (transforms, changed) = (transforms.to_vec(), vec![0; transforms.len() / 64 + 1]);
        Self { index, output: Output { transforms, moved: Vec::new(), changed, heights: [0.0; 2] } }
    }

    pub(super) fn follow(&mut self, ground: &Heights, [min, max]: [[f32; 2]; 2]) {
        let output = &mut self.output;
        for (_, slot, _) in output.moved.drain(..) {
            output.changed[slot as usize / 64] = 0;
        }
        match &self.index {
            Index::Tree(tree) => tree
                .locate_in_envelope(AABB::from_corners(min, max))
                .for_each(|found| output.reground(&found.data, ground)),
            Index::Grid { columns, cells } => {
                let [first, last] = [min, max].map(|corner| corner.map(|at| (at / CELL) as usize));
                for row in first[1]..=last[1] {
                    for record in cells[row * columns..][first[0]..=last[0]].iter().flatten() {
                        if (0..2).all(|axis| (min[axis]..=max[axis]).contains(&record.point[axis]))
                        {
                            output.reground(record, ground);
                        }
                    }
                }
            }
        }
    }
}

impl Output {
    #[inline]
    fn reground(&mut self, record: &Record, ground: &Heights) {
        let (height, normal) = ground.height_and_normal(record.point);
        let y = f64::from(height + record.above_ground);
        let rotation = (tilt_to(normal) * Quat::from_array(record.untilted)).to_array();
        let transform = &mut self.transforms[record.slot as usize];
        if (transform.position[1], transform.rotation) != (y, rotation) {
            (transform.position[1], transform.rotation) = (y, rotation);
            self.moved.push((Owner::Group(0), record.slot, *transform));
            self.changed[record.slot as usize / 64] |= 1 << (record.slot % 64);
            self.heights = [self.heights[0].min(y), self.heights[1].max(y)];
        }
    }
}
