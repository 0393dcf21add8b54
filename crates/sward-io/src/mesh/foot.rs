//! Finds the trunk that a mesh stands on, by cutting it level near its bottom.
//!
//! The result decides heights, so it uses only arithmetic that is the same on every machine.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use sward::{Foot, Solid};

use super::file::MeshFile;
use super::scene::rounded;
use super::{primitive, scene};

/// Where a trunk may begin, as shares of the mesh's height. Under that are roots or a ragged end.
const LEVELS: [f64; 8] = [0.001, 0.004, 0.01, 0.02, 0.03, 0.045, 0.06, 0.08];
/// A trunk gets no wider over this share of the height, as a boulder's underside does.
const RISE: f64 = 0.03;
/// A cut with more segments than this goes through a meadow or a hedge.
const MOST_SEGMENTS: usize = 100_000;
/// In meters. Under this height, several stems are a tuft.
const TALLEST_TUFT: f64 = 2.0;

/// How a mesh with a narrow foot meets the ground.
pub(crate) struct Stance {
    pub(crate) foot: Foot,
    /// `None` for trees that stand apart, which no one capsule fits.
    pub(crate) trunk: Option<Solid>,
}

/// An X and a Z in steps of a hundred-thousandth of the height, which welds the seams.
type Point = [i64; 2];

/// Where the triangles pass through one height.
struct Cut {
    y: f64,
    segments: BTreeSet<[Point; 2]>,
}

/// Some points, and the circle around the middle of their box that holds them.
struct Outline {
    corners: [DVec2; 2],
    middle: DVec2,
    radius: f64,
}

/// The closed outlines in a cut. Leaves and blades make open ones.
struct Stems {
    around: Outline,
    count: usize,
    thickest: f64,
    area: f64,
}

fn vector([x, z]: Point) -> DVec2 {
    DVec2::new(x as f64, z as f64)
}

impl Outline {
    fn of(points: &[Point]) -> Option<Self> {
        let points = points.iter().copied().map(vector);
        let corners = [points.clone().reduce(DVec2::min)?, points.clone().reduce(DVec2::max)?];
        let middle = corners[0].midpoint(corners[1]);
        let radius = points.map(|at| at.distance_squared(middle)).fold(0.0, f64::max).sqrt();
        Some(Self { corners, middle, radius })
    }
}

impl Cut {
    fn add(&mut self, [a, b, c]: [[f64; 3]; 3], step: f64) {
        let crossing = |[from, to]: [[f64; 3]; 2]| {
            let [low, high] = if from[1] < to[1] { [from, to] } else { [to, from] };
            let share = (self.y - low[1]) / (high[1] - low[1]);
            let along = |axis: usize| low[axis] + share * (high[axis] - low[axis]);
            (low[1] < self.y && self.y <= high[1])
                .then(|| [0, 2].map(|axis| (along(axis) / step).round() as i64))
        };
        let mut ends = [[a, b], [b, c], [c, a]].into_iter().filter_map(crossing);
        if let Some((one, other)) = ends.next().zip(ends.next())
            && one != other
            && self.segments.len() <= MOST_SEGMENTS
        {
            self.segments.insert([one.min(other), one.max(other)]);
        }
    }

    fn stems(&self) -> Option<Stems> {
        let mut links = BTreeMap::<Point, Vec<Point>>::new();
        for &[one, other] in self.segments.iter().filter(|_| self.segments.len() <= MOST_SEGMENTS) {
            links.entry(one).or_default().push(other);
            links.entry(other).or_default().push(one);
        }
        let (mut all, mut count, mut thickest, mut total) = (Vec::new(), 0, 0.0, 0.0);
        while let Some((&first, _)) = links.first_key_value() {
            // Each segment is met from both of its ends.
            let (mut open, mut points, mut sides) = (vec![first], Vec::new(), Vec::new());
            while let Some(point) = open.pop() {
                let Some(next) = links.remove(&point) else { continue };
                points.push(point);
                sides.extend(next.iter().map(|&to| [point, to].map(vector)));
                open.extend(next);
            }
            let Outline { middle, radius, .. } = Outline::of(&points)?;
            let swept = sides.iter().map(|&[from, to]| (from - middle).perp_dot(to - middle).abs());
            let area = swept.sum::<f64>() / 4.0;
            if sides.len() >= 2 * points.len() && area > 0.3 * radius * radius {
                all.extend(points);
                (count, thickest, total) = (count + 1, radius.max(thickest), total + area);
            }
        }
        Some(Stems { around: Outline::of(&all)?, count, thickest, area: total })
    }
}

impl MeshFile {
    /// `None` if it rests on a broad or a round underside, or on leaves.
    fn stance(&self) -> Option<Stance> {
        let [low, high] = self.bounds();
        let (height, step) = (high[1] - low[1], 1e-5 * (high[1] - low[1]));
        // Long roots end where the artist put the pivot.
        let at_pivot = (0.08..0.3).contains(&(-low[1] / height)).then_some(0.0);
        let levels = LEVELS.iter().map(|share| low[1] + share * height).chain(at_pivot);
        let cut_at = |y| Cut { y, segments: BTreeSet::new() };
        let mut pairs = Vec::from_iter(levels.map(|y| [y, y + RISE * height].map(cut_at)));
        let top = pairs.last()?[1].y;
        scene::each_primitive(&self.document, &self.shown, primitive::triangles, |all, shown| {
            let placed = all.iter().map(|corners| corners.map(|at| shown.transform.point(at)));
            for corners in placed.filter(|corners| corners.iter().any(|at| at[1] < top)) {
                pairs.as_flattened_mut().iter_mut().for_each(|cut| cut.add(corners, step));
            }
            Ok(())
        })
        .ok()?;

        let (y, lower, upper) = pairs.iter().find_map(|[lower, upper]| {
            let (y, lower, upper) = (lower.y, lower.stems()?, upper.stems()?);
            let widens =
                upper.around.radius > 1.1 * lower.around.radius || upper.area > 1.25 * lower.area;
            (!widens).then_some((y, lower, upper))
        })?;
        let size = DVec2::new(high[0] - low[0], high[2] - low[2]) / step;
        let is_narrow = lower.around.radius <= 0.45 * size.max_element() / 2.0;
        let overhang = (size - lower.around.corners[1] + lower.around.corners[0]) / 2.0;
        let is_grove = lower.count > 1 && overhang.min_element() >= 2.0 * lower.thickest;
        let is_tuft = lower.count > 1 && height < TALLEST_TUFT;
        if is_tuft || !(is_narrow || is_grove) {
            return None;
        }

        let disk = |Outline { middle, radius, .. }: &Outline| {
            let [center, [radius, ..]] =
                rounded([[middle.x * step, y, middle.y * step], [radius * step; 3]]);
            (center, radius)
        };
        let ((center, radius), (bottom, girth)) = (disk(&lower.around), disk(&upper.around));
        let mut foot = Foot::new(center, radius);
        // A small model is often scaled up by its layer, and its depth with it.
        foot.depth = foot.depth.min(height / 60.0);
        let tip = [bottom[0], (high[1] - girth).max(bottom[1]), bottom[2]];
        let trunk = Solid::Capsule { ends: [bottom, tip], radius: girth };
        Some(Stance { foot, trunk: is_narrow.then_some(trunk) })
    }
}

/// For the variants of one mesh: the first one's trunk, and a foot that leaves none of them in the air.
pub(crate) fn common_stance(variants: &[MeshFile]) -> Option<Stance> {
    let mut stances = variants.iter().filter_map(MeshFile::stance);
    let mut common = stances.next()?;
    for Stance { foot: Foot { center: [x, y, z], radius, .. }, .. } in stances {
        let Foot { center, radius: widest, .. } = &mut common.foot;
        let reach = DVec2::new(x - center[0], z - center[2]).length() + radius;
        (center[1], *widest) = (center[1].max(y), widest.max(reach));
    }
    Some(common)
}
