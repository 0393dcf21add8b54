//! Decides which solids are in each viewer's range, and when to look again.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::table::{ColliderTable, SolidKey, layer_hash};
use crate::base::Handle;
use crate::math::solid::{along, dot};
use crate::math::{FixedRect, Rect, SpatialIndex};
use crate::stream::SearchArea;
use crate::world::found::Found;

/// A viewer has the solids in a sphere that is larger than its range by this fraction. The sphere
/// stays where it is until the viewer is that much from its center.
const SLACK: f64 = 0.25;
/// If a viewer keeps its direction, the sphere is put ahead of it by this fraction of the slack, so
/// that it lasts nearly twice as long.
const LEAD: f64 = 0.9;

/// One viewer that wants colliders.
#[derive(Default)]
pub(crate) struct ViewerRange {
    pub(crate) position: [f64; 3],
    pub(crate) meters: f64,
    /// The center of its sphere when its colliders were last updated.
    center: [f64; 3],
    /// The way that it went when it last left the sphere's center behind.
    heading: [f64; 3],
    /// The solids that were in the sphere then, sorted, each with its collider.
    pub(crate) solids: Vec<(SolidKey, Handle)>,
    /// Where a change of a solid matters to it. This is its area in [`Colliders::index`].
    pub(crate) watched: Option<FixedRect>,
    pub(crate) is_queued: bool,
    /// Whether a solid near it may have changed since then. If not, only the viewer has moved.
    has_changes: bool,
}

impl ViewerRange {
    fn radius(&self) -> f64 {
        (1.0 + SLACK) * self.meters
    }

    /// The way from the sphere's center to the viewer, if that is longer than the slack.
    fn strayed(&self) -> Option<[f64; 3]> {
        let (way, slack) = (along(self.position, self.center, -1.0), SLACK * self.meters);
        (dot(way, way) > slack * slack).then_some(way)
    }

    fn recenter(&mut self) {
        if self.watched.is_none() {
            self.center = self.position;
        } else if let Some(way) = self.strayed() {
            let keeps_direction = dot(way, std::mem::replace(&mut self.heading, way)) > 0.0;
            let lead = if keeps_direction { LEAD * SLACK * self.meters } else { 0.0 };
            self.center = along(self.position, way, lead / dot(way, way).sqrt());
        }
    }
}

#[derive(Default)]
pub(crate) struct Colliders {
    pub(crate) ranges: FxHashMap<Handle, ViewerRange>,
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
        let needs_update = range.strayed().is_some() || meters.is_some();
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
            let ([x, _, z], radius) = (range.center, range.radius());
            let is_near = place.distance_squared([x, z]) <= radius * radius;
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
        range.recenter();
        let (area, before) = (SearchArea::around(range.center, range.radius()), &range.solids);
        if range.meters > 0.0 {
            let mut layer = ("", layer_hash(""));
            search(&area, &mut |found| {
                if found.solid.distance(range.center) > area.radius {
                    return;
                }
                if !std::ptr::eq(layer.0, found.layer) {
                    layer = (found.layer, layer_hash(found.layer));
                }
                let key = SolidKey::new(found.transform.id, layer.1);
                let known = before.binary_search_by_key(&key, |&(key, _)| key).ok();
                let exists = |&old: &Handle| !range.has_changes || table.all.get(old).is_some();
                let kept = known.map(|at| before[at].1).filter(exists);
                kept.filter(|_| range.has_changes).inspect(|&it| table.set_solid(it, &found.solid));
                solids.push((
                    key,
                    kept.unwrap_or_else(|| table.add_ref(key, found.layer, &found.solid)),
                ));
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
        (range.is_queued, range.has_changes) = (false, false);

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
