//! Signs in a heightmap's ground that its file is not what the world takes it for.

use sward::Ground;

use super::HeightmapDef;
use super::loading::Scale;
use super::raster::Header;
use super::tiles::Tile;
use crate::image::Window;

/// A step that makes a gentler slope than this, in degrees, passes a layer's `slope` unnoticed.
const STEEP_STEP: f64 = 10.0;
/// How many rows, and how many columns, are looked at for steps.
const LINES: u32 = 64;
/// The share by which one spacing may be off at the top or the bottom of a map.
const MOST_STRETCH: f64 = 0.05;

/// Whether a map in degrees or in Mercator spans too many latitudes for one spacing.
pub(super) fn stretch(tile: &Tile, [_, rows]: &Window, def: &HeightmapDef) -> Option<String> {
    let grid = tile.header.grid.as_ref().filter(|_| def.spacing.is_none())?;
    let across = |row: f64| Some(grid.spacing_at(row - f64::from(tile.first[1])).ok()?[0]);
    let [first, last] = [rows.start, rows.end - 1].map(f64::from);
    let (top, middle, bottom) = (across(first)?, across((first + last) / 2.0)?, across(last)?);
    [top, bottom].iter().any(|edge| (edge / middle - 1.0).abs() > MOST_STRETCH).then(|| {
        format!(
            "has samples {top:.1} m apart in its top row and {bottom:.1} m in its bottom row, but \
             flat ground has one spacing, of {middle:.1} m; set `crop` to fewer rows"
        )
    })
}

/// Whether floats with no unit are shares of a range, and not meters.
pub(super) fn shares(ground: &Ground, header: &Header, def: &HeightmapDef) -> Option<String> {
    let is_written = def.height.is_some() || def.height_scale.is_some() || def.encoding.is_some();
    let [low, high] = ground.height_range().filter(|_| !is_written && header.integers.is_none())?;
    let looks_so = match header.meters {
        // Filters overshoot a little.
        None => -0.05 <= low && low < high && high <= 1.05,
        Some(meters) => meters == [0.0, 1.0] && [low, high] == [0.0, 1.0],
    };
    looks_so.then(|| {
        format!(
            "has values only from {low} to {high}, which look like shares of a range; set `height` \
             to the meters at 0 and at 1, or to [0, 1] if they are meters"
        )
    })
}

/// Whether 8 bits have cut smooth land into level terraces with steep steps between them.
/// `spacing` is that of the ground's samples, or of the final ground's if those are farther apart.
pub(super) fn terraces(
    ground: &Ground,
    header: &Header,
    scale: &Scale,
    spacing: [f64; 2],
) -> Option<String> {
    // An 8-bit picture that was saved again in 16 bits has the same steps.
    let (values, what) = match header.integers.map(|[low, high]| high - low)? {
        ..=255.0 => (1.0, header.samples.as_str()),
        65_535.0 => (257.0, "8-bit values in 16 bits"),
        _ => return None,
    };
    let step = (scale.meters(values) - scale.meters(0.0)).abs();
    let degrees = libm::atan(step / spacing[0].min(spacing[1])).to_degrees();
    let [columns, rows] = ground.size().filter(|_| degrees > STEEP_STEP)?;
    let some = |count: u32| (0..count as i32).step_by(count.div_ceil(LINES) as usize);
    let lines = some(rows).map(|row| ground.heights([0, row], [columns, 1]));
    let lines = lines.chain(some(columns).map(|column| ground.heights([column, 0], [1, rows])));
    let (mut all, mut level, mut stepping) = (0, 0, 0);
    for line in lines.flatten() {
        for steps in line.windows(2).map(|pair| f64::from(pair[1] - pair[0]).abs() / step) {
            if steps > 0.0 && steps < 0.99 {
                return None;
            }
            all += u64::from(!steps.is_nan());
            level += u64::from(steps == 0.0);
            stepping += u64::from((steps - 1.0).abs() <= 0.01);
        }
    }
    // Land that is steep everywhere shows no terraces, and a few steps prove nothing.
    (level * 10 >= all && stepping >= 64.max(all / 100)).then(|| {
        format!(
            "has {what}, which cut its slopes into terraces with steps of {step:.2} m at \
             {degrees:.0}°, and a layer's `slope` sees those; export it with 16 bits, or set \
             `resample` to a coarser spacing"
        )
    })
}
