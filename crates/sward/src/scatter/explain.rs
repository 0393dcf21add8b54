//! Explains why a layer on the ground does or does not grow at a point.

use super::explain_land::{outside, outside_band};
use super::{
    Batch, Cause, CellSet, Explanation, FieldSpec, Kernel, MaskReader, MaskTerm, Measure,
    OtherGroup, OtherLayer, Recipe, Rejection, RejectionDetail, SHARES, Thinning, Trim,
};
use crate::math::{GROUP, Rect};
use crate::{Area, KeepOut, Layer, Neighbor, Reason, ZoneFilter};

impl RejectionDetail<'_> {
    pub(crate) fn cause(self) -> Cause {
        match self {
            Self::NoGround => Cause::Ground,
            Self::Slope(_) | Self::Thinned(Thinning::Slope(_), ..) => Cause::Slope,
            Self::Altitude(_) | Self::Thinned(Thinning::Altitude(_), ..) => Cause::Altitude,
            Self::Biome(_) | Self::Thinned(Thinning::Biome(_), ..) => Cause::Biome,
            Self::Zone => Cause::Zone,
            Self::Cliff(_) => Cause::CliffFoot,
            Self::Thinned(Thinning::Band(band), ..) => match band.measure {
                Measure::Depth if band.range[0] < 0.0 => Cause::Water,
                Measure::Depth => Cause::Depth,
                Measure::Aspect { .. } => Cause::Aspect,
                Measure::Slope { .. } | Measure::Field(FieldSpec::Gradient { .. }) => Cause::Slope,
                Measure::Field(FieldSpec::Shore { .. }) => Cause::FromWater,
                Measure::Field(FieldSpec::Cliffs { .. }) => Cause::CliffFoot,
                Measure::Field(FieldSpec::Relief { .. }) => Cause::Relief,
            },
            Self::Thinned(Thinning::KeepOut, ..) => Cause::KeepOut,
            Self::Thinned(Thinning::Mask(_), ..) => Cause::Mask,
            Self::Thinned(Thinning::Clumps(..), ..) => Cause::Clumps,
            Self::OwnDistance
            | Self::Thinned(
                Thinning::Avoid(_) | Thinning::AvoidGroup(_) | Thinning::AvoidSurface(_),
                ..,
            ) => Cause::Avoid,
            Self::Thinned(Thinning::Near(_), ..) => Cause::Near,
            Self::NoMesh(_) => Cause::Meshes,
            Self::Density(_) => Cause::Density,
            Self::Quality(_) => Cause::Quality,
            Self::GroundPoints => Cause::GroundPoints,
            Self::Removed => Cause::Removed,
            Self::Hidden(_) => Cause::Follow,
        }
    }

    pub(super) fn message(self, recipe: &Recipe, pivot: [f64; 2]) -> String {
        let (plan, layer) = (&recipe.plan, &recipe.plan.layer);
        let share = |draw: i32| f64::from(draw) / f64::from(SHARES);
        match self {
            Self::NoGround if recipe.ground.is_loaded_in(&Rect::point(pivot)) => {
                "there is no ground".to_owned()
            }
            Self::NoGround => "the ground is not loaded".to_owned(),
            Self::Slope(steepness) => outside("slope", degrees(steepness), 1, "°", layer.slope),
            Self::Cliff(steepness) => {
                format!(
                    "cliff_foot needs gentler ground, but this is a cliff of {:.1}°",
                    degrees(steepness)
                )
            }
            Self::Altitude(meters) => outside("altitude", meters.into(), 1, " m", layer.altitude),
            Self::Biome(value) => outside("biome", value.into(), 2, "", layer.biome),
            Self::Zone => {
                let place = recipe.overlays.zones.describe(&layer.zone, pivot);
                format!("zone wants {}, but this is {place}", wanted(&layer.zone))
            }
            Self::Thinned(thinning, value, kept) => thinned(recipe, pivot, thinning, value, kept),
            Self::OwnDistance => {
                of_own_distance(plan.own_distance.as_ref().map_or(0.0, |own| own.meters))
            }
            Self::NoMesh(draw) => {
                format!("no range of meshes holds this cell's draw, {:.3}", share(draw))
            }
            Self::Density(draw) => {
                let (density, draw) = (layer.density, share(draw));
                format!("density {density} leaves out this cell, whose draw is {draw:.3}")
            }
            Self::Quality(draw) => {
                let (density, draw) = (share(plan.density), share(draw));
                format!("quality thins it to {density:.3}, and this cell's draw is {draw:.3}")
            }
            Self::GroundPoints => "one of its mesh's ground_points has no ground".to_owned(),
            Self::Removed => "it was removed".to_owned(),
            Self::Hidden(Reason::Hole) => "follow hides it over a hole".to_owned(),
            Self::Hidden(Reason::Slope) => {
                "follow hides it, since the edited ground is too steep".to_owned()
            }
            Self::Hidden(Reason::Water) => {
                "follow hides it, since the edited ground is at another depth of water".to_owned()
            }
            Self::Hidden(_) => {
                "follow hides it, since the ground has moved past clear_margin".to_owned()
            }
        }
    }
}

fn degrees(steepness: f32) -> f64 {
    f64::from(steepness).sqrt().atan().to_degrees()
}

fn wanted(filter: &ZoneFilter) -> String {
    let kind =
        filter.kind.map_or("a place".to_owned(), |kind| format!("a {kind:?}").to_lowercase());
    let tags = (!filter.tags.is_empty()).then(|| format!(" tagged {}", filter.tags.join(" or ")));
    let band = |key: &str, band: Option<[f64; 2]>| {
        band.map(|[low, high]| format!(" with {key} {low} to {high}"))
    };
    let rest = [tags, band("from_center", filter.from_center), band("from_edge", filter.from_edge)];
    rest.into_iter().flatten().fold(kind, |text, more| text + &more)
}

pub(super) fn what_is_kept(share: f32) -> String {
    format!("keeps {:.0}% here, and not this cell", 100.0 * share)
}

pub(super) fn of_soft_edge(what: &str, range: Option<[f64; 2]>, kept: f32) -> String {
    let [low, high] = range.unwrap_or_default();
    format!("{what} is in the soft edge of {low} to {high}, which {}", what_is_kept(kept))
}

pub(super) fn of_clumps(kept: f32) -> String {
    match kept {
        0.0 => "it is between clumps".to_owned(),
        _ => format!("the edge of one of its clumps {}", what_is_kept(kept)),
    }
}

pub(super) fn of_own_distance(meters: f64) -> String {
    format!("avoid keeps it {meters} m from its own layer, and a nearer cell has priority")
}

pub(super) fn of_keep_out(recipe: &Recipe, pivot: [f64; 2], value: f32, kept: f32) -> String {
    let keeps = what_is_kept(kept);
    match nearest_keep_out(recipe, pivot) {
        (gap, what) if gap > 0.0 && value <= 0.0 => {
            format!("it is {gap:.2} m from the whole keep_out {what}, and its crown would hang in")
        }
        (gap, what) if gap > 0.0 => {
            format!("it is {gap:.2} m from the keep_out {what}, whose feather {keeps}")
        }
        (_, what) => format!("it is inside the keep_out {what}"),
    }
}

fn thinned(recipe: &Recipe, pivot: [f64; 2], thinning: &Thinning, value: f32, kept: f32) -> String {
    let (keeps, Layer { slope, altitude, biome, .. }) = (what_is_kept(kept), &recipe.plan.layer);
    let edge = |what: String, range: &Option<[f64; 2]>| of_soft_edge(&what, *range, kept);
    match thinning {
        Thinning::Band(band) => outside_band(recipe, pivot, band, value, &keeps),
        Thinning::Slope(_) => edge(format!("slope {:.1}°", degrees(value)), slope),
        Thinning::Altitude(_) => edge(format!("altitude {value:.1} m"), altitude),
        Thinning::Biome(_) => edge(format!("biome {value:.2}"), biome),
        Thinning::Clumps(..) => of_clumps(kept),
        Thinning::Mask(terms) => match &terms[..] {
            [MaskTerm { mask, factor }] if factor.is_plain() && kept == 0.0 => {
                format!("mask {:?} is 0", mask.name)
            }
            [MaskTerm { mask, factor }] if factor.is_plain() => {
                format!("mask {:?} {keeps}", mask.name)
            }
            _ => {
                let describe = |term: &MaskTerm| {
                    let value = MaskReader::new(&term.mask, &recipe.overlays.paint).at(pivot);
                    let (name, factor) = (&term.mask.name, term.times(1.0, value));
                    format!("{name:?} is {value:.2} and counts as {factor:.2}")
                };
                format!(
                    "mask {}, which {keeps}",
                    Vec::from_iter(terms.iter().map(describe)).join(", ")
                )
            }
        },
        Thinning::KeepOut => of_keep_out(recipe, pivot, value, kept),
        Thinning::AvoidSurface(avoided) => match avoided.distance {
            0.0 => format!("it is under the surface {}, which it must avoid", avoided.name),
            meters => format!("avoid keeps it {meters} m from under the surface {}", avoided.name),
        },
        Thinning::Avoid(index) => {
            let OtherLayer { plan: other, distance: meters } = &recipe.plan.neighbors[*index];
            let (name, found) = (&other.layer.name, f64::from(value).sqrt() * meters);
            format!("avoid keeps it {meters} m from {name}, and one is {found:.2} m away")
        }
        Thinning::AvoidGroup(index) => {
            let OtherGroup { name, distance: meters, .. } = &recipe.plan.groups[*index];
            let found = match f64::from(value).sqrt() * meters {
                0.0 => "it is inside the outline of one".to_owned(),
                found => format!("the outline of one is {found:.2} m away"),
            };
            format!("avoid keeps it {meters} m from {name}, and {found}")
        }
        Thinning::Near(_) => {
            let describe = |near: &Neighbor| format!("{} within {} m", near.layer, near.distance);
            let wanted = Vec::from_iter(recipe.plan.layer.near.iter().map(describe));
            format!("near needs {}, and there is none", wanted.join(" or "))
        }
    }
}

/// Finds the keep-out that thins a point the most. Returns the distance to it, and a description of
/// it.
fn nearest_keep_out(Recipe { plan, overlays, .. }: &Recipe, pivot: [f64; 2]) -> (f64, String) {
    let mut near = Vec::new();
    overlays.keep_outs.near(plan, &Rect::point(pivot), |piece, keep_out, _| {
        near.push((piece.gaps(&pivot.map(|at| [at; GROUP]))[0], keep_out));
    });
    let through = |(gap, keep_out): &(f64, &KeepOut)| {
        (gap - if keep_out.whole { plan.crown_reach } else { 0.0 }) / keep_out.feather.max(1e-12)
    };
    let describe = |(gap, keep_out): (f64, &KeepOut)| {
        let (what, [x, z]) = match &keep_out.area {
            Area::Circle(center, _) => ("circle around", *center),
            Area::Rect([x, z, ..]) => ("rect from", [*x, *z]),
            Area::Polygon(points) => ("polygon from", points[0]),
            Area::Path(points, _) => ("path from", points[0]),
            Area::Along(path, _) if keep_out.name.is_empty() => {
                return (gap, format!("along {path:?}"));
            }
            Area::Along(..) => Default::default(),
        };
        let name = &keep_out.name;
        (gap, if name.is_empty() { format!("{what} {x},{z}") } else { format!("{name:?}") })
    };
    let nearest = near.into_iter().min_by(|a, b| through(a).total_cmp(&through(b)));
    nearest.map(describe).unwrap_or_default()
}

impl Explanation {
    pub(super) fn on_the_ground(kernel: &mut Kernel, recipe: &Recipe, point: [f64; 2]) -> Self {
        let (plan, cell) = (&*recipe.plan, recipe.plan.lattice.nearest_cell(point));
        let (key, pivot, mut rejections) = (CellSet::place(cell).0, plan.pivot(cell), Vec::new());
        let mut mesh = None;
        if plan.layer.enabled {
            kernel.diagnose(recipe, key, Some(Trim::to_disc(key, cell, 0)), &mut |_, detail| {
                let message = detail.message(recipe, pivot);
                rejections.push(Rejection { cause: detail.cause(), message });
            });
            let shown = kernel.spans().iter().find(|span| !span.shown().is_empty());
            mesh = shown.map(|span| Batch::new(plan, key, span, &[]).mesh().name.clone());
        } else {
            rejections.push(Rejection::disabled());
        }
        rejections.sort_by_key(|rejection| rejection.cause);
        let (layer, key) = (plan.layer.name.clone(), plan.layer.key().to_owned());
        Self { layer, key, id: plan.lattice.id_of(cell), pivot, height: None, mesh, rejections }
    }
}
