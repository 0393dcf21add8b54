//! Warnings about waters, and about the rules that read the land.

use crate::base::Check;
use crate::rules::validate::about_water;
use crate::{Ground, Layer, Rules, WaterShape};

/// Adds the warnings for a valid layer.
pub(super) fn warn_of_land_rules(
    layer: &Layer,
    rules: &Rules,
    ground: Option<&Ground>,
    check: &mut Check,
) {
    let is_near_shore = layer.from_water.is_some_and(|[_, high]| high.is_finite());
    if rules.waters.is_empty() && (layer.depth.is_some() || is_near_shore) {
        let key = if is_near_shore { "from_water" } else { "depth" };
        check.warn(key, format!("can never grow until there is water, which its `{key}` needs"));
    }
    if layer.depth.is_some() && layer.from_water.is_some_and(|[low, _]| low >= 0.0) {
        let cause =
            "`depth` needs water, and `from_water` dry ground; in the water, that is negative";
        check.warn("from_water", format!("can never grow: {cause}"));
    }
    if layer.depth.is_some_and(|[_, high]| high == 0.0) {
        check.warn("depth", "can never grow: no water has a `depth` of 0");
    }
    if layer.aspect.is_some_and(|[from, to]| from == to) {
        check.warn("aspect", "its `aspect` has no width; all directions are [0, 360]");
    }
    if layer.floats && !layer.grows_in_water() {
        check.warn("floats", "`floats` does nothing without `depth`, or a `from_water` below 0");
    }
    if layer.floats && layer.align {
        check.warn("align", "`align` does nothing with `floats`");
    }
    let spacing = ground.map(|ground| ground.def().spacing).map(|[x, z]| x.min(z));
    if let Some((relief, spacing)) =
        layer.relief.zip(spacing).filter(|(it, spacing)| it.radius < *spacing)
    {
        let cause = format!(
            "`relief.radius` is {} m, but the ground's samples are {spacing} m apart",
            relief.radius
        );
        check.warn("relief.radius", format!("{cause}, so the relief is 0 everywhere"));
    }
}

/// Warns of each water whose surface is nowhere above the lowest ground.
pub(super) fn warn_of_dry_waters(rules: &Rules, lowest: f32, check: &mut Check) {
    for (index, water) in rules.waters.iter().enumerate() {
        let (key, top) = match &water.shape {
            WaterShape::Sea { level } | WaterShape::Lake { level, .. } => ("level", Some(*level)),
            WaterShape::River { levels, .. } => {
                ("levels", levels.iter().flatten().copied().reduce(f64::max))
            }
        };
        if top.is_some_and(|top| top as f32 <= lowest) {
            let cause = format!(
                "it is dry, since no ground is below its `{key}`; the lowest is at {lowest} m"
            );
            about_water(check, index).warn(key, cause);
        }
    }
}
