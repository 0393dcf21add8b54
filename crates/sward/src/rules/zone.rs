//! Rooms and corridors, and a layer's choice among them.

use super::keys::{KeyStruct, SHARE, keys, words};
use super::outlines::{check_path, check_polygon, check_rect};
use crate::base::check::Check;
use crate::base::hash::Hash;

keys! {
    /// A room or a corridor. Points on its outline count as inside. Where a room and a corridor
    /// overlap, the room wins. Everything that is neither counts as wall.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Zone as "a zone" {
        /// Words by which a layer can choose this zone.
        pub tags: Vec<String> => name(),
    }
    other_fields {
        /// The outline, which also decides whether it is a room or a corridor.
        pub shape: ZoneShape = ZoneShape::Rect([0.0; 4]),
    }
}

/// A zone's outline, in world `[x, z]`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ZoneShape {
    /// A room: `[x0, z0, x1, z1]`, with the lower corner first.
    Rect([f64; 4]),
    /// A room whose outline neither crosses nor touches itself, in either winding.
    Polygon(Vec<[f64; 2]>),
    /// A corridor: a center line and a width. Its ends and bends are round.
    Path(Vec<[f64; 2]>, f64),
}

impl Zone {
    /// Creates a zone with no tags.
    pub fn new(shape: ZoneShape) -> Self {
        Self { shape, tags: Vec::new() }
    }

    /// Returns the zone with one more tag.
    ///
    /// ```
    /// use sward::{Zone, ZoneKind, ZoneShape};
    /// let crypt = Zone::new(ZoneShape::Rect([-50.0, -15.0, -20.0, 15.0])).tagged("crypt");
    /// assert_eq!(crypt.kind(), ZoneKind::Room);
    /// ```
    #[must_use]
    pub fn tagged(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// Returns whether it is a room or a corridor.
    pub fn kind(&self) -> ZoneKind {
        match self.shape {
            ZoneShape::Rect(_) | ZoneShape::Polygon(_) => ZoneKind::Room,
            ZoneShape::Path(..) => ZoneKind::Corridor,
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        let hash = Hash::new().tags(&self.tags);
        match &self.shape {
            ZoneShape::Rect(rect) => hash.word(0).numbers(rect),
            ZoneShape::Polygon(points) => hash.word(1).numbers(points.as_flattened()),
            ZoneShape::Path(points, width) => {
                hash.word(2).numbers(points.as_flattened()).numbers(&[*width])
            }
        }
        .finish()
    }
}

pub(crate) fn check_zone(zone: &Zone, check: &mut Check) {
    zone.check_keys("", check);
    match &zone.shape {
        ZoneShape::Rect(rect) => check_rect(rect, check),
        ZoneShape::Polygon(points) => check_polygon(points, check),
        ZoneShape::Path(points, width) => check_path(points, *width, check),
    }
}

/// The kind of zone that a point is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ZoneKind {
    /// In a room.
    Room,
    /// In a corridor, and in no room.
    Corridor,
    /// In neither. It takes the tags of the nearest room.
    Wall,
}

words!(ZoneKind { Room = "room", Corridor = "corridor", Wall = "wall" });

keys! {
    /// The zones in which a layer grows. The default is all of them.
    ///
    /// Without a `kind`, `from_center` limits the layer to rooms, and `from_edge` to corridors. Where
    /// several zones of one kind and with a fitting tag overlap, the band is measured in the one that
    /// the point lies deepest in.
    #[derive(Clone, Debug, PartialEq)]
    pub struct ZoneFilter: Default {
        /// The layer grows only in this kind of zone.
        pub kind: Option<ZoneKind>,
        /// The layer grows only in zones with one of these tags. An empty list allows any zone.
        pub tags: Vec<String> => name(),
        /// The band of a room in which the layer grows: 0 is the room's centroid and 1 its outline,
        /// measured along the ray from the centroid through the point.
        pub from_center: Option<[f64; 2]> => within(SHARE),
        /// The band of a corridor in which the layer grows: 0 is its side and 1 its center line.
        pub from_edge: Option<[f64; 2]> => within(SHARE),
    }
}

impl ZoneFilter {
    pub(crate) fn is_any(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn admits(&self, kind: ZoneKind) -> bool {
        match (self.kind, self.from_center, self.from_edge) {
            (Some(only), ..) => only == kind,
            (None, None, None) => true,
            (None, from_center, from_edge) => match kind {
                ZoneKind::Room => from_center.is_some(),
                ZoneKind::Corridor => from_edge.is_some(),
                ZoneKind::Wall => false,
            },
        }
    }

    pub(crate) fn fits(&self, tags: &[String]) -> bool {
        self.tags.is_empty() || self.tags.iter().any(|tag| tags.contains(tag))
    }

    pub(crate) fn hash(&self, hash: Hash) -> Hash {
        let kind = self.kind.map_or(0, |kind| kind as u64 + 1);
        hash.word(kind).tags(&self.tags).range(self.from_center).range(self.from_edge)
    }
}
