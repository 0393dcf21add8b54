//! A small spatial index of one chunk's instances, so that a search reads only those near a place.
//!
//! A chunk has 4 by 4 *blocks* of 8 by 8 cells, and its buffer is cut into *runs* of 16 instances.
//! Each run has a bit mask of the blocks that its instances may be in. The kernel lists instances
//! block by block, so most masks have one or two bits. Moving an instance only adds a bit.

use std::ops::Range;

use crate::Instance;
use crate::scatter::{CHUNK, CHUNK_CELLS};

/// The number of instances in a run.
pub(crate) const RUN: usize = 16;

pub(crate) struct BlockMasks([u16; CHUNK_CELLS / RUN]);

/// A set of a buffer's runs. Iterating gives the index of each one's first instance, in order.
#[derive(Clone, Copy)]
pub(crate) struct Runs(u64);

fn block_of(instance: Instance) -> usize {
    instance.cell_index() / 256 * 4 + instance.cell_index() / 8 % 4
}

impl BlockMasks {
    pub(super) const EMPTY: Self = Self([0; _]);

    /// Records the instance that is stored at an index.
    pub(super) fn add(&mut self, index: usize, instance: Instance) {
        self.0[index / RUN] |= 1 << block_of(instance);
    }

    pub(super) fn of(all: &[Instance]) -> Self {
        let mut masks = Self::EMPTY;
        all.iter().enumerate().for_each(|(index, &instance)| masks.add(index, instance));
        masks
    }

    /// Records a range of instances that are in the kernel's order. It reads two in each run.
    pub(super) fn add_sorted(&mut self, all: &[Instance], Range { mut start, end }: Range<usize>) {
        while start < end {
            let next = end.min((start / RUN + 1) * RUN);
            let blocks = (2u32 << block_of(all[next - 1])) - (1 << block_of(all[start]));
            self.0[start / RUN] |= blocks as u16;
            start = next;
        }
    }

    /// Returns the runs that may have an instance between two columns and rows of the chunk, both
    /// included. The corners may lie outside the chunk. `len` is the number of instances.
    #[inline]
    pub(crate) fn runs_in(&self, corners: [[i32; 2]; 2], len: usize) -> Runs {
        let [first, last] = corners.map(|corner| corner.map(|at| at.clamp(0, CHUNK - 1) / 8));
        let in_row = (2u32 << last[0]) - (1 << first[0]);
        let rows = (16u32 << (4 * last[1])) - (1 << (4 * first[1]));
        let blocks = ((in_row * 0x1111) & rows) as u16;
        // Test four masks at a time. The sum carries into the top bit of each that has any other
        // bit, and the product gathers the four top bits.
        const EACH: u64 = 0x0001_0001_0001_0001;
        let fours = self.0.as_chunks::<4>().0[..len.div_ceil(4 * RUN)].iter().rev();
        Runs(fours.fold(0, |runs, four| {
            let word = four.iter().rev().fold(0, |word, &mask| word << 16 | u64::from(mask));
            let common = word & (u64::from(blocks) * EACH);
            let has_any = (((common & (0x7fff * EACH)) + 0x7fff * EACH) | common) >> 15 & EACH;
            runs << 4 | has_any.wrapping_mul(0x1000_2000_4000_8000) >> 60
        }))
    }

    /// Says whether every instance is recorded.
    pub(super) fn cover(&self, all: &[Instance]) -> bool {
        Self::of(all).0.iter().zip(self.0).all(|(needed, mask)| needed & !mask == 0)
    }
}

impl Runs {
    /// Keeps the runs that overlap a range of indices.
    #[inline]
    pub(crate) fn overlapping(self, range: Range<usize>) -> Self {
        if range.is_empty() {
            return Self(0);
        }
        Self(self.0 & u64::MAX << (range.start / RUN) & u64::MAX >> (63 - (range.end - 1) / RUN))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for Runs {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let run = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(run * RUN)
    }
}
