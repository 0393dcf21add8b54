//! A mask that is being painted.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use sward::Mask;

use super::pointer::Pointer;
use super::tiles::{Block, TILE, TileKey};
use crate::formats::gray_png::GrayImage;

/// A mask holds its values as whole numbers up to this.
const FULL: f64 = 65_534.0;

type Tile = [u16; (TILE * TILE) as usize];

/// The texels of each tile that is not as the mask was loaded. A clone shares their memory.
pub(crate) type PaintedTiles = BTreeMap<TileKey, Arc<Tile>>;

fn texel_of(value: f64) -> u16 {
    (value * FULL + 0.5) as u16
}

/// The texel that an image's level reads as.
fn texel_of_level(level: u16, white: u16) -> u16 {
    texel_of((f32::from(level) / f32::from(white)).into())
}

/// For each texel, a 16-bit level that reads as it. Every texel has one.
static LEVELS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut levels = vec![0; FULL as usize + 1];
    (0..=u16::MAX).for_each(|level| levels[usize::from(texel_of_level(level, u16::MAX))] = level);
    levels
});

#[derive(Clone)]
pub(crate) struct Canvas {
    /// The mask as it was loaded, or created. Tiles are counted on its grid.
    pub(crate) base: Mask,
    /// The level of white in the image that it is saved as. Paint has only the values that this holds.
    white: u16,
    /// Whether its image is stretched over the ground, and so cannot grow.
    pub(crate) is_stretched: bool,
    pub(crate) tiles: PaintedTiles,
    pub(crate) saved: PaintedTiles,
    pub(crate) pointer: Option<Pointer>,
}

impl Canvas {
    /// `has_8_bits` says that its file is a gray PNG of that depth.
    pub(crate) fn new(base: Mask, has_8_bits: bool, is_stretched: bool) -> Self {
        let (tiles, saved, pointer) = Default::default();
        let mut canvas = Self { base, white: u8::MAX.into(), is_stretched, tiles, saved, pointer };
        // An image that grows is filled with the value from outside it.
        let outside = canvas.base.outside;
        if !has_8_bits || !(is_stretched || canvas.nearest(outside) == texel_of(outside)) {
            canvas.white = u16::MAX;
        }
        canvas
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.tiles != self.saved
    }

    pub(crate) fn value(texel: u16) -> f64 {
        f64::from(texel) / FULL
    }

    /// The nearest texel that its image can hold.
    pub(crate) fn nearest(&self, value: f64) -> u16 {
        match self.white {
            u16::MAX => texel_of(value),
            white => texel_of_level((value * f64::from(white)).round() as u16, white),
        }
    }

    /// A tile's texels in some version of the paint.
    pub(crate) fn tile(&self, tiles: &PaintedTiles, key: TileKey) -> Arc<Tile> {
        tiles.get(&key).cloned().unwrap_or_else(|| {
            let mut texels = Block::of_tile(key).points().map(|at| self.base.texel_value(at));
            Arc::new(std::array::from_fn(|_| texel_of(texels.next().unwrap_or_default().into())))
        })
    }

    pub(crate) fn set_tile(&mut self, key: TileKey, texels: Arc<Tile>) {
        match texels == self.tile(&PaintedTiles::new(), key) {
            true => self.tiles.remove(&key),
            false => self.tiles.insert(key, texels),
        };
    }

    /// The highest value of the painted or loaded texels around `[x0, z0, x1, z1]`.
    pub(crate) fn highest_in(&self, rect: [f64; 4]) -> Option<f64> {
        let block = Block::around(rect, self.base.origin, self.base.spacing);
        let highest =
            block.intersection(&self.rough_bounds()?)?.tiles().filter_map(|(key, part)| {
                let texels = self.tile(&self.tiles, key);
                part.points().map(|at| texels[Block::of_tile(key).index(at)]).max()
            });
        highest.max().map(Self::value)
    }

    /// Covers the loaded image and every painted tile.
    pub(crate) fn rough_bounds(&self) -> Option<Block> {
        let tiles = self.tiles.keys().map(|&key| Block::of_tile(key));
        tiles.chain(Block::of_size(self.base.size())).reduce(Block::union)
    }

    /// The texels that the image must have: those that it was loaded with, and all painted ones.
    pub(crate) fn bounds(&self, tiles: &PaintedTiles) -> Block {
        let outside = texel_of(self.base.outside);
        let painted = tiles.iter().flat_map(|(&key, texels)| {
            let all = Block::of_tile(key).points().zip(&**texels);
            all.filter(|&(_, &texel)| texel != outside).map(|(at, _)| Block { first: at, last: at })
        });
        let bounds = painted.chain(Block::of_size(self.base.size())).reduce(Block::union);
        let Block { first, last } = bounds.unwrap_or(Block { first: [0; 2], last: [0; 2] });
        Block { first, last: [0, 1].map(|axis| last[axis].max(first[axis] + 1)) }
    }

    /// The world position of a texel.
    pub(crate) fn position(&self, texel: [i32; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.base.origin[axis] + f64::from(texel[axis]) * self.base.spacing[axis])
    }

    /// The image of some version of the paint, and the world position of its first texel.
    pub(crate) fn image(&self, tiles: &PaintedTiles) -> (GrayImage, [f64; 2]) {
        let (bounds, white) = (self.bounds(tiles), self.white);
        let level = |texel: u16| match white {
            u16::MAX => LEVELS[usize::from(texel)],
            _ => (Self::value(texel) * f64::from(white)).round() as u16,
        };
        let mut levels = vec![0; bounds.index(bounds.last) + 1];
        for (key, part) in bounds.tiles() {
            let (texels, tile) = (self.tile(tiles, key), Block::of_tile(key));
            part.points().for_each(|at| levels[bounds.index(at)] = level(texels[tile.index(at)]));
        }
        (GrayImage { size: bounds.size(), white, levels }, self.position(bounds.first))
    }

    /// The mask as it will load once it is saved.
    pub(crate) fn mask(&self) -> Mask {
        if self.tiles.is_empty() && self.saved.is_empty() && self.pointer.is_none() {
            return self.base.clone();
        }
        let (GrayImage { size, white, levels }, origin) = self.image(&self.tiles);
        let values =
            Vec::from_iter(levels.iter().map(|&level| f32::from(level) / f32::from(white)));
        let mask = Mask::from_values(&self.base.name, size[0], &values);
        let mut mask = mask.expect("painting keeps the image within the limits");
        (mask.origin, mask.spacing, mask.outside) = (origin, self.base.spacing, self.base.outside);
        mask
    }
}

#[test]
fn every_texel_has_a_16_bit_level_that_reads_as_it() {
    for texel in 0..u16::MAX {
        let level = f32::from(LEVELS[usize::from(texel)]) / f32::from(u16::MAX);
        let read = Mask::from_values("", 1, &[level]).unwrap().texel_value([0, 0]);
        assert_eq!(texel_of(read.into()), texel);
    }
}
