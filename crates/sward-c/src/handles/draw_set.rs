//! The handle of a draw set.

use sward::draw::{DrawSet, Part};

use crate::abi::{Outcome, present};
use crate::types::SwardChange;

/// The parts that one renderer draws of a world: which buffers it needs, what to upload to them,
/// and at which level of detail (LOD) to draw them. It keeps its own copy of the instances, so you
/// can sync it as often or as seldom as you like, and several can read one world.
pub struct SwardDrawSet {
    pub(crate) set: DrawSet,
    /// The array that the last call to sync or settle returned.
    pub(crate) changes: Vec<SwardChange>,
}

pub(crate) fn part_of(set: Option<&SwardDrawSet>, part: u32) -> Outcome<Part<'_>> {
    Ok(present(set, "set")?.set.part_at(part as usize).ok_or(sward::Error::StaleId)?)
}

/// `sward.h` allows threads to share it, so it must be `Send` and `Sync`.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<SwardDrawSet>();
};
