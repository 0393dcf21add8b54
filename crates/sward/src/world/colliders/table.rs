//! The colliders that exist, each with a count of the viewers that have it in range.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::events::{Collider, ColliderEvent, ColliderId};
use crate::Solid;
use crate::base::{Handle, Hash, Slab};
use crate::tick::EventLog;

/// Identifies a solid by its instance's id, and a hash of its layer's key. It is one number so that
/// comparing two does not branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SolidKey(u128);

impl SolidKey {
    pub(crate) fn new(instance: u64, layer_hash: u64) -> Self {
        Self(u128::from(layer_hash) << 64 | u128::from(instance))
    }
}

pub(crate) fn layer_hash(layer: &str) -> u64 {
    Hash::new().text(layer).finish()
}

pub(crate) struct SharedCollider {
    pub(crate) collider: Collider,
    key: SolidKey,
    pub(crate) viewers: u32,
}

#[derive(Default)]
pub(crate) struct ColliderTable {
    /// A viewer's handle to a collider that has been [evicted](Self::evict) finds nothing here.
    pub(crate) all: Slab<SharedCollider>,
    /// This is a tree because growing a hash map would stall a tick.
    by_key: BTreeMap<SolidKey, Handle>,
    last_id: u64,
    /// The layer of the newest collider, whose text the next one can usually share.
    last_layer: Arc<str>,
    pub(crate) log: EventLog<ColliderEvent>,
}

impl ColliderTable {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Collider> {
        self.all.iter().map(|(_, shared)| &shared.collider)
    }

    /// Adds a viewer's reference to a solid's collider, which it creates if there is none.
    pub(super) fn add_ref(&mut self, key: SolidKey, layer: &str, solid: &Solid) -> Handle {
        let handle = *self.by_key.entry(key).or_insert_with(|| {
            if *self.last_layer != *layer {
                self.last_layer = layer.into();
            }
            self.last_id += 1;
            let (id, layer) = (ColliderId(self.last_id), self.last_layer.clone());
            let collider = Collider { id, layer, instance: key.0 as u64, solid: *solid };
            self.log.events.push(ColliderEvent::Entered(collider.clone()));
            self.all.insert(SharedCollider { collider, key, viewers: 0 })
        });
        self.all.get_mut(handle).into_iter().for_each(|shared| shared.viewers += 1);
        self.set_solid(handle, solid);
        handle
    }

    pub(super) fn set_solid(&mut self, handle: Handle, solid: &Solid) {
        if let Some(SharedCollider { collider, .. }) = self.all.get_mut(handle)
            && collider.solid != *solid
        {
            collider.solid = *solid;
            self.log.events.push(ColliderEvent::Moved(collider.clone()));
        }
    }

    pub(super) fn drop_ref(&mut self, handle: Handle) {
        let Some(shared) = self.all.get_mut(handle) else { return };
        shared.viewers -= 1;
        if shared.viewers == 0 {
            let key = shared.key;
            self.evict(key);
        }
    }

    /// Removes a solid's collider, if it has one, however many viewers have it in range.
    pub(crate) fn evict(&mut self, key: SolidKey) {
        let shared = self.by_key.remove(&key).and_then(|handle| self.all.remove(handle));
        self.log.events.extend(shared.map(|shared| ColliderEvent::Left(shared.collider.id)));
    }
}
