//! Soft edges, over which a layer thins out toward the ends of a range.

use crate::math::{Floats, Lanes, flush_to_f32};

/// The edge of a clump is this wide, as a fraction of the range of its noise.
const CLUMP_EDGE: f64 = 0.2;

/// The soft edges of a range: a function that is 0 at each end, and rises to 1 a little inside.
#[derive(Clone, Copy)]
pub(crate) struct Edges {
    ends: [f32; 2],
    per_width: [f32; 2],
}

impl Edges {
    /// Each edge is given as the value at which it is 0 and the value at which it is 1. `None`
    /// leaves that end open.
    pub(super) fn new(low: Option<[f64; 2]>, high: Option<[f64; 2]>) -> Self {
        let side = |end: Option<[f64; 2]>, open: f32| {
            end.map_or((open, 1.0), |[zero, one]| {
                (flush_to_f32(zero), flush_to_f32(1.0 / (one - zero).abs().max(1e-9)))
            })
        };
        let (low, high) = (side(low, -1e30), side(high, 1e30));
        Self { ends: [low.0, high.0], per_width: [low.1, high.1] }
    }

    /// The edge of clumps that cover a share of the land, in terms of their noise.
    pub(super) fn of_clumps(cover: f64) -> Self {
        // The edge is centered on the cover, and narrows so that it never passes 0 or 1.
        let half = (CLUMP_EDGE / 2.0).min(cover).min(1.0 - cover);
        Self::new(None, (cover < 1.0).then_some([cover + half, cover - half]))
    }

    /// The edges of `width` inside a range. An end that lies at its limit stays open. `measure`
    /// converts values to the quantity that the kernel measures.
    pub(super) fn inside(
        range: Option<[f64; 2]>,
        width: f64,
        limits: [f64; 2],
        measure: fn(f64) -> f64,
    ) -> Option<Self> {
        let [low, high] = range.filter(|_| width > 0.0)?;
        let end = |zero: f64, one: f64| {
            [zero, one].map(|value| measure(value.clamp(limits[0], limits[1])))
        };
        Some(Self::new(
            (low > limits[0]).then(|| end(low, low + width)),
            (high < limits[1]).then(|| end(high, high - width)),
        ))
    }

    #[inline(always)]
    pub(super) fn share<L: Lanes>(&self, value: Floats<L>) -> Floats<L> {
        let (lanes, [low, high]) = (value.lanes(), self.ends);
        let above_low = (value - low) * self.per_width[0];
        eased(above_low.min((lanes.float(high) - value) * self.per_width[1]))
    }

    /// Whether neither edge reaches into an inclusive range.
    pub(super) fn is_full_within(&self, [low, high]: [f32; 2]) -> bool {
        (low - self.ends[0]) * self.per_width[0] >= 1.0
            && (self.ends[1] - high) * self.per_width[1] >= 1.0
    }
}

/// Smoothstep from 0 to 1. A tiny input counts as 0, so that no product is subnormal.
#[inline(always)]
pub(super) fn eased<L: Lanes>(x: Floats<L>) -> Floats<L> {
    let lanes = x.lanes();
    let x = lanes.float(1e-3).less(x).pick(x.min(lanes.float(1.0)), lanes.float(0.0));
    x * x * (x * -2.0 + 3.0)
}
