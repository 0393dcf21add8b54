//! The follow rule: what happens to an instance when the ground under it is edited.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Anchor, FollowMode, FollowOverrides, Ground, Reason, Transform};

use crate::abi::{Outcome, choice, invalid};

/// What an edit of its ground does to an instance.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardFollowMode {
    /// Not set here.
    Inherit = 0,
    /// Nothing.
    Stay = 1,
    /// It keeps its height above the ground. It hides over a hole, or on a slope past the limit.
    Follow = 2,
    /// It follows, and also hides where the ground has moved by more than the margin.
    Clear = 3,
    /// For layers only: it is scattered anew on the current ground.
    Regrow = 4,
}

/// The parts of the follow rule that something sets for itself. All zero sets none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardFollowOverrides {
    pub mode: MaybeUninit<SwardFollowMode>,
    pub has_slope_limit: bool,
    pub has_align: bool,
    pub has_max_tilt: bool,
    pub has_clear_margin: bool,
    /// The steepest edited ground that it stands on.
    pub slope_limit: f64,
    /// For `align`, a normal that leans further counts as leaning this much.
    pub max_tilt: f64,
    /// The meters that the ground may rise or sink before it is cleared.
    pub clear_margin: f64,
    /// Whether it turns with the ground's normal.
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

/// Why an instance is hidden, or was restored.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardReason {
    None = 0,
    /// There is no ground under it.
    Hole = 1,
    /// Its ground is steeper than its limit.
    Slope = 2,
    /// Its ground has moved by more than its margin.
    Cleared = 3,
    /// Its layer was scattered anew on the edited ground.
    Regrown = 4,
    /// It may stand again, or was brought back.
    Fit = 5,
    /// It is no longer followed.
    Untracked = 6,
    /// It was removed.
    Removed = 7,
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
            _ => Self::None,
        }
    }
}

/// What a definition says of the ground that its instances were put on.
pub(crate) struct AnchorFlags {
    pub(crate) current: bool,
    pub(crate) unedited: bool,
}

impl AnchorFlags {
    pub(crate) fn anchor(self, ground: &Ground, transforms: &[Transform]) -> Outcome<Anchor> {
        match (self.current, self.unedited) {
            (true, true) => Err(invalid(
                "`is_on_current_ground` and `is_on_unedited_ground` are both set".to_owned(),
            )),
            (true, false) => Ok(Anchor::on_current(ground, transforms)?),
            (false, true) => Ok(Anchor::UNEDITED),
            (false, false) => Ok(Anchor::INFERRED),
        }
    }
}
