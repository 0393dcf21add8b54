//! The constants that only a layer on surfaces has.

use std::convert::identity;

use super::edges::Edges;
use super::{Jitter, MeshPlan};
use crate::base::Hash;
use crate::math::{Floats, Lanes, flush_to_f32, sin_degrees};
use crate::rules::keys::ANY_SLANT;
use crate::rules::{Layer, Mask, MaskFactor, Pattern, Rules, TintBy, VERTEX_MASKS};
use crate::scatter::stance::sunk_height;
use crate::scatter::surfaces::lattice::SpaceLattice;
use crate::scatter::surfaces::noise::SpaceNoise;
use crate::scatter::surfaces::packing::AXIS_ROUNDING;
use crate::scatter::{CELL_STEPS, Lattice, Purpose};

/// The farthest that an instance is lowered to bury its foot, in steps. Its 16 bytes have no room for
/// more.
pub(crate) const MOST_LOWERING: f32 = 6.0 * CELL_STEPS as f32;

/// A foot is buried as if the surface were at most 60° steep. This is the tangent of that.
pub(crate) const MOST_FOOT_SLOPE: f32 = 1.732;

/// Where the values of a mask come from.
pub(crate) enum MaskSource {
    /// One of the rules' masks, seen from above.
    Image(Mask),
    /// A channel of the vertex colors.
    Channel(usize),
}

/// What is measured at a hit.
pub(crate) enum Quantity {
    /// The degrees between the normal and up.
    Slope,
    Altitude,
    /// The biome of the ground, or this noise on a planet.
    Biome(SpaceNoise),
    Noise(SpaceNoise),
    /// The product of some masks.
    Masks(Vec<(MaskSource, MaskFactor)>),
    /// How far the hit is through the feather of a keep-out.
    KeepOuts,
}

/// A rule that keeps a fraction of the hits, according to one quantity.
pub(crate) struct SurfaceFilter {
    pub(crate) quantity: Quantity,
    /// It keeps nothing outside this inclusive range.
    pub(crate) range: [f32; 2],
    edges: Option<Edges>,
    pub(crate) purpose: Purpose,
}

/// How a mesh rests on a surface, at scale 1.
pub(crate) struct SurfaceStance {
    /// How far the pivot is above the surface, along the mesh's own axis.
    pub(crate) lift: f64,
    /// How far from that axis its foot or its ground points extend, in steps.
    pub(crate) foot: f32,
    /// How far from the pivot its box and its solid extend.
    pub(crate) reach: f64,
}

pub(crate) struct SurfacePlan {
    pub(crate) lattice: SpaceLattice,
    /// Moves a ray from the middle of its row of cells.
    pub(crate) jitter: Jitter,
    /// How many steps any ray is moved at most.
    pub(crate) jitter_steps: i32,
    pub(crate) own_distance: Option<f64>,
    /// The cheap ones come first.
    pub(crate) filters: Vec<SurfaceFilter>,
    /// The quantity that chooses the tint, and the values of it that the gradient runs between. It is
    /// `None` if the tint is random, or there is none.
    pub(crate) tint: Option<(Quantity, [f32; 2])>,
    /// The sine and the cosine of the largest tilt, if that is limited.
    pub(crate) max_tilt: Option<[f32; 2]>,
    /// For each of the plan's meshes.
    pub(crate) stances: Vec<SurfaceStance>,
    /// How far a pivot can be from its hit, in meters.
    pub(crate) pivot_reach: f64,
    /// How far any part of an instance can be from its hit, in meters.
    pub(crate) reach: f64,
    /// A hash of the keys that place its instances and that the ground's layers lack.
    pub(super) placement_hash: u64,
    pub(crate) tint_hash: u64,
}

impl SurfaceFilter {
    const ANY: [f32; 2] = [f32::MIN, f32::MAX];

    fn in_range(quantity: Quantity, range: [f64; 2], soft: f64, limits: [f64; 2]) -> Self {
        let purpose = match quantity {
            Quantity::Slope => Purpose::Slope,
            Quantity::Altitude => Purpose::Altitude,
            _ => Purpose::Biome,
        };
        let edges = Edges::inside(Some(range), soft, limits, identity);
        Self { quantity, range: range.map(flush_to_f32), edges, purpose }
    }

    fn all(rules: &Rules, layer: &Layer) -> Vec<Self> {
        let thinning =
            |quantity, edges, purpose| Self { quantity, range: Self::ANY, edges, purpose };
        let (soft, seed) = (layer.soft, Hash::new().word(rules.seed));
        let slope = |range| Self::in_range(Quantity::Slope, range, soft.slope, ANY_SLANT);
        let altitude =
            |range| Self::in_range(Quantity::Altitude, range, soft.altitude, [-1e9, 1e9]);
        let biome = layer.biome_band().map(|band| {
            let noise = SpaceNoise::new(seed.text("biome"), rules.biome.size, rules.biome.octaves);
            Self::in_range(Quantity::Biome(noise), band, soft.biome, [0.0, 1.0])
        });
        let clumps = layer.clumps.map(|clumps| {
            let noise = SpaceNoise::new(seed.text(layer.key()).text("clumps"), clumps.size, 2);
            thinning(Quantity::Noise(noise), Some(Edges::of_clumps(clumps.cover)), Purpose::Clumps)
        });
        let masks = Some(layer.mask_factors()).filter(|factors| !factors.is_empty());
        let masks = masks.map(|factors| thinning(masks_of(rules, factors), None, Purpose::Mask));
        let feather = Edges::new(Some([0.0, 1.0]), None);
        let keep_outs = Some(thinning(Quantity::KeepOuts, Some(feather), Purpose::KeepOut));
        let all =
            [layer.slope.map(slope), layer.altitude.map(altitude), biome, clumps, masks, keep_outs];
        all.into_iter().flatten().collect()
    }

    /// The fraction of hits that it keeps at a value.
    #[inline(always)]
    pub(crate) fn share<L: Lanes>(&self, value: Floats<L>) -> Floats<L> {
        let inside = match (&self.edges, &self.quantity) {
            (Some(edges), _) => edges.share(value),
            (None, Quantity::Masks(_)) => value,
            (None, _) => value.lanes().float(1.0),
        };
        value.within(self.range).pick(inside, value.lanes().float(0.0))
    }
}

fn masks_of(rules: &Rules, factors: Vec<MaskFactor>) -> Quantity {
    let source = |name: &str| {
        let channel = || VERTEX_MASKS.iter().position(|&own| own == name).map(MaskSource::Channel);
        rules.mask(name).cloned().map(MaskSource::Image).or_else(channel)
    };
    let terms = factors.into_iter().filter_map(|factor| Some((source(&factor.name)?, factor)));
    Quantity::Masks(terms.collect())
}

impl Quantity {
    /// Lists the rules' masks that it reads.
    pub(crate) fn images(&self) -> impl Iterator<Item = &Mask> {
        let terms = if let Self::Masks(terms) = self { &terms[..] } else { &[] };
        terms.iter().filter_map(|(source, _)| match source {
            MaskSource::Image(mask) => Some(mask),
            MaskSource::Channel(_) => None,
        })
    }

    fn hash_masks(&self, hash: Hash) -> Hash {
        let Self::Masks(terms) = self else { return hash };
        let hash = terms.iter().fold(hash, |hash, (_, MaskFactor { name, range, invert })| {
            hash.text(name).numbers(range).word((*invert).into())
        });
        self.images().fold(hash, |hash, mask| mask.hash(hash))
    }
}

fn tint_of(rules: &Rules, by: &TintBy) -> (Option<(Quantity, [f32; 2])>, Hash) {
    let (seed, all) = (Hash::new().word(rules.seed).text("tint"), [0.0, 1.0]);
    let (quantity, range, hash) = match by {
        TintBy::Random => return (None, seed),
        TintBy::Noise(size) => {
            (Quantity::Noise(SpaceNoise::new(seed, *size, 2)), all, seed.numbers(&[*size]))
        }
        TintBy::Altitude(range) => {
            (Quantity::Altitude, range.map(flush_to_f32), seed.numbers(range))
        }
        TintBy::Mask(name) => (masks_of(rules, vec![MaskFactor::new(name)]), all, seed),
    };
    let hash = quantity.hash_masks(hash);
    (Some((quantity, range)), hash)
}

impl SurfaceStance {
    fn of(MeshPlan { mesh, ground_points, .. }: &MeshPlan, step: f64) -> Self {
        let length = |parts: &[f64]| parts.iter().map(|part| part * part).sum::<f64>().sqrt();
        let points = ground_points.iter().map(|point| length(&point.map(f64::from)));
        let (base, foot) = match mesh.foot() {
            Some(it) => {
                (it.center[1] + it.depth, it.radius + length(&[it.center[0], it.center[2]]))
            }
            None => (sunk_height(mesh), points.fold(0.0, f64::max)),
        };
        let corner = [0, 1, 2].map(|at| mesh.bounds[0][at].abs().max(mesh.bounds[1][at].abs()));
        let reach = 1.001 * length(&corner).max(length(&mesh.solid().reach()));
        Self { lift: -base, foot: flush_to_f32(foot / step), reach }
    }
}

impl SurfacePlan {
    /// Returns `None` for a layer on the ground.
    pub(super) fn new(rules: &Rules, layer: &Layer, meshes: &[MeshPlan]) -> Option<Box<Self>> {
        layer.on.first()?;
        let lattice @ SpaceLattice { step, .. } = SpaceLattice::of(layer);
        let across = Lattice { hex: layer.pattern == Pattern::Hex, step: [step; 2] };
        let stances = Vec::from_iter(meshes.iter().map(|mesh| SurfaceStance::of(mesh, step)));
        let farthest = |with_mesh: f64| {
            let reach = |it: &SurfaceStance| {
                let lowering = f64::from(it.foot * MOST_FOOT_SLOPE) * step;
                (it.lift.abs() + lowering + with_mesh * it.reach) * layer.scale[1] * 1.001
                    + 2.0 * step
            };
            stances.iter().map(reach).fold(0.0, f64::max)
        };
        let tilt = (layer.max_tilt - AXIS_ROUNDING).max(0.0);
        let sin_cos = [
            sin_degrees(tilt.min(180.0 - tilt)),
            sin_degrees((90.0 - tilt).abs()).copysign(90.0 - tilt),
        ];
        let filters = SurfaceFilter::all(rules, layer);
        let (tint, tint_hash) =
            layer.tint.as_ref().map_or((None, Hash::new()), |tint| tint_of(rules, &tint.by));
        let own_distance = layer.own_distance(rules);

        let Layer { soft, clumps, edge_scale, lean, max_tilt, .. } = *layer;
        let hash = Hash::new().tags(&layer.on).range(clumps.map(|it| [it.size, it.cover]));
        let hash =
            hash.numbers(&[soft.slope, soft.altitude, soft.biome, edge_scale, lean, max_tilt]);
        let hash = hash.numbers(&[own_distance.unwrap_or(0.0)]);
        Some(Box::new(Self {
            lattice,
            jitter: Jitter::new(layer, &across),
            jitter_steps: (layer.jitter[1] * layer.spacing / step) as i32 + 2,
            own_distance,
            max_tilt: (layer.align && max_tilt < ANY_SLANT[1]).then(|| sin_cos.map(flush_to_f32)),
            pivot_reach: farthest(0.0),
            reach: farthest(1.0),
            placement_hash: filters
                .iter()
                .fold(hash, |all, it| it.quantity.hash_masks(all))
                .finish(),
            tint_hash: tint_hash.finish(),
            filters,
            tint,
            stances,
        }))
    }

    /// How far a change of a surface can affect the hits on others, in meters.
    pub(crate) fn influence(&self) -> f64 {
        0.51 * self.lattice.cell() + self.contest_reach()
    }

    /// How far away a hit can be, and still decide whether another keeps its distance.
    pub(crate) fn contest_reach(&self) -> f64 {
        self.own_distance.map_or(0.0, |meters| 3.0 * (meters + 2.0 * self.lattice.step))
    }
}
