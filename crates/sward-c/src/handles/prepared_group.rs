//! A placed group that is ready to be added to a world.

use sward::PreparedGroup;

/// A group of a level that has been checked, sorted and indexed, so that
/// `sward_world_add_prepared` takes almost no time. It belongs to no world and no thread.
pub struct SwardPreparedGroup {
    /// `None` once it has been passed to a world.
    pub(crate) group: Option<PreparedGroup>,
}
