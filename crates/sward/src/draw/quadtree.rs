//! Sorts the instances of one family into parts by their place.
//!
//! The tree's grid is the layer's cells, or quarters of a meter for a placed group. Each leaf has
//! one part, or one for each variant. A distant leaf has only one if the variants share their last LOD.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::source::Style;
use super::store::{ALL_VARIANTS, Square, Store};
use crate::base::slab::Handle;
use crate::rules::CHUNK;
use crate::scatter::lattice::ChunkKey;
use crate::{Instance, Transform};

/// The level of a square that is one chunk.
pub(super) const CHUNK_LEVEL: u32 = CHUNK.ilog2();

pub(super) enum Node {
    Leaf(Vec<Handle>),
    Branch(Box<[Node; 4]>),
}

impl Default for Node {
    fn default() -> Self {
        Self::Leaf(Vec::new())
    }
}

impl Node {
    pub(super) fn branch() -> Self {
        Self::Branch(Box::default())
    }

    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Self::Leaf(parts) if parts.is_empty())
    }

    pub(super) fn for_each_part(&self, visit: &mut impl FnMut(Handle)) {
        match self {
            Self::Leaf(parts) => parts.iter().copied().for_each(visit),
            Self::Branch(quarters) => quarters.iter().for_each(|node| node.for_each_part(visit)),
        }
    }

    /// Takes a part out of the leaf at a point, and prunes the branches that this leaves empty.
    pub(super) fn detach(&mut self, square: Square, point: [i32; 2], part: Handle) {
        match self {
            Self::Leaf(parts) => parts.retain(|&other| other != part),
            Self::Branch(quarters) => {
                let index = square.quarter_of(point);
                quarters[index].detach(square.quarter(index), point, part);
                if quarters.iter().all(Self::is_empty) {
                    *self = Self::default();
                }
            }
        }
    }
}

/// Where the copy of a placed instance is.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub(super) part: Handle,
    pub(super) slot: u32,
    /// How many of the group's slots had this id when they were last read. While a group is read
    /// over several calls, an instance that changes its slot can be in none, or in two.
    pub(super) sightings: u32,
}

/// A placed instance's point on the grid. The offset keeps the borders of the large squares away
/// from round coordinates, where levels tend to have their middle.
#[inline]
pub(super) fn grid_point(transform: &Transform) -> [i32; 2] {
    transform.on_plane().map(|meters| (4.0 * meters) as i32 + 0x5555)
}

/// All that a change to one family's tree needs, apart from the node that it starts at.
pub(super) struct TreeEditor<'a> {
    pub(super) store: &'a mut Store,
    pub(super) family: Handle,
    pub(super) style: &'a Style,
    /// By the id of a placed instance.
    pub(super) locations: &'a mut FxHashMap<u64, Location>,
    /// While it is set, it gathers the new parts, and the locations of their instances are out of date.
    pub(super) unlocated: Option<Vec<Handle>>,
    /// Whether each variant has parts of its own.
    pub(super) separates_variants: bool,
    /// Whether a leaf that is empty gets one part for all variants in spite of that.
    pub(super) shares_new_leaves: bool,
    /// A leaf with more placed instances than this is split at once.
    pub(super) most_placed: usize,
}

fn locate(locations: &mut FxHashMap<u64, Location>, id: u64, part: Handle, slot: usize) {
    let location = Location { part, slot: slot as u32, sightings: 0 };
    let known = locations.entry(id).or_insert(location);
    *known = Location { sightings: known.sightings, ..location };
}

impl TreeEditor<'_> {
    /// Does some rebuilds. However many times they move an instance, its location is looked up once.
    pub(super) fn locating_afterwards(&mut self, rebuild: impl FnOnce(&mut Self)) {
        self.unlocated = Some(Vec::new());
        rebuild(self);
        for part in self.unlocated.take().into_iter().flatten() {
            let all = self.store.parts.get(part).map_or(&[][..], |own| &own.slots.transforms);
            all.iter()
                .enumerate()
                .for_each(|(slot, own)| locate(self.locations, own.id, part, slot));
        }
    }

    /// Whether a leaf has one part for all variants.
    pub(super) fn is_shared(&self, leaf: &[Handle]) -> bool {
        leaf.first().map_or(self.shares_new_leaves, |&part| self.store.get(part).is_shared())
    }

    /// The variant that all instances in a leaf count as, unless each has its own.
    fn only_variant(&self, leaf: &[Handle]) -> Option<u32> {
        match self.separates_variants {
            true => self.is_shared(leaf).then_some(ALL_VARIANTS),
            false => Some(0),
        }
    }

    fn part_for(&mut self, leaf: &mut Vec<Handle>, square: Square, variant: u32) -> Handle {
        let known = leaf.iter().find(|&&part| self.store.get(part).variant == variant);
        known.copied().unwrap_or_else(|| {
            leaf.push(self.store.add(self.family, square, variant));
            leaf[leaf.len() - 1]
        })
    }

    /// Makes `instances` all that a node has of a chunk.
    pub(super) fn set_chunk(
        &mut self,
        node: &mut Node,
        square: Square,
        chunk: ChunkKey,
        instances: &[Instance],
    ) {
        match node {
            Node::Branch(quarters) if square.level > CHUNK_LEVEL => {
                let index = square.quarter_of(chunk.map(|at| at * CHUNK));
                self.set_chunk(&mut quarters[index], square.quarter(index), chunk, instances);
            }
            Node::Branch(quarters) => {
                let mut shares: [Vec<Instance>; 4] = Default::default();
                for &instance in instances {
                    let cell = instance.unpack().0.cell().map(|at| at.get());
                    shares[square.quarter_of(cell)].push(instance);
                }
                for (index, share) in shares.iter().enumerate() {
                    self.set_chunk(&mut quarters[index], square.quarter(index), chunk, share);
                }
            }
            Node::Leaf(leaf) => {
                let batch = self.style.source.scattered().unpacker(chunk);
                let (mut by_variant, only) = (Vec::new(), self.only_variant(leaf));
                if only.is_none() {
                    by_variant.resize(self.style.lods.variants as usize, Vec::new());
                    for &one in instances {
                        by_variant[self.style.lods.variant(batch.variation(one)) as usize]
                            .push(one);
                    }
                }
                let share = |variant| by_variant.get(variant as usize).map_or(instances, |own| own);
                let variants = (0..by_variant.len() as u32).chain(only);
                for variant in variants.filter(|&variant| !share(variant).is_empty()) {
                    self.part_for(leaf, square, variant);
                }
                for &handle in leaf.iter() {
                    let part = self.store.get_mut(handle);
                    if part.slots.set_chunk(&batch, share(part.variant)) {
                        self.store.touch(handle);
                    }
                }
                self.store.work += size_of_val(instances);
            }
        }
    }

    /// Adds a placed instance that no part has.
    pub(super) fn insert(&mut self, node: &mut Node, square: Square, transform: &Transform) {
        match node {
            Node::Branch(quarters) => {
                let index = square.quarter_of(grid_point(transform));
                self.insert(&mut quarters[index], square.quarter(index), transform);
            }
            Node::Leaf(leaf) => {
                let own = || self.style.lods.variant(transform.variation());
                let part = self.part_for(leaf, square, self.only_variant(leaf).unwrap_or_else(own));
                let slots = &mut self.store.touch(part).slots;
                let slot = slots.len();
                slots.put(slot, transform);
                match &mut self.unlocated {
                    Some(parts) => parts.extend((slot == 0).then_some(part)),
                    None => locate(self.locations, transform.id, part, slot),
                }
                self.store.work += size_of::<Transform>();
                if slot >= self.most_placed && square.level > 0 {
                    let is_shared = self.is_shared(leaf);
                    self.rebuild_as(is_shared, node, square, Node::branch());
                }
            }
        }
    }

    /// [Rebuilds](Self::rebuild) a node, with or without one part for all variants in each leaf.
    pub(super) fn rebuild_as(
        &mut self,
        shares: bool,
        node: &mut Node,
        square: Square,
        empty: Node,
    ) {
        let usual = std::mem::replace(&mut self.shares_new_leaves, shares);
        self.rebuild(node, square, empty);
        self.shares_new_leaves = usual;
    }

    /// Replaces a node with an empty one, and sorts its instances into new parts there.
    pub(super) fn rebuild(&mut self, node: &mut Node, square: Square, empty: Node) {
        let mut old = Vec::new();
        std::mem::replace(node, empty)
            .for_each_part(&mut |part| old.extend(self.store.remove(part)));
        let mut chunks = BTreeMap::<_, Vec<_>>::new();
        for slots in &old {
            slots.transforms.iter().for_each(|transform| self.insert(node, square, transform));
            for (chunk, instances) in slots.by_chunk(0..slots.packed.len()) {
                chunks.entry(chunk).or_default().extend_from_slice(instances);
            }
        }
        chunks.iter().for_each(|(&chunk, all)| self.set_chunk(node, square, chunk, all));
    }
}
