//! Keep-outs, indexed so that a cell pays only for those near it.

use std::sync::Arc;

use super::rect_tree::RectTree;
use super::search_area::{ROUNDING, SearchArea};
use crate::math::outline::{GROUP, Outline, Points, approach_segment};
use crate::math::rect::Rect;
use crate::rules::{Area, KeepOut, Layer};

/// A part of an area.
pub(crate) enum AreaPiece {
    Outline(Outline),
    /// All within a radius of a line. A circle's has no length.
    Stroke([[f64; 2]; 2], f64),
}

impl AreaPiece {
    /// Of a valid area.
    pub(crate) fn all(area: &Area) -> Vec<Self> {
        match area {
            Area::Circle(center, radius) => vec![Self::Stroke([*center; 2], *radius)],
            Area::Rect(rect) => vec![Self::Outline(Outline::rect(*rect))],
            Area::Polygon(points) => vec![Self::Outline(Outline::polygon(points))],
            Area::Path(points, width) => points
                .windows(2)
                .map(|pair| Self::Stroke([pair[0], pair[1]], width / 2.0))
                .collect(),
        }
    }

    pub(crate) fn bounds(&self) -> Rect {
        match self {
            Self::Outline(outline) => outline.bounds().padded(ROUNDING),
            Self::Stroke(ends, radius) => Rect::around(*ends).padded(radius + ROUNDING),
        }
    }

    /// How far each point is outside it: 0 or less for one that it holds.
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

    /// Visits the items whose points it holds.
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
            group
                .drain(..)
                .zip(self.gaps(&points))
                .filter(|(_, gap)| *gap <= 0.0)
                .for_each(|(item, _)| visit(item));
        }
    }
}

struct KeepOutEntry {
    piece: AreaPiece,
    keep_out: Arc<KeepOut>,
    hash: u64,
}

#[derive(Clone, Default)]
pub(crate) struct KeepOuts(RectTree<KeepOutEntry>);

/// A valid keep-out's pieces, each with how far it reaches and a serial number of its own.
fn pieces(number: u32, keep_out: &KeepOut) -> impl Iterator<Item = (Rect, u64, AreaPiece)> {
    let numbered = AreaPiece::all(&keep_out.area).into_iter().zip(u64::from(number) << 32..);
    numbered.map(|(piece, serial)| (piece.bounds().padded(keep_out.feather), serial, piece))
}

impl KeepOuts {
    /// No two may have the same `number`.
    pub(crate) fn insert(&mut self, number: u32, keep_out: &KeepOut) {
        let (shared, whole) = (Arc::new(keep_out.clone()), keep_out.shape_hash());
        for (bounds, serial, piece) in pieces(number, keep_out) {
            // Moving one end of a long road must not redo the other.
            let hash = match piece {
                AreaPiece::Outline(_) => whole,
                AreaPiece::Stroke(ends, radius) => crate::base::hash::Hash::new()
                    .numbers(ends.as_flattened())
                    .numbers(&[radius, keep_out.feather]),
            };
            self.0.insert(
                bounds,
                serial,
                KeepOutEntry { piece, keep_out: shared.clone(), hash: hash.finish() },
            );
        }
    }

    pub(crate) fn remove(&mut self, number: u32, keep_out: &KeepOut) {
        pieces(number, keep_out).for_each(|(bounds, serial, _)| self.0.remove(bounds, serial));
    }

    /// Visits each piece that can keep a layer out of some of a rectangle.
    pub(crate) fn near<'a>(
        &'a self,
        layer: &Layer,
        rect: &Rect,
        mut visit: impl FnMut(&'a AreaPiece, &'a KeepOut, u64),
    ) {
        self.0.whole().within(
            &SearchArea::Touching(*rect),
            |KeepOutEntry { piece, keep_out, hash }| {
                if keep_out.holds_for(layer) {
                    visit(piece, keep_out, *hash);
                }
            },
        );
    }

    /// Zero if there is none near.
    pub(crate) fn fingerprint(&self, layer: &Layer, rect: &Rect) -> u64 {
        let mut sum = 0u64;
        self.near(layer, rect, |_, _, hash| sum = sum.wrapping_add(hash));
        sum
    }
}
