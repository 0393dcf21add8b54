//! Builds plans from rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::band::{Band, Measure, steepness_of};
use super::hashes::{follow_hash, outlines_hash, placement_hash};
use super::{
    Jitter, MeshPlan, OtherGroup, OtherLayer, Outlines, OwnDistance, Plan, SurfacePlan,
    TILT_ROUNDING, Thinning, jitter_reach, tilt_units,
};
use crate::base::Hash;
use crate::math::flush_to_f32;
use crate::rules::{Layer, MeshesByName, Rules};
use crate::scatter::choices::{draw_spans, first_uncovered, mesh_changes};
use crate::scatter::{FieldSpec, Lattice, LayerSeed, Noise, SHARES, Scales};

/// Builds the plans of a rule set. A layer's plan includes the plans of the layers that it depends
/// on.
struct Planning<'a> {
    rules: &'a Rules,
    meshes: MeshesByName<'a>,
    /// The plans at full quality that are already built, by layer key.
    done: FxHashMap<String, Arc<Plan>>,
    /// By the name of a placed group or a row.
    outlines: FxHashMap<String, Arc<Outlines>>,
}

impl<'a> Planning<'a> {
    fn new(rules: &'a Rules) -> Self {
        let (done, outlines) = Default::default();
        Self { rules, meshes: MeshesByName::new(&rules.meshes), done, outlines }
    }

    /// Lists the placed groups and rows that a layer avoids or grows near.
    fn groups(&mut self, layer: &Layer) -> Vec<OtherGroup> {
        let groups = layer.neighbors().filter_map(|(list, _, entry)| {
            let outlines = match self.outlines.get(&entry.layer) {
                Some(known) => known.clone(),
                None => Arc::new(Outlines::named(self.rules, &self.meshes, &entry.layer)?),
            };
            let (name, distance, attracts) = (entry.layer.clone(), entry.distance, list == "near");
            self.outlines.insert(name.clone(), outlines.clone());
            Some(OtherGroup { name, outlines, distance, attracts })
        });
        groups.collect()
    }

    fn plan(&mut self, layer: &Layer, quality: f64) -> Arc<Plan> {
        if quality < 1.0 && layer.thins && !layer.collision {
            return Arc::new(Plan::new(self, layer, quality));
        }
        if !self.done.contains_key(layer.key()) {
            let plan = Arc::new(Plan::new(self, layer, 1.0));
            self.done.insert(layer.key().to_owned(), plan);
        }
        self.done[layer.key()].clone()
    }
}

/// A hash that is equal for two layers if their ids refer to the same cells, with the same draws.
pub(crate) fn cell_identity(seed: u64, layer: &Layer) -> u64 {
    let hash = Hash::new().word(seed).text(layer.key());
    let hash = if layer.on.is_empty() { hash } else { hash.text("on") };
    hash.word(layer.pattern as u64).numbers(&[layer.spacing]).finish()
}

impl Plan {
    /// Builds a plan for each enabled layer, at a quality. The rules must be valid.
    pub(crate) fn all(rules: &Rules, quality: f64) -> Vec<Arc<Self>> {
        let mut planner = Planning::new(rules);
        let enabled = rules.layers.iter().filter(|layer| layer.enabled);
        enabled.map(|layer| planner.plan(layer, quality)).collect()
    }

    /// Builds the plan of one layer, even if it is disabled. The rules must be valid.
    pub(crate) fn of(rules: &Rules, layer: &Layer) -> Arc<Self> {
        Planning::new(rules).plan(layer, rules.quality)
    }

    fn new(planning: &mut Planning<'_>, layer: &Layer, quality: f64) -> Self {
        let rules = planning.rules;
        let (mut neighbors, groups) = (Vec::new(), planning.groups(layer));
        let thinnings = Thinning::all(rules, layer, &groups, |other, distance| {
            let plan = other.enabled.then(|| planning.plan(other, 1.0))?;
            neighbors.push(OtherLayer { plan, distance });
            Some(neighbors.len() - 1)
        });
        let by_name = &planning.meshes;
        let mut meshes: Vec<MeshPlan> = Vec::new();
        let mut choices = Vec::new();
        let spans = draw_spans(&layer.meshes);
        for (choice, &span) in layer.meshes.iter().zip(&spans) {
            let known = meshes.iter().position(|known| known.mesh.name == choice.mesh);
            choices.push((span, known.unwrap_or(meshes.len()) as i32));
            if known.is_none() {
                let mesh = by_name.get(&choice.mesh).expect("validation found every mesh");
                meshes.push(MeshPlan::new(layer, mesh, &rules.follow.for_layer(layer, mesh)));
            }
        }
        let points = meshes.iter().flat_map(|mesh| &mesh.ground_points).map(|&[x, z]| [x, 0.0, z]);
        let points = points.chain(meshes.iter().flat_map(|mesh| mesh.foot_rim).flatten());
        let foot_reach = points.map(|[x, y, z]| (x * x + y * y + z * z).sqrt()).fold(0.0, f32::max);
        let [gentlest, steepest] = layer
            .point_slope()
            .unwrap_or([0.0, 90.0])
            .map(|degrees| steepness_of(degrees.min(90.0)));
        let tilt_limit = tilt_units(layer.tilt_on_the_ground()) - TILT_ROUNDING;
        let biome = layer.biome_band();
        let has_unchosen_draws = first_uncovered(&spans, 0) < SHARES;
        let [density, full_density] = [quality, 1.0]
            .map(|factor| (layer.density * factor * f64::from(SHARES)).round() as i32);
        let (lattice, own_distance) = (Lattice::of(layer), layer.own_distance(rules));
        let reaches = neighbors.iter().map(|other| other.distance + other.plan.foot_reach());
        let bands = || thinnings.iter().filter_map(Thinning::band);
        let reach_of = |is_wanted: fn(Measure) -> bool| {
            bands().filter(|band| is_wanted(band.measure)).filter_map(Band::reach).reduce(f64::max)
        };
        let theirs =
            neighbors.iter().filter_map(|other| Some(other.distance + other.plan.field_reach?));
        let plan = Self {
            on_surfaces: SurfacePlan::new(rules, layer, &meshes),
            lattice,
            depth: Band::of_depth(layer).map(Thinning::Band),
            field_reach: theirs.chain(reach_of(|_| true)).reduce(f64::max),
            shore_reach: reach_of(|measure| {
                matches!(measure, Measure::Field(FieldSpec::Shore { .. }))
            }),
            regrowing_reach: reach_of(|measure| !matches!(measure, Measure::Field(_)))
                .filter(|_| meshes.iter().any(MeshPlan::regrows)),
            aspect_from: bands().find_map(|band| match band.measure {
                Measure::Aspect { from, radius: 0.0 } => Some(from),
                _ => None,
            }),
            crown_reach: 1.001
                * layer.scale[1]
                * meshes.iter().map(|mesh| mesh.crown).fold(0.0, f64::max),
            below_cliffs: layer
                .cliff_foot
                .map_or(f32::INFINITY, |foot| steepness_of(foot.slope).next_down()),
            full_density,
            jitter: Jitter::new(layer, &lattice),
            own_distance: own_distance
                .filter(|_| layer.on.is_empty())
                .map(|meters| OwnDistance::new(lattice, meters, jitter_reach(layer, &lattice))),
            lean: flush_to_f32(tilt_units(layer.lean) - TILT_ROUNDING).max(0.0),
            neighbor_reach: reaches.fold(0.0, f64::max),
            solid_reach: meshes.iter().map(|mesh| mesh.solid_reach).fold(0.0, f64::max),
            cell_identity: cell_identity(rules.seed, layer),
            seed: LayerSeed::new(rules.seed, layer.key()),
            density,
            leaves_gaps: density < SHARES || own_distance.is_some() || has_unchosen_draws,
            scales: Scales::new([layer.scale[0] * layer.edge_scale, layer.scale[1]]),
            biome: biome.map(|band| (Noise::new(rules.seed, &rules.biome), band.map(flush_to_f32))),
            altitude: layer.altitude.map_or([f32::MIN, f32::MAX], |range| range.map(flush_to_f32)),
            // The upper limit is never zero, so a subnormal square passes whether or not the host
            // flushes it.
            steepness: [gentlest, steepest.max(f32::MIN_POSITIVE)],
            tilt_limit: (layer.align && !layer.floats).then(|| flush_to_f32(tilt_limit.max(0.0))),
            ground_reach: f64::from(foot_reach) * layer.scale[1],
            placement_hash: 0,
            follow_hash: follow_hash(rules, layer, &meshes),
            outlines_hash: outlines_hash(&groups, &neighbors),
            layer: layer.clone(),
            mesh_changes: mesh_changes(&choices),
            choices,
            meshes,
            thinnings,
            neighbors,
            groups,
        };
        Self { placement_hash: placement_hash(rules, &plan), ..plan }
    }
}
