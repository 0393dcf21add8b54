//! A copy-on-write map of tiles.
//!
//! One map points to pages, and each page points to tiles. A snapshot shares the map. The first
//! write after a snapshot copies the map, one page and one tile, which is little even for the
//! largest ground.

use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A tile's column and row.
pub(super) type TileKey = [i32; 2];

/// The number of tiles along one side of a page.
const PAGE: i32 = 8;

type TilePage<T> = [Option<Arc<T>>; (PAGE * PAGE) as usize];

#[derive(Clone)]
pub(super) struct Pages<T>(Arc<FxHashMap<[i32; 2], Arc<TilePage<T>>>>);

fn page_and_slot(tile: TileKey) -> ([i32; 2], usize) {
    let [column, row] = tile.map(|index| index.rem_euclid(PAGE));
    (tile.map(|index| index.div_euclid(PAGE)), (row * PAGE + column) as usize)
}

impl<T: Clone> Pages<T> {
    pub(super) fn new() -> Self {
        Self(Arc::default())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the two are clones, and neither has been written to since.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether the two still share the memory of one tile, or both lack it.
    pub(super) fn shares(&self, other: &Self, tile: TileKey) -> bool {
        self.get(tile).map(std::ptr::from_ref) == other.get(tile).map(std::ptr::from_ref)
    }

    pub(super) fn get(&self, tile: TileKey) -> Option<&T> {
        let (page, slot) = page_and_slot(tile);
        self.0.get(&page)?[slot].as_deref()
    }

    pub(super) fn get_mut(&mut self, tile: TileKey, blank: impl FnOnce() -> T) -> &mut T {
        let (page, slot) = page_and_slot(tile);
        let pages = Arc::make_mut(&mut self.0);
        let page = pages.entry(page).or_insert_with(|| Arc::new([const { None }; _]));
        Arc::make_mut(Arc::make_mut(page)[slot].get_or_insert_with(|| Arc::new(blank())))
    }

    pub(super) fn remove(&mut self, tile: TileKey) {
        let (key, slot) = page_and_slot(tile);
        let pages = Arc::make_mut(&mut self.0);
        let Some(page) = pages.get_mut(&key).map(Arc::make_mut) else { return };
        page[slot] = None;
        if page.iter().all(Option::is_none) {
            pages.remove(&key);
        }
    }

    /// Every tile with its key, in no particular order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (TileKey, &T)> {
        self.0.iter().flat_map(|(page, tiles)| {
            tiles.iter().zip(0..).filter_map(|(tile, slot)| {
                let key = [page[0] * PAGE + slot % PAGE, page[1] * PAGE + slot / PAGE];
                Some((key, tile.as_deref()?))
            })
        })
    }
}

/// Pages that only a discarded snapshot referred to. They are freed a few tiles at a time.
pub(super) struct UnfreedPages<T>(Vec<Arc<TilePage<T>>>);

impl<T> Default for UnfreedPages<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> UnfreedPages<T> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, pages: Pages<T>) {
        let pages = Arc::into_inner(pages.0).into_iter().flat_map(FxHashMap::into_values);
        self.0.extend(pages.filter(|page| Arc::strong_count(page) == 1));
    }

    /// Frees up to eight tiles. Returns false if there was nothing left to free.
    pub(super) fn free_some(&mut self) -> bool {
        let Some(page) = self.0.last_mut() else { return false };
        let tiles = Arc::get_mut(page).into_iter().flatten();
        if tiles.filter_map(|tile| Arc::into_inner(tile.take()?).map(drop)).take(8).count() < 8 {
            self.0.pop();
        }
        true
    }
}

#[test]
fn a_write_after_a_snapshot_copies_only_its_own_page_and_tile() {
    let mut pages = Pages::new();
    for key in [[0, 0], [1, 0], [PAGE, 0]] {
        pages.get_mut(key, || 0);
    }
    let snapshot = pages.clone();
    assert!(pages.is_shared_with(&snapshot));

    *pages.get_mut([1, 0], || 0) = 7;
    assert_eq!((pages.get([1, 0]), snapshot.get([1, 0])), (Some(&7), Some(&0)));
    assert!(pages.shares(&snapshot, [0, 0]) && !pages.shares(&snapshot, [1, 0]));
    assert!(Arc::ptr_eq(&pages.0[&[1, 0]], &snapshot.0[&[1, 0]]));
}
