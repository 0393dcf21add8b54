//! Compares the SIMD kernel with the slow, obvious implementation in `reference.rs`.

use glam::{DQuat, DVec3};
use sward::*;
use sward_scenes::Scene;

use crate::fixtures::*;
use crate::reference::{self, Outcome};

/// Checks every cell within each layer's radius, and counts those that grow, stay empty, and are
/// too close to call.
pub(crate) fn compare(scene: &Scene) -> [usize; 3] {
    let region = Region::Around(scene.center);
    let mut found = instances(&scene.preview(region));
    let mut counts = [0; 3];
    for layer in &scene.rules.layers {
        let all_cells = lawn(|lawn| {
            (lawn.pattern, lawn.spacing, lawn.radius) = (layer.pattern, layer.spacing, layer.radius)
        });
        for cell in placements(&all_cells, &plain(), region) {
            let place = format!("{} {:?}", layer.name, cell.cell());
            let found = found.remove(&(layer.name.clone(), cell.id));
            match reference::grow(&scene.rules, layer, &scene.ground, cell.cell()) {
                Outcome::Grows(expected) => {
                    counts[0] += 1;
                    let (mesh, found) = found.unwrap_or_else(|| panic!("{place} is missing"));
                    assert_eq!(mesh, expected.mesh, "{place}");
                    let off = (DVec3::from_array(found.position) - expected.position).abs();
                    let f32_rounding = expected.position.y.abs() * 4e-8;
                    assert!(
                        off.x < 1e-8 && off.z < 1e-8 && off.y < 2e-4 + f32_rounding,
                        "{place} is off by {off}"
                    );
                    assert!((f64::from(found.scale) - expected.scale).abs() < 1e-6, "{place}");
                    let rotation = DQuat::from_array(found.rotation.map(f64::from));
                    assert!((rotation.length() - 1.0).abs() < 1e-6, "{place}");
                    let degrees =
                        rotation.normalize().angle_between(expected.rotation).to_degrees();
                    assert!(degrees < 0.2, "{place} is turned by {degrees}°");
                }
                Outcome::Empty => {
                    counts[1] += 1;
                    assert_eq!(found, None, "{place} should be empty");
                }
                Outcome::Borderline => counts[2] += 1,
            }
        }
    }
    assert!(found.is_empty(), "instances outside the radius: {found:?}");
    counts
}

#[test]
fn random_worlds_grow_what_the_reference_does() {
    let counts = (0..80).map(|seed| compare(&Scene::random(seed)));
    let [grown, empty, borderline] =
        counts.fold([0; 3], |sum, one| [0, 1, 2].map(|i| sum[i] + one[i]));
    assert!(grown > 100_000 && empty > 100_000, "{grown} grew and {empty} did not");
    assert!(borderline < grown / 20, "{borderline} cells went unchecked");
}

#[test]
fn the_extremes_of_spacing_jitter_and_distance_grow_what_the_reference_does() {
    let far = limits::COORDINATE;
    for (spacing, center) in
        [(0.01, [far, -far]), (0.01, [-far, -far]), (10_000.0, [far, far]), (300.0, [0.0; 2])]
    {
        let mut rules = lawn(|layer| {
            (layer.spacing, layer.jitter, layer.biome) =
                (spacing, [0.0, limits::JITTER], Some([0.2, 0.9]));
        });
        (rules.biome.size, rules.biome.octaves) = (1.0, 8);
        let mut def = GroundDef::default();
        (def.spacing, def.origin) = ([0.01; 2], center.map(|at| -at));
        // Stay one radius inside the world's limit, since nothing grows beyond it.
        let center = center.map(|at| at - at.signum() * 45.0 * spacing);
        let [grown, empty, _] =
            compare(&Scene { rules, ground: Ground::flat(def, -15_999.0).unwrap(), center });
        assert!(grown + empty > 2500, "{grown} grew and {empty} did not");
    }
}

#[test]
fn an_altitude_band_holds_both_its_ends_and_nothing_past_them() {
    let count = |band: [f32; 2]| {
        let rules = lawn(|layer| {
            on_whole_meters(layer);
            layer.altitude = Some(band.map(f64::from));
        });
        placements(&rules, &plain_at(7.0, 1.0), Region::Rect([0.5, 0.5, 40.5, 40.5])).len()
    };
    let bands = [[7.0, 9.0], [5.0, 7.0], [7f32.next_up(), 9.0], [5.0, 7f32.next_down()]];
    assert_eq!(bands.map(count), [1600, 1600, 0, 0]);
}

#[test]
fn the_very_peak_and_the_very_trough_of_a_biome_grow() {
    let (mut rules, region) = (lawn(on_whole_meters), Region::Rect([0.5, 0.5, 200.5, 200.5]));
    rules.biome.size = 64.0;
    let values = placements(&rules, &plain(), region)
        .into_iter()
        .map(|cell| f64::from(rules.biome_at([cell.position[0], cell.position[2]]).unwrap()));
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    for band in [[0.0, values[0]], [values[values.len() - 1], 1.0]] {
        rules.layers[0].biome = Some(band);
        let within = values.iter().filter(|value| (band[0]..=band[1]).contains(value));
        assert_eq!(placements(&rules, &plain(), region).len(), within.count());
    }
}
