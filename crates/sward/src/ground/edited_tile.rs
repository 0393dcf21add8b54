//! The edits of one tile, and the heights that result from them.
//!
//! Most edits are small, so a tile stores only a *span* of each row: the samples from its first
//! edit to its last, and one more at each end. With that margin, two neighbors in a row are either
//! both in the span or both unedited, and one load gets them. A tile whose spans would cover more
//! than half of it stores every row in full, and is then read just like an authored tile.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::overlap::Overlap;
use super::sample_edit::SampleEdit;
use super::tile::{
    HOLE, MISSING, NO_HEIGHTS, SAMPLES, SIDE, TileHeights, is_missing, joined, overwrite, quad_in,
    range_of,
};

/// The number of quads along one side of a tile.
const QUADS: usize = SIDE - 1;

/// These bits make up a sample's flags.
const HAS_HEIGHT: u8 = 1;
const IS_CUT: u8 = 2;

/// The stored samples of one row.
#[derive(Clone, Copy)]
struct RowSpan {
    /// The index of its first sample in the edited tile's arrays.
    at: u16,
    first_column: u8,
    len: u8,
}

impl RowSpan {
    fn columns(self) -> Range<usize> {
        self.first_column.into()..usize::from(self.first_column + self.len)
    }

    /// Widens it to cover some columns. Its index must be updated afterward.
    fn cover(&mut self, columns: Range<usize>) {
        let old = if self.len > 0 { self.columns() } else { columns.clone() };
        let (from, to) = (old.start.min(columns.start), old.end.max(columns.end));
        (self.first_column, self.len) = (from as u8, (to - from) as u8);
    }

    fn indices(self) -> Range<usize> {
        self.at.into()..usize::from(self.at) + usize::from(self.len)
    }
}

/// A bit for each of some columns of quads. The range must not be empty.
fn bits_of(columns: Range<usize>) -> u64 {
    u64::MAX >> (QUADS - columns.len()) << columns.start
}

/// The samples that a run of one row has in common with that row's span.
struct SpanPart {
    in_run: Range<usize>,
    in_arrays: Range<usize>,
}

#[derive(Clone)]
pub(super) struct EditedTile {
    /// For each row of quads, a bit for each quad that may have an edited corner.
    edited_quads: [u64; QUADS],
    spans: [RowSpan; SIDE],
    /// The current heights of all the spans, one span after the other.
    heights: Vec<f32>,
    flags: Vec<u8>,
    /// Edited heights that `heights` has no room for, because the sample is cut out or not loaded.
    /// It is empty until there is one.
    buried: Vec<f32>,
    edited_samples: usize,
    /// Bounds on the edited heights. Edits only widen the range, so it may not be tight.
    pub(super) range: [f32; 2],
    /// Tiles with equal versions have the same edits.
    pub(super) version: u64,
}

impl EditedTile {
    /// A tile with no edits.
    pub(super) const NONE: &Self = &Self {
        edited_quads: [0; _],
        spans: [RowSpan { at: 0, first_column: 0, len: 0 }; _],
        heights: Vec::new(),
        flags: Vec::new(),
        buried: Vec::new(),
        edited_samples: 0,
        range: NO_HEIGHTS,
        version: 0,
    };

    pub(super) fn is_empty(&self) -> bool {
        self.edited_samples == 0
    }

    /// The current heights, if every row is stored in full.
    #[inline]
    pub(super) fn all_heights(&self) -> Option<&TileHeights> {
        self.heights.as_slice().try_into().ok()
    }

    /// The columns of a row's span. All the row's edits are among them.
    pub(super) fn columns(&self, row: usize) -> Range<usize> {
        self.spans[row].columns()
    }

    /// Whether a part from [`Overlap::to_read`] may have an edit.
    pub(super) fn meets(&self, part: &Overlap) -> bool {
        let rows = self.edited_quads[part.tile_rows()].iter();
        rows.fold(0, |all, quads| all | quads) & bits_of(part.columns()) != 0
    }

    /// `run` is a range of indices in the tile that lies in one row.
    #[inline]
    fn stored_part(&self, run: Range<usize>) -> Option<SpanPart> {
        let (span, first) = (self.spans[run.start / SIDE], run.start % SIDE);
        let columns = span.columns();
        let (from, to) = (columns.start.max(first), columns.end.min(first + run.len()));
        (from < to).then(|| {
            let at = usize::from(span.at) + from - columns.start;
            SpanPart { in_run: from - first..to - first, in_arrays: at..at + to - from }
        })
    }

    /// The near and the far pair of a quad's corners, given the tile's authored heights.
    #[inline(always)]
    pub(super) fn quad(&self, authored: &TileHeights, column: usize, row: usize) -> [[f32; 2]; 2] {
        match self.edited_quads[row] >> column & 1 {
            0 => quad_in(authored, row * SIDE + column),
            _ => [self.pair(authored, column, row), self.pair(authored, column, row + 1)],
        }
    }

    #[inline(always)]
    fn pair(&self, authored: &TileHeights, column: usize, row: usize) -> [f32; 2] {
        let RowSpan { at, first_column, len } = self.spans[row];
        // A column before the span wraps around to a number that is past its end.
        let in_span = usize::from((column as u8).wrapping_sub(first_column));
        let (heights, at) = select_unpredictable(
            in_span + 1 < len.into(),
            (&self.heights[..], usize::from(at) + in_span),
            (&authored[..], row * SIDE + column),
        );
        let pair = &heights[at..at + 2];
        [pair[0], pair[1]]
    }

    /// Writes the spans over the authored heights of a block that is `width` samples wide. `part`
    /// is the part of that block in this tile.
    #[inline(never)]
    pub(super) fn overlay(&self, part: &Overlap, width: usize, heights: &mut [f32]) {
        for ((run, in_block), span) in part.rows(width).zip(&self.spans[part.tile_rows()]) {
            if span.len > 0 {
                self.overlay_run(run, &mut heights[in_block]);
            }
        }
    }

    fn overlay_run(&self, run: Range<usize>, heights: &mut [f32]) {
        if let Some(SpanPart { in_run, in_arrays }) = self.stored_part(run) {
            heights[in_run].copy_from_slice(&self.heights[in_arrays]);
        }
    }

    pub(super) fn edits_of_row(&self, row: usize) -> [SampleEdit; SIDE] {
        let mut edits = [SampleEdit::NONE; SIDE];
        self.get(row * SIDE..(row + 1) * SIDE, &mut edits);
        edits
    }

    /// Copies the edits of a run in one row into `edits`, which must have no edits yet.
    #[inline]
    pub(super) fn get(&self, run: Range<usize>, edits: &mut [SampleEdit]) {
        let Some(SpanPart { in_run, in_arrays }) = self.stored_part(run) else { return };
        let shown = &self.heights[in_arrays.clone()];
        let buried = self.buried.get(in_arrays.clone()).unwrap_or(shown);
        let samples = edits[in_run].iter_mut().zip(&self.flags[in_arrays]).zip(shown).zip(buried);
        for (((edit, &flags), &shown), &buried) in samples {
            let height = if shown.is_nan() { buried } else { shown };
            let height = if flags & HAS_HEIGHT != 0 { height } else { f32::NAN };
            *edit = SampleEdit { height, cut: flags & IS_CUT != 0 };
        }
    }

    /// Replaces the edits of a run in one row, and returns the first and the last sample whose
    /// height changed. Call [`make_room`](Self::make_room) for new edits first.
    pub(super) fn set(
        &mut self,
        run: Range<usize>,
        edits: &[SampleEdit],
        authored: &TileHeights,
    ) -> Option<[usize; 2]> {
        let SpanPart { in_run, in_arrays } = self.stored_part(run.clone())?;
        let (edits, authored) = (&edits[in_run.clone()], &authored[run][in_run.clone()]);
        let shown = &mut [0.0; SIDE][..edits.len()];
        let flags = &mut self.flags[in_arrays.clone()];
        self.edited_samples -= flags.iter().filter(|&&flags| flags != 0).count();
        let mut buries = false;
        let samples = shown.iter_mut().zip(&mut *flags).zip(edits).zip(authored);
        for (((shown, flags), edit), &authored) in samples {
            let has_height = !edit.height.is_nan();
            let height = if edit.cut { HOLE } else { edit.height(authored) };
            *shown = if is_missing(authored) { MISSING } else { height };
            *flags = (u8::from(has_height) * HAS_HEIGHT) | (u8::from(edit.cut) * IS_CUT);
            buries |= shown.is_nan() & has_height;
        }
        self.edited_samples += flags.iter().filter(|&&flags| flags != 0).count();
        if buries {
            self.buried.resize(self.heights.len(), 0.0);
            let buried = self.buried[in_arrays.clone()].iter_mut();
            buried.zip(edits).for_each(|(buried, edit)| *buried = edit.height);
        }
        self.range = joined(self.range, range_of(shown));
        overwrite(&mut self.heights[in_arrays], shown).map(|ends| ends.map(|at| in_run.start + at))
    }

    /// Updates a run in one row after its authored heights have changed.
    pub(super) fn rebase(&mut self, run: Range<usize>, authored: &TileHeights) {
        let edits = &mut [SampleEdit::NONE; SIDE][..run.len()];
        self.get(run.clone(), edits);
        self.set(run, edits, authored);
    }

    /// Prepares for new edits, by marking their quads and widening the spans to cover them. Each
    /// item is a run in one row, with the edits for it.
    pub(super) fn make_room<'a>(
        &mut self,
        runs: impl Iterator<Item = (Range<usize>, &'a [SampleEdit])>,
        authored: &TileHeights,
    ) {
        let mut spans = self.spans;
        for (run, edits) in runs {
            let is_edit = |edit: &SampleEdit| !edit.is_none();
            let ends = edits.iter().position(is_edit).zip(edits.iter().rposition(is_edit));
            let Some((first, last)) = ends else { continue };
            let (row, column) = (run.start / SIDE, run.start % SIDE);
            let needed = (column + first).saturating_sub(1)..SIDE.min(column + last + 2);
            for quads in &mut self.edited_quads[row.saturating_sub(1)..QUADS.min(row + 1)] {
                *quads |= bits_of(needed.start..needed.end - 1);
            }
            spans[row].cover(needed);
        }
        let count: usize = spans.iter().map(|span| usize::from(span.len)).sum();
        if count > SAMPLES / 2 && self.all_heights().is_none() {
            self.widen([RowSpan { at: 0, first_column: 0, len: SIDE as u8 }; _], SAMPLES, authored);
        } else if count > self.heights.len() {
            self.widen(spans, count, authored);
        }
    }

    /// Moves everything into wider spans, which have `count` samples in all.
    fn widen(&mut self, mut spans: [RowSpan; SIDE], count: usize, authored: &TileHeights) {
        let (mut heights, mut flags) = (Vec::with_capacity(count), vec![0; count]);
        let mut buried = vec![0.0; if self.buried.is_empty() { 0 } else { count }];
        let rows = spans.iter_mut().zip(self.spans).zip(authored.as_chunks::<SIDE>().0);
        for ((span, old), authored) in rows.filter(|((span, _), _)| span.len > 0) {
            span.at = heights.len() as u16;
            heights.extend_from_slice(&authored[span.columns()]);
            if old.len > 0 {
                let at = span.at + u16::from(old.first_column - span.first_column);
                let (from, to) = (old.indices(), RowSpan { at, ..old }.indices());
                heights[to.clone()].copy_from_slice(&self.heights[from.clone()]);
                flags[to.clone()].copy_from_slice(&self.flags[from.clone()]);
                if !buried.is_empty() {
                    buried[to].copy_from_slice(&self.buried[from]);
                }
            }
        }
        (self.spans, self.heights, self.flags, self.buried) = (spans, heights, flags, buried);
    }
}

/// The heights of one tile, for reading.
#[derive(Clone, Copy)]
pub(super) struct TileView<'a> {
    /// The tile's heights, except where `spans` has others.
    pub(super) heights: &'a TileHeights,
    /// This is `None` for a tile that has no edits, or that stores every row in full.
    pub(super) spans: Option<&'a EditedTile>,
}

impl<'a> TileView<'a> {
    pub(super) fn of(heights: &'a TileHeights) -> Self {
        Self { heights, spans: None }
    }

    /// The near and the far pair of a quad's corners.
    #[inline(always)]
    pub(super) fn quad(self, column: usize, row: usize) -> [[f32; 2]; 2] {
        match self.spans {
            Some(spans) => spans.quad(self.heights, column, row),
            None => quad_in(self.heights, row * SIDE + column),
        }
    }

    /// Copies the heights of a run in one row.
    pub(super) fn read(self, run: Range<usize>, heights: &mut [f32]) {
        heights.copy_from_slice(&self.heights[run.clone()]);
        self.spans.inspect(|spans| spans.overlay_run(run, heights));
    }
}
