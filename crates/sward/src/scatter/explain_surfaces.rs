//! Explains why a layer on surfaces does or does not grow near a point.

use super::explain::{of_clumps, of_keep_out, of_own_distance, of_soft_edge, what_is_kept};
use super::explain_land::outside;
use super::kernel::RejectionDetail;
use super::plan::{Quantity, SurfaceFilter};
use super::surface_batch::CubeRemovals;
use super::surface_kernel::{Finding, SurfaceKernel, SurfaceRecipe};
use super::surface_preview::{chunks_in, place_of};
use super::surfaces::lattice::id_in;
use super::surfaces::reaching::Volume;
use super::{Cause, Explanation, Purpose, Recipe, Rejection};
use crate::math::{Box3, Lanes, Scalar};

impl Finding<'_> {
    fn message(self, recipe: &Recipe, at_rest: [f64; 2]) -> String {
        let as_on_the_ground = match self {
            Self::NoMesh(draw) => RejectionDetail::NoMesh(draw),
            Self::Density(draw) => RejectionDetail::Density(draw),
            Self::Quality(draw) => RejectionDetail::Quality(draw),
            Self::Removed => RejectionDetail::Removed,
            Self::OwnDistance => {
                return of_own_distance(recipe.plan.surface_plan().own_distance.unwrap_or(0.0));
            }
            Self::Hidden => return "its surface is a placed instance that is not shown".to_owned(),
            Self::Filtered(filter, value, kept) => {
                return filtered(recipe, at_rest, filter, value, kept);
            }
        };
        as_on_the_ground.message(recipe, at_rest)
    }
}

fn filtered(
    recipe: &Recipe,
    at_rest: [f64; 2],
    filter: &SurfaceFilter,
    value: f32,
    kept: f32,
) -> String {
    let layer = &recipe.plan.layer;
    let (what, decimals, unit, range) = match &filter.quantity {
        Quantity::Slope => ("slope", 1, "°", layer.slope),
        Quantity::Altitude => ("altitude", 1, " m", layer.altitude),
        Quantity::Biome(_) => ("biome", 2, "", layer.biome),
        Quantity::Noise(_) => return of_clumps(kept),
        Quantity::KeepOuts => return of_keep_out(recipe, at_rest, value, kept),
        Quantity::Masks(terms) => {
            let names =
                Vec::from_iter(terms.iter().map(|(_, factor)| format!("{:?}", factor.name)));
            return format!("mask {} {}", names.join(" times "), what_is_kept(kept));
        }
    };
    match Scalar.float(value).within(filter.range).any() {
        true => of_soft_edge(&format!("{what} {value:.decimals$}{unit}"), range, kept),
        false if what == "slope" && value > 179.0 => {
            let hint = "if this is a floor, its triangles face the wrong way";
            format!("{}; {hint}", outside(what, value.into(), decimals, unit, range))
        }
        false => outside(what, value.into(), decimals, unit, range),
    }
}

/// Explains the hit that is nearest to a point. If the point is infinitely high, that is the highest of
/// the hits within about a cell of it, as seen from above.
pub(super) fn explain_on_surfaces(recipe: &Recipe, point: Box3) -> Explanation {
    let (plan, on) = (&*recipe.plan, SurfaceRecipe::of(recipe));
    let (layer, key, cell) =
        (plan.layer.name.clone(), plan.layer.key().to_owned(), plan.surface_plan().lattice.cell());
    let message = format!("no surface named {} is here", plan.layer.on.join(" or "));
    let mut best = Explanation {
        layer,
        key,
        id: 0,
        pivot: point.rect().center(),
        height: None,
        mesh: None,
        rejections: vec![Rejection { cause: Cause::Surface, message }],
    };
    if !plan.layer.enabled {
        best.rejections = vec![Rejection::disabled()];
        return best;
    }

    let is_column = point.max[1].is_infinite();
    let radius = plan.surface_plan().lattice.margin
        + if is_column { cell } else { 4.0 * cell + plan.surface_plan().reach };
    let (volume, mut kernel, mut least) =
        (Volume { core: point, radius }, SurfaceKernel::new(), f64::MAX);
    for key in chunks_in(on, volume).unwrap_or_default() {
        let removed = CubeRemovals::of(&recipe.overlays.removed, plan, key);
        kernel.diagnose(on, key, |hit, surface, mut findings| {
            let place @ [x, y, z] = place_of(on, key, hit, surface);
            let meters = point.distance_squared(&Box3::point(place)).sqrt();
            // From above, only a much higher hit wins over a nearer one.
            let score = meters - if is_column { 0.25 * y } else { 0.0 };
            if meters > radius || score >= least {
                return;
            }
            findings.extend(removed.has(hit.local).then_some(Finding::Removed));
            let ([rest_x, _, rest_z], id) =
                (plan.surface_plan().lattice.meters(key, hit.steps), id_in(key, hit.local));
            let rejection = |it: Finding<'_>| Rejection {
                cause: it.cause(),
                message: it.message(recipe, [rest_x, rest_z]),
            };
            best.rejections = findings.into_iter().map(rejection).collect();
            best.rejections.sort_by_key(|rejection| rejection.cause);
            let seed = plan
                .seed
                .finish(plan.seed.begin([(id >> 32) as i32, id as i32].map(|it| Scalar.int(it))));
            let mesh = plan
                .mesh_for(seed.share(Purpose::Mesh).get())
                .filter(|_| best.rejections.is_empty());
            best.mesh = mesh.map(|mesh| mesh.mesh.name.clone());
            (least, best.id, best.pivot, best.height) = (score, id, [x, z], Some(y));
        });
    }
    best
}
