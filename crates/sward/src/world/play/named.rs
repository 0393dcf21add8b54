//! The things of the rules that have names of their own, such as shared paths, and how play has changed
//! them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::SharedMap;

/// What play has done to one name.
#[derive(Clone)]
pub(crate) enum NamedRecord<T> {
    /// It is as the rules have it. Only a delta stores this.
    Unplayed,
    Removed,
    Set(Arc<T>),
}

pub(crate) type NamedRecords<T> = BTreeMap<String, NamedRecord<T>>;

/// What the rules have under each name, and what play has put in its place. A clone is a snapshot, and
/// takes constant time.
#[derive(Clone)]
pub(crate) struct NamedSet<T> {
    authored: SharedMap<String, Arc<T>>,
    /// `None` for a name that play has removed.
    played: SharedMap<String, Option<Arc<T>>>,
}

impl<T> Default for NamedSet<T> {
    fn default() -> Self {
        Self { authored: SharedMap::default(), played: SharedMap::default() }
    }
}

impl<T: Clone + PartialEq> NamedSet<T> {
    pub(crate) fn get(&self, name: &str) -> Option<&Arc<T>> {
        self.played.get(name).map_or_else(|| self.authored.get(name), Option::as_ref)
    }

    /// Sets or removes a name's value, as play. Going back to what the rules have leaves no record.
    pub(crate) fn set(&mut self, name: &str, value: Option<T>) {
        match self.authored.get(name).map(Arc::as_ref) == value.as_ref() {
            true => self.played.remove(name),
            false => self.played.insert(name.to_owned(), value.map(Arc::new)),
        };
    }

    /// Takes the values of new rules, and keeps the play. Returns the names that may have changed.
    pub(crate) fn replace(
        &mut self,
        all: impl IntoIterator<Item = (String, T)>,
    ) -> BTreeSet<String> {
        let new = all.into_iter().map(|(name, value)| (name, Arc::new(value))).collect();
        let old = std::mem::replace(&mut self.authored, new);
        // A value that is just as play has left it comes from the world's own rules, handed back.
        for (name, played) in self.played.iter() {
            if self.authored.get(name) == played.as_ref() {
                match old.get(name) {
                    Some(value) => self.authored.insert(name.clone(), value.clone()),
                    None => self.authored.remove(name),
                };
            }
        }
        let names = old.keys().chain(self.authored.keys());
        names.filter(|name| old.get(*name) != self.authored.get(*name)).cloned().collect()
    }

    pub(crate) fn record(&self, name: &str) -> NamedRecord<T> {
        match self.played.get(name) {
            None => NamedRecord::Unplayed,
            Some(None) => NamedRecord::Removed,
            Some(Some(value)) => NamedRecord::Set(value.clone()),
        }
    }

    /// Lists the names that play has set or removed.
    pub(crate) fn played_names(&self) -> impl Iterator<Item = &String> {
        self.played.keys()
    }

    /// Lists what a save stores.
    pub(crate) fn records(&self) -> NamedRecords<T> {
        self.played.keys().map(|name| (name.clone(), self.record(name))).collect()
    }

    /// Adds a record that undoes the play on each name that a save has none for.
    pub(crate) fn undo_others(&self, records: &mut NamedRecords<T>) {
        for name in self.played.keys() {
            records.entry(name.clone()).or_insert(NamedRecord::Unplayed);
        }
    }

    pub(crate) fn set_record(&mut self, name: &str, record: NamedRecord<T>) {
        match record {
            NamedRecord::Unplayed => self.played.remove(name),
            NamedRecord::Removed => self.played.insert(name.to_owned(), None),
            NamedRecord::Set(value) => self.played.insert(name.to_owned(), Some(value)),
        };
    }
}
