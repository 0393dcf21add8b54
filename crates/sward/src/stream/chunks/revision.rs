//! A *revision* updates some cells of a resident chunk in place, after an edit or a removal. The
//! chunk's batches keep their ids, and as few instances as possible change their slots.

use std::ops::Range;

use super::bounds::MeshRuler;
use super::differences::{Difference, Differences};
use super::outcomes::{Outcome, Outcomes};
use super::slots::{BatchSlots, Section};
use crate::base::Handle;
use crate::math::Rect;
use crate::scatter::mesh_box::BoxCorners;
use crate::scatter::{CellSet, Kernel, Plan, Span};
use crate::stream::{Buffer, ChunkTable};
use crate::{Batch, FollowEvent, Instance, Reason, Simd};

/// Revises one chunk at a time: first call [`remove`](Self::remove) or
/// [`take_grown`](Self::take_grown), and then [`apply`](Self::apply). The lists are scratch memory.
pub(crate) struct Revision {
    simd: Simd,
    outcomes: Outcomes,
    /// The instances that must be put into another section of the current batch, or are new to it.
    arrivals: Vec<Outcome>,
    differences: Differences,
    /// Each instance that the current batch has started or stopped showing. One that has moved is
    /// listed as it was and as it is.
    touched: Vec<Instance>,
}

/// What the kernel has grown for a revision.
pub(crate) struct Regrowth<'a> {
    pub(crate) kernel: &'a Kernel,
    /// Whether it was grown by a [refit plan](crate::stream::Recipes::for_refitting), which also
    /// grows instances that do not exist.
    pub(crate) is_refit: bool,
    /// The plan that says which meshes regrow.
    pub(crate) plan: &'a Plan,
    pub(crate) removed: Option<&'a CellSet>,
}

impl Revision {
    pub(crate) fn new(simd: Simd) -> Self {
        let (outcomes, arrivals, differences, touched) = Default::default();
        Self { simd, outcomes, arrivals, differences, touched }
    }

    /// Prepares to remove the instances in some cells.
    pub(crate) fn remove(&mut self, buffer: &Buffer, cells: &CellSet) {
        self.outcomes.remove(buffer, cells);
    }

    /// Prepares to give some cells what the kernel has grown in them. Returns false if that would
    /// add or drop an instance of a mesh that does not regrow, which only a job may do.
    pub(crate) fn take_grown(
        &mut self,
        buffer: Option<&Buffer>,
        cells: &CellSet,
        Regrowth { kernel, is_refit, plan, removed }: Regrowth<'_>,
    ) -> bool {
        self.outcomes.take_grown(buffer, cells, kernel, removed);
        if is_refit {
            self.outcomes.newcomers.clear();
        }
        self.outcomes.resized_meshes(buffer).all(|mesh| plan.meshes[mesh].regrows())
    }

    /// Changes the chunk as prepared, and reports that. Returns the number of follow events.
    pub(crate) fn apply(
        &mut self,
        chunks: &mut ChunkTable,
        handle: Handle,
        events: &mut Vec<FollowEvent>,
    ) -> usize {
        let ChunkTable { all, log, stats, solid_changes, revisions, .. } = chunks;
        let Some(chunk) = all.get_mut(handle) else { return 0 };
        let (key, first_event) = (chunk.key, events.len());
        let Some(content) = chunk.content_mut() else { return 0 };
        stats.remove_chunk(content.buffer.as_deref());
        for new in &self.outcomes.newcomers {
            if content.add_batch(new.mesh.into()) {
                log.add_late(content.id(handle.index, new.mesh.into()));
            }
        }

        // Go backward, because a batch that changes its size moves the later ones.
        let mut unvisited = self.outcomes.stored.len();
        for index in (0..content.buffer.as_ref().map_or(0, |buffer| buffer.spans.len())).rev() {
            let Some(buffer) = content.buffer.as_deref_mut() else { break };
            let (start, end) = (buffer.spans[index].shown().start, unvisited);
            unvisited = self.outcomes.stored[..end].partition_point(|&at| usize::from(at) < start);
            self.revise_batch(buffer, index, &content.plan, unvisited..end);
            if self.differences.len() == 0 {
                continue;
            }
            let Some(buffer) = &content.buffer else { break };
            let batch = Batch::new(&content.plan, key, &buffer.spans[index], &buffer.instances);
            let id = content.id(handle.index, batch.span.mesh());
            // A batch that is new in this list is uploaded whole, and needs no dirty range.
            if log.host_knows(id, content.edition) {
                log.add_dirty_range(id, self.differences.dirty_range());
            }
            if content.plan.layer.collision {
                solid_changes.add(self.touched_area(&batch));
            }
            self.differences.emit_events(id, &batch, self.simd, events);
            revisions.touch(handle.index as usize);
        }
        stats.add_chunk(content.buffer.as_deref());
        events.len() - first_event
    }

    /// Changes one batch, and records its differences. `stored` is its part of the outcomes' list
    /// of that name.
    fn revise_batch(
        &mut self,
        buffer: &mut Buffer,
        index: usize,
        plan: &Plan,
        stored: Range<usize>,
    ) {
        self.differences.clear();
        self.touched.clear();
        self.arrivals.clear();
        let span: Span = buffer.spans[index];
        let newcomers = self.outcomes.newcomers.iter();
        self.arrivals.extend(newcomers.filter(|new| usize::from(new.mesh) == span.mesh()));
        if stored.is_empty() && self.arrivals.is_empty() {
            return;
        }

        // Go backward, so that the last instance, which fills each gap, is already up to date.
        let mut slots = BatchSlots::open(buffer, index);
        for entry in stored.rev() {
            let slot = usize::from(self.outcomes.stored[entry]) - span.shown().start;
            self.revise_slot(&mut slots, slot, self.outcomes.of_stored[entry]);
        }
        let regrows = plan.meshes[span.mesh()].regrows();
        self.put_arrivals(&mut slots, if regrows { Reason::Regrown } else { Reason::Fit });
        let ruler = MeshRuler { plan, mesh: span.mesh(), simd: self.simd };
        let bounds = self.new_bounds(ruler, span.bounds(), slots.shown());
        slots.finish(bounds);
    }

    /// Overwrites an instance that stays in its section, and takes out any other.
    fn revise_slot(&mut self, slots: &mut BatchSlots<'_>, slot: usize, outcome: Option<Outcome>) {
        let (was, section) = slots.get(slot);
        if let Some(Outcome { instance, .. }) = outcome.filter(|new| new.section == section) {
            slots.set(slot, instance);
            if section == Section::Shown && instance != was {
                self.differences.add(Difference::Moved, slot, instance);
                self.touched.extend([was, instance]);
            }
            return;
        }
        slots.take_out(slot);
        self.arrivals.extend(outcome);
        if section == Section::Shown {
            let reason = outcome.and_then(|new| new.reason).unwrap_or(Reason::Regrown);
            self.differences.add(Difference::Hidden(reason), slot, was);
            self.touched.push(was);
            if let Some(&filler) = slots.shown().get(slot) {
                self.differences.add(Difference::Shifted(slots.shown().len() as u32), slot, filler);
            }
        }
    }

    fn put_arrivals(&mut self, slots: &mut BatchSlots<'_>, reason: Reason) {
        slots.make_room(self.arrivals.len());
        for &Outcome { instance, section, .. } in &self.arrivals {
            let slot = slots.put(instance, section);
            if section == Section::Shown {
                self.differences.add(Difference::Restored(reason), slot, instance);
                self.touched.push(instance);
            }
        }
    }

    /// A few instances rarely reach a side of the bounds, and then the others need not be read.
    fn new_bounds(&self, ruler: MeshRuler<'_>, old: BoxCorners, shown: &[Instance]) -> BoxCorners {
        let are_few = 4 * self.touched.len() < shown.len();
        let stay = self.touched.is_empty() || are_few && ruler.are_inside(&self.touched, old);
        if stay { old } else { ruler.bounds(shown) }
    }

    /// Returns a rectangle around the solids of the touched instances.
    fn touched_area(&self, batch: &Batch<'_>) -> Rect {
        let pivots = self.touched.iter().map(|&one| batch.position(one)).map(|[x, _, z]| [x, z]);
        Rect::around(pivots).padded(batch.solid_reach())
    }
}
