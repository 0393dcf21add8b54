//! What has changed since the last delta, and where a world is in a run of them.

use std::collections::BTreeSet;

use super::groups::Mark;
use crate::Ground;
use crate::base::hash::Hash;

/// Names a record of a save or a delta.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Zone(u64),
    KeepOut(u64),
    /// With the identity of a mask or of a layer's cells.
    Paint(u64, [i32; 2]),
    CellSet(u64, [i32; 2]),
    /// All under a placed group's name.
    Group(String),
    /// A part of one of the plays under a name.
    GroupPart(String, usize, GroupPart),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GroupPart {
    Planted(u64),
    Felled(u64),
    Mark(Mark),
}

/// Where a world is in a run of deltas.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// How many it has made or applied.
    pub(super) number: u64,
    /// A hash of all of those.
    pub(super) chain: u32,
    /// How many of the next one's wind commands it has already.
    pub(super) orders_had: u32,
}

impl Progress {
    /// After a delta, or after a save that the world which makes them has loaded.
    pub(super) fn after(self, sealed: &[u8]) -> Self {
        let chain =
            Hash::new().word(self.chain.into()).bytes(&sealed[sealed.len() - 8..]).finish() as u32;
        Self { number: self.number.wrapping_add(1), chain, orders_had: 0 }
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) progress: Progress,
    /// Where a world that makes deltas would be if it had loaded the same save as this one.
    pub(super) after_load: Option<Progress>,
    /// What has changed since the last delta, in a world that makes them.
    pub(super) unsent: Option<BTreeSet<Key>>,
    /// Whether anything has been painted, removed or planted, or a save or a delta taken in.
    pub(super) has_played: bool,
}

impl Ledger {
    pub(super) fn new(makes_deltas: bool, ground: &mut Ground) -> Self {
        let unsent = makes_deltas.then(|| _ = ground.take_unsent()).map(|()| BTreeSet::new());
        Self { unsent, ..Self::default() }
    }

    pub(super) fn makes_deltas(&self) -> bool {
        self.unsent.is_some()
    }

    pub(super) fn note(&mut self, key: Key) {
        // A host adds the others while it sets a level up, too.
        self.has_played |= matches!(key, Key::Paint(..) | Key::CellSet(..) | Key::GroupPart(..));
        self.unsent.as_mut().map(|keys| keys.insert(key));
    }
}
