//! Rooms and corridors, and a layer's choice among them.

use crate::base::hash::Hash;

/// A room or a corridor. Its outline is part of it. A room wins where the two overlap, and
/// everything that is neither is wall.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Zone {
    /// Where it is, which also says what kind it is.
    pub shape: ZoneShape,
    /// Words by which layers choose it.
    pub tags: Vec<String>,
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
    /// A zone with no tags.
    pub fn new(shape: ZoneShape) -> Self {
        Self { shape, tags: Vec::new() }
    }

    /// The same zone with one more tag.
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

    /// Room or corridor.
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

/// What a point is part of.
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

/// The zones in which a layer grows. The default is all of them.
///
/// Without a `kind`, a band limits the layer to the kind of zone that it measures. Where zones of
/// one kind overlap, the band is measured in the one, among those with a fitting tag, in which
/// the point lies deepest.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ZoneFilter {
    /// Only this kind.
    pub kind: Option<ZoneKind>,
    /// Only zones with one of these tags, unless it is empty.
    pub tags: Vec<String>,
    /// A band of a room: 0 at its centroid and 1 on its outline, along the ray through the point.
    pub from_center: Option<[f64; 2]>,
    /// A band of a corridor: 0 at its side and 1 on its center line.
    pub from_edge: Option<[f64; 2]>,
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
