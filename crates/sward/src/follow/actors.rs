//! Single things that follow the ground, and that the game may also move.

use super::area::Area;
use super::index::Member;
use super::scan::Source;
use super::verdict::Limits;
use super::{
    Anchor, Follow, FollowEvent, FollowMode, FollowRule, Followed, Owner, Reason, Transform,
};
use crate::ground::{Footing, Side};
use crate::rect::Rect;
use crate::slab::Handle;
use crate::{Error, Ground};

pub(super) struct Actor {
    pub(super) key: u64,
    pub(super) source: Option<Source>,
    limits: Limits,
    authored: Transform,
    anchor: Option<[f32; 3]>,
    pub(super) now: Followed,
}

impl Actor {
    /// Takes a transform's scale and `custom`, and says so, if the rest is as it was left.
    pub(super) fn restyle(&mut self, transform: &Transform) -> bool {
        let Transform { scale, custom, .. } = *transform;
        let is_as_left = Transform { scale, custom, ..self.now.transform } == *transform;
        if is_as_left {
            (self.authored, self.now.transform) =
                (Transform { scale, custom, ..self.authored }, *transform);
        }
        is_as_left
    }
    pub(super) fn area(&self) -> Area {
        Area::around(&Rect::point(self.authored.on_plane()))
    }
}

impl Limits {
    /// The rule on a ground, or with none where follow is off. `None` if the thing must wait.
    pub(crate) fn apply_on(
        &self,
        ground: Option<&Ground>,
        authored: &Transform,
        anchor: Option<[f32; 3]>,
    ) -> Option<Followed> {
        let Some(ground) = ground.filter(|_| self.mode != FollowMode::Stay) else {
            return Some(Followed { transform: *authored, hidden: None });
        };
        let read = |side| ground.footing(side, authored.on_plane());
        let before = anchor.map(Footing::from_numbers).or_else(|| read(Side::Authored))?;
        Some(self.apply(authored, before, read(Side::Current)?))
    }
}

/// # Actors
///
/// Follow keeps a copy of an actor's transform, and tells of each change in an event.
impl Follow {
    /// Follows an actor, under a key of the host's that no other actor has.
    pub fn track_actor(
        &mut self,
        key: u64,
        transform: Transform,
        rule: &FollowRule,
        anchor: &Anchor,
    ) -> Result<(), Error> {
        self.check_unused(Owner::Actor(key))?;
        rule.validate_for_placing()?;
        anchor.check_with(&[transform])?;
        self.put_actor(key, Some(rule), Some((transform, anchor)));
        Ok(())
    }

    /// Says that the game has put an actor somewhere, from where it follows from now on. On edited
    /// ground that takes [`Anchor::on_current`]. If only its scale or `custom` is new, it keeps its
    /// authored place.
    pub fn move_actor(
        &mut self,
        key: u64,
        transform: Transform,
        anchor: &Anchor,
    ) -> Result<(), Error> {
        let handle = self.handle(Owner::Actor(key))?;
        anchor.check_with(&[transform])?;
        if !self.actors.get_mut(handle).is_some_and(|actor| actor.restyle(&transform)) {
            self.put_actor(key, None, Some((transform, anchor)));
        }
        Ok(())
    }

    /// Where an actor stands as of the last tick, if it is tracked.
    pub fn actor(&self, key: u64) -> Option<Followed> {
        Some(self.actors.get(self.handle(Owner::Actor(key)).ok()?)?.now)
    }

    /// Restores an actor if it is hidden, and leaves it where it stands.
    pub fn untrack_actor(&mut self, key: u64) -> Result<(), Error> {
        let owner = Owner::Actor(key);
        let handle = self.handles.remove(&owner).ok_or(Error::StaleId)?;
        let actor = self.actors.remove(handle).ok_or(Error::StaleId)?;
        self.index.remove(Member::Actor(handle), &actor.area());

        if actor.now.hidden.is_some() {
            let (transform, reason) = (actor.now.transform, Reason::Untracked);
            self.untold.push(FollowEvent::Restored { owner, slot: 0, transform, reason });
        }
        self.forget(owner, actor.source);
        Ok(())
    }

    /// Gives an actor a valid rule, a valid place, or both, as a new one needs.
    pub(super) fn put_actor(
        &mut self,
        key: u64,
        rule: Option<&FollowRule>,
        place: Option<(Transform, &Anchor)>,
    ) -> Option<&mut Actor> {
        let handle = match self.handle(Owner::Actor(key)) {
            Ok(handle) => handle,
            Err(_) => {
                let (limits, authored) = (Limits::of(rule?), place?.0);
                let now = Followed { transform: authored, hidden: None };
                let actor = Actor { key, source: None, limits, authored, anchor: None, now };
                *self.handles.entry(Owner::Actor(key)).or_insert(self.actors.insert(actor))
            }
        };
        self.ask_for(Member::Actor(handle));
        let actor = self.actors.get_mut(handle)?;
        actor.limits = rule.map_or(actor.limits, Limits::of);
        if let Some((transform, anchor)) = place {
            self.index.remove(Member::Actor(handle), &actor.area());
            (actor.authored, actor.now.transform) = (transform, transform);
            actor.anchor = anchor.footing(&transform);
            self.index.insert(Member::Actor(handle), &actor.area());
        }
        Some(actor)
    }

    pub(super) fn visit_actor(&mut self, handle: Handle, area: &Area) {
        let Some(actor) = self.actors.get_mut(handle).filter(|a| area.holds(a.area().min)) else {
            return;
        };
        let ground = self.reader.as_ref().map(|reader| &reader.ground);
        let Some(now) = actor.limits.apply_on(ground, &actor.authored, actor.anchor) else {
            return;
        };
        let was = std::mem::replace(&mut actor.now, now);
        let (owner, slot, transform) = (Owner::Actor(actor.key), 0, now.transform);
        self.log.events.extend(match (was.hidden, now.hidden) {
            (None, Some(reason)) => {
                Some(FollowEvent::Hidden { owner, slot, transform: was.transform, reason })
            }
            (Some(_), None) => {
                Some(FollowEvent::Restored { owner, slot, transform, reason: Reason::Fit })
            }
            (None, None) if was.transform.pose() != transform.pose() => {
                Some(FollowEvent::Moved { owner, slot, transform })
            }
            _ => None,
        });
    }
}
