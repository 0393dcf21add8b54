//! Sorts the instances of one family into parts by their place.
//!
//! The tree's grid is the layer's cells, or quarters of a meter for a placed group. Each leaf has
//! one part, or one for each variant.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::source::Style;
use super::store::{Square, Store};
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
    /// Whether each variant has parts of its own.
    pub(super) separates_variants: bool,
    /// A leaf with more placed instances than this is split at once.
    pub(super) most_placed: usize,
}

impl TreeEditor<'_> {
    fn variant(&self, variation: impl FnOnce() -> f32) -> u32 {
        if self.separates_variants { self.style.lods.variant(variation()) } else { 0 }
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
                let mut by_variant = Vec::new();
                if self.separates_variants {
                    by_variant.resize(self.style.lods.variants as usize, Vec::new());
                    for &one in instances {
                        by_variant[self.variant(|| batch.variation(one)) as usize].push(one);
                    }
                }
                let share = |variant| by_variant.get(variant as usize).map_or(instances, |own| own);
                for variant in (0..by_variant.len().max(1) as u32).filter(|&v| !share(v).is_empty())
                {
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
                let part = self.part_for(leaf, square, self.variant(|| transform.variation()));
                let slots = &mut self.store.touch(part).slots;
                let slot = slots.len();
                slots.put(slot, transform);
                let location = Location { part, slot: slot as u32, sightings: 0 };
                let known = self.locations.entry(transform.id).or_insert(location);
                *known = Location { sightings: known.sightings, ..location };
                self.store.work += size_of::<Transform>();
                if slot >= self.most_placed && square.level > 0 {
                    self.rebuild(node, square, Node::branch());
                }
            }
        }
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
