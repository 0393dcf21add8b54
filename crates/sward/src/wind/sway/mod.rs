//! The CPU version of the shader library's motion. It must stay in step with `shader/sward.wgsl`,
//! whose comments explain each step.

mod air;
mod bound;
mod noise;
mod vector;

pub(super) use air::InstanceAir;
pub(super) use bound::MotionSizes;
use bytemuck::{Pod, Zeroable};

use super::FULL_WIND_SPEED;
use crate::Transform;
use crate::shader::{GiveBlock, LevelBlock, StateBlock, place_of};
use bound::{MOST_LEAN, TRAMPLED_LEAN};
use noise::{own_phase, stir};

pub(super) use vector::Vector;

/// Local wind is clamped to this multiple of full strength.
pub(super) const MOST_NEARBY: f32 = 1.5;

/// The wind attributes of one vertex, in 44 bytes. With the default values, the vertex only sways
/// with the whole plant.
///
/// Give a leaf the values that its branch has at the point where the leaf is attached. Likewise
/// give a twig the branch 1 values of the point where it is attached. Vertices at the same position
/// need equal values, or the mesh tears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct WindWeights {
    /// The first three values are the unit direction from the base of the branch to the vertex. The
    /// fourth is the weight, from 0 to 1: the distance from that base, divided by the stretch
    /// limit.
    pub branch1: [f32; 4],
    /// Like `branch1`, but measured from the base of the twig.
    pub branch2: [f32; 4],
    /// The branch's phase offset, from 0 to 1. It must be the same all along one branch.
    pub branch1_phase: f32,
    /// The twig's phase offset, from 0 to 1. It must be the same all along one twig.
    pub branch2_phase: f32,
    /// How much the vertex flutters: from 0 where a leaf is attached, to 1 at its tip.
    pub ripple: f32,
}

/// A vertex after the wind has moved it, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swayed {
    /// The world position.
    pub position: [f64; 3],
    /// The normal. Its length is 1, unless the normal that was passed in was zero.
    pub normal: [f32; 3],
    /// How far the wind has moved the vertex.
    pub displacement: [f32; 3],
}

/// How one instance moves in one frame. It computes on the CPU what the vertex shader does, so that
/// gameplay can, for example, keep a bird on a swaying branch.
///
/// ```
/// # use sward::*;
/// # let mut pine = Mesh::from_size("pine", [4.0, 12.0, 4.0]);
/// # pine.wind = Some(WindProfile::conifer().into());
/// # let mut rules = Rules::new(7);
/// # rules.meshes.push(pine);
/// # let wind = Wind::new(&rules, &WindDef::default())?;
/// let sway = wind.frame().sway("pine", &Transform::new(0, [100.0, 0.0, 50.0]))?;
/// let perch = sway.point([0.0, 12.0, 0.0]);
/// assert!(perch != [100.0, 12.0, 50.0] && perch[1] <= 12.0);
/// assert_eq!(sway.point([0.0; 3]), [100.0, 0.0, 50.0]);
/// # Ok::<(), sward::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Sway {
    state: StateBlock,
    give: GiveBlock,
    position: [f64; 3],
    rotation: [f32; 4],
    size: Vector,
    mirror: Vector,
    /// `wind`, `nearby` and `leans` are in the mesh's local space.
    wind: Vector,
    nearby: Vector,
    phase: Vector,
    leans: [Vector; 2],
}

impl Sway {
    pub(super) fn new(
        state: StateBlock,
        give: GiveBlock,
        instance: &Transform,
        air: &InstanceAir,
    ) -> Self {
        let Transform { position, rotation: [x, y, z, w], scale, .. } = *instance;
        let length = (x * x + y * y + z * z + w * w).sqrt();
        let rotation @ [x, y, z, w] = [x, y, z, w].map(|part| part / length);
        let mirror = Vector(scale.map(|factor| if factor < 0.0 { -1.0 } else { 1.0 }));
        let to_mesh = |v: Vector| v.rotated([x, y, z, -w]) * mirror;
        let mut sway = Self {
            state,
            give,
            position,
            rotation,
            size: Vector(scale.map(f32::abs)),
            mirror,
            wind: to_mesh(Vector(state.direction) * air.load),
            nearby: to_mesh((air.velocity * (1.0 / FULL_WIND_SPEED as f32)).at_most(MOST_NEARBY)),
            phase: own_phase(place_of(position)),
            leans: Default::default(),
        };

        let ((aside, total), [pressed, past]) = (air.aside, air.press);
        let doubt = (aside.dot(aside) + 0.04 * total * total + 1e-20).sqrt();
        let trampled = to_mesh(aside) * (TRAMPLED_LEAN * give.trample * (pressed - past) / doubt);
        let (level, loose) = (state.shared, 1.0 - give.trample * pressed);
        let [lean, swing] = sway.blown([level.bend, level.oscillation], 0).map(|v| v * loose);
        let across = swing * (level.turbulence * mirror.0[0] * mirror.0[2]);
        let phase = Vector(level.noise_position) + sway.phase * level.independence;
        sway.leans = [0.0, level.flexibility].map(|lag| {
            ((lean + trampled + stir(swing, across, phase, lag)) * Vector([1.0, 0.0, 1.0]))
                .at_most(MOST_LEAN)
        });
        sway
    }

    /// Turns a level's bend and oscillation into vectors along the wind, and adds the effect of
    /// local sources.
    fn blown(&self, values: [f32; 2], level: usize) -> [Vector; 2] {
        [0, 1].map(|index| self.wind * values[index] + self.nearby * self.give.levels[level][index])
    }

    fn branch_turn(
        &self,
        index: usize,
        level: LevelBlock,
        [x, y, z, weight]: [f32; 4],
        phase: f32,
    ) -> Vector {
        let [lean, swing] = self.blown([level.bend, level.oscillation], index);
        let own = Vector([1.0, 2.0, 3.0]) * (phase * level.independence);
        let phase = Vector(level.noise_position) + self.phase + own;
        let stirred = stir(swing, swing * level.turbulence, phase, level.flexibility * weight);
        Vector([x, y, z]).cross(lean + stirred) * (0.25 * weight)
    }

    fn flutter(&self, position @ Vector([x, _, z]): Vector, weight: f32) -> Vector {
        let ripple = self.state.ripple;
        let own = Vector([position.dot(Vector([0.6, 0.64, 0.48])), z, x]) * ripple.independence;
        let [planar, directional] = self.blown([ripple.planar, ripple.directional], 3);
        let phase = Vector(ripple.noise_position) + self.phase + own;
        stir(directional, planar, phase, ripple.flexibility * weight) * weight
    }

    /// Half the trunk's angle at a height. `up` runs from 0 where the trunk starts to bend, to 1 at
    /// its tip.
    fn half_lean(&self, up: f32) -> Vector {
        let [base, tip] = self.leans;
        (base + (tip - base) * (0.5 * up)) * (0.5 * up)
    }

    /// The displacement that leaning adds along one meter of trunk.
    fn trunk_shift(&self, up: f32) -> Vector {
        let half_lean @ Vector([x, _, z]) = self.half_lean(up);
        let squared = half_lean.dot(half_lean);
        Vector([x, -squared, z]) * (1.0 / (0.5 + 0.5 * squared))
    }

    fn largest_scale(&self) -> f32 {
        self.size.0.into_iter().fold(0.0, f32::max)
    }

    /// Transforms a vertex of the mesh into world space, and applies the wind.
    ///
    /// `detail` selects the levels of motion: 2 has all of them, 1 has no ripple, and 0 has only
    /// the shared sway. Values in between fade a level in or out.
    pub fn vertex(
        &self,
        position: [f32; 3],
        normal: [f32; 3],
        weights: &WindWeights,
        detail: f32,
    ) -> Swayed {
        let (state, position, size @ Vector([x, y, z])) =
            (&self.state, Vector(position), self.size);
        let mut facing = (Vector(normal) * Vector([y * z, z * x, x * y])).unit();
        let mut shift = Vector::default();
        if detail > 1.0 {
            let flutter = self.flutter(position, weights.ripple) * (detail - 1.0).min(1.0);
            shift = flutter * self.largest_scale();
            facing = (facing + (flutter * state.ripple.shimmer).at_most(0.7)).unit();
        }

        let share = if detail > 0.0 { detail.min(1.0) } else { 0.0 };
        let arm = |[x, y, z, weight]: [f32; 4], limit: f32| {
            Vector([x, y, z]) * size * (weight * limit * share)
        };
        let arm2 = arm(weights.branch2, state.branch2_stretch_limit);
        let arm1 = arm(weights.branch1, state.branch1_stretch_limit);
        let turn2 = self.branch_turn(2, state.branch2, weights.branch2, weights.branch2_phase);
        let turn1 = self.branch_turn(1, state.branch1, weights.branch1, weights.branch1_phase);
        shift = shift + arm2.turning(turn2) + arm1.turning(turn1);

        let [bottom, top] = [state.bounds_min[1], state.bounds_max[1]];
        let start = (bottom + (top - bottom) * state.height_start) * y;
        let trunk = (top * y - start).max(1e-9);
        let foot = position.y() * y - arm1.y() - arm2.y() - start;
        let Vector([lean_x, _, lean_z]) =
            self.half_lean(((foot + 0.5 * arm1.y()) / trunk).clamp(0.0, 1.0));
        let trunk_turn = Vector([lean_z, 0.0, -lean_x]);
        if detail > 0.0 {
            shift = shift + (arm1 + arm2 + shift).turning(trunk_turn);
        }
        let up = (foot / trunk).clamp(0.0, 1.0);
        shift = shift
            + (self.trunk_shift(0.211_324_9 * up) + self.trunk_shift(0.788_675_1 * up))
                * (0.5 * up * trunk);

        let to_world = |v: Vector| (v * self.mirror).rotated(self.rotation).0;
        let from_pivot = to_world(position * size + shift);
        Swayed {
            position: [0, 1, 2].map(|axis| self.position[axis] + f64::from(from_pivot[axis])),
            normal: to_world(facing + facing.turning((turn1 + turn2) * share + trunk_turn)),
            displacement: to_world(shift),
        }
    }

    /// The world position of a point of the mesh that is not on a branch, such as the top of the
    /// trunk.
    pub fn point(&self, position: [f32; 3]) -> [f64; 3] {
        self.vertex(position, [0.0; 3], &WindWeights::default(), 0.0).position
    }

    /// The farthest in meters that the wind moves any vertex inside the mesh's bounds, at any
    /// detail.
    pub fn bound(&self) -> f32 {
        let lean = self.leans[0].length().max(self.leans[1].length());
        let sizes = MotionSizes { wind: self.wind.length(), nearby: self.nearby.length(), lean };
        sizes.bound(&self.state, &self.give) * self.largest_scale()
    }
}
