//! Chooses the nodes of the ground's mesh around some cameras.

use std::collections::BTreeSet;

use glam::DVec2;
use sward::{Ground, Surface};

use super::node::{Key, QUADS};

/// A node is split within this many of its sizes. Over √2, neighbors differ by one level at most.
const SPLIT_WITHIN: f64 = 2.0;
/// The meters from a camera to which ground is drawn, at least.
const SIGHT: f64 = 40_000.0;

/// In samples.
struct Camera {
    at: DVec2,
    above_ground: f64,
}

impl Camera {
    fn new(ground: &Ground, [x, y, z]: [f64; 3]) -> Self {
        let (def, below) = (ground.def(), ground.sample([x, z]));
        let spacing = DVec2::from(def.spacing);
        let at = (DVec2::new(x, z) - DVec2::from(def.origin)) / spacing;
        let meters = below.map_or(0.0, |below| y - f64::from(below.height));
        Self { at, above_ground: meters / spacing.max_element() }
    }

    fn distance(&self, key: Key) -> f64 {
        let [low, high] = key.corners();
        self.at.clamp(low, high).distance(self.at).hypot(self.above_ground)
    }

    fn roots(&self, level: i32) -> [Key; 9] {
        let own = (self.at / Key { level, place: [1; 2] }.corners()[0]).floor().as_ivec2();
        [0, 1, 2, 3, 4, 5, 6, 7, 8]
            .map(|at| Key { level, place: [own.x + at % 3 - 1, own.y + at / 3 - 1] })
    }
}

/// Nearest first, each with whether its neighbor on each side is coarser.
pub fn nodes_around(ground: &Ground, cameras: &[[f64; 3]]) -> Vec<(Key, [bool; 4])> {
    let cameras = Vec::from_iter(cameras.iter().map(|&camera| Camera::new(ground, camera)));
    let distance = |key| cameras.iter().map(|camera| camera.distance(key)).fold(f64::MAX, f64::min);
    let finest = if ground.def().surface == Surface::Bilinear { -2 } else { 0 };
    let is_split = |key: Key| {
        key.level > finest && distance(key) < SPLIT_WITHIN * f64::from(QUADS) * key.stride()
    };
    let spacing = DVec2::from(ground.def().spacing).min_element();
    let level = (SIGHT / spacing / f64::from(QUADS)).log2().ceil().max(0.0) as i32;
    let roots = BTreeSet::from_iter(cameras.iter().flat_map(|camera| camera.roots(level)));
    let (mut open, mut leaves) = (Vec::from_iter(roots), Vec::new());
    while let Some(key) = open.pop() {
        let [low, high] = key.corners();
        let is_beyond = |size: [u32; 2]| {
            high.min_element() <= 0.0 || low.cmpge(DVec2::from(size.map(f64::from)) - 1.0).any()
        };
        let is_coarser = |parent| key.level < level && !is_split(parent);
        match ground.size().is_some_and(is_beyond) {
            true => {}
            false if is_split(key) => open.extend(key.children()),
            false => leaves.push((key, key.parents_beside().map(is_coarser))),
        }
    }
    leaves.sort_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
    leaves
}
