//! The order of the stages that grow a chunk on surfaces.

use std::sync::Arc;

use super::casting::{Caster, Casting, Hit};
use super::filtering::Finding;
use super::spacing::Contest;
use super::strip::{CubeInputs, REJECTED, Strip};
use crate::Simd;
use crate::base::Hash;
use crate::math::{Box3, GROUP, Lanes, Scalar, vectorized, with_lanes};
use crate::scatter::plan::SurfacePlan;
use crate::scatter::surface_batch::SurfaceBatch;
use crate::scatter::surfaces::frame::SurfaceFrame;
use crate::scatter::surfaces::lattice::{CubeKey, IdWindow};
use crate::scatter::surfaces::posed::PosedSurface;
use crate::scatter::{Instance, MaskReader, Overlays, Plan};

/// Everything that is needed to grow the chunks of a layer on surfaces.
#[derive(Clone, Copy)]
pub(crate) struct SurfaceRecipe<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) overlays: &'a Overlays,
    pub(crate) simd: Simd,
}

impl SurfaceRecipe<'_> {
    /// A hash of all that decides a chunk's instances, apart from the surfaces and the removals.
    pub(crate) fn fingerprint(&self, key: CubeKey) -> u64 {
        let (Self { plan, overlays, .. }, on) = (self, self.plan.surface_plan());
        let rect = on.lattice.hits_in([key; 2]).rect();
        let hash = Hash::new().word(plan.placement_hash).word(on.tint_hash);
        let hash = hash.word(overlays.keep_outs.fingerprint(plan, &rect));
        let quantities =
            on.filters.iter().map(|it| &it.quantity).chain(on.tint.iter().map(|it| &it.0));
        let masks = quantities.flat_map(|quantity| quantity.images());
        let paint = masks.map(|mask| MaskReader::new(mask, &overlays.paint).fingerprint(&rect));
        paint.fold(hash, Hash::word).finish()
    }

    /// Lists the layer's surfaces whose boxes at rest touch a box.
    fn find_surfaces(&self, bounds: &Box3, found: &mut Vec<Arc<PosedSurface>>) {
        found.clear();
        self.overlays.surfaces.at_rest_in(bounds, |surface| {
            found.extend(self.plan.layer.grows_on(surface.name()).then(|| surface.clone()));
        });
    }
}

/// One thread's working memory.
pub(crate) struct SurfaceKernel {
    caster: Box<Caster>,
    strip: Strip,
    contest: Contest,
    /// The surfaces in the chunk, and its hits on them.
    surfaces: Vec<Arc<PosedSurface>>,
    hits: Vec<Hit>,
    other_hits: Vec<Hit>,
    /// Each instance, with its *kind*: a number for its surface and its mesh.
    grown: Vec<(u32, Instance)>,
}

impl SurfaceKernel {
    pub(crate) fn new() -> Box<Self> {
        let (contest, surfaces, hits, other_hits, grown) = Default::default();
        Box::new(Self {
            caster: Caster::new(),
            strip: Strip::new(),
            contest,
            surfaces,
            hits,
            other_hits,
            grown,
        })
    }

    /// Grows a chunk, with nothing removed. There is one batch for each mesh on each surface, and its
    /// instances are sorted by their local ids. `see` is called for each hit, before any is rejected.
    /// With a window, it grows only those ids.
    pub(crate) fn grow(
        &mut self,
        recipe: SurfaceRecipe<'_>,
        key: CubeKey,
        window: Option<&IdWindow>,
        mut see: impl FnMut(&Hit, &PosedSurface),
    ) -> Vec<SurfaceBatch> {
        with_lanes!(recipe.simd, lanes => {
            self.find_hits(lanes, recipe, key, window);
            self.hits.iter().for_each(|hit| see(hit, &self.surfaces[hit.facet.surface as usize]));
            if let Some(kept) = self.keep_own_distance(lanes, recipe, key) {
                let mut kept = kept.into_iter();
                self.hits.retain(|_| kept.next() == Some(true));
            }
            window.inspect(|window| self.hits.retain(|hit| window.has(hit.local)));
            self.filter_and_pose(lanes, recipe, key);
        });
        let batches = self.sort_into_batches(recipe.plan, key);
        self.surfaces.clear();
        batches
    }

    /// Returns every hit of a chunk with its surface, and with every reason for which it grows nothing
    /// but a removal.
    pub(crate) fn diagnose<'a>(
        &mut self,
        recipe: SurfaceRecipe<'a>,
        key: CubeKey,
        mut visit: impl FnMut(&Hit, &PosedSurface, Vec<Finding<'_>>),
    ) {
        self.find_hits(Scalar, recipe, key, None);
        let kept = self.keep_own_distance(Scalar, recipe, key);
        let mut findings = vec![Vec::new(); self.hits.len()];
        let inputs = inputs_of(recipe, key, &self.surfaces);
        for (hits, findings) in self.hits.chunks(GROUP).zip(findings.chunks_mut(GROUP)) {
            self.strip.load(Scalar, inputs, hits);
            self.strip.diagnose(inputs, hits, |at, finding| findings[at].push(finding));
        }
        for (at, (hit, mut findings)) in self.hits.iter().zip(findings).enumerate() {
            let surface = &self.surfaces[hit.facet.surface as usize];
            findings.extend(
                kept.as_ref().is_some_and(|kept| !kept[at]).then_some(Finding::OwnDistance),
            );
            findings.extend(surface.is_hidden.then_some(Finding::Hidden));
            visit(hit, surface, findings);
        }
    }

    fn find_hits<L: Lanes>(
        &mut self,
        lanes: L,
        recipe: SurfaceRecipe<'_>,
        key: CubeKey,
        ids: Option<&IdWindow>,
    ) {
        let (plan, seed) = (recipe.plan.surface_plan(), recipe.plan.seed);
        let whole = plan.lattice.hits_in([key; 2]);
        let window = ids.map_or(whole, |ids| ids.hits.padded(plan.contest_reach()));
        recipe.find_surfaces(&whole, &mut self.surfaces);
        self.caster.cast(
            lanes,
            Casting { plan, seed, key, surfaces: &self.surfaces, window },
            &mut self.hits,
        );
    }

    /// Says which hits are far enough from the others, or returns `None` if the layer does not care.
    fn keep_own_distance<L: Lanes>(
        &mut self,
        lanes: L,
        recipe: SurfaceRecipe<'_>,
        home: CubeKey,
    ) -> Option<Vec<bool>> {
        let (plan, seed) = (recipe.plan.surface_plan(), recipe.plan.seed);
        let meters = plan.own_distance.filter(|_| !self.hits.is_empty())?;
        let steps = (meters / plan.lattice.step).ceil() as i32 + 1;
        self.contest.clear();
        self.contest.enter(seed, [home; 2], &self.hits, [[i32::MIN; 3], [i32::MAX; 3]]);

        let apron @ [low, high] = self.contest.extent(3 * steps);
        let window =
            Box3 { min: plan.lattice.meters(home, low), max: plan.lattice.meters(home, high) };
        let mut surfaces = Vec::new();
        recipe.find_surfaces(&window.padded(plan.lattice.cell()), &mut surfaces);
        let [first, last] = plan.lattice.chunks_in(&window);
        for x in first[0]..=last[0] {
            for y in first[1]..=last[1] {
                for key in (first[2]..=last[2]).map(|z| [x, y, z]).filter(|&key| key != home) {
                    let casting = Casting { plan, seed, key, surfaces: &surfaces, window };
                    self.caster.cast(lanes, casting, &mut self.other_hits);
                    self.contest.enter(seed, [key, home], &self.other_hits, apron);
                }
            }
        }
        Some(self.contest.decide(steps)[..self.hits.len()].to_vec())
    }

    fn filter_and_pose<L: Lanes>(&mut self, lanes: L, recipe: SurfaceRecipe<'_>, key: CubeKey) {
        let Self { strip, surfaces, hits, grown, .. } = self;
        grown.clear();
        if hits.is_empty() {
            return;
        }
        let (inputs, meshes) = (inputs_of(recipe, key, surfaces), recipe.plan.meshes.len() as u32);
        let mut packed: [Instance; GROUP] = bytemuck::Zeroable::zeroed();
        for hits in hits.chunks(GROUP) {
            vectorized!(lanes, strip.load(lanes, inputs, hits));
            if !vectorized!(lanes, strip.filter(lanes, inputs, hits)) {
                continue;
            }
            vectorized!(lanes, strip.pose(lanes, inputs, hits, &mut packed));
            // Every instance is written, and the rejected ones are overwritten, so nothing branches.
            let mut len = grown.len();
            grown.resize(len + GROUP, (0, packed[0]));
            for ((hit, &choice), &instance) in hits.iter().zip(&strip.choices).zip(&packed) {
                grown[len] = ((hit.facet.surface * meshes).wrapping_add(choice as u32), instance);
                len += usize::from(choice != REJECTED);
            }
            grown.truncate(len);
        }
    }

    fn sort_into_batches(&self, plan: &Plan, key: CubeKey) -> Vec<SurfaceBatch> {
        let meshes = plan.meshes.len();
        let mut counts = vec![0; self.surfaces.len() * meshes];
        self.grown.iter().for_each(|&(kind, _)| counts[kind as usize] += 1);
        let mut lists = Vec::from_iter(counts.into_iter().map(Vec::with_capacity));
        self.grown.iter().for_each(|&(kind, instance)| lists[kind as usize].push(instance));
        let batches = lists.into_iter().enumerate().filter_map(|(kind, instances)| {
            let surface = &self.surfaces[kind / meshes];
            let frame = || SurfaceFrame::of(key, surface);
            (!instances.is_empty() && !surface.is_hidden)
                .then(|| SurfaceBatch::new(frame(), kind % meshes, instances))
        });
        batches.collect()
    }
}

fn inputs_of<'a>(
    SurfaceRecipe { plan, overlays, .. }: SurfaceRecipe<'a>,
    key: CubeKey,
    surfaces: &'a [Arc<PosedSurface>],
) -> CubeInputs<'a> {
    let on: &SurfacePlan = plan.surface_plan();
    let has_planets = surfaces.iter().any(|surface| surface.rest.def.center.is_some());
    let meets_keep_outs =
        overlays.keep_outs.fingerprint(plan, &on.lattice.hits_in([key; 2]).rect()) != 0;
    CubeInputs { plan, on, overlays, key, surfaces, has_planets, meets_keep_outs }
}
