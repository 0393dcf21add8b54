//! The ground: a tiled heightfield with holes, or an endless plain.

mod reader;
mod sample;
mod surface;
mod tiles;

pub(crate) use reader::Reader;
pub use sample::GroundSample;
pub use surface::Surface;

use crate::check::Check;
use crate::grid::{Axis, Block, FRACTION_BITS};
use crate::hash::Hash;
use crate::rect::Rect;
use crate::{Error, limits};
use tiles::Tiles;

/// Where the ground's samples lie, and what is between them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundDef {
    /// Meters between samples, along X and Z. Default: 1.
    pub spacing: [f64; 2],
    /// The world X and Z of the first sample. Columns run along +X, rows along +Z.
    pub origin: [f64; 2],
    /// How each quad of four samples is filled in.
    pub surface: Surface,
}

impl Default for GroundDef {
    fn default() -> Self {
        Self { spacing: [1.0; 2], origin: [0.0; 2], surface: Surface::default() }
    }
}

/// What everything stands on.
///
/// There is no ground beyond the edge, nor in a quad that touches a hole. A clone is a snapshot:
/// it takes constant time, can be read from any thread, and never sees a later write.
///
/// ```
/// use sward::{Ground, GroundDef};
///
/// let ramp = Ground::from_heights(GroundDef::default(), 2, &[0.0, 4.0, 0.0, 4.0])?;
/// assert_eq!(ramp.sample([0.25, 0.5]).unwrap().height, 1.0);
/// assert_eq!(ramp.sample([1.5, 0.5]), None);
/// # Ok::<(), sward::Error>(())
/// ```
#[derive(Clone)]
pub struct Ground {
    def: GroundDef,
    size: Option<[u32; 2]>,
    axes: [Axis; 2],
    tiles: Tiles,
}

const HEIGHTS: [f64; 2] = [-limits::HEIGHT, limits::HEIGHT];

/// Heights within a micrometer of zero become zero. That keeps arithmetic away from subnormal
/// numbers, which some hosts flush.
fn stored(height: f32) -> f32 {
    if height.abs() < 1e-6 { 0.0 } else { height }
}

fn check() -> Check {
    let mut check = Check::default();
    check.about("ground", "ground");
    check
}

impl Ground {
    /// An endless plain at `height` meters.
    pub fn flat(def: GroundDef, height: f64) -> Result<Self, Error> {
        let mut check = check();
        check.numbers("flat", &[height], HEIGHTS);
        Self::new(def, None, stored(height as f32), check)
    }

    /// A heightfield from rows of `columns` heights each, in meters.
    pub fn from_heights(def: GroundDef, columns: u32, heights: &[f32]) -> Result<Self, Error> {
        let rows = heights.len().div_ceil(columns.max(1) as usize);
        let mut ground = Self::empty(def, [columns, rows.try_into().unwrap_or(u32::MAX)])?;
        ground.load_heights([0, 0], columns, heights)?;
        Ok(ground)
    }

    /// A heightfield of `[columns, rows]` samples that is all holes until heights are loaded.
    pub fn empty(def: GroundDef, size: [u32; 2]) -> Result<Self, Error> {
        let mut check = check();
        check.numbers("size", &size.map(f64::from), [2.0, limits::GROUND_SAMPLES.into()]);
        Self::new(def, Some(size), f32::NAN, check)
    }

    fn new(
        def: GroundDef,
        size: Option<[u32; 2]>,
        elsewhere: f32,
        mut check: Check,
    ) -> Result<Self, Error> {
        check.numbers("spacing", &def.spacing, limits::SPACING);
        check.coordinates("origin", &def.origin);
        check.finish()?;
        let axes = [0, 1].map(|axis| Axis::new(def.origin[axis], def.spacing[axis]));
        let ground = Self { def, size, axes, tiles: Tiles::new(elsewhere) };
        if ground.extent().is_some_and(|[_, far]| far.iter().any(|&x| x > limits::COORDINATE)) {
            let limit = limits::COORDINATE;
            check.error("spacing", format!("its far edge is more than {limit} m from zero"));
        }
        check.finish().map(|()| ground)
    }

    /// Authors a rectangle: rows of `columns` heights each, from the sample `[column, row]` on.
    pub fn load_heights(
        &mut self,
        first: [i32; 2],
        columns: u32,
        heights: &[f32],
    ) -> Result<(), Error> {
        let mut check = check();
        let width = columns.max(1) as usize;
        if columns == 0 || !heights.len().is_multiple_of(width) {
            let count = heights.len();
            check.error("heights", format!("{count} heights do not make rows of {columns}"));
        }
        let allowed = |height: &f32| height.abs() <= limits::HEIGHT as f32;
        if let Some(index) = heights.iter().position(|height| !allowed(height)) {
            let column = i64::from(first[0]) + (index % width) as i64;
            let row = i64::from(first[1]) + (index / width) as i64;
            let (height, [low, high]) = (heights[index], HEIGHTS);
            let place = format!("the height at column {column}, row {row}");
            check
                .error("heights", format!("{place} is {height}, but must be from {low} to {high}"));
        }
        let block = Block { first, size: [width, heights.len() / width] };
        self.load(block, check, |index| stored(heights[index]))
    }

    /// Authors a rectangle of holes, `[columns, rows]` samples large.
    pub fn load_holes(&mut self, first: [i32; 2], size: [u32; 2]) -> Result<(), Error> {
        self.load(Block { first, size: size.map(|side| side as usize) }, check(), |_| f32::NAN)
    }

    fn load(
        &mut self,
        block: Block,
        mut check: Check,
        height: impl Fn(usize) -> f32,
    ) -> Result<(), Error> {
        for (axis, name) in ["columns", "rows"].into_iter().enumerate() {
            let first = f64::from(block.first[axis]);
            let count = block.size[axis] as f64;
            let sample_at = |meters| f64::from(self.axes[axis].locate(meters).0);
            let allowed = match self.size {
                Some(size) => [0.0, f64::from(size[axis] - 1)],
                None => [-limits::COORDINATE, limits::COORDINATE].map(sample_at),
            };
            check.numbers(name, &[first, first + (count - 1.0).max(0.0)], allowed);
            check.numbers("size", &[count], [0.0, limits::GROUND_SAMPLES.into()]);
        }
        check.finish()?;
        if block.area() > 0 {
            self.tiles.write(block, height);
        }
        Ok(())
    }

    /// The definition that it was made with.
    pub fn def(&self) -> GroundDef {
        self.def
    }

    /// The number of columns and rows, or `None` for endless ground.
    pub fn size(&self) -> Option<[u32; 2]> {
        self.size
    }

    /// The X and Z of the first and of the last sample, or `None` for endless ground.
    pub fn extent(&self) -> Option<[[f64; 2]; 2]> {
        let (size, GroundDef { origin, spacing, .. }) = (self.size?, self.def);
        Some([origin, [0, 1].map(|axis| origin[axis] + f64::from(size[axis] - 1) * spacing[axis])])
    }

    /// The lowest and the highest sample, or `None` if all are holes.
    pub fn height_range(&self) -> Option<[f32; 2]> {
        Some(self.tiles.range(None)).filter(|[low, high]| low <= high)
    }

    /// A range that holds every height in a block, from the tiles' own ranges; reversed if there
    /// is no ground. It gives up on a block of more tiles than a chunk has cells.
    pub(crate) fn heights_in(&self, block: Block) -> [f32; 2] {
        if block.size.iter().any(|&side| side > 2048) {
            return [f32::NEG_INFINITY, f32::INFINITY];
        }
        self.tiles.range(Some(block))
    }

    /// The part of a rectangle that can have ground, with the points that are rounded onto an edge.
    pub(crate) fn clip(&self, rect: &Rect) -> Option<Rect> {
        let Some([min, max]) = self.extent() else { return Some(*rect) };
        let rounding = self.def.spacing[0].max(self.def.spacing[1]) / f64::from(1 << FRACTION_BITS);
        Rect { min, max }.padded(rounding).intersection(rect)
    }

    pub(crate) fn axes(&self) -> &[Axis; 2] {
        &self.axes
    }

    pub(crate) fn hash(&self, hash: Hash) -> Hash {
        let GroundDef { spacing, origin, surface } = self.def;
        let size = self.size.map(|size| size.map(f64::from));
        self.tiles.hash(hash.numbers(&spacing).numbers(&origin).word(surface as u64).range(size))
    }
}

impl std::fmt::Debug for Ground {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Ground");
        fields.field("def", &self.def).field("size", &self.size).finish_non_exhaustive()
    }
}
