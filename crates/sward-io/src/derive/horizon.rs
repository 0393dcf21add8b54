//! How high the horizon is in one direction, from every sample, in linear time.
//!
//! Parallel lines cross the ground, one for each column. Each keeps the upper convex hull of the
//! ground that it has passed, and the horizon is the tangent to that hull (Dozier, 1981).

use super::grid::Grid;

/// The lines' sideways shift is counted in this many parts of a column.
const PARTS: i64 = 1 << 20;

/// The points of a line that can still be a horizon, as their step and their height.
#[derive(Clone, Default)]
struct Hull(Vec<[f32; 2]>);

impl Hull {
    /// Adds the next point, and returns how far its horizon rises in each step, or 0 if it falls.
    #[inline]
    fn add(&mut self, point @ [step, height]: [f32; 2]) -> f32 {
        let mut rise = 0.0;
        while let Some(&[near_step, near]) = self.0.last() {
            let is_hidden = near <= height
                || matches!(self.0[..], [.., [far_step, far], _]
                    if (far - height) * (step - near_step) >= (near - height) * (step - far_step));
            if !is_hidden {
                rise = (near - height) / (step - near_step);
                break;
            }
            self.0.pop();
        }
        self.0.push(point);
        rise
    }
}

/// Calls `visit` with each row's number, and with how far each of its samples' horizons rises in a
/// meter. `toward` is a unit vector that crosses no more columns than rows. Holes cast no shadow.
pub(super) fn sweep(grid: &Grid, toward: [f64; 2], mut visit: impl FnMut(usize, &[f32])) {
    let Grid { columns, rows, spacing, .. } = *grid;
    let meters_per_step = spacing[1] / toward[1].abs();
    let drift = (-toward[0] * meters_per_step / spacing[0] * PARTS as f64).round() as i64;
    let (drift, steps_per_meter) = (drift.clamp(-PARTS, PARTS), (1.0 / meters_per_step) as f32);
    let mut hulls = vec![Hull::default(); columns + 2 * rows];
    let mut rises = vec![0.0; columns];
    for step in 0..rows {
        let row = if toward[1] > 0.0 { rows - 1 - step } else { step };
        let (heights, shift) = (grid.row(row), step as i64 * drift);
        let share = shift.rem_euclid(PARTS) as f32 / PARTS as f32;
        let lines = &mut hulls[(rows as i64 - shift.div_euclid(PARTS)) as usize..];

        // Each sample lies between its own line, which is `share` to its right, and the one before.
        let mut left = None;
        for (column, (hull, rise)) in lines.iter_mut().zip(&mut rises).enumerate() {
            let own = heights[column];
            let height = match heights.get(column + 1) {
                _ if share == 0.0 => own,
                Some(next) => own + (next - own) * share,
                None => f32::NAN,
            };
            let right = (!height.is_nan()).then(|| hull.add([step as f32, height]));
            *rise = steps_per_meter
                * match (left, right) {
                    (Some(left), Some(right)) => right + (left - right) * share,
                    _ => left.or(right).unwrap_or(0.0),
                };
            left = right;
        }
        visit(row, &rises);
    }
}
