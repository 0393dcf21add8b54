//! The settings for how an instance reacts to edits of the ground under it.

use super::keys::{ANGLE, KeyStruct, keys, words};
use crate::base::check::Check;
use crate::base::hash::Hash;
use crate::{Error, limits};

/// What happens to an instance when the ground under it is edited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FollowMode {
    /// It stays where it is.
    Stay,
    /// It keeps its height above the ground. It is hidden over a hole, or on a slope past the limit.
    #[default]
    Follow,
    /// It follows, and is also hidden where the ground has moved by more than the margin.
    Clear,
    /// It is scattered again on the current ground. Only a layer can have this mode.
    Regrow,
}

words!(FollowMode { Stay = "stay", Follow = "follow", Clear = "clear", Regrow = "regrow" });

/// Declares each key twice: with its default in [`FollowRule`], and as an option in [`FollowOverrides`].
macro_rules! follow_keys {
    ($($(#[doc = $doc:literal])+ $key:ident: $type:ty = $default:expr $(=> $($rule:ident $args:tt).+)?,)+) => {
        keys! {
            /// How an instance follows the ground. [`Rules::follow`](crate::Rules::follow) has the
            /// project's defaults, and the `for_` functions apply the overrides to them.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct FollowRule: Default as "[follow]" {
                $($(#[doc = $doc])+ pub $key: $type = $default $(=> $($rule $args).+)?,)+
            }
        }

        keys! {
            /// The fields of a [`FollowRule`] that a layer, a mesh, a group or an actor sets for
            /// itself. A field that is `None` is inherited. The default sets none.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct FollowOverrides: Default as "a `follow` (such as { mode = \"clear\" })" {
                $($(#[doc = $doc])+ pub $key: Option<$type> $(=> $($rule $args).+)?,)+
            }
        }

        impl FollowRule {
            /// Returns this rule with the fields that `overrides` sets replaced.
            #[must_use]
            pub fn with(&self, overrides: &FollowOverrides) -> Self {
                Self { $($key: overrides.$key.unwrap_or(self.$key),)+ }
            }
        }
    };
}

follow_keys! {
    /// What an edit of the ground does to an instance on it. It can stay where it is, follow the
    /// ground, be cleared where the ground has moved, or regrow on the new ground.
    mode: FollowMode = FollowMode::Follow,
    /// The steepest edited ground that an instance can stand on, in degrees. On a steeper slope it
    /// is hidden.
    slope_limit: f64 = 90.0 => degrees(ANGLE),
    /// Whether an instance turns with the ground's normal. It keeps its own yaw and lean.
    align: bool = false,
    /// With `align`, a normal that leans more than this many degrees counts as leaning this much.
    max_tilt: f64 = 90.0 => degrees(ANGLE),
    /// In the clear mode, the meters that the ground may rise or sink before an instance is hidden.
    clear_margin: f64 = 0.25 => meters([0.0, 2.0 * limits::HEIGHT]).slider(0.0, 5.0),
}

impl FollowRule {
    /// Checks a rule for something that is not scattered.
    pub(crate) fn validate_for_placing(&self) -> Result<(), Error> {
        let mut check = Check::default();
        self.check_keys("follow.", &mut check);
        self.check_not_regrow(&mut check);
        check.finish()
    }

    pub(crate) fn check_not_regrow(&self, check: &mut Check) {
        if self.mode == FollowMode::Regrow {
            let cause = "its `mode` comes out as \"regrow\", which is for layers only";
            check.error(
                "follow.mode",
                format!(
                    "{cause}; the mode of its mesh counts first, then its own, then the default"
                ),
            );
        }
    }

    pub(crate) fn hash(&self, hash: Hash) -> Hash {
        let Self { mode, slope_limit, align, max_tilt, clear_margin } = *self;
        hash.word(mode as u64).word(align.into()).numbers(&[slope_limit, max_tilt, clear_margin])
    }
}
