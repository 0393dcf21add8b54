//! A starter world whose ranges are fitted to a heightmap.

use std::path::Path;

use sward::Ground;

use crate::document::spelling::{embedded, number, numbers, path_from};
use crate::{Error, HeightmapDef};

/// The ground is looked at in this many places along each side.
const LOOKS: u32 = 256;
/// A level stretch of one height that is this much of the land, and lies low, is taken for water.
const WATER_SHARE: f64 = 0.03;

/// Numbers in rising order.
struct Sorted(Vec<f64>);

impl Sorted {
    fn of(values: impl Iterator<Item = f32>) -> Self {
        let mut values: Vec<_> = values.map(f64::from).collect();
        values.sort_by(f64::total_cmp);
        Self(values)
    }

    fn at(&self, share: f64) -> f64 {
        self.0.get((share * self.0.len().saturating_sub(1) as f64) as usize).copied().unwrap_or(0.0)
    }
}

/// The text of a world file at `world` that is green on a heightmap's ground: its slopes and
/// altitudes are percentiles of that ground's, so spikes change nothing.
pub(super) fn fitted_world(
    world: impl AsRef<Path>,
    heightmap: impl AsRef<Path>,
    def: &HeightmapDef,
    ground: &Ground,
) -> Result<String, Error> {
    let heightmap = heightmap.as_ref();
    let [x0, z0, x1, z1] = ground.extent().unwrap_or_default();
    let (first, last) = ([x0, z0], [x1, z1]);
    let at = |axis: usize, look: u32| {
        first[axis] + (last[axis] - first[axis]) * (f64::from(look) + 0.37) / f64::from(LOOKS)
    };
    let looks = (0..LOOKS * LOOKS).map(|look| [at(0, look % LOOKS), at(1, look / LOOKS)]);
    let samples: Vec<_> = ground.sample_all(looks).flatten().collect();
    if samples.is_empty() {
        let cause = "has next to no ground, so there is nothing to fit a world to";
        return Err(Error::in_file(heightmap, cause));
    }

    let all = Sorted::of(samples.iter().map(|sample| sample.height));
    let level = samples.iter().filter(|sample| sample.normal[1] == 1.0);
    let level = Sorted::of(level.map(|sample| sample.height));
    let is_water = |run: &&[f64]| {
        run.len() as f64 > WATER_SHARE * samples.len() as f64
            && run[0] <= all.at(0.1)
            && run[0] < all.at(0.9)
    };
    let water = level.0.chunk_by(|a, b| a == b).rfind(is_water);
    let shore = water.map_or(f64::NEG_INFINITY, |run| run[0] + 0.1);
    let land = samples.iter().filter(|sample| f64::from(sample.height) > shore);
    let heights = Sorted::of(land.clone().map(|sample| sample.height));
    let slopes = Sorted::of(land.map(|sample| libm::acosf(sample.normal[1].min(1.0)).to_degrees()));

    let [lowest, highest] = ground.height_range().unwrap_or_default().map(f64::from);
    let (down, up) =
        (|meters: f64| (meters * 10.0).floor() / 10.0, |meters: f64| (meters * 10.0).ceil() / 10.0);
    let bottom = if shore.is_finite() { up(shore) } else { down(lowest) };
    let band = |from: f64, to: f64| numbers([down(from).max(bottom), up(to).max(bottom)]);
    let path =
        path_from(world.as_ref(), heightmap).map_err(|cause| Error::in_file(heightmap, cause))?;
    let shorter_side = (last[0] - first[0]).min(last[1] - first[1]);
    let values = [
        ("$patch", number((shorter_side / 8.0).round().clamp(20.0, 300.0))),
        ("$wooded", number(slopes.at(0.8).ceil().clamp(32.0, 85.0))),
        ("$grassy", number(slopes.at(0.96).ceil().clamp(42.0, 90.0))),
        ("$rocky", number(slopes.at(0.93).floor().min(60.0))),
        ("$low", band(lowest, heights.at(0.45))),
        ("$high", band(heights.at(0.3), heights.at(0.95))),
        ("$dry", band(lowest, highest)),
        // Last, since a path may hold any of the others.
        ("$ground", format!("heightmap = {path}\n{}", def.to_toml())),
    ];
    let template = embedded(include_str!("fitted.toml"));
    Ok(values.iter().fold(template, |text, (mark, value)| text.replace(mark, value)))
}
