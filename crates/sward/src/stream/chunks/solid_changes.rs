//! Records where solids with collision may have appeared, disappeared or moved, so that only the
//! viewers near those places update their colliders.

use crate::math::Rect;
use crate::scatter::{ChunkKey, Plan};

/// With more changed places than this, every viewer is updated.
const MOST_PLACES: usize = 64;

pub(crate) struct SolidChanges {
    places: [Rect; MOST_PLACES],
    count: usize,
}

impl Default for SolidChanges {
    fn default() -> Self {
        Self { places: [Rect::WORLD; MOST_PLACES], count: 0 }
    }
}

impl SolidChanges {
    pub(super) fn add_chunk(&mut self, plan: &Plan, key: ChunkKey) {
        if plan.layer.collision {
            if let Some(place) = self.places.get_mut(self.count) {
                *place = plan.pivot_rect(key).padded(plan.solid_reach);
            }
            self.count = (self.count + 1).min(MOST_PLACES + 1);
        }
    }

    pub(crate) fn add_everywhere(&mut self) {
        self.count = MOST_PLACES + 1;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(crate) fn clear(&mut self) {
        self.count = 0;
    }

    /// Says whether any change may lie within some meters of a point.
    pub(crate) fn reach(&self, point: [f64; 2], meters: f64) -> bool {
        let is_near = |place: &Rect| place.distance_squared(point) <= meters * meters;
        self.places.get(..self.count).is_none_or(|places| places.iter().any(is_near))
    }
}
