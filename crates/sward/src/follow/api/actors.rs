//! The calls for actors: single objects that follow the ground, and that the game may also move.

use crate::base::Handle;
use crate::follow::{Actor, BaseGround, RuleLimits, Tracked, infer, match_key};
use crate::math::FixedRect;
use crate::{Anchor, Error, Follow, FollowEvent, FollowRule, Followed, Owner, Reason, Transform};

/// # Actors
///
/// An actor is a single object, such as a crate. `Follow` keeps a copy of its transform, and
/// reports each change in an event.
impl Follow {
    /// Starts to follow an actor. `key` is your own number for it, which no other actor may have.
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
        let anchor = self.anchor_for(Some(Owner::Actor(key)), &[transform], anchor, rule.mode)?;
        self.put_actor(key, Some(rule), Some((transform, &anchor)));
        Ok(())
    }

    /// Reports that the game has moved an actor. It follows the ground from its new position. If
    /// [`Anchor::INFERRED`] is ambiguous, the actor counts as put on the current ground. If only
    /// its scale or `custom` has changed, it keeps its authored position.
    ///
    /// If you move an actor at the height that was last reported to you, it still follows the edits
    /// that no tick has applied to it yet.
    pub fn move_actor(
        &mut self,
        key: u64,
        transform: Transform,
        anchor: &Anchor,
    ) -> Result<(), Error> {
        let handle = self.handle(Owner::Actor(key))?;
        anchor.check_with(&[transform])?;
        if !self.actors.get_mut(handle).is_some_and(|actor| actor.restyle(&transform)) {
            let anchor = self.anchor_of_move(handle, transform, anchor)?;
            self.put_actor(key, None, Some((transform, &anchor)));
        }
        Ok(())
    }

    fn anchor_of_move(
        &self,
        actor: Handle,
        to: Transform,
        given: &Anchor,
    ) -> Result<Anchor, Error> {
        let (latest, actor) = (self.latest_ground(), self.actors.get(actor));
        let (Some(latest), Some(link), Some(actor)) = (latest, &self.link, actor) else {
            return Ok(given.or_unedited());
        };
        let current = Anchor::on_current(&latest, &[to]);
        if *given != Anchor::INFERRED && current.as_ref() != Ok(given) {
            return Ok(given.clone());
        }
        match actor.ground_meant(&to, &link.ground, &latest) {
            Some(base) => Ok(Anchor::listing([(to, base)])),
            None if *given == Anchor::INFERRED => infer(&latest, &[to]).or(current),
            None => current,
        }
    }

    /// Returns where a tracked actor was put, and on which ground. Save this, or send it to a
    /// client that joins late.
    pub fn authored_actor(&self, key: u64) -> Option<(Transform, Anchor)> {
        let actor = self.actors.get(self.handle(Owner::Actor(key)).ok()?)?;
        Some((actor.authored, Anchor::listing(actor.anchor.map(|base| (actor.authored, base)))))
    }

    /// Returns where a tracked actor stands as of the last tick.
    pub fn actor(&self, key: u64) -> Option<Followed> {
        Some(self.actors.get(self.handle(Owner::Actor(key)).ok()?)?.now)
    }

    /// Stops following an actor, and leaves it where it stands. A hidden actor is restored. If you
    /// track the same key again at that position, the actor gets its authored position back.
    pub fn untrack_actor(&mut self, key: u64) -> Result<(), Error> {
        let owner = Owner::Actor(key);
        let handle = self.handles.remove(&owner).ok_or(Error::StaleId)?;
        let actor = self.actors.remove(handle).ok_or(Error::StaleId)?;
        self.index.remove(Tracked::Actor(handle), &actor.area());

        if actor.now.hidden.is_some() {
            let (transform, reason) = (actor.now.transform, Reason::Untracked);
            self.pending_events.push(FollowEvent::Restored { owner, slot: 0, transform, reason });
        }
        self.untracked.add(owner, Vec::from_iter(actor.side_entry()));
        self.forget(owner, actor.source);
        Ok(())
    }

    /// Sets an actor's rule, its position, or both. They must be valid, and a new actor needs both.
    pub(super) fn put_actor(
        &mut self,
        key: u64,
        rule: Option<&FollowRule>,
        place: Option<(Transform, &Anchor)>,
    ) -> Option<&mut Actor> {
        let handle = match self.handle(Owner::Actor(key)) {
            Ok(handle) => handle,
            Err(_) => {
                let (limits, authored) = (RuleLimits::of(rule?), place?.0);
                let now = Followed { transform: authored, hidden: None };
                let (source, anchor, stands_on) = (None, None, None);
                let actor = Actor { key, source, limits, authored, anchor, now, stands_on };
                *self.handles.entry(Owner::Actor(key)).or_insert(self.actors.insert(actor))
            }
        };
        self.schedule(Tracked::Actor(handle));
        if let Some((transform, anchor)) = place {
            self.place_actor(handle, key, transform, anchor);
        }
        let actor = self.actors.get_mut(handle)?;
        actor.limits = rule.map_or(actor.limits, RuleLimits::of);
        Some(actor)
    }

    fn place_actor(&mut self, handle: Handle, key: u64, transform: Transform, anchor: &Anchor) {
        let untracked = self.take_untracked(Owner::Actor(key), &[transform], anchor);
        let known = untracked.iter().find(|left| left.match_key() == Some(match_key(&transform)));
        let base = known.map_or(anchor.base(&transform), |left| left.anchor);
        let as_authored = || BaseGround::authored(&*self.latest_ground()?, transform.on_plane());
        let stands_on = base.or_else(as_authored).filter(|_| known.is_none());
        let Some(actor) = self.actors.get_mut(handle) else { return };
        self.index.remove(Tracked::Actor(handle), &actor.area());
        actor.authored = known.map_or(transform, |left| left.authored(&transform));
        (actor.now.transform, actor.anchor, actor.stands_on) = (transform, base, stands_on);
        self.index.insert(Tracked::Actor(handle), &actor.area());
    }

    pub(crate) fn update_actor(&mut self, handle: Handle, area: &FixedRect) {
        let Some(actor) = self.actors.get_mut(handle).filter(|a| area.contains(a.area().min))
        else {
            return;
        };
        let ground = self.link.as_ref().map(|link| &link.ground);
        let Some(now) = actor.limits.apply_on(ground, &actor.authored, actor.anchor) else {
            return;
        };
        actor.stands_on =
            ground.and_then(|ground| BaseGround::current(ground, now.transform.on_plane()));
        let was = std::mem::replace(&mut actor.now, now);
        let (owner, slot, transform) = (Owner::Actor(actor.key), 0, now.transform);
        let has_moved = was.transform.pose() != transform.pose();
        self.log.events.push(match (was.hidden, now.hidden) {
            (None, Some(reason)) => {
                FollowEvent::Hidden { owner, slot, transform: was.transform, reason }
            }
            (Some(_), None) => {
                FollowEvent::Restored { owner, slot, transform, reason: Reason::Fit }
            }
            (None, None) if has_moved => FollowEvent::Moved { owner, slot, transform },
            _ => return,
        });
    }
}
