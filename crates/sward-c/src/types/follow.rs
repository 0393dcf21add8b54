//! The follow rule: what happens to an instance when the ground under it is edited.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Anchor, FollowMode, FollowOverrides, Ground, Reason, Transform};

use crate::abi::{Outcome, choice, invalid};

/// What happens to an instance when the ground under it is edited.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardFollowMode {
    /// The mode is not overridden here.
    Inherit = 0,
    /// The instance ignores the edit, and stays where it is.
    Stay = 1,
    /// The instance moves up or down with the ground. It is hidden while it is over a hole, or on a
    /// slope that is steeper than `slope_limit`.
    Follow = 2,
    /// The instance follows the ground, and is also hidden while the ground has moved by more than
    /// `clear_margin`.
    Clear = 3,
    /// The layer is scattered again on the edited ground. This is an error for placed groups and
    /// actors.
    Regrow = 4,
}

/// Overrides for the follow rule, which decides how instances react to edits of the ground. Each
/// value is used only if its `has_` flag is set, so a zeroed struct overrides nothing.
///
/// The world's defaults apply first, then the overrides of the layer, placed group or actor, and
/// last the mesh's.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardFollowOverrides {
    /// What an edit does to an instance. Unless it is overridden somewhere, it is
    /// `SWARD_MODE_FOLLOW`.
    pub mode: MaybeUninit<SwardFollowMode>,
    /// Whether to use `slope_limit`.
    pub has_slope_limit: bool,
    /// Whether to use `align`.
    pub has_align: bool,
    /// Whether to use `max_tilt`.
    pub has_max_tilt: bool,
    /// Whether to use `clear_margin`.
    pub has_clear_margin: bool,
    /// The steepest edited ground that an instance can stand on, in degrees. On steeper ground it
    /// is hidden.
    pub slope_limit: f64,
    /// The limit for `align`, in degrees from vertical. Steeper ground counts as being this steep.
    pub max_tilt: f64,
    /// For `SWARD_MODE_CLEAR`: how far the ground may rise or sink before the instance is hidden,
    /// in meters.
    pub clear_margin: f64,
    /// Whether an instance tilts along with the ground's normal. It keeps its own yaw and lean.
    pub align: bool,
}

impl SwardFollowOverrides {
    pub(crate) const NONE: Self = Self {
        mode: MaybeUninit::new(SwardFollowMode::Inherit),
        has_slope_limit: false,
        has_align: false,
        has_max_tilt: false,
        has_clear_margin: false,
        slope_limit: 0.0,
        max_tilt: 0.0,
        clear_margin: 0.0,
        align: false,
    };

    pub(crate) fn overrides(self) -> Outcome<FollowOverrides> {
        let mut own = FollowOverrides::default();
        own.mode = match choice(self.mode, "follow.mode")? {
            SwardFollowMode::Inherit => None,
            SwardFollowMode::Stay => Some(FollowMode::Stay),
            SwardFollowMode::Follow => Some(FollowMode::Follow),
            SwardFollowMode::Clear => Some(FollowMode::Clear),
            SwardFollowMode::Regrow => Some(FollowMode::Regrow),
        };
        own.slope_limit = self.has_slope_limit.then_some(self.slope_limit);
        own.align = self.has_align.then_some(self.align);
        own.max_tilt = self.has_max_tilt.then_some(self.max_tilt);
        own.clear_margin = self.has_clear_margin.then_some(self.clear_margin);
        Ok(own)
    }
}

/// Why an instance was hidden or restored.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardReason {
    /// There is no reason: the actor is shown, or the event neither hides nor restores anything.
    None = 0,
    /// It was hidden because there is no ground under it.
    Hole = 1,
    /// It was hidden because its ground is steeper than its `slope_limit`.
    Slope = 2,
    /// It was hidden because its ground moved by more than its `clear_margin`.
    Cleared = 3,
    /// It was hidden or restored because its layer was scattered again on the edited ground.
    Regrown = 4,
    /// It was restored because it can stand on its ground again, or because you brought it back.
    Fit = 5,
    /// It was restored because it no longer follows the ground.
    Untracked = 6,
    /// It was hidden because it was removed, as by `sward_world_remove`.
    Removed = 7,
    /// It is shown because it was planted, as by `sward_world_plant`.
    Planted = 8,
    /// It was hidden because it was uprooted, or because another instance was planted with its id.
    Uprooted = 9,
    /// It was hidden because an edit put it in water where its layer does not grow, or raised a water
    /// plant out of its depth.
    Water = 10,
    /// It was hidden because its surface has lost the place where it stood, or restored because the
    /// surface has that place again.
    Surface = 11,
}

impl SwardReason {
    pub(crate) fn of(reason: Option<Reason>) -> Self {
        match reason {
            Some(Reason::Hole) => Self::Hole,
            Some(Reason::Slope) => Self::Slope,
            Some(Reason::Cleared) => Self::Cleared,
            Some(Reason::Regrown) => Self::Regrown,
            Some(Reason::Fit) => Self::Fit,
            Some(Reason::Untracked) => Self::Untracked,
            Some(Reason::Removed) => Self::Removed,
            Some(Reason::Planted) => Self::Planted,
            Some(Reason::Uprooted) => Self::Uprooted,
            Some(Reason::Water) => Self::Water,
            Some(Reason::Surface) => Self::Surface,
            _ => Self::None,
        }
    }
}

/// A definition's two flags that say which ground its instances were placed on.
pub(crate) struct AnchorFlags {
    pub(crate) current: bool,
    pub(crate) unedited: bool,
}

impl AnchorFlags {
    pub(crate) fn anchor(self, ground: &Ground, transforms: &[Transform]) -> Outcome<Anchor> {
        match (self.current, self.unedited) {
            (true, true) => {
                Err(invalid("`is_on_current_ground` and `is_on_unedited_ground` are both set"))
            }
            (true, false) => Ok(Anchor::on_current(ground, transforms)?),
            (false, true) => Ok(Anchor::UNEDITED),
            (false, false) => Ok(Anchor::INFERRED),
        }
    }
}
