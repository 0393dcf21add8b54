//! The exact Euclidean distance from each sample of a tile to the nearest *seed*, in time that does not
//! depend on how far that is (Meijster, Roerdink and Hesselink, 2000).

use super::spec::{FieldLayout, MOST};
use super::steps::pause;
use crate::math::Block;

/// Squared distances are integers, in units of the field's unit squared over this.
const FINE: f64 = 256.0;

/// Returns the distances of a tile's samples, row by row and in the field's units, up to [`MOST`].
/// `seeds` has `block`, which is the tile with its margin, row by row.
pub(super) async fn to_seeds(
    seeds: &[bool],
    layout: &FieldLayout,
    block: Block,
    spacing: [f64; 2],
) -> Vec<i16> {
    let ([columns, rows], margin, width) =
        (layout.size_within(block), layout.margin, block.size[0]);
    let gaps = gaps_in_columns(seeds, width, margin[1], rows).await;
    let weights = spacing.map(|meters| meters / layout.unit()).map(|by| (by * by * FINE) as i64);
    let (mut distances, mut envelope) = (Vec::with_capacity(columns * rows), Vec::new());
    for row in gaps.chunks(width) {
        lower_envelope(row, margin[1] as u16, weights, &mut envelope);
        let mut parabolas = &envelope[..];
        distances.extend((margin[0] as i64..).take(columns).map(|column| {
            while parabolas.get(1).is_some_and(|next| next.from <= column) {
                parabolas = &parabolas[1..];
            }
            let square = parabolas.first().map(|lowest| lowest.at(column, weights[0]) as f32);
            square.map_or(MOST, |square| ((square * (1.0 / FINE as f32)).sqrt() + 0.5) as i16)
        }));
        pause().await;
    }
    distances
}

/// For each sample in the tile's own rows, returns how many rows away the nearest seed in its column is.
async fn gaps_in_columns(seeds: &[bool], width: usize, margin: usize, rows: usize) -> Vec<u16> {
    let (mut gaps, height) = (vec![0; rows * width], rows + 2 * margin);
    for is_second_sweep in [false, true] {
        let mut since = vec![u16::MAX; width];
        for step in 0..margin + rows {
            let row = if is_second_sweep { height - 1 - step } else { step };
            for (since, &is_seed) in since.iter_mut().zip(&seeds[row * width..][..width]) {
                *since = if is_seed { 0 } else { since.saturating_add(1) };
            }
            if step >= margin {
                for (gap, &since) in gaps[(row - margin) * width..][..width].iter_mut().zip(&since)
                {
                    *gap = if is_second_sweep { since.min(*gap) } else { since };
                }
            }
            if step % 16 == 0 {
                pause().await;
            }
        }
    }
    gaps
}

/// The squared distance from the samples of a row to the nearest seed of one column.
#[derive(Clone, Copy)]
struct Parabola {
    column: i64,
    least: i64,
    /// The first column at which it is lower than the parabolas before it.
    from: i64,
}

impl Parabola {
    fn at(&self, column: i64, weight: i64) -> i64 {
        (column - self.column).pow(2) * weight + self.least
    }
}

/// Lists the parabolas that are the lowest somewhere in a row, from left to right.
fn lower_envelope(gaps: &[u16], most_gap: u16, weights: [i64; 2], envelope: &mut Vec<Parabola>) {
    envelope.clear();
    for (column, &gap) in (0..).zip(gaps).filter(|(_, gap)| **gap <= most_gap) {
        let mut new = Parabola { column, least: i64::from(gap).pow(2) * weights[1], from: 0 };
        let is_beaten =
            |old: &mut Parabola| old.at(old.from, weights[0]) > new.at(old.from, weights[0]);
        while envelope.pop_if(is_beaten).is_some() {}
        if let Some(old) = envelope.last() {
            let lead = new.at(0, weights[0]) - old.at(0, weights[0]);
            new.from = lead / (2 * weights[0] * (column - old.column)) + 1;
        }
        if new.from < gaps.len() as i64 {
            envelope.push(new);
        }
    }
}
