//! Warnings about waters, and about the rules that read the land.

use super::water::{Station, stations};
use super::{AreaPiece, shared_paths};
use crate::base::Check;
use crate::ground::Side;
use crate::math::Rect;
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
    if layer.aspect.is_some_and(|[from, to]| from == to || [from, to] == [360.0, 0.0]) {
        check.warn("aspect", "its `aspect` has no width; all directions are [0, 360]");
    }
    if let Some((foot, [least, _])) = layer.cliff_foot.zip(layer.point_slope())
        && least >= foot.slope
    {
        let cause = "a `cliff_foot` is gentler than its cliff, but its `slope` is steeper";
        check.warn("cliff_foot", format!("can never grow: {cause}"));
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

/// Warns of each water of valid rules that does not show as it was probably meant to.
pub(super) fn warn_of_waters(rules: &Rules, ground: Option<&Ground>, check: &mut Check) {
    let paths = shared_paths(rules);
    for (index, water) in rules.waters.iter().enumerate() {
        let found = match &water.shape {
            WaterShape::Sea { level } => {
                ground.and_then(|ground| is_dry(*level, ground.height_range()?[0]))
            }
            WaterShape::Lake { area, level } => ground.and_then(|ground| {
                let bounds = AreaPiece::all(area, &paths)
                    .iter()
                    .map(AreaPiece::bounds)
                    .reduce(|a, b| a.union(&b))?;
                let Some(bounds) = ground.clip(&bounds) else {
                    return Some(("level", OFF_THE_GROUND.to_owned()));
                };
                is_dry(*level, lowest_in(ground, &bounds)?)
            }),
            WaterShape::River { route, width, levels } => {
                let (path, levels) = (route.path(&|name| rules.paths.get(name)), levels.as_deref());
                let dry = path.zip(ground).and_then(|(path, ground)| {
                    is_mostly_dry(
                        &stations(path, *width, levels, ground)?,
                        levels.is_some(),
                        ground,
                    )
                });
                dry.or_else(|| {
                    runs_uphill(levels.filter(|_| path.is_some_and(|path| !path.closed))?)
                })
            }
        };
        if let Some((key, cause)) = found {
            about_water(check, index).warn(key, cause);
        }
    }
}

/// The key that a warning is about, and its cause.
type Finding = Option<(&'static str, String)>;

const OFF_THE_GROUND: &str = "it is dry, since it lies outside the ground";

fn is_dry(level: f64, lowest: f32) -> Finding {
    let cause =
        || format!("it is dry, since no ground is below its `level`; the lowest is at {lowest} m");
    (level as f32 <= lowest).then(|| ("level", cause()))
}

/// The lowest sample in a small rectangle, or a bound on it in a large one, if the ground is loaded.
fn lowest_in(ground: &Ground, rect: &Rect) -> Option<f32> {
    let block = ground.samples_under(rect);
    let lowest = if block.area() <= 1 << 14 {
        let mut heights = vec![0.0; block.area()];
        ground.read(Side::Authored, block, &mut heights);
        heights.into_iter().fold(f32::INFINITY, f32::min)
    } else {
        ground.heights_in(Side::Authored, block)[0]
    };
    (lowest.is_finite() && ground.is_loaded_in(rect)).then_some(lowest)
}

fn is_mostly_dry(stations: &[Station], has_levels: bool, ground: &Ground) -> Finding {
    let height =
        |station: &Station| Some(ground.footing(Side::Authored, station.point)?.height.get());
    let heights: Vec<_> = stations.iter().map(height).collect::<Option<_>>()?;
    let on_ground =
        Vec::from_iter(stations.iter().zip(heights).filter(|(_, height)| !height.is_nan()));
    let dry = Vec::from_iter(
        on_ground.iter().filter(|(station, height)| station.level as f32 <= *height),
    );
    let (Station { point: [x, z], level }, height) =
        dry.get(dry.len() / 2).filter(|_| 2 * dry.len() > on_ground.len())?;
    let (key, advice) = match has_levels {
        true => ("levels", "`levels` are heights, and not depths"),
        false => ("path", "draw it along a bed in the ground, or give it `levels`"),
    };
    let place =
        format!("at {x:.0},{z:.0} its surface is at {level:.1} m, and the ground at {height:.1} m");
    Some((key, format!("most of it is dry: {place}; {advice}")))
}

fn runs_uphill(levels: &[f64]) -> Finding {
    let is_level_or_falls = levels.is_sorted_by(|a, b| a >= b) || levels.is_sorted();
    (!is_level_or_falls)
        .then(|| ("levels", "it runs uphill, since its `levels` both rise and fall".to_owned()))
}
