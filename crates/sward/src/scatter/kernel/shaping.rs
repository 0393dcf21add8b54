//! The shaping stage, which only runs for layers that need it: thin by soft edges, clumps, the
//! mask, other layers and keep-outs, and then apply `edge_scale` and `lean`.

use super::filters::{self, NoiseStrip};
use super::neighbors::{GrowPivots, Neighbors};
use super::spacing::SpacingGrid;
use super::{Candidates, ChunkPart, Columns, REJECTED, ROOM};
use crate::math::{Bools, Floats, GROUP, Lanes, Probes, STRIP, Window, sin_cos, vectorized};
use crate::scatter::{
    CHUNK_CELLS, CellSeed, MaskReader, Noise, Plan, Purpose, Recipe, SHARES, TILT_UNITS, Thinning,
    eased, position_word, tilt_bits,
};

/// Working memory for the shaping stage. Its arrays have the same order as the list of candidates.
pub(super) struct Shaper {
    pub(super) grid: SpacingGrid,
    /// The squared length of the ground's gradient.
    pub(super) steepness: [f32; ROOM],
    /// The values that the current thinning has measured.
    pub(super) values: [f32; ROOM],
    /// How good each place is: the product of the fractions that the thinnings keep there.
    habitat: [f32; ROOM],
    seeds: [[i32; ROOM]; 2],
    neighbors: Neighbors,
    window: Window,
    probes: Probes,
}

/// A layer's thinnings, followed by the keep-outs if any are near.
pub(super) fn thinnings(plan: &Plan, meets_keep_outs: bool) -> impl Iterator<Item = &Thinning> {
    plan.thinnings.iter().chain(meets_keep_outs.then_some(&Thinning::KeepOut))
}

impl Shaper {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            grid: SpacingGrid::default(),
            steepness: [0.0; ROOM],
            values: [0.0; ROOM],
            habitat: [0.0; ROOM],
            seeds: [[0; ROOM]; 2],
            neighbors: Neighbors::default(),
            window: Window::new(),
            probes: Probes::new(),
        })
    }

    /// Runs the stage. The ground filter must have stored the heights and `steepness` first.
    #[inline(never)]
    pub(super) fn shape<L: Lanes>(
        &mut self,
        lanes: L,
        recipe: &Recipe,
        part: &ChunkPart,
        meets_keep_outs: bool,
        candidates: &mut Candidates,
        grow_other: &mut GrowPivots<'_>,
    ) {
        let plan = &*recipe.plan;
        vectorized!(lanes, {
            candidates.compact(lanes, [bytemuck::cast_mut(&mut self.steepness)]);
            self.begin(lanes, plan, part, &candidates.columns);
        });
        for thinning in thinnings(plan, meets_keep_outs) {
            if candidates.columns.len == 0 {
                return;
            }
            self.measure(lanes, recipe, part, thinning, &candidates.columns, grow_other);
            vectorized!(lanes, {
                let Candidates { choice, columns } = &mut *candidates;
                for at in (0..columns.len).step_by(L::WIDTH) {
                    let (share, is_kept) = self.evaluate(lanes, thinning, at);
                    let chosen = is_kept.pick_ints(lanes.ints(choice, at), lanes.int(REJECTED));
                    chosen.store(choice, at);
                    let habitat = (lanes.floats(&self.habitat, at) * share).max(lanes.float(1e-6));
                    habitat.store(&mut self.habitat, at);
                }
                let [steepness, habitat] =
                    [&mut self.steepness, &mut self.habitat].map(bytemuck::cast_mut);
                let [low, high] = &mut self.seeds;
                candidates.compact(lanes, [steepness, habitat, low, high]);
            });
        }
        let columns = &mut candidates.columns;
        if plan.layer.edge_scale < 1.0 {
            vectorized!(lanes, self.shrink(lanes, plan, columns));
        }
        if plan.lean > 0.0 {
            vectorized!(lanes, self.lean(lanes, plan, columns));
        }
    }

    /// Resets `habitat`, and computes the cells' seeds again, because the jitter stage has
    /// overwritten them.
    #[inline(always)]
    pub(super) fn begin<L: Lanes>(
        &mut self,
        lanes: L,
        plan: &Plan,
        part: &ChunkPart,
        columns: &Columns,
    ) {
        self.habitat.fill(1.0);
        for at in (0..columns.len).step_by(L::WIDTH) {
            let CellSeed([low, high]) = plan.cell_seed(part.key, columns.get(lanes, at).cell());
            low.store(&mut self.seeds[0], at);
            high.store(&mut self.seeds[1], at);
        }
    }

    #[inline(always)]
    fn seed<L: Lanes>(&self, lanes: L, at: usize) -> CellSeed<L> {
        CellSeed([lanes.ints(&self.seeds[0], at), lanes.ints(&self.seeds[1], at)])
    }

    /// Fills `values` with what a thinning depends on, for each candidate.
    #[inline(never)]
    pub(super) fn measure<L: Lanes>(
        &mut self,
        lanes: L,
        recipe: &Recipe,
        part: &ChunkPart,
        thinning: &Thinning,
        columns: &Columns,
        grow_other: &mut GrowPivots<'_>,
    ) {
        let plan = &*recipe.plan;
        match thinning {
            Thinning::Slope(_) => self.values = self.steepness,
            Thinning::Altitude(_) => self.values = columns.height,
            Thinning::Biome(_) => {
                let Some((noise, _)) = &plan.biome else { return };
                self.read_noise(lanes, plan, part, noise, columns);
            }
            Thinning::Clumps(noise, _) => self.read_noise(lanes, plan, part, noise, columns),
            Thinning::Mask(mask) => {
                let mut reader = MaskReader::new(mask, &recipe.overlays.paint);
                if let Some(value) = reader.all_over(&part.pivots) {
                    return self.values.fill(value);
                }
                for (at, value) in self.values[..columns.len].iter_mut().enumerate() {
                    *value = reader.at(columns.pivot(&plan.lattice, part.key, at));
                }
            }
            Thinning::KeepOut => {
                vectorized!(lanes, self.read_keep_outs(lanes, recipe, part, columns))
            }
            Thinning::Avoid(_) | Thinning::Near(_) => {
                self.values.fill(2.0);
                for &index in thinning.neighbors() {
                    let (other, values) = (&plan.neighbors[index], &mut self.values);
                    self.neighbors.approach(recipe, part, other, columns, values, grow_other);
                }
            }
        }
    }

    fn read_noise<L: Lanes>(
        &mut self,
        lanes: L,
        plan: &Plan,
        part: &ChunkPart,
        noise: &Noise,
        columns: &Columns,
    ) {
        vectorized!(lanes, {
            let pivots = part.pivots;
            let cached = filters::cache_noise(lanes, noise, &pivots, columns.len, &mut self.window);
            let window = cached.is_some().then_some(&self.window);
            let strip =
                NoiseStrip { noise, onto: plan.lattice.onto(part.key, &noise.axes), window };
            for start in (0..columns.len).step_by(STRIP) {
                let count = strip.fetch(lanes, columns, start, &mut self.probes);
                for at in (0..count).step_by(L::WIDTH) {
                    strip.get(lanes, &self.probes, at).store(&mut self.values, start + at);
                }
            }
        });
    }

    /// Measures how far through a keep-out's feather each candidate is: 0 inside a keep-out, and 1
    /// outside all feathers.
    #[inline(always)]
    fn read_keep_outs<L: Lanes>(
        &mut self,
        lanes: L,
        Recipe { plan, overlays, .. }: &Recipe,
        part: &ChunkPart,
        columns: &Columns,
    ) {
        self.values.fill(1.0);
        let (groups, _) = self.values.as_chunks_mut::<GROUP>();
        for (start, values) in (0..columns.len).step_by(GROUP).zip(groups) {
            let (points, rect) = columns.points(lanes, &plan.lattice, part.key, start);
            overlays.keep_outs.near(&plan.layer, &rect, |piece, keep_out, _| {
                vectorized!(lanes, {
                    let per_meter = 1.0 / keep_out.feather.max(1e-12);
                    for (value, gap) in values.iter_mut().zip(piece.gaps(&points)) {
                        let through = (gap * per_meter) as f32;
                        *value = if through < *value { through } else { *value };
                    }
                });
            });
        }
    }

    /// Returns the fraction of cells that a thinning keeps at the measured values, and which
    /// candidates it keeps.
    #[inline(always)]
    pub(super) fn evaluate<L: Lanes>(
        &self,
        lanes: L,
        thinning: &Thinning,
        at: usize,
    ) -> (Floats<L>, Bools<L>) {
        let (value, [zero, one]) =
            (lanes.floats(&self.values, at), [lanes.float(0.0), lanes.float(1.0)]);
        let share = match thinning {
            Thinning::Slope(edges) => edges.share(value.sqrt() / ((value + 1.0).sqrt() + 1.0)),
            Thinning::Altitude(edges) | Thinning::Biome(edges) | Thinning::Clumps(_, edges) => {
                edges.share(value)
            }
            Thinning::Mask(_) => value,
            Thinning::KeepOut => eased(value),
            Thinning::Avoid(_) => value.less(one).pick(zero, one),
            Thinning::Near(_) => value.at_most(one).pick(one, zero),
        };
        // Use 24 bits of the draw, which an `f32` represents exactly.
        let draw = (self.seed(lanes, at).share(thinning.purpose()) >> 6).to_float();
        (share, draw.less(share * (SHARES >> 6) as f32))
    }

    #[inline(always)]
    fn shrink<L: Lanes>(&self, lanes: L, plan: &Plan, columns: &mut Columns) {
        let (at_edge, [low, high]) =
            (plan.layer.edge_scale as f32, plan.layer.scale.map(|scale| scale as f32));
        for at in (0..columns.len).step_by(L::WIDTH) {
            let packed = columns.get(lanes, at);
            let drawn =
                packed.z_scale.shift_unsigned(20).to_float() * ((high - low) / 4095.0) + low;
            let scale = drawn * (lanes.floats(&self.habitat, at) * (1.0 - at_edge) + at_edge);
            let level = (scale - plan.scales.range[0]) / plan.scales.step.max(1e-20);
            let level = level.min(lanes.float(4095.0)).max(lanes.float(0.0)).round();
            position_word(packed.z_scale, level).store(&mut columns.z_scale, at);
        }
    }

    #[inline(always)]
    fn lean<L: Lanes>(&self, lanes: L, plan: &Plan, columns: &mut Columns) {
        let most = lanes.float(plan.tilt_limit.unwrap_or(TILT_UNITS - 2.0));
        for at in (0..columns.len).step_by(L::WIDTH) {
            let (packed, draw) = (columns.get(lanes, at), self.seed(lanes, at).draw(Purpose::Lean));
            let ((sin, cos), [x, z]) = (sin_cos(draw), packed.tilt());
            let size = draw.shift_unsigned(16).to_float() * (plan.lean / 65_535.0);
            let (x, z) = (x.to_float() + size * cos, z.to_float() + size * sin);
            let length = (x * x + z * z).sqrt();
            let factor = most.less(length).pick(most / length, lanes.float(1.0));
            let tilt = tilt_bits([(x * factor).round(), (z * factor).round()]);
            ((packed.cell_tilt & (CHUNK_CELLS as i32 - 1)) | tilt)
                .store(&mut columns.cell_tilt, at);
        }
    }
}
