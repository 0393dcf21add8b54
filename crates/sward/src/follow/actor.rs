//! What `Follow` knows about one actor.

use super::{BaseGround, FullRecord, LevelSource, Record, RuleLimits};
use crate::math::FixedRect;
use crate::math::Rect;
use crate::math::point_at;
use crate::{Followed, Ground, Transform};

/// A height within this many meters of the last reported one counts as unchanged, since the host
/// may have rounded it.
const SAME_HEIGHT: f64 = 2e-3;

pub(super) struct Actor {
    pub(super) key: u64,
    pub(super) source: Option<LevelSource>,
    pub(super) limits: RuleLimits,
    pub(super) authored: Transform,
    pub(super) anchor: Option<BaseGround>,
    pub(super) now: Followed,
    /// The ground that `now` stands on, if that ground was loaded.
    pub(super) stands_on: Option<BaseGround>,
}

impl Actor {
    /// Says whether a transform is as `Follow` left it, ignoring its scale and `custom`.
    pub(super) fn is_unchanged(&self, transform: &Transform) -> bool {
        let Transform { scale, custom, .. } = *transform;
        Transform { scale, custom, ..self.now.transform } == *transform
    }

    /// Takes a transform's scale and `custom` if nothing else has changed, and says whether it did.
    pub(super) fn restyle(&mut self, transform: &Transform) -> bool {
        let (Transform { scale, custom, .. }, is_unchanged) =
            (*transform, self.is_unchanged(transform));
        if is_unchanged {
            (self.authored, self.now.transform) =
                (Transform { scale, custom, ..self.authored }, *transform);
        }
        is_unchanged
    }

    /// Handles a host that moves an actor sideways at its last reported height, unaware of the
    /// newest edits. Returns the ground at the new position as the host knew it, if that explains
    /// the height better than the `latest` ground does.
    pub(super) fn ground_meant(
        &self,
        to: &Transform,
        last_tick: &Ground,
        latest: &Ground,
    ) -> Option<BaseGround> {
        let (from, stands_on) = (&self.now.transform, self.stands_on?);
        if (to.position[1] - from.position[1]).abs() > SAME_HEIGHT {
            return None;
        }
        let has_followed = |ground| BaseGround::current(ground, from.on_plane()) == Some(stands_on);
        let known = match has_followed(last_tick) {
            true => BaseGround::current(last_tick, to.on_plane())?,
            false => Some(stands_on).filter(|_| !has_followed(latest))?,
        };
        let step = |base: BaseGround| (base.height() - stands_on.height()).abs();
        (step(known) < step(BaseGround::current(latest, to.on_plane())?)).then_some(known)
    }

    /// Returns what is needed to recognize the actor if it is tracked again. Returns `None` if it
    /// stands as it was authored.
    pub(super) fn side_entry(&self) -> Option<FullRecord> {
        let (authored, left) = (self.authored.pose(), self.now.transform.pose());
        (authored != left || self.anchor.is_some()).then(|| FullRecord {
            record: Record::new(point_at(self.authored.on_plane()), 0),
            mark: Some(left.mark(self.authored.id)),
            authored: Some(authored),
            anchor: self.anchor,
        })
    }

    pub(super) fn area(&self) -> FixedRect {
        FixedRect::around(&Rect::point(self.authored.on_plane()))
    }
}
