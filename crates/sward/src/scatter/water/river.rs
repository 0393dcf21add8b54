//! Works out the surface of a river along its path.

use crate::ground::Side;
use crate::rules::path::length;
use crate::{Error, Ground, Path, Route, Rules, Water, WaterShape, limits};

/// A river that fills its bed stays this many meters below its lower bank. Otherwise rounding would
/// decide whether a plain with no bed is wet.
const FREEBOARD: f64 = 0.01;

/// A point of a river's center line, and the height of the surface there.
#[derive(Clone, Copy)]
pub(crate) struct Station {
    pub(crate) point: [f64; 2],
    pub(crate) level: f64,
}

/// Returns the stations between which a river is straight, or `None` if it fills its bed and some of
/// the ground under it is not loaded.
pub(crate) fn stations(
    path: &Path,
    width: f64,
    levels: Option<&[f64]>,
    ground: &Ground,
) -> Option<Vec<Station>> {
    levels.map_or_else(|| filling_bed(path, width, ground), |levels| Some(at_levels(path, levels)))
}

fn at_levels(path: &Path, levels: &[f64]) -> Vec<Station> {
    // After a patch, a saved path may have more points than the level's river has levels.
    let level = |index: usize| levels.get(index % path.points.len()).or(levels.last()).copied();
    let mut all = Vec::new();
    for (index, span) in path.spans().enumerate() {
        let (Some(from), Some(to)) = (level(index), level(index + 1)) else { break };
        let total: f64 = span.array_windows().copied().map(length).sum();
        let mut walked = 0.0;
        all.extend((index == 0).then_some(Station { point: span[0], level: from }));
        for &ends in span.array_windows() {
            walked += length(ends);
            let level = if walked < total { from + (to - from) * (walked / total) } else { to };
            all.push(Station { point: ends[1], level });
        }
    }
    all
}

/// Returns points along a path that are about `step` meters apart, and include its corners. There are
/// no more than a path may have.
fn points_along(path: &Path, step: f64) -> Vec<[f64; 2]> {
    let mut line = path.line();
    line.dedup();
    let (last, stride) = (line[line.len() - 1], line.len().div_ceil(limits::ZONE_POINTS - 1));
    let mut corners = Vec::from_iter(line.into_iter().step_by(stride));
    corners.extend((corners[corners.len() - 1] != last || corners.len() == 1).then_some(last));

    let total: f64 = corners.array_windows().copied().map(length).sum();
    let step = step.max(total / (limits::ZONE_POINTS - corners.len()) as f64);
    let between = corners.array_windows().flat_map(|&[from, to]| {
        let count = (length([from, to]) / step) as u32 + 1;
        let share = move |index| f64::from(index) / f64::from(count);
        (0..count).map(move |index| [0, 1].map(|i| from[i] + (to[i] - from[i]) * share(index)))
    });
    between.chain([last]).collect()
}

fn filling_bed(path: &Path, width: f64, ground: &Ground) -> Option<Vec<Station>> {
    let [across, along] = ground.def().spacing;
    let points = points_along(path, across.min(along).max(width / 4.0));
    let lower_bank = |(index, &[x, z]): (usize, &[f64; 2])| {
        let ends =
            [index.saturating_sub(1), (index + 1).min(points.len() - 1)].map(|at| points[at]);
        let by = width / 2.0 / length(ends).max(1e-9);
        let (right, ahead) = ((ends[0][1] - ends[1][1]) * by, (ends[1][0] - ends[0][0]) * by);
        let height =
            |side: f64| ground.footing(Side::Authored, [x + side * right, z + side * ahead]);
        // This is NaN only if neither bank has ground.
        let lower = height(1.0)?.height.get().min(height(-1.0)?.height.get());
        Some(Station { point: [x, z], level: f64::from(lower) - FREEBOARD })
    };
    let mut all: Vec<_> = points.iter().enumerate().map(lower_bank).collect::<Option<_>>()?;

    let mut known = all.iter().map(|station| station.level).filter(|level| !level.is_nan());
    let first = known.next().unwrap_or(-limits::HEIGHT);
    let last = known.next_back().unwrap_or(first);
    let mut level = first.max(last);
    let fall = |station: &mut Station| {
        level = level.min(station.level).max(-limits::HEIGHT);
        station.level = level;
    };
    match first < last {
        true => all.iter_mut().rev().for_each(fall),
        false => all.iter_mut().for_each(fall),
    }
    Some(all)
}

impl Rules {
    /// Gives each river that fills its bed the levels that it has on a ground, and a path of its own
    /// with a point for each. The same plants grow afterward, but the rules no longer need the ground
    /// under a whole river at once. Call it in your level's build step if you stream the ground.
    ///
    /// It fails, and changes nothing, if the rules are invalid or that ground is not loaded.
    pub fn fill_rivers(&mut self, ground: &Ground) -> Result<(), Error> {
        self.validate()?;
        let mut waters = self.waters.clone();
        for water in &mut waters {
            water.fill_bed(&|name| self.paths.get(name), ground)?;
        }
        self.waters = waters;
        Ok(())
    }
}

impl Water {
    /// If this is a valid river that fills its bed, gives it levels and a path of its own.
    pub(crate) fn fill_bed<'a>(
        &mut self,
        find: &dyn Fn(&str) -> Option<&'a Path>,
        ground: &Ground,
    ) -> Result<(), Error> {
        let WaterShape::River { route, width, levels: levels @ None } = &mut self.shape else {
            return Ok(());
        };
        let Some(path) = route.path(&|name| find(name)) else { return Ok(()) };
        let all = filling_bed(path, *width, ground).ok_or(Error::MissingGround)?;
        let (points, found): (Vec<_>, _) = all.iter().map(|one| (one.point, one.level)).unzip();
        (*route, *levels) = (Route::Own(Path::new(points)), Some(found));
        Ok(())
    }
}
