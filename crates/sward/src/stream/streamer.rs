//! The streamer, and the calls that change its rules and watchers.

use std::time::Duration;

use super::edit_queue::EditQueue;
use super::on_surfaces::SurfaceStreamer;
use super::{ChunkTable, Dispatch, Interest, Planner, Recipes, SolidChanges, ThreadPool, Watcher};
use crate::base::{Check, Handle, Slab};
use crate::math::Rect;
use crate::scatter::{ChunkKey, Overlays, Plan, Recipe};
use crate::{
    Batch, BatchId, Error, Event, Ground, Layers, Region, Rules, Simd, Stats, Workers, limits,
};

/// Memory is reserved ahead for at most this many chunks. Beyond that, the tables grow as they
/// fill.
const MOST_RESERVED: usize = 1 << 20;

/// The methods in this file only record changes. Chunks are added and removed in
/// [`stream_within`](Self::stream_within), and in the blocking calls.
pub(crate) struct Streamer {
    pub(super) recipes: Recipes,
    pub(super) watchers: Slab<Watcher>,
    /// How many chunks the watchers can keep together, which is what memory is reserved for.
    pub(super) room: usize,
    pub(super) chunks: ChunkTable,
    pub(super) planner: Planner,
    pub(super) dispatch: Dispatch,
    pub(super) edits: EditQueue,
    pub(crate) on_surfaces: SurfaceStreamer,
}

impl Streamer {
    pub(crate) fn new(ground: Ground, workers: Workers, simd: Simd) -> Result<Self, Error> {
        let recipes = Recipes::new(ground, simd);
        let dispatch = Dispatch::new(ThreadPool::start(workers)?);
        let (chunks, edits) = (ChunkTable::new(), EditQueue::new(simd));
        let (watchers, planner) = Default::default();
        Ok(Self {
            recipes,
            watchers,
            room: 0,
            chunks,
            planner,
            dispatch,
            edits,
            on_surfaces: SurfaceStreamer::new(simd),
        })
    }

    /// Makes new recipes from valid rules. It fails, and changes nothing, if a watcher would then
    /// cover more cells than the limits allow.
    pub(crate) fn set_rules(
        &mut self,
        rules: &Rules,
        overlays: &Overlays,
        now: Duration,
    ) -> Result<(), Error> {
        let plans = Plan::all(rules, rules.quality).into_iter();
        let (on_surfaces, on_the_ground): (Vec<_>, _) =
            plans.partition(|plan| plan.on_surfaces.is_some());
        let recipes = self.recipes.prepare(on_the_ground, overlays);
        for interest in self.watchers.iter().filter_map(|(_, watcher)| watcher.interest.as_ref()) {
            interest.check_size(recipes.iter(), on_surfaces.iter())?;
        }
        self.on_surfaces.set_plans(on_surfaces);
        if self.recipes.install(recipes, rules) {
            self.revise_all(now);
        }
        self.chunks.solid_changes.add_everywhere();
        self.planner.review(Rect::WORLD);
        self.watchers.handles().into_iter().for_each(|handle| self.rematch(handle));
        self.make_room();
        Ok(())
    }

    /// Takes a snapshot of changed zones, keep-outs or paint. Later ticks regrow the chunks that the
    /// change affects.
    pub(crate) fn set_overlays(&mut self, overlays: &Overlays) {
        self.set_overlays_in(overlays, Rect::WORLD);
    }

    /// Does the same for overlays that differ from the last ones only in an area.
    pub(crate) fn set_overlays_in(&mut self, overlays: &Overlays, area: Rect) {
        self.recipes.set_overlays(overlays);
        self.planner.review(area);
        self.on_surfaces.set_overlays_in(overlays, area);
    }

    /// Lists the middle of each viewer and region.
    pub(crate) fn watched_points(&self) -> impl Iterator<Item = [f64; 2]> {
        let interests = self.watchers.iter().filter_map(|(_, watcher)| watcher.interest.as_ref());
        interests.map(|interest| interest.region.rect().center())
    }

    /// Lists the handle and the recipe of each selected layer that is enabled.
    pub(crate) fn recipes<'a>(
        &'a self,
        layers: &Layers,
    ) -> impl Iterator<Item = (Handle, &'a Recipe)> {
        let all = self.recipes.by_layer.iter().map(|(handle, recipe)| (handle, &**recipe));
        all.filter(|(_, recipe)| layers.contains(&recipe.plan.layer))
    }

    pub(crate) fn recipe_of(&self, key: &str) -> Option<(Handle, &Recipe)> {
        self.recipes(&Layers::All).find(|(_, recipe)| recipe.plan.layer.key() == key)
    }

    pub(crate) fn has_solid_changes(&self) -> bool {
        !self.chunks.solid_changes.is_empty()
    }

    pub(crate) fn solid_changes(&mut self) -> &mut SolidChanges {
        &mut self.chunks.solid_changes
    }

    fn check(&self, interest: &Interest, rules: &Rules) -> Result<(), Error> {
        interest.region.validate()?;
        let allowed = [0.0, limits::RADIUS.into()];
        Check::run(|check| check.numbers("radius_scale", &[interest.radius_scale], allowed))?;
        if let Layers::Only(keys) = &interest.layers {
            keys.iter().try_for_each(|key| rules.layer_index(key).map(drop))?;
        }
        let on_surfaces = self.on_surfaces.plans(&Layers::All).map(|(_, plan)| plan);
        interest.check_size(self.recipes.by_layer.iter().map(|(_, recipe)| &**recipe), on_surfaces)
    }

    pub(crate) fn add_watcher(
        &mut self,
        interest: Interest,
        rules: &Rules,
    ) -> Result<Handle, Error> {
        self.check(&interest, rules)?;
        let watcher = Watcher { interest: Some(interest), ..Watcher::default() };
        let handle = self.watchers.insert(watcher);
        self.rematch(handle);
        self.make_room();
        Ok(handle)
    }

    /// Changes what a watcher asks for. `None` removes the watcher.
    pub(crate) fn set_interest(
        &mut self,
        handle: Handle,
        interest: Option<Interest>,
        rules: &Rules,
    ) -> Result<(), Error> {
        interest.iter().try_for_each(|interest| self.check(interest, rules))?;
        let watcher = self.watchers.get_mut(handle).filter(|watcher| watcher.interest.is_some());
        watcher.ok_or(Error::StaleId)?.interest = interest;
        self.rematch(handle);
        self.make_room();
        Ok(())
    }

    /// Moves a watcher to a valid point.
    pub(crate) fn move_to(
        &mut self,
        handle: Handle,
        position @ [x, y, z]: [f64; 3],
    ) -> Result<(), Error> {
        let watcher = self.watchers.get_mut(handle).ok_or(Error::StaleId)?;
        let (Interest { region, height, .. }, point) =
            (watcher.interest.as_mut().ok_or(Error::StaleId)?, [x, z]);
        *height = Some(y);
        self.on_surfaces.move_watcher(handle, position);
        let has_moved = std::mem::replace(region, Region::Around(point)) != Region::Around(point);
        if has_moved && !watcher.leeway.contains(point) {
            self.planner.note_moved(handle, watcher);
        }
        Ok(())
    }

    /// Has the planner update a watcher's chunks.
    fn rematch(&mut self, handle: Handle) {
        let Some(watcher) = self.watchers.get_mut(handle) else { return };
        self.room -= watcher.room;
        watcher.match_layers(&self.recipes.by_layer);
        self.room += watcher.room;
        self.on_surfaces.match_watcher(handle, watcher.interest.as_ref());
        self.planner.note_moved(handle, watcher);
    }

    /// Reserves memory for the watchers' chunks, so that a tick does not have to.
    fn make_room(&mut self) {
        let count = self.room.min(MOST_RESERVED);
        self.chunks.make_room(count);
        self.dispatch.make_room(count);
        self.planner.make_room(count, self.watchers.len());
    }

    pub(crate) fn events(&self) -> &[Event] {
        self.chunks.log.list.read()
    }

    pub(crate) fn clear_events(&mut self) {
        self.chunks.log.list.count_as_a_tick();
        self.begin(true);
    }

    pub(crate) fn batch(&self, id: BatchId) -> Option<Batch<'_>> {
        self.chunks.batch(id).or_else(|| self.on_surfaces.batch(id))
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = (BatchId, Batch<'_>)> {
        self.chunks.batches().chain(self.on_surfaces.batches())
    }

    /// Returns a chunk's batches, if it is current and was grown by a plan equal to this one.
    pub(crate) fn chunk(
        &self,
        plan: &Plan,
        key: ChunkKey,
    ) -> Option<impl Iterator<Item = Batch<'_>>> {
        let (layer, _) =
            self.recipes.by_layer.iter().find(|(_, recipe)| recipe.plan.is_same_as(plan))?;
        self.chunks.batches_of(layer, key)
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = Stats { queued_edits: self.edits.len(), ..self.chunks.stats };
        self.on_surfaces.add_to(&mut stats);
        stats
    }
}
