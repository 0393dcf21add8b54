//! The families of a draw set. A family is all the parts of one layer's mesh, or of one placed group.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::def::{DrawDef, Grouping, Layout};
use super::lods::Lods;
use super::quadtree::{CHUNK_LEVEL, Location, Node, TreeEditor, grid_point};
use super::regrouping::{MOST_FAR, MOST_NEAR, Regrouping};
use super::slots::BLOCK_BITS;
use super::source::{Source, Style};
use super::store::{Square, Store};
use crate::base::slab::{Handle, Slab};
use crate::rules::CHUNK;
use crate::scatter::lattice::ChunkKey;
use crate::{Batch, Tinter, Transform, World};

/// The largest squares of a placed group are 16 km wide.
const PLACED_LEVEL: u32 = 16;

/// A family's quadtrees, by their corners.
type Roots = FxHashMap<[i32; 2], Node>;

pub(super) struct Family {
    pub(super) style: Style,
    roots: Roots,
    root_level: u32,
    /// By the id of a placed instance.
    pub(super) locations: FxHashMap<u64, Location>,
    pub(super) tinter: Option<Arc<Tinter>>,
}

impl Family {
    pub(super) fn for_each_part(&self, mut visit: impl FnMut(Handle)) {
        self.roots.values().for_each(|root| root.for_each_part(&mut visit));
    }
}

pub(super) struct Families {
    pub(super) def: DrawDef,
    pub(super) all: Slab<Family>,
    pub(super) store: Store,
    /// By the name of a mesh.
    lods: BTreeMap<String, Lods>,
    has_new_lods: bool,
    /// The families whose tinter must be compared with the world's.
    pub(super) unchecked_tints: Vec<Handle>,
}

impl Families {
    pub(super) fn new(def: DrawDef) -> Self {
        let (all, store, lods, has_new_lods, unchecked_tints) = Default::default();
        Self { def, all, store, lods, has_new_lods, unchecked_tints }
    }

    pub(super) fn handles(&self) -> Vec<Handle> {
        self.all.iter().map(|(handle, _)| handle).collect()
    }

    pub(super) fn add(&mut self, source: Source) -> Handle {
        let merges = self.def.grouping == Grouping::ByDistance && self.def.layout != Layout::Packed;
        let root_level = match source {
            Source::Group { .. } | Source::OnSurfaces { .. } => PLACED_LEVEL,
            Source::Layer(_) if merges => CHUNK_LEVEL + BLOCK_BITS,
            Source::Layer(_) => CHUNK_LEVEL,
        };
        let lods = self.lods.get(&source.mesh().name).cloned().unwrap_or_default();
        let (style, (roots, locations, tinter)) = (Style::new(source, lods), Default::default());
        let handle = self.all.insert(Family { style, roots, root_level, locations, tinter });
        self.unchecked_tints.push(handle);
        handle
    }

    /// Finds the family that a reader knows by `name`, or adds one to `known`. The family takes the
    /// settings of `source` if they are the newest.
    pub(super) fn find_or_add<Name: Eq + Hash>(
        &mut self,
        known: &mut FxHashMap<Name, Handle>,
        name: Name,
        source: Source,
        world: &World,
    ) -> Handle {
        let found = known.get(&name).and_then(|&at| Some((at, self.all.get(at)?)));
        let Some((handle, family)) = found else {
            known.retain(|_, family| self.all.get(*family).is_some());
            return *known.entry(name).or_insert(self.add(source));
        };
        if source.is_newer_than(&family.style.source, world) {
            self.restyle(handle, source);
        }
        handle
    }

    pub(super) fn remove(&mut self, handle: Handle) {
        for root in self.all.remove(handle).iter().flat_map(|family| family.roots.values()) {
            root.for_each_part(&mut |part| _ = self.store.remove(part));
        }
    }

    /// Gives a family other settings, for the same mesh and the same instances.
    pub(super) fn restyle(&mut self, handle: Handle, source: Source) {
        if let Some(Family { style, .. }) = self.all.get_mut(handle) {
            *style = Style::new(source, std::mem::take(&mut style.lods));
        }
        self.touch_all(handle);
    }

    /// Has each part of a family reported as updated.
    pub(super) fn touch_all(&mut self, handle: Handle) {
        if let Some(family) = self.all.get(handle) {
            family.for_each_part(|part| _ = self.store.touch(part));
        }
    }

    pub(super) fn set_lods(&mut self, mesh: &str, lods: &Lods) {
        self.has_new_lods |= self.lods.insert(mesh.to_owned(), lods.clone()).as_ref() != Some(lods);
    }

    /// Gives the families the LODs that have been set since the last call.
    pub(super) fn take_new_lods(&mut self) {
        if !std::mem::take(&mut self.has_new_lods) {
            return;
        }
        for handle in self.handles() {
            let Some(Family { style, .. }) = self.all.get_mut(handle) else { continue };
            let lods = self.lods.get(&style.source.mesh().name);
            let Some(lods) = lods.filter(|&lods| *lods != style.lods) else { continue };
            let has_other_variants = (style.lods.variants, style.lods.last_is_shared)
                != (lods.variants, lods.last_is_shared);
            style.set_lods(lods.clone());
            if has_other_variants && self.def.grouping != Grouping::Plain {
                self.edit_all(handle, |tree, root, at| tree.rebuild(root, at, Node::default()));
            }
            self.touch_all(handle);
        }
    }

    fn editor(&mut self, family: Handle) -> Option<(TreeEditor<'_>, &mut Roots, u32)> {
        let Family { style, roots, root_level, locations, .. } = self.all.get_mut(family)?;
        let is_by_distance = self.def.grouping == Grouping::ByDistance;
        let separates_variants = is_by_distance && style.lods.variants > 1;
        let tree = TreeEditor {
            store: &mut self.store,
            family,
            separates_variants,
            shares_new_leaves: separates_variants && style.lods.last_is_shared,
            most_placed: if is_by_distance { MOST_FAR } else { MOST_NEAR },
            style,
            locations,
            unlocated: None,
        };
        Some((tree, roots, *root_level))
    }

    /// Edits the tree that holds a point of the grid.
    fn edit_at(
        &mut self,
        family: Handle,
        point: [i32; 2],
        edit: impl FnOnce(&mut TreeEditor<'_>, &mut Node, Square),
    ) {
        let Some((mut tree, roots, level)) = self.editor(family) else { return };
        let square = Square::around(point, level);
        let root = roots.entry(square.corner).or_default();
        edit(&mut tree, root, square);
        if root.is_empty() {
            roots.remove(&square.corner);
        }
    }

    fn edit_all(
        &mut self,
        family: Handle,
        mut edit: impl FnMut(&mut TreeEditor<'_>, &mut Node, Square),
    ) {
        let Some((mut tree, roots, level)) = self.editor(family) else { return };
        roots.retain(|&corner, root| {
            edit(&mut tree, root, Square { corner, level });
            !root.is_empty()
        });
    }

    /// Makes a batch's instances all that a family has of a chunk. `None` removes the chunk.
    pub(super) fn set_chunk(&mut self, family: Handle, chunk: ChunkKey, batch: Option<&Batch<'_>>) {
        let is_a_part = self.def.grouping != Grouping::ByDistance;
        self.edit_at(family, chunk.map(|at| at * CHUNK), |tree, root, square| {
            tree.set_chunk(root, square, chunk, batch.map_or(&[], Batch::instances));
            let most = batch.filter(|_| is_a_part).map(Batch::capacity);
            if most.is_some() {
                root.for_each_part(&mut |part| tree.store.get_mut(part).most_instances = most);
            }
        });
    }

    /// Adds a placed instance, or updates the one with its id, and counts one more sighting of it.
    pub(super) fn put_placed(&mut self, family: Handle, transform: &Transform) {
        let Some(Family { locations, .. }) = self.all.get_mut(family) else { return };
        let mut sightings = 1;
        if let Some(known) = locations.get_mut(&transform.id) {
            known.sightings = known.sightings.saturating_add(1);
            let (part, slot) = (known.part, known.slot as usize);
            let old = &self.store.get(part).slots.transforms[slot];
            if bytemuck::bytes_of(old) == bytemuck::bytes_of(transform) {
                return;
            } else if grid_point(old) == grid_point(transform) {
                return self.store.touch(part).slots.put(slot, transform);
            }
            sightings = known.sightings;
            self.remove_placed(family, transform.id);
        }
        self.edit_at(family, grid_point(transform), |tree, root, square| {
            tree.insert(root, square, transform);
            tree.locations.entry(transform.id).and_modify(|new| new.sightings = sightings);
        });
    }

    pub(super) fn remove_placed(&mut self, family: Handle, id: u64) {
        let Some(Family { locations, .. }) = self.all.get_mut(family) else { return };
        let Some(Location { part, slot, .. }) = locations.remove(&id) else { return };
        if let Some(filler) = self.store.touch(part).slots.remove(slot as usize) {
            locations.entry(filler).and_modify(|location| location.slot = slot);
        }
    }

    /// Drops a part that has no instances left.
    pub(super) fn remove_part(&mut self, part: Handle) {
        let (family, point) = (self.store.get(part).family, self.store.get(part).square.corner);
        self.edit_at(family, point, |_, root, square| root.detach(square, point, part));
        self.store.remove(part);
    }

    /// Drops the families of layers that have no parts. They are made again when they are needed.
    pub(super) fn remove_empty_layers(&mut self) {
        let is_empty =
            |family: &Family| family.roots.is_empty() && family.style.source.layer().is_some();
        for handle in self.handles() {
            if self.all.get(handle).is_some_and(is_empty) {
                self.all.remove(handle);
            }
        }
    }

    pub(super) fn regroup(&mut self, pass: &mut Regrouping<'_>) {
        for family in self.handles() {
            self.edit_all(family, |tree, root, square| pass.regroup(tree, root, square));
        }
    }
}
