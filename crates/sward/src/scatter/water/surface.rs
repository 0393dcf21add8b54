//! Finds the height of the water's surface at points.

use crate::math::{GROUP, Points, Rect, place_along_segment};
use crate::scatter::areas::area_piece::AreaPiece;

/// The level where no water is. It is far below any ground.
pub(crate) const NO_WATER: f32 = -1e30;

/// A sea, a lake, or one straight stretch of a river.
pub(crate) struct WaterPiece {
    /// The number of its water.
    pub(crate) number: u32,
    pub(super) hash: u64,
    /// `None` for a sea.
    pub(crate) area: Option<AreaPiece>,
    /// The level at each end of a stroke. Other pieces have the same level twice.
    pub(super) levels: [f32; 2],
}

impl WaterPiece {
    pub(super) fn bounds(&self) -> Rect {
        self.area.as_ref().map_or(Rect::WORLD, AreaPiece::bounds)
    }

    pub(crate) fn top(&self) -> f32 {
        self.levels[0].max(self.levels[1])
    }

    /// The level at a share of the way along a stroke.
    #[inline(always)]
    pub(crate) fn level_at(&self, share: f64) -> f32 {
        let [from, to] = self.levels.map(f64::from);
        (from + (to - from) * share) as f32
    }
}

/// The waters in one rectangle.
pub(crate) struct WaterSurface<'a> {
    /// The highest level of those that cover the whole rectangle, with the number of that water.
    everywhere: (f32, Option<u32>),
    /// The other pieces with their bounds, sorted by their water.
    pieces: Vec<(Rect, &'a WaterPiece)>,
}

impl<'a> WaterSurface<'a> {
    pub(super) fn new(near: Vec<&'a WaterPiece>, rect: &Rect) -> Self {
        let (mut everywhere, mut pieces) = ((NO_WATER, None), Vec::new());
        for piece in near {
            let covers = match &piece.area {
                None => Some(true),
                Some(AreaPiece::Outline(outline)) => outline.decides(rect),
                Some(AreaPiece::Stroke(..)) => None,
            };
            match covers {
                Some(true) if piece.top() > everywhere.0 => {
                    everywhere = (piece.top(), Some(piece.number));
                }
                Some(_) => {}
                None => pieces.push((piece.bounds(), piece)),
            }
        }
        pieces.sort_unstable_by_key(|(_, piece)| piece.number);
        Self { everywhere, pieces }
    }

    /// Returns the level if it is the same in the whole rectangle.
    pub(crate) fn flat_level(&self) -> Option<f32> {
        let level = self.everywhere.0;
        self.pieces.iter().all(|(_, piece)| piece.top() <= level).then_some(level)
    }

    /// Returns the level at each of a group of points, which lie in `rect`.
    #[inline(always)]
    pub(crate) fn levels(&self, points: &Points, rect: &Rect) -> [f32; GROUP] {
        let mut highest = [self.everywhere.0; GROUP];
        for pieces in self.by_water() {
            let mut near = pieces.iter().filter(|(bounds, _)| bounds.touches(rect)).peekable();
            if near.peek().is_some() {
                let own = levels_of(near.map(|&(_, piece)| piece), points);
                for (highest, own) in highest.iter_mut().zip(own) {
                    *highest = if own > *highest { own } else { *highest };
                }
            }
        }
        highest
    }

    /// Returns the level at a point, and the number of the water that has it.
    pub(crate) fn highest_at(&self, point: [f64; 2]) -> Option<(f32, u32)> {
        let points = point.map(|at| [at; GROUP]);
        let each = self.by_water().map(|pieces| {
            (levels_of(pieces.iter().map(|&(_, piece)| piece), &points)[0], pieces[0].1.number)
        });
        let all = each.chain(self.everywhere.1.map(|number| (self.everywhere.0, number)));
        all.filter(|(level, _)| *level > NO_WATER).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn by_water(&self) -> impl Iterator<Item = &[(Rect, &'a WaterPiece)]> {
        self.pieces.chunk_by(|a, b| a.1.number == b.1.number)
    }
}

/// Returns the level of one water at each point. Where the stretches of a river overlap, the one
/// whose center line is nearest counts, so that the surface has no steps.
#[inline(always)]
fn levels_of<'a>(pieces: impl Iterator<Item = &'a WaterPiece>, points: &Points) -> [f32; GROUP] {
    let (mut levels, mut nearest) = ([NO_WATER; GROUP], [f64::INFINITY; GROUP]);
    for piece in pieces {
        match &piece.area {
            Some(AreaPiece::Stroke(ends, radius)) => {
                let [squares, shares] = place_along_segment(*ends, points);
                for at in 0..GROUP {
                    let (square, level) = (squares[at], piece.level_at(shares[at]));
                    let wins =
                        (square < nearest[at]) | (square == nearest[at]) & (level > levels[at]);
                    let wins = wins & (square <= radius * radius);
                    nearest[at] = if wins { square } else { nearest[at] };
                    levels[at] = if wins { level } else { levels[at] };
                }
            }
            Some(AreaPiece::Outline(outline)) => {
                for (level, inside) in levels.iter_mut().zip(outline.contains(points)) {
                    *level = if inside != 0 { piece.top() } else { *level };
                }
            }
            None => levels = [piece.top(); GROUP],
        }
    }
    levels
}
