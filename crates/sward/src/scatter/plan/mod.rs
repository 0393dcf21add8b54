//! A valid layer, worked out into the constants that the kernel reads.

mod hashes;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::biome::Noise;
use super::draws::{CellSeed, LayerSeed, Purpose, SHARES};
use super::instance::{Scales, TILT_UNITS};
use super::kernel::{Jitter, OwnDistance};
use super::lattice::{CHUNK, ChunkKey, Footprint, Lattice};
use super::overlays::CellSet;
use super::thinning::Thinning;
use crate::base::hash::Hash;
use crate::follow::rule::RuleLimits;
use crate::ground::Side;
use crate::math::flush::flush_to_f32;
use crate::math::rect::Rect;
use crate::math::simd::{Ints, Lanes, Scalar};
use crate::math::trig::{sin_degrees, tan_degrees};
use crate::rules::MeshesByName;
use crate::rules::{Layer, Mesh, MeshChoice, Rules};
use crate::{FollowMode, FollowRule, Foot, Ground};
use hashes::{follow_hash, placement_hash};

pub(crate) struct Plan {
    pub(crate) layer: Layer,
    pub(crate) lattice: Lattice,
    pub(crate) seed: LayerSeed,
    /// A cell is kept if its draw is below this.
    pub(crate) density: i32,
    /// The same at full quality.
    pub(crate) full_density: i32,
    pub(crate) jitter: Jitter,
    pub(crate) own_distance: Option<OwnDistance>,
    pub(crate) thinnings: Vec<Thinning>,
    /// The longest random lean, in tilt units.
    pub(crate) lean: f32,
    /// How far from a pivot it reads the authored ground through other layers, in meters.
    neighbor_reach: f64,
    /// The farthest that a solid gets from its pivot, across the ground.
    pub(crate) solid_reach: f64,
    /// What its removals belong to.
    pub(crate) cell_identity: u64,
    /// Spans of draws in the order in which they are tried, each with an index into `meshes`.
    pub(crate) choices: Vec<([i32; 2], i32)>,
    /// Whether the density or the choices leave some cells empty.
    pub(crate) leaves_gaps: bool,
    /// The layer's meshes, each once.
    pub(crate) meshes: Vec<MeshPlan>,
    pub(crate) scales: Scales,
    pub(crate) biome: Option<(Noise, [f32; 2])>,
    pub(crate) altitude: [f32; 2],
    /// The slope filter, as squares of the ground's gradient.
    pub(crate) steepness: [f32; 2],
    /// If instances align: the longest that a tilt's X and Z may be, in tilt units.
    pub(crate) tilt_limit: Option<f32>,
    /// The farthest that a ground point gets from its pivot, in meters.
    pub(crate) ground_reach: f64,
    /// Equal for two plans that grow the same batches on unedited ground.
    pub(crate) placement_hash: u64,
    /// Equal for two of those that also follow alike. Zero if no follow rule is overridden.
    pub(crate) follow_hash: u64,
}

pub(crate) struct MeshPlan {
    pub(crate) mesh: Mesh,
    pub(crate) center: [f32; 3],
    pub(crate) half_size: [f32; 3],
    /// The pivot's height above what grounding finds, at scale 1.
    pub(crate) lift: f32,
    /// The X and Z of its ground points. Empty if it stands on its pivot.
    pub(crate) ground_points: Vec<[f32; 2]>,
    /// The corners of an octagon around its foot, if it has one.
    pub(crate) foot_rim: Option<[[f32; 3]; 8]>,
    /// Stands for the layer and the mesh in digests.
    pub(crate) identity: Hash,
    pub(crate) follow: RuleLimits,
    /// Whether it aligns to edited ground just as its layer does to the authored.
    pub(crate) follows_as_grown: bool,
    /// The longest X and Z of a tilt within the follow rule's limit, in tilt units.
    pub(crate) follow_tilt: f32,
    /// The farthest that its solid gets from its pivot, across the ground.
    pub(crate) solid_reach: f64,
}

/// Rounding moves a tilt by up to half a unit's diagonal, and must not take it past a limit.
pub(crate) const TILT_ROUNDING: f64 = 0.71;

fn tilt_units(degrees: f64) -> f64 {
    sin_degrees(degrees / 2.0) * f64::from(TILT_UNITS)
}

/// On a plane, no part of a disk is lower than the lowest of these. Corner `n ^ 3` is opposite `n`.
fn octagon_around(Foot { center: [x, y, z], radius, .. }: Foot) -> [[f32; 3]; 8] {
    let (far, near) = (radius, radius * (std::f64::consts::SQRT_2 - 1.0));
    std::array::from_fn(|corner| {
        let [along_x, along_z] = if corner & 4 == 0 { [far, near] } else { [near, far] };
        let signed = |meters: f64, bit: usize| if corner & bit == 0 { meters } else { -meters };
        [x + signed(along_x, 1), y, z + signed(along_z, 2)].map(flush_to_f32)
    })
}

impl MeshPlan {
    fn new(layer: &Layer, mesh: &Mesh, rule: &FollowRule) -> Self {
        let [min, max] = mesh.bounds;
        let center = [0, 1, 2].map(|axis| 0.5 * (min[axis] + max[axis]));
        let corners = [[min[0], min[2]], [max[0], min[2]], [min[0], max[2]], [max[0], max[2]]];
        let midpoints =
            [[center[0], min[2]], [center[0], max[2]], [min[0], center[2]], [max[0], center[2]]];
        let tilts =
            [(layer.align, layer.max_tilt), (true, layer.lean), (rule.align, 2.0 * rule.max_tilt)];
        let tilt = tilts
            .into_iter()
            .map(|(tilts, degrees)| if tilts { degrees } else { 0.0 })
            .sum::<f64>();
        let [across, up] = mesh.solid().reach();
        let tilted = across + up * sin_degrees((1.1 * tilt).min(90.0));
        let point_count = if mesh.ground_points == 1 { 0 } else { mesh.ground_points as usize };
        let points = corners.iter().chain(&midpoints).take(point_count);
        let sunk = min[1] + mesh.sink * (max[1] - min[1]);
        Self {
            mesh: mesh.clone(),
            center: center.map(flush_to_f32),
            half_size: [0, 1, 2].map(|axis| flush_to_f32(0.5 * (max[axis] - min[axis]))),
            lift: flush_to_f32(-mesh.foot().map_or(sunk, |foot| foot.depth)),
            ground_points: points.map(|point| point.map(flush_to_f32)).collect(),
            foot_rim: mesh.foot().map(octagon_around),
            identity: Hash::new().text(layer.key()).text(&mesh.name),
            follow: RuleLimits::of(rule),
            follow_tilt: flush_to_f32(tilt_units(rule.max_tilt)),
            follows_as_grown: rule.align == layer.align
                && rule.max_tilt == layer.max_tilt
                && layer.lean == 0.0,
            solid_reach: 1.001 * layer.scale[1] * tilted.min((across * across + up * up).sqrt()),
        }
    }

    /// How many points of the ground it reads, beside its pivot.
    pub(crate) fn points_read(&self) -> usize {
        self.ground_points.len() + self.foot_rim.map_or(0, |rim| rim.len() + 1)
    }

    pub(crate) fn regrows(&self) -> bool {
        self.follow.mode == FollowMode::Regrow
    }

    /// The ground that decides where it exists, in a chunk that may be edited or not.
    pub(crate) fn grows_on(&self, is_edited: bool) -> Side {
        if is_edited && self.regrows() { Side::Current } else { Side::Authored }
    }
}

/// Plans layers that may need each other's plans.
struct Planning<'a> {
    rules: &'a Rules,
    meshes: MeshesByName<'a>,
    /// By key, at full quality.
    done: FxHashMap<String, Arc<Plan>>,
}

impl<'a> Planning<'a> {
    fn new(rules: &'a Rules) -> Self {
        Self { rules, meshes: MeshesByName::new(&rules.meshes), done: FxHashMap::default() }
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

/// Equal for two layers whose ids name the same cells, with the same draws.
pub(crate) fn cell_identity(seed: u64, layer: &Layer) -> u64 {
    Hash::new()
        .word(seed)
        .text(layer.key())
        .word(layer.pattern as u64)
        .numbers(&[layer.spacing])
        .finish()
}

fn jitter_reach(layer: &Layer, lattice: &Lattice) -> f64 {
    layer.jitter[1] * layer.spacing + 2.0 * lattice.step[1]
}

impl Plan {
    /// A plan for each enabled layer of valid rules, at a quality.
    pub(crate) fn all(rules: &Rules, quality: f64) -> Vec<Arc<Self>> {
        let mut planner = Planning::new(rules);
        let enabled = rules.layers.iter().filter(|layer| layer.enabled);
        enabled.map(|layer| planner.plan(layer, quality)).collect()
    }

    /// The plan of one layer of valid rules, enabled or not.
    pub(crate) fn of(rules: &Rules, layer: &Layer) -> Arc<Self> {
        Planning::new(rules).plan(layer, rules.quality)
    }

    fn new(planning: &mut Planning<'_>, layer: &Layer, quality: f64) -> Self {
        let rules = planning.rules;
        let thinnings =
            Thinning::all(rules, layer, |other| other.enabled.then(|| planning.plan(other, 1.0)));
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
        let [gentlest, steepest] = layer.slope.unwrap_or([0.0, 90.0]).map(|degrees| {
            let gradient = flush_to_f32(tan_degrees(degrees));
            gradient * gradient
        });
        let tilt_limit = tilt_units(layer.max_tilt) - TILT_ROUNDING;
        let biome = layer.biome_band();
        let [density, full_density] = [quality, 1.0]
            .map(|factor| (layer.density * factor * f64::from(SHARES)).round() as i32);
        let (lattice, own_distance) = (Lattice::of(layer), layer.own_distance(rules));
        let neighbors = thinnings.iter().flat_map(Thinning::neighbors);
        let shaping = (&thinnings[..], own_distance, (density < full_density).then_some(density));
        Self {
            lattice,
            full_density,
            jitter: Jitter::new(layer, &lattice),
            own_distance: own_distance
                .map(|meters| OwnDistance::new(lattice, meters, jitter_reach(layer, &lattice))),
            lean: flush_to_f32(tilt_units(layer.lean) - TILT_ROUNDING).max(0.0),
            neighbor_reach: neighbors
                .map(|(other, meters)| meters + other.foot_reach())
                .fold(0.0, f64::max),
            solid_reach: meshes.iter().map(|mesh| mesh.solid_reach).fold(0.0, f64::max),
            cell_identity: cell_identity(rules.seed, layer),
            seed: LayerSeed::new(rules.seed, layer.key()),
            density,
            leaves_gaps: density < SHARES
                || own_distance.is_some()
                || first_uncovered(&spans, 0) < SHARES,
            scales: Scales::new([layer.scale[0] * layer.edge_scale, layer.scale[1]]),
            biome: biome.map(|band| (Noise::new(rules.seed, &rules.biome), band.map(flush_to_f32))),
            altitude: layer.altitude.map_or([f32::MIN, f32::MAX], |range| range.map(flush_to_f32)),
            // Never zero, so that a subnormal square passes whether or not the host flushes it.
            steepness: [gentlest, steepest.max(f32::MIN_POSITIVE)],
            tilt_limit: layer.align.then(|| flush_to_f32(tilt_limit.max(0.0))),
            ground_reach: f64::from(foot_reach) * layer.scale[1],
            placement_hash: placement_hash(rules, layer, (&choices, &meshes), shaping),
            follow_hash: follow_hash(rules, layer, &meshes),
            layer: layer.clone(),
            choices,
            meshes,
            thinnings,
        }
    }

    /// Whether batches of the two would be alike in every way that the host can see.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let same_meshes = self.meshes.iter().zip(&other.meshes).all(|(a, b)| a.mesh == b.mesh);
        (self.placement_hash, self.follow_hash) == (other.placement_hash, other.follow_hash)
            && self.layer == other.layer
            && same_meshes
            && self.has_neighbors_named_as(other)
    }

    /// Keep-outs may know those by name.
    fn has_neighbors_named_as(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|plan| plan.thinnings.iter().flat_map(Thinning::neighbors));
        ours.zip(theirs)
            .all(|((a, _), (b, _))| a.layer.name == b.layer.name && a.has_neighbors_named_as(b))
    }

    /// The farthest that a pivot gets from its cell's center, rounding included.
    pub(crate) fn jitter_reach(&self) -> f64 {
        jitter_reach(&self.layer, &self.lattice)
    }

    /// The farthest from its pivot that the ground has a say in an instance.
    pub(crate) fn foot_reach(&self) -> f64 {
        (1.001 * self.ground_reach).max(self.neighbor_reach)
    }

    /// Whether it needs the shaping stage, even with no keep-out near.
    pub(crate) fn is_shaped(&self) -> bool {
        !self.thinnings.is_empty() || self.layer.edge_scale < 1.0 || self.lean > 0.0
    }

    /// The seeds of cells, by their columns and rows from a chunk's first.
    #[inline(always)]
    pub(crate) fn cell_seed<L: Lanes>(
        &self,
        key: ChunkKey,
        [column, row]: [Ints<L>; 2],
    ) -> CellSeed<L> {
        let q = column + key[0].wrapping_mul(CHUNK);
        self.seed
            .cell([q, row + key[1].wrapping_mul(CHUNK) - ((q >> 1) & -i32::from(self.lattice.hex))])
    }

    /// The world X and Z at which the cell in a column and row has, or would have, its instance.
    pub(crate) fn pivot(&self, cell: [i32; 2]) -> [f64; 2] {
        let (key, cell) = (CellSet::place(cell).0, cell.map(|at| Scalar.int(at.rem_euclid(CHUNK))));
        let offset = self.jitter.steps(self.cell_seed(key, cell).draw(Purpose::Jitter));
        let [x, z] = self.jitter.around(cell, offset);
        [self.lattice.meters(key, 0, x.get()), self.lattice.meters(key, 1, z.get())]
    }

    /// The cells that can have a pivot in a rectangle, if any of it has ground.
    pub(crate) fn cells_in(&self, ground: &Ground, rect: &Rect) -> Option<Footprint> {
        Some(Footprint::under(&self.lattice, &ground.clip(rect)?.padded(self.jitter_reach())))
    }

    /// A rectangle that holds every pivot of a chunk.
    pub(crate) fn pivot_rect(&self, key: ChunkKey) -> Rect {
        self.lattice.chunk_rect(key).padded(self.jitter_reach())
    }
}

/// For each entry, the draws that it holds: from the first number up to the second.
pub(crate) fn draw_spans(choices: &[MeshChoice]) -> Vec<[i32; 2]> {
    let total: f64 = choices.iter().filter_map(|choice| choice.weight).sum();
    let mut taken = 0.0;
    let shares = choices.iter().map(|choice| match choice.weight {
        Some(weight) if total > 0.0 => {
            let before = taken;
            taken += weight;
            [before / total, taken / total]
        }
        Some(_) => [0.0; 2],
        None => choice.range.unwrap_or([0.0, 2.0]),
    });
    shares.map(|span| span.map(|end| (end.min(1.0) * f64::from(SHARES)).round() as i32)).collect()
}

/// The first draw from `start` on that none of the spans holds.
pub(crate) fn first_uncovered(spans: &[[i32; 2]], start: i32) -> i32 {
    let mut sorted = spans.to_vec();
    sorted.sort_unstable();
    sorted.iter().fold(start, |at, &[from, to]| if from <= at { at.max(to) } else { at })
}
