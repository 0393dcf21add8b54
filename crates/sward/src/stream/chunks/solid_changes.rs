//! Records where solids with collision may have appeared, disappeared or moved, so that only the
//! viewers near those places update their colliders.

use crate::math::Rect;
use crate::scatter::{ChunkKey, Plan};

#[derive(Default)]
pub(crate) struct SolidChanges {
    /// Whether any viewer has colliders. Until one does, nothing is recorded.
    is_wanted: bool,
    places: Vec<Rect>,
}

impl SolidChanges {
    pub(crate) fn set_wanted(&mut self, is_wanted: bool) {
        self.is_wanted = is_wanted;
        if !is_wanted {
            self.places.clear();
        }
    }

    /// Records a rectangle that contains the whole of each solid that has changed.
    pub(crate) fn add(&mut self, place: Rect) {
        if self.is_wanted && self.places.last() != Some(&place) {
            self.places.push(place);
        }
    }

    pub(super) fn add_chunk(&mut self, plan: &Plan, key: ChunkKey) {
        if plan.layer.collision {
            self.add(plan.pivot_rect(key).padded(plan.solid_reach));
        }
    }

    pub(crate) fn add_everywhere(&mut self) {
        self.places.clear();
        self.add(Rect::WORLD);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub(crate) fn pop(&mut self) -> Option<Rect> {
        self.places.pop()
    }
}
