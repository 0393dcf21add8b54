//! The table of all chunks that a watcher references. It makes the transitions of `state`, and
//! keeps the work lists, the events and the stats in step with them.

use std::sync::Arc;

use super::buffers::BufferStack;
use super::events::BatchLog;
use super::index::ChunkIndex;
use super::paged_slab::PagedSlab;
use super::state::ChunkState;
use crate::base::{Handle, first_generation};
use crate::scatter::{ChunkKey, Recipe, Span};
use crate::stream::reserving::reserve_list;
use crate::stream::{
    Buffer, Chunk, ChunkContent, Finished, JobFit, OutdatedBy, RefKind, SolidChanges,
};
use crate::tick::Revisions;
use crate::{Batch, BatchId, Event, Release, Stats};

#[derive(Default)]
pub(crate) struct ChunkTable {
    pub(crate) all: PagedSlab<Chunk>,
    pub(super) by_key: ChunkIndex,
    /// The chunks whose job state is not `Idle`, which includes every pending one. It may also have
    /// handles of deleted chunks.
    pub(crate) backlog: Vec<Handle>,
    /// The chunks that a new reference has made pending since the planner last ranked any.
    pub(crate) newly_wanted: Vec<Handle>,
    /// The chunks that may no longer be needed. The planner checks each in its next round.
    pub(crate) to_evict: Vec<Handle>,
    /// The buffers of removed batches, on their way to the pool.
    pub(crate) freed: BufferStack,
    pub(crate) log: BatchLog,
    pub(crate) stats: Stats,
    pub(crate) solid_changes: SolidChanges,
    /// A change counter for each chunk, by its index in `all`. The draw layer reads these.
    pub(crate) revisions: Revisions,
    next_serial: u32,
}

impl ChunkTable {
    pub(crate) fn new() -> Self {
        Self { next_serial: first_generation() & !0xff, ..Self::default() }
    }

    /// Allocates room for a number of chunks, so that a tick does not have to.
    pub(crate) fn make_room(&mut self, count: usize) {
        self.all.make_room(count);
        self.revisions.make_room(count);
        self.by_key.make_room(count);
        for list in [&mut self.backlog, &mut self.newly_wanted, &mut self.to_evict] {
            reserve_list(list, count);
        }
        reserve_list(&mut self.log.list.events, count);
    }

    #[inline]
    fn lookup(&self, layer: Handle, key: ChunkKey) -> Option<(Handle, &Chunk)> {
        let mut candidates = self.by_key.candidates(layer, key).filter_map(|at| self.all.at(at));
        candidates.find(|(_, chunk)| (chunk.layer, chunk.key) == (layer, key))
    }

    pub(crate) fn find(&self, layer: Handle, key: ChunkKey) -> Option<Handle> {
        self.lookup(layer, key).map(|(handle, _)| handle)
    }

    pub(crate) fn is_pending(&self, handle: Handle) -> bool {
        self.all.get(handle).is_some_and(Chunk::is_pending)
    }

    pub(crate) fn is_current(&self, handle: Handle) -> bool {
        self.all.get(handle).is_some_and(Chunk::is_current)
    }

    /// Changes a chunk, and updates the backlog and the count of pending chunks to match.
    fn update(&mut self, handle: Handle, change: impl FnOnce(&mut Chunk)) {
        let Some(chunk) = self.all.get_mut(handle) else { return };
        self.stats.pending_chunks -= usize::from(chunk.is_pending());
        change(chunk);
        self.stats.pending_chunks += usize::from(chunk.is_pending());
        if chunk.enter_backlog() {
            self.backlog.push(handle);
        }
    }

    /// Adds a watcher's reference to a chunk, and creates the chunk if this is the first.
    pub(crate) fn add_ref(&mut self, layer: Handle, key: ChunkKey, kind: RefKind) {
        let handle = self.find(layer, key).unwrap_or_else(|| {
            let handle = self.all.insert(Chunk::new(layer, key));
            self.by_key.insert(layer, key, handle.index);
            handle
        });
        let were_pending = self.stats.pending_chunks;
        self.update(handle, |chunk| chunk.add_ref(kind));
        if self.stats.pending_chunks > were_pending {
            self.newly_wanted.push(handle);
        }
    }

    /// Drops a watcher's reference. The chunk is evicted later, since another watcher may take it
    /// in the same round.
    pub(crate) fn drop_ref(&mut self, layer: Handle, key: ChunkKey, kind: RefKind) {
        let Some(handle) = self.find(layer, key) else { return };
        let (mut cancelled, mut may_evict) = (false, false);
        self.update(handle, |chunk| {
            chunk.drop_ref(kind);
            match (kind, chunk.state()) {
                _ if chunk.refs(kind) > 0 => {}
                (RefKind::Kept, _) => may_evict = true,
                (_, ChunkState::Missing) => cancelled = true,
                (_, ChunkState::Outdated(..)) => (cancelled, may_evict) = (true, true),
                (_, ChunkState::Current(_)) => {}
            }
        });
        self.stats.chunks_cancelled += u64::from(cancelled);
        if may_evict {
            self.to_evict.push(handle);
        }
    }

    /// Deletes a chunk that no watcher keeps, and empties an outdated one that no watcher wants.
    pub(crate) fn evict(&mut self, handle: Handle) {
        let Some(chunk) = self.all.get(handle) else { return };
        if chunk.refs(RefKind::Kept) == 0 {
            self.by_key.remove(handle.index);
            self.empty(handle);
            self.all.remove(handle);
        } else if chunk.refs(RefKind::Wanted) == 0 && !chunk.is_current() {
            self.empty(handle);
        }
    }

    /// Returns the chunk at an index of the backlog. If that chunk needs no more work, it removes
    /// the entry instead, and the last entry takes its place.
    pub(crate) fn sift_backlog(&mut self, at: usize) -> Option<(Handle, &Chunk)> {
        let handle = self.backlog[at];
        if let Some(chunk) = self.all.get_mut(handle)
            && !chunk.leave_backlog()
        {
            return Some((handle, chunk));
        }
        self.backlog.swap_remove(at);
        None
    }

    /// Compares a chunk with its layer's newest recipe. If the same instances grow by it, the chunk
    /// takes the new settings. Otherwise it becomes outdated.
    pub(crate) fn review(&mut self, handle: Handle, recipe: &Recipe) {
        self.update(handle, |chunk| chunk.compare_with(recipe));
        let Some(chunk) = self.all.get_mut(handle) else { return };
        let (key, is_current, edition) = (chunk.key, chunk.is_current(), self.log.list.edition);
        let Some(content) = chunk.content_mut() else { return };
        if !is_current {
            self.to_evict.push(handle);
        } else if !Arc::ptr_eq(&content.plan, &recipe.plan) {
            self.solid_changes.add_chunk(&content.plan, key);
            self.solid_changes.add_chunk(&recipe.plan, key);
            content.plan = recipe.plan.clone();
            self.revisions.touch(handle.index as usize);
            if std::mem::replace(&mut content.style_edition, edition) != edition {
                self.log.list.events.extend(content.ids(handle.index).map(Event::BatchRestyled));
            }
        }
    }

    /// Has a worker grow a chunk again. Its content stays visible until then.
    pub(crate) fn outdate(&mut self, handle: Handle, cause: OutdatedBy) {
        self.to_evict.push(handle);
        self.update(handle, |chunk| chunk.outdate(cause));
    }

    /// Shows or drops a job's result, given its layer's newest recipe. Returns whether the chunk
    /// needs another job.
    pub(crate) fn accept(&mut self, finished: Finished, recipe: Option<&Arc<Recipe>>) -> bool {
        let Finished { job, output } = finished;
        self.stats.chunks_grown += 1;
        let is_current = |recipe| {
            Arc::ptr_eq(recipe, &job.recipe) || recipe.fingerprint(job.key) == output.fingerprint
        };
        let (fit, plan) = match recipe.filter(|_| self.is_pending(job.chunk)) {
            Some(recipe) if is_current(recipe) => (JobFit::Current, &recipe.plan),
            Some(_) => (JobFit::TooOld, &job.recipe.plan),
            None => (JobFit::Unneeded, &job.recipe.plan),
        };
        if self.all.get_mut(job.chunk).is_some_and(|chunk| chunk.end_job(fit)) {
            self.empty(job.chunk);
            self.next_serial = self.next_serial.wrapping_add(1 << 8);
            let content =
                ChunkContent::new(plan.clone(), output, self.next_serial, self.log.list.edition);
            self.log.list.events.extend(content.ids(job.chunk.index).map(Event::BatchAdded));
            self.stats.add_chunk(content.buffer.as_deref());
            self.solid_changes.add_chunk(plan, job.key);
            self.revisions.touch(job.chunk.index as usize);
            self.update(job.chunk, |chunk| chunk.show(content, fit));
        } else {
            self.release(output.buffer, job.recipe.plan.layer.release);
        }
        recipe.is_some() && self.is_pending(job.chunk)
    }

    /// Drops a result that is too old to show. Its chunk needs another job. `fit` may be `TooOld` only on
    /// the first attempt.
    pub(crate) fn reject(&mut self, Finished { job, output }: Finished, fit: JobFit) {
        self.stats.chunks_grown += 1;
        self.update(job.chunk, |chunk| _ = chunk.end_job(fit));
        self.release(output.buffer, job.recipe.plan.layer.release);
    }

    /// Removes a chunk's batches, which leaves it `Missing`.
    fn empty(&mut self, handle: Handle) {
        let Some(chunk) = self.all.get_mut(handle) else { return };
        let Some(content) = chunk.take_content() else { return };
        let release = content.plan.layer.release;
        self.solid_changes.add_chunk(&content.plan, chunk.key);
        self.revisions.touch(handle.index as usize);
        self.log.needs_pruning |= content.style_edition == self.log.list.edition;
        // A batch that was added in this same edition gets no `BatchRemoved`. Its `BatchAdded` is
        // pruned instead.
        for id in content.ids(handle.index) {
            if self.log.host_knows(id, content.edition) {
                self.log.list.events.push(Event::BatchRemoved(id, release));
            }
        }
        self.stats.remove_chunk(content.buffer.as_deref());
        self.release(content.buffer, release);
    }

    fn release(&mut self, buffer: Option<Box<Buffer>>, release: Release) {
        if let (Some(buffer), Release::Pool) = (buffer, release) {
            self.freed.push(buffer);
        }
    }

    /// Drops the events about batches that no longer exist, except for `BatchRemoved`, and clamps
    /// each dirty range to its batch's length. `others` gives the length of a batch that is not in this
    /// table.
    pub(crate) fn prune_events(&mut self, others: impl Fn(BatchId) -> Option<usize>) {
        if self.log.end() {
            let mut events = std::mem::take(&mut self.log.list.events);
            // The events of an earlier blocking call are kept, because merging needs them.
            let mut earlier = 0..self.log.list.blocking_from.unwrap_or(0);
            events.retain_mut(|event| {
                let is_earlier = earlier.next().is_some();
                let (Event::BatchAdded(id) | Event::BatchRestyled(id) | Event::BatchChanged(id, _)) = *event
                else {
                    return true;
                };
                let own = self.batch(id).map(|batch| batch.instances().len());
                let Some(len) = own.or_else(|| others(id)) else { return is_earlier };
                if let Event::BatchChanged(_, slots) = event {
                    let end = slots[1].min(len as u32);
                    *slots = [slots[0].min(end), end];
                }
                true
            });
            self.log.list.events = events;
        }
    }

    pub(crate) fn batch(&self, id: BatchId) -> Option<Batch<'_>> {
        let (_, chunk) = self.all.at(id.slot as usize)?;
        let content = chunk.content().filter(|content| content.serial == id.serial & !0xff)?;
        let buffer = content.buffer.as_ref()?;
        let span = Span::of_mesh(&buffer.spans, id.serial as usize & 0xff)?;
        Some(Batch::new(&content.plan, chunk.key, span, &buffer.instances))
    }

    /// Returns what a chunk shows, even if it is outdated. With `needs_all`, it returns `None` if
    /// ground has been loaded or unloaded under the chunk since it was grown.
    #[inline]
    pub(crate) fn shown_in(
        &self,
        layer: Handle,
        key: ChunkKey,
        needs_all: bool,
    ) -> Option<&ChunkContent> {
        match self.lookup(layer, key)?.1.state() {
            ChunkState::Missing => None,
            ChunkState::Outdated(_, OutdatedBy::Load) if needs_all => None,
            ChunkState::Current(content) | ChunkState::Outdated(content, _) => Some(content),
        }
    }

    /// Returns the batches of a chunk, if it is current.
    pub(crate) fn batches_of(
        &self,
        layer: Handle,
        key: ChunkKey,
    ) -> Option<impl Iterator<Item = Batch<'_>>> {
        let handle = self.find(layer, key)?;
        let content = self.all.get(handle).filter(|chunk| chunk.is_current())?.content()?;
        Some(content.ids(handle.index).filter_map(|id| self.batch(id)))
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = (BatchId, Batch<'_>)> {
        let ids = self.all.iter().filter_map(|(at, chunk)| Some(chunk.content()?.ids(at.index)));
        ids.flatten().filter_map(|id| Some((id, self.batch(id)?)))
    }
}
