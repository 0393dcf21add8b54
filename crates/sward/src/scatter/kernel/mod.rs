//! Grows one chunk: a few short loops, each over all the cells that are still in the running.
//!
//! The loops are short on purpose. A hash or a polynomial is one chain of dependent instructions,
//! and a CPU overlaps the chains of successive iterations only if several fit in its window.

mod cells;
mod columns;
mod filters;
mod grounding;
mod jitter;
mod packing;
mod tilt;
mod trim;

pub(crate) use trim::Trim;

use super::batch::Span;
use super::instance::Instance;
use super::lattice::{CHUNK_CELLS, ChunkKey};
use super::recipe::Recipe;
use crate::grid::{Block, Probes, Window};
use crate::ground::Reader;
use crate::rect::Rect;
use crate::simd::{Lanes, MAX_WIDTH, vectorized, with_lanes};
use columns::{Candidates, Columns};
use filters::Verdict;

/// One thread's working memory, and the last chunk that it grew.
pub(crate) struct Kernel {
    candidates: Candidates,
    /// The survivors that chose one mesh.
    group: Columns,
    probes: Probes,
    biome_window: Window,
    ground_window: Window,
    instances: [Instance; CHUNK_CELLS + MAX_WIDTH],
    spans: Vec<Span>,
}

impl Kernel {
    pub(crate) fn new() -> Box<Self> {
        Box::new(Self {
            candidates: Candidates::new(),
            group: Columns::new(),
            probes: Probes::new(),
            biome_window: Window::new(),
            ground_window: Window::new(),
            instances: [bytemuck::Zeroable::zeroed(); _],
            spans: Vec::new(),
        })
    }

    /// The last chunk's instances, grouped by mesh.
    pub(crate) fn instances(&self) -> &[Instance] {
        &self.instances[..self.spans.last().map_or(0, |span| span.range().end)]
    }

    /// The last chunk's groups. None is empty.
    pub(crate) fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Grows a chunk, or a part of it, and returns how many cells that is.
    pub(crate) fn grow(&mut self, recipe: &Recipe, key: ChunkKey, trim: Option<Trim>) -> usize {
        self.spans.clear();
        with_lanes!(recipe.simd, lanes => self.stages(lanes, recipe, key, trim))
    }

    fn stages<L: Lanes>(
        &mut self,
        lanes: L,
        Recipe { plan, ground, zones, .. }: &Recipe,
        key: ChunkKey,
        trim: Option<Trim>,
    ) -> usize {
        let Self { candidates, group, probes, biome_window, ground_window, instances, spans } =
            self;
        let pivots = plan.pivot_rect(key);
        let within_limits = Rect::WORLD.intersection(&pivots);

        // The world's limits, or the ground's or the biome's extremes, can rule out a whole chunk.
        let under = within_limits
            .map(|pivots| Block::under(&pivots.padded(plan.ground_reach), ground.axes(), 1))
            .filter(|&under| !filters::altitude_rules_out(plan, ground.heights_in(under)));
        let (under, verdict) = match under {
            Some(under) => (
                under,
                vectorized!(
                    lanes,
                    filters::survey_biome(lanes, plan, &pivots, biome_window, probes)
                ),
            ),
            None => (Block::default(), Verdict::NonePass),
        };
        if verdict == Verdict::NonePass && trim.is_none() {
            return CHUNK_CELLS;
        }

        vectorized!(lanes, cells::choose(lanes, plan, key, candidates));
        // A trim counts the cells that it holds, so it needs to see the rejected ones too.
        if plan.leaves_gaps && trim.is_none() {
            vectorized!(lanes, candidates.drop_rejected(lanes));
        }
        vectorized!(lanes, jitter::place(lanes, plan, candidates));
        let cell_count = match trim {
            Some(trim) => vectorized!(lanes, trim.apply(lanes, plan.lattice.hex, candidates)),
            None => CHUNK_CELLS,
        };
        if within_limits != Some(pivots) {
            let edge = Trim::to_rect(&plan.lattice, key, &Rect::WORLD);
            vectorized!(lanes, edge.apply(lanes, plan.lattice.hex, candidates));
        }
        match verdict {
            Verdict::NonePass => return cell_count,
            Verdict::AllPass => {}
            Verdict::Mixed { in_window } => {
                let window = in_window.then_some(&*biome_window);
                vectorized!(lanes, filters::biome(lanes, plan, key, candidates, window, probes));
            }
        }
        if !plan.layer.zone.is_any() {
            vectorized!(lanes, filters::zones(lanes, plan, key, candidates, zones));
        }

        let most_feet = plan.meshes.iter().map(|mesh| mesh.feet.len()).max().unwrap_or(0);
        let reads = candidates.columns.len * (1 + most_feet);
        let mut reader =
            vectorized!(lanes, Reader::new(ground, under, reads, ground_window, probes));
        let onto_ground = plan.lattice.onto(key, ground.axes());
        vectorized!(lanes, filters::ground(lanes, plan, &onto_ground, candidates, &mut reader));

        let mut start = 0;
        for (index, mesh) in plan.meshes.iter().enumerate() {
            vectorized!(lanes, candidates.copy_choosers(lanes, index, group));
            if !mesh.feet.is_empty() {
                vectorized!(
                    lanes,
                    grounding::lowest(lanes, plan, mesh, &onto_ground, group, &mut reader)
                );
            }
            if group.len > 0 {
                let out = &mut instances[start..];
                let bounds = vectorized!(lanes, packing::pack(lanes, plan, mesh, group, out));
                spans.push(Span::new(index, start..start + group.len, bounds));
                start += group.len;
            }
        }
        cell_count
    }
}
