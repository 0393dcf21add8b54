//! All the parts of a draw set, and which of them have news for the renderer.

use std::sync::Arc;

use super::clusters::Cluster;
use super::slots::Slots;
use crate::Tinter;
use crate::base::slab::{Handle, Slab};

/// Names a part, from its `Added` to its `Removed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(pub(super) Handle);

impl PartId {
    /// A small number that no other current part has. Those of removed parts are used again, so it
    /// suits an array of buffers.
    pub fn index(self) -> usize {
        self.0.index as usize
    }
}

/// A square of a quadtree, on a grid of whole numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Square {
    pub(super) corner: [i32; 2],
    /// Its side is `1 << level`.
    pub(super) level: u32,
}

impl Square {
    pub(super) fn around(point: [i32; 2], level: u32) -> Self {
        Self { corner: point.map(|at| at >> level << level), level }
    }

    /// Which of its quarters holds a point that it holds.
    #[inline]
    pub(super) fn quarter_of(self, [x, z]: [i32; 2]) -> usize {
        (x >> (self.level - 1) & 1 | (z >> (self.level - 1) & 1) << 1) as usize
    }

    #[inline]
    pub(super) fn quarter(self, index: usize) -> Self {
        let ([x, z], level, index) = (self.corner, self.level - 1, index as i32);
        Self { corner: [x + ((index & 1) << level), z + (index >> 1 << level)], level }
    }
}

/// The variant of a part that has the instances of all variants, at a last LOD that they share.
pub(super) const ALL_VARIANTS: u32 = u32::MAX;

pub(super) struct StoredPart {
    pub(super) family: Handle,
    /// The leaf of its family's quadtree that it belongs to.
    pub(super) square: Square,
    pub(super) variant: u32,
    pub(super) slots: Slots,
    /// The size of the renderer's buffer, or 0 if the renderer has yet to hear of it.
    pub(super) capacity: usize,
    /// The most instances that it can come to have, if that is known.
    pub(super) most_instances: Option<usize>,
    pub(super) origin: [f64; 3],
    pub(super) lod: Option<u32>,
    pub(super) clusters: Vec<Cluster>,
    /// What the renderer's colors come from. It may be older than its family's.
    pub(super) tinter: Option<Arc<Tinter>>,
    /// Whether it is queued to get its family's tinter.
    pub(super) awaits_tinter: bool,
    is_touched: bool,
}

#[derive(Default)]
pub(super) struct Store {
    pub(super) parts: Slab<StoredPart>,
    /// The parts that have changed since the last report.
    touched: Vec<Handle>,
    /// The parts that the renderer must drop.
    pub(super) removed: Vec<PartId>,
    /// The bytes of instances that the current call has handled, for its budget.
    pub(super) work: usize,
}

impl StoredPart {
    pub(super) fn is_shared(&self) -> bool {
        self.variant == ALL_VARIANTS
    }
}

impl Store {
    pub(super) fn add(&mut self, family: Handle, square: Square, variant: u32) -> Handle {
        let handle = self.parts.insert(StoredPart {
            family,
            square,
            variant,
            slots: Slots::new(),
            capacity: 0,
            most_instances: None,
            origin: [0.0; 3],
            lod: None,
            clusters: Vec::new(),
            tinter: None,
            awaits_tinter: false,
            is_touched: false,
        });
        self.touch(handle);
        handle
    }

    #[inline]
    pub(super) fn get(&self, handle: Handle) -> &StoredPart {
        self.parts.get(handle).expect("a quadtree lists only parts that exist")
    }

    #[inline]
    pub(super) fn get_mut(&mut self, handle: Handle) -> &mut StoredPart {
        self.parts.get_mut(handle).expect("a quadtree lists only parts that exist")
    }

    /// Notes that a part has changed, and returns it.
    #[inline]
    pub(super) fn touch(&mut self, handle: Handle) -> &mut StoredPart {
        if !std::mem::replace(&mut self.get_mut(handle).is_touched, true) {
            self.touched.push(handle);
        }
        self.get_mut(handle)
    }

    pub(super) fn remove(&mut self, handle: Handle) -> Option<Slots> {
        let part = self.parts.remove(handle)?;
        self.removed.extend((part.capacity > 0).then_some(PartId(handle)));
        Some(part.slots)
    }

    pub(super) fn has_news(&self) -> bool {
        !self.touched.is_empty() || !self.removed.is_empty()
    }

    /// The parts that have changed and still exist.
    pub(super) fn take_touched(&mut self) -> Vec<Handle> {
        let mut touched = std::mem::take(&mut self.touched);
        touched
            .retain(|&part| self.parts.get_mut(part).map(|part| part.is_touched = false).is_some());
        touched
    }
}
