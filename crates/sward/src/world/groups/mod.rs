//! How a world manages its placed groups.
//!
//! What stands in a group is the instances that it was added with (its *first instances*), minus
//! those that play has marked as removed or uprooted, plus those that play has planted. A save
//! stores only the play, so the level can be patched underneath it.

pub(crate) mod exchanging;
pub(crate) mod lifecycle;
pub(crate) mod locating;
pub(crate) mod matching;
pub(crate) mod planting;
pub(crate) mod played_rows;
pub(crate) mod row_removals;
pub(crate) mod rows;
pub(crate) mod standing;
pub(crate) mod syncing;
pub(crate) mod unstood;
pub(crate) mod warnings;
