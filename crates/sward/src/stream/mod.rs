//! Keeps the chunks around viewers and in requested regions resident.

mod chunks;
mod dispatch;
mod edits;
mod events;

mod foci;
mod jobs;
mod live_rules;
mod lookup;
mod planner;
mod pool;
mod pump;
mod resident;
mod revision;
mod solids;
mod state;
mod stats;
mod swath;
mod watchers;
mod workers;

pub use events::Event;

pub(crate) use solids::SolidChanges;
pub use stats::Stats;
pub(crate) use swath::Swath;
pub(crate) use watchers::Interest;
pub use watchers::{Layers, Viewer};
pub use workers::{Executor, Task, Workers};

use std::time::Duration;

use crate::BatchId;
use crate::base::check::Check;
use crate::base::slab::{Handle, Slab};
use crate::scatter::lattice::ChunkKey;
use crate::scatter::overlays::Overlays;
use crate::scatter::plan::Plan;
use crate::scatter::recipe::Recipe;
use crate::{Batch, Error, Ground, Region, Rules, Simd, limits};
use chunks::Chunks;
use dispatch::Dispatch;
use edits::Edits;
use live_rules::LiveRules;
use planner::Planner;
use watchers::Watcher;
use workers::Crew;

/// Past this many chunks, tables grow as they fill, not beforehand.
const MOST_ROOM: usize = 1 << 20;

/// Changes are only noted here. Chunks come and go in [`pump`](Self::pump).
pub(crate) struct Stream {
    live: LiveRules,
    watchers: Slab<Watcher>,
    /// The sum of the watchers' room.
    room: usize,
    chunks: Chunks,
    planner: Planner,
    dispatch: Dispatch,
    edits: Edits,
}

impl Stream {
    pub(crate) fn new(ground: Ground, workers: Workers, simd: Simd) -> Result<Self, Error> {
        let (live, dispatch) = (LiveRules::new(ground, simd), Dispatch::new(Crew::start(workers)?));
        let (chunks, (watchers, planner, edits)) = (Chunks::new(), Default::default());
        Ok(Self { live, watchers, room: 0, chunks, planner, dispatch, edits })
    }

    /// Makes new recipes from valid rules. It fails, and changes nothing, if a watcher would then
    /// cover more cells than the limits allow.
    pub(crate) fn set_rules(
        &mut self,
        rules: &Rules,
        overlays: &Overlays,
        now: Duration,
    ) -> Result<(), Error> {
        let recipes = self.live.prepare(rules, overlays);
        for interest in self.watchers.iter().filter_map(|(_, watcher)| watcher.interest.as_ref()) {
            interest.check_size(recipes.iter())?;
        }
        if self.live.install(recipes) {
            self.revise_all(now);
        }
        self.chunks.solid_changes.add_everywhere();
        self.planner.review_due = true;
        self.watchers.handles().into_iter().for_each(|handle| self.rematch(handle));
        Ok(())
    }

    /// Takes a snapshot of changed zones, keep-outs or paint. Later ticks regrow the chunks that the
    /// change affects.
    pub(crate) fn set_overlays(&mut self, overlays: &Overlays) {
        self.live.set_overlays(overlays, |_| true);
        self.planner.review_due = true;
    }

    /// The enabled layers among some.
    pub(crate) fn recipes<'a>(
        &'a self,
        layers: &Layers,
    ) -> impl Iterator<Item = (Handle, &'a Recipe)> {
        let all = self.live.recipes.iter().map(|(handle, recipe)| (handle, &**recipe));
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
        let mut check = Check::default();
        check.numbers("radius_scale", &[interest.radius_scale], [0.0, limits::RADIUS.into()]);
        check.finish()?;
        if let Layers::Only(keys) = &interest.layers {
            keys.iter().try_for_each(|key| rules.layer_index(key).map(drop))?;
        }
        interest.check_size(self.live.recipes.iter().map(|(_, recipe)| &**recipe))
    }

    pub(crate) fn watch(&mut self, interest: Interest, rules: &Rules) -> Result<Handle, Error> {
        self.check(&interest, rules)?;
        let watcher =
            Watcher { interest: Some(interest), covers: Vec::new(), queued: false, room: 0 };
        let handle = self.watchers.insert(watcher);
        self.rematch(handle);
        Ok(handle)
    }

    /// Gives a watcher another interest, or with none removes it.
    pub(crate) fn rewatch(
        &mut self,
        handle: Handle,
        interest: Option<Interest>,
        rules: &Rules,
    ) -> Result<(), Error> {
        interest.iter().try_for_each(|interest| self.check(interest, rules))?;
        let watcher = self.watchers.get_mut(handle).filter(|watcher| watcher.interest.is_some());
        watcher.ok_or(Error::StaleId)?.interest = interest;
        self.rematch(handle);
        Ok(())
    }

    /// Moves a watcher to a valid point.
    pub(crate) fn move_to(&mut self, handle: Handle, point: [f64; 2]) -> Result<(), Error> {
        let watcher = self.watchers.get_mut(handle).ok_or(Error::StaleId)?;
        let region = &mut watcher.interest.as_mut().ok_or(Error::StaleId)?.region;
        if std::mem::replace(region, Region::Around(point)) != Region::Around(point) {
            self.planner.note_moved(handle, watcher);
        }
        Ok(())
    }

    /// Has a watcher's chunks planned anew, and makes room for them here rather than in a tick.
    fn rematch(&mut self, handle: Handle) {
        let Some(watcher) = self.watchers.get_mut(handle) else { return };
        self.room -= watcher.room;
        watcher.match_layers(&self.live.recipes);
        self.room += watcher.room;
        self.planner.note_moved(handle, watcher);

        let slots = self.room.min(MOST_ROOM);
        self.chunks.make_room(slots);
        self.dispatch.make_room(slots);
        self.planner.make_room(slots, self.watchers.len());
    }

    pub(crate) fn events(&self) -> &[Event] {
        self.chunks.log.list.read()
    }

    pub(crate) fn clear_events(&mut self) {
        self.chunks.log.list.count_as_a_tick();
        self.begin(true);
    }

    pub(crate) fn batch(&self, id: BatchId) -> Option<Batch<'_>> {
        self.chunks.batch(id)
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = (BatchId, Batch<'_>)> {
        self.chunks.batches()
    }

    /// A chunk's batches, if it is resident and grown by a plan just like this one.
    pub(crate) fn chunk(
        &self,
        plan: &Plan,
        key: ChunkKey,
    ) -> Option<impl Iterator<Item = Batch<'_>>> {
        let (layer, _) =
            self.live.recipes.iter().find(|(_, recipe)| recipe.plan.is_same_as(plan))?;
        self.chunks.batches_of(layer, key)
    }

    pub(crate) fn stats(&self) -> Stats {
        Stats { queued_edits: self.edits.len(), ..self.chunks.stats }
    }
}
