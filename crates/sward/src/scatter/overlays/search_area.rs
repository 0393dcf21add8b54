//! Which zones can matter to the points of a rectangle.

use crate::math::rect::Rect;

pub(super) enum SearchArea {
    Touching(Rect),
    /// What is no farther than a rival point from some point of the rectangle.
    AsNearAs([f64; 2], Rect),
}

impl SearchArea {
    /// Whether anything within `bounds` could be in reach.
    pub(super) fn meets(&self, bounds: &Rect) -> bool {
        match self {
            Self::Touching(rect) => rect.touches(bounds),
            // The difference of the squared distances is a sum over the axes of convex functions,
            // so it is greatest at a corner (Emrich and others, 2010). A circle around the
            // rectangle would do too, but far from a dungeon it takes in hundreds of rooms.
            Self::AsNearAs(rival, rect) => {
                let lead = |axis: usize, at: f64| {
                    let (to_rival, to_bounds) = (at - rival[axis], bounds.gap(axis, at));
                    let to_rival = to_rival.abs() + ROUNDING;
                    to_rival * to_rival - to_bounds * to_bounds
                };
                let best = |axis| lead(axis, rect.min[axis]).max(lead(axis, rect.max[axis]));
                best(0) + best(1) >= 0.0
            }
        }
    }
}

/// Far more than rounding can add to a distance, in meters.
pub(super) const ROUNDING: f64 = 1e-5;
