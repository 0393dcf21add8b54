//! A sorted map that is cheap to clone, and cheap to change after that.

use std::borrow::Borrow;
use std::sync::Arc;

/// The most entries in a page, and pages in a book.
const MOST: usize = if cfg!(test) { 8 } else { 128 };

type Page<K, V> = Vec<(K, V)>;
type Book<K, V> = Shelf<K, Page<K, V>>;

/// The entries are in sorted pages, and those in books. Clones share both until one of them writes
/// there, so neither a clone nor the next write copies more than a few hundred things in a million.
#[derive(Clone)]
pub(crate) struct SharedMap<K, V> {
    books: Shelf<K, Book<K, V>>,
    len: usize,
}

/// Pages or books, in the order of their keys.
#[derive(Clone)]
struct Shelf<K, T> {
    /// None is empty.
    items: Vec<Arc<T>>,
    /// For each item but the first, a key that sorts after all earlier items, and not after any of
    /// its own keys.
    borders: Vec<K>,
}

impl<K, T> Default for Shelf<K, T> {
    fn default() -> Self {
        Self { items: Vec::new(), borders: Vec::new() }
    }
}

impl<K, T: Clone + Default> Shelf<K, T> {
    /// Returns the index of the item to which a key belongs.
    fn locate<Q: Ord + ?Sized>(&self, key: &Q) -> usize
    where
        K: Borrow<Q>,
    {
        self.borders.partition_point(|border| border.borrow() <= key)
    }

    /// An empty shelf gets its first item.
    fn open(&mut self, index: usize) -> &mut T {
        if self.items.is_empty() {
            self.items.push(Arc::default());
        }
        Arc::make_mut(&mut self.items[index])
    }

    fn insert_after(&mut self, index: usize, border: K, item: T) {
        self.borders.insert(index, border);
        self.items.insert(index + 1, Arc::new(item));
    }

    fn remove(&mut self, index: usize) {
        self.items.remove(index);
        if !self.borders.is_empty() {
            self.borders.remove(index.saturating_sub(1));
        }
    }
}

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        Self { books: Shelf::default(), len: 0 }
    }
}

impl<K: Ord + Clone, V: Clone> SharedMap<K, V> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns the book and the page to which a key belongs, and the result of a binary search for it there.
    fn locate<Q: Ord + ?Sized>(&self, key: &Q) -> ([usize; 2], Result<usize, usize>)
    where
        K: Borrow<Q>,
    {
        let book = self.books.locate(key);
        let Some(pages) = self.books.items.get(book) else { return ([0; 2], Err(0)) };
        let page = pages.locate(key);
        ([book, page], pages.items[page].binary_search_by(|(own, _)| own.borrow().cmp(key)))
    }

    pub(crate) fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let ([book, page], at) = self.locate(key);
        at.ok().map(|at| &self.books.items[book].items[page][at].1)
    }

    pub(crate) fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        let ([book, page], at) = self.locate(key);
        at.ok().map(|at| &mut self.books.open(book).open(page)[at].1)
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
        let ([book, page], at) = self.locate(&key);
        let pages = self.books.open(book);
        let (is_last_page, entries) = (page == pages.borders.len(), pages.open(page));
        let at = match at {
            Ok(at) => return Some(std::mem::replace(&mut entries[at].1, value)),
            Err(at) => at,
        };
        self.len += 1;
        if entries.len() < MOST {
            entries.insert(at, (key, value));
            return None;
        }
        // Keys often count up, and then each page is left full.
        let mut high = entries.split_off(if at == MOST && is_last_page { MOST } else { MOST / 2 });
        match at.checked_sub(entries.len()) {
            Some(at) => high.insert(at, (key, value)),
            None => entries.insert(at, (key, value)),
        }
        pages.insert_after(page, high[0].0.clone(), high);
        if pages.items.len() > MOST {
            let (items, borders) =
                (pages.items.split_off(MOST / 2), pages.borders.split_off(MOST / 2));
            let border = pages.borders.pop().expect("half of the pages stay");
            self.books.insert_after(book, border, Shelf { items, borders });
        }
        None
    }

    pub(crate) fn remove<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let ([book, page], Ok(at)) = self.locate(key) else { return None };
        let pages = self.books.open(book);
        let (_, value) = pages.open(page).remove(at);
        self.len -= 1;
        if pages.items[page].is_empty() {
            pages.remove(page);
        }
        if pages.items.is_empty() {
            self.books.remove(book);
        }
        Some(value)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        let pages = self.books.items.iter().flat_map(|book| &book.items);
        pages.flat_map(|page| page.iter().map(|(key, value)| (key, value)))
    }

    /// Returns the first entry whose key is not before `key`.
    pub(crate) fn first_from(&self, key: &K) -> Option<&(K, V)> {
        let ([book, page], Ok(at) | Err(at)) = self.locate(key);
        let (books, pages) = (&self.books.items, &self.books.items.get(book)?.items);
        let next_page = || pages.get(page + 1).or_else(|| books.get(book + 1)?.items.first());
        pages[page].get(at).or_else(|| next_page()?.first())
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        let pages = self.books.items.iter_mut().flat_map(|book| &mut Arc::make_mut(book).items);
        pages.flat_map(Arc::make_mut).map(|(_, value)| value)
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
