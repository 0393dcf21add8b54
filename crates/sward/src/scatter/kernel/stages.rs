//! The order of the stages, and the condition on which each one runs.

use super::{
    BiomeCoverage, Candidates, ChunkPart, Columns, EditedGround, FollowBuffers, Kernel, Shaper,
    Sites, Surroundings, Trim, Undecided, cells, filters, following, grounding, jitter, land,
};
use crate::FollowMode;
use crate::ground::{GroundReader, HEIGHT_ROUNDING, Side};
use crate::math::{Block, Lanes, Probes, Rect, StepsToGrid, Window, vectorized, with_lanes};
use crate::scatter::{Batch, CHUNK_CELLS, ChunkKey, FieldAccess, MeshPlan, NO_WATER, Recipe};

/// Before the ground is read, it pays to drop the rejected cells if more than one in this many is
/// rejected.
const EARLY: usize = 10;

impl Kernel {
    /// Grows a chunk, or the part of it inside `trim`, and returns how many cells that covers.
    ///
    /// The cells inside a trim get the same instances, in the same order, as in the whole chunk. The
    /// spans' bounds and counts only cover those cells.
    pub(crate) fn grow(&mut self, recipe: &Recipe, key: ChunkKey, trim: Option<Trim>) -> usize {
        self.fields.clear();
        self.grow_keeping_fields(recipe, key, trim)
    }

    /// Does the same, and goes on holding the tiles of fields that the kernel holds.
    pub(super) fn grow_keeping_fields(
        &mut self,
        recipe: &Recipe,
        key: ChunkKey,
        trim: Option<Trim>,
    ) -> usize {
        self.output.spans.clear();
        self.is_edited = recipe.may_be_edited(key);
        if let Some(hidden) = self.hidden.as_mut().filter(|_| self.is_edited) {
            hidden.reasons.fill(0);
        }
        let plan = &recipe.plan;
        let part = &trim.map_or_else(|| ChunkPart::whole(plan, key), |trim| trim.part(plan, key));
        if part.cell_count() == 0 {
            return 0;
        }
        let (mut cells, is_edited) = (0, self.is_edited);
        for side in [Side::Authored, Side::Current] {
            if recipe.plan.meshes.iter().any(|mesh| mesh.grows_on(is_edited) == side) {
                cells = with_lanes!(recipe.simd, lanes => self.stages(Pass { lanes, recipe, side, part, trim }));
            }
        }
        cells
    }

    /// Grows the meshes of one pass, and returns how many cells the pass covers.
    fn stages<L: Lanes>(&mut self, pass: Pass<'_, L>) -> usize {
        let Self { candidates, group, probes, biome_window, ground_window, shaper, .. } = self;

        let chunk = pass.check_whole_chunk(biome_window, &mut self.fields);
        if chunk.is_ruled_out() && pass.trim.is_none() {
            return CHUNK_CELLS;
        }
        pass.choose_cells(candidates);
        pass.keep_own_distance(candidates, shaper);
        pass.drop_rejected(candidates);
        pass.jitter(candidates);
        let cell_count = pass.trim(candidates, &chunk);
        if chunk.is_ruled_out() {
            return cell_count;
        }
        pass.filter_by_biome(candidates, &chunk, biome_window, probes);
        pass.filter_by_zones(candidates, &chunk);
        if candidates.columns.len == 0 {
            return cell_count;
        }

        let mut ground = pass.open_ground(candidates, &chunk, ground_window, probes);
        let mut shaping = pass.start_shaping(&chunk, shaper);
        pass.filter_by_ground(candidates, &mut ground, &mut shaping);
        pass.shape(candidates, shaping, &mut self.other_kernel, &mut self.fields);

        // The biome has finished with its window, so the edited ground can use it.
        pass.open_edited(self.is_edited, &mut ground, biome_window, &mut self.hidden);
        let removals = pass.recipe.removed(pass.part.key);
        for (index, mesh) in pass.meshes(self.is_edited) {
            let group = pass.select_mesh(candidates, index, group);
            pass.stand_on_ground_points(group, mesh, &mut ground);
            if group.len == 0 {
                continue;
            }
            let removed = removals.map_or(0, |cells| group.drop_cells(cells));
            pass.follow_edits(group, mesh, &mut ground);
            pass.lower_feet(group, mesh, &mut ground);
            pass.float(group);
            let hidden = ground.edited.as_mut().map(|edited| &mut *edited.hidden);
            self.output.add_mesh(pass.lanes, &pass.recipe.plan, index, group, hidden, removed);
        }
        cell_count
    }

    /// The callback with which the shaping stage grows other layers, in a second kernel.
    pub(super) fn pivots_from(
        kernel: &mut Option<Box<Self>>,
    ) -> impl FnMut(&Recipe, ChunkKey, &mut FieldAccess, &mut Vec<[f64; 2]>) {
        |recipe, key, fields, pivots| {
            let kernel = kernel.get_or_insert_with(Self::new);
            std::mem::swap(&mut kernel.fields, fields);
            kernel.grow_keeping_fields(recipe, key, None);
            std::mem::swap(&mut kernel.fields, fields);
            for span in kernel.spans() {
                let batch = Batch::new(&recipe.plan, key, span, kernel.instances());
                let positions = batch.instances().iter().map(|&instance| batch.position(instance));
                pivots.extend(positions.map(|[x, _, z]| [x, z]));
            }
        }
    }
}

/// One run of the stages over a chunk. A chunk needs a second pass only if it has edits, and some of
/// its meshes regrow on the current ground while others grow on the authored ground.
#[derive(Clone, Copy)]
struct Pass<'a, L> {
    lanes: L,
    recipe: &'a Recipe,
    /// The ground that decides which instances exist.
    side: Side,
    part: &'a ChunkPart,
    trim: Option<Trim>,
}

/// What is known about a chunk as a whole, before any of its cells is looked at.
struct WholeChunk {
    /// The ground samples that its instances can read.
    samples: Block,
    is_within_world: bool,
    /// The zone filter's answer, if it is the same for every cell.
    zones_pass: Option<bool>,
    /// This is also `NonePass` if something other than the biome rules the chunk out.
    biome: BiomeCoverage,
    undecided: Undecided,
}

impl WholeChunk {
    fn is_ruled_out(&self) -> bool {
        self.biome == BiomeCoverage::NonePass
    }
}

/// The ground under a chunk, as one pass reads it.
struct ChunkGround<'a> {
    samples: Block,
    /// About how many points the pass reads.
    count: usize,
    onto: [StepsToGrid; 2],
    reader: GroundReader<'a>,
    edited: Option<EditedGround<'a>>,
}

/// The shaping stage's working memory, in a chunk that needs that stage.
struct ShapingStage<'a> {
    shaper: &'a mut Shaper,
    undecided: Undecided,
}

// Every method is inlined into `stages`, so the split into methods costs nothing. Each `vectorized!`
// becomes one function that is compiled for the instruction set of `lanes`.
impl<'a, L: Lanes> Pass<'a, L> {
    /// The world's limits, the zones, and the ranges of the heights, the biome, the water and the fields
    /// can each rule out a whole chunk.
    #[inline(always)]
    fn check_whole_chunk(self, window: &mut Window, fields: &mut FieldAccess) -> WholeChunk {
        let Self { lanes, recipe: recipe @ Recipe { plan, ground, overlays, .. }, part, .. } = self;
        let pivots = part.pivots;
        let zones_pass = overlays.zones.decides(&plan.layer.zone, &pivots);
        let samples = recipe.ground_under(&pivots).filter(|_| zones_pass != Some(false));
        let heights = samples.map(|samples| ground.heights_in(self.side, samples));
        let heights = heights.filter(|&heights| !filters::altitude_rules_out(plan, heights));
        let biome = match heights {
            Some(_) => filters::biome_coverage(lanes, plan, part, window),
            None => BiomeCoverage::NonePass,
        };
        let undecided = heights.filter(|_| biome != BiomeCoverage::NonePass);
        let (biome, undecided) =
            match undecided.and_then(|all| Undecided::of(recipe, &pivots, all, fields)) {
                Some(undecided) => (biome, undecided),
                None => (BiomeCoverage::NonePass, Undecided::ALL),
            };
        let is_within_world = Rect::WORLD.intersection(&pivots) == Some(pivots);
        WholeChunk {
            samples: samples.unwrap_or_default(),
            is_within_world,
            zones_pass,
            biome,
            undecided,
        }
    }

    #[inline(always)]
    fn choose_cells(self, candidates: &mut Candidates) {
        let (lanes, plan, part) = (self.lanes, &self.recipe.plan, self.part);
        vectorized!(lanes, cells::choose(lanes, plan, part, candidates));
    }

    #[inline(always)]
    fn keep_own_distance(self, candidates: &mut Candidates, shaper: &mut Option<Box<Shaper>>) {
        let (lanes, plan, part) = (self.lanes, &self.recipe.plan, self.part);
        let Some(own) = &plan.own_distance else { return };
        let grid = &mut shaper.get_or_insert_with(Shaper::new).grid;
        vectorized!(lanes, grid.thin(lanes, plan, own, part, candidates));
    }

    /// A trim counts every cell inside it, so with a trim the rejected cells must stay in the list.
    #[inline(always)]
    fn drop_rejected(self, candidates: &mut Candidates) {
        let lanes = self.lanes;
        if self.recipe.plan.leaves_gaps && self.trim.is_none() {
            candidates.compact(lanes, EARLY, &mut []);
        }
    }

    #[inline(always)]
    fn jitter(self, candidates: &mut Candidates) {
        let (lanes, plan) = (self.lanes, &self.recipe.plan);
        vectorized!(lanes, jitter::place(lanes, plan, candidates));
    }

    /// Drops the cells outside the trim or the world, and returns how many are inside the trim.
    #[inline(always)]
    fn trim(self, candidates: &mut Candidates, chunk: &WholeChunk) -> usize {
        let (lanes, lattice) = (self.lanes, &self.recipe.plan.lattice);
        let cell_count = match self.trim {
            Some(trim) => vectorized!(lanes, trim.apply(lanes, lattice.hex, candidates)),
            None => CHUNK_CELLS,
        };
        if !chunk.is_within_world {
            let edge = Trim::to_rect(lattice, self.part.key, &Rect::WORLD);
            vectorized!(lanes, edge.apply(lanes, lattice.hex, candidates));
        }
        cell_count
    }

    #[inline(always)]
    fn filter_by_biome(
        self,
        candidates: &mut Candidates,
        chunk: &WholeChunk,
        window: &Window,
        probes: &mut Probes,
    ) {
        let (lanes, plan, part) = (self.lanes, &self.recipe.plan, self.part);
        let BiomeCoverage::Mixed { in_window } = chunk.biome else { return };
        let window = in_window.then_some(window);
        vectorized!(lanes, filters::biome(lanes, plan, part.key, candidates, window, probes));
        candidates.compact(lanes, EARLY, &mut []);
    }

    #[inline(always)]
    fn filter_by_zones(self, candidates: &mut Candidates, chunk: &WholeChunk) {
        let Self { lanes, recipe: Recipe { plan, overlays, .. }, part, .. } = self;
        if chunk.zones_pass.is_none() {
            vectorized!(lanes, filters::zones(lanes, plan, part, candidates, &overlays.zones));
            candidates.compact(lanes, EARLY, &mut []);
        }
    }

    #[inline(always)]
    fn open_ground(
        self,
        candidates: &Candidates,
        chunk: &WholeChunk,
        window: &'a mut Window,
        probes: &'a mut Probes,
    ) -> ChunkGround<'a> {
        let Self { lanes, recipe: Recipe { plan, ground, .. }, side, part, .. } = self;
        let most_points = plan.meshes.iter().map(MeshPlan::points_read).max().unwrap_or(0);
        let (samples, count) = (chunk.samples, candidates.columns.len * (1 + most_points));
        let (onto, window) = (plan.lattice.onto(part.key, ground.axes()), Some(window));
        let reader = vectorized!(
            lanes,
            GroundReader::new(lanes, ground, side, samples, count, window, probes)
        );
        ChunkGround { samples, count, onto, reader, edited: None }
    }

    #[inline(always)]
    fn start_shaping<'b>(
        self,
        chunk: &WholeChunk,
        shaper: &'b mut Option<Box<Shaper>>,
    ) -> Option<ShapingStage<'b>> {
        let (plan, keep_outs) = (&self.recipe.plan, self.recipe.meets_keep_outs(&self.part.pivots));
        let undecided = Undecided { keep_outs, ..chunk.undecided };
        let is_needed = plan.is_reshaped() || undecided.thinnings(plan).next().is_some();
        let shaper = is_needed.then(|| shaper.get_or_insert_with(Shaper::new))?;
        Some(ShapingStage { shaper, undecided })
    }

    #[inline(always)]
    fn filter_by_ground(
        self,
        candidates: &mut Candidates,
        ChunkGround { onto, reader, .. }: &mut ChunkGround<'_>,
        shaping: &mut Option<ShapingStage<'_>>,
    ) {
        let (lanes, plan) = (self.lanes, &self.recipe.plan);
        let slopes = shaping.as_mut().map(|shaping| &mut shaping.shaper.slopes);
        vectorized!(lanes, filters::ground(lanes, plan, onto, candidates, reader, slopes));
    }

    #[inline(always)]
    fn shape(
        self,
        candidates: &mut Candidates,
        shaping: Option<ShapingStage<'_>>,
        other_kernel: &mut Option<Box<Kernel>>,
        fields: &mut FieldAccess,
    ) {
        let Some(ShapingStage { shaper, undecided }) = shaping else { return };
        let around =
            &mut Surroundings { fields, grow_other: &mut Kernel::pivots_from(other_kernel) };
        shaper.shape(
            self.lanes,
            (self.recipe, self.part, self.side),
            undecided,
            candidates,
            around,
        );
    }

    /// Only instances that grew on the authored ground have edits to follow.
    #[inline(always)]
    fn open_edited(
        self,
        is_edited: bool,
        ground: &mut ChunkGround<'a>,
        window: &'a mut Window,
        buffers: &'a mut Option<Box<FollowBuffers>>,
    ) {
        if is_edited && self.side == Side::Authored {
            let FollowBuffers { columns, reasons, probes, levels } =
                &mut **buffers.get_or_insert_with(FollowBuffers::new);
            let (whole, samples, count) = (&self.recipe.ground, ground.samples, ground.count);
            let reader = vectorized!(
                self.lanes,
                GroundReader::new(
                    self.lanes,
                    whole,
                    Side::Current,
                    samples,
                    count,
                    Some(window),
                    probes
                )
            );
            let top = self.recipe.overlays.water.level_bounds(&self.part.pivots)[1];
            let may_be_wet = || top > whole.heights_in(Side::Current, samples)[0] - HEIGHT_ROUNDING;
            let levels = (top > NO_WATER && may_be_wet()).then_some(levels);
            ground.edited = Some(EditedGround { reader, hidden: columns, reasons, levels });
        }
    }

    /// The meshes that grow in this pass, each with its index in the plan.
    #[inline(always)]
    fn meshes(self, is_edited: bool) -> impl Iterator<Item = (usize, &'a MeshPlan)> {
        let (meshes, side) = (self.recipe.plan.meshes.iter().enumerate(), self.side);
        meshes.filter(move |(_, mesh)| mesh.grows_on(is_edited) == side)
    }

    /// Returns the cells that chose a mesh. They are copied to `group`, unless they are all of the
    /// candidates.
    #[inline(always)]
    fn select_mesh<'b>(
        self,
        candidates: &'b mut Candidates,
        index: usize,
        group: &'b mut Columns,
    ) -> &'b mut Columns {
        let lanes = self.lanes;
        if self.recipe.plan.meshes.len() == 1 && candidates.rejected_count(lanes) == 0 {
            return &mut candidates.columns;
        }
        vectorized!(lanes, candidates.copy_mesh(lanes, index, group));
        group
    }

    #[inline(always)]
    fn stand_on_ground_points(
        self,
        group: &mut Columns,
        mesh: &MeshPlan,
        ChunkGround { onto, reader, .. }: &mut ChunkGround<'_>,
    ) {
        let (lanes, plan) = (self.lanes, &self.recipe.plan);
        if !mesh.ground_points.is_empty() {
            vectorized!(lanes, grounding::lowest(lanes, plan, mesh, onto, group, reader));
        }
    }

    #[inline(always)]
    fn follow_edits(self, group: &mut Columns, mesh: &MeshPlan, ground: &mut ChunkGround<'a>) {
        let (lanes, plan) = (self.lanes, &self.recipe.plan);
        let ChunkGround { onto, reader, edited: Some(edited), .. } = ground else { return };
        if let Some(levels) = &mut edited.levels {
            let Self { recipe, part, side, .. } = self;
            land::read_levels(lanes, Sites { recipe, part, side, columns: group }, levels);
        }
        vectorized!(lanes, following::follow(lanes, plan, mesh, onto, group, reader, edited));
    }

    #[inline(always)]
    fn float(self, group: &mut Columns) {
        if self.recipe.plan.layer.floats {
            land::float(self.lanes, self.recipe, self.part, group);
        }
    }

    /// A foot stands on the edited ground, unless the follow rule makes its mesh stay.
    #[inline(always)]
    fn lower_feet(self, group: &mut Columns, mesh: &MeshPlan, ground: &mut ChunkGround<'a>) {
        let (lanes, plan, onto) = (self.lanes, &self.recipe.plan, &ground.onto);
        let Some(rim) = &mesh.foot_rim else { return };
        let reader = match &mut ground.edited {
            Some(edited) if mesh.follow.mode != FollowMode::Stay => &mut edited.reader,
            _ => &mut ground.reader,
        };
        vectorized!(lanes, grounding::lower_foot(lanes, plan, rim, onto, group, reader));
    }
}
