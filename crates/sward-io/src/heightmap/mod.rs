//! Heightmaps: files of any format, or grids of them, to ground.

mod channels;
mod def;
mod doubts;
mod formats;
mod geography;
mod loading;
mod metadata;
mod overlaps;
mod raster;
mod resampling;
mod run;
pub(crate) mod survey;
mod tiles;
mod values;

use std::path::{Path, PathBuf};

pub use def::SURFACES;
pub use def::{ByteOrder, CellUnit, Encoding, HeightRange, HeightmapDef, RowOrder, SampleType};
pub(crate) use formats::Format;
pub(crate) use loading::BAND_ROWS;
use sward::{Ground, GroundDef, Severity, limits};

use crate::files::fault::Fault;
use crate::files::storage::Storage;
use crate::image::Window;
use crate::{Diagnostic, Error};
use loading::{Bands, Converter, Scale};
use overlaps::Overlaps;
use raster::{Header, Request};
use run::SampleRun;
use tiles::Tile;

/// A heightmap whose headers have been read and checked: a PNG, a RAW file, an EXR, a GeoTIFF, an
/// SRTM tile, an ESRI grid, or a grid of tiles in one of these.
///
/// ```no_run
/// let mut def = sward_io::HeightmapDef::default();
/// (def.crop, def.resample) = (Some([600, 700, 640, 730]), Some([2.0; 2]));
/// let mut heightmap = sward_io::Heightmap::open("N44W072.hgt", def)?;
/// let ground = heightmap.ground()?;
/// heightmap.warnings().iter().for_each(|warning| eprintln!("{warning}"));
/// # Ok::<(), sward_io::Error>(())
/// ```
pub struct Heightmap {
    storage: Storage,
    path: PathBuf,
    def: HeightmapDef,
    tiles: Vec<Tile>,
    window: Window,
    warnings: Vec<Diagnostic>,
}

impl std::fmt::Debug for Heightmap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Heightmap")
            .field("path", &self.path)
            .field("size", &self.size())
            .finish_non_exhaustive()
    }
}

/// Returns the samples to read from a file of this size.
fn window(crop: Option<[u32; 4]>, [columns, rows]: [u32; 2]) -> Result<Window, String> {
    let [x0, z0, x1, z1] = crop.unwrap_or([0, 0, columns - 1, rows - 1]);
    if x1 >= columns || z1 >= rows {
        let (last_column, last_row) = (columns - 1, rows - 1);
        return Err(format!(
            "`crop` ends at column {x1}, row {z1}, but its last are {last_column} and {last_row}"
        ));
    }
    let ([columns, rows], most) = ([x1 - x0 + 1, z1 - z0 + 1], limits::GROUND_SAMPLES);
    let advice = if columns.max(rows) > most { "; set `crop` to a part of it" } else { "" };
    match columns.min(rows) < 2 || columns.max(rows) > most {
        true => Err(format!(
            "is {columns} by {rows} samples, but each side must be from 2 to {most}{advice}"
        )),
        false => Ok([x0..x1 + 1, z0..z1 + 1]),
    }
}

impl Heightmap {
    /// Reads the header of a file, or of every file that matches a pattern. In a pattern, `{x}` and
    /// `{y}` stand for a tile's numbers. `*` stands for any text, and is for georeferenced tiles,
    /// which say where they lie.
    pub fn open(path: impl AsRef<Path>, def: HeightmapDef) -> Result<Self, Error> {
        Self::open_in(&Storage::Disk, path.as_ref(), def)
    }

    pub(crate) fn open_in(
        storage: &Storage,
        path: &Path,
        def: HeightmapDef,
    ) -> Result<Self, Error> {
        if let Some((_, cause)) = def.problems().first() {
            return Err(Error::in_file(path, cause));
        }
        let tiles = tiles::open(Request { storage, path, def: &def })?;
        let end =
            |axis: usize| tiles.iter().map(|tile| tile.first[axis] + tile.header.size[axis]).max();
        let size = [0, 1].map(|axis| end(axis).unwrap_or(1));
        let window = window(def.crop, size).map_err(|cause| Error::in_file(path, cause))?;
        let (storage, path) = (storage.clone(), path.to_owned());
        let mut heightmap = Self { storage, path, def, tiles, window, warnings: Vec::new() };
        for index in 0..heightmap.tiles.len() {
            for warning in std::mem::take(&mut heightmap.tiles[index].header.warnings) {
                heightmap.warn(Some(index), warning);
            }
        }
        Ok(heightmap)
    }

    /// Adds a warning. If several tiles have the same one, only the first tile is named.
    fn warn(&mut self, tile: Option<usize>, cause: String) {
        let path = tile.map_or(&self.path, |index| &self.tiles[index].path);
        if self.warnings.iter().all(|earlier| earlier.message != cause) {
            self.warnings.push(Diagnostic::in_file(Severity::Warning, path, cause));
        }
    }

    fn header(&self) -> &Header {
        &self.tiles[0].header
    }

    /// Returns its columns and rows, after `crop` and before `resample`.
    pub fn size(&self) -> [u32; 2] {
        self.window.each_ref().map(|range| range.len() as u32)
    }

    /// What it is, in words: "a PNG of 16-bit unsigned integers".
    #[doc(hidden)]
    pub fn description(&self) -> String {
        let Header { format, samples, .. } = self.header();
        match self.tiles.len() {
            1 => format!("{format} of {samples}"),
            count => format!("{count} tiles, each {format} of {samples}"),
        }
    }

    /// The lowest and the highest value that it can hold, if its values are integers.
    #[doc(hidden)]
    pub fn integer_range(&self) -> Option<[f64; 2]> {
        self.header().integers
    }

    /// Whether the file, its format or the definition says what its values are in meters.
    #[doc(hidden)]
    pub fn has_height_unit(&self) -> bool {
        let HeightmapDef { height, height_scale, .. } = self.def;
        self.header().meters.is_some() || height.is_some() || height_scale.is_some()
    }

    /// Whether the file is georeferenced.
    #[doc(hidden)]
    pub fn is_on_a_map(&self) -> bool {
        self.header().grid.is_some()
    }

    /// Returns the meters between its samples, from the definition or else from the file. For a map
    /// in degrees or in a Mercator projection, they are measured at its middle row.
    pub fn spacing(&self) -> Result<[f64; 2], Error> {
        let (Tile { header, first: [_, top], .. }, [_, rows]) = (&self.tiles[0], &self.window);
        let middle = f64::from(rows.start + rows.end - 1) / 2.0 - f64::from(*top);
        let own = || match &header.grid {
            Some(grid) => {
                grid.spacing_at(middle).map_err(|reason| match header.is_placed_by_name {
                    true => format!("{reason}; rename it, or set `spacing`"),
                    false => format!("{reason}; set `cell_unit`, or `spacing` in meters"),
                })
            }
            None => Err(format!(
                "{} does not say how far apart its samples are; set `spacing`",
                header.format
            )),
        };
        self.def.spacing.map_or_else(own, Ok).map_err(|cause| Error::in_file(&self.path, cause))
    }

    /// Returns the paths of its files, and of the sidecar files that were read with them.
    pub fn files(&self) -> Vec<PathBuf> {
        let each =
            self.tiles.iter().map(|tile| std::iter::once(&tile.path).chain(&tile.header.sidecars));
        each.flatten().cloned().collect()
    }

    /// Returns the warnings so far. Reading the values can add more.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Gives each of the file's own values once, with NaN for no-data: in runs along a row, each
    /// with its first column and its row from the top left, in any order.
    #[doc(hidden)]
    pub fn read_values(&mut self, mut take: impl FnMut([u32; 2], &[f64])) -> Result<(), Error> {
        let mut buffer = Vec::new();
        self.read(&mut |_, at, run| {
            take(at, run.into_values(&mut buffer));
            Ok(())
        })
    }

    /// `take` gets each run's tile too.
    fn read(
        &mut self,
        take: &mut impl FnMut(usize, [u32; 2], SampleRun<'_>) -> Result<(), Fault>,
    ) -> Result<(), Error> {
        let [left, top] = self.window.each_ref().map(|range| range.start);
        for (tile, windows) in tiles::parts(&self.tiles, &self.window) {
            let mut sink = |[column, row]: [u32; 2], run: SampleRun<'_>| {
                take(tile.unwrap_or(0), [column - left, row - top], run)
            };
            let warning = match tile {
                Some(index) => {
                    let request =
                        Request { storage: &self.storage, path: &self.path, def: &self.def };
                    let mut overlaps = Overlaps::new(request, &self.tiles[index..], &self.window);
                    values::read(request, &self.tiles[index], &windows, &mut |first, mut run| {
                        overlaps.fill(first, &mut run).map_err(Fault::quoting)?;
                        sink(first, run)
                    })?
                }
                None => {
                    for [columns, rows] in &windows {
                        let mut holes = vec![f64::NAN; columns.len()];
                        let given = rows.clone().try_for_each(|row| {
                            sink([columns.start, row], SampleRun::Values(&mut holes))
                        });
                        given.map_err(|fault| fault.in_file(&self.path))?;
                    }
                    let [column, row] = windows[0].each_ref().map(|range| range.start);
                    Some(format!(
                        "no tile covers column {column}, row {row}; what is not covered is a hole"
                    ))
                }
            };
            warning.into_iter().for_each(|cause| self.warn(tile, cause));
        }
        Ok(())
    }

    /// Reads its values as ground, with holes where it has no data.
    pub fn ground(&mut self) -> Result<Ground, Error> {
        let path = self.path.clone();
        let refuse = |cause: &dyn std::fmt::Display| Error::in_file(&path, cause);
        let scale_of = |tile: &Tile| {
            Scale::new(&tile.header, &self.def).map_err(|cause| Error::in_file(&tile.path, cause))
        };
        let scales = self.tiles.iter().map(scale_of).collect::<Result<Vec<_>, _>>()?;
        let (spacing, size, [finest, coarsest]) = (self.spacing()?, self.size(), limits::SPACING);
        let mut def = GroundDef::default();
        (def.origin, def.surface) = (self.def.origin, self.def.surface);
        def.spacing = self.def.resample.unwrap_or(spacing);
        if !def.spacing.iter().all(|meters| (finest..=coarsest).contains(meters)) {
            let [x, z] = spacing;
            return Err(refuse(&format_args!(
                "its samples are {x} by {z} m apart, but the ground's must be from {finest} to {coarsest}; \
                 set `resample`, or a `spacing` within those"
            )));
        }
        let axes = [0, 1].map(|axis| resampling::Axis {
            count: size[axis],
            step: def.spacing[axis] / spacing[axis],
        });
        let ([columns, rows], most) =
            (axes.map(resampling::Axis::new_count), limits::GROUND_SAMPLES);
        if !(columns.min(rows) >= 2.0 && columns.max(rows) <= most.into()) {
            return Err(refuse(&format_args!(
                "would be {columns} by {rows} samples, but each side must be from 2 to {most}; \
                 change `resample`, or set `crop`"
            )));
        }
        let empty = |def, size| Ground::empty(def, size).map_err(|error| refuse(&error));
        let ground = empty(def, [columns as u32, rows as u32])?;
        let coarser = [0, 1].map(|axis| spacing[axis].max(def.spacing[axis]));
        if def.spacing == spacing {
            return self.load(&scales, ground, coarser);
        }
        let old = self.load(&scales, empty(GroundDef::default(), size)?, coarser)?;
        resampling::resample(&old, axes, ground).map_err(|error| refuse(&error))
    }

    /// Slopes will be measured over `spacing`.
    fn load(
        &mut self,
        scales: &[Scale],
        ground: Ground,
        spacing: [f64; 2],
    ) -> Result<Ground, Error> {
        let (mut bands, [left, top]) =
            (Bands::new(ground), self.window.each_ref().map(|range| range.start));
        let mut converter = Converter::default();
        self.read(&mut |tile, at, run| {
            let meters = bands.add(at, run.len())?;
            Ok(converter.convert(&scales[tile], [left + at[0], top + at[1]], &run, meters)?)
        })?;
        let ground = bands.finish().map_err(|error| Error::in_file(&self.path, error))?;
        if ground.height_range().is_none() {
            self.warn(None, "has no data anywhere, so there is no ground".to_owned());
        }
        let doubts = [
            doubts::shares(&ground, self.header(), &self.def),
            doubts::terraces(&ground, self.header(), &scales[0], spacing),
            doubts::stretch(&self.tiles[0], &self.window, &self.def),
        ];
        doubts.into_iter().flatten().for_each(|cause| self.warn(None, cause));
        Ok(ground)
    }
}
