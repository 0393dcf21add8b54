//! A part of the world to grow.

use super::{Footprint, Recipe};
use crate::Error;
use crate::base::Check;
use crate::math::Rect;

/// A part of the world to grow, or to keep resident.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Region {
    /// The rectangle `[x0, z0, x1, z1]`. It has the instances whose position has x0 ≤ x < x1 and z0
    /// ≤ z < z1.
    Rect([f64; 4]),
    /// The area around a point `[x, z]`. For each layer, it has the cells within the layer's
    /// `radius` of the cell whose center is nearest to the point. For a layer on surfaces, it has
    /// the instances within that radius of the point, at any height.
    Around([f64; 2]),
}

impl Region {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let mut check = Check::default();
        match self {
            Self::Rect(rect @ [x0, z0, x1, z1]) => {
                if check.coordinates("region", rect) && (x0 >= x1 || z0 >= z1) {
                    let cause = "`region` is x0, z0, x1, z1, and needs x0 < x1 and z0 < z1";
                    check.error("region", cause);
                }
            }
            Self::Around(point) => _ = check.coordinates("around", point),
        }
        check.finish()
    }

    /// The rectangle, or the point.
    pub(crate) fn rect(&self) -> Rect {
        match *self {
            Self::Rect(sides) => Rect::from_sides(sides),
            Self::Around(point) => Rect::point(point),
        }
    }

    /// The cells of a layer that can grow something in the region. `radius` is only used for
    /// `Around`.
    pub(crate) fn footprint(&self, recipe: &Recipe, radius: i32) -> Option<Footprint> {
        match *self {
            Self::Rect(_) => recipe.cells_in(&self.rect()),
            Self::Around(point) => {
                Some(Footprint::Disc { center: recipe.plan.lattice.nearest_cell(point), radius })
            }
        }
    }
}
