//! Bounds how far the wind can move a vertex. This is the CPU version of `sward_bound`.
//!
//! Each level of the motion either rotates an arm of known length by a limited angle, or is a
//! limited shift. The displacement is at most the sum of those chords and shifts.

use crate::shader::{GiveBlock, LevelBlock, StateBlock};

/// The largest lean of a trunk, and the lean of one that is fully trampled, in radians.
pub(super) const MOST_LEAN: f32 = 4.0;
pub(super) const TRAMPLED_LEAN: f32 = 3.5;

/// The magnitudes of what moves an instance: the forest's wind, the local wind, and the trunk's
/// lean.
pub(in crate::wind) struct MotionSizes {
    pub(super) wind: f32,
    pub(super) nearby: f32,
    pub(super) lean: f32,
}

/// How far a rotation moves the end of an arm that is a meter long. `turn` is the tangent of half
/// the angle.
fn chord(turn: f32) -> f32 {
    2.0 * turn / (1.0 + turn * turn).sqrt()
}

impl MotionSizes {
    /// The largest magnitudes that any instance can have.
    pub(in crate::wind) fn at_most(
        state: &StateBlock,
        give: &GiveBlock,
        wind: f32,
        nearby: f32,
        trampled: bool,
    ) -> Self {
        let (level, [bend, oscillation]) = (state.shared, give.levels[0]);
        let swing = (wind * level.oscillation + nearby * oscillation)
            * (1.0 + level.turbulence * level.turbulence).sqrt();
        let trample = if trampled { TRAMPLED_LEAN * give.trample } else { 0.0 };
        let lean = (wind * level.bend + nearby * bend + swing + trample).min(MOST_LEAN);
        Self { wind, nearby, lean }
    }

    /// The largest displacement in meters, at scale 1.
    pub(in crate::wind) fn bound(&self, state: &StateBlock, give: &GiveBlock) -> f32 {
        const BOTH_WAYS: f32 = 1.4143;
        let Self { wind, nearby, lean } = *self;
        let branch = |level: LevelBlock, [bend, oscillation]: [f32; 2]| {
            let swing = (wind * level.oscillation + nearby * oscillation)
                * (1.0 + BOTH_WAYS * level.turbulence);
            chord(0.5 * lean) + chord(0.25 * (wind * level.bend + nearby * bend + swing))
        };
        let trunk = (state.bounds_max[1] - state.bounds_min[1]) * (1.0 - state.height_start);
        let [planar, directional] = give.levels[3];
        let flutter = wind * state.ripple.directional
            + nearby * directional
            + BOTH_WAYS * (wind * state.ripple.planar + nearby * planar);
        let branches = state.branch1_stretch_limit * branch(state.branch1, give.levels[1])
            + state.branch2_stretch_limit * branch(state.branch2, give.levels[2]);
        // The 2% margin allows for directions that were rounded to 8 bits.
        1.02 * (trunk * chord(0.25 * lean) + flutter + branches)
    }
}
