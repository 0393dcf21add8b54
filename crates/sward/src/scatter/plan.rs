//! A valid layer, worked out into the constants that the kernel reads.

use rustc_hash::FxHashMap;

use super::biome::Noise;
use super::draws::{LayerSeed, SHARES};
use super::instance::{Scales, TILT_UNITS};
use super::lattice::{ChunkKey, Lattice};
use super::rules::{Layer, Mesh, MeshChoice, Rules};
use crate::follow::verdict::Limits;
use crate::ground::Side;
use crate::hash::Hash;
use crate::rect::Rect;
use crate::trig::{sin_degrees, tan_degrees};
use crate::{FollowMode, FollowRule};

pub(crate) struct MeshesByName<'a>(FxHashMap<&'a str, &'a Mesh>);

impl<'a> MeshesByName<'a> {
    pub(crate) fn new(meshes: &'a [Mesh]) -> Self {
        Self(meshes.iter().map(|mesh| (mesh.name.as_str(), mesh)).collect())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&'a Mesh> {
        self.0.get(name).copied()
    }
}

pub(crate) struct Plan {
    pub(crate) layer: Layer,
    pub(crate) lattice: Lattice,
    pub(crate) seed: LayerSeed,
    /// A cell is kept if its draw is below this.
    pub(crate) density: i32,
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
    /// The pivot's height above the ground, at scale 1.
    pub(crate) lift: f32,
    /// The X and Z of its ground points. Empty if it stands on its pivot.
    pub(crate) feet: Vec<[f32; 2]>,
    /// Stands for the layer and the mesh in digests.
    pub(crate) identity: Hash,
    pub(crate) follow: Limits,
    /// Whether it aligns to edited ground just as its layer does to the authored.
    pub(crate) follows_as_grown: bool,
    /// The longest X and Z of a tilt within the follow rule's limit, in tilt units.
    pub(crate) follow_tilt: f32,
}

/// Narrows a constant. One too small to matter becomes zero, so that no product is subnormal.
pub(crate) fn narrowed(value: f64) -> f32 {
    if value.abs() < 1e-9 { 0.0 } else { value as f32 }
}

/// Rounding moves a tilt by up to half a unit's diagonal, and must not take it past a limit.
pub(crate) const TILT_ROUNDING: f64 = 0.71;

fn tilt_units(degrees: f64) -> f64 {
    sin_degrees(degrees / 2.0) * f64::from(TILT_UNITS)
}

impl MeshPlan {
    fn new(layer: &Layer, mesh: &Mesh, rule: &FollowRule) -> Self {
        let [min, max] = mesh.bounds;
        let center = [0, 1, 2].map(|axis| 0.5 * (min[axis] + max[axis]));
        let corners = [[min[0], min[2]], [max[0], min[2]], [min[0], max[2]], [max[0], max[2]]];
        let midpoints =
            [[center[0], min[2]], [center[0], max[2]], [min[0], center[2]], [max[0], center[2]]];
        let foot_count = if mesh.ground_points == 1 { 0 } else { mesh.ground_points as usize };
        let feet = corners.iter().chain(&midpoints).take(foot_count);
        Self {
            mesh: mesh.clone(),
            center: center.map(narrowed),
            half_size: [0, 1, 2].map(|axis| narrowed(0.5 * (max[axis] - min[axis]))),
            lift: narrowed(-(min[1] + mesh.sink * (max[1] - min[1]))),
            feet: feet.map(|foot| foot.map(narrowed)).collect(),
            identity: Hash::new().text(layer.key()).text(&mesh.name),
            follow: Limits::of(rule),
            follow_tilt: narrowed(tilt_units(rule.max_tilt)),
            follows_as_grown: rule.align == layer.align && rule.max_tilt == layer.max_tilt,
        }
    }

    pub(crate) fn regrows(&self) -> bool {
        self.follow.mode == FollowMode::Regrow
    }

    /// The ground that decides where it exists, in a chunk that may be edited or not.
    pub(crate) fn grows_on(&self, is_edited: bool) -> Side {
        if is_edited && self.regrows() { Side::Current } else { Side::Authored }
    }
}

impl Plan {
    /// A plan for each enabled layer of valid rules.
    pub(crate) fn all(rules: &Rules) -> impl Iterator<Item = Self> {
        let meshes = MeshesByName::new(&rules.meshes);
        let enabled = rules.layers.iter().filter(|layer| layer.enabled);
        enabled.map(move |layer| Self::new(rules, layer, &meshes))
    }

    pub(crate) fn new(rules: &Rules, layer: &Layer, by_name: &MeshesByName<'_>) -> Self {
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
        let feet = meshes.iter().flat_map(|mesh| &mesh.feet);
        let foot_reach = feet.map(|[x, z]| (x * x + z * z).sqrt()).fold(0.0, f32::max);
        let [gentlest, steepest] = layer.slope.unwrap_or([0.0, 90.0]).map(|degrees| {
            let gradient = narrowed(tan_degrees(degrees));
            gradient * gradient
        });
        let tilt_limit = tilt_units(layer.max_tilt) - TILT_ROUNDING;
        let biome = layer.biome_band();
        let density = (layer.density * f64::from(SHARES)).round() as i32;
        Self {
            lattice: Lattice::of(layer),
            seed: LayerSeed::new(rules.seed, layer.key()),
            density,
            leaves_gaps: density < SHARES || first_unheld(&spans, 0) < SHARES,
            scales: Scales::new(layer.scale),
            biome: biome.map(|band| (Noise::new(rules.seed, &rules.biome), band.map(narrowed))),
            altitude: layer.altitude.map_or([f32::MIN, f32::MAX], |range| range.map(narrowed)),
            // Never zero, so that a subnormal square passes whether or not the host flushes it.
            steepness: [gentlest, steepest.max(f32::MIN_POSITIVE)],
            tilt_limit: layer.align.then(|| narrowed(tilt_limit.max(0.0))),
            ground_reach: f64::from(foot_reach) * layer.scale[1],
            placement_hash: placement_hash(rules, layer, &choices, &meshes),
            follow_hash: follow_hash(rules, layer, &meshes),
            layer: layer.clone(),
            choices,
            meshes,
        }
    }

    /// Whether batches of the two would be alike in every way that the host can see.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let same_meshes = self.meshes.iter().zip(&other.meshes).all(|(a, b)| a.mesh == b.mesh);
        (self.placement_hash, self.follow_hash) == (other.placement_hash, other.follow_hash)
            && self.layer == other.layer
            && same_meshes
    }

    /// The farthest that a pivot gets from its cell's center, rounding included.
    pub(crate) fn jitter_reach(&self) -> f64 {
        self.layer.jitter[1] * self.layer.spacing + 2.0 * self.lattice.step[1]
    }

    /// The same for a ground point from its pivot.
    pub(crate) fn foot_reach(&self) -> f64 {
        1.001 * self.ground_reach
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
pub(crate) fn first_unheld(spans: &[[i32; 2]], start: i32) -> i32 {
    let mut sorted = spans.to_vec();
    sorted.sort_unstable();
    sorted.iter().fold(start, |at, &[from, to]| if from <= at { at.max(to) } else { at })
}

fn follow_hash(rules: &Rules, layer: &Layer, meshes: &[MeshPlan]) -> u64 {
    let plain = Layer { follow: Default::default(), ..layer.clone() };
    let implied = FollowRule::default().for_layer(&plain, &Mesh::from_size("", [0.0; 3]));
    let overridden = meshes.iter().filter_map(|MeshPlan { mesh, identity, .. }| {
        let rule = rules.follow.for_layer(layer, mesh);
        (rule != implied).then(|| rule.hash(*identity).finish())
    });
    overridden.fold(0, u64::wrapping_add)
}

fn placement_hash(
    rules: &Rules,
    layer: &Layer,
    choices: &[([i32; 2], i32)],
    meshes: &[MeshPlan],
) -> u64 {
    // No `..`: a new field must be sorted into those that move plants and those that do not.
    let &Layer {
        name: _,
        description: _,
        enabled: _,
        key: _,
        radius: _,
        meshes: _,
        biome: _,
        fade: _,
        shadow: _,
        collision: _,
        release: _,
        follow: _,
        pattern,
        spacing,
        density,
        jitter,
        scale,
        rotate,
        align,
        max_tilt,
        slope,
        altitude,
        ref zone,
    } = layer;
    let mut hash = Hash::new().word(rules.generator.into()).word(rules.seed).text(layer.key());
    hash = hash.word(pattern as u64).word(rotate.into()).numbers(&[spacing, density]);
    hash = hash.numbers(&jitter).numbers(&scale).range(align.then_some([0.0, max_tilt]));
    hash = zone.hash(hash.range(slope).range(altitude));
    if let Some(band) = layer.biome_band() {
        hash = hash.numbers(&band).numbers(&[rules.biome.size]).word(rules.biome.octaves.into());
    }
    for &([start, end], index) in choices {
        let Mesh { name, description: _, bounds, ground_points, sink, follow: _, wind: _ } =
            &meshes[index as usize].mesh;
        hash = hash.word(start as u64).word(end as u64).text(name).word((*ground_points).into());
        hash = hash.numbers(bounds.as_flattened()).numbers(&[*sink]);
    }
    hash.finish()
}
