//! A copy-on-write map of tiles.
//!
//! The map is a tree of pages. Each page has 8 by 8 slots, which point to tiles on the lowest level
//! and to other pages above it. A snapshot shares the whole tree. The first write after a snapshot
//! copies one tile and the pages above it, however many tiles there are. Three levels cover 32,768
//! samples along a side.

use std::sync::Arc;

/// A tile's column and row.
pub(super) type TileKey = [i32; 2];

/// A page has `1 << PAGE_BITS` slots along each side.
const PAGE_BITS: u32 = 3;
const PAGE: usize = 1 << PAGE_BITS;

type PageSlots<T> = [Option<Arc<T>>; PAGE * PAGE];

#[derive(Clone)]
enum TilePage<T> {
    Tiles(PageSlots<T>),
    Pages(PageSlots<Self>),
}

/// The square of tiles that a page covers.
#[derive(Clone, Copy, Default)]
struct PageArea {
    /// The column and row of its first tile.
    first: [i64; 2],
    /// Each slot covers `1 << shift` tiles along a side, so this is 0 on the lowest level.
    shift: u32,
}

impl PageArea {
    /// A tile's column and row counted from `first`, or `None` if it is outside the square.
    #[inline(always)]
    fn offset_of(self, tile: TileKey) -> Option<[u64; 2]> {
        let [x, z] = [0, 1].map(|axis| (i64::from(tile[axis]) - self.first[axis]) as u64);
        ((x | z) >> self.shift < PAGE as u64).then_some([x, z])
    }

    /// The column and row of the first tile under a slot.
    fn first_under(self, slot: usize) -> [i64; 2] {
        let place = [slot % PAGE, slot / PAGE];
        [0, 1].map(|axis| self.first[axis] + ((place[axis] as i64) << self.shift))
    }
}

/// The slot that leads to a tile, in a page whose slots cover `1 << shift` tiles along a side.
#[inline(always)]
fn slot_of([x, z]: [u64; 2], shift: u32) -> usize {
    (z >> shift) as usize % PAGE * PAGE + (x >> shift) as usize % PAGE
}

impl<T: Clone> TilePage<T> {
    fn empty(shift: u32) -> Arc<Self> {
        Arc::new(match shift {
            0 => Self::Tiles([const { None }; _]),
            _ => Self::Pages([const { None }; _]),
        })
    }

    /// Removes a tile from under a page, and drops each page that this leaves empty.
    fn remove(link: &mut Option<Arc<Self>>, offset: [u64; 2], shift: u32) {
        let slot = slot_of(offset, shift);
        let is_empty = match link.as_mut().map(Arc::make_mut) {
            Some(Self::Tiles(tiles)) => {
                tiles[slot] = None;
                tiles.iter().all(Option::is_none)
            }
            Some(Self::Pages(pages)) => {
                Self::remove(&mut pages[slot], offset, shift - PAGE_BITS);
                pages.iter().all(Option::is_none)
            }
            None => true,
        };
        link.take_if(|_| is_empty);
    }

    fn list<'a>(&'a self, area: PageArea, all: &mut Vec<(TileKey, &'a T)>) {
        match self {
            Self::Tiles(tiles) => all.extend(
                filled(tiles)
                    .map(|(slot, tile)| (area.first_under(slot).map(|at| at as i32), tile)),
            ),
            Self::Pages(pages) => filled(pages).for_each(|(slot, page)| {
                let (first, shift) = (area.first_under(slot), area.shift - PAGE_BITS);
                page.list(PageArea { first, shift }, all);
            }),
        }
    }
}

fn filled<T>(slots: &PageSlots<T>) -> impl Iterator<Item = (usize, &T)> {
    slots.iter().enumerate().filter_map(|(slot, link)| Some((slot, link.as_deref()?)))
}

#[derive(Clone)]
pub(super) struct Pages<T> {
    /// The top page, or `None` if there are no tiles.
    root: Option<Arc<TilePage<T>>>,
    area: PageArea,
}

impl<T: Clone> Pages<T> {
    pub(super) fn new() -> Self {
        Self { root: None, area: PageArea::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    /// Whether both are empty, or are clones of which neither has been written to since.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        self.root.as_ref().map(Arc::as_ptr) == other.root.as_ref().map(Arc::as_ptr)
    }

    /// Whether the two still share the memory of one tile, or both lack it.
    pub(super) fn shares(&self, other: &Self, tile: TileKey) -> bool {
        self.get(tile).map(std::ptr::from_ref) == other.get(tile).map(std::ptr::from_ref)
    }

    #[inline]
    pub(super) fn get(&self, tile: TileKey) -> Option<&T> {
        let mut page = self.root.as_deref()?;
        let (offset, mut shift) = (self.area.offset_of(tile)?, self.area.shift);
        loop {
            match page {
                TilePage::Tiles(tiles) => return tiles[slot_of(offset, 0)].as_deref(),
                TilePage::Pages(pages) => page = pages[slot_of(offset, shift)].as_deref()?,
            }
            shift -= PAGE_BITS;
        }
    }

    pub(super) fn get_mut(&mut self, tile: TileKey, blank: impl FnOnce() -> Arc<T>) -> &mut T {
        Arc::make_mut(self.slot_mut(tile).get_or_insert_with(blank))
    }

    /// Finds a tile's slot, and on the way copies each page that a snapshot shares.
    fn slot_mut(&mut self, tile: TileKey) -> &mut Option<Arc<T>> {
        let offset = self.grow_to(tile);
        let (mut link, mut shift) = (&mut self.root, self.area.shift);
        loop {
            match Arc::make_mut(link.get_or_insert_with(|| TilePage::empty(shift))) {
                TilePage::Tiles(tiles) => return &mut tiles[slot_of(offset, 0)],
                TilePage::Pages(pages) => link = &mut pages[slot_of(offset, shift)],
            }
            shift -= PAGE_BITS;
        }
    }

    /// Adds levels on top until the tree covers a tile, and returns that tile's offset.
    fn grow_to(&mut self, tile: TileKey) -> [u64; 2] {
        if self.is_empty() {
            self.area = PageArea { first: tile.map(i64::from), shift: 0 };
        }
        loop {
            if let Some(offset) = self.area.offset_of(tile) {
                return offset;
            }
            // The old top page goes in the middle of the new one, or at its start if the tree is
            // growing toward higher columns or rows.
            let PageArea { first, shift } = self.area;
            let place = [0, 1].map(|a| if i64::from(tile[a]) < first[a] { PAGE / 2 } else { 0 });
            let (mut pages, shift) = ([const { None }; _], shift + PAGE_BITS);
            pages[place[1] * PAGE + place[0]] = self.root.take();
            self.root = Some(Arc::new(TilePage::Pages(pages)));
            let first = [0, 1].map(|axis| first[axis] - ((place[axis] as i64) << shift));
            self.area = PageArea { first, shift };
        }
    }

    pub(super) fn remove(&mut self, tile: TileKey) {
        if let Some(offset) = self.area.offset_of(tile) {
            TilePage::remove(&mut self.root, offset, self.area.shift);
        }
    }

    /// Every tile with its key, in no particular order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (TileKey, &T)> {
        let mut all = Vec::new();
        self.root.iter().for_each(|root| root.list(self.area, &mut all));
        all.into_iter()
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
        self.add_unshared(pages.root);
    }

    fn add_unshared(&mut self, pages: impl IntoIterator<Item = Arc<TilePage<T>>>) {
        self.0.extend(pages.into_iter().filter(|page| Arc::strong_count(page) == 1));
    }

    /// Frees up to eight tiles, and the pages above them. Returns false if there was nothing left
    /// to free.
    pub(super) fn free_some(&mut self) -> bool {
        let had_pages = !self.is_empty();
        while let Some(mut page) = self.0.pop() {
            match Arc::get_mut(&mut page) {
                Some(TilePage::Pages(pages)) => {
                    self.add_unshared(pages.iter_mut().filter_map(Option::take));
                }
                Some(TilePage::Tiles(tiles)) => {
                    let free = |tile: &mut Option<_>| Arc::into_inner(tile.take()?).map(drop);
                    let may_have_more = tiles.iter_mut().filter_map(free).take(8).count() == 8;
                    self.0.extend(may_have_more.then_some(page));
                    break;
                }
                None => {}
            }
        }
        had_pages
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::base::Hash;

    #[test]
    fn every_snapshot_has_the_tiles_that_a_plain_map_had_at_that_time() {
        for reach in [3, 40, 700, 1 << 25] {
            let (mut pages, mut plain, mut kept) = (Pages::new(), BTreeMap::new(), Vec::new());
            let random = |step: u64, draw: u64| Hash::new().word(step).word(draw).finish();
            let key = |step| [0, 1].map(|a| (random(step, a) % (2 * reach)) as i32 - reach as i32);
            for step in 0..600 {
                if random(step, 2) % 3 == 0 {
                    pages.remove(key(step / 2));
                    plain.remove(&key(step / 2));
                } else {
                    *pages.get_mut(key(step), Arc::default) += step;
                    *plain.entry(key(step)).or_insert(0) += step;
                }
                kept.extend((step % 50 == 0).then(|| (pages.clone(), plain.clone())));
            }
            for (pages, plain) in kept {
                assert_eq!(BTreeMap::from_iter(pages.iter().map(|(key, &at)| (key, at))), plain);
                assert!((0..600).all(|step| pages.get(key(step)) == plain.get(&key(step))));
            }
            plain.into_keys().for_each(|key| pages.remove(key));
            assert!(pages.is_empty());
        }
    }

    #[test]
    fn a_write_after_a_snapshot_copies_only_its_tile_and_the_pages_above_it() {
        let mut pages = Pages::new();
        (0..200 * 200).for_each(|at| _ = pages.get_mut([at % 200, at / 200], Arc::default));
        let snapshot = pages.clone();
        assert!(pages.is_shared_with(&snapshot));

        let memory = allocation_counter::measure(|| *pages.get_mut([1, 0], Arc::default) = 7);
        assert_eq!((pages.get([1, 0]), snapshot.get([1, 0])), (Some(&7), Some(&0)));
        assert!(pages.shares(&snapshot, [0, 0]) && !pages.shares(&snapshot, [1, 0]));
        assert_eq!(memory.count_total, 4, "three pages and one tile");
    }
}
