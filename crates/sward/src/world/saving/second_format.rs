//! Reads deltas of format 2. They have all the removed cells of each changed chunk, as a save does,
//! and whole names.

use std::collections::BTreeMap;

use super::groups::GroupChange;
use super::records::{Delta, LevelHash};
use super::shaping::{Grids, Shaping};
use crate::Error;
use crate::base::stored::{self, Format, Stored};
use crate::ground::EditPatch;

pub(crate) const SECOND_DELTA: Format = Format { mark: *b"SwDl", version: 2, what: "delta" };

fn take_delta(bytes: &mut &[u8]) -> Option<Delta> {
    Some(Delta {
        number: u64::take(bytes)?,
        chain: u32::take(bytes)?,
        level: LevelHash::take(bytes)?,
        patches: Vec::<EditPatch>::take(bytes)?,
        shaping: Shaping::take(bytes)?,
        grids: Grids::take(bytes)?,
        layers: Vec::new(),
        groups: BTreeMap::<String, GroupChange>::take(bytes)?,
        wind: Stored::take(bytes)?,
        land: Default::default(),
    })
}

pub(crate) fn read_second_delta(bytes: &[u8]) -> Result<Delta, Error> {
    stored::unseal_with(&SECOND_DELTA, bytes, |body| take_delta(body).filter(Delta::is_valid))
}
