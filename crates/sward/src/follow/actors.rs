//! Single things that follow the ground, and that the game may also move.

use super::area::{Area, point_at};
use super::basis::Basis;
use super::index::Member;
use super::leaf::{Entry, Kept, Record};
use super::registration::identity;
use super::scan::Source;
use super::verdict::Limits;
use super::{Anchor, Follow, FollowEvent, Followed, Owner, Reason};
use crate::FollowMode;
use crate::FollowRule;
use crate::Transform;
use crate::base::slab::Handle;
use crate::ground::{Footing, Side};
use crate::math::rect::Rect;
use crate::{Error, Ground};

/// A height within this of the last reported one is that height, after a host's rounding.
const SAME_HEIGHT: f64 = 2e-3;

pub(super) struct Actor {
    pub(super) key: u64,
    pub(super) source: Option<Source>,
    limits: Limits,
    authored: Transform,
    anchor: Option<Basis>,
    pub(super) now: Followed,
    /// The ground that `now` stands on, if that was loaded.
    stands_on: Option<Basis>,
}

impl Actor {
    /// Whether a transform is as follow left it, but for its scale and `custom`.
    pub(super) fn is_as_left(&self, transform: &Transform) -> bool {
        let Transform { scale, custom, .. } = *transform;
        Transform { scale, custom, ..self.now.transform } == *transform
    }

    /// Takes a transform's scale and `custom`, and says so, if the rest is as it was left.
    pub(super) fn restyle(&mut self, transform: &Transform) -> bool {
        let (Transform { scale, custom, .. }, is_as_left) =
            (*transform, self.is_as_left(transform));
        if is_as_left {
            (self.authored, self.now.transform) =
                (Transform { scale, custom, ..self.authored }, *transform);
        }
        is_as_left
    }

    /// For a move that keeps the last reported height: the ground at the new place as the host
    /// knew it, if that explains the height better than the `latest` ground does.
    fn ground_meant(&self, to: &Transform, last_tick: &Ground, latest: &Ground) -> Option<Basis> {
        let (from, stands_on) = (&self.now.transform, self.stands_on?);
        if (to.position[1] - from.position[1]).abs() > SAME_HEIGHT {
            return None;
        }
        let has_followed = |ground| Basis::current(ground, from.on_plane()) == Some(stands_on);
        let known = match has_followed(last_tick) {
            true => Basis::current(last_tick, to.on_plane())?,
            false => Some(stands_on).filter(|_| !has_followed(latest))?,
        };
        let step = |basis: Basis| (basis.height() - stands_on.height()).abs();
        (step(known) < step(Basis::current(latest, to.on_plane())?)).then_some(known)
    }

    /// What it takes to know it again, unless it stands as it was authored.
    fn side_entry(&self) -> Option<Entry> {
        let (authored, left) = (self.authored.pose(), self.now.transform.pose());
        (authored != left || self.anchor.is_some()).then(|| Entry {
            record: Record::new(point_at(self.authored.on_plane()), 0),
            kept: Some(Kept { authored, mark: left.mark(self.authored.id) }),
            anchor: self.anchor,
        })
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
        anchor: Option<Basis>,
    ) -> Option<Followed> {
        let Some(ground) = ground.filter(|_| self.mode != FollowMode::Stay) else {
            return Some(Followed { transform: *authored, hidden: None });
        };
        let read = |side| ground.footing(side, authored.on_plane());
        let now = read(Side::Current)?;
        let anchored = anchor.map(|basis| Footing::from_numbers(basis.before(now.get()[0])));
        Some(self.apply(authored, anchored.or_else(|| read(Side::Authored))?, now))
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
        let anchor = self.anchor_for(Some(Owner::Actor(key)), &[transform], anchor, rule.mode)?;
        self.put_actor(key, Some(rule), Some((transform, &anchor)));
        Ok(())
    }

    /// Says that the game has put an actor somewhere, from where it follows from now on. Where
    /// [`Anchor::INFERRED`] cannot tell, it is on the current ground. If only its scale or `custom` is new, it
    /// keeps its authored place.
    ///
    /// An actor that is moved at its last reported height still follows the edits that no tick has
    /// applied to it yet.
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
        let (Some(latest), Some(reader), Some(actor)) =
            (self.latest_ground(), &self.reader, self.actors.get(actor))
        else {
            return Ok(given.or_unedited());
        };
        let current = Anchor::on_current(&latest, &[to]);
        if *given != Anchor::INFERRED && current.as_ref() != Ok(given) {
            return Ok(given.clone());
        }
        let meant = actor.ground_meant(&to, &reader.ground, &latest);
        match meant {
            Some(basis) => Ok(Anchor::listing([(to, basis)])),
            None if *given == Anchor::INFERRED => super::infer(&latest, &[to]).or(current),
            None => current,
        }
    }

    /// Where an actor was put and on which ground, if it is tracked: what to save, or to send to a
    /// late joiner.
    pub fn authored_actor(&self, key: u64) -> Option<(Transform, Anchor)> {
        let actor = self.actors.get(self.handle(Owner::Actor(key)).ok()?)?;
        Some((actor.authored, Anchor::listing(actor.anchor.map(|basis| (actor.authored, basis)))))
    }

    /// Where an actor stands as of the last tick, if it is tracked.
    pub fn actor(&self, key: u64) -> Option<Followed> {
        Some(self.actors.get(self.handle(Owner::Actor(key)).ok()?)?.now)
    }

    /// Restores an actor if it is hidden, and leaves it where it stands. If the key is tracked
    /// again from there, the actor gets its authored place back.
    pub fn untrack_actor(&mut self, key: u64) -> Result<(), Error> {
        let owner = Owner::Actor(key);
        let handle = self.handles.remove(&owner).ok_or(Error::StaleId)?;
        let actor = self.actors.remove(handle).ok_or(Error::StaleId)?;
        self.index.remove(Member::Actor(handle), &actor.area());

        if actor.now.hidden.is_some() {
            let (transform, reason) = (actor.now.transform, Reason::Untracked);
            self.untold.push(FollowEvent::Restored { owner, slot: 0, transform, reason });
        }
        self.departed.add(owner, Vec::from_iter(actor.side_entry()));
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
                let actor = Actor {
                    key,
                    source: None,
                    limits,
                    authored,
                    anchor: None,
                    now,
                    stands_on: None,
                };
                *self.handles.entry(Owner::Actor(key)).or_insert(self.actors.insert(actor))
            }
        };
        self.ask_for(Member::Actor(handle));
        if let Some((transform, anchor)) = place {
            self.place_actor(handle, key, transform, anchor);
        }
        let actor = self.actors.get_mut(handle)?;
        actor.limits = rule.map_or(actor.limits, Limits::of);
        Some(actor)
    }

    fn place_actor(&mut self, handle: Handle, key: u64, transform: Transform, anchor: &Anchor) {
        let departed = self.take_departed(Owner::Actor(key), &[transform], anchor);
        let known = departed.into_iter().find(|left| left.identity() == Some(identity(&transform)));
        let basis = known.map_or(anchor.basis(&transform), |left| left.anchor);
        let as_authored = || Basis::authored(&*self.latest_ground()?, transform.on_plane());
        let stands_on = basis.or_else(as_authored).filter(|_| known.is_none());
        let Some(actor) = self.actors.get_mut(handle) else { return };
        self.index.remove(Member::Actor(handle), &actor.area());
        actor.authored = known
            .and_then(|left| left.kept)
            .map_or(transform, |kept| transform.in_pose(kept.authored));
        (actor.now.transform, actor.anchor, actor.stands_on) = (transform, basis, stands_on);
        self.index.insert(Member::Actor(handle), &actor.area());
    }

    pub(super) fn visit_actor(&mut self, handle: Handle, area: &Area) {
        let Some(actor) = self.actors.get_mut(handle).filter(|a| area.holds(a.area().min)) else {
            return;
        };
        let ground = self.reader.as_ref().map(|reader| &reader.ground);
        let Some(now) = actor.limits.apply_on(ground, &actor.authored, actor.anchor) else {
            return;
        };
        actor.stands_on =
            ground.and_then(|ground| Basis::current(ground, now.transform.on_plane()));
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
