//! Divides the range of random draws among the entries of a layer's or a row's `meshes`.

use crate::rules::MeshChoice;
use crate::scatter::SHARES;

/// For each entry, the half-open range of draws that choose it.
pub(super) fn draw_spans(choices: &[MeshChoice]) -> Vec<[i32; 2]> {
    let total: f64 = choices.iter().filter_map(|choice| choice.weight).sum();
    let mut taken = 0.0;
    let shares = choices.iter().map(|choice| match choice.weight {
        Some(weight) if total > 0.0 => {
            let before = taken;
            taken += weight;
            [before / total, taken / total]
        }
        Some(_) => [0.0; 2],
        None => choice.range.unwrap_or([0.0, 2.0]),
    });
    shares.map(|span| span.map(|end| (end.min(1.0) * f64::from(SHARES)).round() as i32)).collect()
}

/// Flattens ranges of draws, of which the first that contains a draw wins. Returns each draw at
/// which the chosen mesh changes, in rising order and starting at 0, with the mesh from there on.
pub(super) fn mesh_changes(choices: &[([i32; 2], i32)]) -> Vec<(i32, Option<i32>)> {
    let ends = choices.iter().flat_map(|(span, _)| *span).filter(|&draw| draw < SHARES);
    let mut draws = Vec::from_iter(ends.chain([0]));
    draws.sort_unstable();
    let mesh_at = |draw| {
        let choice = choices.iter().find(|([start, end], _)| (*start..*end).contains(&draw));
        (draw, choice.map(|&(_, mesh)| mesh))
    };
    let mut changes = Vec::from_iter(draws.into_iter().map(mesh_at));
    changes.dedup_by_key(|(_, mesh)| *mesh);
    changes
}

/// The first draw at or after `start` that is in none of the ranges.
pub(super) fn first_uncovered(spans: &[[i32; 2]], start: i32) -> i32 {
    let mut sorted = spans.to_vec();
    sorted.sort_unstable();
    sorted.iter().fold(start, |at, &[from, to]| if from <= at { at.max(to) } else { at })
}
