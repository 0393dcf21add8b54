//! Tracks which edits have changed since a world's last delta.
//!
//! The journal cannot be used for this, because it omits edits that are not visible: those under a
//! hole, and those on ground that is not loaded.

use std::collections::BTreeMap;

use super::{Overlap, SampleEdit};
use crate::math::Block;

/// For each tile, a block around the samples whose edits have changed.
#[derive(Default)]
pub(super) struct Unsent(pub(super) BTreeMap<[i32; 2], Block>);

impl Unsent {
    pub(super) fn note(&mut self, block: Block, old: &[SampleEdit], new: &[SampleEdit]) {
        let differs = |(old, new): (&SampleEdit, &SampleEdit)| !old.is_same_as(*new);
        for part in Overlap::to_read(block) {
            let changed = part.change(block.size[0], |_, row| {
                let mut pairs = old[row.clone()].iter().zip(&new[row]);
                Some([pairs.clone().position(differs)?, pairs.rposition(differs)?])
            });
            if let Some(changed) = changed {
                let known = self.0.entry(part.tile).or_insert(changed);
                *known = known.union(&changed);
            }
        }
    }
}
