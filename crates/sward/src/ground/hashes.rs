//! Hashes of authored heights, with which saves and deltas recognize the ground that they were made
//! on.

use super::{Ground, Side, is_missing};
use crate::base::Hash;
use crate::math::Block;

/// Each step of a hash waits for the step before, so the CPU can compute this many hashes in about
/// the time of one.
const TOGETHER: usize = 6;

fn word(height: f32) -> u64 {
    if height.is_nan() { 1 << 32 } else { height.to_bits().into() }
}

/// Hashes each of the lists.
fn hash_together(lists: [&[f32]; TOGETHER]) -> [Hash; TOGETHER] {
    let shortest = lists.iter().map(|list| list.len()).min().unwrap_or(0);
    let (starts, mut hashes) = (lists.map(|list| &list[..shortest]), [Hash::new(); TOGETHER]);
    for at in 0..shortest {
        for (hash, start) in hashes.iter_mut().zip(&starts) {
            *hash = hash.word(word(start[at]));
        }
    }
    for (hash, list) in hashes.iter_mut().zip(lists) {
        *hash = list[shortest..].iter().copied().map(word).fold(*hash, Hash::word);
    }
    hashes
}

impl Ground {
    /// A hash of the authored heights in each block, or `None` for a block that is not all loaded.
    /// The blocks must lie on the ground.
    pub(super) fn authored_hashes(&self, blocks: &[Block]) -> Vec<Option<u32>> {
        let mut hashes = vec![None; blocks.len()];
        let loaded = (0..blocks.len()).filter(|&index| self.tiles.is_loaded(blocks[index]));
        let mut lists = [const { Vec::new() }; TOGETHER];
        for indices in Vec::from_iter(loaded).chunks(TOGETHER) {
            for (at, list) in lists.iter_mut().enumerate() {
                let block = indices.get(at).map_or(Block::default(), |&index| blocks[index]);
                list.resize(block.area(), 0.0);
                self.tiles.read(Side::Authored, block, list);
            }
            let found = hash_together(lists.each_ref().map(Vec::as_slice));
            for (&index, hash) in indices.iter().zip(found) {
                hashes[index] = Some(hash.finish() as u32);
            }
        }
        hashes
    }

    /// A hash of 16 by 16 authored heights spread over the ground, or `None` unless those are
    /// loaded. It tells most grounds apart.
    pub(crate) fn spot_check(&self) -> Option<u32> {
        const SPOTS: u32 = 16;
        let mut quads = self.tiles.quads(Side::Authored);
        let size = self.size.unwrap_or([1; 2]);
        let hash = (0..SPOTS * SPOTS).try_fold(Hash::new(), |hash, spot| {
            let [column, row] = [(spot % SPOTS, size[0]), (spot / SPOTS, size[1])]
                .map(|(step, samples)| (step * (samples - 1) / (SPOTS - 1)) as i32);
            let height = Some(quads.get(column, row)[0][0]).filter(|&h| !is_missing(h))?;
            Some(hash.word(height.to_bits().into()))
        });
        hash.map(|hash| hash.finish() as u32)
    }
}
