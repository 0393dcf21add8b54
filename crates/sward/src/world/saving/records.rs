//! The top-level layout of a save and of a delta.
//!
//! In this folder, the order of stored fields and the numbers of variants define the format.
//! Changing either needs a new format version.

use std::collections::BTreeMap;

use super::cell_changes::LayerChange;
use super::edits::grid_hash;
use super::groups::GroupChange;
use super::land::LandRecords;
use super::shaping::{Grids, Shaping};
use crate::base::Hash;
use crate::base::stored::{
    Format, Stored, put_short_list, put_varint, stored_fields, take_short_list, take_varint,
    unseal, unseal_with,
};
use crate::ground::EditPatch;
use crate::wind::CommandLog;
use crate::world::{DeltaPosition, EditSheet, GroupHistory};
use crate::{Error, Ground};

pub(crate) const SAVE: Format = Format { mark: *b"SwSv", version: 3, what: "save" };
pub(crate) const DELTA: Format = Format { mark: *b"SwDl", version: 4, what: "delta" };

// These versions end before the `land`, and are otherwise the same.
const SECOND_SAVE: Format = Format { version: 2, ..SAVE };
const THIRD_DELTA: Format = Format { version: 3, ..DELTA };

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
    pub(crate) land: LandRecords,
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
    pub(crate) land: LandRecords,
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
    LevelHash { frame, heights }
}

fn put_land(land: &LandRecords, bytes: &mut Vec<u8>) {
    (!land.is_empty()).put(bytes);
    if !land.is_empty() {
        land.put(bytes);
    }
}

fn take_land(bytes: &mut &[u8]) -> Option<LandRecords> {
    <Option<LandRecords> as Stored>::take(bytes).map(Option::unwrap_or_default)
}

impl Stored for Save {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.position, (self.seconds, self.rules_hash)).put(bytes);
        self.ground.put(bytes);
        self.shaping.put(bytes);
        self.grids.put(bytes);
        self.groups.put(bytes);
        self.wind.put(bytes);
        put_land(&self.land, bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let start = Self::take_until_land(bytes)?;
        Some(Self { land: take_land(bytes)?, ..start })
    }
}

impl Save {
    fn take_until_land(bytes: &mut &[u8]) -> Option<Self> {
        let (position, (seconds, rules_hash)) = Stored::take(bytes)?;
        let (ground, (shaping, grids)) = Stored::take(bytes)?;
        let ((groups, wind), land) = (Stored::take(bytes)?, LandRecords::default());
        Some(Self { position, seconds, rules_hash, ground, shaping, grids, groups, wind, land })
    }

    /// Reads a save of format 2 or later.
    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Error> {
        match SECOND_SAVE.opens(bytes) {
            true => unseal_with(&SECOND_SAVE, bytes, |body| {
                Self::take_until_land(body).filter(Self::is_valid)
            }),
            false => unseal(&SAVE, bytes, Self::is_valid),
        }
    }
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
        put_land(&self.land, bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let start = Self::take_until_land(bytes)?;
        Some(Self { land: take_land(bytes)?, ..start })
    }
}

impl Delta {
    /// Reads a delta of format 3 or later.
    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Error> {
        match THIRD_DELTA.opens(bytes) {
            true => unseal_with(&THIRD_DELTA, bytes, |body| {
                Self::take_until_land(body).filter(Self::is_valid)
            }),
            false => unseal(&DELTA, bytes, Self::is_valid),
        }
    }

    fn take_until_land(bytes: &mut &[u8]) -> Option<Self> {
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
        let land = LandRecords::default();
        Some(Self { number, chain, level, patches, shaping, grids, layers, groups, wind, land })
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
            && self.land.is_valid()
    }
}

impl Delta {
    pub(crate) fn is_valid(&self) -> bool {
        self.shaping.is_valid()
            && self.groups.values().all(GroupChange::is_valid)
            && self.land.is_valid()
    }
}
