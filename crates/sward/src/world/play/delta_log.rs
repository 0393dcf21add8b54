//! Tracks what has changed since the last delta, and how far a world is in the sequence of deltas.

use std::collections::{BTreeMap, BTreeSet};

use crate::Ground;
use crate::base::Hash;
use crate::scatter::CellSet;
use crate::world::Mark;

/// Identifies one record of a delta.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RecordKey {
    Zone(u64),
    KeepOut(u64),
    Water(u64),
    Path(String),
    Row(String),
    /// A tile of paint: the mask's identity, and the tile.
    Paint(u64, [i32; 2]),
    /// The whole history of a group name.
    Group(String),
    /// One part of a play: the group's name, the play's index in its history, and the part.
    GroupPart(String, usize, GroupPart),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GroupPart {
    Planted(u64),
    Felled(u64),
    Mark(Mark),
}

/// The cells that play has removed or brought back, by their layer's cell identity and their chunk.
pub(crate) type TouchedCells = BTreeMap<u64, BTreeMap<[i32; 2], CellSet>>;

/// How far a world is in the sequence of deltas.
#[derive(Clone, Copy, Default)]
pub(crate) struct DeltaPosition {
    /// How many deltas it has made or applied.
    pub(crate) number: u64,
    /// A hash of all those deltas, which tells this sequence from another of the same length.
    pub(crate) chain: u32,
    /// How many of the next delta's wind commands it already has, from a save.
    pub(crate) commands_had: u32,
}

impl DeltaPosition {
    /// Returns the position after a delta, or after the server has loaded a save. `sealed` is the
    /// bytes of either.
    pub(crate) fn after(self, sealed: &[u8]) -> Self {
        let chain =
            Hash::new().word(self.chain.into()).bytes(&sealed[sealed.len() - 8..]).finish() as u32;
        Self { number: self.number.wrapping_add(1), chain, commands_had: 0 }
    }
}

#[derive(Default)]
pub(crate) struct DeltaLog {
    pub(crate) position: DeltaPosition,
    /// The position that the server has if it loaded the same save as this world did. The next
    /// delta may continue from there or from `position`.
    pub(crate) after_load: Option<DeltaPosition>,
    /// The records that have changed since the last delta. It is `None` if the world makes no
    /// deltas.
    pub(crate) unsent: Option<BTreeSet<RecordKey>>,
    /// The cells that have been touched since the last delta, if the world makes deltas.
    pub(crate) unsent_cells: TouchedCells,
    /// The last spot check of the ground, and the stamp of the authored ground that it is for.
    spot_check: Option<(u64, Option<u32>)>,
    /// Whether anything has been painted, removed or planted, or a save or a delta has been
    /// applied.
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
        // The other records do not count, because a host also changes them while it sets up a
        // level.
        self.has_played |= matches!(key, RecordKey::Paint(..) | RecordKey::GroupPart(..));
        self.unsent.as_mut().map(|keys| keys.insert(key));
    }

    /// Records that some cells of a chunk have been removed or brought back.
    pub(crate) fn note_cells(&mut self, identity: u64, key: [i32; 2], cells: &CellSet) {
        self.has_played = true;
        if self.makes_deltas() {
            let touched = self.unsent_cells.entry(identity).or_default().entry(key).or_default();
            *touched = touched.union(cells);
        }
    }

    /// Returns [`Ground::spot_check`], which is computed again only after the authored ground has
    /// changed.
    pub(crate) fn spot_check(&mut self, ground: &Ground) -> Option<u32> {
        let stamp = ground.authored_stamp();
        self.spot_check.take_if(|(checked, _)| *checked != stamp);
        self.spot_check.get_or_insert_with(|| (stamp, ground.spot_check())).1
    }
}
