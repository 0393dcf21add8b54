//! A command to the wind, as data that can wait for its time or be sent to a peer.

use std::sync::Arc;

use super::{Bender, Blast, Micros, WindSource, check_direction};
use crate::WindProfile;
use crate::base::Check;
use crate::rules::keys::SHARE;

/// The name of the mesh that a command is for, or `None` for the whole forest.
type MeshOrForest = Option<Arc<str>>;

#[derive(Clone)]
pub(super) enum Command {
    Strength(MeshOrForest, f64),
    Direction(MeshOrForest, [f64; 2]),
    Preroll,
    HandBack(Arc<str>),
    Profile(Arc<str>, Arc<WindProfile>),
    Source(u64, Option<WindSource>),
    Blast(Blast),
    Bender(u64, Option<Bender>),
}

impl Command {
    pub(super) fn check(&self, check: &mut Check) {
        match self {
            Self::Strength(_, strength) => _ = check.numbers("strength", &[*strength], SHARE),
            Self::Direction(_, direction) => check_direction(direction, check),
            Self::Profile(_, profile) => profile.check("", check),
            Self::Source(_, Some(source)) => source.check(check),
            Self::Blast(blast) => blast.check(check),
            Self::Bender(_, Some(bender)) => bender.check(check),
            Self::Preroll | Self::HandBack(_) | Self::Source(_, None) | Self::Bender(_, None) => {}
        }
    }

    /// Whether the command changes a track. Tracks can only take commands in the order of their
    /// times.
    pub(super) fn steers(&self) -> bool {
        !matches!(self, Self::Source(..) | Self::Blast(_) | Self::Bender(..))
    }

    pub(super) fn replaces(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Strength(a, _), Self::Strength(b, _))
            | (Self::Direction(a, _), Self::Direction(b, _)) => a == b,
            (Self::Source(a, Some(_)), Self::Source(b, Some(_)))
            | (Self::Bender(a, Some(_)), Self::Bender(b, Some(_))) => a == b,
            _ => false,
        }
    }
}

/// Valid commands, in the order that they were given.
#[derive(Clone, Default)]
pub(crate) struct CommandLog(pub(super) Vec<(Micros, Command)>);

impl CommandLog {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
