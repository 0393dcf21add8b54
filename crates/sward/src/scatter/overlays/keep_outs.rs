//! A spatial index of keep-outs, so that a cell is only tested against those near it.

use std::sync::Arc;

use crate::base::{Hash, SharedMap};
use crate::math::{GROUP, Lanes, Points, Rect, vectorized};
use crate::rules::KeepOut;
use crate::scatter::Plan;
use crate::scatter::areas::area_piece::{AreaPiece, Paths};
use crate::scatter::areas::rect_tree::RectTree;
use crate::scatter::areas::tree_query::TreeQuery;

struct KeepOutEntry {
    piece: AreaPiece,
    keep_out: Arc<KeepOut>,
    hash: u64,
}

#[derive(Clone, Default)]
pub(crate) struct KeepOuts {
    pieces: RectTree<KeepOutEntry>,
    /// The keep-outs that lie along a shared path, by their numbers.
    along_paths: SharedMap<u32, Arc<KeepOut>>,
    whole_count: usize,
}

/// Splits a valid keep-out into pieces, each with its bounds including the feather, and a serial
/// number.
fn pieces(number: u32, keep_out: &Arc<KeepOut>, paths: &Paths) -> Vec<(Rect, u64, KeepOutEntry)> {
    let entry = |piece: AreaPiece| {
        // Each segment has its own hash, so that moving one end of a long road does not regrow the
        // other end.
        let hash = match piece {
            AreaPiece::Outline(_) => keep_out.shape_hash(),
            AreaPiece::Stroke(ends, radius) => {
                keep_out.edge_hash().numbers(ends.as_flattened()).numbers(&[radius])
            }
        };
        let (bounds, hash) = (piece.bounds().padded(keep_out.feather), hash.finish());
        let serial = Hash::new().word(hash).word(number.into()).finish();
        (bounds, serial, KeepOutEntry { piece, keep_out: keep_out.clone(), hash })
    };
    AreaPiece::all(&keep_out.area, paths).into_iter().map(entry).collect()
}

fn places(number: u32, keep_out: &Arc<KeepOut>, paths: &Paths) -> Vec<(Rect, u64)> {
    pieces(number, keep_out, paths)
        .into_iter()
        .map(|(bounds, serial, _)| (bounds, serial))
        .collect()
}

impl KeepOuts {
    /// Adds a keep-out. `number` must be unique among the keep-outs.
    pub(crate) fn insert(&mut self, number: u32, keep_out: &KeepOut, paths: &Paths) {
        let keep_out = Arc::new(keep_out.clone());
        self.pieces.replace(&[], pieces(number, &keep_out, paths));
        self.whole_count += usize::from(keep_out.whole);
        if keep_out.area.path_name().is_some() {
            self.along_paths.insert(number, keep_out);
        }
    }

    pub(crate) fn remove(&mut self, number: u32, keep_out: &KeepOut, paths: &Paths) {
        self.pieces.replace(&places(number, &Arc::new(keep_out.clone()), paths), Vec::new());
        self.whole_count -= usize::from(keep_out.whole);
        self.along_paths.remove(&number);
    }

    /// Lists the keep-outs that lie along a shared path, with their numbers.
    pub(crate) fn along(&self, path: &str) -> impl Iterator<Item = (&u32, &Arc<KeepOut>)> {
        self.along_paths.iter().filter(move |(_, one)| one.area.path_name() == Some(path))
    }

    /// Moves the keep-outs along a path that differs between two sets of paths. Returns a rectangle
    /// around what has changed.
    pub(super) fn follow_path(&mut self, path: &str, old: &Paths, new: &Paths) -> Option<Rect> {
        let along = Vec::from_iter(self.along(path).map(|(&number, one)| (number, one.clone())));
        let moved = along.iter().filter_map(|(number, keep_out)| {
            self.pieces.replace(&places(*number, keep_out, old), pieces(*number, keep_out, new))
        });
        moved.reduce(|all, one| all.union(&one))
    }

    /// Calls `visit` for each piece that applies to a layer and can affect its pivots in a rectangle,
    /// with its keep-out and its hash.
    pub(crate) fn near<'a>(
        &'a self,
        plan: &Plan,
        rect: &Rect,
        mut visit: impl FnMut(&'a AreaPiece, &'a KeepOut, u64),
    ) {
        let crowns = if self.whole_count > 0 { rect.padded(plan.crown_reach) } else { *rect };
        self.pieces.whole().within(&TreeQuery::Touching(crowns), |entry| {
            let KeepOutEntry { piece, keep_out, hash } = entry;
            let is_near = || piece.bounds().padded(keep_out.feather).touches(rect);
            if keep_out.holds_for(&plan.layer)
                && (self.whole_count == 0 || keep_out.whole || is_near())
            {
                visit(piece, keep_out, *hash);
            }
        });
    }

    /// Lowers each value to how far its point is through the feather of a keep-out, which is 0 or less
    /// inside one. The points lie in the rectangle, and `crowns` says how far each one's crown extends.
    #[inline(always)]
    pub(crate) fn approach<L: Lanes>(
        &self,
        lanes: L,
        plan: &Plan,
        (points, rect): (&Points, &Rect),
        crowns: impl Fn() -> [f64; GROUP],
        values: &mut [f32; GROUP],
    ) {
        let mut known = None;
        self.near(plan, rect, |piece, keep_out, _| {
            let crowns =
                if keep_out.whole { known.get_or_insert_with(&crowns) } else { &[0.0; GROUP] };
            vectorized!(lanes, {
                let per_meter = 1.0 / keep_out.feather.max(1e-12);
                for ((value, gap), crown) in values.iter_mut().zip(piece.gaps(points)).zip(crowns) {
                    let through = ((gap - crown) * per_meter) as f32;
                    *value = if through < *value { through } else { *value };
                }
            });
        });
    }

    /// A hash of the pieces that [`near`](Self::near) visits, or zero if there are none.
    pub(crate) fn fingerprint(&self, plan: &Plan, rect: &Rect) -> u64 {
        let mut sum = 0u64;
        self.near(plan, rect, |_, _, hash| sum = sum.wrapping_add(hash));
        sum
    }
}
