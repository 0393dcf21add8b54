//! A [`Slab`] that is stored in pages, so that growing it never copies more than one page.

use crate::base::{Handle, Slab};

/// The number of values in a page.
const PAGE: usize = 2048;

pub(crate) struct PagedSlab<T> {
    pages: Vec<Slab<T>>,
    /// The pages in which a value has been removed and not replaced.
    with_gaps: Vec<usize>,
    len: usize,
    end: usize,
}

impl<T> Default for PagedSlab<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), with_gaps: Vec::new(), len: 0, end: 0 }
    }
}

/// Returns a handle's page, and the handle that this page knows it by.
#[inline]
fn split(mut handle: Handle) -> (usize, Handle) {
    let page = handle.index as usize / PAGE;
    handle.index %= PAGE as u32;
    (page, handle)
}

#[inline]
fn join(page: usize, mut handle: Handle) -> Handle {
    handle.index += (page * PAGE) as u32;
    handle
}

impl<T> PagedSlab<T> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// One more than the highest index ever used.
    pub(crate) fn end(&self) -> usize {
        self.end
    }

    /// Reserves memory, so that nothing allocates while there are at most `total` values.
    pub(crate) fn make_room(&mut self, total: usize) {
        let (known, needed) = (self.pages.len(), total.div_ceil(PAGE));
        self.pages.resize_with(known.max(needed), Slab::default);
        self.with_gaps.reserve(self.pages.len() - self.with_gaps.len());
        // A small table has only a part of its first page.
        let room = total.next_power_of_two().min(PAGE);
        self.pages[known.saturating_sub(1)..].iter_mut().for_each(|page| page.make_room(room));
    }

    pub(crate) fn insert(&mut self, value: T) -> Handle {
        let page = self.with_gaps.last().copied().unwrap_or(self.end / PAGE);
        if page == self.pages.len() {
            self.pages.push(Slab::default());
        }
        let handle = join(page, self.pages[page].insert(value));
        if self.pages[page].len() == self.pages[page].end() {
            self.with_gaps.pop();
        }
        (self.len, self.end) = (self.len + 1, self.end.max(handle.index as usize + 1));
        handle
    }

    pub(crate) fn remove(&mut self, handle: Handle) -> Option<T> {
        let (page, handle) = split(handle);
        let slab = self.pages.get_mut(page)?;
        let value = slab.remove(handle)?;
        if slab.len() + 1 == slab.end() {
            self.with_gaps.push(page);
        }
        self.len -= 1;
        Some(value)
    }

    #[inline]
    pub(crate) fn get(&self, handle: Handle) -> Option<&T> {
        let (page, handle) = split(handle);
        self.pages.get(page)?.get(handle)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        let (page, handle) = split(handle);
        self.pages.get_mut(page)?.get_mut(handle)
    }

    /// The value that is stored at an index, whatever its generation, and its handle.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> Option<(Handle, &T)> {
        let (handle, value) = self.pages.get(index / PAGE)?.at(index % PAGE)?;
        Some((join(index / PAGE, handle), value))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (0..self.end).filter_map(|index| self.at(index))
    }
}

#[test]
fn values_keep_their_handles_across_pages_and_gaps_are_filled_first() {
    let (mut slab, mut list, mut most) = (PagedSlab::default(), Vec::new(), 0);
    for step in 0..40_000u64 {
        let random = crate::base::Hash::new().word(step).finish() as usize;
        if list.is_empty() || random % 8 < [7, 2][step as usize / 10_000 % 2] {
            list.push((slab.insert(step), step));
        } else {
            let (handle, value) = list.swap_remove(random / 8 % list.len());
            assert_eq!([slab.remove(handle), slab.remove(handle)], [Some(value), None]);
        }
        most = most.max(list.len());
        assert_eq!((slab.len(), slab.end()), (list.len(), most));
    }
    list.sort_unstable();
    assert!(most > 3 * PAGE && slab.iter().map(|(handle, &value)| (handle, value)).eq(list));
}
