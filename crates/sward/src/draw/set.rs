//! The object that a renderer keeps, and the steps of bringing it up to date.

use std::collections::BTreeMap;
use std::ops::Range;

use super::chunks::ChunkReader;
use super::clusters::arrange;
use super::cubes::CubeReader;
use super::def::{DrawDef, Grouping};
use super::families::Families;
use super::groups::GroupReader;
use super::lods::{Camera, Lods};
use super::part::Part;
use super::recoloring::Recoloring;
use super::regrouping::Regrouping;
use super::store::PartId;
use crate::base::slab::Handle;
use crate::{Error, World};

/// Something that a renderer must do to its buffers. Apply all the changes of a call, in order,
/// before you draw. The removals come first, so their buffers can be used again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Change<'a> {
    /// Make a buffer with room for the part's [capacity](Part::capacity). A `Dirty` for all its
    /// instances and an `Updated` come next.
    Added(Part<'a>),
    /// [Write](Part::write) these slots of the part's buffer. If you keep
    /// [colors](Part::write_colors), write theirs too.
    Dirty(Part<'a>, Range<usize>),
    /// The part's count, bounds, LOD, fade, tint or shadow settings may have changed. Read them
    /// again.
    Updated(Part<'a>),
    /// Drop the part's buffer, or put it in a pool.
    Removed(PartId),
}

/// A [`Change`] that borrows nothing.
enum Entry {
    Added(PartId),
    Dirty(PartId, Range<usize>),
    Updated(PartId),
    Removed(PartId),
}

/// The parts that one renderer draws of a world.
///
/// It keeps its own copy of the instances, and compares that with the world. So you can call
/// [`sync`](Self::sync) as often or as seldom as you like, several draw sets can read one world,
/// and the parts stay valid while the world ticks. Given another world, it removes the old one's
/// parts.
pub struct DrawSet {
    families: Families,
    chunks: ChunkReader,
    cubes: CubeReader,
    groups: GroupReader,
    recoloring: Recoloring,
    /// The camera of the last call, in Sward's axes.
    camera: Option<Camera>,
    /// Whether the parts have yet to be fitted to that camera.
    is_regrouping: bool,
    /// How far the wind can move each mesh, by name. Many families may share one mesh.
    wind_bounds: BTreeMap<String, f32>,
    entries: Vec<Entry>,
}

impl DrawSet {
    /// A draw set with no parts.
    pub fn new(def: DrawDef) -> Self {
        let (chunks, cubes, groups, camera, is_regrouping, wind_bounds, entries) =
            Default::default();
        Self {
            families: Families::new(def),
            chunks,
            cubes,
            groups,
            recoloring: Recoloring::default(),
            camera,
            is_regrouping,
            wind_bounds,
            entries,
        }
    }

    /// Says which LODs and variants your engine has of the mesh with this name. Call it before the
    /// first `sync`: a change to the number of variants replaces the mesh's parts.
    pub fn set_lods(&mut self, mesh: &str, lods: &Lods) -> Result<(), Error> {
        lods.validate()?;
        self.families.set_lods(mesh, lods);
        Ok(())
    }

    /// Changes the [budget](DrawDef::budget).
    pub fn set_budget(&mut self, bytes: usize) {
        self.families.def.budget = bytes;
    }

    /// Catches up with the world and the camera, as far as the budget goes, and returns what the
    /// renderer must do. If neither has changed, it returns nothing.
    pub fn sync<'a>(
        &'a mut self,
        world: &World,
        camera: &Camera,
    ) -> impl Iterator<Item = Change<'a>> + use<'a> {
        self.update(world, camera, self.families.def.budget);
        self.changes()
    }

    /// The same as [`sync`](Self::sync) with no budget, for a loading screen or a screenshot.
    pub fn settle<'a>(
        &'a mut self,
        world: &World,
        camera: &Camera,
    ) -> impl Iterator<Item = Change<'a>> + use<'a> {
        self.update(world, camera, usize::MAX);
        self.changes()
    }

    /// Whether the last call caught up with everything, and left nothing for later ones.
    pub fn is_settled(&self) -> bool {
        let has_read_all =
            self.chunks.is_settled() && self.cubes.is_settled() && self.groups.is_settled();
        has_read_all && self.recoloring.is_settled() && !self.is_regrouping
    }

    /// The changes that the last `sync` or `settle` returned.
    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Added(id) => self.part(*id).map(Change::Added),
            Entry::Dirty(id, slots) => {
                self.part(*id).map(|part| Change::Dirty(part, slots.clone()))
            }
            Entry::Updated(id) => self.part(*id).map(Change::Updated),
            Entry::Removed(id) => Some(Change::Removed(*id)),
        })
    }

    /// A part, or `None` if it has been removed.
    #[inline]
    pub fn part(&self, id: PartId) -> Option<Part<'_>> {
        let Families { def, all, store, .. } = &self.families;
        let stored = store.parts.get(id.0)?;
        Some(Part { id, stored, style: &all.get(stored.family)?.style, def })
    }

    /// The part whose id has this [index](PartId::index), if there is one.
    pub fn part_at(&self, index: usize) -> Option<Part<'_>> {
        self.part(PartId(self.families.store.parts.at(index)?.0))
    }

    /// Every part, in no particular order.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.families.store.parts.iter().filter_map(|(handle, _)| self.part(PartId(handle)))
    }

    fn update(&mut self, world: &World, camera: &Camera, budget: usize) {
        scope!("sward::draw::sync");
        let camera = camera.in_swards_axes(self.families.def.axes);
        let has_moved = self.camera.replace(camera) != Some(camera);
        self.families.store.work = 0;
        self.families.take_new_lods();
        self.read_world(world, &camera, budget);
        self.recoloring.catch_up(world, &mut self.families);
        self.recoloring.recolor(&mut self.families, budget);
        self.pad_for_wind(world);
        let is_by_distance = self.families.def.grouping == Grouping::ByDistance;
        if is_by_distance && (has_moved || self.is_regrouping || self.families.store.has_news()) {
            self.regroup(&camera, has_moved, budget);
            self.choose_lods(&camera);
        }
        self.report();
    }

    fn read_world(&mut self, world: &World, camera: &Camera, budget: usize) {
        let Self { families, chunks, cubes, groups, .. } = self;
        if !chunks.seen.follows(world.stream.revisions()) {
            families.handles().into_iter().for_each(|family| families.remove(family));
            (*chunks, *cubes, *groups) = Default::default();
        }
        chunks.catch_up(world, families);
        groups.catch_up(world, families);
        cubes.catch_up(world, families);
        groups.read(
            world,
            families,
            if chunks.is_settled() && cubes.is_settled() { budget } else { budget / 2 },
        );
        cubes.read(
            world,
            families,
            camera.position,
            if chunks.is_settled() { budget } else { budget / 4 * 3 },
        );
        chunks.read(world, families, camera.position, budget);
    }

    /// Widens the bounds of the meshes that the wind can now move farther.
    fn pad_for_wind(&mut self, world: &World) {
        let Some(wind) = world.wind().map(|wind| wind.frame()) else { return };
        let mut has_grown = false;
        for (mesh, bound) in &mut self.wind_bounds {
            has_grown |= std::mem::replace(bound, wind.greatest_bound(mesh)) < *bound;
        }
        if !has_grown && !self.families.store.has_news() {
            return;
        }
        for index in 0..self.families.all.end() {
            let Some((handle, family)) = self.families.all.at(index) else { continue };
            let mesh = &family.style.source.mesh().name;
            let bound = match self.wind_bounds.get(mesh) {
                Some(&bound) => bound,
                None => *self.wind_bounds.entry(mesh.clone()).or_insert(wind.greatest_bound(mesh)),
            };
            if bound > family.style.wind_bound {
                self.families
                    .all
                    .get_mut(handle)
                    .into_iter()
                    .for_each(|own| own.style.wind_bound = bound);
                self.families.touch_all(handle);
            }
        }
    }

    fn regroup(&mut self, camera: &Camera, has_moved: bool, budget: usize) {
        // It has a budget of its own, so that new parts near the camera are split before they are
        // uploaded, however much else is streaming in.
        self.families.store.work = 0;
        let (merges, budget) = (has_moved || self.is_regrouping, budget.max(1));
        let mut pass = Regrouping { camera, merges, budget, is_unfinished: false };
        self.families.regroup(&mut pass);
        self.is_regrouping = pass.is_unfinished;
    }

    fn choose_lods(&mut self, camera: &Camera) {
        let Families { all, store, .. } = &mut self.families;
        for index in 0..store.parts.end() {
            let Some((handle, part)) = store.parts.at(index) else { continue };
            let Some(family) = all.get(part.family) else { continue };
            let (style, last) = (&family.style, family.style.lods.least_pixels.len() as u32);
            let lod = style.lod(&part.slots.extent, camera, part.lod);
            // The budget may not yet have let its variants part.
            let lod = lod.map(|lod| if part.is_shared() { last } else { lod });
            if lod != part.lod {
                store.touch(handle).lod = lod;
            }
        }
    }

    /// Turns what has happened to the parts into the list of changes.
    fn report(&mut self) {
        self.entries.clear();
        if !self.families.store.has_news() {
            return;
        }
        for handle in self.families.store.take_touched() {
            match self.families.store.get(handle).slots.len() {
                0 => self.families.remove_part(handle),
                _ => self.report_part(handle),
            }
        }
        self.entries.splice(..0, self.families.store.removed.drain(..).map(Entry::Removed));
        self.families.remove_empty_layers();
    }

    fn report_part(&mut self, handle: Handle) {
        let Families { def, all, store, .. } = &mut self.families;
        let (id, Some(part)) = (PartId(handle), store.parts.get_mut(handle)) else { return };
        let Some(family) = all.get_mut(part.family) else { return };
        if def.grouping != Grouping::ByDistance {
            part.lod = Some(0);
        }
        if def.grouping == Grouping::Sorted {
            let was_sorted;
            (part.clusters, was_sorted) = arrange(&mut part.slots, &family.style);
            for (transform, slot) in part.slots.transforms.iter().zip(0..).filter(|_| was_sorted) {
                family.locations.entry(transform.id).and_modify(|location| location.slot = slot);
            }
        }
        let count = part.slots.len();
        if count > part.capacity {
            store.removed.extend((part.capacity > 0).then_some(id));
            let [low, high] = part.slots.extent.pivots;
            part.origin = [0, 1, 2].map(|axis| low[axis].midpoint(high[axis]).round());
            // A part that has grown once is likely to grow again.
            let spare = if part.capacity > 0 { count } else { count / 8 };
            part.capacity = part.most_instances.unwrap_or((count + spare + 1).next_multiple_of(8));
            part.tinter.clone_from(&family.tinter);
            part.slots.mark(0..count);
            self.entries.push(Entry::Added(id));
        }
        self.entries
            .extend(part.slots.take_dirty().into_iter().map(|slots| Entry::Dirty(id, slots)));
        self.entries.push(Entry::Updated(id));
    }
}

impl std::fmt::Debug for DrawSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DrawSet")
            .field("def", &self.families.def)
            .field("parts", &self.families.store.parts.len())
            .finish_non_exhaustive()
    }
}
