//! Explains a point for all the layers.

use super::explain_surfaces::explain_on_surfaces;
use super::{Explanation, Kernel, Overlays, Plan, Recipe};
use crate::math::Box3;
use crate::{Ground, Layer, Rules, Simd};

impl Explanation {
    /// Explains a point or a vertical line for every layer, sorted by name. The rules must be valid.
    pub(crate) fn all(
        rules: &Rules,
        ground: &Ground,
        overlays: &Overlays,
        place: Box3,
    ) -> Vec<Self> {
        let kernel = &mut Kernel::new();
        let explain = |layer: &Layer| {
            let (plan, ground, overlays) =
                (Plan::of(rules, layer), ground.clone(), overlays.clone());
            let recipe = Recipe { plan, ground, overlays, simd: Simd::best() };
            match layer.on.is_empty() {
                true => Self::on_the_ground(kernel, &recipe, place.rect().min),
                false => explain_on_surfaces(&recipe, place),
            }
        };
        let mut all = Vec::from_iter(rules.layers.iter().map(explain));
        all.sort_by(|a, b| a.layer.cmp(&b.layer));
        all
    }
}
