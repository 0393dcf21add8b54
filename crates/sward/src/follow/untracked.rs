//! Remembers how untracked groups and actors were authored, so that tracking them again does not
//! apply an edit twice.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::FullRecord;
use crate::Owner;

/// Most keys are never tracked again, so the oldest are forgotten beyond this many keys or
/// instances. Their anchors are then inferred.
const MOST_KEYS: usize = 4096;
const MOST_INSTANCES: usize = 1 << 18;

/// The displaced records of groups and actors, as they were when they were untracked.
#[derive(Default)]
pub(super) struct UntrackedCache {
    /// The key is a serial number, so the oldest comes first.
    all: BTreeMap<u64, (Owner, Vec<FullRecord>)>,
    serials: FxHashMap<Owner, u64>,
    instances: usize,
}

impl UntrackedCache {
    pub(super) fn add(&mut self, owner: Owner, entries: Vec<FullRecord>) {
        if entries.is_empty() {
            return;
        }
        self.take(owner);
        while let Some((_, &(oldest, _))) = self.all.first_key_value()
            && (self.all.len() >= MOST_KEYS || self.instances > MOST_INSTANCES)
        {
            self.take(oldest);
        }
        let serial = self.all.last_key_value().map_or(0, |(serial, _)| serial + 1);
        self.instances += entries.len();
        self.serials.insert(owner, serial);
        self.all.insert(serial, (owner, entries));
    }

    pub(super) fn get(&self, owner: Owner) -> &[FullRecord] {
        self.serials.get(&owner).map_or(&[], |serial| &self.all[serial].1)
    }

    pub(super) fn take(&mut self, owner: Owner) -> Vec<FullRecord> {
        let left = self.serials.remove(&owner).and_then(|serial| self.all.remove(&serial));
        let entries = left.map_or(Vec::new(), |(_, entries)| entries);
        self.instances -= entries.len();
        entries
    }
}
