//! Resamples paint onto a mask whose origin or spacing has changed since it was painted.
//!
//! Saves keep the original paint until play paints that mask again. From then on, the resampled
//! copy replaces the original.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::Check;
use crate::base::stored::stored_fields;
use crate::math::{Axis, Block, FRACTION_BITS, Rect};
use crate::scatter::{PAINT_TILE, PaintTile, SparseGrid, SparseGrids, UNPAINTED};
use crate::world::{MaskGrid, PaintOrigins, RecordKey};
use crate::{Mask, World, limits};

stored_fields! {
    MaskGrid { origin, spacing }
}

impl MaskGrid {
    pub(crate) fn of(mask: &Mask) -> Self {
        Self { origin: mask.origin, spacing: mask.spacing }
    }

    /// Says whether this is a valid grid, and gives this identity to a mask with this name.
    pub(super) fn belongs_to(self, name: &str, identity: u64) -> bool {
        let (mut mask, mut check) = (Mask::blank(name, 0.0), Check::default());
        (mask.origin, mask.spacing) = (self.origin, self.spacing);
        mask.check(&mut check);
        check.finish().is_ok() && mask.identity() == identity
    }

    fn axes(self) -> [Axis; 2] {
        [0, 1].map(|axis| Axis::new(self.origin[axis], self.spacing[axis]))
    }

    fn point(self, texel: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.origin[axis] + texel[axis] * self.spacing[axis])
    }

    /// Lists the tiles of this grid that one tile of another grid can affect.
    fn tiles_under(self, key: [i32; 2], other: Self) -> impl Iterator<Item = [i32; 2]> {
        let side = f64::from(PAINT_TILE);
        let [min, max] =
            [-1.0, side].map(|texels| other.point(key.map(|at| f64::from(at) * side + texels)));
        let rect = Rect { min, max }.intersection(&Rect::WORLD);
        let block = rect.map(|rect| Block::under(&rect, &self.axes(), 0));
        block.into_iter().flat_map(PaintTile::keys_over)
    }
}

/// Computes one tile of a mask's paint by bilinear filtering from paint on another grid.
fn resampled(
    sheet: &SparseGrid<PaintTile>,
    from: MaskGrid,
    mask: &Mask,
    key: [i32; 2],
) -> Option<PaintTile> {
    let (axes, mut last_tile) = (from.axes(), None);
    let mut painted = |texel: [i32; 2]| {
        let (key, index) = PaintTile::place(texel);
        let known = last_tile.filter(|(last, _)| *last == key);
        let (_, tile) = *last_tile.insert(known.unwrap_or_else(|| (key, sheet.get(key))));
        tile.map(|tile| tile.texels[index]).filter(|&value| value != UNPAINTED)
    };
    let block = PaintTile::block(key);
    PaintTile::new(std::array::from_fn(|index| {
        let (texel, whole) = (block.sample(index), 1u64 << FRACTION_BITS);
        let (image, point) = (mask.texel(texel), MaskGrid::of(mask).point(texel.map(f64::from)));
        let [columns, rows] = [0, 1].map(|axis| {
            let (at, share) = axes[axis].locate(point[axis]);
            [(at, whole - share as u64), (at.wrapping_add(1), share as u64)]
        });
        let mut sum = whole * whole / 2;
        for (row, along) in rows {
            for (column, across) in columns {
                sum += along * across * u64::from(painted([column, row]).unwrap_or(image));
            }
        }
        let value = (sum >> (2 * FRACTION_BITS)) as u16;
        if value == image { UNPAINTED } else { value }
    }))
}

/// Erases all paint with an identity, and returns the keys of the tiles that it had.
fn clear(paint: &mut SparseGrids<PaintTile>, identity: u64) -> Vec<[i32; 2]> {
    let keys = paint.grid(identity).map(SparseGrid::keys).unwrap_or_default();
    keys.iter().for_each(|&key| paint.set(identity, "", key, None));
    keys
}

impl World {
    /// Finds paint with a mask's name that can be resampled to it, unless it has paint on its own
    /// grid.
    fn original_for(&self, mask: &Mask) -> Option<u64> {
        let PaintOrigins { grids, originals } = &self.preserved.paint;
        let real = self.overlays.paint.iter().filter(|(identity, sheet)| {
            *sheet.name == mask.name && !originals.contains_key(identity) && !sheet.is_empty()
        });
        let real = Vec::from_iter(real.map(|(identity, _)| identity));
        let fits = |grid: &MaskGrid| {
            (0..2).all(|axis| grid.spacing[axis] <= limits::RESAMPLING * mask.spacing[axis])
        };
        let found = real.iter().find(|identity| grids.get(identity).is_some_and(fits));
        found.copied().filter(|_| !real.contains(&mask.identity()))
    }

    /// Updates the resampled copies. Call it after the masks have changed, or paint has been
    /// loaded.
    pub(crate) fn resample_paint(&mut self) {
        let with_original = |mask: &Mask| Some((mask.identity(), self.original_for(mask)?));
        let wanted = BTreeMap::from_iter(self.rules.masks.iter().filter_map(with_original));
        if wanted == self.preserved.paint.originals {
            return;
        }
        self.drop_resampled_paint();
        let grids = &self.preserved.paint.grids;
        let sources = self.overlays.paint.clone();
        for mask in &self.rules.masks {
            let Some(original) = wanted.get(&mask.identity()) else { continue };
            let (sheet, from) = (sources.grid(*original).expect("it has paint"), grids[original]);
            let keys = sheet.keys().into_iter();
            let keys = keys.flat_map(|key| MaskGrid::of(mask).tiles_under(key, from));
            for key in BTreeSet::from_iter(keys) {
                let tile = resampled(sheet, from, mask, key);
                self.overlays.paint.set(mask.identity(), &mask.name, key, tile);
            }
        }
        self.stream.set_overlays(&self.overlays);
        self.preserved.paint.originals = wanted;
    }

    pub(super) fn drop_resampled_paint(&mut self) {
        for copy in std::mem::take(&mut self.preserved.paint.originals).into_keys() {
            clear(&mut self.overlays.paint, copy);
            self.stream.set_overlays(&self.overlays);
        }
    }

    /// Makes a mask's resampled copy its real paint, and drops the original. Call it before play
    /// paints the mask.
    pub(crate) fn own_paint(&mut self, mask: &Mask) {
        let own = mask.identity();
        self.preserved.paint.grids.insert(own, MaskGrid::of(mask));
        let Some(original) = self.preserved.paint.originals.remove(&own) else { return };
        let gone = clear(&mut self.overlays.paint, original);
        let kept = self.overlays.paint.grid(own).map(SparseGrid::keys).unwrap_or_default();
        for (identity, keys) in [(original, gone), (own, kept)] {
            self.overlays_changed(keys.into_iter().map(|key| RecordKey::Paint(identity, key)));
        }
    }
}
