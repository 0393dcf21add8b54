//! The set of a group's slots that have been written, from which the dirty ranges come.

use std::ops::Range;

/// A bit for each slot, and a summary bit for each 64 slots, so that a few among millions are found
/// quickly.
#[derive(Default)]
pub(crate) struct ChangedSlots {
    words: Vec<u64>,
    summary: Vec<u64>,
}

fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

fn used_words(summary: &[u64]) -> impl Iterator<Item = usize> {
    let used = summary.iter().enumerate().filter(|&(_, &word)| word != 0);
    used.flat_map(|(at, &word)| set_bits(word).map(move |bit| 64 * at + bit))
}

impl ChangedSlots {
    pub(crate) fn none(slots: usize) -> Self {
        Self { words: vec![0; slots.div_ceil(64)], summary: vec![0; slots.div_ceil(64 * 64)] }
    }

    pub(crate) fn all(slots: usize) -> Self {
        let ones = |bits: usize| {
            let word = |at: usize| u64::MAX >> (64 * (at + 1)).saturating_sub(bits);
            (0..bits.div_ceil(64)).map(word).collect()
        };
        Self { words: ones(slots), summary: ones(slots.div_ceil(64)) }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, slot: usize) {
        let word = &mut self.words[slot / 64];
        if std::mem::replace(word, *word | 1 << (slot % 64)) == 0 {
            self.summary[slot / (64 * 64)] |= 1 << (slot / 64 % 64);
        }
    }

    /// Makes room for one more slot, which is the last.
    pub(super) fn push_slot(&mut self, slot: usize) {
        self.words.resize(self.words.len().max(slot / 64 + 1), 0);
        self.summary.resize(self.words.len().div_ceil(64), 0);
    }

    pub(super) fn remove(&mut self, slot: usize) {
        self.words[slot / 64] &= !(1 << (slot % 64));
    }

    /// Adds the other set's slots that are below `slots`.
    pub(crate) fn add_all(&mut self, other: &Self, slots: usize) {
        let own = other.ranges(0).flatten().take_while(|&slot| slot < slots);
        own.for_each(|slot| self.add(slot));
    }

    /// Lists the blocks of 64 slots that contain a changed one.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = usize> {
        used_words(&self.summary)
    }

    pub(crate) fn clear(&mut self) {
        used_words(&self.summary).for_each(|at| self.words[at] = 0);
        self.summary.fill(0);
    }

    /// Lists the dirty ranges in ascending order. Two ranges with at most `gap` slots between them
    /// are merged.
    pub(crate) fn ranges(&self, gap: usize) -> impl Iterator<Item = Range<usize>> {
        let in_word = |at: usize| set_bits(self.words[at]).map(move |bit| 64 * at + bit);
        let mut slots = used_words(&self.summary).flat_map(in_word).peekable();
        std::iter::from_fn(move || {
            let mut range = slots.next().map(|first| first..first + 1)?;
            while let Some(slot) = slots.next_if(|slot| slot - range.end <= gap) {
                range.end = slot + 1;
            }
            Some(range)
        })
    }
}
