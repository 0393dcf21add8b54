//! What stands in the world is a pure function of the rules, the seed and the ground.

use sward::*;
use sward_scenes::{Random, Scene};

use crate::fixtures::*;

/// Checks that a world has all that `rules` grow in a region, bit for bit.
pub(crate) fn assert_holds(world: &World, rules: &Rules, region: Region) {
    world.check_invariants(&mut ());
    let resident = resident(world);
    for (key, expected) in instances(&world.preview(rules, region).unwrap()) {
        assert_eq!(resident.get(&key), Some(&expected), "{key:?}");
    }
}

#[test]
fn every_instruction_set_gives_the_scalar_paths_bytes_and_bounds() {
    for scene in (1000..1060).map(Scene::random) {
        let batches = |simd| {
            let mut all = Vec::new();
            let preview = scene.preview(scene.region()).with_simd(simd);
            preview.for_each_batch(|b| {
                all.push((b.bytes().to_vec(), b.bounds().map(|c| c.map(f32::to_bits))))
            });
            all
        };
        let expected = batches(Simd::scalar());
        for simd in Simd::available() {
            assert!(batches(simd) == expected, "{simd:?}");
        }
    }
}

#[test]
fn the_tiles_of_a_region_add_up_to_the_whole() {
    for seed in 0..30 {
        let (scene, random) = (Scene::random(seed), &mut Random(seed));
        let cuts = scene.center.map(|at| {
            [
                at - 80.0,
                at + random.between(-79.0, 0.0),
                at,
                at + random.between(1.0, 79.0),
                at + 80.0,
            ]
        });
        let (mut tiled, mut digest) = (Instances::new(), Digest::default());
        for (x, z) in cuts[0].windows(2).flat_map(|x| cuts[1].windows(2).map(move |z| (x, z))) {
            let tile = scene.preview(Region::Rect([x[0], z[0], x[1], z[1]]));
            tile.for_each_batch(|batch| add_batch(&mut tiled, &batch));
            digest.merge(tile.digest());
        }
        let whole = scene.preview(scene.region());
        assert!(tiled == instances(&whole));
        assert_eq!(digest, whole.digest());
    }
}

#[test]
fn the_order_of_layers_meshes_and_zones_changes_nothing() {
    for mut scene in (0..30).map(Scene::random) {
        let state = |scene: &Scene| {
            (instances(&scene.preview(scene.region())), scene.rules.inputs_digest(&scene.ground))
        };
        let before = state(&scene);
        scene.rules.layers.rotate_left(1);
        scene.rules.meshes.reverse();
        scene.rules.zones.reverse();
        assert!(state(&scene) == before);
    }
}

#[test]
fn thinning_only_takes_away_and_leaves_other_layers_alone() {
    let mut taken = 0;
    for mut scene in (0..20).map(Scene::random) {
        let before = instances(&scene.preview(scene.region()));
        scene.rules.layers[0].density *= 0.5;
        scene.rules.layers[1].enabled = false;
        let after = instances(&scene.preview(scene.region()));
        assert!(
            after
                .iter()
                .all(|(key, instance)| key.0 != "second" && before.get(key) == Some(instance))
        );
        assert!(before.keys().all(|key| key.0 != "third" || after.contains_key(key)));
        taken += before.keys().filter(|key| key.0 == "first" && !after.contains_key(key)).count();
    }
    assert!(taken > 1000);
}

#[test]
fn a_key_keeps_a_renamed_layers_plants_and_the_digest_sees_all_else() {
    let digest = |change: fn(&mut Layer)| {
        Preview::new(&lawn(change), &plain(), Region::Around([0.0; 2])).unwrap().digest()
    };
    assert_eq!(
        digest(|_| {}),
        digest(|layer| (layer.name, layer.key) = ("green".into(), Some("lawn".into())))
    );
    let changes: [fn(&mut Layer); 5] = [
        |layer| layer.name = "green".into(),
        |layer| layer.rotate = false,
        |layer| layer.scale[1] = 2.001,
        |layer| layer.spacing = 1.5001,
        |layer| layer.density = 0.999,
    ];
    assert!(changes.into_iter().all(|change| digest(change) != digest(|_| {})));
}

#[test]
fn a_pivot_that_is_rounded_onto_the_grounds_edge_grows_in_every_kind_of_region() {
    let mut def = GroundDef::default();
    (def.spacing, def.origin) = ([30.0; 2], [1e-5, -1e-5]);
    let (rules, ground) = (lawn(on_whole_meters), Ground::from_heights(def, 2, &[0.0; 4]).unwrap());
    let count = |region| placements(&rules, &ground, region).len();
    assert_eq!(count(Region::Around([15.0; 2])), 31 * 31);
    assert_eq!(count(Region::Rect([-9.0, -9.0, 99.0, 99.0])), 31 * 31);
    assert_eq!(count(Region::Rect([-9.0, -9.0, 5e-6, 99.0])), 31);
}
