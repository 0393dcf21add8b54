//! Resamples edits onto a ground with a different origin or spacing, so that they keep their world
//! position.

use super::{EditPatch, Ground, GroundDef, PatchSample, SampleEdit};
use crate::limits;
use crate::math::{Axis, Block, Corners, GridCoord, Lanes, Rect, Scalar};

/// A patch with all its samples, row by row.
struct ExpandedPatch {
    block: Block,
    samples: Vec<PatchSample>,
}

impl ExpandedPatch {
    fn at(&self, sample: [i32; 2]) -> Option<PatchSample> {
        let Block { first, size: [columns, _] } = self.block;
        let [column, row] = [0, 1].map(|axis| i64::from(sample[axis]) - i64::from(first[axis]));
        let index = usize::try_from(row * columns as i64 + column).ok();
        self.samples.get(index.filter(|_| (0..columns as i64).contains(&column))?).copied()
    }
}

/// The edit that a patch on the grid `from` makes at a point, if it makes one.
fn edit_at(
    patch: &ExpandedPatch,
    from: &GroundDef,
    places: [GridCoord<Scalar>; 2],
) -> Option<SampleEdit> {
    // A point exactly on a line of the old grid depends only on the samples of that line.
    let [columns, rows] = places.map(|place| {
        [0, i32::from(place.fraction.get() > 0.0)].map(|step| place.quad.get().saturating_add(step))
    });
    let corner = |column: usize, row: usize| patch.at([columns[column], rows[row]]);
    let corners = [corner(0, 0)?, corner(1, 0)?, corner(0, 1)?, corner(1, 1)?];
    if columns[0] == columns[1] && rows[0] == rows[1] {
        return corners[0].edit;
    }
    corners.iter().find_map(|corner| corner.edit)?;

    let is_cut = corners.iter().any(|corner| corner.edit.is_some_and(SampleEdit::is_cut));
    let is_sculpted = corners.iter().any(|corner| corner.new_height().is_some());
    let [a, b, c, d] = corners.map(|corner: PatchSample| {
        Scalar.float(corner.new_height().or(corner.rim).unwrap_or(f32::NAN))
    });
    let height = from.surface.at(Corners { near: (a, b), far: (c, d) }, places).height.get();
    let most = limits::HEIGHT as f32;
    let height = (is_sculpted && !height.is_nan()).then(|| height.clamp(-most, most));
    Some(SampleEdit::new(height, is_cut))
}

impl Ground {
    /// Whether edits on another grid can be resampled to this one within [`limits::RESAMPLING`].
    pub(crate) fn can_resample(&self, from: &GroundDef) -> bool {
        (0..2).all(|axis| from.spacing[axis] <= limits::RESAMPLING * self.def.spacing[axis])
    }

    /// Applies a patch that was made on another grid. It is exact where samples of the two grids
    /// coincide.
    pub(crate) fn apply_resampled_patch(&mut self, patch: &EditPatch, from: &GroundDef) {
        let (block, to) = (patch.block, self.def);
        let patch = &ExpandedPatch { block, samples: patch.expanded() };
        let meters = |axis: usize, at: i64| from.origin[axis] + at as f64 * from.spacing[axis];
        let area = Rect {
            min: [0, 1].map(|axis| meters(axis, block.first[axis].into())),
            max: [0, 1].map(|axis| meters(axis, block.end(axis) - 1)),
        };
        let axes = [0, 1].map(|axis| Axis::new(from.origin[axis], from.spacing[axis]));
        self.rewrite(self.samples_under(&area), |sample| {
            let at = |axis: usize| to.origin[axis] + f64::from(sample[axis]) * to.spacing[axis];
            edit_at(patch, from, [0, 1].map(|axis| GridCoord::of(at(axis), &axes[axis])))
        });
    }

    /// Sets the edit of each sample in a block for which `new` returns one. The block must lie on
    /// the ground.
    fn rewrite(&mut self, block: Block, new: impl Fn([i32; 2]) -> Option<SampleEdit>) {
        if block.area() > 0 {
            let mut edits = self.tiles.edits(block);
            for (at, edit) in edits.iter_mut().enumerate() {
                *edit = new(block.sample(at)).unwrap_or(*edit);
            }
            self.edit().commit(block, &edits);
        }
    }
}
