//! Tests a group of points against polygons and line segments, for zones and keep-outs.
//!
//! The loops over points have no branches, so the compiler vectorizes them. It never fuses or
//! reorders floating-point arithmetic, so the result has the same bits as scalar code.

use super::rect::Rect;

/// How many points are tested together.
pub(crate) const GROUP: usize = 64;

/// The X coordinates and then the Z coordinates of a group of points.
pub(crate) type Points = [[f64; GROUP]; 2];

type Point2 = [f64; 2];

#[inline(always)]
fn minus(a: Point2, b: Point2) -> Point2 {
    [a[0] - b[0], a[1] - b[1]]
}

#[inline(always)]
fn cross(a: Point2, b: Point2) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

#[inline(always)]
fn dot(a: Point2, b: Point2) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// A line segment, with the values precomputed that measuring many points needs.
struct Line {
    start: Point2,
    along: Point2,
    per_length_squared: f64,
}

impl Line {
    #[inline(always)]
    fn new([start, end]: [Point2; 2]) -> Self {
        let along = minus(end, start);
        let length_squared = dot(along, along);
        let per_length_squared = if length_squared > 1e-18 { 1.0 / length_squared } else { 0.0 };
        Self { start, along, per_length_squared }
    }

    /// The vector to `point` from the nearest point of the segment.
    #[inline(always)]
    fn gap_to(&self, point: Point2) -> Point2 {
        self.place(point).0
    }

    /// The same, and how far along the segment that nearest point is, from 0 to 1.
    #[inline(always)]
    fn place(&self, point: Point2) -> (Point2, f64) {
        let (point, along) = (minus(point, self.start), self.along);
        let share = lesser(greater(dot(point, along) * self.per_length_squared, 0.0), 1.0);
        (minus(point, [along[0] * share, along[1] * share]), share)
    }
}

/// Returns each point's squared distance from a segment, and how far along the segment it is, from 0
/// to 1.
#[inline(always)]
pub(crate) fn place_along_segment(ends: [Point2; 2], points: &Points) -> [[f64; GROUP]; 2] {
    let (line, mut squares, mut shares) = (Line::new(ends), [0.0; GROUP], [0.0; GROUP]);
    for at in 0..GROUP {
        let (gap, share) = line.place([points[0][at], points[1][at]]);
        (squares[at], shares[at]) = (dot(gap, gap), share);
    }
    [squares, shares]
}

/// For each point, replaces its entry in `nearest` with its squared distance from a segment, if
/// that is smaller.
#[inline(always)]
pub(crate) fn approach_segment(ends: [Point2; 2], points: &Points, nearest: &mut [f64; GROUP]) {
    let line = Line::new(ends);
    for (at, nearest) in nearest.iter_mut().enumerate() {
        let gap = line.gap_to([points[0][at], points[1][at]]);
        *nearest = lesser(dot(gap, gap), *nearest);
    }
}

/// A closed polygon, such as the outline of a room.
pub(crate) struct Outline {
    corners: Vec<Point2>,
    centroid: Point2,
    double_area: f64,
}

impl Outline {
    pub(crate) fn rect([x0, z0, x1, z1]: [f64; 4]) -> Self {
        let centroid = [0.5 * (x0 + x1), 0.5 * (z0 + z1)];
        Self { centroid, ..Self::polygon(&[[x0, z0], [x1, z0], [x1, z1], [x0, z1]]) }
    }

    /// `points` must not be empty. A point that repeats the one before it is dropped.
    pub(crate) fn polygon(points: &[Point2]) -> Self {
        let mut corners = points.to_vec();
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        // Measured from the first corner, so that distance from the origin costs no precision.
        let first = corners[0];
        let (mut double_area, mut moment) = (0.0, [0.0; 2]);
        for pair in corners.windows(2) {
            let (a, b) = (minus(pair[0], first), minus(pair[1], first));
            double_area += cross(a, b);
            moment = [0, 1].map(|axis| moment[axis] + (a[axis] + b[axis]) * cross(a, b));
        }
        let centroid = [0, 1].map(|axis| first[axis] + moment[axis] / (3.0 * double_area));
        Self { corners, centroid, double_area }
    }

    #[inline(always)]
    pub(crate) fn edges(&self) -> impl Iterator<Item = [Point2; 2]> + Clone {
        let next = self.corners.iter().skip(1).chain(self.corners.first());
        self.corners.iter().zip(next).map(|(&a, &b)| [a, b])
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::around(self.corners.iter().copied())
    }

    /// Says why the polygon is invalid, if it intersects itself or has no area.
    pub(crate) fn fault(&self) -> Option<String> {
        let straddles = |[a, b]: [Point2; 2], [c, d]: [Point2; 2]| {
            cross(minus(b, a), minus(c, a)) * cross(minus(b, a), minus(d, a)) <= 0.0
        };
        let meet =
            |e, f| straddles(e, f) && straddles(f, e) && Rect::around(e).touches(&Rect::around(f));
        for (index, edge) in self.edges().enumerate() {
            // Skip the edge's neighbors, which share a corner with it. The last edge is a neighbor
            // of the first.
            let is_last = index + 1 == self.corners.len();
            let mut earlier = self.edges().take(index.saturating_sub(1)).skip(is_last.into());
            if let Some(other) = earlier.find(|&e| meet(edge, e)) {
                let ([a, b], [c, d]) = (other, edge);
                let place = format!("{a:?} to {b:?} meets {c:?} to {d:?}");
                return Some(format!("crosses or touches itself: {place}"));
            }
        }
        (self.double_area.abs() < 1e-9).then(|| "encloses no area".to_owned())
    }

    /// For each point, -1 if it is inside the polygon or on its outline, and otherwise 0.
    #[inline(always)]
    pub(crate) fn contains(&self, points: &Points) -> [i64; GROUP] {
        let (mut inside, mut on_outline) = ([0; GROUP], [0; GROUP]);
        for [a, b] in self.edges() {
            for at in 0..GROUP {
                let point = [points[0][at], points[1][at]];
                let (to_a, to_b) = (minus(a, point), minus(b, point));
                let side = cross(to_a, to_b);
                let spans_row = (to_a[1] > 0.0) != (to_b[1] > 0.0);
                inside[at] ^= -i64::from(spans_row & ((side > 0.0) == (b[1] > a[1])));
                on_outline[at] |= -i64::from((side == 0.0) & (dot(to_a, to_b) <= 0.0));
            }
        }
        for at in 0..GROUP {
            inside[at] |= on_outline[at];
        }
        inside
    }

    /// For each point inside the polygon, how far out it is: 0 at the centroid and 1 on the
    /// outline. This is measured along the ray from the centroid through the point, up to the first
    /// place at or beyond the point where that ray meets the outline.
    #[inline(always)]
    pub(crate) fn shares_from_center(&self, points: &Points) -> [f64; GROUP] {
        let mut shares = [0.0; GROUP];
        for [a, b] in self.edges() {
            let (a, b) = (minus(a, self.centroid), minus(b, self.centroid));
            let (a, b) = if cross(a, b) < 0.0 { (b, a) } else { (a, b) };
            let wedge = cross(a, b);
            for (at, best) in shares.iter_mut().enumerate() {
                let point = minus([points[0][at], points[1][at]], self.centroid);
                let (past_a, before_b) = (cross(a, point), cross(point, b));
                // An edge that is in line with the centroid divides by zero here, and is ignored.
                let share = (past_a + before_b) / wedge;
                let meets = (past_a >= 0.0) & (before_b >= 0.0) & (share <= 1.0 + 1e-9);
                *best = greater(if meets { lesser(share, 1.0) } else { 0.0 }, *best);
            }
        }
        shares
    }

    /// For each point, replaces its entry in `nearest` with its squared distance from the outline,
    /// if that is smaller.
    #[inline(always)]
    pub(crate) fn approach(&self, points: &Points, nearest: &mut [f64; GROUP]) {
        for edge in self.edges() {
            approach_segment(edge, points, nearest);
        }
    }

    /// If the outline is well clear of a rectangle, returns whether that is inside it.
    pub(crate) fn decides(&self, rect: &Rect) -> Option<bool> {
        let (center, around) = (rect.center(), rect.padded(1e-3));
        let to_corner = minus(around.max, center);
        let is_clear = self.nearest_point(center).0 > dot(to_corner, to_corner);
        is_clear.then(|| self.contains(&center.map(|at| [at; GROUP]))[0] != 0)
    }

    /// Returns the squared distance from `point` to the outline, and the nearest point on the
    /// outline.
    pub(crate) fn nearest_point(&self, point: Point2) -> (f64, Point2) {
        let gaps = self.edges().map(|edge| Line::new(edge).gap_to(point));
        let gap = gaps.min_by(|&a, &b| dot(a, a).total_cmp(&dot(b, b))).unwrap_or_default();
        (dot(gap, gap), minus(point, gap))
    }
}
