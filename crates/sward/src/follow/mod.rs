//! Keeps placed instances and actors on the ground while it is edited.
//!
//! `rule` decides where one instance stands, and scattered layers use it too. The rest applies that
//! rule to many instances within a time budget: `work` takes the changed tiles in order, finds the
//! groups and actors there through a spatial index, and has `update` process one leaf at a time.
//! Nothing here knows about scatter or about a world.

mod actor;
mod anchoring;
mod anchors;
mod api;
mod event_list;
mod events;
mod exchange;
mod group;
mod level_item;
mod revisions;
pub(crate) mod rule;
mod state;
mod task;
mod untracked;
mod update;
mod validate;
mod work;

pub use anchors::anchor::Anchor;
pub(crate) use anchors::base_ground::BaseGround;
pub(crate) use anchors::inference::infer;
pub use api::ticking::FollowStats;
pub use events::{FollowEvent, Owner, Reason};
pub(crate) use exchange::{Anchored, Exchange, Report};
pub use group::def::GroupDef;
pub(crate) use group::owned::IndexedGroup;
pub use group::source::Groups;
pub(crate) use group::source::TransformSource;
pub use group::view::GroupState;
pub use level_item::{FOLLOW_TAG, LevelItem, LevelItemKind};
pub use rule::Followed;
pub use state::{Follow, FollowDef};

// These names are shared by the files of this folder.
use actor::Actor;
use anchors::inference::Clearance;
use group::changed_slots::ChangedSlots;
use group::kd_tree::{Branch, KdTree, LeafPart};
use group::leaf::{LEAF, Leaf};
use group::records::{FullRecord, Record, SideEntry, match_key, slot_in};
use group::tracking::{Flip, Group, GroupStage, OutOfStep, PendingSlots};
use level_item::LevelSource;
use rule::{RuleLimits, Tilt, evaluate, lean, turn_between, turned};
use task::{CurrentTask, Tracked};
use untracked::UntrackedCache;
use update::leaf_updater::{LeafUpdater, is_edited};
