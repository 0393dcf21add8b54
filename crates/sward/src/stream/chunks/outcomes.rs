//! Works out what each dirty cell of a chunk must contain, before a revision changes anything.

use std::ops::Range;

use super::block_masks::RUN;
use super::buffers::Buffer;
use super::slots::Section;
use crate::scatter::{CHUNK_CELLS, CellSet, Kernel, Span};
use crate::{Instance, Reason};

/// What a dirty cell contains after a revision.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub(super) instance: Instance,
    /// The index of its mesh in the plan.
    pub(super) mesh: u16,
    pub(super) section: Section,
    /// Why the instance is not shown, if it is not.
    pub(super) reason: Option<Reason>,
}

/// The old and the new content of the dirty cells of one chunk.
pub(super) struct Outcomes {
    /// The indices in the chunk's buffer of the instances in dirty cells, in ascending order.
    pub(super) stored: Vec<u16>,
    /// The outcomes of the cells that had no instance before.
    pub(super) newcomers: Vec<Outcome>,
    /// The outcome of each entry of `stored`. It is `None` if nothing grows in that cell any more.
    pub(super) of_stored: Vec<Option<Outcome>>,
    /// For each cell that is in `stored`, its index in that list.
    by_cell: Box<[u16; CHUNK_CELLS]>,
}

impl Default for Outcomes {
    fn default() -> Self {
        let (stored, newcomers, of_stored) = Default::default();
        Self { stored, newcomers, of_stored, by_cell: Box::new([0; _]) }
    }
}

impl Outcome {
    fn removed(instance: Instance, mesh: usize) -> Self {
        Self {
            instance,
            mesh: mesh as u16,
            section: Section::Removed,
            reason: Some(Reason::Removed),
        }
    }
}

impl Outcomes {
    /// Finds the instances that the cells have before the revision. `slots` gives the part of each
    /// batch that must be searched.
    fn begin(
        &mut self,
        buffer: Option<&Buffer>,
        cells: &CellSet,
        slots: impl Fn(&Span) -> Range<usize>,
    ) {
        self.stored.clear();
        self.newcomers.clear();
        self.of_stored.clear();
        let Some((buffer, corners)) = buffer.zip(cells.corners()) else { return };
        let (runs, most) = (buffer.runs_in(corners), cells.len());
        for range in buffer.spans.iter().map(slots) {
            for start in runs.overlapping(range.clone()) {
                let run = start.max(range.start)..range.end.min(start + RUN);
                let found = run.filter(|&at| cells.has(buffer.instances[at].cell_index()));
                self.stored.extend(found.map(|at| at as u16));
                if self.stored.len() == most {
                    return;
                }
            }
        }
    }

    /// Makes the instances in some cells removed ones.
    pub(super) fn remove(&mut self, buffer: &Buffer, cells: &CellSet) {
        self.begin(Some(buffer), cells, Span::whole);
        let removed = |&at: &u16| {
            let mesh = buffer.span_at(at.into()).mesh();
            Some(Outcome::removed(buffer.instances[usize::from(at)], mesh))
        };
        self.of_stored.extend(self.stored.iter().map(removed));
    }

    /// Gives some cells what the kernel has just grown in them.
    pub(super) fn take_grown(
        &mut self,
        buffer: Option<&Buffer>,
        cells: &CellSet,
        kernel: &Kernel,
        removed: Option<&CellSet>,
    ) {
        self.begin(buffer, cells, |span| span.whole().start..span.whole().start + span.capacity());
        let old = buffer.map_or(&[][..], |buffer| &buffer.instances);
        self.of_stored.resize(self.stored.len(), None);
        let mut occupied = CellSet::default();
        for (&at, index) in self.stored.iter().zip(0..) {
            let cell = old[usize::from(at)].cell_index();
            self.by_cell[cell] = index;
            occupied.add(cell);
        }
        for span in kernel.spans() {
            let mesh = span.mesh() as u16;
            for (&instance, at) in kernel.instances()[span.whole()].iter().zip(span.whole()) {
                let cell = instance.cell_index();
                let outcome = if !cells.has(cell) {
                    continue;
                } else if removed.is_some_and(|removed| removed.has(cell)) {
                    Outcome::removed(instance, span.mesh())
                } else if at < span.shown().end {
                    Outcome { instance, mesh, section: Section::Shown, reason: None }
                } else {
                    let reason = kernel.reason_for_hiding(instance);
                    Outcome { instance, mesh, section: Section::Hidden, reason }
                };
                if occupied.has(cell) {
                    self.of_stored[usize::from(self.by_cell[cell])] = Some(outcome);
                } else {
                    self.newcomers.push(outcome);
                }
            }
        }
    }

    /// Lists the mesh of each instance that starts or stops growing.
    pub(super) fn resized_meshes(&self, buffer: Option<&Buffer>) -> impl Iterator<Item = usize> {
        let gone = self.stored.iter().zip(&self.of_stored).filter(|(_, new)| new.is_none());
        let losers = gone.filter_map(move |(&at, _)| Some(buffer?.span_at(at.into()).mesh()));
        losers.chain(self.newcomers.iter().map(|new| new.mesh.into()))
    }
}
