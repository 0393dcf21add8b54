//! The authored ground, as it is now and as it was last saved.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use sward::Ground;

use super::pointer::Pointer;
use super::tiles::{Block, TileKey, differing};
use crate::Error;
use crate::formats::heightmap::Steps;

/// One version of the ground. A clone shares its memory.
#[derive(Clone)]
pub(crate) struct Heights {
    pub(crate) ground: Ground,
    /// For each sculpted tile, the level's revision when that was last done.
    stamps: Arc<BTreeMap<TileKey, u64>>,
}

impl Heights {
    pub(crate) fn new(ground: Ground) -> Self {
        Self { ground, stamps: Arc::default() }
    }

    pub(crate) fn has_grid_of(&self, other: &Self) -> bool {
        (self.ground.size(), self.ground.def()) == (other.ground.size(), other.ground.def())
    }

    /// The blocks that may differ in another version with the same grid.
    pub(crate) fn changes_from(&self, other: &Self) -> Vec<Block> {
        let all = self.ground.size().and_then(Block::of_size);
        let tiles = differing(&self.stamps, &other.stamps).into_iter();
        tiles.filter_map(|key| Block::of_tile(key).intersection(&all?)).collect()
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.has_grid_of(other) && self.stamps == other.stamps
    }

    /// A hole is a NaN.
    pub(crate) fn read(&self, block: Block) -> Result<Vec<f32>, Error> {
        Ok(self.ground.heights(block.first, block.size())?)
    }

    pub(crate) fn write(&mut self, block: Block, heights: &[f32], stamp: u64) -> Result<(), Error> {
        self.ground.edit().load_heights_and_holes(block.first, block.size()[0], heights)?;
        Arc::make_mut(&mut self.stamps).extend(block.tiles().map(|(key, _)| (key, stamp)));
        Ok(())
    }
}

pub(crate) struct Terrain {
    pub(crate) now: Heights,
    pub(crate) saved: Heights,
    /// The heights that its file can hold, unless it can hold any. The first stroke finds out.
    pub(crate) steps: OnceLock<Option<Steps>>,
    pub(crate) pointer: Option<Pointer>,
}

impl Terrain {
    pub(crate) fn new(ground: Ground) -> Self {
        let now = Heights::new(ground);
        Self { saved: now.clone(), now, steps: OnceLock::new(), pointer: None }
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        !self.now.is_same(&self.saved)
    }
}
