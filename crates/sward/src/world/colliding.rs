//! The steps of a tick that keep the colliders up to date.

use super::{SolidKey, layer_hash};
use crate::tick::Budget;
use crate::{FollowEvent, Layers, Owner, World};

impl World {
    #[inline]
    pub(super) fn has_collider_work(&self) -> bool {
        !self.colliders.queue.is_empty() || self.stream.has_solid_changes()
    }

    /// Tells the colliders what the current call has moved and hidden.
    pub(super) fn note_solid_changes(&mut self) {
        self.stream.solid_changes().set_wanted(self.colliders.are_wanted());
        let mut moved = std::mem::take(&mut self.follow.moved_places);
        moved.drain(..).for_each(|(group, pivots)| self.note_solids_of(group, pivots.rect()));
        self.follow.moved_places = moved;
        if self.colliders.are_wanted() {
            self.evict_hidden();
        }
    }

    /// Removes the collider of each instance that the current call has hidden. So it leaves in the
    /// same tick as the instance does, however many viewers are waiting for an update.
    fn evict_hidden(&mut self) {
        let mut last = None;
        for event in self.follow.newest_events() {
            let FollowEvent::Hidden { owner, transform, .. } = event else { continue };
            let known = last.filter(|(known, _)| known == owner);
            let (_, layer) = *last.insert(known.unwrap_or_else(|| (*owner, self.collides(*owner))));
            layer
                .into_iter()
                .for_each(|layer| self.colliders.table.evict(SolidKey::new(transform.id, layer)));
        }
    }

    /// Returns the hash of an owner's layer or group name, if its instances have colliders.
    fn collides(&self, owner: Owner) -> Option<u64> {
        let (name, collision) = match owner {
            Owner::Batch(id) => {
                self.batch(id).map(|it| (it.layer().key(), it.layer().collision))?
            }
            Owner::Placed(id) => {
                self.placed.get(id.0).map(|it| (&*it.def.name, it.def.collision))?
            }
            _ => return None,
        };
        collision.then(|| layer_hash(name))
    }

    /// Updates all colliders, at the end of a blocking call.
    pub(super) fn settle_colliders(&mut self) {
        self.note_solid_changes();
        while self.queue_one_change().is_some() {}
        while self.update_one_viewer().is_some() {}
    }

    /// Queues the viewers near one changed place, and returns the cost.
    pub(super) fn queue_one_change(&mut self) -> Option<usize> {
        let place = self.stream.solid_changes().pop()?;
        Some(self.colliders.queue_near(&place))
    }

    /// Brings the colliders of the next queued viewer up to date, and returns the cost.
    pub(super) fn update_one_viewer(&mut self) -> Option<usize> {
        // The search borrows the whole world, so the colliders are taken out of it meanwhile.
        let viewer = self.colliders.queue.pop_front()?;
        let mut colliders = std::mem::take(&mut self.colliders);
        colliders.update(viewer, |area, visit| {
            // A chunk that is not resident yet counts as a change when it arrives.
            _ = self.visit_near(area, &Layers::Colliding, false, visit);
        });
        self.colliders = colliders;
        Some(Budget::LONG_STEP)
    }
}
