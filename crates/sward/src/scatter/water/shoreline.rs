//! Finds the shore between the ground's samples.
//!
//! A field only knows which samples are wet. Near the shore that is too coarse, since a heightmap's
//! samples may be 30 m apart and a belt of reeds is 3 m wide. There the distance comes from the outline
//! of the water, and from how far the ground's own slope takes to reach its level. The field bounds it.

use std::array::from_fn;

use super::index::WaterIndex;
use super::surface::{WaterPiece, WaterSurface};
use crate::Ground;
use crate::ground::Side;
use crate::math::{Block, GROUP, Points, Rect, place_along_segment};
use crate::scatter::AreaPiece;

/// The field's distances are corrected up to this many meters, and stay within that.
pub(crate) fn shore_zone(ground: &Ground) -> f32 {
    let [across, along] = ground.def().spacing;
    1.5 * across.max(along) as f32
}

/// The authored ground at a point.
struct Bank {
    height: f32,
    /// The rise over one meter.
    steepness: f64,
    /// The lowest of the samples around its quad. A water that is not above that has no shore here.
    lowest: f32,
}

impl Bank {
    fn at(ground: &Ground, point: [f64; 2]) -> Option<Self> {
        let footing = ground.footing(Side::Authored, point)?;
        let [x, z] = footing.gradient.map(|rise| f64::from(rise.get()));
        let mut around = [0.0; 16];
        ground.read(
            Side::Authored,
            Block::under(&Rect::point(point), ground.axes(), 1),
            &mut around,
        );
        Some(Self {
            height: Some(footing.height.get()).filter(|height| !height.is_nan())?,
            steepness: (x * x + z * z).sqrt().max(1e-9),
            lowest: around.into_iter().fold(f32::INFINITY, f32::min),
        })
    }
}

/// How far each point is outside a piece's area, which is negative inside, and the piece's level there.
fn place_in(piece: &WaterPiece, points: &Points) -> [(f64, f32); GROUP] {
    match &piece.area {
        None => [(f64::NEG_INFINITY, piece.top()); GROUP],
        Some(AreaPiece::Stroke(ends, radius)) => {
            let [squares, shares] = place_along_segment(*ends, points);
            from_fn(|at| (squares[at].sqrt() - radius, piece.level_at(shares[at])))
        }
        Some(AreaPiece::Outline(outline)) => {
            let (mut squares, inside) = ([f64::INFINITY; GROUP], outline.contains(points));
            outline.approach(points, &mut squares);
            from_fn(|at| {
                (squares[at].sqrt() * if inside[at] != 0 { -1.0 } else { 1.0 }, piece.top())
            })
        }
    }
}

/// The shores in one rectangle.
pub(crate) struct Shoreline<'a> {
    ground: &'a Ground,
    surface: WaterSurface<'a>,
    pieces: Vec<&'a WaterPiece>,
}

impl<'a> Shoreline<'a> {
    pub(crate) fn new(water: &'a WaterIndex, ground: &'a Ground, rect: &Rect) -> Self {
        let mut pieces = Vec::new();
        water.near(&rect.padded(shore_zone(ground).into()), |piece| pieces.push(piece));
        Self { ground, surface: water.surface_in(rect), pieces }
    }

    /// Corrects the field's distances at some points, which must all be within the [`shore_zone`].
    pub(crate) fn correct(&self, sites: [([f64; 2], f32); GROUP]) -> [f32; GROUP] {
        let (zone, rect) = (shore_zone(self.ground), Rect::around(sites.map(|(point, _)| point)));
        let points: Points = from_fn(|axis| from_fn(|at| sites[at].0[axis]));
        let banks = sites.map(|(point, _)| Bank::at(self.ground, point));

        let (mut nearest, reach) = ([f64::INFINITY; GROUP], rect.padded(zone.into()));
        for piece in self.pieces.iter().filter(|piece| piece.bounds().touches(&reach)) {
            for ((nearest, bank), (outside, level)) in
                nearest.iter_mut().zip(&banks).zip(place_in(piece, &points))
            {
                if let Some(bank) = bank.as_ref().filter(|bank| bank.lowest < piece.top()) {
                    let uphill = f64::from(bank.height - level) / bank.steepness;
                    // Level ground at the water's own level is dry, but it is no shore.
                    let is_awash = bank.height == level && bank.steepness < 1e-6;
                    *nearest = if is_awash { *nearest } else { nearest.min(outside.max(uphill)) };
                }
            }
        }

        let levels = self.surface.levels(&points, &rect);
        from_fn(|at| {
            let (coarse, Some(bank)) = (sites[at].1.abs(), &banks[at]) else { return sites[at].1 };
            let size =
                (nearest[at].abs() as f32).max(2.0 * coarse - zone).min(coarse.max(zone / 3.0));
            if bank.height < levels[at] { -size } else { size }
        })
    }
}
