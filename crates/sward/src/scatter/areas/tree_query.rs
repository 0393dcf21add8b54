//! The areas that a search of a `RectTree` can cover.

use crate::math::Rect;

pub(crate) enum TreeQuery {
    Touching(Rect),
    /// Everything that is at least as near as a given point, the rival, to some point of the
    /// rectangle.
    AsNearAs([f64; 2], Rect),
}

impl TreeQuery {
    /// Whether anything inside `bounds` could be in the area.
    pub(crate) fn meets(&self, bounds: &Rect) -> bool {
        match self {
            Self::Touching(rect) => rect.touches(bounds),
            // The difference of the squared distances is a sum of convex functions, one for each
            // axis, so it is greatest at a corner (Emrich and others, 2010). A circle around the
            // rectangle would be correct too, but far from a dungeon it would include hundreds of
            // rooms.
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

/// A margin in meters that is far larger than the rounding error of a distance.
pub(crate) const ROUNDING: f64 = 1e-5;
