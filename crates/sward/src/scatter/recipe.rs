//! All that a worker needs to grow a layer's chunks. It never changes once made.

use std::sync::Arc;

use super::lattice::{ChunkKey, Footprint};
use super::plan::Plan;
use super::zones::ZoneIndex;
use crate::hash::Hash;
use crate::rect::Rect;
use crate::{Ground, Simd};

#[derive(Clone)]
pub(crate) struct Recipe {
    pub(crate) plan: Arc<Plan>,
    pub(crate) ground: Ground,
    pub(crate) zones: ZoneIndex,
    pub(crate) simd: Simd,
}

impl Recipe {
    /// A hash of what can affect one chunk. While it stays the same, so does the chunk.
    pub(crate) fn fingerprint(&self, key: ChunkKey) -> u64 {
        let zones = self.zones.fingerprint(&self.plan.layer.zone, &self.plan.pivot_rect(key));
        Hash::new().word(self.plan.placement_hash).word(zones).finish()
    }

    /// The cells that can have a pivot in a rectangle, if any of it has ground.
    pub(crate) fn cells_in(&self, rect: &Rect) -> Option<Footprint> {
        let rect = self.ground.clip(rect)?;
        Some(Footprint::under(&self.plan.lattice, &rect.padded(self.plan.jitter_reach())))
    }
}
