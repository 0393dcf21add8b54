//! Tints color instances, and change nothing else.

use sward::*;

use crate::fixtures::*;

const GRAYS: [[u8; 3]; 2] = [[0; 3], [255; 3]];

fn tinted(colors: &[[u8; 3]], by: TintBy) -> World {
    let mut rules = lawn(|layer| layer.tint = Some(Tint::new(colors, by)));
    rules.masks.push(Mask::from_values("dry", 2, &[0.0, 1.0, 0.0, 1.0]).unwrap());
    settled(rules, Workers::Inline).0
}

fn tinter(colors: &[[u8; 3]], by: TintBy) -> Tinter {
    tinted(colors, by).tinter("lawn").unwrap()
}

/// Checks that each fifth of the gradient has about a fifth of the grays.
fn assert_even(grays: &[u8], tolerance: f64) {
    for fifth in 0..5 {
        let count = grays.iter().filter(|&&gray| usize::from(gray) * 5 / 256 == fifth).count();
        let share = count as f64 / grays.len() as f64;
        assert!((share - 0.2).abs() < tolerance, "fifth {fifth} has {share}");
    }
}

#[test]
fn colors_are_evenly_spaced_blended_in_srgb_and_held_past_the_ends() {
    let colors = [[200, 0, 0], [0, 100, 0], [0, 0, 50]];
    let tinter = tinter(&colors, TintBy::Altitude([100.0, 140.0]));
    let at = |y| tinter.color([3.0, y, -8.0], 0.5);
    assert_eq!([100.0, 120.0, 140.0].map(at), colors);
    assert_eq!([105.0, 130.0].map(at), [[150, 25, 0], [0, 50, 25]]);
    assert_eq!([-1e30, f64::INFINITY].map(at), [colors[0], colors[2]]);
}

#[test]
fn a_mask_is_read_between_its_texels_and_with_its_paint() {
    let mut world = tinted(&[[0; 3], [200; 3]], TintBy::Mask("dry".to_owned()));
    let before = world.tinter("lawn").unwrap();
    assert_eq!([0.0, 0.25, 1.0, 9.0].map(|x| before.color([x, 0.0, 0.5], 0.0)[0]), [0, 50, 200, 0]);
    world.paint("dry", [9.0, 0.0], 4.0, 0.5).unwrap();
    let preview = world.preview(&world.rules(), Region::Around([0.0; 2])).unwrap();
    let all = [&before, &world.tinter("lawn").unwrap(), preview.layers()[0].tinter().unwrap()];
    assert_eq!(all.map(|tinter| tinter.color([9.0, 0.0, 0.5], 0.0)[0]), [0, 100, 100]);
}

#[test]
fn random_colors_cover_the_gradient_evenly_within_each_variant_and_shade() {
    let world = tinted(&GRAYS, TintBy::Random);
    let (tinter, all) = (world.tinter("lawn").unwrap(), resident(&world));
    let grays = |is_wanted: fn(f32) -> bool| {
        let wanted = all.values().filter(|(_, one)| is_wanted(one.variation));
        Vec::from_iter(wanted.map(|(_, one)| tinter.color(one.position, one.variation)[0]))
    };
    assert_even(&grays(|variation| ((256.0 * variation) as u32).is_multiple_of(2)), 0.04);
    assert_even(&grays(|variation| variation < 0.5), 0.04);
}

#[test]
fn noise_is_smooth_even_and_has_patches_of_its_size_anywhere_in_the_world() {
    let tinter = tinter(&GRAYS, TintBy::Noise(20.0));
    for (start, way) in
        [([-9e3, 0.0], [1.0, 0.0]), ([9e6, -9e6], [0.0, 1.0]), ([5.0; 2], [0.6, 0.8])]
    {
        let at = |meters: f64| [start[0] + way[0] * meters, 0.0, start[1] + way[1] * meters];
        let grays = Vec::from_iter(
            (0..100_000).map(|step| tinter.color(at(0.25 * f64::from(step)), 0.0)[0]),
        );
        assert!(grays.windows(2).all(|pair| pair[0].abs_diff(pair[1]) < 24));
        assert_even(&grays, 0.05);
        let patches = grays.chunk_by(|a, b| (*a < 128) == (*b < 128)).count();
        let meters = 25_000.0 / patches as f64;
        assert!((16.0..25.0).contains(&meters), "a patch is {meters} m across");
    }
}

#[test]
fn colors_never_change_between_cpus_or_releases() {
    let colors = [[13, 200, 77], [255, 3, 140], [90, 90, 250]];
    let kinds = [TintBy::Random, TintBy::Noise(7.5), TintBy::Altitude([-3.0, 999.0])];
    let sums = kinds.map(|by| {
        let tinter = tinter(&colors, by);
        let color = |i: i32| {
            tinter.color([0.37, 1.0, -911.3].map(|by| by * f64::from(i)), i as f32 / 1000.0)
        };
        (0..1000)
            .flat_map(color)
            .fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
    });
    assert_eq!(sums, [70_186_671, 1_528_039_537, 2_424_095_014]);
}

#[test]
fn a_tint_moves_no_plant_changes_no_digest_and_regrows_nothing() {
    let mut world = tinted(&GRAYS, TintBy::Random);
    let facts = |world: &World| {
        let digest = world.rules().inputs_digest(world.ground()).unwrap();
        (resident(world), digest, world.stats().chunks_grown)
    };
    let before = facts(&world);
    for by in [None, Some(TintBy::Noise(5.0)), Some(TintBy::Mask("dry".to_owned()))] {
        let mut layer = world.layer("lawn").unwrap().clone();
        layer.tint = by.map(|by| Tint::new(GRAYS, by));
        world.set_layer(layer).unwrap();
        world.paint("dry", [0.0; 2], 9.0, 0.3).unwrap();
        world.settle();
        assert!(facts(&world) == before);
    }
}

#[test]
fn a_position_that_is_not_a_number_does_not_panic() {
    let kinds = [TintBy::Random, TintBy::Noise(1.0), TintBy::Mask("dry".to_owned())];
    for tinter in kinds.map(|by| tinter(&[[9; 3]], by)) {
        for bad in [f64::MAX, f64::NEG_INFINITY, f64::NAN] {
            assert_eq!(tinter.color([bad; 3], bad as f32), [9; 3]);
            assert_eq!(tinter.shader_block([bad; 3]).bytes().len(), 112);
        }
    }
}
