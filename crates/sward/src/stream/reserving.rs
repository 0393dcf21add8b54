//! Reserves memory in lists that are mostly empty.

use std::collections::BinaryHeap;

/// Makes room for `total` items. `Vec::reserve` may copy a list's whole capacity, but this only
/// copies the items that it has.
pub(super) fn reserve_list<T>(list: &mut Vec<T>, total: usize) {
    if total > list.capacity() {
        let mut larger = Vec::with_capacity(total.max(2 * list.capacity()));
        larger.append(list);
        *list = larger;
    }
}

pub(super) fn reserve_heap<T: Ord>(heap: &mut BinaryHeap<T>, total: usize) {
    if total > heap.capacity() {
        let mut list = std::mem::take(heap).into_vec();
        reserve_list(&mut list, total);
        *heap = list.into();
    }
}
