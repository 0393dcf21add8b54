//! A spatial index of the waters, in pieces.

use std::sync::Arc;

use super::river::{Station, stations};
use super::surface::{NO_WATER, WaterPiece, WaterSurface};
use crate::base::{Hash, SharedMap};
use crate::math::{Rect, flush_to_f32};
use crate::scatter::areas::area_piece::{AreaPiece, Paths};
use crate::scatter::areas::rect_tree::RectTree;
use crate::scatter::areas::tree_query::TreeQuery;
use crate::{Ground, Water, WaterShape};

/// A change takes two steps, since a river may need the ground: [`insert`](Self::insert) or
/// [`remove`](Self::remove), and then [`update`](Self::update).
#[derive(Clone, Default)]
pub(crate) struct WaterIndex {
    pieces: RectTree<WaterPiece>,
    waters: SharedMap<u32, Arc<Water>>,
    /// What each water has in `pieces`.
    indexed: SharedMap<u32, Arc<IndexedWater>>,
    /// The numbers of the waters whose pieces are out of date.
    dirty: Vec<u32>,
    /// The rivers that fill their beds, by number.
    beds: SharedMap<u32, Bed>,
    /// The sum of the waters' hashes.
    revision: u64,
}

struct IndexedWater {
    places: Vec<(Rect, u64)>,
    hash: u64,
}

#[derive(Clone, Copy)]
struct Bed {
    bounds: Rect,
    /// Whether the ground under all of it has been loaded since its path last changed.
    is_measured: bool,
}

/// Splits a valid water into pieces. Returns `None` if that needs ground that is not loaded.
fn pieces_of(
    number: u32,
    water: &Water,
    paths: &Paths,
    ground: &Ground,
) -> Option<Vec<WaterPiece>> {
    let piece = |area: Option<AreaPiece>, levels: [f64; 2]| {
        let hash = match &area {
            Some(AreaPiece::Stroke(ends, radius)) => {
                Hash::new().numbers(ends.as_flattened()).numbers(&[*radius]).numbers(&levels)
            }
            _ => water.shape_hash(),
        };
        WaterPiece { number, hash: hash.finish(), area, levels: levels.map(flush_to_f32) }
    };
    Some(match &water.shape {
        WaterShape::Sea { level } => vec![piece(None, [*level; 2])],
        WaterShape::Lake { area, level } => AreaPiece::all(area, paths)
            .into_iter()
            .map(|one| piece(Some(one), [*level; 2]))
            .collect(),
        WaterShape::River { route, width, levels } => {
            let Some(path) = route.path(&|name| paths.get(name).map(Arc::as_ref)) else {
                return Some(Vec::new());
            };
            let stretch = |[from, to]: &[Station; 2]| {
                let area = AreaPiece::Stroke([from.point, to.point], width / 2.0);
                piece(Some(area), [from.level, to.level])
            };
            let mut all: Vec<_> = stations(path, *width, levels.as_deref(), ground)?
                .array_windows()
                .map(stretch)
                .collect();
            // Two rivers that meet end to end have another surface than one with the same stretches.
            if let Some(last) = all.last_mut() {
                last.hash = Hash::new().word(last.hash).text("mouth").finish();
            }
            all
        }
    })
}

/// Returns a rectangle around a river that fills its bed, or `None` for any other water.
fn bed_bounds(water: &Water, paths: &Paths) -> Option<Rect> {
    let WaterShape::River { route, width, levels: None } = &water.shape else { return None };
    let path = route.path(&|name| paths.get(name).map(Arc::as_ref))?;
    Some(Rect::around(path.line()).padded(*width))
}

/// Whether a valid water's surface can be worked out with the ground that is loaded.
pub(crate) fn has_its_ground(water: &Water, paths: &Paths, ground: &Ground) -> bool {
    bed_bounds(water, paths).is_none() || pieces_of(0, water, paths, ground).is_some()
}

impl WaterIndex {
    /// Adds a valid water. `number` must be unique among the waters.
    pub(crate) fn insert(&mut self, number: u32, water: &Water) {
        self.waters.insert(number, Arc::new(water.clone()));
        self.touch(number);
    }

    pub(crate) fn remove(&mut self, number: u32) {
        self.waters.remove(&number);
        self.touch(number);
    }

    fn touch(&mut self, number: u32) {
        self.beds.remove(&number);
        self.dirty.push(number);
    }

    /// Lists the waters that lie along a shared path, with their numbers.
    pub(crate) fn along(&self, path: &str) -> impl Iterator<Item = (&u32, &Arc<Water>)> {
        self.waters.iter().filter(move |(_, water)| water.path_name() == Some(path))
    }

    /// Has the next update move the waters along a path.
    pub(crate) fn follow_path(&mut self, path: &str) {
        let numbers = Vec::from_iter(self.along(path).map(|(&number, _)| number));
        numbers.into_iter().for_each(|number| self.touch(number));
    }

    /// Has the next update measure the beds in an area again, where the authored ground has changed.
    pub(crate) fn follow_ground(&mut self, area: &Rect) {
        let touched = self.beds.iter().filter(|(_, bed)| bed.bounds.touches(area));
        self.dirty.extend(touched.map(|(&number, _)| number));
    }

    /// Brings the pieces up to date, and returns a rectangle around those that have changed. A river
    /// whose bed has been measured keeps its levels while some of its ground is unloaded.
    pub(crate) fn update(&mut self, paths: &Paths, ground: &Ground) -> Option<Rect> {
        let mut dirty = std::mem::take(&mut self.dirty);
        dirty.sort_unstable();
        dirty.dedup();
        let changed = dirty.into_iter().filter_map(|number| self.update_one(number, paths, ground));
        changed.reduce(|all, one| all.union(&one))
    }

    fn update_one(&mut self, number: u32, paths: &Paths, ground: &Ground) -> Option<Rect> {
        let water = self.waters.get(&number);
        let pieces = water.and_then(|water| pieces_of(number, water, paths, ground));
        if pieces.is_none() && self.beds.contains_key(&number) {
            return None;
        }
        if let Some(bounds) = water.and_then(|water| bed_bounds(water, paths)) {
            self.beds.insert(number, Bed { bounds, is_measured: pieces.is_some() });
        }
        let pieces = pieces.unwrap_or_default();
        let hash = pieces.iter().map(|piece| piece.hash).fold(0, u64::wrapping_add);
        let serial = |piece: &WaterPiece| Hash::new().word(piece.hash).word(number.into()).finish();
        let new = Vec::from_iter(pieces.into_iter().map(|one| (one.bounds(), serial(&one), one)));
        let places = Vec::from_iter(new.iter().map(|&(bounds, serial, _)| (bounds, serial)));
        let old = match new.is_empty() {
            true => self.indexed.remove(&number),
            false => self.indexed.insert(number, Arc::new(IndexedWater { places, hash })),
        };
        let old_hash = old.as_ref().map_or(0, |old| old.hash);
        self.revision = self.revision.wrapping_add(hash).wrapping_sub(old_hash);
        self.pieces.replace(old.as_ref().map_or(&[], |old| &old.places), new)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// A hash of all the pieces.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether a river may pass through a rectangle, but still waits for its ground to be loaded.
    pub(crate) fn lacks_ground_in(&self, rect: &Rect) -> bool {
        self.beds.values().any(|bed| !bed.is_measured && bed.bounds.touches(rect))
    }

    pub(crate) fn water(&self, number: u32) -> Option<&Water> {
        self.waters.get(&number).map(Arc::as_ref)
    }

    /// Calls `visit` for each piece whose bounds touch a rectangle.
    pub(crate) fn near<'a>(&'a self, rect: &Rect, visit: impl FnMut(&'a WaterPiece)) {
        self.pieces.whole().within(&TreeQuery::Touching(*rect), visit);
    }

    /// Returns the surface in a rectangle.
    pub(crate) fn surface_in(&self, rect: &Rect) -> WaterSurface<'_> {
        let mut pieces = Vec::new();
        self.near(rect, |piece| pieces.push(piece));
        WaterSurface::new(pieces, rect)
    }

    /// Returns the level that the surface is at least at everywhere in a rectangle, and the level
    /// that it is nowhere above. Either is [`NO_WATER`] if there is no such water.
    pub(crate) fn level_bounds(&self, rect: &Rect) -> [f32; 2] {
        let [mut sea, mut top] = [NO_WATER; 2];
        self.near(rect, |piece| {
            top = top.max(piece.top());
            sea = if piece.area.is_none() { sea.max(piece.top()) } else { sea };
        });
        [sea, top]
    }

    /// A hash of the pieces in a rectangle. It leaves out those that make nothing wet, because they are not
    /// above the height that `lowest_ground` returns.
    pub(crate) fn fingerprint(&self, rect: &Rect, lowest_ground: impl Fn() -> f32) -> u64 {
        let (mut sum, mut of_strokes, mut has_wet_stroke, mut lowest) = (0u64, 0u64, false, None);
        self.near(rect, |piece| {
            let is_wet = piece.top() > *lowest.get_or_insert_with(&lowest_ground);
            // A dry stretch of a river still counts beside a wet one, since it may be the nearer.
            if let Some(AreaPiece::Stroke(..)) = piece.area {
                (of_strokes, has_wet_stroke) =
                    (of_strokes.wrapping_add(piece.hash), has_wet_stroke | is_wet);
            } else if is_wet {
                sum = sum.wrapping_add(piece.hash);
            }
        });
        sum.wrapping_add(if has_wet_stroke { of_strokes } else { 0 })
    }
}
