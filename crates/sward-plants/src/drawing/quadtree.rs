//! Chooses the nodes of the ground's mesh around some cameras.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use sward::{Ground, Surface, TileChange};

use super::Land;
use super::node::{Key, QUADS};

/// A node is split within this many of its sizes.
const SPLIT_WITHIN: f64 = 2.0;
/// Within this many, it is split if it leaves out a feature such as a cliff,
const REFINE_WITHIN: f64 = 8.0;
/// which is one that is taller than this share of its distance.
const MOST_ERROR: f64 = 1.0 / 250.0;
/// The backdrop is split within this many, since nobody compares it with a map.
const SPLIT_BACKDROP_WITHIN: f64 = 1.2;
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

/// Chooses nodes, and remembers how well each one fits the ground.
#[derive(Default)]
pub struct Quadtree {
    errors: BTreeMap<Key, f32>,
}

impl Quadtree {
    /// Call it for each change of the ground.
    pub fn forget(&mut self, tile: &TileChange) {
        self.errors.retain(|key, _| !key.is_reached_by(tile));
    }

    /// Nearest first, each with whether its neighbor on each side is coarser.
    pub fn nodes_around(&mut self, land: &Land, cameras: &[[f64; 3]]) -> Vec<(Key, [bool; 4])> {
        let (def, known) = (land.ground.def(), std::mem::take(&mut self.errors));
        let cameras = Vec::from_iter(cameras.iter().map(|&at| Camera::new(&land.ground, at)));
        let distance =
            |key| cameras.iter().map(|camera| camera.distance(key)).fold(f64::MAX, f64::min);
        let is_beyond = |key: Key| {
            let [low, high] = key.corners();
            land.last_sample()
                .is_some_and(|last| high.min_element() <= 0.0 || low.cmpge(last).any())
        };
        let is_drawn = |key: &Key| land.backdrop.is_some() || !is_beyond(*key);
        let finest = if def.surface == Surface::Bilinear { -2 } else { 0 };
        let spacing = DVec2::from(def.spacing).min_element();
        let mut needs_detail = |key: Key| {
            let sizes = distance(key) / (f64::from(QUADS) * key.stride());
            if sizes < if is_beyond(key) { SPLIT_BACKDROP_WITHIN } else { SPLIT_WITHIN } {
                return key.level > finest;
            } else if sizes >= REFINE_WITHIN || key.level <= 0 || is_beyond(key) {
                return false;
            }
            let error = known.get(&key).copied().unwrap_or_else(|| key.error(land));
            self.errors.insert(key, error);
            f64::from(error) > MOST_ERROR * distance(key) * spacing
        };

        let top = (SIGHT / spacing / f64::from(QUADS)).log2().ceil().max(0.0) as i32;
        let roots = BTreeSet::from_iter(cameras.iter().flat_map(|camera| camera.roots(top)));
        let (mut open, mut split) = (Vec::from_iter(roots.iter().copied()), BTreeSet::new());
        while let Some(key) = open.pop() {
            if is_drawn(&key) && needs_detail(key) {
                split.insert(key);
                open.extend(key.children());
            }
        }
        // Neighbors may differ by one level at most, so a split node's neighbors must exist.
        open.extend(&split);
        while let Some(key) = open.pop() {
            let above = key.parents_beside().into_iter().chain([key.parent()]);
            open.extend(above.filter(|other| other.level <= top && split.insert(*other)));
        }

        let mut leaves = Vec::new();
        open.extend(roots);
        while let Some(key) = open.pop() {
            let is_coarser = |parent| key.level < top && !split.contains(&parent);
            match split.contains(&key) {
                _ if !is_drawn(&key) => {}
                true => open.extend(key.children()),
                false => leaves.push((key, key.parents_beside().map(is_coarser))),
            }
        }
        leaves.sort_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
        leaves
    }
}
