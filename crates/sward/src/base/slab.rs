//! A slot map: values are stored behind generational handles, so that a handle to a removed value
//! never finds the value that reuses its slot.

use std::sync::atomic::{AtomicU32, Ordering};

/// A starting generation that is far from all earlier ones, so that an id from one world finds
/// nothing in another.
pub(crate) fn first_generation() -> u32 {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed).wrapping_mul(0x9e37_79b1)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle {
    pub(crate) index: u32,
    generation: u32,
}

pub(crate) struct Slab<T> {
    entries: Vec<(u32, Option<T>)>,
    vacant: Vec<u32>,
    first_generation: u32,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), vacant: Vec::new(), first_generation: first_generation() }
    }
}

impl<T> Slab<T> {
    pub(crate) fn len(&self) -> usize {
        self.entries.len() - self.vacant.len()
    }

    /// One more than the highest index ever used.
    pub(crate) fn end(&self) -> usize {
        self.entries.len()
    }

    /// Reserves memory, so that nothing allocates while there are at most `total` values.
    pub(crate) fn make_room(&mut self, total: usize) {
        self.entries.reserve(total.saturating_sub(self.entries.len()));
        self.vacant.reserve(total.saturating_sub(self.vacant.len()));
    }

    pub(crate) fn insert(&mut self, value: T) -> Handle {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.entries.push((self.first_generation, None));
            self.entries.len() as u32 - 1
        });
        let (generation, entry) = &mut self.entries[index as usize];
        *entry = Some(value);
        Handle { index, generation: *generation }
    }

    pub(crate) fn remove(&mut self, handle: Handle) -> Option<T> {
        self.get(handle)?;
        let (generation, entry) = &mut self.entries[handle.index as usize];
        *generation = generation.wrapping_add(1);
        self.vacant.push(handle.index);
        entry.take()
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<&T> {
        let (generation, entry) = self.entries.get(handle.index as usize)?;
        entry.as_ref().filter(|_| *generation == handle.generation)
    }

    pub(crate) fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        let (generation, entry) = self.entries.get_mut(handle.index as usize)?;
        entry.as_mut().filter(|_| *generation == handle.generation)
    }

    /// The value that is stored at an index, whatever its generation, and its handle.
    pub(crate) fn at(&self, index: usize) -> Option<(Handle, &T)> {
        let (generation, entry) = self.entries.get(index)?;
        Some((Handle { index: index as u32, generation: *generation }, entry.as_ref()?))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (0..self.end()).filter_map(|index| self.at(index))
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().filter_map(|(_, entry)| entry.as_mut())
    }

    pub(crate) fn handles(&self) -> Vec<Handle> {
        self.iter().map(|(handle, _)| handle).collect()
    }
}

impl Handle {
    /// No handle is sorted before this one.
    pub(crate) const LEAST: Self = Self { index: 0, generation: 0 };

    pub(crate) fn to_bits(self, kind: u8) -> u64 {
        u64::from(self.generation ^ (u32::from(kind) << 24)) << 32
            | u64::from(self.index.wrapping_add(1))
    }

    pub(crate) fn from_bits(bits: u64, kind: u8) -> Self {
        let generation = (bits >> 32) as u32 ^ (u32::from(kind) << 24);
        Self { index: (bits as u32).wrapping_sub(1), generation }
    }
}
