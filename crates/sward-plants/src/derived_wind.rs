//! Wind data for a mesh that has none, from its shape.
//!
//! What is joined to the trunk moves by a smooth field, so it cannot tear. A small loose piece is a
//! leaf: it takes the field's value where it hangs, and swings from there. A piece that is one of
//! many on the ground is a blade.

use glam::{IVec3, Vec3};
use sward::WindProfile;

use crate::model::bounds_of;
use crate::pieces::{Piece, pieces, welded};
use crate::random::{Random, noise, ramp};
use crate::sketch::Hold;
use crate::{Level, Material, Model, Vertex};

const SLICES: usize = 8;

/// What an artist has painted on a vertex, each from 0 to 1. What is not given is derived.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PaintedWind {
    /// The weight of branch 1.
    pub branch1: Option<f32>,
    /// The weight of branch 2.
    pub branch2: Option<f32>,
    /// The phase of both.
    pub phase: Option<f32>,
    /// The ripple's weight.
    pub ripple: Option<f32>,
}

struct Trunk {
    ground: f32,
    height: f32,
    radius: f32,
    /// Its middle at evenly spaced heights.
    spine: [Vec3; SLICES + 1],
}

impl Trunk {
    fn of(level: &Level) -> Self {
        let points = || level.vertices.iter().map(Vertex::at);
        let [low, high] = bounds_of(points());
        let height = (high.y - low.y).max(1e-6);
        let slice = |index: usize| {
            let y = low.y + height * index as f32 / SLICES as f32;
            points().filter(move |at| (at.y - y).abs() <= 0.5 * height / SLICES as f32)
        };
        let [a, b] = bounds_of(slice(0));
        let (mut middle, radius) =
            (a.midpoint(b), (0.5 * (b - a).with_y(0.0).max_element()).min(0.06 * height));
        let spine = std::array::from_fn(|index| {
            // It follows what is near it, not the middle of a lopsided crown.
            let [a, b] = bounds_of(
                slice(index).filter(|at| (*at - middle).with_y(0.0).length() < 2.0 * radius),
            );
            middle = if a.is_finite() { middle.midpoint(a.midpoint(b)) } else { middle };
            middle
        });
        Self { ground: low.y, height, radius, spine }
    }

    /// From the trunk's middle, level.
    fn offset(&self, at: Vec3) -> Vec3 {
        let place =
            ((at.y - self.ground) / self.height * SLICES as f32).clamp(0.0, SLICES as f32 - 1e-3);
        (at - self.spine[place as usize].lerp(self.spine[place as usize + 1], place.fract()))
            .with_y(0.0)
    }

    fn hold(&self, at: Vec3) -> Hold {
        let (way, meters) = self.offset(at).normalize_and_length();
        let free =
            (meters - self.radius).max(0.0) * ramp(0.04, 0.25, (at.y - self.ground) / self.height);
        let phase = 0.6 * noise(1, at * 3.0 / self.height, IVec3::splat(64));
        Hold {
            arms: [(way + 0.3 * Vec3::Y).normalize() * free, Vec3::ZERO],
            phases: [phase, 0.0],
            ripple: 0.0,
        }
    }
}

fn holds(level: &Level, materials: &[Material]) -> Vec<Hold> {
    let (trunk, pieces, firsts) = (Trunk::of(level), pieces(level), welded(level));
    let mut is_leafy = vec![false; firsts.len()];
    for (_, corners) in
        level.triangles().filter(|&(material, _)| materials[material].translucency > 0.0)
    {
        corners.iter().for_each(|&corner| is_leafy[firsts[corner]] = true);
    }
    let is_rooted = |piece: &Piece| piece.bounds[0].y < trunk.ground + 0.06 * trunk.height;
    let has_blades = pieces.iter().filter(|piece| is_rooted(piece)).count() > 3;
    let (mut holds, random) = (vec![Hold::default(); firsts.len()], &mut Random(1));
    for piece in &pieces {
        let points = || piece.vertices.iter().map(|&index| level.vertices[index].at());
        let least = |cost: &dyn Fn(Vec3) -> f32| {
            points().min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or_default()
        };
        let (root, foot, phase) = (
            least(&|at| at.y),
            least(&|at| trunk.offset(at).length() + 0.3 * at.y),
            random.share(),
        );
        let is_leaf =
            !is_rooted(piece) && (piece.size() < 0.3 * trunk.height || piece.vertices.len() <= 12);
        for (&index, at) in piece.vertices.iter().zip(points()) {
            let (field, leafy) = (trunk.hold(at), f32::from(is_leafy[firsts[index]]));
            holds[index] = if has_blades && is_rooted(piece) {
                let up = ramp(0.06, 0.5, (at.y - trunk.ground) / trunk.height);
                Hold { arms: [(at - root) * up, Vec3::ZERO], phases: [phase, 0.0], ripple: up * up }
            } else if is_leaf {
                let Hold { arms: [arm, _], phases: [own, _], .. } = trunk.hold(foot);
                Hold {
                    arms: [arm, at - foot],
                    phases: [own, phase],
                    ripple: (at.distance(foot) / piece.size().max(1e-9)).min(1.0),
                }
            } else {
                Hold {
                    ripple: leafy * ramp(0.0, 0.2 * trunk.height, field.arms[0].length()),
                    ..field
                }
            };
        }
    }
    holds
}

impl Model {
    /// Replaces all its wind data, for a profile's stretch limits. Vertices that coincide get the same.
    pub fn derive_wind(&mut self, profile: &WindProfile) {
        self.derive_painted_wind(profile, |_| PaintedWind::default());
    }

    /// The same, but with what is painted on the vertex with each index. Of those that coincide, the
    /// first counts.
    pub fn derive_painted_wind(
        &mut self,
        profile: &WindProfile,
        painted: impl Fn(usize) -> PaintedWind,
    ) {
        let [low, high] = self.bounds();
        for level in self.variants.iter_mut().flatten() {
            let (holds, firsts) = (holds(level, &self.materials), welded(level));
            for ((vertex, hold), first) in level.vertices.iter_mut().zip(holds).zip(firsts) {
                let (mut wind, paint) = (hold.weights(profile, high[1] - low[1]), painted(first));
                let outward = (vertex.at() - Vec3::Y * low[1]).normalize_or(Vec3::Y);
                for (branch, weight) in
                    [(&mut wind.branch1, paint.branch1), (&mut wind.branch2, paint.branch2)]
                {
                    let way = if branch[3] > 0.0 { Vec3::from_slice(branch) } else { outward };
                    *branch =
                        weight.map_or(*branch, |weight| way.extend(weight.clamp(0.0, 1.0)).into());
                }
                [wind.branch1_phase, wind.branch2_phase] =
                    paint.phase.map_or(hold.phases, |phase| [phase.clamp(0.0, 1.0); 2]);
                wind.ripple = paint.ripple.unwrap_or(wind.ripple).clamp(0.0, 1.0);
                vertex.wind = wind;
            }
        }
    }
}
