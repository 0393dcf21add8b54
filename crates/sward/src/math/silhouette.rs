//! The outline of a solid as seen from above.

use super::outline::{GROUP, Points, approach_segment, greater, lesser};
use super::rect::Rect;
use super::solid::{Solid, axes_of};

type Point2 = [f64; 2];

pub(crate) enum Silhouette {
    /// The corners of a box's outline, counterclockwise in X and Z. Some may be the same.
    Hexagon([Point2; 6]),
    /// All points within a radius of a line segment.
    Stroke([Point2; 2], f64),
}

fn cross(a: Point2, b: Point2) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

impl Silhouette {
    pub(crate) fn of(solid: &Solid) -> Self {
        let (center, axes, half_size) = match *solid {
            Solid::Box { center, rotation, half_size } => (center, axes_of(rotation), half_size),
            Solid::Capsule { ends, radius } => {
                return Self::Stroke(ends.map(|[x, _, z]| [x, z]), radius);
            }
        };
        // The outline's sides are the box's three edges, each taken once forward and once back, in
        // the order of their directions.
        let mut halves = [0, 1, 2].map(|axis| {
            let half = [axes[axis][0], axes[axis][2]].map(|part| part * half_size[axis]);
            let [x, z] = half.map(|meters| if meters.abs() < 1e-5 { 0.0 } else { meters });
            if z < 0.0 || (z == 0.0 && x < 0.0) { [-x, -z] } else { [x, z] }
        });
        for [first, second] in [[0, 1], [0, 2], [1, 2]] {
            if halves[first] == [0.0; 2] || cross(halves[first], halves[second]) < 0.0 {
                halves.swap(first, second);
            }
        }
        let corner = |index: usize| {
            let signs = [0, 1, 2]
                .map(|side| if (side + 1..side + 4).contains(&index) { 1.0 } else { -1.0 });
            let add = |[x, z]: Point2, (half, sign): (&Point2, f64)| {
                [x + sign * half[0], z + sign * half[1]]
            };
            halves.iter().zip(signs).fold([center[0], center[2]], add)
        };
        Self::Hexagon(std::array::from_fn(corner))
    }

    pub(crate) fn bounds(&self) -> Rect {
        match *self {
            Self::Hexagon(corners) => Rect::around(corners),
            Self::Stroke(ends, radius) => Rect::around(ends).padded(radius),
        }
    }

    /// For each point, replaces its entry in `nearest` with its squared distance from the outline, if
    /// that is smaller. The distance is 0 inside.
    #[inline(always)]
    pub(crate) fn approach(&self, points: &Points, nearest: &mut [f64; GROUP]) {
        match *self {
            Self::Hexagon(corners) => {
                // A point is inside if it is to the left of every side.
                let mut least_turn = [f64::INFINITY; GROUP];
                for side in 0..6 {
                    let ends @ [from, to] = [corners[side], corners[(side + 1) % 6]];
                    if from == to && side > 0 {
                        continue;
                    }
                    approach_segment(ends, points, nearest);
                    let along = [to[0] - from[0], to[1] - from[1]];
                    for (at, least) in least_turn.iter_mut().enumerate() {
                        let turn = cross(along, [points[0][at] - from[0], points[1][at] - from[1]]);
                        *least = lesser(turn, *least);
                    }
                }
                for (nearest, turn) in nearest.iter_mut().zip(least_turn) {
                    *nearest = if turn > 0.0 { 0.0 } else { *nearest };
                }
            }
            Self::Stroke(ends, radius) => {
                let mut squares = [f64::INFINITY; GROUP];
                approach_segment(ends, points, &mut squares);
                for (nearest, square) in nearest.iter_mut().zip(squares) {
                    let gap = greater(square.sqrt() - radius, 0.0);
                    *nearest = lesser(gap * gap, *nearest);
                }
            }
        }
    }
}
