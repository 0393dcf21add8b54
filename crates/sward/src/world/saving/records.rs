//! The top-level layout of a save and of a delta.
//!
//! In this folder, the order of stored fields and the numbers of variants define the format.
//! Changing either needs a new format version.

use std::collections::BTreeMap;

use super::cell_changes::LayerChange;
use super::edits::grid_hash;
use super::groups::GroupChange;
use super::shaping::{Grids, Shaping};
use crate::Ground;
use crate::base::Hash;
use crate::base::stored::{
    Format, Stored, put_short_list, put_varint, stored_fields, take_short_list, take_varint,
};
use crate::ground::EditPatch;
use crate::wind::CommandLog;
use crate::world::{DeltaPosition, EditSheet, GroupHistory};

pub(crate) const SAVE: Format = Format { mark: *b"SwSv", version: 2, what: "save" };
pub(crate) const DELTA: Format = Format { mark: *b"SwDl", version: 3, what: "delta" };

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
    /// The layers' removals. Formats 1 and 2 have those in `shaping` instead.
    pub(crate) layers: Vec<LayerChange>,
    /// A key may be the short form of a group's name.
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
    LevelHash { frame, heights }
}

/// Most deltas are tiny, so each part that a delta does not use takes one byte.
impl Stored for Delta {
    fn put(&self, bytes: &mut Vec<u8>) {
        put_varint(self.number, bytes);
        (self.chain, self.level).put(bytes);
        put_short_list(&self.patches, bytes);
        (!self.shaping.is_empty()).put(bytes);
        if !self.shaping.is_empty() {
            self.shaping.put(bytes);
            self.grids.put(bytes);
        }
        put_short_list(&self.layers, bytes);
        put_varint(self.groups.len() as u64, bytes);
        for (name, change) in &self.groups {
            put_short_list(name.as_bytes(), bytes);
            change.put(bytes);
        }
        (!self.wind.is_empty()).put(bytes);
        if !self.wind.is_empty() {
            self.wind.put(bytes);
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (number, (chain, level)) = (take_varint(bytes)?, Stored::take(bytes)?);
        let patches = take_short_list(bytes)?;
        let (shaping, grids) =
            <Option<(Shaping, Grids)> as Stored>::take(bytes)?.unwrap_or_default();
        let layers = take_short_list(bytes)?;
        let groups = (0..take_varint(bytes)?).map(|_| {
            Some((String::from_utf8(take_short_list(bytes)?).ok()?, GroupChange::take(bytes)?))
        });
        let groups = groups.collect::<Option<_>>()?;
        let wind = <Option<CommandLog> as Stored>::take(bytes)?.unwrap_or_default();
        Some(Self { number, chain, level, patches, shaping, grids, layers, groups, wind })
    }
}

impl LevelHash {
    /// `heights` is the ground's [spot check](Ground::spot_check).
    pub(crate) fn of(seed: u64, ground: &Ground, heights: Option<u32>) -> Self {
        let (def, size) = (ground.def(), ground.size().map(|size| size.map(f64::from)));
        let hash = Hash::new().word(seed).word(grid_hash(&def).into()).word(def.surface as u64);
        Self { frame: hash.range(size).finish() as u32, heights }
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
