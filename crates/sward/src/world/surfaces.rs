//! Which of a world's surfaces come from its rules, and which are the meshes of placed instances.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use crate::base::{Handle, Slab};
use crate::scatter::SurfaceSet;
use crate::tick::revisions::SeenRevisions;
use crate::{GroupState, MeshSurface, Transform};

/// The surfaces themselves are in the world's overlays.
#[derive(Default)]
pub(crate) struct OwnedSurfaces {
    pub(crate) handles: Slab<()>,
    /// The rules' surfaces. The host may have changed or removed one since.
    pub(crate) of_level: Vec<(MeshSurface, Handle)>,
    /// By the name of a placed group.
    pub(crate) riders: BTreeMap<String, GroupRiders>,
    /// The groups in which some riders may have to be moved, hidden or shown.
    pub(crate) due: VecDeque<String>,
    pub(crate) seen_groups: SeenRevisions,
}

/// The *riders* of one placed group: the surfaces that are the meshes of its instances.
#[derive(Default)]
pub(crate) struct GroupRiders {
    /// The id of each one's instance, and its handle.
    pub(crate) all: BTreeSet<(u64, Handle)>,
    /// The ids whose riders are shown, by the block of slots in which they were last found. An instance
    /// that is hidden is in no block any more, so only this tells that it was there.
    shown: Vec<Vec<u64>>,
    pub(crate) shown_count: usize,
    pub(crate) seen_blocks: SeenRevisions,
    /// The ids whose riders must be compared with the group.
    pub(crate) due: Vec<u64>,
    pub(crate) due_blocks: Vec<usize>,
}

impl GroupRiders {
    pub(crate) fn has_work(&self) -> bool {
        !self.due.is_empty() || !self.due_blocks.is_empty()
    }

    pub(crate) fn on(&self, id: u64) -> impl Iterator<Item = Handle> {
        let from = self.all.range((id, Handle::LEAST)..);
        from.take_while(move |(own, _)| *own == id).map(|&(_, handle)| handle)
    }

    pub(crate) fn note_shown(&mut self, id: u64, slot: usize) {
        let block = slot / GroupState::BLOCK;
        self.shown.resize_with(self.shown.len().max(block + 1), Vec::new);
        if !self.shown[block].contains(&id) {
            self.shown[block].push(id);
        }
        self.shown_count = self.shown_count.max(slot + 1);
    }

    /// Makes the ids due that one of the due blocks had, and those that it has now.
    pub(crate) fn open_due_block(&mut self, shown: &[Transform]) {
        let Some(block) = self.due_blocks.pop() else { return };
        self.shown.get_mut(block).into_iter().for_each(|was| self.due.append(was));
        let now = shown.chunks(GroupState::BLOCK).nth(block).unwrap_or_default();
        self.due.extend(now.iter().map(|one| one.id));
        self.due.sort_unstable();
        self.due.dedup();
    }
}

/// How the surfaces of new rules differ from the old ones.
pub(crate) struct LevelChange {
    /// For each new surface, its handle if the old rules had it too.
    pub(crate) kept: Vec<Option<Handle>>,
    pub(crate) gone: Vec<Handle>,
}

impl OwnedSurfaces {
    pub(crate) fn compare_level(&self, new: &[MeshSurface]) -> LevelChange {
        let mut old = FxHashMap::<_, Vec<_>>::default();
        self.of_level.iter().for_each(|entry| old.entry(entry.0.hash()).or_default().push(entry.1));
        // Hashing reads every triangle, which a world that is starting can do without.
        let mut take = |surface: &MeshSurface| {
            (!old.is_empty()).then(|| old.get_mut(&surface.hash())?.pop()).flatten()
        };
        let kept = new.iter().map(&mut take).collect();
        LevelChange { kept, gone: old.into_values().flatten().collect() }
    }

    /// Returns a world's surfaces as they would be with other rules.
    pub(crate) fn with_level(&self, all: &SurfaceSet, new: &[MeshSurface]) -> SurfaceSet {
        let (LevelChange { kept, gone }, mut all, mut handles) =
            (self.compare_level(new), all.clone(), Slab::default());
        gone.into_iter().for_each(|handle| _ = all.remove(handle));
        let added = new.iter().zip(kept).filter(|(_, kept)| kept.is_none());
        added.for_each(|(surface, _)| all.set(handles.insert(()), surface.clone()));
        all
    }

    pub(crate) fn add_rider(&mut self, handle: Handle, surface: &MeshSurface) {
        let Some((group, id)) = &surface.placed else { return };
        let riders = self.riders.entry(group.clone()).or_default();
        riders.all.insert((*id, handle));
        if !riders.has_work() {
            self.due.push_back(group.clone());
        }
        riders.due.push(*id);
    }

    pub(crate) fn remove_rider(&mut self, handle: Handle, surface: &MeshSurface) {
        if let Some((group, id)) = &surface.placed
            && let Some(riders) = self.riders.get_mut(group)
        {
            riders.all.remove(&(*id, handle));
            if riders.all.is_empty() {
                self.riders.remove(group);
            }
        }
    }
}
