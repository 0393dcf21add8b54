//! Snapshots, from which another thread makes a save.

use sward_scenes::{Game, Random};

use super::*;

#[test]
fn a_snapshot_gives_the_save_of_its_moment_on_any_thread_whatever_is_played_afterward() {
    for seed in 0..3 {
        let (mut game, mut taken) = (Game::new(seed, 1, Simd::best(), Workers::Inline), Vec::new());
        for _ in 0..4 {
            game.round(20);
            taken.push((game.peers[0].world.snapshot(), game.peers[0].world.save()));
        }
        game.load(&taken[0].1);
        drop(game);
        assert!(taken.windows(2).all(|pair| pair[0].1 != pair[1].1));
        std::thread::scope(|scope| {
            for (snapshot, save) in &taken {
                scope.spawn(move || assert!(snapshot.to_bytes() == *save));
            }
        });
    }
}

/// One step of each kind of play that can pile up.
fn play(world: &mut World, id: u64, random: &mut Random) {
    let at = random.near([0.0; 2], 20_000.0);
    world.ground_mut().raise(at, 2.0, -1.0).unwrap();
    world.remove("a", random.bits() & 0xffff_0000_ffff).unwrap();
    world.remove("grove", id).unwrap();
    let grove = world.placed_named("grove").unwrap();
    world.plant(grove, &[Transform::new(id + (1 << 30), [at[0], -1.0, at[1]])]).unwrap();
    world.paint("wet", at, 2.0, 0.5).unwrap();
    world.add_keep_out(KeepOut::new(Area::Circle(at, 2.0))).unwrap();
    world.add_zone(Zone::new(ZoneShape::Rect([at[0], at[1], at[0] + 1.0, at[1] + 1.0]))).unwrap();
}

#[test]
fn a_snapshot_and_the_play_after_it_copy_little_however_much_has_been_played() {
    let mut rules = rules_of([layer("a", 2.0)]);
    rules.masks.push(Mask::blank("wet", 1.0));
    let (mut world, random) = (World::new(rules, flat(), inline()).unwrap(), &mut Random(1));
    let trees = (0..6000).map(|id| Transform::new(id, [id as f64, 0.0, 0.0]));
    world.add_placed(Placed::new("grove", "m", trees.collect())).unwrap();
    (0..5000).for_each(|id| play(&mut world, id, random));
    assert!(world.save().len() > 1_000_000);

    let mut snapshot = None;
    let taking = allocation_counter::measure(|| snapshot = Some(world.snapshot()));
    let playing = allocation_counter::measure(|| play(&mut world, 5000, random));
    assert!(taking.bytes_total < 5000 && playing.bytes_total < 80_000, "{taking:?} {playing:?}");
}

#[test]
fn a_load_reports_to_cursors_only_the_ground_that_it_changes() {
    let mut world = World::new(rules_of([]), flat(), inline()).unwrap();
    for x in [30.0, 130.0] {
        world.ground_mut().raise([x, 30.0], 2.0, -1.0).unwrap();
    }
    let save = world.save();
    for x in [150.0, 230.0] {
        world.ground_mut().raise([x, 30.0], 2.0, -1.0).unwrap();
    }
    let mut cursor = world.ground().cursor();
    world.load(&save).unwrap();
    let changes = cursor.read().unwrap().tiles;
    let changed = Vec::from_iter(changes.iter().map(|change| (change.first, change.size)));
    assert_eq!(changed, [([149, 29], [3, 3]), ([229, 29], [3, 3])]);
}
