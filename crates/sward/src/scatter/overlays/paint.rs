//! Paint on masks, and reading a mask with its paint applied.

use super::sparse_grid::{SparseGrid, SparseGrids};
use crate::base::Hash;
use crate::math::{Axis, Block, FRACTION_BITS, Rect};
use crate::rules::{FULL, Mask};

/// The number of texels along one side of a tile of paint.
pub(crate) const TILE: i32 = 16;
pub(crate) const UNPAINTED: u16 = u16::MAX;

#[derive(Clone, PartialEq)]
pub(crate) struct PaintTile {
    hash: u64,
    /// The texels, row by row.
    pub(crate) texels: [u16; (TILE * TILE) as usize],
}

impl PaintTile {
    /// Returns `None` if no texel is painted.
    pub(crate) fn new(texels: [u16; (TILE * TILE) as usize]) -> Option<Self> {
        let hash = texels.iter().fold(Hash::new(), |hash, &texel| hash.word(texel.into())).finish();
        texels.iter().any(|&texel| texel != UNPAINTED).then_some(Self { hash, texels })
    }

    /// The block of texels that a tile covers.
    pub(crate) fn block(key: [i32; 2]) -> Block {
        Block { first: key.map(|at| at * TILE), size: [TILE as usize; 2] }
    }

    /// The keys of the tiles that overlap a block of texels, row by row.
    pub(crate) fn keys_over(block: Block) -> impl Iterator<Item = [i32; 2]> {
        let [columns, rows] = [0, 1].map(|axis| {
            block.first[axis].div_euclid(TILE)..=(block.end(axis) as i32 - 1).div_euclid(TILE)
        });
        rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }

    /// The key of the tile that contains a texel, and the texel's index in that tile.
    #[inline]
    pub(crate) fn place(texel: [i32; 2]) -> ([i32; 2], usize) {
        let [x, z] = texel;
        let index = (z.rem_euclid(TILE) * TILE + x.rem_euclid(TILE)) as usize;
        ([x.div_euclid(TILE), z.div_euclid(TILE)], index)
    }
}

/// Reads a mask, with the paint where there is any.
pub(crate) struct MaskReader<'a> {
    mask: &'a Mask,
    pub(crate) axes: [Axis; 2],
    paint: Option<&'a SparseGrid<PaintTile>>,
    /// A cache of tiles, indexed by whether their column and row are odd.
    tiles: [Option<([i32; 2], Option<&'a PaintTile>)>; 4],
}

impl<'a> MaskReader<'a> {
    pub(crate) fn new(mask: &'a Mask, paint: &'a SparseGrids<PaintTile>) -> Self {
        let axes = [0, 1].map(|axis| Axis::new(mask.origin[axis], mask.spacing[axis]));
        // Hashing the identity takes longer than reading an unpainted mask, so skip it if there is
        // no paint at all.
        let paint = paint.iter().next().and_then(|_| paint.grid(mask.identity()));
        Self { mask, axes, paint, tiles: [None; 4] }
    }

    #[inline]
    pub(crate) fn texel(&mut self, texel: [i32; 2]) -> u16 {
        let Some(paint) = self.paint else { return self.mask.texel(texel) };
        let (key, index) = PaintTile::place(texel);
        let known = &mut self.tiles[(key[0] & 1 | (key[1] & 1) << 1) as usize];
        let (_, tile) = *known
            .insert(known.filter(|known| known.0 == key).unwrap_or_else(|| (key, paint.get(key))));
        let painted = tile.map(|tile| tile.texels[index]).filter(|&value| value != UNPAINTED);
        painted.unwrap_or_else(|| self.mask.texel(texel))
    }

    /// The mask's value at a world position, interpolated bilinearly. It is exactly 0 or 1 where
    /// all four texels are.
    #[inline]
    pub(crate) fn at(&mut self, [x, z]: [f64; 2]) -> f32 {
        let ((column, u), (row, v)) = (self.axes[0].locate(x), self.axes[1].locate(z));
        let between =
            |a: f32, b: f32, bits: i32| a + (b - a) * (bits as f32 / (1 << FRACTION_BITS) as f32);
        let mut along = |row: i32| {
            between(self.texel([column, row]).into(), self.texel([column + 1, row]).into(), u)
        };
        between(along(row), along(row + 1), v) / f32::from(FULL)
    }

    /// The texels that the values in a rectangle depend on, or `None` if it reaches beyond the
    /// world's limits.
    pub(in crate::scatter) fn texels_under(&self, rect: &Rect) -> Option<Block> {
        (rect.intersection(&Rect::WORLD) == Some(*rect)).then(|| Block::under(rect, &self.axes, 0))
    }

    /// Copies a block of texels into `values`, row by row.
    pub(in crate::scatter) fn read(&mut self, block: Block, values: &mut [f32]) {
        let rows = values[..block.area()].chunks_exact_mut(block.size[0]);
        for (values, row) in rows.zip(block.first[1]..) {
            for (value, column) in values.iter_mut().zip(block.first[0]..) {
                *value = self.texel([column, row]).into();
            }
        }
    }

    /// If a rectangle is outside the image and has no paint, returns the value that the mask has
    /// all over it.
    pub(in crate::scatter) fn all_over(&self, rect: &Rect) -> Option<f32> {
        let block = Block::under(&rect.intersection(&Rect::WORLD)?, &self.axes, 0);
        let end = |axis: usize| block.end(axis).min(self.mask.size()[axis].into());
        let is_beyond = |axis: usize| i64::from(block.first[axis].max(0)) >= end(axis);
        let mut is_plain = is_beyond(0) || is_beyond(1);
        self.tiles_in(rect, |_, _| is_plain = false);
        is_plain.then(|| f32::from(self.mask.texel([-1; 2])) / f32::from(FULL))
    }

    fn tiles_in(&self, rect: &Rect, visit: impl FnMut([i32; 2], &'a PaintTile)) {
        let (Some(paint), Some(rect)) = (self.paint, rect.intersection(&Rect::WORLD)) else {
            return;
        };
        let block = Block::under(&rect, &self.axes, 0);
        let corners = [block.first, [0, 1].map(|axis| block.end(axis) as i32 - 1)];
        paint.within(corners.map(|texel| PaintTile::place(texel).0), visit);
    }

    /// A hash of the paint that affects a rectangle.
    pub(crate) fn fingerprint(&self, rect: &Rect) -> u64 {
        let mut sum = 0u64;
        self.tiles_in(rect, |key, tile| {
            sum =
                sum.wrapping_add(Hash::new().numbers(&key.map(f64::from)).word(tile.hash).finish());
        });
        sum
    }
}
