//! One sample of a trace.

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) time: f64,
    pub(super) strength: f32,
    /// Along X and Z.
    pub(super) tip: [f32; 2],
}

/// The least and the greatest.
pub(super) fn range(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| {
        [low.min(value), high.max(value)]
    })
}
