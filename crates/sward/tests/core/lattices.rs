//! Where cells are, and that each is there exactly once.

use std::collections::BTreeSet;

use hexx::{Hex, HexLayout};
use sward::*;
use sward_scenes::Random;

use crate::fixtures::*;
use crate::reference::cell_center;

fn cells(placements: &[Placement]) -> BTreeSet<[i32; 2]> {
    let cells: BTreeSet<_> = placements.iter().map(Placement::cell).collect();
    assert_eq!(cells.len(), placements.len(), "a cell grew twice");
    cells
}

#[test]
fn hex_cells_and_radii_agree_with_hexx() {
    let random = &mut Random(3);
    for radius in [0, 1, 2, 15, 31, 32, 33, 70].repeat(6) {
        let spacing = random.between(0.3, 5.0);
        let rules =
            lawn(|layer| (layer.spacing, layer.radius, layer.jitter) = (spacing, radius, [0.0; 2]));
        // Its size runs from a hexagon's center to a corner.
        let layout = HexLayout::flat().with_hex_size((spacing / 3f64.sqrt()) as f32);
        let point = random.near([0.0; 2], 200.0);
        let found = placements(&rules, &plain(), Region::Around(point));

        let center = layout.world_pos_to_hex(hexx::Vec2::new(point[0] as f32, point[1] as f32));
        assert_eq!(cells(&found), center.range(radius).map(Hex::to_array).collect());
        assert_eq!(found.len() as u32, 3 * radius * (radius + 1) + 1);
        for placement in found {
            let [x, _, z] = placement.position.map(|meters| meters as f32);
            let expected = layout.hex_to_world_pos(Hex::from_array(placement.cell()));
            assert!(expected.distance(hexx::Vec2::new(x, z)) < 1e-3);
        }
    }
}

#[test]
fn a_square_radius_is_a_block_around_the_nearest_cell() {
    let rules = lawn(|layer| {
        (layer.pattern, layer.spacing, layer.radius, layer.jitter) =
            (Pattern::Square, 2.0, 40, [0.0; 2])
    });
    let found = placements(&rules, &plain(), Region::Around([-40.9, -7.1]));
    assert_eq!(cells(&found), (-60..=20).flat_map(|i| (-44..=36).map(move |j| [i, j])).collect());
    for placement in found {
        let [i, j] = placement.cell().map(f64::from);
        assert_eq!([placement.position[0], placement.position[2]], [2.0 * i, 2.0 * j]);
    }
}

#[test]
fn a_region_holds_its_lower_edges_and_not_its_higher() {
    let found =
        placements(&lawn(on_whole_meters), &plain(), Region::Rect([-33.0, -2.0, 32.0, 1.0]));
    assert_eq!(cells(&found), (-33..32).flat_map(|i| (-2..1).map(move |j| [i, j])).collect());
}

#[test]
fn there_are_no_seams_doubles_or_bare_strips_at_chunk_borders_or_across_zero() {
    for pattern in [Pattern::Hex, Pattern::Square] {
        for [x, z] in [[0.0, 0.0], [-1e6, 1e6]] {
            let rules = lawn(|layer| {
                (layer.pattern, layer.jitter, layer.radius) = (pattern, [0.0, 3.0], 90)
            });
            let inside = |p: &Placement| {
                (x - 70.0..x + 70.0).contains(&p.position[0])
                    && (z - 70.0..z + 70.0).contains(&p.position[2])
            };
            // A radius holds every cell once, as the tests above show.
            let mut expected = placements(&rules, &plain(), Region::Around([x, z]));
            expected.retain(inside);
            let region = Region::Rect([x - 70.0, z - 70.0, x + 70.0, z + 70.0]);
            let found = placements(&rules, &plain(), region);
            assert_eq!(cells(&found), cells(&expected));

            for (axis, start) in [(0, x - 70.0), (2, z - 70.0)] {
                let mut strips = [0.0f64; 70];
                found
                    .iter()
                    .for_each(|p| strips[((p.position[axis] - start) / 2.0) as usize] += 1.0);
                let mean = found.len() as f64 / 70.0;
                assert!(
                    strips.iter().all(|count| (count - mean).abs() < 4.0 * mean.sqrt()),
                    "{strips:?}"
                );
            }

            let preview = Preview::new(&rules, &plain(), region).unwrap();
            let (layer, mut grower) = (&preview.layers()[0], Grower::new());
            let counted: usize =
                (0..=layer.chunk_count()).map(|index| grower.grow(layer, index).cells()).sum();
            assert_eq!(counted, found.len());
        }
    }
}

#[test]
fn precision_is_the_same_a_thousand_kilometers_out() {
    for center in [[0.0, 0.0], [1e6, -1e6]] {
        // A ramp of 1 in 2, high up, where an `f32` is at its coarsest.
        let mut def = GroundDef::default();
        (def.origin, def.spacing) = (center.map(|at| at - 20.0), [0.25; 2]);
        let heights: Vec<_> = (0..161 * 161).map(|at| 15_000.0 + (at % 161) as f32 / 8.0).collect();
        let ground = Ground::from_heights(def, 161, &heights).unwrap();
        let rules = lawn(|layer| (layer.spacing, layer.jitter) = (0.35, [0.3, 0.3]));
        let found = placements(&rules, &ground, Region::Around(center));
        assert_eq!(found.len(), 3169);
        for placement in found {
            let ([x, y, z], cell) =
                (placement.position, cell_center(&rules.layers[0], placement.cell()));
            assert!(((x - cell.x).hypot(z - cell.y) - 0.3 * 0.35).abs() < 0.35 / 4096.0);
            let expected = 15_000.0 + (x - def.origin[0]) / 2.0 - 0.2 * f64::from(placement.scale);
            assert!((y - expected).abs() < 1e-3, "{y} is not {expected}");
        }
    }
}

#[test]
fn nothing_grows_beyond_the_limit_of_coordinates() {
    let far = limits::COORDINATE;
    let rules = lawn(|layer| {
        on_whole_meters(layer);
        layer.radius = 5;
    });
    assert_eq!(placements(&rules, &plain(), Region::Around([far, -far])).len(), 6 * 6);

    // The widest radius at the widest spacing reaches four times as far as the world goes.
    let mut def = GroundDef::default();
    (def.spacing, def.origin) = ([0.01; 2], [-far; 2]);
    let rules = lawn(|layer| {
        on_whole_meters(layer);
        (layer.spacing, layer.radius, layer.biome) = (10_000.0, limits::RADIUS, Some([0.0, 0.01]));
    });
    let found = placements(&rules, &Ground::flat(def, 0.0).unwrap(), Region::Around([far, far]));
    assert!(
        found.len() > 1000
            && found.iter().all(|p| p.position[0].abs().max(p.position[2].abs()) <= far)
    );
}
