//! A *revision* updates a resident chunk in place after an edit or a removal. Its batches keep
//! their ids, and as few instances as possible change their slots.

use crate::base::Handle;
use crate::math::{Ints, Lanes, vectorized, with_lanes};
use crate::scatter::instance::Packed;
use crate::scatter::{CHUNK_CELLS, Kernel, Recipe, Span};
use crate::stream::{Buffer, ChunkTable, InstanceOrder};
use crate::{Batch, BatchId, Event, FollowEvent, Instance, Owner, Placement, Reason, Transform};

/// Scratch memory in which a chunk's new content is put together.
#[derive(Default)]
pub(crate) struct Revision {
    instances: Vec<Instance>,
    spans: Vec<Span>,
    differences: Differences,
}

impl Revision {
    /// Appends the instances of `new`, keeping the slots that they have in `old` where possible,
    /// and records each difference. Returns the dirty range of slots, whose end is exclusive.
    fn merge(&mut self, old: &[Instance], new: &[Instance]) -> [u32; 2] {
        const GONE: u16 = u16::MAX;
        let mut by_cell = [GONE; CHUNK_CELLS];
        new.iter().zip(0..).for_each(|(instance, index)| by_cell[instance.cell_index()] = index);
        let (all, start) = (&mut self.instances, self.spans.last().map_or(0, |s| s.whole().end));
        all.extend_from_slice(old);
        let mut changed = [u32::MAX, 0];
        let mut note = |slot: u32| changed = [changed[0].min(slot), changed[1].max(slot + 1)];

        // Go backwards, so that the last instance, which fills each gap, is already up to date.
        for (slot, &was) in old.iter().enumerate().rev() {
            let (at, slot) = (start + slot, slot as u32);
            match std::mem::replace(&mut by_cell[was.cell_index()], GONE) {
                GONE => {
                    all.swap_remove(at);
                    self.differences.add(Difference::Hidden, slot, was);
                    if let Some(&filler) = all.get(at) {
                        let from = (all.len() - start) as u32;
                        self.differences.add(Difference::Shifted(from), slot, filler);
                        note(slot);
                    }
                }
                index if new[usize::from(index)] != was => {
                    all[at] = new[usize::from(index)];
                    self.differences.add(Difference::Moved, slot, all[at]);
                    note(slot);
                }
                _ => {}
            }
        }
        for &instance in new.iter().filter(|instance| by_cell[instance.cell_index()] != GONE) {
            let slot = (all.len() - start) as u32;
            all.push(instance);
            self.differences.add(Difference::Restored, slot, instance);
            note(slot);
        }
        changed
    }
}

#[derive(Clone, Copy)]
enum Difference {
    Moved,
    Hidden,
    Restored,
    /// It has moved here from this slot, to fill a gap.
    Shifted(u32),
}

/// How one batch has changed, in the order in which the events must be applied.
#[derive(Default)]
struct Differences {
    /// Each difference, with the slot that it applies to.
    kinds: Vec<(Difference, u32)>,
    instances: Vec<Instance>,
    rotations: Vec<[f32; 4]>,
}

impl Differences {
    fn add(&mut self, kind: Difference, slot: u32, instance: Instance) {
        self.kinds.push((kind, slot));
        self.instances.push(instance);
    }

    fn keep_the_order(&self) -> bool {
        self.kinds.iter().all(|(kind, _)| matches!(kind, Difference::Moved))
    }

    /// Unpacks the rotations with SIMD. One at a time, that would take as long as growing the
    /// chunk.
    #[inline(always)]
    fn expand_rotations<L: Lanes>(&mut self, lanes: L) {
        let count = self.kinds.len().next_multiple_of(L::WIDTH);
        self.instances.resize(count, bytemuck::Zeroable::zeroed());
        self.rotations.resize(count, [0.0; 4]);
        for at in (0..count).step_by(L::WIDTH) {
            let [x, z, _, cell] = lanes.records(bytemuck::cast_slice(&self.instances), at);
            let packed = Packed { x_yaw: x.bits(), z_scale: z.bits(), cell_tilt: cell.bits() };
            // Adding zero turns -0 into 0.
            let [x, y, z, w] = packed.rotation();
            let parts = [(x + 0.0).bits(), (y + 0.0).bits(), (z + 0.0).bits(), (w + 0.0).bits()];
            Ints::store_records(parts, bytemuck::cast_slice_mut(&mut self.rotations), at);
        }
    }

    /// Turns the differences into follow events, and clears them.
    fn emit_events(
        &mut self,
        id: BatchId,
        batch: &Batch<'_>,
        recipe: &Recipe,
        kernel: &Kernel,
        events: &mut Vec<FollowEvent>,
    ) {
        let removed = recipe.removed(batch.chunk());
        with_lanes!(recipe.simd, lanes => vectorized!(lanes, self.expand_rotations(lanes)));
        let (owner, regrows) = (Owner::Batch(id), recipe.plan.meshes[batch.span.mesh()].regrows());
        let all = self.kinds.iter().zip(&self.instances).zip(&self.rotations);
        events.extend(all.map(|((&(kind, slot), &instance), &rotation)| {
            let (id, position) = (batch.id(instance), batch.position(instance));
            let (scale, variation) = (batch.scale(instance), batch.variation(instance));
            let transform = Transform::from(Placement { id, position, rotation, scale, variation });
            match kind {
                Difference::Moved => FollowEvent::Moved { owner, slot, transform },
                Difference::Hidden => {
                    let is_removed = removed.is_some_and(|cells| cells.has(instance.cell_index()));
                    let otherwise = if is_removed { Reason::Removed } else { Reason::Regrown };
                    let reason = kernel.reason_for_hiding(instance).unwrap_or(otherwise);
                    FollowEvent::Hidden { owner, slot, transform, reason }
                }
                Difference::Restored => {
                    let reason = if regrows { Reason::Regrown } else { Reason::Fit };
                    FollowEvent::Restored { owner, slot, transform, reason }
                }
                Difference::Shifted(from) => FollowEvent::SlotChanged { owner, id, from, to: slot },
            }
        }));
        self.kinds.clear();
        self.instances.clear();
    }
}

impl ChunkTable {
    /// Replaces a chunk's instances with those that the kernel has just grown for it. Returns
    /// false, and changes nothing, if a mesh that does not regrow has another number of instances
    /// than before, counting the hidden and removed ones.
    pub(crate) fn revise(
        &mut self,
        handle: Handle,
        recipe: &Recipe,
        kernel: &Kernel,
        revision: &mut Revision,
        events: &mut Vec<FollowEvent>,
    ) -> bool {
        let Some(chunk) = self.all.get_mut(handle) else { return false };
        let key = chunk.key;
        let Some(content) = chunk.content_mut() else { return false };
        let (old_spans, old_instances) = match content.buffer.as_deref() {
            Some(Buffer { spans, instances, .. }) => (&spans[..], &instances[..]),
            None => (&[][..], &[][..]),
        };
        let regrows = |mesh: usize| recipe.plan.meshes[mesh].regrows();
        let size = |spans, mesh| Span::of_mesh(spans, mesh).map_or(0, Span::capacity);
        let mut meshes = old_spans.iter().chain(kernel.spans()).map(Span::mesh);
        if meshes.any(|m| !regrows(m) && size(old_spans, m) != size(kernel.spans(), m)) {
            return false;
        }

        revision.instances.clear();
        revision.spans.clear();
        let mut order = content.order();
        let is_new = |span: &&Span| Span::of_mesh(old_spans, span.mesh()).is_none();
        for span in old_spans.iter().chain(kernel.spans().iter().filter(is_new)) {
            let (mesh, nothing) = (span.mesh(), Span::empty(span.mesh()));
            let (old, id) = (Span::of_mesh(old_spans, mesh), content.id(handle.index, mesh));
            let new = Span::of_mesh(kernel.spans(), mesh).unwrap_or(&nothing);
            let batch = Batch::new(&content.plan, key, new, kernel.instances());
            if old.is_none() {
                self.log.add_late(id);
            }

            let start = revision.instances.len();
            let was_shown = old.map_or(&[][..], |old| &old_instances[old.shown()]);
            let changed = revision.merge(was_shown, batch.instances());
            if !revision.differences.keep_the_order() {
                order = InstanceOrder::Shuffled;
            }
            revision.differences.emit_events(id, &batch, recipe, kernel, events);
            // A batch that is new in this list is uploaded whole, and needs no dirty range.
            let is_known = self.log.host_knows(id, content.edition);
            if is_known && (changed[0] < changed[1] || was_shown.len() != batch.instances().len()) {
                self.log.add_change(Event::BatchChanged(id, changed));
            }
            revision.instances.extend_from_slice(batch.hidden());
            revision.spans.push(new.moved_to(start));
        }

        self.stats.remove_chunk(content.buffer.as_deref());
        if !revision.spans.is_empty() {
            let buffer = content.buffer.get_or_insert_with(|| Buffer::with_room(0));
            buffer.fill(&revision.instances, &revision.spans);
        }
        self.stats.add_chunk(content.buffer.as_deref());
        content.finish_revision(kernel.is_edited(), order);
        self.solid_changes.add_chunk(&content.plan, key);
        self.revisions.touch(handle.index as usize);
        true
    }
}
