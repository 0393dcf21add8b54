//! Drives the planner and the workers, within a budget in a tick, or until done in a blocking call.

use super::Streamer;
use crate::Error;
use crate::base::Handle;
use crate::tick::Budget;

/// The percentages of the budget at which planning, sending jobs and receiving results must stop,
/// so that each gets a turn. A second pass offers each of them what is left. The last tenth is for
/// waking the workers.
const FIRST_PASS: [u32; 3] = [40, 60, 90];

impl Streamer {
    pub(crate) fn begin(&mut self, is_tick: bool) {
        self.chunks.log.begin(is_tick);
    }

    pub(crate) fn end(&mut self) {
        self.chunks.prune_events(|id| Some(self.on_surfaces.batch(id)?.instances().len()));
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.is_done_streaming()
            && self.edits.len() == 0
            && !self.recipes.has_old_ground()
            && self.on_surfaces.is_idle()
    }

    pub(super) fn is_done_streaming(&self) -> bool {
        self.planner.is_idle() && self.dispatch.is_idle()
    }

    /// Streams until `share` percent of the budget is spent.
    pub(crate) fn stream_within(&mut self, budget: &mut Budget<'_>, share: u32) {
        if self.is_done_streaming() {
            return;
        }
        scope!("sward::stream");
        let first_pass @ [.., all] = FIRST_PASS.map(|percent| percent * share / 100);
        self.planner.begin_round();
        self.pass(budget, first_pass);
        if budget.has_left(all) {
            self.pass(budget, [all; 3]);
        }
        let waiting = self.dispatch.exchange(&mut self.chunks);
        budget.run(all, || self.dispatch.recycle_one(&mut self.chunks));
        self.dispatch.threads.wake(waiting);
    }

    fn pass(&mut self, budget: &mut Budget<'_>, [planning, sending, receiving]: [u32; 3]) {
        budget.run(planning, || self.plan_one());
        if self.dispatch.threads.is_inline() {
            return budget.run(receiving, || self.grow_one_inline());
        }
        budget.run(sending, || self.dispatch.send_one(&self.recipes, &mut self.chunks));
        self.dispatch.exchange(&mut self.chunks);
        budget.run(receiving, || self.receive_one());
    }

    fn plan_one(&mut self) -> Option<usize> {
        self.planner.step(&self.recipes, &mut self.watchers, &mut self.chunks, &mut self.dispatch)
    }

    fn receive_one(&mut self) -> Option<usize> {
        let (cost, needs_another) = self.dispatch.receive_one(&self.recipes, &mut self.chunks)?;
        self.planner.needs_ranking |= needs_another;
        Some(cost)
    }

    fn grow_one_inline(&mut self) -> Option<usize> {
        let cost = self.dispatch.send_one(&self.recipes, &mut self.chunks);
        if self.dispatch.exchange(&mut self.chunks) == 0 {
            self.dispatch.threads.drop_awaited_fields();
            return cost;
        }
        self.dispatch.threads.take_one_step();
        self.dispatch.exchange(&mut self.chunks);
        self.receive_one();
        Some(Budget::LONG_STEP)
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.is_ground_settled() && self.on_surfaces.is_settled()
    }

    fn is_ground_settled(&self) -> bool {
        let all_is_current =
            self.chunks.stats.pending_chunks == 0 && self.chunks.to_evict.is_empty();
        self.planner.knows_what_is_pending() && all_is_current && self.edits.len() == 0
    }

    pub(crate) fn is_settled_for(&self, watcher: Handle) -> Result<bool, Error> {
        let mut pending = self.pending_for(watcher)?;
        // Until the watcher has its references, a current chunk may still be evicted.
        let has_refs =
            self.watchers.get(watcher).is_some_and(|w| self.planner.has_updated(watcher, w));
        let is_changing = self.planner.is_applying_rules() || self.edits.len() > 0;
        Ok(has_refs
            && !is_changing
            && pending.next().is_none()
            && self.on_surfaces.is_settled_for(watcher))
    }

    /// Whether all the ground that a watcher's instances can stand on is loaded.
    pub(crate) fn has_ground_for(&self, watcher: Handle) -> bool {
        let Some(watcher) = self.watchers.get(watcher) else { return false };
        let Some(interest) = &watcher.interest else { return false };
        let active = watcher.watched.iter().filter(|layer| layer.active);
        let mut recipes = active.filter_map(|layer| self.recipes.by_layer.get(layer.handle));
        recipes.all(|recipe| recipe.has_ground_for(&interest.pivot_rect(&recipe.plan)))
    }

    /// Lists each chunk that a watcher wants and that is not current. An item is `None` if the
    /// chunk is not in the table yet.
    fn pending_for(&self, watcher: Handle) -> Result<impl Iterator<Item = Option<Handle>>, Error> {
        let watcher = self.watchers.get(watcher).ok_or(Error::StaleId)?;
        let interest = watcher.interest.as_ref().ok_or(Error::StaleId)?;

        let active = watcher.watched.iter().filter(|layer| layer.active).filter_map(|layer| {
            let recipe = self.recipes.by_layer.get(layer.handle)?;
            let keys = interest.range(recipe)?.wanted_chunks(layer.lattice);
            let slots = keys.map(|key| self.chunks.find(layer.handle, key));
            Some(slots.filter(|chunk| !chunk.is_some_and(|chunk| self.chunks.is_current(chunk))))
        });
        Ok(active.flatten())
    }

    /// Blocks until every wanted chunk is current. All edits must have been applied first.
    pub(crate) fn settle(&mut self) {
        while !self.is_ground_settled() {
            self.finish_planning();
            self.help_workers();
        }
        self.finish_blocking();
    }

    /// Grows a watcher's chunks ahead of all others, and returns when they are resident.
    pub(crate) fn settle_for(&mut self, watcher: Handle) -> Result<(), Error> {
        loop {
            // A new ranking empties the workers' queue, which lets these chunks go first.
            self.planner.needs_ranking = true;
            self.finish_planning();
            let mut pending: Vec<_> = self.pending_for(watcher)?.flatten().collect();
            if pending.is_empty() {
                self.finish_blocking();
                return Ok(());
            }
            pending.iter().for_each(|&chunk| self.dispatch.put_first(chunk));
            while !pending.is_empty() && self.planner.is_idle() {
                self.help_workers();
                while pending.pop_if(|chunk| !self.chunks.is_pending(*chunk)).is_some() {}
            }
        }
    }

    fn finish_planning(&mut self) {
        while !self.planner.is_idle() {
            self.planner.begin_round();
            self.plan_one();
        }
    }

    /// Sends jobs to the workers, runs a few on this thread, and takes in the results.
    fn help_workers(&mut self) {
        while self.dispatch.send_one(&self.recipes, &mut self.chunks).is_some() {}
        let waiting = self.dispatch.exchange(&mut self.chunks);
        self.dispatch.threads.wake(waiting);
        if !self.dispatch.threads.help(16) {
            std::thread::yield_now();
        }
        self.dispatch.exchange(&mut self.chunks);
        while self.receive_one().is_some() {}
    }

    fn finish_blocking(&mut self) {
        self.recipes.free_retired();
        while self.dispatch.recycle_one(&mut self.chunks).is_some() {}
        self.end();
    }
}
