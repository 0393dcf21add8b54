//! The law, for random worlds that use water and every rule that reads the land.

use sward_scenes::{Game, Play, Random, Scene};

use super::*;

#[test]
fn every_instruction_set_and_any_cut_into_regions_give_the_same_plants() {
    let mut total = 0;
    for seed in 0..24 {
        let (scene, random) = (Scene::shaped(seed).with_land_rules(seed, true), &mut Random(seed));
        let whole = scene.preview(scene.region()).with_simd(Simd::scalar());
        for simd in Simd::available() {
            assert_eq!(
                whole.clone().with_simd(simd).digest(),
                whole.digest(),
                "{seed} on {simd:?}"
            );
        }
        let cuts = scene.center.map(|at| [at - 80.0, at + random.between(-70.0, 70.0), at + 80.0]);
        let mut tiled = Instances::new();
        for (x, z) in cuts[0].windows(2).flat_map(|x| cuts[1].windows(2).map(move |z| (x, z))) {
            scene
                .preview(Region::Rect([x[0], z[0], x[1], z[1]]))
                .for_each_batch(|batch| add_batch(&mut tiled, &batch));
        }
        assert!(tiled == instances(&whole), "{seed}");
        total += tiled.len();
    }
    assert!(total > 50_000, "{total}");
}

#[test]
fn explain_finds_a_rejection_exactly_where_nothing_grows() {
    for seed in 0..12 {
        let (Scene { rules, ground, center }, random) =
            (Scene::shaped(seed).with_land_rules(seed, true), &mut Random(seed));
        let mut world = World::new(rules, ground, WorldDef::default()).unwrap();
        world.ground_mut().raise(center, 30.0, -6.0).unwrap();
        world.add_viewer(Viewer::at([center[0], 0.0, center[1]])).unwrap();
        world.settle();
        for one in (0..25).flat_map(|_| world.explain(random.near(center, 50.0)).unwrap()) {
            assert_eq!(one.mesh.is_some(), one.rejections.is_empty(), "{seed}: {one}");
            assert!(one.rejections.iter().all(|it| it.cause != Cause::GroundPoints
                || world.mesh(&one.layer).unwrap().ground_points > 1));
        }
    }
}

#[test]
fn random_play_on_streamed_ground_ends_the_same_under_any_schedule() {
    for seed in 0..12 {
        let ends = [(seed, Workers::Inline), (seed + 100, Workers::Threads(2))].map(
            |(schedule, workers)| {
                let scene = Scene::random(seed).with_land_rules(seed, false);
                let mut play = Play::on(scene, seed, schedule, def(workers, 0));
                [play.round(30), play.round(30)]
            },
        );
        assert_eq!(ends[0], ends[1], "{seed}");
    }
}

#[test]
fn clients_get_the_servers_waters_and_paths_by_deltas_and_by_saves() {
    for seed in 0..6 {
        let ends = [(seed, Workers::Inline), (seed + 100, Workers::Threads(2))].map(
            |(schedule, workers)| {
                let scene = Scene::shaped(seed).with_land_rules(seed, true);
                let mut game = Game::on(scene, seed, schedule, Simd::best(), workers);
                [game.round(25), game.round(25)]
            },
        );
        assert_eq!(ends[0], ends[1], "{seed}");
    }
}
