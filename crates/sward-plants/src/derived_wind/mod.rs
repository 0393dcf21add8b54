//! Wind data for a mesh that has none, from its shape.
//!
//! Each tree in it has a trunk of its own. What belongs to a trunk moves by a smooth field, so it
//! cannot tear. A small loose piece of leaf takes the field's value where it hangs, and swings from
//! there. A piece that is one of many on the ground is a blade. Wood never flutters.

mod anatomy;
mod nearest;
mod sections;
mod trunks;

use glam::Vec3;
use sward::WindProfile;

use crate::pieces::welded;
use crate::random::{Random, ramp};
use crate::sketch::Hold;
use crate::{Level, Material, Model};
use anatomy::Anatomy;
use trunks::Grove;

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

fn holds(level: &Level, materials: &[Material]) -> Vec<Hold> {
    let anatomy = Anatomy::of(level, materials);
    let Grove { trunks, owners } = Grove::of(&anatomy);
    let (mut holds, random) = (vec![Hold::default(); owners.len()], &mut Random(1));
    for organ in &anatomy.organs {
        let (piece, phase) = (&organ.piece, random.share());
        let trunk = &trunks[owners[piece.vertices[0]]];
        let least = |cost: &dyn Fn(Vec3) -> f32| {
            anatomy.points(organ).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or_default()
        };
        let (root, foot) = (least(&|at| at.y), least(&|at| trunk.offset(at).length() + 0.3 * at.y));
        let is_small = piece.size() < 0.3 * trunk.height || piece.vertices.len() <= 12;
        let hangs = organ.has_leaf && !organ.is_rooted && is_small;
        for (&index, at) in piece.vertices.iter().zip(anatomy.points(organ)) {
            let mut hold = if organ.is_blade {
                let up = ramp(0.06, 0.5, (at.y - anatomy.ground) / anatomy.height);
                Hold { arms: [(at - root) * up, Vec3::ZERO], phases: [phase, 0.0], ripple: up * up }
            } else if hangs {
                let Hold { arms: [arm, _], phases: [own, _], .. } = trunk.hold(foot);
                let ripple = (at.distance(foot) / piece.size().max(1e-9)).min(1.0);
                Hold { arms: [arm, at - foot], phases: [own, phase], ripple }
            } else {
                let trunk = &trunks[owners[index]];
                let field = trunk.hold(at);
                Hold { ripple: ramp(0.0, 0.2 * trunk.height, field.arms[0].length()), ..field }
            };
            hold.ripple *= f32::from(anatomy.is_leaf[index]);
            holds[index] = hold;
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
                let branches = [&mut wind.branch1, &mut wind.branch2];
                for (branch, weight) in branches.into_iter().zip([paint.branch1, paint.branch2]) {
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
