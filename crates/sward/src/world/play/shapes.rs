//! The zones, the keep-outs or the waters of a running world, and how play has changed them.
//!
//! Shapes have no names that last from one run to the next. So a save identifies a shape by a hash
//! of its contents, its *identity*, and stores how many copies of it there are.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Check, Handle, SharedMap, Slab};
use crate::rules::check_zone;
use crate::scatter::Overlays;
use crate::{Error, KeepOut, Water, Zone, limits};

/// A zone, a keep-out or a water. Two shapes with the same identity are interchangeable.
pub(crate) trait Shape: Clone {
    const NAME: &str;
    /// The most that a world may have.
    const LIMIT: usize = limits::ZONES;
    fn identity(&self) -> u64;
    fn check(&self, check: &mut Check);
    fn enter(&self, number: u32, overlays: &mut Overlays);
    fn leave(&self, number: u32, overlays: &mut Overlays);
}

impl Shape for Zone {
    const NAME: &str = "zone";
    fn identity(&self) -> u64 {
        self.hash()
    }
    fn check(&self, check: &mut Check) {
        check_zone(self, check);
    }
    fn enter(&self, number: u32, overlays: &mut Overlays) {
        overlays.zones.insert(number, self);
    }
    fn leave(&self, number: u32, overlays: &mut Overlays) {
        overlays.zones.remove(number, self);
    }
}

impl Shape for KeepOut {
    const NAME: &str = "keep_out";
    fn identity(&self) -> u64 {
        self.shape_hash().tags(&self.layers).text(&self.name).finish()
    }
    fn check(&self, check: &mut Check) {
        self.check(check);
    }
    fn enter(&self, number: u32, overlays: &mut Overlays) {
        overlays.keep_outs.insert(number, self, &overlays.paths);
    }
    fn leave(&self, number: u32, overlays: &mut Overlays) {
        overlays.keep_outs.remove(number, self, &overlays.paths);
    }
}

/// The index must be updated after a water has entered or left.
impl Shape for Water {
    const NAME: &str = "water";
    const LIMIT: usize = limits::WATERS;
    fn identity(&self) -> u64 {
        self.shape_hash().text(&self.name).finish()
    }
    fn check(&self, check: &mut Check) {
        self.check(check);
    }
    fn enter(&self, number: u32, overlays: &mut Overlays) {
        overlays.water.insert(number, self);
    }
    fn leave(&self, number: u32, overlays: &mut Overlays) {
        overlays.water.remove(number);
    }
}

/// How many copies of a shape play has left, and how many the rules had at that time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ShapeCounts {
    pub(crate) left: usize,
    pub(crate) authored: usize,
}

impl ShapeCounts {
    /// Returns how many copies there are under rules that have `in_rules` of them. If the rules
    /// have exactly as many as play has left, they are taken to include that play already, as the
    /// result of [`World::rules`](crate::World::rules) does.
    fn under(self, in_rules: usize) -> usize {
        match in_rules == self.left {
            true => in_rules,
            false => (in_rules + self.left).saturating_sub(self.authored),
        }
    }
}

/// How many copies of a zone or keep-out play has left and how many the rules have, and the shape
/// itself.
pub(crate) type ShapeRecord<T> = ([u32; 2], Option<T>);

/// What play has done to one shape. A change of the rules leaves `counts` as they are.
#[derive(Clone)]
struct PlayedShape<T> {
    counts: ShapeCounts,
    /// How many copies the current rules have.
    in_rules: usize,
    /// `None` if a save has removed the shape, and this world's rules have never had it.
    shape: Option<T>,
}

impl<T: Clone> PlayedShape<T> {
    fn record(&self) -> ShapeRecord<T> {
        let ShapeCounts { left, authored } = self.counts;
        ([left as u32, authored as u32], self.shape.clone().filter(|_| left > 0))
    }
}

/// The shapes whose count play has changed, by their identity. A clone is a snapshot, and shares
/// their memory.
#[derive(Clone)]
pub(crate) struct PlayedShapes<T>(SharedMap<u64, Arc<PlayedShape<T>>>);

impl<T: Clone> PlayedShapes<T> {
    fn get(&self, identity: u64) -> Option<&PlayedShape<T>> {
        self.0.get(&identity).map(Arc::as_ref)
    }

    fn set(&mut self, identity: u64, played: Option<PlayedShape<T>>) {
        match played {
            Some(played) => self.0.insert(identity, Arc::new(played)),
            None => self.0.remove(&identity),
        };
    }

    fn iter(&self) -> impl Iterator<Item = (u64, &PlayedShape<T>)> {
        self.0.iter().map(|(&identity, played)| (identity, &**played))
    }

    /// Lists what a save stores for each shape.
    pub(crate) fn records(&self) -> impl Iterator<Item = (u64, ShapeRecord<T>)> {
        self.iter().map(|(identity, played)| (identity, played.record()))
    }
}

/// All the zones, all the keep-outs or all the waters. Each method that changes them also updates their spatial
/// index in the overlays.
pub(crate) struct ShapeSet<T> {
    all: Slab<T>,
    by_identity: FxHashMap<u64, Vec<Handle>>,
    played: PlayedShapes<T>,
}

impl<T> Default for ShapeSet<T> {
    fn default() -> Self {
        Self {
            all: Slab::default(),
            by_identity: FxHashMap::default(),
            played: PlayedShapes(Default::default()),
        }
    }
}

impl<T: Shape> ShapeSet<T> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        self.all.iter()
    }

    /// Returns how many copies of a shape there are, and one of them.
    pub(crate) fn copies(&self, identity: u64) -> (usize, Option<&T>) {
        let handles = self.by_identity.get(&identity).map_or(&[][..], Vec::as_slice);
        (handles.len(), handles.first().and_then(|&handle| self.all.get(handle)))
    }

    /// Returns how many copies of a shape the rules have.
    pub(crate) fn authored(&self, identity: u64) -> usize {
        self.played.get(identity).map_or_else(|| self.copies(identity).0, |played| played.in_rules)
    }

    /// Returns what a delta stores for a shape: its counts, and the shape itself if play has left
    /// any.
    pub(crate) fn record(&self, identity: u64) -> ShapeRecord<T> {
        let (count, shape) = self.copies(identity);
        let unplayed = || ([count as u32; 2], shape.cloned());
        self.played.get(identity).map_or_else(unplayed, PlayedShape::record)
    }

    /// Returns a snapshot of the shapes whose count play has changed.
    pub(crate) fn played(&self) -> PlayedShapes<T> {
        self.played.clone()
    }

    fn check(shape: &T, total: usize) -> Result<(), Error> {
        let mut check = Check::default();
        check.count(T::NAME, total, T::LIMIT);
        shape.check(check.about(T::NAME, T::NAME));
        check.finish()
    }

    /// Returns how many copies of a shape there are, or fails if the limit allows no more.
    fn check_room(&self, identity: u64) -> Result<usize, Error> {
        let (count, most) = (self.copies(identity).0, limits::COPIES);
        if count < most.max(self.authored(identity)) {
            return Ok(count);
        }
        Check::refuse(T::NAME, format!("there are {count} just like it, and the limit is {most}"))
    }

    fn link(&mut self, handle: Handle, shape: &T, overlays: &mut Overlays) {
        shape.enter(handle.index, overlays);
        self.by_identity.entry(shape.identity()).or_default().push(handle);
    }

    fn unlink(&mut self, handle: Handle, shape: &T, overlays: &mut Overlays) {
        shape.leave(handle.index, overlays);
        let (identity, mut handles) =
            self.by_identity.remove_entry(&shape.identity()).unwrap_or_default();
        handles.iter().rposition(|&known| known == handle).map(|at| handles.remove(at));
        self.by_identity.extend((!handles.is_empty()).then_some((identity, handles)));
    }

    /// Records that play has changed a shape's count from `before`, and returns its identity.
    fn note(&mut self, shape: &T, before: usize) -> u64 {
        let identity = shape.identity();
        let in_rules = self.played.get(identity).map_or(before, |played| played.in_rules);
        let counts = ShapeCounts { left: self.copies(identity).0, authored: in_rules };
        let played = || PlayedShape { counts, in_rules, shape: Some(shape.clone()) };
        self.played.set(identity, (counts.left != in_rules).then(played));
        identity
    }

    /// Adds a shape. Like `remove` and `set`, it returns the identity whose count has changed.
    pub(crate) fn add(&mut self, new: T, overlays: &mut Overlays) -> Result<(Handle, u64), Error> {
        Self::check(&new, self.all.len() + 1)?;
        let before = self.check_room(new.identity())?;
        let handle = self.all.insert(new.clone());
        self.link(handle, &new, overlays);
        Ok((handle, self.note(&new, before)))
    }

    pub(crate) fn remove(
        &mut self,
        handle: Handle,
        overlays: &mut Overlays,
    ) -> Result<(T, u64), Error> {
        let old = self.all.remove(handle).ok_or(Error::StaleId)?;
        self.unlink(handle, &old, overlays);
        let identity = self.note(&old, self.copies(old.identity()).0 + 1);
        Ok((old, identity))
    }

    pub(crate) fn set(
        &mut self,
        handle: Handle,
        new: T,
        overlays: &mut Overlays,
    ) -> Result<[u64; 2], Error> {
        let is_other = self.all.get(handle).ok_or(Error::StaleId)?.identity() != new.identity();
        Self::check(&new, 0)?;
        is_other.then(|| self.check_room(new.identity())).transpose()?;
        let slot = self.all.get_mut(handle).ok_or(Error::StaleId)?;
        let old = std::mem::replace(slot, new.clone());
        self.unlink(handle, &old, overlays);
        let gone = self.note(&old, self.copies(old.identity()).0 + 1);
        self.link(handle, &new, overlays);
        Ok([gone, self.note(&new, self.copies(new.identity()).0 - 1)])
    }

    /// Adds or removes copies until there are `count` of them. This is not recorded as play.
    fn set_count(
        &mut self,
        identity: u64,
        count: usize,
        shape: Option<&T>,
        overlays: &mut Overlays,
    ) {
        while let Some(handles) = self.by_identity.get(&identity)
            && let Some(&handle) = handles.last().filter(|_| handles.len() > count)
            && let Some(old) = self.all.remove(handle)
        {
            self.unlink(handle, &old, overlays);
        }
        while let Some(shape) = shape
            && self.copies(identity).0 < count
        {
            let handle = self.all.insert(shape.clone());
            self.link(handle, shape, overlays);
        }
    }

    /// Applies a valid [record](Self::record). Returns how many copies do not show because of a
    /// limit.
    pub(crate) fn set_record(
        &mut self,
        identity: u64,
        counts: ShapeCounts,
        shape: Option<T>,
        overlays: &mut Overlays,
    ) -> usize {
        let (in_rules, (present, own)) = (self.authored(identity), self.copies(identity));
        let earlier = self.played.get(identity).and_then(|played| played.shape.as_ref());
        let (shape, wanted) = (shape.or_else(|| own.or(earlier).cloned()), counts.under(in_rules));
        let room = (T::LIMIT + present).saturating_sub(self.all.len());
        let count = wanted.min(limits::COPIES.min(room).max(in_rules));
        self.set_count(identity, count, shape.as_ref(), overlays);
        let played = PlayedShape { counts, in_rules, shape };
        self.played.set(identity, (counts.left != counts.authored).then_some(played));
        wanted - count
    }

    /// Undoes all play, except on the identities for which `stays` is true.
    pub(crate) fn reset(&mut self, stays: impl Fn(&u64) -> bool, overlays: &mut Overlays) {
        for (identity, played) in self.played().iter().filter(|(identity, _)| !stays(identity)) {
            self.played.set(identity, None);
            self.set_count(identity, played.in_rules, played.shape.as_ref(), overlays);
        }
    }

    /// Takes the valid shapes of new rules, and keeps what play has added and removed. A shape that
    /// is in both the old and the new rules keeps its handle.
    pub(crate) fn replace(&mut self, shapes: Vec<T>, overlays: &mut Overlays) {
        let mut listed = FxHashMap::<u64, usize>::default();
        for shape in shapes {
            let identity = shape.identity();
            let count = *listed.entry(identity).and_modify(|count| *count += 1).or_insert(1);
            if let Some(played) = self.played.get(identity) {
                self.played.set(identity, Some(PlayedShape { shape: Some(shape), ..*played }));
            } else if self.copies(identity).0 < count {
                self.set_count(identity, count, Some(&shape), overlays);
            }
        }
        let listed = |identity: &u64| listed.get(identity).copied().unwrap_or(0);
        let unplayed = self.by_identity.keys().filter(|&&known| self.played.get(known).is_none());
        for identity in Vec::from_iter(unplayed.copied()) {
            self.set_count(identity, listed(&identity), None, overlays);
        }
        for (identity, played) in self.played().iter() {
            // If the count is the same as the world has, these are its own rules handed back, with
            // the play already in them.
            let in_rules = listed(&identity);
            if in_rules != self.copies(identity).0 {
                let count = played.counts.under(in_rules).min(limits::COPIES.max(in_rules));
                self.set_count(identity, count, played.shape.as_ref(), overlays);
                self.played.set(identity, Some(PlayedShape { in_rules, ..played.clone() }));
            }
        }
    }
}
