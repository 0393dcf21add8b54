//! Saves and deltas. The random-play test in `mod.rs` shows that servers and clients agree.

use sward_scenes::{Game, Random};

use super::*;

fn played() -> (Game, Vec<u8>) {
    let mut game = Game::new(3, 3, Simd::best(), Workers::Inline);
    game.round(60);
    let save = game.peers[0].world.save();
    (game, save)
}

fn digest(world: &World) -> Digest {
    let [x0, z0, x1, z1] = world.ground().extent().unwrap();
    world.digest(Region::Rect([x0, z0, x1, z1])).unwrap()
}

#[test]
fn a_version_1_save_opens_whole_and_grows_the_same_plants() {
    let mut world = Game::new(3, 3, Simd::best(), Workers::Inline).fresh_peer().world;
    assert_eq!(world.load(include_bytes!("save-1.bin")), Ok(Vec::new()));
    assert!(
        world.zones().count() > 0
            && world.placed_named("garden").is_some()
            && world.wind().unwrap().seconds() == 15.0
    );
    assert_eq!((digest(&world).to_bits(), world.keep_outs().count()), (0x6ab2_d128_d1a4_ba71, 7));
}

#[test]
fn every_truncation_and_any_flipped_bit_is_refused_with_the_world_as_it_was() {
    let (game, save) = played();
    let mut world = game.fresh_peer().world;
    let before = world.save();
    for length in 0..save.len() {
        let mut damaged = save.clone();
        damaged[length] ^= 1 << (length % 8);
        assert!(
            world.load(&save[..length]).is_err()
                && world.load(&damaged).is_err()
                && world.apply_delta(&damaged).is_err()
        );
    }
    assert_eq!(
        world.load(b"SwSv\x07").unwrap_err().to_string(),
        "the save is refused: it is of version 7, but this Sward reads none after 3"
    );
    assert!(world.save() == before);
}

#[test]
fn a_forged_save_with_a_right_hash_is_refused_or_harmless() {
    let hash = |bytes: &[u8]| {
        bytes.iter().fold(Random(bytes.len() as u64).bits(), |hash, &byte| {
            Random(hash ^ u64::from(byte)).bits()
        })
    };
    let ((game, save), random, mut accepted) = (played(), &mut Random(1), 0);
    let mut world = game.fresh_peer().world;
    for _ in 0..1500 {
        let mut forged = save[..save.len() - 8].to_vec();
        // Most of its bytes are heights, which come first.
        let at = forged.len() - 1 - random.below(forged.len() - 5).min(random.below(forged.len()));
        forged[at] = random.pick(&[0, 1, 0x43, 0x7f, 0x80, 0xff]);
        forged.extend(hash(&forged).to_le_bytes());
        let before = world.save();
        match world.load(&forged) {
            Ok(_) => accepted += 1,
            Err(_) => assert!(world.save() == before),
        }
        world.tick(1.0);
    }
    assert!((500..1450).contains(&accepted), "{accepted}");
    world.load(&save).unwrap();
    assert_eq!(digest(&world), digest(&game.peers[0].world));
}

#[test]
fn ten_thousand_felled_trees_take_under_100_kb_however_far_apart() {
    for reach in [300.0, 8000.0, 1e6] {
        let (mut world, random) = (running(&rules_of([layer("a", 5.0)]), &flat()), &mut Random(2));
        for [q, r] in (0..10_000).map(|_| random.near([0.0; 2], reach / 5.0)) {
            world
                .remove("a", u64::from(q as i32 as u32) << 32 | u64::from(r as i32 as u32))
                .unwrap();
        }
        assert!(world.save().len() < 100_000, "{}", world.save().len());
    }
}

#[test]
fn a_changed_world_says_what_no_longer_matches_and_keeps_the_rest() {
    let start = |rules: &Rules, height: f64, spacing: f64| {
        let mut def = GroundDef::default();
        def.spacing = [spacing; 2];
        running(rules, &Ground::flat(def, height).unwrap())
    };
    let mut rules = rules_of([layer("stays", 2.0), layer("respaced", 2.0), layer("goes", 2.0)]);
    rules.masks.push(Mask::blank("wet", 1.0));
    rules.meshes.push(Mesh::from_size("rose", [1.0; 3]));
    let mut world = start(&rules, 0.0, 1.0);
    world
        .remove_in(&Area::Circle([9.0; 2], 6.0), &Layers::All)
        .and(world.paint("wet", [0.0; 2], 4.0, 0.5))
        .unwrap();
    world.add_placed(Placed::new("bed", "rose", vec![Transform::new(0, [0.0; 3])])).unwrap();
    world.ground_mut().raise([9.0; 2], 4.0, 2.0).unwrap();

    let mut changed = rules_of([layer("stays", 2.0), layer("respaced", 2.5)]);
    changed.layers[0].density = 0.9;
    let mut later = start(&changed, 0.5, 1.0);
    let mut said: Vec<_> =
        later.load(&world.save()).unwrap().into_iter().map(|warning| warning.message).collect();
    said.sort();
    assert_eq!(
        said,
        [
            "layer \"goes\" is gone, so its removals are kept but remove nothing",
            "layer \"respaced\" has another seed, pattern or spacing, so its removals are kept but remove nothing",
            "mask \"wet\" is gone, so its paint is kept but does not show",
            "the authored ground has changed under 1 edited tiles, the first at column 0, row 0; the edits keep their heights",
            "the layers or the seed have changed since the save, so other plants may grow",
            "the planted group \"bed\" is kept, but does not show: placed group \"bed\": no mesh is named \"rose\"",
        ]
    );
    let count = |world: &World, name| {
        plants_of(&world.preview(&world.rules(), square([9.0; 2], 4.0)).unwrap(), name).len()
    };
    assert!(
        count(&later, "stays") == 0
            && count(&later, "respaced") > 0
            && later.ground().sample([9.0; 2]).unwrap().height == 2.0
    );

    // What was kept shows again under the old rules.
    let mut again = start(&rules, 0.0, 2.0);
    assert!(again.load(&later.save()).unwrap()[1].message.contains("1 edited tiles are resampled"));
    assert!(again.placed_named("bed").is_some());
    assert!(count(&again, "goes") == 0 && again.mask_at("wet", [0.0; 2]) == Ok(0.5));
}

#[test]
fn deltas_are_small_and_a_gap_a_repeat_or_another_run_is_noticed() {
    let (rules, mut def) = (rules_of([layer("a", 2.0)]), inline());
    def.makes_deltas = true;
    let [mut server, mut rival] =
        [(); 2].map(|()| World::new(rules.clone(), flat(), def.clone()).unwrap());
    let mut client = running(&rules, &flat());
    let fell = |world: &mut World, id| {
        world.remove("a", id).and_then(|()| world.take_delta()).unwrap().unwrap()
    };
    assert!(server.take_delta() == Ok(None) && client.take_delta().is_err());
    let ([first, second, third], [_, other]) =
        ([1, 2, 3].map(|id| fell(&mut server, id)), [8, 9].map(|id| fell(&mut rival, id)));
    assert!(first.len() < 100, "{}", first.len());
    client.apply_delta(&first).unwrap();
    for (delta, found) in [(&first, 1), (&third, 3), (&other, 2)] {
        assert_eq!(client.apply_delta(delta), Err(Error::DeltaOutOfOrder { expected: 2, found }));
    }
    client.apply_delta(&second).and(client.apply_delta(&third)).unwrap();

    // A client must load what its server has loaded.
    let save = rival.save();
    server.load(&save).unwrap();
    server.ground_mut().raise([20.0; 2], 4.0, -1.0).unwrap();
    let crater = server.take_delta().unwrap().unwrap();
    assert!(client.apply_delta(&crater).is_err() && crater.len() < 400, "{}", crater.len());
    client.load(&save).and_then(|_| client.apply_delta(&crater)).unwrap();
    assert_eq!(client.digest(square([0.0; 2], 50.0)), server.digest(square([0.0; 2], 50.0)));
}

#[test]
fn a_delta_of_another_seed_or_ground_is_refused_even_if_it_is_the_first() {
    let hills = |def, peak: f32| {
        let heights = Vec::from_iter((0..81 * 81).map(|at| peak * (at % 81) as f32));
        Ground::from_heights(def, 81, &heights).unwrap()
    };
    let (rules, mut def, mut coarser) =
        (rules_of([layer("a", 2.0)]), inline(), GroundDef::default());
    let (mut reseeded, own) = (rules.clone(), hills(GroundDef::default(), 0.1));
    (def.makes_deltas, reseeded.seed, coarser.spacing) = (true, 12, [2.0; 2]);
    let mut server = World::new(rules.clone(), own.clone(), def).unwrap();
    server.remove("a", 3).unwrap();
    let delta = server.take_delta().unwrap().unwrap();
    for (rules, ground) in [
        (&reseeded, own.clone()),
        (&rules, hills(GroundDef::default(), 0.2)),
        (&rules, hills(coarser, 0.1)),
        (&rules, flat()),
    ] {
        let mut client = World::new(rules.clone(), ground, inline()).unwrap();
        let before = client.save();
        let said = client.apply_delta(&delta).unwrap_err().to_string();
        assert!(said.contains("another seed or ground") && client.save() == before, "{said}");
    }
    // A client that streams the same ground has yet to load it.
    let streamed = Ground::empty(GroundDef::default(), [81; 2]).unwrap();
    assert_eq!(World::new(rules, streamed, inline()).unwrap().apply_delta(&delta), Ok(Vec::new()));
}

#[test]
fn new_rules_keep_the_zones_and_keep_outs_that_play_added_or_removed() {
    let room = |x: f64| Zone::new(ZoneShape::Rect([x, 0.0, x + 1.0, 1.0]));
    let plot = |x: f64| KeepOut::new(Area::Circle([x, 0.0], 4.0));
    let (mut rules, mut def) = (rules_of([layer("a", 2.0)]), inline());
    (rules.zones, rules.keep_outs) = (vec![room(1.0)], vec![plot(10.0), plot(20.0)]);
    def.makes_deltas = true;
    let mut server = World::new(rules.clone(), flat(), def).unwrap();
    let ruin = server.keep_outs().find(|(_, known)| **known == plot(10.0)).unwrap().0;
    let house = server.add_keep_out(plot(30.0)).unwrap();
    let gone = server.zones().next().unwrap().0;
    server.remove_keep_out(ruin).and(server.remove_zone(gone)).unwrap();
    server.add_zone(room(2.0)).unwrap();
    let (save, grown) = (server.save(), server.digest(square([0.0; 2], 50.0)));

    let mut patched = rules.clone();
    patched.keep_outs = vec![plot(11.0)];
    for rules in [rules.clone(), server.rules(), patched, rules.clone()] {
        server.set_rules(rules).unwrap();
        assert!(server.save() == save && server.keep_outs().any(|(id, _)| id == house));
        assert_eq!(Vec::from_iter(server.zones().map(|(_, zone)| zone)), [&room(2.0)]);
    }
    assert_eq!(
        (server.keep_outs().count(), server.digest(square([0.0; 2], 50.0))),
        (2, grown.clone())
    );
    let mut client = running(&rules, &flat());
    client.apply_delta(&server.take_delta().unwrap().unwrap()).unwrap();
    assert_eq!(client.digest(square([0.0; 2], 50.0)), grown);
}

#[test]
fn zones_that_play_added_or_removed_stay_saved_through_a_change_of_rules() {
    let room = |x: f64| Zone::new(ZoneShape::Rect([x, 0.0, x + 1.0, 1.0]));
    let mut rules = rules_of([layer("a", 2.0)]);
    rules.zones = vec![room(1.0), room(2.0)];
    let [mut world, mut later] = [(); 2].map(|()| running(&rules, &flat()));
    let ids = Vec::from_iter(world.zones().map(|(id, _)| id));
    world.set_zone(ids[0], room(3.0)).and(world.add_zone(room(2.0))).unwrap();
    world.set_rules(world.rules()).unwrap();
    let second = later.zones().nth(1).unwrap().0;
    later
        .add_zone(room(9.0))
        .and(later.remove_zone(second))
        .and_then(|_| later.load(&world.save()))
        .unwrap();
    let count = |x| later.zones().filter(|(_, zone)| **zone == room(x)).count();
    assert_eq!([1.0, 2.0, 3.0, 9.0].map(count), [0, 2, 1, 0]);
}

#[test]
fn a_delta_has_the_edits_that_do_not_show_and_those_made_while_loading() {
    let (rules, mut def) = (rules_of([layer("a", 2.0)]), inline());
    def.makes_deltas = true;
    let ground = Ground::empty(GroundDef::default(), [90; 2]).unwrap();
    let [mut server, mut client] =
        [def, inline()].map(|def| World::new(rules.clone(), ground.clone(), def).unwrap());
    let steps: [fn(GroundEditor<'_>) -> Result<(), Error>; 4] = [
        |mut ground| ground.write_heights([63, 63], 2, &[1.0, 2.0, 3.0, 4.0]),
        |mut ground| {
            ground.load_heights([0; 2], 90, &[0.0; 8100]).and(ground.raise([9.0; 2], 5.0, 1.0))
        },
        |mut ground| ground.hole([30.0; 2], 9.0),
        |mut ground| ground.raise([30.0; 2], 4.0, 2.0),
    ];
    for step in steps {
        step(server.ground_mut()).unwrap();
        client.apply_delta(&server.take_delta().unwrap().unwrap()).unwrap();
        let edits = |world: &World| format!("{:?}", world.ground().edits([0; 2], [90; 2]));
        assert!(edits(&server) == edits(&client));
    }
}

#[test]
fn a_load_keeps_ids_gives_the_time_and_brings_no_benders() {
    let (mut rules, mut def) = (rules_of([layer("a", 2.0)]), inline());
    (rules.meshes[0].wind, def.wind) =
        (WindProfile::built_in("grass").map(Into::into), Some(WindDef::default()));
    let [mut world, mut later] =
        [(); 2].map(|()| World::new(rules.clone(), flat(), def.clone()).unwrap());
    let mut house = KeepOut::new(Area::Circle([0.0; 2], 4.0));
    house.name = "the mill".to_owned();
    let id = world.add_keep_out(house.clone()).unwrap();
    world.wind_mut().unwrap().set_bender(3599.0, 1, Bender::new([0.0; 3], 1.0)).unwrap();
    world.tick(3600.0);
    let pushes = |world: &World| world.wind().unwrap().frame().pushes([0.0; 3]).count();
    later.load(&world.save()).unwrap();
    assert!(later.seconds() == 3600.0 && pushes(&world) > 0 && pushes(&later) == 0);
    assert_eq!(Vec::from_iter(later.keep_outs().map(|(_, keep_out)| keep_out)), [&house]);
    world.load(&later.save()).unwrap();
    assert_eq!(world.remove_keep_out(id), Ok(house));
}

#[test]
fn a_load_tells_of_changed_layers_and_keep_outs() {
    let start = |layers: [&str; 1], radius: f64, height: f64| {
        let mut rules = rules_of(layers.map(|name| layer(name, 2.0)));
        rules.keep_outs.push(KeepOut::new(Area::Circle([0.0; 2], radius)));
        World::new(rules, Ground::flat(GroundDef::default(), height).unwrap(), inline()).unwrap()
    };
    let (mut world, mut later) = (start(["oaks"], 5.0, 0.0), start(["pines"], 5.5, 10.0));
    let id = world.keep_outs().next().unwrap().0;
    let mut house = world.remove_keep_out(id).unwrap();
    house.layers.push("oaks".to_owned());
    world.add_keep_out(house).unwrap();
    let said = later.load(&world.save()).unwrap();
    let expected = [
        "the layers or the seed have changed",
        "layer \"oaks\" is gone, but keep-outs",
        "`keep_out`: play had removed 1 that",
    ];
    assert!(
        said.len() == 3
            && said.iter().zip(expected).all(|(said, start)| said.message.starts_with(start)),
        "{said:#?}"
    );
}
