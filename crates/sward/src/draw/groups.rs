//! Copies the world's placed groups into a draw set's families.
//!
//! A group is read in blocks of slots, and only the blocks that have changed. Its instances are
//! matched by id, so one that only changes its slot in the group is not uploaded again.

use std::collections::{BTreeMap, VecDeque};

use super::families::Families;
use super::source::Source;
use crate::base::hash::Hash;
use crate::base::slab::Handle;
use crate::tick::revisions::SeenRevisions;
use crate::{GroupState, PlacedGroup, PlacedId, Transform, World};

const BLOCK: usize = GroupState::BLOCK;

/// What was in one of the group's slots when it was last read.
#[derive(Clone, Copy, PartialEq)]
struct Sighting {
    id: u64,
    /// A hash of the transform.
    hash: u64,
}

#[derive(Default)]
struct SlotBlock {
    sightings: Vec<Sighting>,
    is_pending: bool,
}

/// What the draw set has of one group.
struct GroupCopy {
    id: PlacedId,
    family: Handle,
    seen: SeenRevisions,
    shown: usize,
    blocks: Vec<SlotBlock>,
    pending_blocks: VecDeque<usize>,
    /// The ids that have left a slot. They are removed when no block is pending, unless they have
    /// turned up in another.
    missing: Vec<u64>,
}

#[derive(Default)]
pub(super) struct GroupReader {
    seen: SeenRevisions,
    /// By the index of the group's id.
    copies: BTreeMap<usize, GroupCopy>,
    /// The groups with pending blocks, which take turns.
    pending: VecDeque<usize>,
}

fn source_of(group: &PlacedGroup<'_>) -> Source {
    let (name, mesh) = (group.name().to_owned(), Box::new(group.mesh().clone()));
    Source::Group { name, mesh, row: group.row.cloned() }
}

fn looks_alike(group: &PlacedGroup<'_>, source: &Source) -> bool {
    let tint = source.row().and_then(|row| row.tint.as_ref());
    (group.mesh(), group.fade(), group.shadow(), group.tint())
        == (source.mesh(), source.fade(), source.shadow(), tint)
}

impl GroupCopy {
    fn new(id: PlacedId, family: Handle) -> Self {
        let (seen, shown, blocks, pending_blocks, missing) = Default::default();
        Self { id, family, seen, shown, blocks, pending_blocks, missing }
    }

    fn catch_up(&mut self, group: &PlacedGroup<'_>) {
        let mut add = |block: usize| {
            self.blocks.resize_with(self.blocks.len().max(block + 1), SlotBlock::default);
            if !std::mem::replace(&mut self.blocks[block].is_pending, true) {
                self.pending_blocks.push_back(block);
            }
        };
        self.seen.catch_up(group.state.revisions(), &mut add);
        let (before, now) = (self.shown, group.shown().len());
        if before != now {
            (before.min(now) / BLOCK..before.max(now).div_ceil(BLOCK)).for_each(add);
        }
        self.shown = now;
    }

    fn read_block(&mut self, families: &mut Families, index: usize, shown: &[Transform]) {
        let shown = shown.chunks(BLOCK).nth(index).unwrap_or_default();
        let block = &mut self.blocks[index];
        let sighting = |transform: &Transform| {
            let words: &[u64; 8] = bytemuck::cast_ref(transform);
            let hash = words.iter().copied().fold(Hash::new(), Hash::word).finish();
            Sighting { id: transform.id, hash }
        };
        let new = Vec::from_iter(shown.iter().map(sighting));
        let differs = |slot: &usize| block.sightings.get(*slot) != new.get(*slot);
        for slot in (0..new.len().max(block.sightings.len())).filter(differs) {
            shown.get(slot).into_iter().for_each(|new| families.put_placed(self.family, new));
            if let Some(&Sighting { id, .. }) = block.sightings.get(slot)
                && let Some(family) = families.all.get_mut(self.family)
                && let Some(location) = family.locations.get_mut(&id)
            {
                location.sightings -= 1;
                self.missing.extend((location.sightings == 0).then_some(id));
                families.store.work += size_of::<Transform>();
            }
        }
        // Comparing a slot takes about an eighth of the time of copying it.
        families.store.work += size_of_val(shown) / 8;
        *block = SlotBlock { sightings: new, is_pending: false };
    }

    fn remove_missing(&mut self, families: &mut Families) {
        for id in std::mem::take(&mut self.missing) {
            let location =
                families.all.get(self.family).and_then(|family| family.locations.get(&id));
            if location.is_some_and(|location| location.sightings == 0) {
                families.remove_placed(self.family, id);
            }
        }
    }
}

impl GroupReader {
    pub(super) fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// Notes which groups have come, changed or gone.
    pub(super) fn catch_up(&mut self, world: &World, families: &mut Families) {
        self.seen.catch_up(world.follow().placed_revisions(), |index| {
            let now = world.placed_at(index).and_then(|id| Some((id, world.placed(id)?)));
            let old = self
                .copies
                .get(&index)
                .and_then(|copy| Some((copy, families.all.get(copy.family)?)));
            if let Some((copy, family)) = old {
                let (mesh, handle) = (family.style.source.mesh(), copy.family);
                match now.filter(|(id, group)| *id == copy.id && group.mesh().name == mesh.name) {
                    Some((_, group)) if looks_alike(&group, &family.style.source) => {}
                    Some((_, group)) => families.restyle(handle, source_of(&group)),
                    None => {
                        families.remove(handle);
                        self.copies.remove(&index);
                        self.pending.retain(|&other| other != index);
                    }
                }
            }
            let Some((id, group)) = now else { return };
            let new = || GroupCopy::new(id, families.add(source_of(&group)));
            let copy = self.copies.entry(index).or_insert_with(new);
            families.unchecked_tints.push(copy.family);
            let was_idle = copy.pending_blocks.is_empty();
            copy.catch_up(&group);
            if was_idle && !copy.pending_blocks.is_empty() {
                self.pending.push_back(index);
            }
        });
    }

    /// Reads changed blocks until the store's work reaches `budget`. It reads at least one.
    pub(super) fn read(&mut self, world: &World, families: &mut Families, budget: usize) {
        while let Some(index) = self.pending.pop_front() {
            let Some(copy) = self.copies.get_mut(&index) else { continue };
            let shown = world.placed(copy.id).map_or(&[][..], |group| group.shown());
            while let Some(block) = copy.pending_blocks.pop_front() {
                copy.read_block(families, block, shown);
                if families.store.work >= budget {
                    break;
                }
            }
            match copy.pending_blocks.is_empty() {
                true => copy.remove_missing(families),
                false => self.pending.push_back(index),
            }
            if families.store.work >= budget {
                break;
            }
        }
    }
}
