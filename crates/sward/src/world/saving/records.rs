//! The top-level layout of a save and of a delta.
//!
//! In this folder, the order of stored fields and the numbers of variants define the format.
//! Changing either needs a new format version.

use std::collections::BTreeMap;

use super::edits::grid_hash;
use super::groups::GroupChange;
use super::shaping::{Grids, Shaping};
use crate::Ground;
use crate::base::Hash;
use crate::base::stored::{Format, stored_fields};
use crate::ground::EditPatch;
use crate::wind::CommandLog;
use crate::world::{DeltaPosition, EditSheet, GroupHistory};

pub(crate) const SAVE: Format = Format { mark: *b"SwSv", version: 2, what: "save" };
pub(crate) const DELTA: Format = Format { mark: *b"SwDl", version: 2, what: "delta" };

pub(crate) struct Save {
    pub(crate) position: DeltaPosition,
    pub(crate) seconds: f64,
    /// A hash of the rules that decide which instances exist.
    pub(crate) rules_hash: u64,
    pub(crate) ground: Vec<EditSheet>,
    pub(crate) shaping: Shaping,
    pub(crate) grids: Grids,
    pub(crate) groups: BTreeMap<String, GroupHistory>,
    pub(crate) wind: Option<Vec<u8>>,
}

pub(crate) struct Delta {
    /// This delta's number in the sequence, counting from 1.
    pub(crate) number: u64,
    /// A hash of all the deltas before it.
    pub(crate) chain: u32,
    pub(crate) level: LevelHash,
    pub(crate) patches: Vec<EditPatch>,
    pub(crate) shaping: Shaping,
    pub(crate) grids: Grids,
    pub(crate) groups: BTreeMap<String, GroupChange>,
    pub(crate) wind: CommandLog,
}

/// Identifies the level that a delta was made for.
#[derive(Clone, Copy)]
pub(crate) struct LevelHash {
    /// A hash of the seed, and of the ground's grid and size.
    pub(crate) frame: u32,
    /// A hash of some of the ground's heights, if those are loaded.
    heights: Option<u32>,
}

stored_fields! {
    DeltaPosition { number, chain, commands_had }
    Save { position, seconds, rules_hash, ground, shaping, grids, groups, wind }
    Delta { number, chain, level, patches, shaping, grids, groups, wind }
    LevelHash { frame, heights }
}

impl LevelHash {
    pub(crate) fn of(seed: u64, ground: &Ground) -> Self {
        let (def, size) = (ground.def(), ground.size().map(|size| size.map(f64::from)));
        let hash = Hash::new().word(seed).word(grid_hash(&def).into()).word(def.surface as u64);
        Self { frame: hash.range(size).finish() as u32, heights: ground.spot_check() }
    }

    pub(crate) fn may_be(self, other: Self) -> bool {
        self.frame == other.frame && self.heights.zip(other.heights).is_none_or(|(a, b)| a == b)
    }
}

// A correct checksum does not prove that Sward wrote the bytes, so the contents are checked too.

impl Save {
    pub(crate) fn is_valid(&self) -> bool {
        self.ground.iter().all(EditSheet::is_valid)
            && self.shaping.is_valid()
            && self.groups.values().all(GroupHistory::is_valid)
    }
}

impl Delta {
    pub(crate) fn is_valid(&self) -> bool {
        self.shaping.is_valid() && self.groups.values().all(GroupChange::is_valid)
    }
}
