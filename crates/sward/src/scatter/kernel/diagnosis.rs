//! Tests every cell of a chunk against every rule. Growing, in contrast, stops at the first rule
//! that rejects a cell.

use super::{
    Candidates, ChunkPart, Kernel, REJECTED, Shaper, Sites, Surroundings, Trim, Undecided, cells,
    filters, jitter,
};
use crate::Reason;
use crate::ground::Side;
use crate::math::{Lanes, Scalar};
use crate::scatter::{CHUNK_CELLS, CellSet, ChunkKey, Purpose, Recipe, Thinning, degrees_past};

/// Why a cell shows nothing, with the value that was measured.
#[derive(Clone, Copy)]
pub(crate) enum RejectionDetail<'a> {
    /// This variant and the next two have the cell's draw.
    NoMesh(i32),
    Density(i32),
    Quality(i32),
    OwnDistance,
    Biome(f32),
    Zone,
    NoGround,
    Altitude(f32),
    /// The value is the squared length of the ground's gradient.
    Slope(f32),
    /// The ground is itself a cliff, for `cliff_foot`. The value is as for `Slope`.
    Cliff(f32),
    /// The rule, the value that it measured, and the fraction of cells that it keeps at that value.
    Thinned(&'a Thinning, f32, f32),
    GroundPoints,
    Removed,
    Hidden(Reason),
}

impl Candidates {
    /// Lists all the cells inside a trim, jittered, and with none marked as rejected.
    fn list_all(&mut self, recipe: &Recipe, key: ChunkKey, trim: Option<Trim>) {
        cells::choose(Scalar, &recipe.plan, &ChunkPart::whole(&recipe.plan, key), self);
        self.choice[..CHUNK_CELLS].fill(0);
        jitter::place(Scalar, &recipe.plan, self);
        trim.map(|trim| trim.apply(Scalar, recipe.plan.lattice.hex, self));
    }

    fn survivors(&self) -> CellSet {
        let mut cells = CellSet::default();
        let all = self.columns.numbers().zip(self.choice);
        all.filter(|(_, choice)| *choice != REJECTED).for_each(|(number, _)| cells.add(number));
        cells
    }
}

impl Kernel {
    /// Calls `report` with a cell's index for each rule that rejects the cell. Afterward the kernel
    /// has the grown chunk.
    pub(in crate::scatter) fn diagnose<'a>(
        &mut self,
        recipe: &'a Recipe,
        key: ChunkKey,
        trim: Option<Trim>,
        report: &mut dyn FnMut(usize, RejectionDetail<'a>),
    ) {
        let mut rejected = CellSet::default();
        let mut note = |number: usize, detail| {
            rejected.add(number);
            report(number, detail);
        };
        let (plan, candidates) = (&*recipe.plan, &mut self.candidates);
        let part = &ChunkPart::whole(plan, key);
        let shaper = self.shaper.get_or_insert_with(Shaper::new);
        candidates.list_all(recipe, key, trim);
        let numbers: Vec<_> = candidates.columns.numbers().collect();
        let mut note_others = |kept: CellSet, detail| {
            numbers.iter().filter(|&&n| !kept.has(n)).for_each(|&n| note(n, detail))
        };
        if let Some(own) = &plan.own_distance {
            shaper.grid.thin(Scalar, plan, own, part, candidates);
            note_others(candidates.survivors(), RejectionDetail::OwnDistance);
            candidates.list_all(recipe, key, trim);
        }
        if !plan.layer.zone.is_any() {
            filters::zones(Scalar, plan, part, candidates, &recipe.overlays.zones);
            note_others(candidates.survivors(), RejectionDetail::Zone);
            candidates.list_all(recipe, key, trim);
        }

        let (is_edited, mut fits) = (recipe.may_be_edited(key), Vec::new());
        for (at, &number) in numbers.iter().enumerate() {
            let (fit, [height, x, z]) =
                check_cell(recipe, key, candidates, at, is_edited, |detail| note(number, detail));
            (candidates.columns.height[at], shaper.slopes.steepness[at]) = (height, x * x + z * z);
            let gradient = [Scalar.float(x), Scalar.float(z)];
            shaper.slopes.aspect[at] =
                degrees_past(plan.aspect_from.unwrap_or(0.0), gradient).get();
            fits.push(fit);
        }
        self.fields.clear();
        let sides = [Side::Authored, Side::Current].into_iter();
        let sides = sides.filter(|&side| fits.iter().any(|fit| fit.side == side));
        let thinnings = |side| Undecided::ALL.thinnings(plan).map(move |thinning| (side, thinning));
        for (side, thinning) in sides.flat_map(thinnings) {
            let grow_other = &mut Self::pivots_from(&mut self.other_kernel);
            let around = &mut Surroundings { fields: &mut self.fields, grow_other };
            let sites = Sites { recipe, part, side, columns: &candidates.columns };
            shaper.measure(Scalar, sites, thinning, around);
            // The kernel leaves this out where it decides nothing, but a message shows the value.
            if thinning.band().and_then(|band| band.depends_on_shoreline(&recipe.ground))
                == Some(false)
            {
                super::land::find_shore(sites, &mut shaper.values);
            }
            let cells = numbers.iter().zip(&fits).enumerate();
            for (at, (&number, fit)) in cells.filter(|(_, (_, fit))| fit.side == side) {
                let value = shaper.values[at];
                let share = thinning.share(Scalar.float(value));
                if !thinning.keeps(candidates.seed(Scalar, at), share).any() && fit.allows(thinning)
                {
                    note(number, RejectionDetail::Thinned(thinning, value, share.get()));
                }
            }
        }

        self.grow_keeping_fields(recipe, key, trim);
        let mut present = CellSet::default();
        for &instance in self.instances() {
            present.add(instance.cell_index());
            self.reason_for_hiding(instance)
                .inspect(|&reason| report(instance.cell_index(), RejectionDetail::Hidden(reason)));
        }
        let removed = recipe.removed(key).copied().unwrap_or_default();
        for number in numbers {
            if removed.has(number) {
                report(number, RejectionDetail::Removed);
            } else if !rejected.has(number) && !present.has(number) {
                report(number, RejectionDetail::GroundPoints);
            }
        }
    }
}

/// Which of the layer's ranges a cell is inside.
struct WithinRanges {
    /// The ground that the cell grows on.
    side: Side,
    has_ground: bool,
    slope: bool,
    altitude: bool,
    biome: bool,
}

impl WithinRanges {
    /// Whether a thinning applies. A soft edge does not apply to a cell that is outside its range.
    fn allows(&self, thinning: &Thinning) -> bool {
        match thinning {
            Thinning::Band(_) | Thinning::AvoidSurface(_) => self.has_ground,
            Thinning::Slope(_) => self.slope,
            Thinning::Altitude(_) => self.altitude,
            Thinning::Biome(_) => self.biome,
            _ => true,
        }
    }
}

/// Tests the rules that do not depend on other cells. Also returns the ground's height and its
/// gradient.
fn check_cell<'a>(
    Recipe { plan, ground, .. }: &Recipe,
    key: ChunkKey,
    candidates: &Candidates,
    at: usize,
    is_edited: bool,
    mut note: impl FnMut(RejectionDetail<'a>),
) -> (WithinRanges, [f32; 3]) {
    let seed = plan.cell_seed(key, candidates.columns.get(Scalar, at).cell());
    let [mesh_draw, draw] =
        [Purpose::Mesh, Purpose::Density].map(|purpose| seed.share(purpose).get());
    let choice = plan.mesh_for(mesh_draw);
    let side = choice.unwrap_or(&plan.meshes[0]).grows_on(is_edited);
    let point = candidates.columns.pivot(&plan.lattice, key, at);
    let [height, x, z] = ground.footing(side, point).map_or([f32::NAN; 3], |footing| footing.get());
    let (steepness, biome) =
        (x * x + z * z, plan.biome.as_ref().map(|(noise, band)| (noise.at(point), *band)));

    let is_in = |value: f32, range| Scalar.float(value).within(range).any();
    let has_ground = !height.is_nan();
    let fit = WithinRanges {
        side,
        has_ground,
        slope: has_ground && is_in(steepness, plan.steepness),
        altitude: is_in(height, plan.altitude),
        biome: biome.is_none_or(|(value, band)| is_in(value, band)),
    };
    let findings = [
        choice.is_none().then_some(RejectionDetail::NoMesh(mesh_draw)),
        (draw >= plan.full_density).then_some(RejectionDetail::Density(draw)),
        (plan.density..plan.full_density).contains(&draw).then_some(RejectionDetail::Quality(draw)),
        biome.filter(|_| !fit.biome).map(|(value, _)| RejectionDetail::Biome(value)),
        (!has_ground).then_some(RejectionDetail::NoGround),
        (has_ground && !fit.altitude).then_some(RejectionDetail::Altitude(height)),
        (has_ground && !fit.slope).then_some(RejectionDetail::Slope(steepness)),
        (has_ground && steepness > plan.below_cliffs).then_some(RejectionDetail::Cliff(steepness)),
    ];
    findings.into_iter().flatten().for_each(&mut note);
    (fit, [height, x, z])
}
