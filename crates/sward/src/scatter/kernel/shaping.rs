//! The shaping stage, which only runs for layers that need it: thin by the water, the land, soft
//! edges, clumps, masks, other layers and keep-outs, and then apply `edge_scale` and `lean`.

use super::neighbors::{Neighbors, Search};
use super::spacing::SpacingGrid;
use super::{
    Candidates, ChunkPart, Columns, FieldScratch, ROOM, Sites, Slopes, Surroundings, Undecided,
    filters,
};
use crate::ground::Side;
use crate::math::{GROUP, Lanes, Probes, Scalar, Window, sin_cos, twice, vectorized};
use crate::rules::{FULL, Mask};
use crate::scatter::plan::{drawn_scale, shrunk_level};
use crate::scatter::{
    Band, CHUNK_CELLS, MaskReader, MaskTerm, Measure, Noise, Plan, Purpose, Recipe, TILT_UNITS,
    Thinning, position_word, tilt_bits,
};

/// In this stage, it pays to drop the rejected cells if more than one in this many is rejected.
const LATE: usize = 3;

/// Working memory for the shaping stage. Its arrays have the same order as the list of candidates.
#[repr(C, align(64))]
pub(super) struct Shaper {
    pub(super) slopes: Slopes,
    /// The values that the current thinning has measured.
    pub(super) values: [f32; ROOM],
    /// How good each place is: the product of the fractions that the thinnings keep there.
    habitat: [f32; ROOM],
    pub(super) grid: SpacingGrid,
    neighbors: Neighbors,
    window: Window,
    probes: Probes,
}

impl Shaper {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            grid: SpacingGrid::default(),
            slopes: Slopes { steepness: [0.0; ROOM], aspect: [0.0; ROOM] },
            values: [0.0; ROOM],
            habitat: [0.0; ROOM],
            neighbors: Neighbors::default(),
            window: Window::new(),
            probes: Probes::new(),
        })
    }

    /// Runs the stage. The ground filter must have stored the heights and `slopes` first.
    #[inline(never)]
    pub(super) fn shape<L: Lanes>(
        &mut self,
        lanes: L,
        (recipe, part, side): (&Recipe, &ChunkPart, Side),
        undecided: Undecided,
        candidates: &mut Candidates,
        around: &mut Surroundings<'_>,
    ) {
        let plan = &*recipe.plan;
        self.compact(lanes, plan, candidates, false);
        self.habitat[..candidates.columns.len].fill(1.0);
        for thinning in undecided.thinnings(plan) {
            if candidates.columns.len == 0 {
                return;
            }
            let range = self.known_range(lanes, recipe, part, thinning, candidates);
            if range.is_some_and(|range| thinning.keeps_all_within(range)) {
                continue;
            }
            self.measure(
                lanes,
                Sites { recipe, part, side, columns: &candidates.columns },
                thinning,
                around,
            );
            match thinning.band().filter(|band| band.is_hard()) {
                Some(band) => vectorized!(lanes, self.cut(twice(lanes), band, candidates)),
                None => vectorized!(lanes, self.thin(twice(lanes), thinning, candidates)),
            }
            self.compact(lanes, plan, candidates, true);
        }
        if plan.layer.edge_scale < 1.0 {
            vectorized!(lanes, self.shrink(twice(lanes), plan, &mut candidates.columns));
        }
        if plan.lean > 0.0 {
            vectorized!(lanes, lean(twice(lanes), plan, candidates));
        }
    }

    /// Drops the rejected cells if there are many, from the list and from those arrays that are in use.
    #[inline(always)]
    fn compact<L: Lanes>(
        &mut self,
        lanes: L,
        plan: &Plan,
        candidates: &mut Candidates,
        has_habitat: bool,
    ) {
        let arrays = &mut [&mut self.slopes.aspect, &mut self.slopes.steepness, &mut self.habitat];
        let in_use = usize::from(plan.aspect_from.is_none())..2 + usize::from(has_habitat);
        candidates.compact(lanes, LATE, &mut arrays[in_use]);
    }

    /// Fills `values` with what a thinning depends on, for each candidate.
    #[inline(never)]
    pub(super) fn measure<L: Lanes>(
        &mut self,
        lanes: L,
        sites: Sites<'_>,
        thinning: &Thinning,
        around: &mut Surroundings<'_>,
    ) {
        let Sites { recipe, part, columns, .. } = sites;
        let plan = &*recipe.plan;
        match thinning {
            Thinning::Band(Band { measure: Measure::Aspect { radius: 0.0, .. }, .. }) => {
                self.values = self.slopes.aspect;
            }
            Thinning::Band(band) => {
                let Self { window, probes, values, .. } = self;
                FieldScratch { access: around.fields, window, probes }
                    .measure(lanes, sites, band, values);
            }
            Thinning::Slope(_) => self.values = self.slopes.steepness,
            Thinning::Altitude(_) => self.values = columns.height,
            Thinning::Biome(_) => {
                let Some((noise, _)) = &plan.biome else { return };
                self.read_noise(lanes, plan, part, noise, columns);
            }
            Thinning::Clumps(noise, _) => self.read_noise(lanes, plan, part, noise, columns),
            Thinning::Mask(terms) => self.read_masks(lanes, sites, terms),
            Thinning::KeepOut => {
                vectorized!(lanes, self.read_keep_outs(lanes, recipe, part, columns))
            }
            Thinning::AvoidSurface(avoided) => {
                let near = avoided.near(&recipe.overlays.surfaces, &part.pivots);
                self.values.fill(1.0);
                for at in (0..columns.len).take_while(|_| !near.is_empty()) {
                    let ([x, z], y) =
                        (columns.pivot(&plan.lattice, part.key, at), columns.height[at]);
                    self.values[at] =
                        if avoided.covers(&near, [x, y.into(), z]) { 0.0 } else { 1.0 };
                }
            }
            Thinning::Avoid(_) | Thinning::AvoidGroup(_) | Thinning::Near(_) => {
                self.values.fill(2.0);
                let search = Search { recipe, key: part.key, candidates: columns };
                for &index in thinning.neighbors() {
                    let (other, values) = (&plan.neighbors[index], &mut self.values);
                    self.neighbors.approach(lanes, search, other, values, around);
                }
                for other in thinning.groups(&plan.groups) {
                    self.neighbors.approach_outlines(lanes, search, other, &mut self.values);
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
        let cached =
            filters::cache_noise(lanes, noise, &part.pivots, columns.len, &mut self.window);
        let (window, onto) =
            (cached.map(|_| &self.window), plan.lattice.onto(part.key, &noise.axes));
        filters::read_noise(
            lanes,
            noise,
            window,
            onto,
            columns,
            &mut self.values,
            &mut self.probes,
        );
    }

    /// Reads the product of a layer's masks.
    fn read_masks<L: Lanes>(
        &mut self,
        lanes: L,
        Sites { recipe, part, columns, .. }: Sites<'_>,
        terms: &[MaskTerm],
    ) {
        if let [MaskTerm { mask, factor }] = terms
            && factor.is_plain()
        {
            return self.read_mask(lanes, recipe, part, mask, columns);
        }
        let mut product = [1.0; ROOM];
        for term in terms {
            self.read_mask(lanes, recipe, part, &term.mask, columns);
            let values = product.iter_mut().zip(&self.values[..columns.len]);
            vectorized!(
                lanes,
                values.for_each(|(product, &value)| *product = term.times(*product, value))
            );
        }
        self.values = product;
    }

    /// Reads a mask through the window, unless it has many more texels here than there are cells.
    fn read_mask<L: Lanes>(
        &mut self,
        lanes: L,
        Recipe { plan, overlays, .. }: &Recipe,
        part: &ChunkPart,
        mask: &Mask,
        columns: &Columns,
    ) {
        let Self { values, window, probes, .. } = self;
        let mut reader = MaskReader::new(mask, &overlays.paint);
        if let Some(value) = reader.all_over(&part.pivots) {
            return values[..columns.len].fill(value);
        }
        let is_dense = |block: &_| Window::can_hold(block) && block.area() <= 4 * columns.len;
        let Some(block) = reader.texels_under(&part.pivots).filter(is_dense) else {
            for (at, value) in values[..columns.len].iter_mut().enumerate() {
                *value = reader.at(columns.pivot(&plan.lattice, part.key, at));
            }
            return;
        };
        reader.read(block, window.open(block));
        vectorized!(lanes, window.pair_rows(lanes));
        let onto = plan.lattice.onto(part.key, &reader.axes);
        filters::read_window(lanes, window, onto, columns, values, probes);
        values[..columns.len].iter_mut().for_each(|value| *value /= f32::from(FULL));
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
            let crowns = || crowns_of(plan, part, columns, start);
            overlays.keep_outs.approach(lanes, plan, (&points, &rect), crowns, values);
        }
    }

    /// The least and the greatest value that a thinning depends on, if they are cheap to find. In
    /// most chunks they show that a soft edge or a mask keeps every cell.
    #[inline(always)]
    fn known_range<L: Lanes>(
        &self,
        lanes: L,
        recipe: &Recipe,
        part: &ChunkPart,
        thinning: &Thinning,
        candidates: &Candidates,
    ) -> Option<[f32; 2]> {
        let values = match thinning {
            Thinning::Slope(_) => &self.slopes.steepness,
            Thinning::Altitude(_) => &candidates.columns.height,
            Thinning::Mask(terms) => {
                let product = terms.iter().try_fold(1.0, |product, term| {
                    let reader = MaskReader::new(&term.mask, &recipe.overlays.paint);
                    Some(term.times(product, reader.all_over(&part.pivots)?))
                });
                return product.map(|value| [value; 2]);
            }
            _ => return None,
        };
        Some(vectorized!(lanes, candidates.range_of(twice(lanes), values)))
    }

    /// Rejects the candidates whose measured values are outside a band with no soft edge.
    #[inline(always)]
    fn cut<L: Lanes>(&self, lanes: L, band: &Band, candidates: &mut Candidates) {
        for at in candidates.columns.vectors(lanes) {
            candidates.reject_unless(lanes, at, band.contains(lanes.floats(&self.values, at)));
        }
    }

    /// Rejects the candidates that a thinning does not keep at the measured values.
    #[inline(always)]
    fn thin<L: Lanes>(&mut self, lanes: L, thinning: &Thinning, candidates: &mut Candidates) {
        for at in candidates.columns.vectors(lanes) {
            let share = thinning.share(lanes.floats(&self.values, at));
            candidates.reject_unless(lanes, at, thinning.keeps(candidates.seed(lanes, at), share));
            let habitat = (lanes.floats(&self.habitat, at) * share).max(lanes.float(1e-6));
            habitat.store(&mut self.habitat, at);
        }
    }

    #[inline(always)]
    fn shrink<L: Lanes>(&self, lanes: L, plan: &Plan, columns: &mut Columns) {
        for at in columns.vectors(lanes) {
            let (word, habitat) = (columns.get(lanes, at).z_scale, lanes.floats(&self.habitat, at));
            let level = shrunk_level(plan, word.shift_unsigned(20), habitat);
            position_word(word, level).store(&mut columns.z_scale, at);
        }
    }
}

/// Returns how far the crown of each of a group of candidates extends from its pivot.
#[inline(never)]
fn crowns_of(plan: &Plan, part: &ChunkPart, columns: &Columns, start: usize) -> [f64; GROUP] {
    std::array::from_fn(|at| {
        let packed = columns.get(Scalar, (start + at).min(columns.len - 1));
        let mesh =
            plan.mesh_for(plan.cell_seed(part.key, packed.cell()).share(Purpose::Mesh).get());
        mesh.map_or(0.0, |mesh| {
            mesh.crown * f64::from(drawn_scale(plan, packed.z_scale.shift_unsigned(20)).get())
        })
    })
}

#[inline(always)]
fn lean<L: Lanes>(lanes: L, plan: &Plan, candidates: &mut Candidates) {
    let most = lanes.float(plan.tilt_limit.unwrap_or(TILT_UNITS - 2.0));
    for at in candidates.columns.vectors(lanes) {
        let draw = candidates.seed(lanes, at).draw(Purpose::Lean);
        let (packed, columns) = (candidates.columns.get(lanes, at), &mut candidates.columns);
        let ((sin, cos), [x, z]) = (sin_cos(draw), packed.tilt());
        let size = draw.shift_unsigned(16).to_float() * (plan.lean / 65_535.0);
        let (x, z) = (x.to_float() + size * cos, z.to_float() + size * sin);
        let length = (x * x + z * z).sqrt();
        let factor = most.less(length).pick(most / length, lanes.float(1.0));
        let tilt = tilt_bits([(x * factor).round(), (z * factor).round()]);
        ((packed.cell_tilt & (CHUNK_CELLS as i32 - 1)) | tilt).store(&mut columns.cell_tilt, at);
    }
}
