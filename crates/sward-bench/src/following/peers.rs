//! Following as a capable programmer would write it: a spatial index, the heights in one array,
//! and `glam`.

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

/// What a peer keeps of an instance, and how it finds its new height and rotation from that.
pub(super) trait Record: Copy + 'static {
    fn new(transform: &Transform, authored: &Heights) -> Self;
    fn reground(&self, point: [f32; 2], grounds: [&Heights; 2]) -> Option<(f64, Quat)>;
}

/// Does all that the rule asks: exactly as authored on unedited ground, and a slope limit.
#[derive(Clone, Copy)]
pub(super) struct WholeRule {
    y: f64,
    rotation: [f32; 4],
}

impl Record for WholeRule {
    fn new(transform: &Transform, _: &Heights) -> Self {
        Self { y: transform.position[1], rotation: transform.rotation }
    }

    #[inline]
    fn reground(&self, point: [f32; 2], [authored, current]: [&Heights; 2]) -> Option<(f64, Quat)> {
        let (before, now) = (authored.height_and_normal(point), current.height_and_normal(point));
        let rotation = Quat::from_array(self.rotation);
        if before == now {
            return Some((self.y, rotation));
        }
        let turn = tilt_to(now.1) * tilt_to(before.1).inverse();
        (now.1.y > 0.0).then_some((self.y + f64::from(now.0 - before.0), turn * rotation))
    }
}

/// Does less: it reads only the current ground, and never gives back the authored bits.
#[derive(Clone, Copy)]
pub(super) struct Shortcut {
    above_ground: f32,
    /// Its rotation before the ground's tilt.
    untilted: [f32; 4],
}

impl Record for Shortcut {
    fn new(transform: &Transform, authored: &Heights) -> Self {
        let [x, y, z] = transform.position.map(|meters| meters as f32);
        let (height, normal) = authored.height_and_normal([x, z]);
        let untilted = tilt_to(normal).inverse() * Quat::from_array(transform.rotation);
        Self { above_ground: y - height, untilted: untilted.into() }
    }

    #[inline]
    fn reground(&self, point: [f32; 2], [_, current]: [&Heights; 2]) -> Option<(f64, Quat)> {
        let (height, normal) = current.height_and_normal(point);
        Some((
            (height + self.above_ground).into(),
            tilt_to(normal) * Quat::from_array(self.untilted),
        ))
    }
}

/// A point, with its slot and its record.
type Entry<R> = GeomWithData<[f32; 2], (u32, R)>;

/// Follows the ground in a rectangle, given the authored and the current one.
pub(super) type Peer = Box<dyn Fn([&Heights; 2], [[f32; 2]; 2], &mut Output)>;

fn entries<R: Record>(transforms: &[Transform], authored: &Heights) -> Vec<Entry<R>> {
    let entry = |(transform, slot): (&Transform, u32)| {
        let [x, _, z] = transform.position.map(|meters| meters as f32);
        Entry::new([x, z], (slot, R::new(transform, authored)))
    };
    transforms.iter().zip(0..).map(entry).collect()
}

#[inline]
fn reground<R: Record>(entry: &Entry<R>, grounds: [&Heights; 2], output: &mut Output) {
    if let Some((y, rotation)) = entry.data.1.reground(*entry.geom(), grounds) {
        output.write(entry.data.0, y, rotation.to_array());
    }
}

pub(super) fn tree<R: Record>(transforms: &[Transform], authored: &Heights) -> Peer {
    let tree = RTree::bulk_load(entries::<R>(transforms, authored));
    Box::new(move |grounds, [min, max], output| {
        let found = tree.locate_in_envelope(AABB::from_corners(min, max));
        found.for_each(|entry| reground(entry, grounds, output));
    })
}

pub(super) fn grid<R: Record>(transforms: &[Transform], authored: &Heights) -> Peer {
    let cell_of = |point: [f32; 2]| point.map(|meters| (meters / CELL) as usize);
    let columns = (authored.side as f32 / CELL) as usize + 1;
    let mut cells = vec![Vec::new(); columns * columns];
    for entry in entries::<R>(transforms, authored) {
        let [column, row] = cell_of(*entry.geom());
        cells[row * columns + column].push(entry);
    }
    Box::new(move |grounds, [min, max], output| {
        let (first, last) = (cell_of(min), cell_of(max));
        for row in first[1]..=last[1] {
            for entry in cells[row * columns..][first[0]..=last[0]].iter().flatten() {
                if (0..2).all(|axis| (min[axis]..=max[axis]).contains(&entry.geom()[axis])) {
                    reground(entry, grounds, output);
                }
            }
        }
    })
}

/// The transforms, and the same reports that Sward gives.
pub(super) struct Output {
    pub(super) transforms: Vec<Transform>,
    /// `None` if only the dirty slots are reported.
    moved: Option<Vec<(Owner, u32, Transform)>>,
    /// The words of `changed` that have a bit set.
    dirty_words: Vec<u32>,
    changed: Vec<u64>,
    heights: [f64; 2],
}

impl Output {
    pub(super) fn new(transforms: &[Transform], moved_events: bool) -> Self {
        let (transforms, changed) = (transforms.to_vec(), vec![0; transforms.len() / 64 + 1]);
        Self {
            transforms,
            moved: moved_events.then(Vec::new),
            dirty_words: Vec::new(),
            changed,
            heights: [0.0; 2],
        }
    }

    /// Drops the last edit's reports.
    pub(super) fn forget(&mut self) {
        self.moved.iter_mut().for_each(Vec::clear);
        self.dirty_words.drain(..).for_each(|word| self.changed[word as usize] = 0);
    }

    #[inline]
    pub(super) fn write(&mut self, slot: u32, y: f64, rotation: [f32; 4]) {
        let transform = &mut self.transforms[slot as usize];
        if (transform.position[1], transform.rotation) != (y, rotation) {
            (transform.position[1], transform.rotation) = (y, rotation);
            if let Some(moved) = &mut self.moved {
                moved.push((Owner::Group(0), slot, *transform));
            }
            let word = &mut self.changed[slot as usize / 64];
            if std::mem::replace(word, *word | 1 << (slot % 64)) == 0 {
                self.dirty_words.push(slot / 64);
            }
            self.heights = [self.heights[0].min(y), self.heights[1].max(y)];
        }
    }
}
