//! Round brushes that edit the ground. They use only `f64` arithmetic and square roots, so every
//! CPU gets the same result.

use super::def::{HEIGHTS, stored};
use super::{Ground, GroundEditor, SampleEdit, Side, is_missing};
use crate::base::Check;
use crate::math::{Block, Rect};
use crate::{Error, limits};

/// A working copy of the samples under a brush.
struct Stroke {
    block: Block,
    at: [f64; 2],
    radius: f64,
    authored: Vec<f32>,
    edits: Vec<SampleEdit>,
}

fn check() -> Check {
    let mut check = Check::default();
    check.about("brush", "brush");
    check
}

impl Stroke {
    /// Copies the samples within `radius` of `at`, and a margin of `spare` meters along X and Z.
    fn new(
        ground: &Ground,
        at: [f64; 2],
        radius: f64,
        spare: [f64; 2],
        mut check: Check,
    ) -> Result<Self, Error> {
        check.coordinates("at", &at);
        if check.numbers("radius", &[radius], [0.0, limits::COORDINATE]) && radius == 0.0 {
            check.error("radius", "`radius` must be more than 0");
        }
        check.finish()?;
        let [min, max] = [-1.0, 1.0].map(|way| [0, 1].map(|a| at[a] + way * (radius + spare[a])));
        let block = ground.samples_under(&Rect { min, max });
        let (side, most) = (block.size[0].max(block.size[1]), limits::BRUSH_SAMPLES);
        if side > most as usize {
            let cause = format!("`radius` spans {side} samples, but the limit is {most}");
            check.error("radius", cause);
        }
        check.finish()?;

        let (authored, edits) =
            (ground.tiles.heights(Side::Authored, block), ground.tiles.edits(block));
        let stroke = Self { block, at, radius, authored, edits };
        let reach = radius + (spare[0] * spare[0] + spare[1] * spare[1]).sqrt();
        let mut missing = (0..block.area()).filter(|&index| is_missing(stroke.authored[index]));
        let lacks_ground =
            missing.any(|index| stroke.distance(ground, block.sample(index)) <= reach);
        if lacks_ground { Err(Error::MissingGround) } else { Ok(stroke) }
    }

    fn distance(&self, ground: &Ground, sample: [i32; 2]) -> f64 {
        let [x, z] = ground.position_of(sample);
        let (x, z) = (x - self.at[0], z - self.at[1]);
        (x * x + z * z).sqrt()
    }

    /// Calls `change` for each sample within the radius, with its index in the block, its distance
    /// from the center, its authored height and its edit.
    fn apply(&mut self, ground: &Ground, mut change: impl FnMut(usize, f64, f32, &mut SampleEdit)) {
        let Block { first, size: [columns, rows] } = self.block;
        for row in 0..rows {
            for column in 0..columns {
                let distance =
                    self.distance(ground, [first[0] + column as i32, first[1] + row as i32]);
                if distance <= self.radius {
                    let index = row * columns + column;
                    change(index, distance, self.authored[index], &mut self.edits[index]);
                }
            }
        }
    }

    fn height(&self, index: usize) -> f64 {
        self.edits[index].height(self.authored[index]).into()
    }

    /// A box blur: for each sample, the mean of the heights up to `reach` samples away along X and
    /// Z.
    fn means(&self, reach: [usize; 2]) -> Vec<f64> {
        let weighed = |height: f64| if height.is_nan() { [0.0; 2] } else { [height, 1.0] };
        let mut sums: Vec<_> = (0..self.block.area()).map(|at| weighed(self.height(at))).collect();
        let ([columns, rows], mut running) = (self.block.size, Vec::new());
        let passes = [(rows, columns, [columns, 1]), (columns, rows, [1, columns])];
        for ((lines, length, strides), reach) in passes.into_iter().zip(reach) {
            for line in 0..lines {
                let index = |at: usize| line * strides[0] + at * strides[1];
                running.clear();
                running.push([0.0; 2]);
                for at in 0..length {
                    running.push([0, 1].map(|part| running[at][part] + sums[index(at)][part]));
                }
                for at in 0..length {
                    // The box stays symmetric. Otherwise smoothing would bend a plane at the
                    // ground's edge.
                    let reach = reach.min(at).min(length - 1 - at);
                    let (before, after) = (running[at - reach], running[at + reach + 1]);
                    sums[index(at)] = [0, 1].map(|part| after[part] - before[part]);
                }
            }
        }
        sums.into_iter().map(|[sum, count]| sum / count).collect()
    }
}

/// A brush's falloff: 1 inside half the radius, and then smoothly down to 0 at the radius.
fn strength(distance: f64, radius: f64) -> f64 {
    let t = (2.0 * (radius - distance) / radius).min(1.0);
    t * t * (3.0 - 2.0 * t)
}

/// # Brushes
///
/// Each brush acts on a circle around the world position `at`, which is `[x, z]`. A brush that
/// changes heights has its full effect inside half its radius, and fades smoothly to nothing at the
/// radius. It also changes the heights of samples that are cut out by [`hole`](Self::hole), so that
/// they fit in when the hole is filled. Holes in the authored ground always stay holes.
///
/// A brush that reaches ground that is not loaded fails with [`Error::MissingGround`].
impl GroundEditor<'_> {
    /// Raises the ground by `by` meters. A negative value digs.
    pub fn raise(&mut self, at: [f64; 2], radius: f64, by: f64) -> Result<(), Error> {
        let mut check = check();
        check.numbers("by", &[by], HEIGHTS.map(|height| 2.0 * height));
        let stroke = Stroke::new(self.ground, at, radius, [0.0; 2], check)?;
        self.sculpt(stroke, |_, height| height + by)
    }

    /// Levels the ground to the height `to`.
    pub fn flatten(&mut self, at: [f64; 2], radius: f64, to: f64) -> Result<(), Error> {
        let mut check = check();
        check.numbers("to", &[to], HEIGHTS);
        let stroke = Stroke::new(self.ground, at, radius, [0.0; 2], check)?;
        self.sculpt(stroke, |_, _| to)
    }

    /// Smooths the ground, by moving each sample to the mean height of a square around it. The
    /// square extends an eighth of the radius to each side, and at least one sample.
    pub fn smooth(&mut self, at: [f64; 2], radius: f64) -> Result<(), Error> {
        let spacing = self.ground.def.spacing;
        let reach = spacing.map(|meters| (radius / 8.0 / meters).floor().max(1.0));
        let spare = [0, 1].map(|axis| reach[axis] * spacing[axis]);
        let stroke = Stroke::new(self.ground, at, radius, spare, check())?;
        let means = stroke.means(reach.map(|samples| samples as usize));
        self.sculpt(stroke, |index, _| means[index])
    }

    /// Cuts a hole. The samples within the radius are cut out, and so is every quad that touches
    /// one.
    pub fn hole(&mut self, at: [f64; 2], radius: f64) -> Result<(), Error> {
        self.cut(at, radius, true)
    }

    /// Fills the holes that were cut within the radius.
    pub fn fill(&mut self, at: [f64; 2], radius: f64) -> Result<(), Error> {
        self.cut(at, radius, false)
    }

    fn cut(&mut self, at: [f64; 2], radius: f64, cut: bool) -> Result<(), Error> {
        let mut stroke = Stroke::new(self.ground, at, radius, [0.0; 2], check())?;
        stroke.apply(self.ground, |_, _, _, edit| edit.cut = cut);
        self.commit(stroke.block, &stroke.edits);
        Ok(())
    }

    /// Blends each sample toward the height that `goal` returns for its index and its current
    /// height.
    fn sculpt(
        &mut self,
        mut stroke: Stroke,
        goal: impl Fn(usize, f64) -> f64,
    ) -> Result<(), Error> {
        let (radius, mut too_far) = (stroke.radius, None);
        stroke.apply(self.ground, |index, distance, authored, edit| {
            let (old, strength) = (f64::from(edit.height(authored)), strength(distance, radius));
            let new = (old * (1.0 - strength) + goal(index, old) * strength) as f32;
            if new.abs() > limits::HEIGHT as f32 {
                too_far = Some(new);
            } else if !old.is_nan() {
                edit.set_height(stored(new), authored);
            }
        });
        if let Some(height) = too_far {
            let (mut check, most) = (check(), limits::HEIGHT);
            check.error("by", format!("it takes the ground to {height} m, past ±{most}"));
            return check.finish();
        }
        self.commit(stroke.block, &stroke.edits);
        Ok(())
    }
}
