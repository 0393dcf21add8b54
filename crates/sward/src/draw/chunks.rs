//! Copies the world's resident chunks into a draw set's families.

use rustc_hash::FxHashMap;

use super::extent::length;
use super::families::Families;
use super::source::{LayerMesh, Source};
use crate::base::hash::Hash;
use crate::base::slab::Handle;
use crate::scatter::lattice::ChunkKey;
use crate::tick::revisions::SeenRevisions;
use crate::{Batch, World};

/// What the draw set has of the chunk in one of the streamer's slots.
#[derive(Default)]
struct ChunkCopy {
    /// Its layer and its place, if the draw set has any of it.
    name: Option<(Handle, ChunkKey)>,
    families: Vec<Handle>,
    is_pending: bool,
}

#[derive(Default)]
pub(super) struct ChunkReader {
    pub(super) seen: SeenRevisions,
    copies: Vec<ChunkCopy>,
    /// The slots that have changed and are yet to be read.
    pending: Vec<usize>,
    /// By layer and [`packing_hash`].
    families: FxHashMap<(Handle, u64), Handle>,
}

/// Equal for two batches of a layer if their instances unpack alike and show the same mesh.
fn packing_hash(batch: &Batch<'_>) -> u64 {
    let hash = Hash::new().text(&batch.mesh().name).numbers(&batch.scale_range().map(f64::from));
    let variation = batch.plan.seed.variation_base([0; 2]);
    hash.numbers(&batch.plan.lattice.step).word(variation.into()).finish()
}

impl ChunkReader {
    pub(super) fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// Notes which chunks have changed. Those that are gone are dropped at once, before another
    /// slot can bring the same chunk back.
    pub(super) fn catch_up(&mut self, world: &World, families: &mut Families) {
        self.seen.catch_up(world.stream.revisions(), |slot| {
            self.copies.resize_with(self.copies.len().max(slot + 1), ChunkCopy::default);
            let copy = &mut self.copies[slot];
            let name = world.stream.resident(slot).map(|chunk| (chunk.layer, chunk.key));
            if let Some((_, key)) = copy.name.take_if(|old| Some(*old) != name) {
                copy.families.drain(..).for_each(|family| families.set_chunk(family, key, None));
            }
            if name.is_some() && !std::mem::replace(&mut copy.is_pending, true) {
                self.pending.push(slot);
            }
        });
    }

    /// Reads changed chunks, the nearest first, until the store's work reaches `budget`. It reads
    /// at least one.
    pub(super) fn read(
        &mut self,
        world: &World,
        families: &mut Families,
        eye: [f64; 3],
        budget: usize,
    ) {
        let distance = |slot: usize| {
            let batch = world.stream.resident(slot)?.batches.next()?;
            let ([low, high], [x, _, z]) = (batch.bounds(), batch.origin());
            let middle = |axis: usize| f64::from(low[axis] + high[axis]) / 2.0 - eye[axis];
            Some(length([x + middle(0), 0.0, z + middle(2)]).to_bits())
        };
        self.pending.sort_by_cached_key(|&slot| std::cmp::Reverse(distance(slot)));
        while let Some(slot) = self.pending.pop() {
            self.read_chunk(world, families, slot);
            if families.store.work >= budget {
                break;
            }
        }
    }

    fn read_chunk(&mut self, world: &World, families: &mut Families, slot: usize) {
        self.copies[slot].is_pending = false;
        let Some(chunk) = world.stream.resident(slot) else { return };
        let mut now = Vec::new();
        for batch in chunk.batches.filter(|batch| !batch.instances().is_empty()) {
            let name = (chunk.layer, packing_hash(&batch));
            let source = Source::Layer(LayerMesh::new(chunk.plan, &batch));
            let family = families.find_or_add(&mut self.families, name, source, world);
            families.set_chunk(family, chunk.key, Some(&batch));
            now.push(family);
        }
        let copy = &mut self.copies[slot];
        for &family in copy.families.iter().filter(|family| !now.contains(family)) {
            families.set_chunk(family, chunk.key, None);
        }
        (copy.name, copy.families) = (Some((chunk.layer, chunk.key)), now);
    }
}
