//! The chunks that a layer on surfaces has in a region, computed from scratch.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::plan::Quantity;
use super::surface_batch::{CubeRemovals, SurfaceBatch};
use super::surface_kernel::{Finding, Hit, SurfaceKernel, SurfaceRecipe};
use super::surfaces::frame::SurfaceFrame;
use super::surfaces::lattice::{CubeKey, id_in, split_id};
use super::surfaces::posed::PosedSurface;
use super::surfaces::reaching::{CubeSearch, Volume};
use super::{Batch, Cause, Region};
use crate::base::Check;
use crate::math::{Box3, Rect};
use crate::{Error, Instance, limits};

/// A region of one layer. It reaches all the way up and down.
#[derive(Clone)]
pub(crate) struct SurfaceRegion {
    region: Region,
    radius: f64,
    pub(crate) keys: Arc<[CubeKey]>,
}

/// Lists the chunks in which a layer can have hits that are now in a volume. They are sorted by Z, then
/// by X and then by Y.
pub(super) fn chunks_in(recipe: SurfaceRecipe<'_>, volume: Volume) -> Result<Vec<CubeKey>, Error> {
    let (layer, lattice) = (&recipe.plan.layer, recipe.plan.surface_plan().lattice);
    let (mut keys, most) = (BTreeSet::new(), limits::SURFACE_CHUNKS);
    recipe.overlays.surfaces.now_in(volume.rect(), |surface| {
        if layer.grows_on(surface.name()) && keys.len() <= most {
            let found = CubeSearch::new(surface.clone(), lattice, volume).keys();
            keys.extend(found.take(most + 1).map(|[x, y, z]| [z, x, y]));
        }
    });
    if keys.len() > most {
        let cause = format!("layer {:?} has more than {most} chunks in the region", layer.name);
        return Check::refuse(
            "region",
            format!("{cause}: take it in parts, or raise its `spacing`"),
        );
    }
    Ok(keys.into_iter().map(|[z, x, y]| [x, y, z]).collect())
}

/// Where a hit is now.
pub(super) fn place_of(
    recipe: SurfaceRecipe<'_>,
    key: CubeKey,
    hit: &Hit,
    surface: &PosedSurface,
) -> [f64; 3] {
    SurfaceFrame::of(key, surface)
        .carried(recipe.plan.surface_plan().lattice.meters(key, hit.steps))
}

impl Finding<'_> {
    pub(super) fn cause(self) -> Cause {
        match self {
            Self::NoMesh(_) => Cause::Meshes,
            Self::Density(_) => Cause::Density,
            Self::Quality(_) => Cause::Quality,
            Self::OwnDistance => Cause::Avoid,
            Self::Hidden => Cause::Surface,
            Self::Removed => Cause::Removed,
            Self::Filtered(filter, ..) => match filter.quantity {
                Quantity::Slope => Cause::Slope,
                Quantity::Altitude => Cause::Altitude,
                Quantity::Biome(_) => Cause::Biome,
                Quantity::Noise(_) => Cause::Clumps,
                Quantity::Masks(_) => Cause::Mask,
                Quantity::KeepOuts => Cause::KeepOut,
            },
        }
    }
}

impl SurfaceRegion {
    pub(crate) fn new(recipe: SurfaceRecipe<'_>, region: Region) -> Result<Self, Error> {
        let layer = &recipe.plan.layer;
        let radius = match region {
            Region::Around(_) => f64::from(layer.radius_in_cells()) * layer.spacing,
            Region::Rect(_) => 0.0,
        };
        let volume = Volume { core: Box3::column(region.rect()), radius };
        let keys = chunks_in(recipe, volume.padded(recipe.plan.surface_plan().pivot_reach))?;
        Ok(Self { region, radius, keys: keys.into() })
    }

    fn contains(&self, [x, _, z]: [f64; 3]) -> bool {
        match self.region {
            Region::Rect([x0, z0, x1, z1]) => (x0..x1).contains(&x) && (z0..z1).contains(&z),
            Region::Around(point) => {
                Rect::point(point).distance_squared([x, z]) <= self.radius * self.radius
            }
        }
    }

    /// If this is true, the region has everything in a box.
    fn contains_all(&self, Box3 { min, max }: Box3) -> bool {
        let corners = [min, max, [min[0], 0.0, max[2]], [max[0], 0.0, min[2]]];
        corners.into_iter().all(|corner| self.contains(corner))
    }

    /// Leaves out the instances that are removed or outside the region.
    pub(crate) fn cut(
        &self,
        recipe: SurfaceRecipe<'_>,
        key: CubeKey,
        batches: &mut Vec<SurfaceBatch>,
    ) {
        let removed = CubeRemovals::of(&recipe.overlays.removed, recipe.plan, key);
        for batch in batches.iter_mut() {
            let is_inside = self.contains_all(batch.view(recipe.plan).world_bounds());
            let keeps = |view: &Batch<'_>, instance: Instance| {
                !removed.has_instance(instance)
                    && (is_inside || self.contains(view.position(instance)))
            };
            if !(is_inside && removed.is_empty()) {
                *batch = batch.only(recipe.plan, keeps);
            }
        }
        batches.retain(|batch| !batch.shown().is_empty());
    }

    /// Grows the part of a chunk that is in the region, and counts the hits there.
    pub(crate) fn grow(
        &self,
        kernel: &mut SurfaceKernel,
        recipe: SurfaceRecipe<'_>,
        key: CubeKey,
    ) -> (Vec<SurfaceBatch>, usize) {
        let (is_inside, mut count) =
            (self.contains_all(recipe.plan.surface_plan().lattice.hits_in([key; 2])), 0);
        let mut batches = kernel.grow(recipe, key, None, |hit, surface| {
            let is_known = is_inside && surface.motion.is_none();
            count += usize::from(is_known || self.contains(place_of(recipe, key, hit, surface)));
        });
        self.cut(recipe, key, &mut batches);
        (batches, count)
    }

    pub(crate) fn count_rejections(
        &self,
        kernel: &mut SurfaceKernel,
        recipe: SurfaceRecipe<'_>,
        key: CubeKey,
        counts: &mut BTreeMap<Cause, u64>,
    ) {
        let removed = CubeRemovals::of(&recipe.overlays.removed, recipe.plan, key);
        kernel.diagnose(recipe, key, |hit, surface, mut findings| {
            findings.extend(removed.has(hit.local).then_some(Finding::Removed));
            if self.contains(place_of(recipe, key, hit, surface)) {
                findings
                    .iter()
                    .for_each(|finding| *counts.entry(finding.cause()).or_default() += 1);
            }
        });
    }
}

/// Returns the X and Z at which each hit of a chunk is now, by its id. For one that grows something, they
/// are those of the pivot.
fn places_in(
    kernel: &mut SurfaceKernel,
    recipe: SurfaceRecipe<'_>,
    key: CubeKey,
) -> BTreeMap<u64, [f64; 2]> {
    let (mut places, on_plane) = (BTreeMap::new(), |[x, _, z]: [f64; 3]| [x, z]);
    let batches = kernel.grow(recipe, key, None, |hit, surface| {
        places.insert(id_in(key, hit.local), on_plane(place_of(recipe, key, hit, surface)));
    });
    let grown = batches.iter().flat_map(|batch| batch.view(recipe.plan).placements());
    places.extend(grown.map(|one| (one.id, on_plane(one.position))));
    places
}

/// Corrects the X and Z of those of some ids that have a hit.
pub(crate) fn places_of(
    recipe: SurfaceRecipe<'_>,
    mut ids: BTreeMap<u64, [f64; 2]>,
) -> BTreeMap<u64, [f64; 2]> {
    let mut kernel = SurfaceKernel::new();
    for key in BTreeSet::from_iter(ids.keys().map(|&id| split_id(id).0)) {
        for (id, place) in places_in(&mut kernel, recipe, key) {
            ids.entry(id).and_modify(|known| *known = place);
        }
    }
    ids
}

/// Lists the id and the X and Z of each hit that is now in a rectangle, and of a few more, whether or
/// not it grows anything.
pub(crate) fn hits_in(
    recipe: SurfaceRecipe<'_>,
    rect: Rect,
) -> Result<Vec<(u64, [f64; 2])>, Error> {
    let volume =
        Volume { core: Box3::column(rect), radius: recipe.plan.surface_plan().pivot_reach };
    let (keys, mut kernel, mut all) =
        (chunks_in(recipe, volume)?, SurfaceKernel::new(), Vec::new());
    let (cells, most) = (1024.0 * keys.len() as f64, limits::REMOVAL_CELLS);
    if cells > most {
        let cause = format!("the area spans about {cells:.1e} cells, but the limit is {most:e}");
        return Check::refuse("area", format!("{cause}; use a keep-out"));
    }
    keys.into_iter().for_each(|key| all.extend(places_in(&mut kernel, recipe, key)));
    Ok(all)
}
