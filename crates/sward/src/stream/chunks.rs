//! Every chunk that somebody watches: who wants it, what it holds, and whether that is current.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::events::{BatchLog, Event};
use super::jobs::Finished;
use super::pool::{Buffer, Stack};
use super::solids::SolidChanges;
use super::stats::Stats;
use crate::BatchId;
use crate::base::slab::{Handle, Slab, first_generation};
use crate::scatter::batch::Span;
use crate::scatter::lattice::ChunkKey;
use crate::scatter::plan::Plan;
use crate::scatter::recipe::Recipe;
use crate::tick::revisions::Revisions;
use crate::{Batch, Release};

pub(super) struct Slot {
    pub(super) layer: Handle,
    pub(super) key: ChunkKey,
    /// How many watchers have it within their radius, and within their margin.
    wanted_by: u32,
    kept_by: u32,
    pub(super) content: Option<Content>,
    /// Whether the content is what the rules give now.
    current: bool,
    /// Whether a job for it is out.
    pub(super) sent: bool,
    in_backlog: bool,
    /// Whether its last job came back too late for the rules.
    overtaken: bool,
    /// Whether it waits to be revised for an edit of the ground.
    pub(super) stale: bool,
}

pub(super) struct Content {
    pub(super) plan: Arc<Plan>,
    fingerprint: u64,
    /// Whether it has missed a change of the ground, so that no rules make it current again.
    is_void: bool,
    /// Whether that change was a loading.
    pub(super) lacks_ground: bool,
    /// Whether it may differ from what the unedited ground gives.
    pub(super) edited: bool,
    /// Whether its instances are in the order that the kernel gave them.
    pub(super) is_in_order: bool,
    pub(super) buffer: Option<Box<Buffer>>,
    serial: u32,
    /// The edition of the event list in which it was added.
    pub(super) edition: u32,
    /// The last edition that tells the host to read its settings.
    style_edition: u32,
}

impl Slot {
    pub(super) fn is_pending(&self) -> bool {
        self.wanted_by > 0 && !self.current
    }
}

impl Content {
    pub(super) fn id(&self, slot: u32, mesh: usize) -> BatchId {
        BatchId { slot, serial: self.serial | mesh as u32 }
    }

    fn ids(&self, slot: u32) -> impl Iterator<Item = BatchId> {
        let spans = self.buffer.iter().flat_map(|buffer| &buffer.spans);
        spans.map(move |span| self.id(slot, span.mesh()))
    }

    pub(super) fn is_grown_by(&self, recipe: &Recipe, key: ChunkKey) -> bool {
        !self.is_void && self.fingerprint == recipe.fingerprint(key)
    }
}

/// A watcher's hold on a chunk. It keeps every chunk that it wants.
#[derive(Clone, Copy)]
pub(super) enum Hold {
    Want,
    Keep,
}

#[derive(Default)]
pub(super) struct Chunks {
    pub(super) slots: Slab<Slot>,
    by_key: FxHashMap<(Handle, ChunkKey), Handle>,
    /// Every pending slot, and some that no longer are.
    pub(super) backlog: Vec<Handle>,
    /// Slots that may have lost their last reason to hold anything.
    pub(super) doubtful: Vec<Handle>,
    /// Buffers on their way to the pool.
    pub(super) departed: Stack,
    pub(super) log: BatchLog,
    pub(super) stats: Stats,
    pub(super) solid_changes: SolidChanges,
    /// By slot: changes to its batches, for the draw layer.
    pub(super) revisions: Revisions,
    next_serial: u32,
}

impl Chunks {
    pub(super) fn new() -> Self {
        Self { next_serial: first_generation() & !0xff, ..Self::default() }
    }

    /// Makes room now, so that a tick need not.
    pub(super) fn make_room(&mut self, slots: usize) {
        self.slots.make_room(slots);
        self.revisions.make_room(slots);
        // At most half full, the map clears its tombstones in place.
        self.by_key.reserve((2 * slots).saturating_sub(self.by_key.len()));
        self.backlog.reserve(slots.saturating_sub(self.backlog.len()));
        self.doubtful.reserve(slots.saturating_sub(self.doubtful.len()));
        self.log.list.events.reserve(slots.saturating_sub(self.log.list.events.len()));
    }

    pub(super) fn find(&self, layer: Handle, key: ChunkKey) -> Option<Handle> {
        self.by_key.get(&(layer, key)).copied()
    }

    pub(super) fn is_pending(&self, handle: Handle) -> bool {
        self.slots.get(handle).is_some_and(Slot::is_pending)
    }

    pub(super) fn is_current(&self, handle: Handle) -> bool {
        self.slots.get(handle).is_some_and(|slot| slot.current)
    }

    /// Changes a slot, and keeps the count and the list of pending slots true.
    fn update(&mut self, handle: Handle, change: impl FnOnce(&mut Slot)) {
        let Some(slot) = self.slots.get_mut(handle) else { return };
        self.stats.pending_chunks -= usize::from(slot.is_pending());
        change(slot);
        self.stats.pending_chunks += usize::from(slot.is_pending());
        if slot.is_pending() && !slot.in_backlog {
            slot.in_backlog = true;
            self.backlog.push(handle);
        }
    }

    pub(super) fn hold(&mut self, layer: Handle, key: ChunkKey, hold: Hold) {
        let handle = *self.by_key.entry((layer, key)).or_insert_with(|| {
            self.slots.insert(Slot {
                layer,
                key,
                wanted_by: 0,
                kept_by: 0,
                content: None,
                current: false,
                sent: false,
                in_backlog: false,
                overtaken: false,
                stale: false,
            })
        });
        self.update(handle, |slot| match hold {
            Hold::Want => slot.wanted_by += 1,
            Hold::Keep => slot.kept_by += 1,
        });
    }

    pub(super) fn let_go(&mut self, layer: Handle, key: ChunkKey, hold: Hold) {
        let Some(handle) = self.find(layer, key) else { return };
        let (mut cancelled, mut doubtful) = (false, false);
        self.update(handle, |slot| match hold {
            Hold::Want => {
                slot.wanted_by -= 1;
                cancelled = slot.wanted_by == 0 && !slot.current;
                doubtful = cancelled && slot.content.is_some();
            }
            Hold::Keep => {
                slot.kept_by -= 1;
                doubtful = slot.kept_by == 0;
            }
        });
        self.stats.chunks_cancelled += u64::from(cancelled);
        if doubtful {
            self.doubtful.push(handle);
        }
    }

    /// Removes a slot that nobody keeps, and empties an outdated one that nobody wants.
    pub(super) fn evict(&mut self, handle: Handle) {
        let Some(&Slot { layer, key, wanted_by, kept_by, current, .. }) = self.slots.get(handle)
        else {
            return;
        };
        if kept_by == 0 || (wanted_by == 0 && !current) {
            self.empty(handle);
        }
        if kept_by == 0 {
            self.slots.remove(handle);
            self.by_key.remove(&(layer, key));
        }
    }

    /// The slot at a place in the backlog, if it is pending. If not, the last takes its place.
    pub(super) fn sift_backlog(&mut self, at: usize) -> Option<(Handle, &Slot)> {
        let handle = self.backlog[at];
        if let Some(slot) = self.slots.get_mut(handle) {
            slot.in_backlog = slot.is_pending();
            if slot.in_backlog {
                return Some((handle, slot));
            }
        }
        self.backlog.swap_remove(at);
        None
    }

    /// Holds a slot's content against the rules as they are now. Outdated content stays until its
    /// replacement is ready, so that nothing flickers.
    pub(super) fn review(&mut self, handle: Handle, recipe: &Recipe) {
        let Some(Slot { key, content: Some(content), .. }) = self.slots.get_mut(handle) else {
            return;
        };
        let current = content.is_grown_by(recipe, *key);
        if !current {
            self.doubtful.push(handle);
        } else if !Arc::ptr_eq(&content.plan, &recipe.plan) {
            self.solid_changes.add_chunk(&content.plan, *key);
            self.solid_changes.add_chunk(&recipe.plan, *key);
            content.plan = recipe.plan.clone();
            self.revisions.touch(handle.index as usize);
            if std::mem::replace(&mut content.style_edition, self.log.list.edition)
                != self.log.list.edition
            {
                self.log.list.events.extend(content.ids(handle.index).map(Event::BatchRestyled));
            }
        }
        self.update(handle, |slot| slot.current = current);
    }

    /// Has a slot grown anew by a worker. Its content stays until then.
    pub(super) fn void(&mut self, handle: Handle) {
        self.doubtful.push(handle);
        self.update(handle, |slot| {
            slot.current = false;
            slot.content.iter_mut().for_each(|content| content.is_void = true);
        });
    }

    /// Takes in a job's result, given its layer's recipe as it is now. Returns whether the slot
    /// needs another job.
    pub(super) fn accept(&mut self, finished: Finished, recipe: Option<&Arc<Recipe>>) -> bool {
        let Finished { job, fingerprint, edited, buffer } = finished;
        self.stats.chunks_grown += 1;
        let mut plan = None;
        let mut current = false;
        if let Some(slot) = self.slots.get_mut(job.slot) {
            slot.sent = false;
            if let Some(recipe) = recipe.filter(|_| slot.is_pending()) {
                current =
                    Arc::ptr_eq(recipe, &job.recipe) || recipe.fingerprint(job.key) == fingerprint;
                // Rules that change every frame would overtake every job, so show each second one.
                let show = current || slot.overtaken;
                slot.overtaken = !show;
                plan = show.then(|| if current { &recipe.plan } else { &job.recipe.plan });
            }
        }
        match plan {
            Some(plan) => {
                self.empty(job.slot);
                self.next_serial = self.next_serial.wrapping_add(1 << 8);
                let (serial, edition) = (self.next_serial, self.log.list.edition);
                let content = Content {
                    plan: plan.clone(),
                    fingerprint,
                    is_void: false,
                    lacks_ground: false,
                    edited,
                    is_in_order: true,
                    buffer,
                    serial,
                    edition,
                    style_edition: edition,
                };
                self.log.list.events.extend(content.ids(job.slot.index).map(Event::BatchAdded));
                self.stats.add_chunk(content.buffer.as_deref());
                self.solid_changes.add_chunk(plan, job.key);
                self.revisions.touch(job.slot.index as usize);
                self.update(job.slot, |slot| {
                    (slot.content, slot.current) = (Some(content), current)
                });
            }
            None => self.release(buffer, job.recipe.plan.layer.release),
        }
        recipe.is_some() && self.is_pending(job.slot)
    }

    fn empty(&mut self, handle: Handle) {
        let Some(slot) = self.slots.get_mut(handle) else { return };
        let Some(content) = slot.content.take() else { return };
        let release = content.plan.layer.release;
        self.solid_changes.add_chunk(&content.plan, slot.key);
        self.revisions.touch(handle.index as usize);
        self.log.needs_pruning |= content.style_edition == self.log.list.edition;
        // The host has not heard of a batch that this edition added, and now never will.
        for id in content.ids(handle.index) {
            if self.log.has_told_of(id, content.edition) {
                self.log.list.events.push(Event::BatchRemoved(id, release));
            }
        }
        self.stats.remove_chunk(content.buffer.as_deref());
        self.release(content.buffer, release);
    }

    fn release(&mut self, buffer: Option<Box<Buffer>>, release: Release) {
        if let (Some(buffer), Release::Pool) = (buffer, release) {
            self.departed.push(buffer);
        }
    }

    /// Drops the events that name a batch which is gone, but for those that say so, and holds
    /// changed slots to those that there are.
    pub(super) fn prune_events(&mut self) {
        if self.log.end() {
            let mut events = std::mem::take(&mut self.log.list.events);
            // An earlier blocking call's events for a batch that is gone are merged away later.
            let mut earlier = 0..self.log.list.blocking_from.unwrap_or(0);
            events.retain_mut(|event| {
                let is_earlier = earlier.next().is_some();
                let (Event::BatchAdded(id) | Event::BatchRestyled(id) | Event::BatchChanged(id, _)) = *event
                else {
                    return true;
                };
                let Some(batch) = self.batch(id) else { return is_earlier };
                if let Event::BatchChanged(_, slots) = event {
                    let end = slots[1].min(batch.instances().len() as u32);
                    *slots = [slots[0].min(end), end];
                }
                true
            });
            self.log.list.events = events;
        }
    }

    pub(super) fn batch(&self, id: BatchId) -> Option<Batch<'_>> {
        let (_, slot) = self.slots.at(id.slot as usize)?;
        let content =
            slot.content.as_ref().filter(|content| content.serial == id.serial & !0xff)?;
        let buffer = content.buffer.as_ref()?;
        let span = Span::of_mesh(&buffer.spans, id.serial as usize & 0xff)?;
        Some(Batch::new(&content.plan, slot.key, span, &buffer.instances))
    }

    /// The batches that a chunk shows, current or not, and whether they are in the kernel's order.
    /// With `needs_all`, there are none if its ground has been loaded since.
    #[inline]
    pub(super) fn shown_in(
        &self,
        layer: Handle,
        key: ChunkKey,
        needs_all: bool,
    ) -> Option<(impl Iterator<Item = Batch<'_>>, bool)> {
        let content = self
            .slots
            .get(self.find(layer, key)?)?
            .content
            .as_ref()
            .filter(|content| !(needs_all && content.lacks_ground))?;
        let batches = content.buffer.iter().flat_map(move |buffer| {
            buffer
                .spans
                .iter()
                .map(move |span| Batch::new(&content.plan, key, span, &buffer.instances))
        });
        Some((batches, content.is_in_order))
    }

    /// The batches of a chunk, if it is current.
    pub(super) fn batches_of(
        &self,
        layer: Handle,
        key: ChunkKey,
    ) -> Option<impl Iterator<Item = Batch<'_>>> {
        let handle = self.find(layer, key)?;
        let content = self.slots.get(handle).filter(|slot| slot.current)?.content.as_ref()?;
        Some(content.ids(handle.index).filter_map(|id| self.batch(id)))
    }

    pub(super) fn batches(&self) -> impl Iterator<Item = (BatchId, Batch<'_>)> {
        let contents =
            self.slots.iter().filter_map(|(handle, slot)| Some((handle, slot.content.as_ref()?)));
        let ids = contents.flat_map(|(handle, content)| content.ids(handle.index));
        ids.filter_map(|id| Some((id, self.batch(id)?)))
    }
}
