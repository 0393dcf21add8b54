//! Keeps the set of solids near each viewer, and reports its changes to a physics engine.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Handle, Hash};
use crate::stream::{SearchArea, SolidChanges};
use crate::tick::EventLog;
use crate::{Found, Solid};

/// A viewer's colliders are updated once it has moved by this fraction of its range. To allow for
/// that, a solid enters this much beyond the range, and leaves three times this much beyond it.
const SLACK: f64 = 0.125;

/// Returns the distance within which a solid enters a range, and the distance beyond which it
/// leaves.
fn reaches(meters: f64) -> [f64; 2] {
    [1.0, 3.0].map(|slacks| meters * (1.0 + slacks * SLACK))
}

/// Identifies a collider from when it enters until it leaves. A world never uses an id twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderId(u64);

impl ColliderId {
    /// Returns the id as a number that is never 0, for example to store in a physics engine's user
    /// data.
    pub fn to_bits(self) -> u64 {
        self.0
    }
}

/// The solid of an instance that has `collision` and is near a viewer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// The id by which later events refer to it.
    pub id: ColliderId,
    /// Its layer's key, or its placed group's name.
    pub layer: Arc<str>,
    /// The instance's id in that layer or group. Pass it to
    /// [`World::remove`](crate::World::remove).
    pub instance: u64,
    /// Its shape, in world coordinates.
    pub solid: Solid,
}

/// A change to the colliders. Apply the events in order to keep your physics engine in sync.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ColliderEvent {
    /// The collider has come within a viewer's range. Add it to your physics engine.
    Entered(Collider),
    /// The collider has a new position or shape, because the ground or the rules have changed.
    /// Update it in your physics engine.
    Moved(Collider),
    /// The collider is out of every viewer's range, or its instance is hidden or removed. Remove it
    /// from your physics engine.
    Left(ColliderId),
}

/// Identifies a solid by a hash of its layer's key, and its instance's id.
type SolidKey = (u64, u64);

pub(super) fn solid_key(layer: &str, id: u64) -> SolidKey {
    (Hash::new().text(layer).finish(), id)
}

/// One viewer that wants colliders.
#[derive(Default)]
pub(super) struct ViewerRange {
    pub(super) position: [f64; 3],
    pub(super) meters: f64,
    /// The viewer's position when its colliders were last updated.
    pub(super) updated_at: [f64; 3],
    /// The solids that have a collider for this viewer, sorted.
    pub(super) solids: Vec<SolidKey>,
    pub(super) is_queued: bool,
}

#[derive(Default)]
pub(super) struct Colliders {
    pub(super) ranges: BTreeMap<Handle, ViewerRange>,
    /// The viewers whose colliders need an update, oldest first.
    pub(super) queue: VecDeque<Handle>,
    /// Every collider, with its reference count: the number of viewers that have it in range.
    pub(super) present: FxHashMap<SolidKey, (Collider, u32)>,
    pub(super) next_id: u64,
    pub(super) log: EventLog<ColliderEvent>,
}

impl Colliders {
    /// Updates a viewer's position, its collider range, or both, and queues an update if one is
    /// needed. A range of 0 means no colliders.
    pub(super) fn set_viewer(
        &mut self,
        viewer: Handle,
        position: Option<[f64; 3]>,
        meters: Option<f64>,
    ) {
        if meters.is_some_and(|meters| meters > 0.0) {
            self.ranges.entry(viewer).or_default();
        }
        let Some(range) = self.ranges.get_mut(&viewer) else { return };
        range.position = position.unwrap_or(range.position);
        range.meters = meters.unwrap_or(range.meters);
        let slack = Solid::Capsule { ends: [range.updated_at; 2], radius: SLACK * range.meters };
        let needs_update = slack.distance(range.position) > 0.0 || meters.is_some();
        if needs_update && !std::mem::replace(&mut range.is_queued, true) {
            self.queue.push_back(viewer);
        }
    }

    /// Queues an update for each viewer that is near a change, and clears the changes.
    pub(super) fn take_changes(&mut self, changes: &mut SolidChanges) {
        if changes.is_empty() {
            return;
        }
        for (&viewer, range) in &mut self.ranges {
            let ([x, _, z], [_, leaves]) = (range.updated_at, reaches(range.meters));
            if changes.reach([x, z], leaves) && !std::mem::replace(&mut range.is_queued, true) {
                self.queue.push_back(viewer);
            }
        }
        changes.clear();
    }

    pub(super) fn are_wanted(&self) -> bool {
        !self.ranges.is_empty()
    }

    #[inline]
    pub(super) fn has_work(&self, has_changes: impl FnOnce() -> bool) -> bool {
        self.are_wanted() && (!self.queue.is_empty() || has_changes())
    }

    /// Brings one viewer's colliders up to date. `search` must visit each solid that reaches into an
    /// area. A viewer with no range is forgotten.
    pub(super) fn update<'a>(
        &mut self,
        viewer: Handle,
        search: impl FnOnce(&SearchArea, &mut dyn FnMut(Found<'a>)),
    ) {
        let Some(range) = self.ranges.remove(&viewer) else { return };
        let ViewerRange { position, meters, solids: before, .. } = range;
        let ([enters, leaves], mut solids) = (reaches(meters), Vec::new());
        if meters > 0.0 {
            search(&SearchArea::around(position, leaves), &mut |found| {
                let key = solid_key(found.layer, found.transform.id);
                let is_new = before.binary_search(&key).is_err();
                if found.solid.distance(position) <= if is_new { enters } else { leaves } {
                    self.add_ref(key, found.layer, found.solid, is_new);
                    solids.push(key);
                }
            });
        }
        solids.sort_unstable();
        let gone = before.into_iter().filter(|key| solids.binary_search(key).is_err());
        gone.for_each(|key| self.drop_ref(key));
        if meters > 0.0 {
            let range = ViewerRange { updated_at: position, solids, is_queued: false, ..range };
            self.ranges.insert(viewer, range);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Collider> {
        self.present.values().map(|(collider, _)| collider)
    }

    /// Creates or updates the collider of a solid that is in a viewer's range. `is_new` says that
    /// it was not in this viewer's range before, and adds a reference.
    fn add_ref(&mut self, key: SolidKey, layer: &str, solid: Solid, is_new: bool) {
        let (collider, refs) = self.present.entry(key).or_insert_with(|| {
            self.next_id += 1;
            let id = ColliderId(self.next_id);
            let collider = Collider { id, layer: layer.into(), instance: key.1, solid };
            self.log.events.push(ColliderEvent::Entered(collider.clone()));
            (collider, 0)
        });
        *refs += u32::from(is_new);
        if std::mem::replace(&mut collider.solid, solid) != solid {
            self.log.events.push(ColliderEvent::Moved(collider.clone()));
        }
    }

    fn drop_ref(&mut self, key: SolidKey) {
        let Some((collider, refs)) = self.present.get_mut(&key) else { return };
        *refs -= 1;
        if *refs == 0 {
            self.log.events.push(ColliderEvent::Left(collider.id));
            self.present.remove(&key);
        }
    }
}
