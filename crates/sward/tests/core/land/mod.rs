//! Water, and the rules that read the land.

mod fields;
mod keys;
mod play;
mod rivers;
mod running;
mod water;

use std::collections::BTreeSet;

use sward::*;

use crate::fixtures::*;

/// A ground from -`half` to `half` meters along both axes, with heights from a function of X and Z.
fn terrain(half: f64, spacing: [f64; 2], height: impl Fn(f64, f64) -> f64) -> Ground {
    let mut def = GroundDef::default();
    (def.spacing, def.origin, def.surface) = (spacing, [-half; 2], Surface::Bilinear);
    let [columns, rows] = spacing.map(|meters| (2.0 * half / meters) as u32 + 1);
    let at = |index: u32, axis: usize| f64::from(index) * spacing[axis] - half;
    let heights =
        (0..columns * rows).map(|i| height(at(i % columns, 0), at(i / columns, 1)) as f32);
    Ground::from_heights(def, columns, &Vec::from_iter(heights)).unwrap()
}

fn square(half: f64) -> Region {
    Region::Rect([-half, -half, half, half])
}

fn hills(x: f64, z: f64) -> f64 {
    9.0 * (x / 31.0).sin() * (z / 23.0).cos() + 3.0 * ((x + 2.0 * z) / 17.0).sin()
}

/// Checks the cells of a layer that has one mesh. `verdict` says whether a cell must grow at an X and Z, or
/// is `None` where either is right. Both verdicts must be given for some cells.
#[track_caller]
fn check_cells(
    rules: &Rules,
    ground: &Ground,
    region: Region,
    mut verdict: impl FnMut(f64, f64) -> Option<bool>,
) {
    let Layer { spacing, pattern, jitter, .. } = rules.layers[0];
    let plain =
        lawn(|layer| (layer.spacing, layer.pattern, layer.jitter) = (spacing, pattern, jitter));
    let grown = BTreeSet::from_iter(placements(rules, ground, region).iter().map(|one| one.id));
    let mut counts = [0; 2];
    for Placement { id, position: [x, _, z], .. } in placements(&plain, ground, region) {
        if let Some(grows) = verdict(x, z) {
            assert_eq!(grown.contains(&id), grows, "at {x:.2},{z:.2}");
            counts[usize::from(grows)] += 1;
        }
    }
    assert!(counts[0] >= 5 && counts[1] >= 5, "{counts:?}");
}

/// Whether a value is in a range, unless it is within `tolerance` of an end.
fn clearly_in(value: f64, [low, high]: [f64; 2], tolerance: f64) -> Option<bool> {
    let inside_by = (value - low).min(high - value);
    (inside_by.abs() > tolerance).then_some(inside_by > 0.0)
}

fn with_water(mut rules: Rules, waters: impl IntoIterator<Item = Water>) -> Rules {
    rules.waters.extend(waters);
    rules
}
