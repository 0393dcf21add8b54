//! The zones or the keep-outs of a running world, and how play has changed them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::check::Check;
use crate::scatter::rules::check_zone;
use crate::scatter::site::Site;
use crate::slab::{Handle, Slab};
use crate::{Error, KeepOut, Zone, limits};

/// Something that lies on the ground and shapes what grows. Two with one hash are the same.
pub(crate) trait Feature: Clone {
    const NAME: &str;
    fn identity(&self) -> u64;
    fn check(&self, check: &mut Check);
    fn enter(&self, number: u32, site: &mut Site);
    fn leave(&self, number: u32, site: &mut Site);
}

impl Feature for Zone {
    const NAME: &str = "zone";
    fn identity(&self) -> u64 {
        self.hash()
    }
    fn check(&self, check: &mut Check) {
        check_zone(self, check);
    }
    fn enter(&self, number: u32, site: &mut Site) {
        site.zones.insert(number, self);
    }
    fn leave(&self, number: u32, site: &mut Site) {
        site.zones.remove(number, self);
    }
}

impl Feature for KeepOut {
    const NAME: &str = "keep_out";
    fn identity(&self) -> u64 {
        self.shape_hash().tags(&self.layers).text(&self.name).finish()
    }
    fn check(&self, check: &mut Check) {
        self.check(check);
    }
    fn enter(&self, number: u32, site: &mut Site) {
        site.keep_outs.insert(number, self);
    }
    fn leave(&self, number: u32, site: &mut Site) {
        site.keep_outs.remove(number, self);
    }
}

pub(crate) struct Features<T> {
    all: Slab<T>,
    by_identity: FxHashMap<u64, Vec<Handle>>,
    /// Those of which there are not as many as the rules had, each with that number.
    played: BTreeMap<u64, (T, usize)>,
}

impl<T> Default for Features<T> {
    fn default() -> Self {
        Self { all: Slab::default(), by_identity: FxHashMap::default(), played: BTreeMap::new() }
    }
}

impl<T: Feature> Features<T> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        self.all.iter()
    }

    /// How many there are with an identity, and one of them.
    pub(crate) fn copies(&self, identity: u64) -> (usize, Option<&T>) {
        let handles = self.by_identity.get(&identity).map_or(&[][..], Vec::as_slice);
        (handles.len(), handles.first().and_then(|&handle| self.all.get(handle)))
    }

    /// How many with an identity the rules have.
    pub(crate) fn authored(&self, identity: u64) -> usize {
        self.played.get(&identity).map_or_else(|| self.copies(identity).0, |played| played.1)
    }

    /// The identities whose number play has changed.
    pub(crate) fn played(&self) -> impl Iterator<Item = u64> {
        self.played.keys().copied()
    }

    fn check(feature: &T, total: usize) -> Result<(), Error> {
        let mut check = Check::default();
        check.count(T::NAME, total, limits::ZONES);
        feature.check(check.about(T::NAME, T::NAME));
        check.finish()
    }

    /// Gives how many with an identity there are, if there may be one more.
    fn check_room(&self, identity: u64) -> Result<usize, Error> {
        let (count, mut check) = (self.copies(identity).0, Check::default());
        if count >= limits::COPIES.max(self.authored(identity)) {
            let most = limits::COPIES;
            check
                .error(T::NAME, format!("there are {count} just like it, and the limit is {most}"));
        }
        check.finish().map(|()| count)
    }

    fn link(&mut self, handle: Handle, feature: &T, site: &mut Site) {
        feature.enter(handle.index, site);
        self.by_identity.entry(feature.identity()).or_default().push(handle);
    }

    fn unlink(&mut self, handle: Handle, feature: &T, site: &mut Site) {
        feature.leave(handle.index, site);
        let (identity, mut handles) =
            self.by_identity.remove_entry(&feature.identity()).unwrap_or_default();
        handles.iter().rposition(|&known| known == handle).map(|at| handles.remove(at));
        self.by_identity.extend((!handles.is_empty()).then_some((identity, handles)));
    }

    /// Notes that play has changed a feature's number from what it was.
    fn note(&mut self, feature: &T, before: usize) -> u64 {
        let identity = feature.identity();
        let authored = self.played.entry(identity).or_insert_with(|| (feature.clone(), before)).1;
        if authored == self.copies(identity).0 {
            self.played.remove(&identity);
        }
        identity
    }

    /// Each of these three gives the identities that it has changed the number of.
    pub(crate) fn add(&mut self, feature: T, site: &mut Site) -> Result<(Handle, u64), Error> {
        Self::check(&feature, self.all.len() + 1)?;
        let before = self.check_room(feature.identity())?;
        let handle = self.all.insert(feature.clone());
        self.link(handle, &feature, site);
        Ok((handle, self.note(&feature, before)))
    }

    pub(crate) fn remove(&mut self, handle: Handle, site: &mut Site) -> Result<(T, u64), Error> {
        let old = self.all.remove(handle).ok_or(Error::StaleId)?;
        self.unlink(handle, &old, site);
        let identity = self.note(&old, self.copies(old.identity()).0 + 1);
        Ok((old, identity))
    }

    pub(crate) fn set(
        &mut self,
        handle: Handle,
        new: T,
        site: &mut Site,
    ) -> Result<[u64; 2], Error> {
        let is_other = self.all.get(handle).ok_or(Error::StaleId)?.identity() != new.identity();
        Self::check(&new, 0)?;
        is_other.then(|| self.check_room(new.identity())).transpose()?;
        let slot = self.all.get_mut(handle).ok_or(Error::StaleId)?;
        let old = std::mem::replace(slot, new.clone());
        self.unlink(handle, &old, site);
        let gone = self.note(&old, self.copies(old.identity()).0 + 1);
        self.link(handle, &new, site);
        Ok([gone, self.note(&new, self.copies(new.identity()).0 - 1)])
    }

    /// Has play leave so many with an identity. A valid one is needed to add any.
    pub(crate) fn set_copies(
        &mut self,
        identity: u64,
        count: usize,
        feature: Option<&T>,
        site: &mut Site,
    ) {
        while let Some(&handle) = self
            .by_identity
            .get(&identity)
            .filter(|all| all.len() > count)
            .and_then(|all| all.last())
        {
            _ = self.remove(handle, site);
        }
        while self.copies(identity).0 < count
            && feature.is_some_and(|feature| self.add(feature.clone(), site).is_ok())
        {}
    }

    /// Takes back all that play has done, but to some identities.
    pub(crate) fn reset(&mut self, stays: impl Fn(&u64) -> bool, site: &mut Site) {
        for (identity, (feature, authored)) in
            self.played.clone().into_iter().filter(|(identity, _)| !stays(identity))
        {
            self.set_copies(identity, authored, Some(&feature), site);
        }
    }

    /// Makes them equal to the valid list of new rules. Those that stay keep their handles, and
    /// still count as played if their number stays too.
    pub(crate) fn replace(&mut self, features: Vec<T>, site: &mut Site) {
        let mut old = self.by_identity.clone();
        for feature in features {
            if old.get_mut(&feature.identity()).and_then(Vec::pop).is_none() {
                let handle = self.all.insert(feature.clone());
                self.link(handle, &feature, site);
                self.played.remove(&feature.identity());
            }
        }
        for handle in old.into_values().flatten() {
            let Some(feature) = self.all.remove(handle) else { continue };
            self.unlink(handle, &feature, site);
            self.played.remove(&feature.identity());
        }
    }
}
