//! Tracks which edits have changed since a world's last delta.
//!
//! The journal cannot be used for this, because it omits edits that are not visible: those under a
//! hole, and those on ground that is not loaded.

use std::collections::BTreeMap;

use super::{Overlap, SampleEdit};
use crate::math::Block;

/// A tile with more separate changes than this gets one block around them all.
const MOST_BLOCKS: usize = 16;
/// A patch's header takes as many bytes as this many heights.
const HEADER_SAMPLES: usize = 6;

/// For each tile, some blocks that cover the samples whose edits have changed.
#[derive(Default)]
pub(super) struct Unsent(BTreeMap<[i32; 2], Vec<Block>>);

/// Adds a block to those of a tile. It is merged with each one for which a single patch is cheaper
/// than two.
fn add(blocks: &mut Vec<Block>, mut new: Block) {
    let pays = |a: &Block, b: &Block| a.union(b).area() <= a.area() + b.area() + HEADER_SAMPLES;
    while let Some(at) = blocks.iter().position(|old| pays(old, &new)) {
        new = new.union(&blocks.swap_remove(at));
    }
    if blocks.len() == MOST_BLOCKS {
        new = blocks.drain(..).fold(new, |all, old| all.union(&old));
    }
    blocks.push(new);
}

impl Unsent {
    pub(super) fn note(&mut self, block: Block, old: &[SampleEdit], new: &[SampleEdit]) {
        let differs = |(old, new): (&SampleEdit, &SampleEdit)| !old.is_same_as(*new);
        for part in Overlap::to_read(block) {
            let changed = part.change(block.size[0], |_, row| {
                let mut pairs = old[row.clone()].iter().zip(&new[row]);
                Some([pairs.clone().position(differs)?, pairs.rposition(differs)?])
            });
            if let Some(changed) = changed {
                add(self.0.entry(part.tile).or_default(), changed);
            }
        }
    }

    pub(super) fn into_blocks(self) -> Vec<Block> {
        self.0.into_values().flatten().collect()
    }
}
