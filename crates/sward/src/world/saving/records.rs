//! A save and a delta, as the records that they are made of.
//!
//! In this folder, the order of stored fields and the numbers of variants are the format: a change
//! of either needs a new version.

use std::collections::BTreeMap;

use super::edits::{EditSheet, grid_hash};
use super::groups::GroupChange;
use super::shaping::{Grids, Shaping};
use crate::Ground;
use crate::base::hash::Hash;
use crate::base::stored::{Format, stored_fields};
use crate::ground::EditPatch;
use crate::wind::CommandLog;
use crate::world::groups::Dossier;
use crate::world::ledger::Progress;

pub(super) const SAVE: Format = Format { mark: *b"SwSv", version: 2, what: "save" };
pub(super) const DELTA: Format = Format { mark: *b"SwDl", version: 2, what: "delta" };

pub(super) struct Save {
    pub(super) progress: Progress,
    pub(super) seconds: f64,
    /// Of the layers' rules.
    pub(super) rules_hash: u64,
    pub(super) ground: Vec<EditSheet>,
    pub(super) shaping: Shaping,
    pub(super) grids: Grids,
    pub(super) groups: BTreeMap<String, Dossier>,
    pub(super) wind: Option<Vec<u8>>,
}

pub(super) struct Delta {
    /// Its own number, and the chain before it.
    pub(super) number: u64,
    pub(super) chain: u32,
    pub(super) level: Level,
    pub(super) patches: Vec<EditPatch>,
    pub(super) shaping: Shaping,
    pub(super) grids: Grids,
    pub(super) groups: BTreeMap<String, GroupChange>,
    pub(super) wind: CommandLog,
}

/// What tells the level that a delta is for from another.
#[derive(Clone, Copy)]
pub(super) struct Level {
    /// A hash of the seed, and of the ground's grid and size.
    pub(super) frame: u32,
    /// A hash of some of the ground's heights, if those are loaded.
    heights: Option<u32>,
}

stored_fields! {
    Progress { number, chain, orders_had }
    Save { progress, seconds, rules_hash, ground, shaping, grids, groups, wind }
    Delta { number, chain, level, patches, shaping, grids, groups, wind }
    Level { frame, heights }
}

impl Level {
    pub(super) fn of(seed: u64, ground: &Ground) -> Self {
        let (def, size) = (ground.def(), ground.size().map(|size| size.map(f64::from)));
        let hash = Hash::new().word(seed).word(grid_hash(&def).into()).word(def.surface as u64);
        Self { frame: hash.range(size).finish() as u32, heights: ground.spot_check() }
    }

    pub(super) fn may_be(self, other: Self) -> bool {
        self.frame == other.frame && self.heights.zip(other.heights).is_none_or(|(a, b)| a == b)
    }
}

// A right hash does not prove that Sward wrote them.

impl Save {
    pub(super) fn is_valid(&self) -> bool {
        self.ground.iter().all(EditSheet::is_valid)
            && self.shaping.is_valid()
            && self.groups.values().all(Dossier::is_valid)
    }
}

impl Delta {
    pub(super) fn is_valid(&self) -> bool {
        self.shaping.is_valid() && self.groups.values().all(GroupChange::is_valid)
    }
}
