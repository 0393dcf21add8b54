//! Tells a physics engine of the solids near each viewer.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::World;
use crate::base::hash::Hash;
use crate::base::slab::Handle;
use crate::stream::{SearchArea, SolidChanges};
use crate::tick::budget::Budget;
use crate::tick::event_log::EventLog;
use crate::{Layers, Solid};

/// A viewer's colliders are looked for anew when it has moved by this share of its range. They
/// enter from that much further out, and leave at three times as much.
const SLACK: f64 = 0.125;

/// The meters within which a solid enters a range, and beyond which it leaves.
fn reaches(meters: f64) -> [f64; 2] {
    [1.0, 3.0].map(|slacks| meters * (1.0 + slacks * SLACK))
}

/// Names a collider from when it enters until it leaves. No other has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderId(u64);

impl ColliderId {
    /// As a number that is never 0, such as for a physics engine's user data.
    pub fn to_bits(self) -> u64 {
        self.0
    }
}

/// The solid of an instance with `collision`, near a viewer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// What later events call it.
    pub id: ColliderId,
    /// Its layer's key, or its placed group's name.
    pub layer: Arc<str>,
    /// Its instance's id there, which [`World::remove`] takes.
    pub instance: u64,
    /// In the world.
    pub solid: Solid,
}

/// A change to the colliders. Applied in order, events keep a mirror exact.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ColliderEvent {
    /// It has come within a viewer's range.
    Entered(Collider),
    /// Its solid is another: the ground has moved it, or the rules have changed.
    Moved(Collider),
    /// It is out of every range, hidden or removed.
    Left(ColliderId),
}

/// A hash of a layer's key, and an instance's id.
type Name = (u64, u64);

#[derive(Default)]
struct Range {
    position: [f64; 3],
    meters: f64,
    /// Where it was when its colliders were last looked for.
    looked_from: [f64; 3],
    /// Sorted.
    held: Vec<Name>,
    is_due: bool,
}

#[derive(Default)]
pub(super) struct Colliders {
    ranges: BTreeMap<Handle, Range>,
    due: VecDeque<Handle>,
    /// Each with the number of ranges that hold it.
    present: FxHashMap<Name, (Collider, u32)>,
    next_id: u64,
    pub(super) log: EventLog<ColliderEvent>,
}

impl Colliders {
    /// Moves a viewer, and perhaps gives it another range. With 0 it has none.
    pub(super) fn place(
        &mut self,
        viewer: Handle,
        position: Option<[f64; 3]>,
        meters: Option<f64>,
    ) {
        if meters.is_some_and(|meters| meters > 0.0) {
            self.ranges.entry(viewer).or_default();
        }
        let Some(range) = self.ranges.get_mut(&viewer) else { return };
        (range.position, range.meters) =
            (position.unwrap_or(range.position), meters.unwrap_or(range.meters));
        let gone = Solid::Capsule { ends: [range.looked_from; 2], radius: SLACK * range.meters }
            .distance(range.position);
        if (gone > 0.0 || meters.is_some()) && !std::mem::replace(&mut range.is_due, true) {
            self.due.push_back(viewer);
        }
    }

    /// Has each range that a change reaches looked at again.
    pub(super) fn take_changes(&mut self, changes: &mut SolidChanges) {
        if changes.is_empty() {
            return;
        }
        for (&viewer, range) in &mut self.ranges {
            let ([x, _, z], [_, leaves]) = (range.looked_from, reaches(range.meters));
            if changes.reach([x, z], leaves) && !std::mem::replace(&mut range.is_due, true) {
                self.due.push_back(viewer);
            }
        }
        changes.clear();
    }

    pub(super) fn are_wanted(&self) -> bool {
        !self.ranges.is_empty()
    }

    #[inline]
    pub(super) fn has_work(&self, has_changes: impl FnOnce() -> bool) -> bool {
        self.are_wanted() && (!self.due.is_empty() || has_changes())
    }

    /// Notes a solid that a range holds, for the first time or still.
    fn hold(&mut self, name: Name, (layer, solid): (&str, Solid), is_new: bool) {
        let (collider, holders) = self.present.entry(name).or_insert_with(|| {
            self.next_id += 1;
            let collider = Collider {
                id: ColliderId(self.next_id),
                layer: layer.into(),
                instance: name.1,
                solid,
            };
            self.log.events.push(ColliderEvent::Entered(collider.clone()));
            (collider, 0)
        });
        *holders += u32::from(is_new);
        if std::mem::replace(&mut collider.solid, solid) != solid {
            self.log.events.push(ColliderEvent::Moved(collider.clone()));
        }
    }

    fn let_go(&mut self, name: Name) {
        let Some((collider, holders)) = self.present.get_mut(&name) else { return };
        *holders -= 1;
        if *holders == 0 {
            self.log.events.push(ColliderEvent::Left(collider.id));
            self.present.remove(&name);
        }
    }
}

impl World {
    /// How the solids within each viewer's [`collider_range`](crate::Viewer::collider_range) have
    /// changed. They are read as [`events`](Self::events) are.
    pub fn collider_events(&self) -> &[ColliderEvent] {
        self.colliders.log.read()
    }

    /// Every collider that has entered and not left, in no particular order: for a host that has
    /// missed some events.
    pub fn colliders(&self) -> impl Iterator<Item = &Collider> {
        self.colliders.present.values().map(|(collider, _)| collider)
    }

    /// Brings one viewer's colliders up to date, and returns the cost.
    pub(super) fn look_for_colliders(&mut self) -> Option<usize> {
        let viewer = self.colliders.due.pop_front()?;
        let Range { position, meters, held: before, .. } = self.colliders.ranges.remove(&viewer)?;
        let (mut colliders, mut held) = (std::mem::take(&mut self.colliders), Vec::new());
        let [enters, leaves] = reaches(meters);
        if meters > 0.0 {
            // Chunks that are not there yet are a change when they come.
            _ = self.visit_near(
                &SearchArea::around(position, leaves),
                &Layers::Colliding,
                false,
                &mut |found| {
                    let name = (Hash::new().text(found.layer).finish(), found.transform.id);
                    let is_new = before.binary_search(&name).is_err();
                    if found.solid.distance(position) <= if is_new { enters } else { leaves } {
                        colliders.hold(name, (found.layer, found.solid), is_new);
                        held.push(name);
                    }
                },
            );
        }
        held.sort_unstable();
        before
            .into_iter()
            .filter(|name| held.binary_search(name).is_err())
            .for_each(|name| colliders.let_go(name));
        if meters > 0.0 {
            colliders.ranges.insert(
                viewer,
                Range { position, meters, looked_from: position, held, is_due: false },
            );
        }
        self.colliders = colliders;
        Some(Budget::LONG_STEP)
    }
}
