//! Changes a resident chunk into the same chunk on edited ground, moving as few slots as it can.

use super::chunks::Chunks;
use super::events::{BatchId, Event};
use super::pool::Buffer;
use crate::scatter::batch::Span;
use crate::scatter::kernel::Kernel;
use crate::scatter::lattice::CHUNK_CELLS;
use crate::scatter::plan::Plan;
use crate::slab::Handle;
use crate::{Batch, FollowEvent, Instance, Owner, Reason};

/// A chunk's next content, while it is put together.
#[derive(Default)]
pub(super) struct Revision {
    instances: Vec<Instance>,
    spans: Vec<Span>,
}

impl Revision {
    /// Appends the instances that `new` shows, in the slots that they have in `old`, and tells
    /// `report` of each difference. Returns the slots that changed, from the first up to the second.
    fn merge(
        &mut self,
        old: &[Instance],
        new: &[Instance],
        mut report: impl FnMut(Difference),
    ) -> [u32; 2] {
        const GONE: u16 = u16::MAX;
        let mut by_cell = [GONE; CHUNK_CELLS];
        new.iter().zip(0..).for_each(|(instance, index)| by_cell[instance.cell_index()] = index);
        let (all, start) = (&mut self.instances, self.spans.last().map_or(0, |s| s.whole().end));
        all.extend_from_slice(old);
        let mut changed = [u32::MAX, 0];
        let mut note = |slot: u32| changed = [changed[0].min(slot), changed[1].max(slot + 1)];

        // Backwards, so that what fills a gap has been dealt with already.
        for (slot, &was) in old.iter().enumerate().rev() {
            let (at, slot) = (start + slot, slot as u32);
            match std::mem::replace(&mut by_cell[was.cell_index()], GONE) {
                GONE => {
                    all.swap_remove(at);
                    report(Difference::Hidden(slot, was));
                    if let Some(&filler) = all.get(at) {
                        report(Difference::Shifted((all.len() - start) as u32, slot, filler));
                        note(slot);
                    }
                }
                index if new[usize::from(index)] != was => {
                    all[at] = new[usize::from(index)];
                    report(Difference::Moved(slot, all[at]));
                    note(slot);
                }
                _ => {}
            }
        }
        for &instance in new.iter().filter(|instance| by_cell[instance.cell_index()] != GONE) {
            let slot = (all.len() - start) as u32;
            all.push(instance);
            report(Difference::Restored(slot, instance));
            note(slot);
        }
        changed
    }
}

enum Difference {
    Moved(u32, Instance),
    Hidden(u32, Instance),
    Restored(u32, Instance),
    /// From one slot to another.
    Shifted(u32, u32, Instance),
}

impl Difference {
    fn event(self, id: BatchId, batch: &Batch<'_>, kernel: &Kernel, regrows: bool) -> FollowEvent {
        let (owner, expand) = (Owner::Batch(id), |instance| batch.placement(instance).into());
        match self {
            Self::Moved(slot, to) => FollowEvent::Moved { owner, slot, transform: expand(to) },
            Self::Hidden(slot, was) => {
                let reason = kernel.reason_for_hiding(was).unwrap_or(Reason::Regrown);
                FollowEvent::Hidden { owner, slot, transform: expand(was), reason }
            }
            Self::Restored(slot, is) => {
                let reason = if regrows { Reason::Regrown } else { Reason::Fit };
                FollowEvent::Restored { owner, slot, transform: expand(is), reason }
            }
            Self::Shifted(from, to, is) => {
                FollowEvent::SlotChanged { owner, id: batch.id(is), from, to }
            }
        }
    }
}

impl Chunks {
    /// Makes a slot's content what the kernel has just grown for it. Its batches keep their ids.
    /// Returns false, and does nothing, if other things exist there than before.
    pub(super) fn revise(
        &mut self,
        handle: Handle,
        (plan, kernel): (&Plan, &Kernel),
        revision: &mut Revision,
        events: &mut Vec<FollowEvent>,
    ) -> bool {
        let Some(slot) = self.slots.get_mut(handle) else { return false };
        let Some(content) = &mut slot.content else { return false };
        let (old_spans, old_instances) = match content.buffer.as_deref() {
            Some(Buffer { spans, instances, .. }) => (&spans[..], &instances[..]),
            None => (&[][..], &[][..]),
        };
        let regrows = |mesh: usize| plan.meshes[mesh].regrows();
        let size = |spans, mesh| Span::of_mesh(spans, mesh).map_or(0, |span| span.whole().len());
        let mut meshes = old_spans.iter().chain(kernel.spans()).map(Span::mesh);
        if meshes.any(|m| !regrows(m) && size(old_spans, m) != size(kernel.spans(), m)) {
            return false;
        }

        revision.instances.clear();
        revision.spans.clear();
        let is_new = |span: &&Span| Span::of_mesh(old_spans, span.mesh()).is_none();
        for span in old_spans.iter().chain(kernel.spans().iter().filter(is_new)) {
            let (mesh, nothing) = (span.mesh(), Span::empty(span.mesh()));
            let (old, id) = (Span::of_mesh(old_spans, mesh), content.id(handle.index, mesh));
            let new = Span::of_mesh(kernel.spans(), mesh).unwrap_or(&nothing);
            let batch = Batch::new(&content.plan, slot.key, new, kernel.instances());
            if old.is_none() {
                self.log.add_late(id);
            }

            let start = revision.instances.len();
            let was_shown = old.map_or(&[][..], |old| &old_instances[old.shown()]);
            let changed = revision.merge(was_shown, batch.instances(), |difference| {
                events.push(difference.event(id, &batch, kernel, regrows(mesh)));
            });
            // A batch that the host has yet to hear of needs no corrections.
            let is_known = self.log.has_told_of(id, content.edition);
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
        content.edited = kernel.is_edited();
        true
    }
}
