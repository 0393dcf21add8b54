//! Grows one chunk: a few short loops, each over all the cells that are still in the running.
//!
//! The loops are short on purpose. A hash or a polynomial is one chain of dependent instructions,
//! and a CPU overlaps the chains of successive iterations only if several fit in its window.

mod cells;
mod columns;
mod diagnosis;
mod filters;
mod following;
mod grounding;
mod jitter;
mod neighbors;
mod packing;
mod shaping;
mod spacing;
mod tilt;
mod trim;

pub(crate) use diagnosis::RejectionDetail;
pub(crate) use jitter::Jitter;
pub(crate) use spacing::OwnDistance;
pub(crate) use trim::Trim;

use super::batch::{Batch, Span};
use super::instance::Instance;
use super::lattice::{CHUNK_CELLS, ChunkKey};
use super::overlays::CellSet;
use super::plan::MeshPlan;
use super::recipe::Recipe;
use crate::ground::{GroundReader, Side};
use crate::math::grid::{Block, Probes, Window};
use crate::math::rect::Rect;
use crate::math::simd::{Lanes, MAX_WIDTH, vectorized, with_lanes};
use crate::{FollowMode, Reason};
use columns::{Candidates, Columns};
use filters::BiomeCoverage;
use following::Hidden;
use shaping::Shaper;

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
    is_edited: bool,
    /// Made for the first chunk on edited ground.
    hidden: Option<Box<Hidden>>,
    /// Made for the first chunk that is shaped.
    shaper: Option<Box<Shaper>>,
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
            is_edited: false,
            hidden: None,
            shaper: None,
        })
    }

    /// The last chunk's instances, grouped by mesh.
    pub(crate) fn instances(&self) -> &[Instance] {
        &self.instances[..self.spans.last().map_or(0, |span| span.whole().end)]
    }

    /// The last chunk's groups. Each has an instance: shown, hidden or removed.
    pub(crate) fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// False only if the last chunk is as it grows on the authored ground.
    pub(crate) fn is_edited(&self) -> bool {
        self.is_edited
    }

    /// Why an instance's cell is hidden in the last chunk, if it is.
    pub(crate) fn reason_for_hiding(&self, instance: Instance) -> Option<Reason> {
        let hidden = self.hidden.as_ref().filter(|_| self.is_edited)?;
        Reason::from_code(hidden.reasons[instance.cell_index()].into())
    }

    /// Takes batches in place of growing them, without what is outside a trim.
    pub(crate) fn copy<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>>,
        trim: Option<Trim>,
    ) {
        self.copy_where(batches, false, |batch, instance| {
            trim.is_none_or(|trim| trim.holds(batch.plan.lattice.hex, instance.unpack().0).any())
        });
    }

    /// Takes a chunk's batches in place of growing them, without the cells that have been removed.
    pub(crate) fn copy_standing<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>>,
        removed: &CellSet,
    ) {
        self.copy_where(batches, true, |_, instance| !removed.has(instance.cell_index()));
    }

    fn copy_where<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>>,
        keeps_capacity: bool,
        stays: impl Fn(&Batch<'_>, Instance) -> bool,
    ) {
        self.spans.clear();
        self.is_edited = false;
        let mut len = 0;
        for batch in batches {
            let start = len;
            let [shown, hidden] = [batch.instances(), batch.hidden()].map(|instances| {
                let kept = instances.iter().filter(|&&instance| stays(&batch, instance));
                let copies = self.instances[len..].iter_mut().zip(kept);
                let count = copies.map(|(copy, instance)| *copy = *instance).count();
                len += count;
                count
            });
            let removed = if keeps_capacity { batch.capacity() - shown - hidden } else { 0 };
            if len + removed > start {
                self.spans.push(Span::new(
                    batch.span.mesh(),
                    start,
                    [shown, hidden, removed],
                    batch.bounds(),
                ));
            }
        }
    }

    /// Grows a chunk, or a part of it, and returns how many cells that is.
    pub(crate) fn grow(&mut self, recipe: &Recipe, key: ChunkKey, trim: Option<Trim>) -> usize {
        self.spans.clear();
        self.is_edited = recipe.may_be_edited(key);
        if let Some(hidden) = self.hidden.as_mut().filter(|_| self.is_edited) {
            hidden.reasons.fill(0);
        }
        let (mut cells, is_edited) = (0, self.is_edited);
        for side in [Side::Authored, Side::Current] {
            if recipe.plan.meshes.iter().any(|mesh| mesh.grows_on(is_edited) == side) {
                cells =
                    with_lanes!(recipe.simd, lanes => self.stages(lanes, recipe, side, key, trim));
            }
        }
        cells
    }

    /// Adds the meshes that grow on one side of the ground.
    fn stages<L: Lanes>(
        &mut self,
        lanes: L,
        recipe @ Recipe { plan, ground, overlays, .. }: &Recipe,
        side: Side,
        key: ChunkKey,
        trim: Option<Trim>,
    ) -> usize {
        let Self { candidates, group, probes, biome_window, ground_window, instances, .. } = self;
        let pivots = plan.pivot_rect(key);
        let within_limits = Rect::WORLD.intersection(&pivots);

        // The world's limits, the zones, or the ground's or the biome's extremes, can rule out a
        // whole chunk.
        let by_zones = overlays.zones.decides(&plan.layer.zone, &pivots);
        let under = recipe
            .ground_under(key)
            .filter(|_| by_zones != Some(false))
            .filter(|&under| !filters::altitude_rules_out(plan, ground.heights_in(side, under)));
        let (under, verdict) = match under {
            Some(under) => (
                under,
                vectorized!(lanes, filters::biome_coverage(lanes, plan, &pivots, biome_window)),
            ),
            None => (Block::default(), BiomeCoverage::NonePass),
        };
        if verdict == BiomeCoverage::NonePass && trim.is_none() {
            return CHUNK_CELLS;
        }

        vectorized!(lanes, cells::choose(lanes, plan, key, candidates));
        if let Some(own) = &plan.own_distance {
            let grid = &mut self.shaper.get_or_insert_with(Shaper::new).grid;
            vectorized!(lanes, grid.thin(lanes, (plan, own), key, candidates));
        }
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
            BiomeCoverage::NonePass => return cell_count,
            BiomeCoverage::AllPass => {}
            BiomeCoverage::Mixed { in_window } => {
                let window = in_window.then_some(&*biome_window);
                vectorized!(lanes, filters::biome(lanes, plan, key, candidates, window, probes));
            }
        }
        if by_zones.is_none() {
            vectorized!(lanes, filters::zones(lanes, plan, key, candidates, &overlays.zones));
        }

        let most_points = plan.meshes.iter().map(MeshPlan::points_read).max().unwrap_or(0);
        let reads = candidates.columns.len * (1 + most_points);
        let mut reader = vectorized!(
            lanes,
            GroundReader::new(ground, side, under, reads, Some(ground_window), probes)
        );
        let onto_ground = plan.lattice.onto(key, ground.axes());
        let meets_keep_outs = recipe.meets_keep_outs(key);
        let mut shaper = (plan.is_shaped() || meets_keep_outs)
            .then(|| &mut **self.shaper.get_or_insert_with(Shaper::new));
        let steepness = shaper.as_mut().map(|shaper| &mut shaper.steepness);
        vectorized!(
            lanes,
            filters::ground(lanes, plan, &onto_ground, candidates, &mut reader, steepness)
        );
        if let Some(shaper) = shaper {
            shaper.shape(lanes, (recipe, key), meets_keep_outs, candidates);
        }

        // The biome is done with its window by now.
        let follows = self.is_edited && side == Side::Authored;
        let mut current = follows.then(|| {
            let hidden = &mut **self.hidden.get_or_insert_with(Hidden::new);
            let probes = &mut hidden.probes;
            let reader =
                GroundReader::new(ground, Side::Current, under, reads, Some(biome_window), probes);
            (reader, &mut hidden.columns, &mut hidden.reasons)
        });

        let removals = recipe.removed(key);
        let mut start = self.spans.last().map_or(0, |span| span.whole().end);
        for (index, mesh) in plan.meshes.iter().enumerate() {
            if mesh.grows_on(self.is_edited) != side {
                continue;
            }
            vectorized!(lanes, candidates.copy_mesh(lanes, index, group));
            if !mesh.ground_points.is_empty() {
                vectorized!(
                    lanes,
                    grounding::lowest(lanes, plan, mesh, &onto_ground, group, &mut reader)
                );
            }
            if group.len == 0 {
                continue;
            }
            let removed = removals.map_or(0, |cells| group.drop_cells(cells));
            if let Some((current, hidden, reasons)) = &mut current {
                let (out, readers) = ((&mut **hidden, &mut **reasons), [&mut reader, current]);
                vectorized!(
                    lanes,
                    following::follow(lanes, (plan, mesh), &onto_ground, group, out, readers)
                );
            }
            if let Some(rim) = &mesh.foot_rim {
                let reader = match &mut current {
                    Some((current, ..)) if mesh.follow.mode != FollowMode::Stay => current,
                    _ => &mut reader,
                };
                vectorized!(
                    lanes,
                    grounding::lower_foot(lanes, plan, rim, &onto_ground, group, reader)
                );
            }
            let hidden = current.as_ref().map(|(_, hidden, _)| &**hidden);
            let mut pack = |columns: &Columns, at: usize| {
                vectorized!(lanes, packing::pack(lanes, plan, mesh, columns, &mut instances[at..]))
            };
            let bounds = pack(group, start);
            if let Some(hidden) = hidden {
                pack(hidden, start + group.len);
            }
            let counts = [group.len, hidden.map_or(0, |hidden| hidden.len), removed];
            self.spans.push(Span::new(index, start, counts, bounds));
            start += counts[0] + counts[1];
        }
        cell_count
    }
}
