//! The surface of all waters together, for games and renderers.

use super::{NO_WATER, Overlays, WaterIndex};
use crate::math::{GROUP, Rect};
use crate::{Error, Ground, Rules, Water};

/// The height of the water's surface, anywhere. Water is where that is above the ground.
///
/// It is a snapshot: cloning it takes constant time, and any thread can read it.
///
/// ```
/// use sward::{Area, Ground, Rules, Water, WaterMap};
///
/// let mut rules = Rules::new(7);
/// rules.waters.push(Water::lake(Area::Circle([0.0, 0.0], 50.0), 2.0));
/// let water = WaterMap::new(&rules, &Ground::flat(Default::default(), 0.0)?)?;
/// assert_eq!(water.level_at([10.0, 0.0]), Some(2.0));
/// assert_eq!(water.level_at([60.0, 0.0]), None);
/// # Ok::<(), sward::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct WaterMap(pub(crate) WaterIndex);

fn as_level(level: f32) -> Option<f64> {
    (level > NO_WATER).then_some(level.into())
}

impl WaterMap {
    /// Maps the waters of some rules. The ground is needed for rivers that fill their beds. A running
    /// world has [`water_map`](crate::World::water_map).
    pub fn new(rules: &Rules, ground: &Ground) -> Result<Self, Error> {
        rules.validate_on(ground)?;
        Ok(Self(Overlays::of(rules, ground).water))
    }

    /// Whether there is no water at all.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A number that differs between two maps if their surfaces do.
    pub fn revision(&self) -> u64 {
        self.0.revision()
    }

    /// Returns the height of the highest surface at a world `[x, z]`, or `None` outside all waters'
    /// outlines. The ground there may be higher, and so dry.
    pub fn level_at(&self, point: [f64; 2]) -> Option<f64> {
        self.water_at(point).map(|(level, _)| level)
    }

    /// Like [`level_at`](Self::level_at), and also returns the water that has that surface.
    pub fn water_at(&self, point: [f64; 2]) -> Option<(f64, &Water)> {
        let (level, number) = self.0.surface_in(&Rect::point(point)).highest_at(point)?;
        Some((level.into(), self.0.water(number)?))
    }

    /// Like [`level_at`](Self::level_at), for many points. It is much faster if consecutive points are
    /// close together.
    pub fn levels_at(&self, points: &[[f64; 2]]) -> Vec<Option<f64>> {
        let of_group = |group: &[[f64; 2]]| {
            let rect = Rect::around(group.iter().copied());
            let padded =
                |axis: usize| std::array::from_fn(|at| group[at.min(group.len() - 1)][axis]);
            let levels = self.0.surface_in(&rect).levels(&[padded(0), padded(1)], &rect);
            levels.into_iter().take(group.len()).map(as_level)
        };
        points.chunks(GROUP).flat_map(of_group).collect()
    }

    /// Returns bounds on the levels in the rectangle `[x0, z0, x1, z1]`, or `None` if it certainly has
    /// no water. Ground that is above the upper bound is dry.
    pub fn level_range_in(&self, rect: [f64; 4]) -> Option<[f64; 2]> {
        let [mut low, mut high] = [f32::MAX, NO_WATER];
        self.0.near(&Rect::from_sides(rect), |piece| {
            low = low.min(piece.level_at(0.0)).min(piece.level_at(1.0));
            high = high.max(piece.top());
        });
        Some([low.into(), as_level(high)?])
    }
}

impl std::fmt::Debug for WaterMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WaterMap").field("revision", &self.revision()).finish_non_exhaustive()
    }
}
