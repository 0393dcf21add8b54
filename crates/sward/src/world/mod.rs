//! The world: the object that a host keeps, and ticks once a frame.
//!
//! `state` defines it. It owns the rules, the ground and everything that play has changed (`play`),
//! and hands the streamer and `Follow` what they read. `api` has its public methods, which do their
//! work through `tick`, `colliding`, `search`, `groups` and `saving`.

mod api;
mod colliders;
mod colliding;
mod found;
mod groups;
mod ids;
mod land;
mod placed;
mod play;
mod prepared;
mod riding;
mod runs;
mod saving;
mod search;
mod spending;
mod state;
mod surfaces;
mod tick;
mod validate;

pub use api::removals::Removal;
pub(crate) use api::tints::TintInputs;
pub use colliders::events::{Collider, ColliderEvent, ColliderId};
pub use found::Found;
pub use ids::{KeepOutId, RegionId, ViewerId, WaterId, ZoneId};
pub use placed::{Placed, PlacedGroup};
pub use prepared::PreparedGroup;
pub use saving::snapshot::SaveSnapshot;
pub use saving::summary::{SaveSummary, SavedRemoval};
pub use state::{World, WorldDef};

// These names are shared by the files of this folder.
use colliders::ranges::Colliders;
use colliders::table::{SolidKey, layer_hash};
use groups::exchanging::SyncScope;
use placed::{NAME_IS_TAKEN, followed};
use play::delta_log::{DeltaLog, DeltaPosition, GroupPart, RecordKey, TouchedCells};
use play::group_history::{
    GroupHistory, GroupPlay, LevelInstances, Origin, Planting, PutOn, share_a_place,
};
use play::marks::{Mark, MarkKind, place_of};
use play::named::{NamedRecords, NamedSet};
use play::on_ground::{OnGround, PlacedRun};
use play::owned_group::{
    AddedBy, FirstInstances, HeightFrom, OwnedGroup, StashedGroup, are_numbered,
};
use play::owned_row::{OwnedRow, OwnedRows};
use play::preserved::{EditSheet, MaskGrid, PaintOrigins, Preserved, PreservedEdits, SheetGrid};
use play::shapes::{PlayedShapes, Shape, ShapeCounts, ShapeRecord, ShapeSet};
use play::short_names::{short_name, stands_for};
use runs::{RunKey, RunOwner, RunState, Runs};
use saving::first_format::{FIRST_DELTA, FIRST_SAVE, read_save};
use saving::group_names::name_to_send;
use saving::records::{DELTA, Delta, LevelHash, Save};
use saving::second_format::{SECOND_DELTA, read_second_delta};
use saving::shaping::Grids;
use spending::{GROUND_EDIT, VIEWER_MOVE};
