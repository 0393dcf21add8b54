//! What has changed since the last delta, and where a world is in a run of them.

use std::collections::BTreeSet;

use super::marks::Mark;
use crate::Ground;
use crate::base::hash::Hash;

/// Names a record of a save or a delta.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RecordKey {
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
pub(crate) enum GroupPart {
    Planted(u64),
    Felled(u64),
    Mark(Mark),
}

/// Where a world is in a run of deltas.
#[derive(Clone, Copy, Default)]
pub(crate) struct DeltaPosition {
    /// How many it has made or applied.
    pub(crate) number: u64,
    /// A hash of all of those.
    pub(crate) chain: u32,
    /// How many of the next one's wind commands it has already.
    pub(crate) commands_had: u32,
}

impl DeltaPosition {
    /// After a delta, or after a save that the world which makes them has loaded.
    pub(crate) fn after(self, sealed: &[u8]) -> Self {
        let chain =
            Hash::new().word(self.chain.into()).bytes(&sealed[sealed.len() - 8..]).finish() as u32;
        Self { number: self.number.wrapping_add(1), chain, commands_had: 0 }
    }
}

#[derive(Default)]
pub(crate) struct DeltaLog {
    pub(crate) position: DeltaPosition,
    /// Where a world that makes deltas would be if it had loaded the same save as this one.
    pub(crate) after_load: Option<DeltaPosition>,
    /// What has changed since the last delta, in a world that makes them.
    pub(crate) unsent: Option<BTreeSet<RecordKey>>,
    /// Whether anything has been painted, removed or planted, or a save or a delta taken in.
    pub(crate) has_played: bool,
}

impl DeltaLog {
    pub(crate) fn new(makes_deltas: bool, ground: &mut Ground) -> Self {
        let unsent = makes_deltas.then(|| _ = ground.take_unsent()).map(|()| BTreeSet::new());
        Self { unsent, ..Self::default() }
    }

    pub(crate) fn makes_deltas(&self) -> bool {
        self.unsent.is_some()
    }

    pub(crate) fn note(&mut self, key: RecordKey) {
        // A host adds the others while it sets a level up, too.
        self.has_played |=
            matches!(key, RecordKey::Paint(..) | RecordKey::CellSet(..) | RecordKey::GroupPart(..));
        self.unsent.as_mut().map(|keys| keys.insert(key));
    }
}
