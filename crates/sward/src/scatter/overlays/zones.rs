//! A spatial index of rooms and corridors, so that a cell is only tested against the zones near it.

use std::sync::Arc;

use crate::base::Hash;
use crate::math::{Outline, Rect};
use crate::rules::{Zone, ZoneFilter, ZoneKind, ZoneShape};
use crate::scatter::areas::rect_tree::{RectTree, Subtrees};
use crate::scatter::areas::tree_query::{ROUNDING, TreeQuery};

pub(super) struct Room {
    pub(super) outline: Outline,
    pub(super) tags: Vec<String>,
    hash: u64,
}

/// One straight piece of a corridor.
pub(super) struct Segment {
    pub(super) ends: [[f64; 2]; 2],
    pub(super) half_width: f64,
    pub(super) tags: Arc<[String]>,
    hash: u64,
}

/// All the zones of a world or a preview. A clone is a snapshot, and takes constant time.
#[derive(Clone, Default)]
pub(crate) struct ZoneIndex {
    rooms: RectTree<Room>,
    segments: RectTree<Segment>,
}

enum ZonePiece {
    Room(Room),
    Segment(Segment),
}

/// Splits a valid zone into pieces, each with its bounds and a unique serial number.
fn pieces(number: u32, zone: &Zone) -> Vec<(Rect, u64, ZonePiece)> {
    let first_serial = u64::from(number) << 32;
    let room = |outline: Outline| {
        let bounds = outline.bounds();
        let room = Room { outline, tags: zone.tags.clone(), hash: zone.hash() };
        vec![(bounds, first_serial, ZonePiece::Room(room))]
    };
    match &zone.shape {
        ZoneShape::Rect(rect) => room(Outline::rect(*rect)),
        ZoneShape::Polygon(points) => room(Outline::polygon(points)),
        ZoneShape::Path(points, width) => {
            let (tags, half_width) = (Arc::<[String]>::from(zone.tags.as_slice()), width / 2.0);
            let hash = Hash::new().tags(&tags).numbers(&[half_width]);
            let segments = points.windows(2).zip(first_serial..).map(|(pair, serial)| {
                let ends = [pair[0], pair[1]];
                let hash = hash.numbers(ends.as_flattened()).finish();
                let segment = Segment { ends, half_width, tags: tags.clone(), hash };

                let bounds = Rect::around(ends).padded(half_width + ROUNDING);
                (bounds, serial, ZonePiece::Segment(segment))
            });
            segments.collect()
        }
    }
}

impl ZoneIndex {
    pub(crate) fn of(zones: &[Zone]) -> Self {
        let mut index = Self::default();
        for (number, zone) in (0..).zip(zones) {
            index.insert(number, zone);
        }
        index
    }

    /// Adds a zone. `number` must be unique among the zones.
    pub(crate) fn insert(&mut self, number: u32, zone: &Zone) {
        for (bounds, serial, piece) in pieces(number, zone) {
            match piece {
                ZonePiece::Room(room) => self.rooms.insert(bounds, serial, room),
                ZonePiece::Segment(segment) => self.segments.insert(bounds, serial, segment),
            }
        }
    }

    pub(crate) fn remove(&mut self, number: u32, zone: &Zone) {
        for (bounds, serial, piece) in pieces(number, zone) {
            match piece {
                ZonePiece::Room(_) => self.rooms.remove(bounds, serial),
                ZonePiece::Segment(_) => self.segments.remove(bounds, serial),
            }
        }
    }

    /// A search area that finds every room that can affect a filter's result inside `rect`.
    fn room_search_area(&self, filter: &ZoneFilter, rect: &Rect) -> TreeQuery {
        if needs_nearest_room(filter) {
            nearest_room_area(&self.rooms.whole(), rect)
        } else {
            TreeQuery::Touching(*rect)
        }
    }

    /// The zones that can affect a filter's result inside a rectangle.
    pub(crate) fn near(&self, filter: &ZoneFilter, rect: &Rect) -> NearZones<'_> {
        NearZones {
            rooms: self.rooms.whole().pruned(&self.room_search_area(filter, rect)),
            segments: self.segments.whole().pruned(&TreeQuery::Touching(*rect)),
        }
    }

    /// The filter's result for a whole rectangle, if no zone can make it differ between points.
    pub(crate) fn decides(&self, filter: &ZoneFilter, rect: &Rect) -> Option<bool> {
        if filter.is_any() {
            return Some(true);
        } else if needs_nearest_room(filter) {
            return None;
        }
        let (area, mut is_all_wall) = (TreeQuery::Touching(*rect), true);
        self.rooms.whole().within(&area, |_| is_all_wall = false);
        self.segments.whole().within(&area, |_| is_all_wall = false);
        is_all_wall.then(|| filter.admits(ZoneKind::Wall))
    }

    /// A hash of the zones that can affect a filter's result inside a rectangle.
    pub(crate) fn fingerprint(&self, filter: &ZoneFilter, rect: &Rect) -> u64 {
        let mut sum = 0u64;
        if filter.is_any() {
            return sum;
        }
        let area = self.room_search_area(filter, rect);
        self.rooms.whole().within(&area, |room| sum = sum.wrapping_add(room.hash));
        if needs_corridors(filter) {
            let area = TreeQuery::Touching(*rect);
            self.segments.whole().within(&area, |segment| sum = sum.wrapping_add(segment.hash));
        }
        sum
    }
}

/// The zones around one chunk.
pub(crate) struct NearZones<'a> {
    pub(super) rooms: Subtrees<'a, Room>,
    pub(super) segments: Subtrees<'a, Segment>,
}

/// A search area that finds the nearest room of every point in `rect`, and every room that contains
/// one of those points.
pub(super) fn nearest_room_area(rooms: &Subtrees<'_, Room>, rect: &Rect) -> TreeQuery {
    let center = rect.center();
    let rival = rooms.nearest(center, |room| room.outline.nearest_point(center));
    rival.map_or(TreeQuery::Touching(*rect), |rival| TreeQuery::AsNearAs(rival, *rect))
}

pub(super) fn needs_nearest_room(filter: &ZoneFilter) -> bool {
    filter.admits(ZoneKind::Wall) && !filter.tags.is_empty()
}

pub(super) fn needs_corridors(filter: &ZoneFilter) -> bool {
    filter.admits(ZoneKind::Corridor) || filter.admits(ZoneKind::Wall)
}
