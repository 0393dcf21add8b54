//! Decides which solids are in each viewer's range, and when to look again.

use std::collections::{BTreeMap, VecDeque};

use super::table::{ColliderTable, SolidKey, layer_hash};
use crate::Solid;
use crate::base::Handle;
use crate::math::{FixedRect, Rect, SpatialIndex};
use crate::stream::SearchArea;
use crate::world::found::Found;

/// A viewer's colliders are updated once it has moved by this fraction of its range. To allow for
/// that, a solid enters this much beyond the range, and leaves three times this much beyond it.
const SLACK: f64 = 0.125;

/// Returns the distance within which a solid enters a range, and the distance beyond which it
/// leaves.
fn reaches(meters: f64) -> [f64; 2] {
    [1.0, 3.0].map(|slacks| meters * (1.0 + slacks * SLACK))
}

/// One viewer that wants colliders.
#[derive(Default)]
pub(crate) struct ViewerRange {
    pub(crate) position: [f64; 3],
    pub(crate) meters: f64,
    /// The viewer's position when its colliders were last updated.
    updated_at: [f64; 3],
    /// The solids that were in range then, sorted, each with its collider.
    pub(crate) solids: Vec<(SolidKey, Handle)>,
    /// Where a change of a solid matters to it. This is its area in [`Colliders::index`].
    pub(crate) watched: Option<FixedRect>,
    pub(crate) is_queued: bool,
    /// Whether a solid near it may have changed since then. If not, only the viewer has moved.
    has_changes: bool,
}

#[derive(Default)]
pub(crate) struct Colliders {
    pub(crate) ranges: BTreeMap<Handle, ViewerRange>,
    pub(crate) index: SpatialIndex<Handle>,
    /// The viewers whose colliders need an update, oldest first.
    pub(crate) queue: VecDeque<Handle>,
    pub(crate) table: ColliderTable,
    /// Scratch memory for a viewer's next list of solids.
    next_solids: Vec<(SolidKey, Handle)>,
}

impl Colliders {
    /// Updates a viewer's position, its collider range, or both, and queues an update if one is
    /// needed. A range of 0 means no colliders.
    pub(crate) fn set_viewer(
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

    /// Queues an update for each viewer that is near a place where solids have changed. Returns the
    /// cost.
    pub(crate) fn queue_near(&mut self, place: &Rect) -> usize {
        let mut cost = 8;
        for viewer in self.index.near(FixedRect::around(place)) {
            let Some(range) = self.ranges.get_mut(&viewer) else { continue };
            let ([x, _, z], [_, leaves]) = (range.updated_at, reaches(range.meters));
            let is_near = place.distance_squared([x, z]) <= leaves * leaves;
            range.has_changes |= is_near;
            if is_near && !std::mem::replace(&mut range.is_queued, true) {
                self.queue.push_back(viewer);
            }
            cost += 1;
        }
        cost
    }

    pub(crate) fn are_wanted(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// Brings one viewer's colliders up to date. `search` must visit each solid that reaches into an
    /// area. A viewer with no range is forgotten.
    pub(crate) fn update<'a>(
        &mut self,
        viewer: Handle,
        search: impl FnOnce(&SearchArea, &mut dyn FnMut(Found<'a>)),
    ) {
        let Self { ranges, index, table, next_solids: solids, .. } = self;
        let Some(range) = ranges.get_mut(&viewer) else { return };
        let ([enters, leaves], position) = (reaches(range.meters), range.position);
        let (area, before) = (SearchArea::around(position, leaves), &range.solids);
        if range.meters > 0.0 {
            let mut layer = ("", layer_hash(""));
            search(&area, &mut |found| {
                let distance = found.solid.distance(position);
                if distance > leaves {
                    return;
                }
                if !std::ptr::eq(layer.0, found.layer) {
                    layer = (found.layer, layer_hash(found.layer));
                }
                let key = SolidKey::new(found.transform.id, layer.1);
                let known = before.binary_search_by_key(&key, |&(key, _)| key).ok();
                let exists = |&old: &Handle| !range.has_changes || table.all.get(old).is_some();
                match known.map(|at| before[at].1).filter(exists) {
                    Some(handle) => {
                        if range.has_changes {
                            table.set_solid(handle, &found.solid);
                        }
                        solids.push((key, handle));
                    }
                    None if distance <= enters => {
                        solids.push((key, table.add_ref(key, found.layer, &found.solid)));
                    }
                    None => {}
                }
            });
        }
        solids.sort_unstable_by_key(|&(key, _)| key);
        let mut kept = solids.iter().peekable();
        for old in before {
            while kept.next_if(|new| new.0 < old.0).is_some() {}
            if kept.peek() != Some(&old) {
                table.drop_ref(old.1);
            }
        }
        range.solids.clear();
        range.solids.append(solids);
        (range.updated_at, range.is_queued, range.has_changes) = (position, false, false);

        let watched = FixedRect::around(&area.bounds(0.0));
        match range.watched.replace(watched) {
            Some(old) => _ = index.shift(viewer, &old, &watched),
            None => index.insert(viewer, &watched),
        }
        if range.meters <= 0.0 {
            index.remove(viewer, &watched);
            ranges.remove(&viewer);
        }
    }
}
