//! `Ground` itself: its state, its constructors, and the calls that read whole rectangles of it.

use super::def::{HEIGHTS, check, stored};
use super::history::History;
use super::journal::{DEFAULT_CAPACITY, JournalLink};
use super::tiles::is_vast;
use super::unsent::Unsent;
use super::{GroundDef, HOLE, MISSING, SIDE, SampleEdit, Side, TILE, TileChange, Tiles, new_stamp};
use crate::base::{Check, Hash};
use crate::math::{Axis, Block, FRACTION_BITS, Rect};
use crate::{Error, limits};

/// Rounding can take an interpolated height this far past the corners of its quad.
pub(crate) const HEIGHT_ROUNDING: f32 = 0.02;

/// The terrain that everything stands on: the authored heights, and the edits made since.
///
/// There is no ground beyond the edge, or in a quad that touches a hole.
///
/// A clone is a snapshot. Cloning takes constant time, and the clone can be read from any thread
/// and never sees a later change. It has the edits, but not the undo history or the
/// [cursors](Self::cursor).
///
/// ```
/// use sward::{Ground, GroundDef};
///
/// let ramp = Ground::from_heights(GroundDef::default(), 2, &[0.0, 4.0, 0.0, 4.0])?;
/// assert_eq!(ramp.sample([0.25, 0.5]).unwrap().height, 1.0);
/// assert_eq!(ramp.sample([1.5, 0.5]), None);
/// # Ok::<(), sward::Error>(())
/// ```
pub struct Ground {
    pub(super) def: GroundDef,
    pub(super) size: Option<[u32; 2]>,
    pub(super) axes: [Axis; 2],
    pub(super) tiles: Tiles,
    pub(super) history: History,
    pub(super) unsent: Option<Box<Unsent>>,
    pub(super) journal: JournalLink<Self>,
    pub(super) journal_capacity: usize,
    pub(super) stamp: u64,
}

impl Clone for Ground {
    fn clone(&self) -> Self {
        let (history, journal) = Default::default();
        Self { tiles: self.tiles.clone(), history, unsent: None, journal, ..*self }
    }
}

impl Ground {
    /// Creates an endless plain at `height` meters.
    pub fn flat(def: GroundDef, height: f64) -> Result<Self, Error> {
        let mut check = check();
        check.numbers("flat", &[height], HEIGHTS);
        Self::new(def, None, stored(height as f32), check)
    }

    /// Creates a ground that is one endless hole, for a world in which everything grows on
    /// [surfaces](crate::MeshSurface).
    pub fn none() -> Self {
        Self::new(GroundDef::default(), None, HOLE, check()).expect("the default grid is valid")
    }

    /// Creates a heightfield of `[columns, rows]` samples with nothing loaded, for terrain that is
    /// streamed in with [`GroundEditor::load_heights`](crate::GroundEditor::load_heights).
    pub fn empty(def: GroundDef, size: [u32; 2]) -> Result<Self, Error> {
        let mut check = check();
        check.numbers("size", &size.map(f64::from), [2.0, limits::GROUND_SAMPLES.into()]);
        Self::new(def, Some(size), MISSING, check)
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
        let (tiles, (history, journal)) = (Tiles::new(elsewhere), Default::default());
        let journal_capacity = DEFAULT_CAPACITY;
        let (unsent, stamp) = (None, new_stamp());
        let ground =
            Self { def, size, axes, tiles, history, unsent, journal, journal_capacity, stamp };
        if ground.extent().is_some_and(|[.., x, z]| x.max(z) > limits::COORDINATE) {
            let limit = limits::COORDINATE;
            check.error("spacing", format!("its far edge is more than {limit} m from zero"));
        }
        check.finish().map(|()| ground)
    }

    /// A snapshot of the authored ground, without the edits.
    pub fn unedited(&self) -> Self {
        Self { tiles: self.tiles.without_edits(), ..self.clone() }
    }

    /// Lists every tile that has an edit, row by row. Each entry covers its whole tile.
    pub fn edited_tiles(&self) -> Vec<TileChange> {
        let mut keys: Vec<_> = self.tiles.edited.iter().map(|(key, _)| key).collect();
        keys.sort_unstable_by_key(|&[column, row]| [row, column]);
        let whole = |key| self.tile_change(key, self.all_samples(), false);
        keys.into_iter().filter_map(whole).collect()
    }

    /// The current heights of a rectangle, row by row. `first` is its first `[column, row]`, and
    /// `size` is its `[columns, rows]`. A hole, or a sample that is not loaded, is a NaN.
    pub fn heights(&self, first: [i32; 2], size: [u32; 2]) -> Result<Vec<f32>, Error> {
        let block = self.block(first, size.map(|side| side as usize), check())?;
        Ok(self.tiles.heights(Side::Current, block))
    }

    /// The edits of a rectangle of samples, row by row, whether or not those samples are loaded.
    /// Pass them to [`write_edits`](crate::GroundEditor::write_edits) to bring another machine's
    /// ground up to date.
    ///
    /// ```
    /// let mut server = sward::Ground::flat(Default::default(), 0.0)?;
    /// let mut client = server.clone();
    /// server.edit().raise([0.0, 0.0], 9.0, 2.0)?;
    /// for tile in server.edited_tiles() {
    ///     let edits = server.edits(tile.first, tile.size)?;
    ///     client.edit().write_edits(tile.first, tile.size[0], &edits)?;
    /// }
    /// assert_eq!(client.sample([3.0, -5.0]), server.sample([3.0, -5.0]));
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn edits(&self, first: [i32; 2], size: [u32; 2]) -> Result<Vec<SampleEdit>, Error> {
        let block = self.block(first, size.map(|side| side as usize), check())?;
        Ok(self.tiles.edits(block))
    }

    /// Returns how many steps can be undone, and how many can be redone.
    pub fn undo_steps(&self) -> [usize; 2] {
        self.history.counts()
    }

    /// Checks that a rectangle of samples lies on the ground.
    pub(super) fn block(
        &self,
        first: [i32; 2],
        size: [usize; 2],
        mut check: Check,
    ) -> Result<Block, Error> {
        let all = self.all_samples();
        for (axis, name) in ["columns", "rows"].into_iter().enumerate() {
            let ends = |Block { first, size }: Block| {
                [0, size[axis].saturating_sub(1)].map(|by| f64::from(first[axis]) + by as f64)
            };
            let ([from, to], [low, high]) = (ends(Block { first, size }), ends(all));
            if from < low || to > high {
                check.error(name, format!("the rectangle has the {name} {from} to {to}, but the ground has {low} to {high}"));
            }
            check.numbers("size", &[size[axis] as f64], [0.0, limits::GROUND_SAMPLES.into()]);
        }
        check.finish().map(|()| Block { first, size })
    }

    pub(super) fn all_samples(&self) -> Block {
        match self.size {
            Some(size) => Block { first: [0; 2], size: size.map(|side| side as usize) },
            None => Block::under(&Rect::WORLD, &self.axes, 0),
        }
    }

    /// The corner samples of the quads that a rectangle touches, clipped to the ground.
    pub(crate) fn samples_under(&self, rect: &Rect) -> Block {
        let Some(rect) = rect.intersection(&Rect::WORLD) else { return Block::default() };
        Block::under(&rect, &self.axes, 0).intersection(&self.all_samples())
    }

    pub(crate) fn position_of(&self, sample: [i32; 2]) -> [f64; 2] {
        let GroundDef { origin, spacing, .. } = self.def;
        [0, 1].map(|axis| origin[axis] + f64::from(sample[axis]) * spacing[axis])
    }

    /// The world rectangle from the first sample of a block to its last.
    pub(crate) fn rect_of(&self, block: Block) -> Rect {
        let last = [0, 1].map(|axis| block.end(axis) as i32 - 1);
        Rect { min: self.position_of(block.first), max: self.position_of(last) }
    }

    /// The definition that the ground was created with.
    pub fn def(&self) -> GroundDef {
        self.def
    }

    /// The number of columns and rows, or `None` for endless ground.
    pub fn size(&self) -> Option<[u32; 2]> {
        self.size
    }

    /// The world rectangle `[x0, z0, x1, z1]` from the first sample to the last, or `None` for
    /// endless ground.
    pub fn extent(&self) -> Option<[f64; 4]> {
        let last = self.position_of(self.size?.map(|side| side as i32 - 1));
        Some(Rect { min: self.def.origin, max: last }.sides())
    }

    /// The lowest and the highest current height, or `None` if every sample is a hole or not
    /// loaded.
    pub fn height_range(&self) -> Option<[f32; 2]> {
        Some(self.tiles.range()).filter(|[low, high]| low <= high)
    }

    /// Conservative bounds on the heights in a block, from the range that each tile stores. The low
    /// end is above the high end if the block has no ground.
    pub(crate) fn heights_in(&self, side: Side, block: Block) -> [f32; 2] {
        if is_vast(block) {
            return [f32::NEG_INFINITY, f32::INFINITY];
        }
        self.tiles.range_in(side, block)
    }

    /// A height that the authored ground in a rectangle is nowhere below, even after rounding.
    pub(crate) fn lowest_authored_in(&self, rect: &Rect) -> f32 {
        self.heights_in(Side::Authored, self.samples_under(rect))[0] - HEIGHT_ROUNDING
    }

    /// Copies the heights of a block, row by row. A sample with no ground is a NaN.
    pub(crate) fn read(&self, side: Side, block: Block, heights: &mut [f32]) {
        self.tiles.read(side, block, heights);
    }

    /// A number that differs between two snapshots if the heights in a block do.
    pub(crate) fn version_of(&self, side: Side, block: Block) -> u64 {
        self.tiles.version_of(side, block)
    }

    /// Whether a block may have edits. If this is false, it certainly has none.
    pub(crate) fn may_be_edited(&self, block: Block) -> bool {
        self.tiles.has_edits() && (is_vast(block) || self.tiles.may_have_edits_in(block))
    }

    /// Whether the quad at a point touches a tile with edits. If not, it certainly has none. The
    /// answer depends only on the edits, and not on the order in which they were made.
    pub(crate) fn may_be_edited_at(&self, point: [f64; 2]) -> bool {
        self.has_edits()
            && self.tiles.has_edited_tile_under(Block::under(&Rect::point(point), &self.axes, 0))
    }

    pub(crate) fn has_edits(&self) -> bool {
        self.tiles.has_edits()
    }

    /// Whether a block may differ in another snapshot of this ground. If this is false, it is
    /// certainly the same.
    pub(crate) fn may_differ_from(&self, other: &Self, block: Block) -> bool {
        !self.tiles.is_shared_with(&other.tiles)
            && (is_vast(block) || !self.tiles.shares(&other.tiles, block))
    }

    /// Whether every quad in the world rectangle `[x0, z0, x1, z1]` is loaded. Nothing is scattered
    /// on a quad that is not loaded, so check this before you treat a preview or a world's batches
    /// as complete.
    pub fn is_loaded(&self, rect: [f64; 4]) -> bool {
        self.is_loaded_in(&Rect::from_sides(rect))
    }

    pub(crate) fn is_loaded_in(&self, rect: &Rect) -> bool {
        self.tiles.is_loaded(self.samples_under(rect))
    }

    /// The area that a change can affect, including the points just outside it that round into it.
    pub(crate) fn reach_of(&self, change: &TileChange) -> Rect {
        Rect::from_sides(change.area).padded(self.rounding())
    }

    fn rounding(&self) -> f64 {
        self.def.spacing[0].max(self.def.spacing[1]) / f64::from(1 << FRACTION_BITS)
    }

    /// Clips a rectangle to the ground's extent, including the points just outside that round onto
    /// an edge.
    pub(crate) fn clip(&self, rect: &Rect) -> Option<Rect> {
        let Some(extent) = self.extent() else { return Some(*rect) };
        Rect::from_sides(extent).padded(self.rounding()).intersection(rect)
    }

    /// A version number of the authored ground. Snapshots with equal numbers have the same authored
    /// ground.
    pub(crate) fn authored_stamp(&self) -> u64 {
        self.stamp
    }

    pub(crate) fn axes(&self) -> &[Axis; 2] {
        &self.axes
    }

    pub(crate) fn hash(&self, hash: Hash) -> Hash {
        let GroundDef { spacing, origin, surface } = self.def;
        let size = self.size.map(|size| size.map(f64::from));
        self.tiles.hash(hash.numbers(&spacing).numbers(&origin).word(surface as u64).range(size))
    }

    /// Describes a change of some samples in a tile. Returns `None` for a tile beyond the ground's
    /// edge, which only repeats the samples on that edge.
    pub(super) fn tile_change(
        &self,
        tile: [i32; 2],
        samples: Block,
        loaded: bool,
    ) -> Option<TileChange> {
        let own = Block { first: tile.map(|at| at * TILE), size: [SIDE; 2] }
            .intersection(&self.all_samples());
        let Block { first, size } = samples.intersection(&own);
        let around = Block { first: first.map(|at| at - 1), size: size.map(|side| side + 2) }
            .intersection(&own);
        let area = self.rect_of(around).sides();
        let size = size.map(|side| side as u32);
        let has_quads = own.size.iter().all(|&side| side > 1);
        has_quads.then_some(TileChange { tile, first, size, area, loaded })
    }
}

impl std::fmt::Debug for Ground {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Ground");
        fields.field("def", &self.def).field("size", &self.size).finish_non_exhaustive()
    }
}
