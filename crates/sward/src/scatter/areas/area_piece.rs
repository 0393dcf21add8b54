//! Splits areas into pieces, against which groups of points can be tested.

use std::sync::Arc;

use super::tree_query::ROUNDING;
use crate::base::SharedMap;
use crate::math::{GROUP, Outline, Points, Rect, approach_segment};
use crate::rules::{Area, Path};

/// The shared paths, by name.
pub(crate) type Paths = SharedMap<String, Arc<Path>>;

/// A part of an area: a polygon, a circle, or one segment of a path.
pub(crate) enum AreaPiece {
    Outline(Outline),
    /// All points within a radius of a line segment. For a circle, both ends are the center.
    Stroke([[f64; 2]; 2], f64),
}

impl AreaPiece {
    /// Splits a valid area into its pieces. It has none if its path does not exist.
    pub(crate) fn all(area: &Area, paths: &Paths) -> Vec<Self> {
        let along = |points: &[[f64; 2]], width: f64| {
            points.array_windows().map(|&ends| Self::Stroke(ends, width / 2.0)).collect()
        };
        match area {
            Area::Circle(center, radius) => vec![Self::Stroke([*center; 2], *radius)],
            Area::Rect(rect) => vec![Self::Outline(Outline::rect(*rect))],
            Area::Polygon(points) => vec![Self::Outline(Outline::polygon(points))],
            Area::Path(points, width) => along(points, *width),
            Area::Along(name, width) => {
                along(&paths.get(name).map(|path| path.line()).unwrap_or_default(), *width)
            }
        }
    }

    pub(crate) fn bounds(&self) -> Rect {
        match self {
            Self::Outline(outline) => outline.bounds().padded(ROUNDING),
            Self::Stroke(ends, radius) => Rect::around(*ends).padded(radius + ROUNDING),
        }
    }

    /// How far each point is outside the piece. It is 0 or less for a point inside.
    #[inline(always)]
    pub(crate) fn gaps(&self, points: &Points) -> [f64; GROUP] {
        let mut gaps = [f64::INFINITY; GROUP];
        match self {
            Self::Outline(outline) => {
                outline.approach(points, &mut gaps);
                for (gap, inside) in gaps.iter_mut().zip(outline.contains(points)) {
                    *gap = if inside != 0 { 0.0 } else { gap.sqrt() };
                }
            }
            Self::Stroke(ends, radius) => {
                approach_segment(*ends, points, &mut gaps);
                gaps.iter_mut().for_each(|gap| *gap = gap.sqrt() - radius);
            }
        }
        gaps
    }

    /// Calls `visit` for each item whose point is inside the piece.
    pub(crate) fn select<T: Copy>(
        &self,
        items: impl IntoIterator<Item = (T, [f64; 2])>,
        mut visit: impl FnMut(T),
    ) {
        let bounds = self.bounds();
        let mut near = items.into_iter().filter(|(_, point)| bounds.touches(&Rect::point(*point)));
        let (mut group, mut points) = (Vec::with_capacity(GROUP), [[0.0; GROUP]; 2]);
        loop {
            for (at, (item, [x, z])) in near.by_ref().take(GROUP).enumerate() {
                (points[0][at], points[1][at]) = (x, z);
                group.push(item);
            }
            if group.is_empty() {
                return;
            }
            let gaps = group.drain(..).zip(self.gaps(&points));
            gaps.filter(|(_, gap)| *gap <= 0.0).for_each(|(item, _)| visit(item));
        }
    }
}
