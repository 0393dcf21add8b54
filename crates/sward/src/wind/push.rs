//! The one form in which sources, blasts and benders reach the shaders.

use bytemuck::Zeroable;

use crate::math::flush_to_f32;
use crate::shader::{PushBlock, from_origin};

/// A local source or a piece of a bender's trail, at its world position.
#[derive(Clone, Copy)]
pub(super) struct Push {
    position: [f64; 3],
    pub(super) block: PushBlock,
}

impl Push {
    /// A push that acts around a point.
    pub(super) fn new(position: [f64; 3], radius: f64, flow: [f64; 3], weights: [f64; 2]) -> Self {
        let (radius, flow, weights) =
            (radius as f32, flow.map(flush_to_f32), weights.map(flush_to_f32));
        Self { position, block: PushBlock { radius, flow, weights, ..PushBlock::zeroed() } }
    }

    /// Makes the push act around a line segment of length `span`. `direction` must not be zero.
    pub(super) fn along(mut self, direction: [f64; 3], span: f64) -> Self {
        let length = direction.iter().map(|part| part * part).sum::<f64>().sqrt();
        (self.block.axis, self.block.span) =
            (direction.map(|part| flush_to_f32(part / length)), flush_to_f32(span));
        self
    }

    pub(super) fn pulsing(mut self, pulse: [f64; 2]) -> Self {
        self.block.pulse = pulse.map(flush_to_f32);
        self
    }

    pub(super) fn bending(mut self, share: f64) -> Self {
        self.block.share = share.max(1e-9) as f32;
        self
    }

    pub(super) fn seen_from(&self, origin: [f64; 3]) -> PushBlock {
        PushBlock { position: from_origin(self.position, origin), ..self.block }
    }
}
