//! The recorded digests of what generator 1 grows. If one changes, users' worlds have changed.

use sward::*;

use crate::{Game, Outcome, Play, Random, Scene, SurfacePlay, Weather, uploads};

type Measure = fn(Simd) -> u64;

const GOLDEN: &[(&str, Measure, u64)] = &[
    ("regions", regions, 0x5704_b8b0_61cc_bcff),
    ("expanded instances", expanded_instances, 0x26a9_07e2_258a_9258),
    ("streamed batches", streamed_batches, 0xb421_d522_a708_2b4d),
    ("ground and biome", ground_and_biome, 0x40fa_89a3_de5b_c13d),
    ("inputs", inputs, 0x16e8_17f4_25ee_69af),
    ("brushes", brushes, 0x066e_0841_96c9_c004),
    ("layers on edited ground", layers_on_edited_ground, 0xa085_3418_85ea_f56a),
    ("play on edited ground", play, 0xf62c_ae08_b125_f38d),
    ("shaped layers", shaped_layers, 0x17c8_17c6_3f52_3f45),
    (
        "a shared game",
        |simd| fold(shared_games(simd).map(|end| end.standing)),
        0xf2df_2526_d427_db24,
    ),
    (
        "its saves, in format 3",
        |simd| fold(shared_games(simd).map(|end| end.save)),
        0x8f0e_fa85_2025_ff2b,
    ),
    ("layers that read the land", land_layers, 0xc683_eacd_830d_4939),
    ("play on the land", land_play, 0x5260_4f7c_51f7_73a3),
    ("rows and their neighbors", rows, 0xb0ec_238e_a216_2c4c),
    ("play on surfaces", surfaces, 0x33c3_29ac_408b_04fa),
    ("wind", wind, 0x21a4_52f9_6ad9_4f3e),
    #[cfg(feature = "files")]
    ("worlds from files", |simd| fold(crate::files::digests(simd)), 0xd457_fb57_b0ae_f630),
    #[cfg(feature = "files")]
    (
        "derived masks",
        |_| fold(crate::files::derived_masks().map(u64::from)),
        0x19ee_f30e_291f_7331,
    ),
];

/// Returns a line for each digest that is wrong on one of this CPU's instruction sets.
pub fn mismatches() -> Vec<String> {
    let on = |simd: Simd| {
        GOLDEN.iter().filter_map(move |&(name, measure, expected)| {
            let found = measure(simd);
            (found != expected)
                .then(|| format!("{name} on {simd:?}: {found:#018x}, not {expected:#018x}"))
        })
    };
    Simd::available().into_iter().flat_map(on).collect()
}

fn fold(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |state, word| Random(state ^ word).bits())
}

fn bits(floats: &[f32]) -> u64 {
    fold(floats.iter().map(|float| float.to_bits().into()))
}

fn surfaces(simd: Simd) -> u64 {
    fold((900..906).map(|seed| {
        let mut def = WorldDef::default();
        (def.simd, def.workers) = (simd, Workers::Inline);
        let mut play = SurfacePlay::new(seed, seed, def);
        let (mut sum, region) = (play.round(6), Region::Rect([-45.0, -45.0, 45.0, 45.0]));
        let preview = play.world.preview(&play.world.rules(), region).unwrap().with_simd(simd);
        preview.for_each_batch(|batch| {
            for (instance, one) in batch.instances().iter().zip(batch.placements()) {
                let words = instance
                    .words()
                    .map(u64::from)
                    .into_iter()
                    .chain(one.position.map(f64::to_bits));
                sum = sum.wrapping_add(fold(words.chain([one.id, bits(&one.rotation)])));
            }
        });
        sum
    }))
}

fn regions(simd: Simd) -> u64 {
    fold((0..60).map(Scene::random).flat_map(|scene| {
        let regions = [scene.region(), Region::Around(scene.center)];
        regions.map(|region| scene.preview(region).with_simd(simd).digest().to_bits())
    }))
}

fn expanded_instances(simd: Simd) -> u64 {
    let mut sum = 0u64;
    for scene in (100..110).map(Scene::random) {
        scene.preview(scene.region()).with_simd(simd).for_each_batch(|batch| {
            for &instance in batch.instances() {
                let Placement { id, position, rotation, scale, .. } = batch.placement(instance);
                let matrix = batch.matrix(instance, [scene.center[0], 0.0, scene.center[1]]);
                let rest = [id, bits(&rotation), bits(&[scale]), bits(matrix.as_flattened())];
                sum = sum.wrapping_add(fold(position.map(f64::to_bits).into_iter().chain(rest)));
            }
        });
    }
    sum
}

fn streamed_batches(simd: Simd) -> u64 {
    fold((200..210).map(Scene::random).map(|Scene { rules, ground, center: [x, z] }| {
        let mut def = WorldDef::default();
        def.simd = simd;
        let mut world = World::new(rules, ground, def).unwrap();
        let viewer = world.add_viewer(Viewer::at([x + 5000.0, 0.0, z])).unwrap();
        world.tick(0.0);
        world.move_viewer(viewer, [x, 0.0, z]).unwrap();
        while !world.is_settled() {
            world.tick(0.0);
        }
        let batch_hashes = world.batches().map(|(_, batch)| {
            let words = batch.instances().iter().flat_map(|instance| instance.words());
            fold(words.map(u64::from).chain([bits(batch.bounds().as_flattened())]))
        });
        batch_hashes.fold(0, u64::wrapping_add)
    }))
}

fn ground_and_biome(_: Simd) -> u64 {
    fold((300..320).map(Scene::random).map(|scene| {
        let random = &mut Random(1);
        fold((0..200).flat_map(|_| {
            let point = random.near(scene.center, 80.0);
            let ground =
                scene.ground.sample(point).map_or(0, |s| bits(&s.normal) ^ bits(&[s.height]));
            [ground, bits(&[scene.rules.biome_at(point).unwrap()])]
        }))
    }))
}

fn inputs(_: Simd) -> u64 {
    fold((400..405).map(Scene::random).map(|s| s.rules.inputs_digest(&s.ground).unwrap()))
}

fn brushes(_: Simd) -> u64 {
    fold((500..506).map(|seed| {
        let (random, center) = (&mut Random(seed), [-20.5, 1e5]);
        let mut ground = random.ground(center);
        for _ in 0..8 {
            let mut stroke = || (random.near(center, 70.0), random.between(0.5, 30.0));
            let [a, b, c, d, e] = [(); 5].map(|()| stroke());
            let mut ground = ground.edit();
            ground.raise(a.0, a.1, b.1 - 15.0).unwrap();
            ground.hole(b.0, b.1 / 3.0).unwrap();
            ground.flatten(c.0, c.1, d.1).unwrap();
            ground.smooth(d.0, d.1).unwrap();
            ground.fill(e.0, e.1).unwrap();
        }
        let yaw = Transform::new(0, [0.0; 3]).with_yaw(random.between(-720.0, 720.0)).rotation;
        bits(&ground.heights([0; 2], ground.size().unwrap()).unwrap()) ^ bits(&yaw)
    }))
}

fn layers_on_edited_ground(simd: Simd) -> u64 {
    fold((700..730).map(|seed| {
        let (mut scene, random) = (Scene::random(seed), &mut Random(seed));
        scene.rules.layers.iter_mut().for_each(|layer| layer.follow = random.overrides(true));
        for _ in 0..6 {
            let [mound, hole] = [(); 2].map(|()| random.near(scene.center, 60.0));
            scene.ground.edit().raise(mound, 25.0, random.between(-9.0, 9.0)).unwrap();
            scene.ground.edit().hole(hole, 3.0).unwrap();
        }
        scene.preview(scene.region()).with_simd(simd).digest().to_bits()
    }))
}

fn play(simd: Simd) -> u64 {
    fold((600..604).map(|seed| {
        let mut def = WorldDef::default();
        def.simd = simd;
        Play::new(seed, seed, def).round(50)
    }))
}

fn shaped_layers(simd: Simd) -> u64 {
    fold((900..930).map(Scene::shaped).map(|scene| {
        let mut variations = 0u64;
        let preview = scene.preview(scene.region()).with_simd(simd);
        preview.for_each_batch(|batch| {
            let each = batch.instances().iter().map(|&instance| bits(&[batch.variation(instance)]));
            variations = each.fold(variations, u64::wrapping_add);
        });
        preview.digest().to_bits() ^ variations
    }))
}

fn shared_games(simd: Simd) -> impl Iterator<Item = Outcome> {
    (950..953).map(move |seed| Game::new(seed, seed, simd, Workers::Inline).round(40))
}

fn land_layers(simd: Simd) -> u64 {
    fold((1200..1230).map(|seed| {
        let scene = Scene::shaped(seed).with_land_rules(seed, true);
        scene.preview(scene.region()).with_simd(simd).digest().to_bits()
    }))
}

fn land_play(simd: Simd) -> u64 {
    let mut def = WorldDef::default();
    def.simd = simd;
    let mut play = Play::on(Scene::random(1300).with_land_rules(1300, false), 1300, 1300, def);
    let mut game = Game::on(
        Scene::shaped(1301).with_land_rules(1301, true),
        1301,
        1301,
        simd,
        Workers::Inline,
    );
    let Outcome { standing, save } = game.round(30);
    fold([play.round(40), standing, save])
}

fn rows(simd: Simd) -> u64 {
    let levels = (1100..1112).map(Scene::with_rows).flat_map(|scene| {
        let (Scene { rules, ground, center: [x, z] }, mut def) = (&scene, WorldDef::default());
        def.workers = Workers::Inline;
        let mut world = World::new(rules.clone(), ground.clone(), def).unwrap();
        world.add_placed(scene.village()).unwrap();
        let standing =
            world.digest(Region::Rect([x - 80.0, z - 80.0, x + 80.0, z + 80.0])).unwrap();
        let layers = scene.preview(scene.region()).with_simd(simd).digest();
        [standing.to_bits(), layers.to_bits(), rules.inputs_digest(ground).unwrap()]
    });
    let played = Game::on(Scene::with_rows(1112), 1, 1, simd, Workers::Inline).round(40);
    fold(levels.chain([played.standing, played.save]))
}

fn wind(_: Simd) -> u64 {
    fold((800..812).flat_map(|seed| {
        let (weather, mut random) = (Weather::random(seed, 60.0), Random(seed));
        let mut wind = weather.planned();
        (0..60).map(|frame| f64::from(frame) * 0.55).chain([3.6e6, 9e9, 1.0]).map(move |seconds| {
            wind.advance(seconds);
            let (mesh, instance) =
                (&weather.rules.meshes[random.below(3)], random.instance(weather.center));
            let (position, weights) = random.vertex(mesh.bounds);
            let sway = wind.frame().sway(&mesh.name, &instance).unwrap();
            let Swayed { normal, displacement, .. } =
                sway.vertex(position, random.unit(), &weights, 1.7);
            let bounds = [
                sway.bound(),
                wind.frame().bound(&mesh.name),
                wind.frame().greatest_bound(&mesh.name),
            ];
            let gameplay = [normal, displacement, bounds, wind.wind_at(instance.position).unwrap()];
            let bytes = [uploads(wind.frame()), wind.snapshot()].concat();
            fold(bytes.into_iter().map(u64::from)) ^ bits(gameplay.as_flattened())
        })
    }))
}

#[test]
fn every_instruction_set_reaches_the_golden_digests() {
    assert_eq!(mismatches(), Vec::<String>::new());
}
