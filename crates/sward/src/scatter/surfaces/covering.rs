//! Says whether a surface lies over a point, for the layers on the ground that avoid it.

use super::posed::SurfaceAtRest;
use super::set::SurfaceSet;
use crate::math::solid::along;
use crate::math::{Box3, Rect};

/// An entry of `avoid` that names surfaces.
pub(crate) struct AvoidedSurface {
    pub(crate) name: String,
    /// The distance that the rule states, in meters.
    pub(crate) distance: f64,
}

/// Whether the part of a triangle that is above a point comes within a horizontal distance of it.
fn is_over(corners: [[f64; 3]; 3], point: [f64; 3], distance: f64) -> bool {
    let corners = corners.map(|corner| along(corner, point, -1.0));
    let (mut outline, mut len) = ([[0.0; 2]; 4], 0);
    for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (corners[a], corners[b])) {
        let crossing = || along(from, along(to, from, -1.0), from[1] / (from[1] - to[1]));
        let kept = (from[1] >= 0.0).then_some(from);
        for [x, _, z] in kept.into_iter().chain(((from[1] < 0.0) != (to[1] < 0.0)).then(crossing)) {
            (outline[len], len) = ([x, z], len + 1);
        }
    }
    let edges = (0..len).map(|at| (outline[at], outline[(at + 1) % len]));
    let sides = edges.clone().map(|(a, b)| a[0] * b[1] - a[1] * b[0]);
    // A corner at the point's own height makes an edge of no length.
    let is_inside = sides.clone().sum::<f64>().abs() > 1e-12
        && (sides.clone().all(|it| it >= 0.0) || sides.clone().all(|it| it <= 0.0));
    let is_near = |(a, b): ([f64; 2], [f64; 2])| {
        let [x, z] = [b[0] - a[0], b[1] - a[1]];
        let share = (-(a[0] * x + a[1] * z) / (x * x + z * z).max(1e-30)).clamp(0.0, 1.0);
        let [x, z] = [a[0] + share * x, a[1] + share * z];
        // The margin closes the seam between two triangles.
        x * x + z * z <= distance * distance + 1e-14
    };
    len > 0 && (is_inside || edges.into_iter().any(is_near))
}

impl AvoidedSurface {
    /// Lists the surfaces that can cover pivots in a rectangle.
    pub(crate) fn near<'a>(&self, all: &'a SurfaceSet, pivots: &Rect) -> Vec<&'a SurfaceAtRest> {
        let mut near = Vec::new();
        all.at_rest_in(&Box3::column(pivots.padded(self.distance)), |surface| {
            near.extend((surface.name() == self.name).then_some(&*surface.rest));
        });
        near
    }

    /// Whether one of the surfaces is over a point of the ground.
    pub(crate) fn covers(&self, near: &[&SurfaceAtRest], point @ [x, y, z]: [f64; 3]) -> bool {
        let above = Box3::over(Rect::point([x, z]).padded(self.distance), [y, f64::INFINITY]);
        near.iter().any(|it| it.any_in(&above, |corners| is_over(corners, point, self.distance)))
    }

    /// A hash of the surfaces that can cover pivots in a rectangle.
    pub(crate) fn fingerprint(&self, all: &SurfaceSet, pivots: &Rect) -> u64 {
        self.near(all, pivots).iter().map(|surface| surface.def.hash()).fold(0, u64::wrapping_add)
    }
}
