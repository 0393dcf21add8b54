//! A sorted map that is cheap to clone, and cheap to change after that.

use std::borrow::Borrow;
use std::sync::Arc;

/// The most entries in a page.
const PAGE: usize = 128;

/// The entries are in sorted pages, which clones share until one of them writes there.
#[derive(Clone)]
pub(crate) struct SharedMap<K, V> {
    /// No page is empty.
    pages: Vec<Arc<Vec<(K, V)>>>,
    /// For each page but the first, a key that sorts after all earlier pages, and not after any of
    /// its own keys.
    borders: Vec<K>,
    len: usize,
}

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        Self { pages: Vec::new(), borders: Vec::new(), len: 0 }
    }
}

impl<K: Ord + Clone, V: Clone> SharedMap<K, V> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns the page to which a key belongs, and the result of a binary search for it there.
    fn locate<Q: Ord + ?Sized>(&self, key: &Q) -> (usize, Result<usize, usize>)
    where
        K: Borrow<Q>,
    {
        let page = self.borders.partition_point(|border| border.borrow() <= key);
        let entries = self.pages.get(page).map_or(&[][..], |entries| entries);
        (page, entries.binary_search_by(|(own, _)| own.borrow().cmp(key)))
    }

    pub(crate) fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let (page, at) = self.locate(key);
        at.ok().map(|at| &self.pages[page][at].1)
    }

    pub(crate) fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        let (page, at) = self.locate(key);
        at.ok().map(|at| &mut Arc::make_mut(&mut self.pages[page])[at].1)
    }

    pub(crate) fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.locate(key).1.is_ok()
    }

    pub(crate) fn get_or_default(&mut self, key: &K) -> &mut V
    where
        V: Default,
    {
        if !self.contains_key(key) {
            self.insert(key.clone(), V::default());
        }
        self.get_mut(key).expect("it has just been inserted")
    }

    pub(crate) fn insert(&mut self, key: K, value: V) -> Option<V> {
        let (page, at) = self.locate(&key);
        if self.pages.is_empty() {
            self.pages.push(Arc::default());
        }
        let entries = Arc::make_mut(&mut self.pages[page]);
        let at = match at {
            Ok(at) => return Some(std::mem::replace(&mut entries[at].1, value)),
            Err(at) => at,
        };
        self.len += 1;
        if entries.len() < PAGE {
            entries.insert(at, (key, value));
            return None;
        }
        // Keys often count up, and then each page is left full.
        let is_last = at == PAGE && page == self.borders.len();
        let mut high = entries.split_off(if is_last { PAGE } else { PAGE / 2 });
        match at.checked_sub(entries.len()) {
            Some(at) => high.insert(at, (key, value)),
            None => entries.insert(at, (key, value)),
        }
        self.borders.insert(page, high[0].0.clone());
        self.pages.insert(page + 1, Arc::new(high));
        None
    }

    pub(crate) fn remove<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let (page, Ok(at)) = self.locate(key) else { return None };
        let (_, value) = Arc::make_mut(&mut self.pages[page]).remove(at);
        self.len -= 1;
        if self.pages[page].is_empty() {
            self.pages.remove(page);
            if !self.borders.is_empty() {
                self.borders.remove(page.saturating_sub(1));
            }
        }
        Some(value)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.pages.iter().flat_map(|page| page.iter().map(|(key, value)| (key, value)))
    }

    /// Returns the first entry whose key is not before `key`.
    pub(crate) fn first_from(&self, key: &K) -> Option<&(K, V)> {
        let (page, Ok(at) | Err(at)) = self.locate(key);
        self.pages.get(page)?.get(at).or_else(|| self.pages.get(page + 1)?.first())
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.pages.iter_mut().flat_map(Arc::make_mut).map(|(_, value)| value)
    }
}

impl<K: Ord + Clone, V: Clone> Extend<(K, V)> for SharedMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| _ = self.insert(key, value));
    }
}

impl<K: Ord + Clone, V: Clone> FromIterator<(K, V)> for SharedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        map.extend(entries);
        map
    }
}

impl<K: Ord + Clone, V: Clone + PartialEq> PartialEq for SharedMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.iter().eq(other.iter())
    }
}

#[test]
fn it_agrees_with_a_plain_map_and_its_clones_never_change() {
    use std::collections::BTreeMap;
    let (mut own, mut plain, mut clones) = (SharedMap::default(), BTreeMap::new(), Vec::new());
    for step in 0..30_000u64 {
        let random = super::Hash::new().word(step).finish();
        // It fills in order, changes at random, and then empties.
        let key = if step < 1000 { step } else { random % 2000 };
        match step < 1000 || (step < 10_000 && random >> 63 == 0) {
            true => assert_eq!(own.insert(key, step), plain.insert(key, step)),
            false => assert_eq!(own.remove(&key), plain.remove(&key)),
        }
        let other = (random >> 32) % 2000;
        assert_eq!((own.get(&other), own.len()), (plain.get(&other), plain.len()));
        assert_eq!(
            own.first_from(&other).map(|it| it.0),
            plain.range(other..).next().map(|it| *it.0)
        );
        clones.extend((step % 1000 == 0).then(|| (own.clone(), plain.clone())));
    }
    assert!(clones.iter().all(|(own, plain)| own.iter().eq(plain)));
}
