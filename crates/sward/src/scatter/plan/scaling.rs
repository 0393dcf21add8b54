//! The scale that an instance draws, and what `edge_scale` makes of it.

use super::Plan;
use crate::math::{Floats, Ints, Lanes};

/// The scale that 12 random bits stand for, before `edge_scale` shrinks it.
#[inline(always)]
pub(crate) fn drawn_scale<L: Lanes>(plan: &Plan, bits: Ints<L>) -> Floats<L> {
    let [low, high] = plan.layer.scale.map(|scale| scale as f32);
    bits.to_float() * ((high - low) / 4095.0) + low
}

/// The 12 bits that an instance stores for its scale, where the filters keep the fraction `habitat`.
#[inline(always)]
pub(crate) fn shrunk_level<L: Lanes>(plan: &Plan, bits: Ints<L>, habitat: Floats<L>) -> Ints<L> {
    let (lanes, at_edge) = (habitat.lanes(), plan.layer.edge_scale as f32);
    let scale = drawn_scale(plan, bits) * (habitat * (1.0 - at_edge) + at_edge);
    let level = (scale - plan.scales.range[0]) / plan.scales.step.max(1e-20);
    level.min(lanes.float(4095.0)).max(lanes.float(0.0)).round()
}
