//! Cuts a row's path into tracks, and numbers the places along each.
//!
//! An instance's id is, from the highest bit down, a hash of the two points between which it stands,
//! the index of its line, and its number along the track. So an edit elsewhere on the path leaves
//! the id as it is.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::Hash;
use crate::math::Rect;
use crate::rules::length;
use crate::{Path, Row, limits};

/// The number of consecutive places that are stood on the ground in one step.
pub(crate) const RUN: u64 = 32;

const NUMBER_BITS: u32 = 24;
const NUMBER_MASK: u64 = (1 << NUMBER_BITS) - 1;
const STRETCH_SHIFT: u32 = NUMBER_BITS + limits::ROW_LINES.ilog2();

/// Two points, or two distances, that differ by less than this many meters count as the same.
const SAME: f64 = 1e-6;

type Point = [f64; 2];

#[derive(Clone, Copy)]
struct Corner {
    point: Point,
    /// The meters from the start of its track.
    along: f64,
}

/// One line of a row, between two points of its path.
pub(crate) struct Track {
    /// The id of its first place. The others count up from there.
    pub(super) first_id: u64,
    pub(super) count: u64,
    /// The meters from its start to its first place, and between two places. A first place that lies
    /// before the start is the previous track's, and is empty in this one.
    phase: f64,
    pub(super) step: f64,
    /// The meters to the right of its corners at which the places lie.
    pub(super) offset: f64,
    corners: Range<usize>,
    /// The corners of the path just before and just after its own. At an open end it is that end.
    beyond: [Point; 2],
    /// A hash of all the above, and of the positions of its corners.
    pub(super) hash: u64,
    /// It contains its corners.
    pub(super) bounds: Rect,
}

impl Track {
    pub(super) fn distance_to(&self, number: u64) -> f64 {
        self.phase + number as f64 * self.step
    }
}

/// A point on a track, and the segment that it is on.
pub(super) struct TrackPoint {
    pub(super) point: Point,
    /// The segment's direction, with length 1.
    pub(super) way: Point,
    /// The segments before and after.
    pub(super) adjoining: [[Point; 2]; 2],
}

#[derive(Default)]
pub(super) struct Tracks {
    pub(super) all: Vec<Track>,
    /// The sum of their counts.
    pub(super) places: u64,
    corners: Vec<Corner>,
    by_first_id: FxHashMap<u64, usize>,
}

/// The direction from one point to another with length 1, or zero if they are the same.
pub(super) fn way_of(ends @ [from, to]: [Point; 2]) -> Point {
    let meters = length(ends);
    [0, 1].map(|axis| if meters < SAME { 0.0 } else { (to[axis] - from[axis]) / meters })
}

pub(super) fn to_the_right([x, z]: Point, [across, along]: Point, meters: f64) -> Point {
    [x - along * meters, z + across * meters]
}

/// Moves a corner to where the lines beside its two segments cross. At a very sharp corner that
/// would be far away, so it stops at four times the offset.
fn mitered([before, corner, after]: [Point; 3], offset: f64) -> Point {
    let (came, goes) = (way_of([before, corner]), way_of([corner, after]));
    let divisor = (1.0 + came[0] * goes[0] + came[1] * goes[1]).max(0.125);
    to_the_right(corner, [came[0] + goes[0], came[1] + goes[1]], offset / divisor)
}

impl Tracks {
    /// The row and its path must be valid.
    pub(super) fn new(row: &Row, path: &Path, spacing: f64) -> Self {
        let spans = path.spans().filter(|span| length([span[0], span[span.len() - 1]]) >= SAME);
        let spans = Vec::from_iter(spans);
        let mut tracks = Self::default();
        tracks.by_first_id.reserve(spans.len() * row.offset.len());
        let mut start = 0.0;
        for (index, span) in spans.iter().enumerate() {
            let (first, last) = (span[0], span[span.len() - 1]);
            let is_open_end = |end: usize| index == end && !path.closed;
            let (earlier, later) = (
                &spans[(index + spans.len() - 1) % spans.len()],
                &spans[(index + 1) % spans.len()],
            );
            let beyond = [
                if is_open_end(0) { first } else { earlier[earlier.len() - 2] },
                if is_open_end(spans.len() - 1) { last } else { later[1] },
            ];
            let identity = Hash::new().numbers(&first).numbers(&last).numbers(&[spacing]);
            let first_id = tracks.unused_id(identity.word(row.stretch.into()));
            let lines = row.offset.iter().zip((first_id..=u64::MAX).step_by(1 << NUMBER_BITS));
            if row.stretch {
                lines
                    .for_each(|(&offset, id)| tracks.add_pieces(id, span, beyond, offset, spacing));
                continue;
            }

            // The places are evenly spaced along the whole path. One at a corner is the next track's.
            let (corners, meters) = tracks.add_corners(span.iter().copied());
            let places_before = |meters: f64| ((meters - SAME) / spacing).ceil().max(0.0);
            let margin = if is_open_end(spans.len() - 1) { 2.0 * SAME } else { 0.0 };
            let [from, to] = [start, start + meters + margin].map(places_before);
            // A place is numbered by the nearest multiple of the spacing from the track's start. So on a
            // path of round lengths, a place keeps its id as an earlier edit slides it either way.
            let phase = (from * spacing - start).max(0.0);
            let spread = match to > from && phase > spacing / 2.0 {
                true => [phase - spacing, spacing, to - from + 1.0],
                false => [phase, spacing, to - from],
            };
            for (&offset, id) in lines {
                tracks.add(id, corners.clone(), beyond, offset, spread);
            }
            start += meters;
        }
        tracks
    }

    /// Returns the first id of a stretch. A path that runs along it twice gets another the second time.
    fn unused_id(&self, mut identity: Hash) -> u64 {
        loop {
            let id = identity.finish() >> STRETCH_SHIFT << STRETCH_SHIFT;
            if !self.by_first_id.contains_key(&id) {
                return id;
            }
            identity = identity.word(1);
        }
    }

    /// Returns where the corners are stored, and the length of the line through them.
    fn add_corners(&mut self, points: impl Iterator<Item = Point>) -> (Range<usize>, f64) {
        let (start, mut along, mut last) = (self.corners.len(), 0.0, None);
        for point in points {
            along += last.replace(point).map_or(0.0, |last| length([last, point]));
            self.corners.push(Corner { point, along });
        }
        (start..self.corners.len(), along)
    }

    /// Adds a track beside a stretch, divided into pieces of equal length.
    fn add_pieces(
        &mut self,
        id: u64,
        span: &[Point],
        beyond: [Point; 2],
        offset: f64,
        spacing: f64,
    ) {
        let corner = |at: usize| {
            let before = at.checked_sub(1).map_or(beyond[0], |before| span[before]);
            mitered([before, span[at], *span.get(at + 1).unwrap_or(&beyond[1])], offset)
        };
        let (corners, meters) = self.add_corners((0..span.len()).map(corner));
        let count = (meters / spacing + 0.5).floor().clamp(1.0, NUMBER_MASK as f64);
        let ends = [corners.start, corners.end - 1].map(|at| self.corners[at].point);
        self.add(id, corners, ends, 0.0, [0.0, meters / count, count]);
    }

    fn add(
        &mut self,
        first_id: u64,
        corners: Range<usize>,
        beyond: [Point; 2],
        offset: f64,
        spread @ [phase, step, count]: [f64; 3],
    ) {
        let points = self.corners[corners.clone()].iter().map(|corner| corner.point);
        let bounds = Rect::around(points.clone());
        let hash = Hash::new().word(first_id).numbers(&spread).numbers(&[offset]);
        let hash = points.chain(beyond).fold(hash, |hash, point| hash.numbers(&point)).finish();
        let count = (count as u64).min(NUMBER_MASK);
        self.places += count;
        self.by_first_id.insert(first_id, self.all.len());
        self.all.push(Track {
            first_id,
            count,
            phase,
            step,
            offset,
            corners,
            beyond,
            hash,
            bounds,
        });
    }

    /// Finds the track that an id would be on. It may have fewer places than that.
    pub(super) fn with_id(&self, id: u64) -> Option<&Track> {
        self.by_first_id.get(&(id & !NUMBER_MASK)).map(|&index| &self.all[index])
    }

    pub(super) fn length_of(&self, track: &Track) -> f64 {
        self.corners[track.corners.end - 1].along
    }

    /// Finds the point at some meters from a track's start. Past its end, that is its last corner.
    pub(super) fn point_on(&self, track: &Track, meters: f64) -> TrackPoint {
        let corners = &self.corners[track.corners.clone()];
        let next = corners.partition_point(|it| it.along <= meters).clamp(1, corners.len() - 1);
        let (from, to) = (corners[next - 1], corners[next]);
        let way = way_of([from.point, to.point]);
        let point = match meters < to.along - SAME {
            true => [0, 1].map(|axis| from.point[axis] + way[axis] * (meters - from.along)),
            false => to.point,
        };
        let before = next.checked_sub(2).map_or(track.beyond[0], |at| corners[at].point);
        let after = corners.get(next + 1).map_or(track.beyond[1], |corner| corner.point);
        TrackPoint { point, way, adjoining: [[before, from.point], [to.point, after]] }
    }

    /// A rectangle around the part of a track between two distances from its start.
    pub(super) fn bounds_between(&self, track: &Track, [from, to]: [f64; 2]) -> Rect {
        let ends = [from, to].map(|meters| self.point_on(track, meters).point);
        // A line of this length between these ends stays inside an ellipse.
        let (arc, chord) = (to.min(self.length_of(track)) - from, length(ends));
        let bulge = 0.5 * (arc * arc - chord * chord).max(0.0).sqrt();
        Rect::around(ends).padded(bulge + SAME).intersection(&track.bounds).unwrap_or(track.bounds)
    }
}
