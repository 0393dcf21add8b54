//! Finds the nearest of many points: a k-d tree, kept as one array.

use glam::Vec3;

use crate::model::bounds_of;

#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) distance_squared: f32,
    /// What the point was given with.
    pub(super) label: usize,
}

struct Entry {
    at: Vec3,
    label: usize,
    /// Around all the points of the range that it is the middle of.
    bounds: [Vec3; 2],
}

pub(super) struct Nearest(Vec<Entry>);

fn arrange(points: &mut [Entry]) {
    if points.is_empty() {
        return;
    }
    let bounds = bounds_of(points.iter().map(|point| point.at));
    let axis = (bounds[1] - bounds[0]).max_position();
    let (before, middle, after) =
        points.select_nth_unstable_by(points.len() / 2, |a, b| a.at[axis].total_cmp(&b.at[axis]));
    middle.bounds = bounds;
    arrange(before);
    arrange(after);
}

/// The least squared distance at which a range can have a point.
fn reach(points: &[Entry], at: Vec3) -> f32 {
    let within = |&Entry { bounds: [low, high], .. }| at.max(low).min(high).distance_squared(at);
    points.get(points.len() / 2).map_or(f32::INFINITY, within)
}

fn search(points: &[Entry], at: Vec3, best: &mut Option<Found>) {
    let least = best.map_or(f32::INFINITY, |best| best.distance_squared);
    if reach(points, at) >= least {
        return;
    }
    let middle = points.len() / 2;
    let distance_squared = points[middle].at.distance_squared(at);
    if distance_squared < least {
        *best = Some(Found { distance_squared, label: points[middle].label });
    }
    let mut halves = [&points[..middle], &points[middle + 1..]];
    if reach(halves[1], at) < reach(halves[0], at) {
        halves.reverse();
    }
    halves.into_iter().for_each(|half| search(half, at, best));
}

impl Nearest {
    pub(super) fn new(points: impl IntoIterator<Item = (Vec3, usize)>) -> Self {
        let point = |(at, label)| Entry { at, label, bounds: [at; 2] };
        let mut points = Vec::from_iter(points.into_iter().map(point));
        arrange(&mut points);
        Self(points)
    }

    /// The point that comes nearest to any of some places.
    pub(super) fn to(&self, places: impl IntoIterator<Item = Vec3>) -> Option<Found> {
        let mut best = None;
        places.into_iter().for_each(|at| search(&self.0, at, &mut best));
        best
    }
}

#[test]
fn the_nearest_point_is_the_one_that_trying_all_finds() {
    let random = &mut crate::random::Random(3);
    let mut point = || Vec3::new(random.share(), 4.0 * random.share(), random.share());
    let points = Vec::from_iter((0..500).map(|label| (point(), label)));
    let nearest = Nearest::new(points.iter().copied());
    for at in (0..200).map(|_| 2.0 * point() - 0.5) {
        let by_distance =
            |a: &&(Vec3, _), b: &&(Vec3, _)| a.0.distance(at).total_cmp(&b.0.distance(at));
        assert_eq!(nearest.to([at]).unwrap().label, points.iter().min_by(by_distance).unwrap().1);
    }
    assert!(Nearest::new([]).to([Vec3::ZERO]).is_none());
}
