//! A level mesh as ground: its top surface, seen from above.

use std::path::{Path, PathBuf};

use sward::{Ground, GroundDef, limits};

use super::document::Document;
use super::instancing;
use super::primitive::triangles;
use super::scene::{self, Scene};
use super::scene::{measure, rounded};
use super::selection::{Purpose, Selection};
use crate::Error;
use crate::files::storage::Storage;
use crate::heightmap::BAND_ROWS;

/// The keys of a `[ground]` that has a `mesh`.
pub(crate) struct SurfaceDef {
    pub(crate) ground: GroundDef,
    /// Without one, the first sample is at the mesh's lowest X and Z.
    pub(crate) has_origin: bool,
    pub(crate) node: Option<String>,
}

/// Its corners' columns, heights and rows.
type Triangle = [[f64; 3]; 3];

/// The ground, and the files that were read.
pub(crate) fn read_surface(
    storage: &Storage,
    path: &Path,
    def: SurfaceDef,
) -> Result<(Ground, Vec<PathBuf>), Error> {
    let document = Document::read(storage, path)?;
    let ground = read(&document, def).map_err(|cause| Error::in_file(path, cause))?;
    Ok((ground, document.files))
}

fn read(
    document: &Document,
    SurfaceDef { ground: mut def, has_origin, node }: SurfaceDef,
) -> Result<Ground, String> {
    let scene = Scene::of(document)?;
    let shown = Selection::of(&scene, node.as_deref(), Purpose::Level)?.shown()?;
    let shown = instancing::copies(document, &shown)?;
    let [[x0, y0, z0], high @ [x1, y1, z1]] = rounded(measure(document, &shown)?);
    if y0.abs().max(y1.abs()) > limits::HEIGHT {
        let most = limits::HEIGHT;
        return Err(format!(
            "has heights from {y0} to {y1}, but the ground's must be within ±{most} m"
        ));
    }
    def.origin = if has_origin { def.origin } else { [x0, z0] };
    // A sample on an edge must not fall through for the rounding of a vertex to 32 bits.
    let reach = [x0, z0, x1, z1].into_iter().fold(0.0, |most, meters| meters.abs().max(most));
    let slack = def.spacing.map(|spacing| ((1e-4 + 2e-7 * reach) / spacing).min(0.25));
    let in_samples = |[x, y, z]: [f64; 3]| {
        [(x - def.origin[0]) / def.spacing[0], y, (z - def.origin[1]) / def.spacing[1]]
    };
    let [right, _, bottom] = in_samples(high);
    let [columns, rows] =
        [right + slack[0], bottom + slack[1]].map(|last| last.floor().max(-1.0) + 1.0);
    if columns.min(rows) < 2.0 || columns.max(rows) > limits::GROUND_SAMPLES.into() {
        return Err(format!(
            "reaches from x {x0}, z {z0} to x {x1}, z {z1}, which makes {columns} by {rows} samples, but each side must be from 2 to {}; change `spacing` or `origin`",
            limits::GROUND_SAMPLES
        ));
    }

    let raster = Rasterizer { size: [columns as usize, rows as usize], slack };
    let mut bands = vec![Vec::new(); raster.size[1].div_ceil(BAND_ROWS as usize)];
    let mut kept = Vec::new();
    scene::each_primitive(document, &shown, triangles, |triangles, place| {
        for corners in triangles {
            let triangle = corners.map(|corner| in_samples(place.transform.point(corner)));
            let across = raster.range(0, triangle.map(|at| at[0]));
            let down = raster.range(1, triangle.map(|at| at[2]));
            if !across.is_empty() && !down.is_empty() && !is_wall(&triangle) {
                let crossed = down.start / BAND_ROWS as usize..=(down.end - 1) / BAND_ROWS as usize;
                bands[crossed].iter_mut().for_each(|band| band.push(kept.len() as u32));
                kept.push(triangle);
            }
        }
        Ok(())
    })?;
    let mut ground = Ground::empty(def, raster.size.map(|side| side as u32))
        .map_err(|error| error.to_string())?;
    for (band, first) in bands.into_iter().zip((0..).step_by(BAND_ROWS as usize)) {
        let mut heights =
            vec![f32::NAN; raster.size[0] * (raster.size[1] - first).min(BAND_ROWS as usize)];
        band.iter().for_each(|&index| raster.draw(&kept[index as usize], first, &mut heights));
        let loaded =
            ground.edit().load_heights_and_holes([0, first as i32], columns as u32, &heights);
        loaded.map_err(|error| error.to_string())?;
    }
    match ground.height_range() {
        Some(_) => Ok(ground),
        None => Err("has no triangle over any sample; make `spacing` finer".to_owned()),
    }
}

/// Whether it covers nothing from above.
fn is_wall([a, b, c]: &Triangle) -> bool {
    let [[x1, z1], [x2, z2]] = [b, c].map(|to| [to[0] - a[0], to[2] - a[2]]);
    (x1 * z2 - x2 * z1).abs() <= 1e-7 * (x1 * x1 + z1 * z1 + x2 * x2 + z2 * z2)
}

struct Rasterizer {
    size: [usize; 2],
    /// How far outside a triangle a sample may be, in samples.
    slack: [f64; 2],
}

impl Rasterizer {
    /// The samples between the least and the greatest of some places along an axis.
    fn range<const N: usize>(&self, axis: usize, places: [f64; N]) -> std::ops::Range<usize> {
        let [low, high] = ends(places);
        (low - self.slack[axis]).ceil() as usize
            ..((high + self.slack[axis] + 1.0) as usize).min(self.size[axis])
    }

    /// Raises the rows from `first` on to a triangle.
    fn draw(&self, triangle @ [a, b, c]: &Triangle, first: usize, heights: &mut [f32]) {
        let depths = triangle.map(|corner| corner[2]);
        let (rows, [near, far]) = (self.range(1, depths), ends(depths));
        let lines = heights.chunks_mut(self.size[0]).zip(first..rows.end);
        for (line, row) in lines.skip(rows.start.saturating_sub(first)) {
            let z = (row as f64).clamp(near, far);
            let crossings = [(a, b), (b, c), (c, a)].into_iter().filter_map(|(from, to)| {
                let t = (z - from[2]) / (to[2] - from[2]);
                let along = |axis: usize| from[axis] + t * (to[axis] - from[axis]);
                (0.0..=1.0).contains(&t).then(|| [0, 1].map(along))
            });
            let by_x = |a: &[f64; 2], b: &[f64; 2]| a[0].total_cmp(&b[0]);
            let Some((left, right)) = crossings.clone().min_by(by_x).zip(crossings.max_by(by_x))
            else {
                continue;
            };
            for column in self.range(0, [left[0], right[0]]) {
                let t =
                    ((column as f64 - left[0]) / (right[0] - left[0]).max(1e-12)).clamp(0.0, 1.0);
                line[column] = line[column].max((left[1] + t * (right[1] - left[1])) as f32 + 0.0);
            }
        }
    }
}

fn ends<const N: usize>(values: [f64; N]) -> [f64; 2] {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| {
        [low.min(value), high.max(value)]
    })
}
