//! Applies the follow rule to one transform, for hosts that do their own bookkeeping.

use super::Reason;
use super::verdict::Limits;
use crate::ground::Footing;
use crate::{FollowRule, GroundSample, Transform};

/// Where something stands by the follow rule.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Followed {
    /// On the current ground even if it is hidden, or as authored if there is none.
    pub transform: Transform,
    /// Why it is hidden, if it is.
    pub hidden: Option<Reason>,
}

impl FollowRule {
    /// The rule itself: where something stands that was authored on the ground `before`, now that
    /// the ground under its pivot is `now`. [`FollowMode::Regrow`] counts as `Follow` here.
    ///
    /// ```
    /// use sward::{FollowRule, Ground, Transform};
    ///
    /// let mut ground = Ground::flat(Default::default(), 10.0)?;
    /// let (tree, before) = (Transform::new(0, [0.0, 9.75, 0.0]), ground.sample([0.0, 0.0]));
    /// ground.edit().raise([0.0, 0.0], 8.0, 2.0)?;
    /// let followed = FollowRule::default().apply(&tree, before, ground.sample([0.0, 0.0]));
    /// assert_eq!((followed.transform.position[1], followed.hidden), (11.75, None));
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn apply(
        &self,
        authored: &Transform,
        before: Option<GroundSample>,
        now: Option<GroundSample>,
    ) -> Followed {
        Limits::of(self).apply(authored, Footing::of(before), Footing::of(now))
    }
}
