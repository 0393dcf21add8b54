//! Lines on the ground, which keep-outs, rivers and rows can share.

use super::keys::keys;
use super::outlines::check_points;
use crate::NameKind;
use crate::base::check::Check;
use crate::base::hash::Hash;

/// The farthest that the straight segments of a smooth path stray from its curve, in meters.
const TOLERANCE: f64 = 0.02;
/// The most segments between two points of a smooth path.
const MOST_SEGMENTS: f64 = 256.0;

keys! {
    /// A line on the ground, such as the middle of a road.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Path as "a path" {
        /// Whether the path is a curve through its points. Otherwise it is straight between them.
        pub smooth: bool = false,
        /// Whether the path returns from its last point to its first.
        pub closed: bool = false,
    }
    other_fields {
        /// The points that it passes through, in world `[x, z]`.
        pub points: Vec<[f64; 2]> = Vec::new(),
    }
}

/// Where a river or a row runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Route {
    /// Along the one of the rules' [paths](crate::Rules::paths) that has this name.
    Named(String),
    /// Along a path of its own.
    Own(Path),
}

/// Finds a shared path by its name.
pub(crate) type FindPath<'a, 'b> = &'b dyn Fn(&str) -> Option<&'a Path>;

impl Path {
    /// Creates an open path that is straight between its points.
    pub fn new(points: impl Into<Vec<[f64; 2]>>) -> Self {
        Self { points: points.into(), smooth: false, closed: false }
    }

    /// Lists the stretch from each point to the next, as the corners of a line that includes both.
    /// A closed path has one more, back to its first point, unless it ends there already.
    ///
    /// A smooth path is a centripetal Catmull-Rom spline. So moving one point changes only the two
    /// stretches on each side of it.
    pub fn spans(&self) -> impl Iterator<Item = Vec<[f64; 2]>> {
        let points = match &self.points[..] {
            [first, .., last] if self.closed && first == last => self.points.split_last(),
            _ => None,
        };
        let points = points.map_or(&self.points[..], |(_, others)| others);
        let count = points.len();
        let point = move |index: usize| match self.closed {
            true => points[(index + count - 1) % count],
            false => points[index.clamp(1, count) - 1],
        };
        (0..count.saturating_sub(usize::from(!self.closed))).map(move |index| {
            let around = [0, 1, 2, 3].map(|by| point(index + by));
            if self.smooth { curve(around) } else { vec![around[1], around[2]] }
        })
    }

    /// Returns the corners of the whole line, from its start to its end.
    pub fn line(&self) -> Vec<[f64; 2]> {
        let rest = self.spans().flat_map(|span| span.into_iter().skip(1));
        self.points.first().copied().into_iter().chain(rest).collect()
    }

    pub(crate) fn hash(&self, hash: Hash) -> Hash {
        hash.word(self.smooth.into()).word(self.closed.into()).numbers(self.points.as_flattened())
    }

    /// `key` is the name that the points have in a world file.
    pub(crate) fn check(&self, key: &str, check: &mut Check) {
        check_points(key, &self.points, if self.closed { 3 } else { 2 }, check);
    }
}

impl Route {
    pub(crate) fn path<'a>(&'a self, find: FindPath<'a, '_>) -> Option<&'a Path> {
        match self {
            Self::Named(name) => find(name),
            Self::Own(path) => Some(path),
        }
    }

    /// Returns the name of its path, if that is a shared one.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Own(_) => None,
        }
    }

    pub(crate) fn check(&self, check: &mut Check) {
        match self {
            Self::Named(name) => check.name("path", name),
            Self::Own(path) => path.check("path", check),
        }
    }
}

/// Checks that there is a path with the name, if one is given.
pub(crate) fn check_path_exists(name: Option<&str>, find: FindPath<'_, '_>, check: &mut Check) {
    if let Some(name) = name.filter(|name| find(name).is_none()) {
        check.unknown_name("path", NameKind::Path, name);
    }
}

pub(crate) fn length([from, to]: [[f64; 2]; 2]) -> f64 {
    let (x, z) = (to[0] - from[0], to[1] - from[1]);
    (x * x + z * z).sqrt()
}

/// The Bézier control point beside `from`, for the curve toward `to` that comes from `before`.
fn control(before: [f64; 2], from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
    let [back, ahead] = [[before, from], [from, to]].map(|ends| length(ends).sqrt());
    [0, 1].map(|axis| {
        let (came, goes) = (from[axis] - before[axis], to[axis] - from[axis]);
        let bend = if back > 0.0 { came / back - (came + goes) / (back + ahead) } else { 0.0 };
        from[axis] + (bend * ahead + goes) / 3.0
    })
}

/// The curve between the middle two of four points, as straight segments.
fn curve([before, from, to, after]: [[f64; 2]; 4]) -> Vec<[f64; 2]> {
    let [a, b, c, d] = [from, control(before, from, to), control(after, to, from), to];
    // Wang's formula gives the number of segments from the second differences.
    let bend = |[p, q, r]: [[f64; 2]; 3]| length([[0, 1].map(|i| p[i] + r[i] - q[i]), q]);
    let most_bend = bend([a, b, c]).max(bend([b, c, d]));
    let count = (0.75 * most_bend / TOLERANCE).sqrt().ceil().clamp(1.0, MOST_SEGMENTS);
    let inner = (1..count as u32).map(|step| {
        let (t, u) = (f64::from(step) / count, 1.0 - f64::from(step) / count);
        [0, 1].map(|i| u * u * (u * a[i] + 3.0 * t * b[i]) + t * t * (3.0 * u * c[i] + t * d[i]))
    });
    [from].into_iter().chain(inner).chain([to]).collect()
}
