//! Reads a field under one chunk.

use std::sync::Arc;

use super::cache::{FieldAccess, FieldCache};
use super::making::Land;
use super::spec::{FieldLayout, FieldSpec};
use super::tile::{FieldTile, NO_VALUES, joined, whole_patches};
use crate::ground::Side;
use crate::math::{Block, Probes, Rect};

/// Under a chunk that spans more tiles than this, only those under its cells are made.
const MOST_TILES: usize = 16;

pub(crate) struct FieldReader<'a> {
    access: &'a mut FieldAccess,
    cache: &'a FieldCache,
    land: Land<'a>,
    layout: FieldLayout,
    /// The samples that the chunk's pivots lie between, widened to whole patches along X.
    pub(crate) block: Block,
    /// The tiles that were used last, by whether their column and row are odd.
    recent: [Option<([i32; 2], Arc<FieldTile>)>; 4],
}

impl<'a> FieldReader<'a> {
    /// Returns `None` if the pivots are all off the ground.
    pub(crate) fn new(
        access: &'a mut FieldAccess,
        cache: &'a FieldCache,
        land: Land<'a>,
        (spec, side): (FieldSpec, Side),
        pivots: &Rect,
    ) -> Option<Self> {
        let pivots = land.ground.clip(pivots)?.intersection(&Rect::WORLD)?;
        let layout = FieldLayout::new(spec, side, land.ground);
        let mut block = layout.clip(Block::under(&pivots, land.ground.axes(), 0));
        let wide = whole_patches(block);
        (block.first[0], block.size[0]) = (wide.first[0], wide.size[0]);
        (block.area() > 0).then(|| Self {
            access,
            cache,
            land,
            layout,
            block,
            recent: Default::default(),
        })
    }

    /// What one step of a stored value stands for.
    pub(crate) fn unit(&self) -> f32 {
        self.layout.unit() as f32
    }

    /// A tile that is given up on reads as zero. Its chunk is then not used.
    #[inline(always)]
    fn tile(&mut self, key: [i32; 2]) -> &FieldTile {
        let recent = &mut self.recent[(key[0] & 1 | (key[1] & 1) << 1) as usize];
        if recent.as_ref().is_none_or(|(known, _)| *known != key) {
            let tile = self.access.tile(self.cache, self.land, &self.layout, key);
            *recent = Some((key, tile.unwrap_or_else(|| Arc::new(FieldTile::Even(0)))));
        }
        recent.as_ref().map_or(&FieldTile::Even(0), |(_, tile)| tile)
    }

    /// Lists the tiles under the block, each with its part of it.
    fn parts(&self) -> impl ExactSizeIterator<Item = ([i32; 2], Block)> + use<> {
        let (layout, block) = (self.layout, self.block);
        let [first, last] = [block.first, [0, 1].map(|axis| block.end(axis) as i32 - 1)]
            .map(|at| layout.key_of(at));
        let keys =
            Block { first, size: [0, 1].map(|axis| last[axis].abs_diff(first[axis]) as usize + 1) };
        let part = move |key| (key, layout.block(key).intersection(&block));
        (0..keys.area()).map(move |index| part(keys.sample(index)))
    }

    /// Bounds on the values under the chunk, if they are cheap to find.
    pub(crate) fn range(&mut self) -> Option<[f32; 2]> {
        let parts = Some(self.parts()).filter(|parts| parts.len() <= MOST_TILES)?;
        let [low, high] =
            parts.map(|(key, part)| self.tile(key).range_in(part)).fold(NO_VALUES, joined);
        // This allows for the rounding of an interpolated value.
        let slack = if low < high { 0.1 } else { 0.0 };
        Some([f32::from(low) - slack, f32::from(high) + slack].map(|stored| stored * self.unit()))
    }

    /// Copies the stored values of the block, row by row.
    #[inline(always)]
    pub(crate) fn read(&mut self, values: &mut [f32]) {
        let block = self.block;
        for (key, part) in self.parts() {
            let ([left, top], tile) =
                ([0, 1].map(|i| (part.first[i] - block.first[i]) as usize), self.tile(key));
            tile.read(part, &mut values[top * block.size[0] + left..], block.size[0]);
        }
    }

    /// Fetches the stored values at the corners of some probes. A probe outside the block keeps
    /// arbitrary ones.
    pub(crate) fn fetch(&mut self, probes: &mut Probes, count: usize) {
        let (layout, Block { first, size }) = (self.layout, self.block);
        for at in 0..count {
            let sample @ [column, row] = [probes.quads[0][at], probes.quads[1][at]];
            if (0..2).any(|axis| {
                sample[axis].wrapping_sub(first[axis]) as u32 as usize >= size[axis] - 1
            }) {
                continue;
            }
            let key = layout.key_of(sample);
            let [near, far] = match key == layout.key_of([column + 1, row + 1]) {
                true => self.tile(key).quad(sample),
                false => self.quad_between_tiles(sample),
            };
            (probes.near[at], probes.far[at]) = (near.map(f32::from), far.map(f32::from));
        }
    }

    #[cold]
    fn quad_between_tiles(&mut self, [column, row]: [i32; 2]) -> [[i16; 2]; 2] {
        let mut get = |sample| self.tile(self.layout.key_of(sample)).get(sample);
        [row, row + 1].map(|row| [get([column, row]), get([column + 1, row])])
    }
}
