//! A hash table from a chunk's layer and key to its index in the chunk table.
//!
//! An ordinary hash map moves all its entries when it grows, which would stall a frame on a server
//! with many chunks. This one grows by splitting one bucket at a time (linear hashing, Litwin,
//! 1980).

use crate::base::Handle;
use crate::scatter::ChunkKey;
use crate::stream::reserving::reserve_list;

const NONE: u32 = u32::MAX;
const BUCKETS_PER_CHUNK: usize = 2;

#[derive(Clone, Copy)]
struct Link {
    hash: u32,
    /// The index of the next chunk in the same bucket.
    next: u32,
}

#[derive(Default)]
pub(super) struct ChunkIndex {
    /// The index of the first chunk in each bucket.
    buckets: Vec<u32>,
    /// One link for each index of the chunk table.
    links: Vec<Link>,
}

/// The 16 chunks of a square get neighboring buckets, which share a cache line.
#[inline]
fn hash(layer: Handle, [column, row]: ChunkKey) -> u32 {
    let square = u64::from((column >> 2) as u32) << 32 | u64::from((row >> 2) as u32);
    let mixed = (square ^ u64::from(layer.index) << 22).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    (mixed >> 32) as u32 ^ (column & 3 | (row & 3) << 2) as u32
}

impl ChunkIndex {
    pub(super) fn make_room(&mut self, chunks: usize) {
        reserve_list(&mut self.buckets, BUCKETS_PER_CHUNK * chunks);
        reserve_list(&mut self.links, chunks);
    }

    /// A bucket that has been split in the current doubling uses one more bit of the hash.
    #[inline]
    fn bucket_of(&self, hash: u32) -> usize {
        let mask = self.buckets.len().next_power_of_two() - 1;
        let bucket = hash as usize & mask;
        if bucket < self.buckets.len() { bucket } else { bucket & mask >> 1 }
    }

    /// Lists the indices of the chunks that may have a layer and a key. The caller must check them.
    #[inline]
    pub(super) fn candidates(&self, layer: Handle, key: ChunkKey) -> impl Iterator<Item = usize> {
        let mut first = self.buckets.get(self.bucket_of(hash(layer, key))).copied();
        // A link is only read when the next chunk is asked for, which saves a cache miss.
        let mut last = NONE;
        std::iter::from_fn(move || {
            last = first.take().or_else(|| Some(self.links.get(last as usize)?.next))?;
            (last != NONE).then_some(last as usize)
        })
    }

    /// Adds a chunk. Its index may be at most one more than the highest so far.
    pub(super) fn insert(&mut self, layer: Handle, key: ChunkKey, index: u32) {
        if index as usize == self.links.len() {
            self.links.push(Link { hash: 0, next: NONE });
            (0..BUCKETS_PER_CHUNK).for_each(|_| self.add_bucket());
        }
        self.links[index as usize].hash = hash(layer, key);
        self.link(index);
    }

    fn link(&mut self, index: u32) {
        let bucket = self.bucket_of(self.links[index as usize].hash);
        self.links[index as usize].next = std::mem::replace(&mut self.buckets[bucket], index);
    }

    /// Adds a bucket, and moves to it the chunks that belong there. They all come from one bucket.
    fn add_bucket(&mut self) {
        let new = self.buckets.len();
        let source = new.checked_ilog2().map_or(0, |top_bit| new - (1 << top_bit));
        self.buckets.push(NONE);
        let mut index = std::mem::replace(&mut self.buckets[source], NONE);
        while let Some(&Link { next, .. }) = self.links.get(index as usize) {
            self.link(index);
            index = next;
        }
    }

    /// Removes a chunk that is in the table.
    pub(super) fn remove(&mut self, index: u32) {
        let Link { hash, next } = self.links[index as usize];
        let bucket = self.bucket_of(hash);
        if self.buckets[bucket] == index {
            return self.buckets[bucket] = next;
        }
        let mut before = self.buckets[bucket] as usize;
        while self.links[before].next != index {
            before = self.links[before].next as usize;
        }
        self.links[before].next = next;
    }

    /// Counts the chunks, by going through every bucket.
    pub(super) fn count(&self) -> usize {
        let link = |index: u32| self.links.get(index as usize);
        let chain = |&first| std::iter::successors(link(first), move |last| link(last.next));
        self.buckets.iter().flat_map(chain).count()
    }
}
