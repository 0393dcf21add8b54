//! Measures the water and the fields at a chunk's pivots, and finds the bands that need no measuring.

use super::{ChunkPart, Columns, ROOM, filters, places};
use crate::ground::{HEIGHT_ROUNDING, Side};
use crate::math::{
    GROUP, Lanes, Probes, Rect, Window, degrees_of, strip_vectors, twice, vectorized,
};
use crate::scatter::biome::between;
use crate::scatter::{
    Band, FieldAccess, FieldSpec, Measure, NO_WATER, Plan, Recipe, Shoreline, Thinning,
    degrees_past, expand_gradient, shore_zone,
};

/// The thinnings that must look at the cells of a chunk one by one.
#[derive(Clone, Copy)]
pub(super) struct Undecided {
    pub(super) depth: bool,
    pub(super) keep_outs: bool,
    /// A bit for each of the plan's first thinnings, which is set if that keeps every cell.
    pub(super) settled: u32,
}

impl Undecided {
    pub(super) const ALL: Self = Self { depth: true, keep_outs: true, settled: 0 };

    /// Compares each band with bounds on its measure in a chunk. Returns `None` if one of them rules
    /// out every cell. `heights` are bounds on the ground there.
    #[inline]
    pub(super) fn of(
        recipe: &Recipe,
        pivots: &Rect,
        [low, high]: [f32; 2],
        fields: &mut FieldAccess,
    ) -> Option<Self> {
        let Recipe { plan, overlays, .. } = recipe;
        let levels = if overlays.water.is_empty() {
            [NO_WATER; 2]
        } else {
            overlays.water.level_bounds(pivots)
        };
        let depths = [levels[0] - (high + HEIGHT_ROUNDING), levels[1] - (low - HEIGHT_ROUNDING)];
        let depth = plan
            .depth
            .as_ref()
            .and_then(Thinning::band)
            .map_or(Some(true), |band| band.decides(depths));
        if depth == Some(false) {
            return None;
        }
        let mut settled = 0;
        for (index, band) in plan.thinnings.iter().map_while(Thinning::band).enumerate() {
            let Measure::Field(spec) = band.measure else { continue };
            let mut range = recipe.field(fields, (spec, Side::Authored), pivots)?.range();
            let zone = shore_zone(&recipe.ground);
            if let (FieldSpec::Shore { .. }, Some([low, high])) = (spec, &mut range)
                && *low < zone
                && *high > -zone
            {
                (*low, *high) = (low.min(-zone), high.max(zone));
            }
            match range.and_then(|all| band.decides(all)) {
                Some(false) => return None,
                Some(true) => settled |= 1 << index,
                None => {}
            }
        }
        Some(Self { depth: depth.is_none(), keep_outs: false, settled })
    }

    pub(super) fn thinnings(self, plan: &Plan) -> impl Iterator<Item = &Thinning> {
        let is_open =
            move |&(index, _): &(usize, _)| self.settled.unbounded_shr(index as u32) & 1 == 0;
        let own = plan.thinnings.iter().enumerate().filter(is_open).map(|(_, thinning)| thinning);
        let depth = plan.depth.iter().filter(move |_| self.depth);
        depth.chain(own).chain(self.keep_outs.then_some(&Thinning::KeepOut))
    }
}

/// The pivots at which something is measured.
#[derive(Clone, Copy)]
pub(super) struct Sites<'a> {
    pub(super) recipe: &'a Recipe,
    pub(super) part: &'a ChunkPart,
    /// The ground that the pass grows on.
    pub(super) side: Side,
    pub(super) columns: &'a Columns,
}

/// Stores the level of the water at each pivot.
#[inline(never)]
pub(super) fn read_levels<L: Lanes>(
    lanes: L,
    Sites { recipe, part, columns, .. }: Sites<'_>,
    levels: &mut [f32; ROOM],
) {
    let surface = recipe.overlays.water.surface_in(&part.pivots);
    if let Some(level) = surface.flat_level() {
        return levels.fill(level);
    }
    for (start, levels) in (0..columns.len).step_by(GROUP).zip(levels.as_chunks_mut().0) {
        vectorized!(lanes, {
            let (points, rect) = columns.points(lanes, &recipe.plan.lattice, part.key, start);
            *levels = surface.levels(&points, &rect);
        });
    }
}

/// Corrects the distances that a field has given to the pivots that are close to a shore.
#[inline(never)]
pub(super) fn find_shore(Sites { recipe, part, columns, .. }: Sites<'_>, values: &mut [f32; ROOM]) {
    let zone = shore_zone(&recipe.ground);
    let close = Vec::from_iter((0..columns.len).filter(|&at| values[at].abs() < zone));
    if close.is_empty() {
        return;
    }
    let shoreline = Shoreline::new(&recipe.overlays.water, &recipe.ground, &part.pivots);
    for group in close.chunks(GROUP) {
        let sites = std::array::from_fn(|index| {
            let at = group[index.min(group.len() - 1)];
            (columns.pivot(&recipe.plan.lattice, part.key, at), values[at])
        });
        group.iter().zip(shoreline.correct(sites)).for_each(|(&at, meters)| values[at] = meters);
    }
}

/// What reading a field needs beside its sites.
pub(super) struct FieldScratch<'a> {
    pub(super) access: &'a mut FieldAccess,
    pub(super) window: &'a mut Window,
    pub(super) probes: &'a mut Probes,
}

impl FieldScratch<'_> {
    /// Stores a field's value at each pivot. It goes through the window, unless the field has many more
    /// samples here than there are pivots.
    #[inline(never)]
    fn read<L: Lanes>(
        &mut self,
        lanes: L,
        sites: Sites<'_>,
        spec: FieldSpec,
        values: &mut [f32; ROOM],
    ) {
        let (Sites { recipe, part, side, columns }, Self { access, window, probes }) =
            (sites, self);
        let Some(mut reader) = recipe.field(access, (spec, side), &part.pivots) else { return };
        let (onto, unit) =
            (recipe.plan.lattice.onto(part.key, recipe.ground.axes()), reader.unit());
        if Window::can_hold(&reader.block) && reader.block.area() <= 16 * columns.len {
            vectorized!(lanes, {
                reader.read(window.open(reader.block));
                window.pair_rows(lanes);
            });
            filters::read_window(lanes, window, onto, columns, values, probes);
        } else {
            for (start, count) in columns.strips() {
                vectorized!(lanes, {
                    for at in strip_vectors(lanes, count) {
                        probes.set(at, places(columns.get(lanes, start + at), &onto));
                    }
                    reader.fetch(probes, count);
                    for at in strip_vectors(lanes, count) {
                        between(probes.corners(lanes, at), probes.places(lanes, at))
                            .store(values, start + at);
                    }
                });
            }
        }
        vectorized!(lanes, values[..columns.len].iter_mut().for_each(|value| *value *= unit));
    }

    /// Stores a band's measure at each pivot. It is not for an aspect with no radius, which the ground
    /// filter measures.
    #[inline(never)]
    pub(super) fn measure<L: Lanes>(
        &mut self,
        lanes: L,
        sites: Sites<'_>,
        band: &Band,
        values: &mut [f32; ROOM],
    ) {
        let columns = sites.columns;
        let (radius, from) = match band.measure {
            Measure::Field(spec) => {
                self.read(lanes, sites, spec, values);
                if band.depends_on_shoreline(&sites.recipe.ground) == Some(true) {
                    find_shore(sites, values);
                }
                return;
            }
            Measure::Depth => {
                read_levels(lanes, sites, values);
                let depths = values.iter_mut().zip(&columns.height[..columns.len]);
                return vectorized!(lanes, depths.for_each(|(level, height)| *level -= height));
            }
            Measure::Aspect { from, radius } => (radius, Some(from)),
            Measure::Slope { radius } => (radius, None),
        };
        let mut across = [0.0; ROOM];
        self.read(lanes, sites, FieldSpec::Gradient { axis: 0, radius }, &mut across);
        self.read(lanes, sites, FieldSpec::Gradient { axis: 1, radius }, values);
        vectorized!(lanes, {
            let lanes = twice(lanes);
            for at in columns.vectors(lanes) {
                let (x, z) = (
                    expand_gradient(lanes.floats(&across, at)),
                    expand_gradient(lanes.floats(values, at)),
                );
                match from {
                    Some(from) => degrees_past(from, [x, z]).store(values, at),
                    None => degrees_of((x * x + z * z).sqrt(), lanes.float(1.0)).store(values, at),
                }
            }
        });
    }
}

/// Raises each instance that is in water to the surface.
#[inline(never)]
pub(super) fn float<L: Lanes>(lanes: L, recipe: &Recipe, part: &ChunkPart, group: &mut Columns) {
    let mut levels = [NO_WATER; ROOM];
    read_levels(lanes, Sites { recipe, part, side: Side::Current, columns: group }, &mut levels);
    for (height, level) in group.height[..group.len].iter_mut().zip(levels) {
        *height = height.max(level);
    }
}
