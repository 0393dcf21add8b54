//! A mirror that only the draw layer feeds equals the world, after any random play.

use std::cell::RefCell;
use std::rc::Rc;

use sward::*;
use sward_scenes::{AfterTick, Game, Play, Random, Scene};

use super::DrawMirror;
use crate::fixtures::*;

/// Two mirrors of one world, each of which skips ticks at random. They count their checks.
fn two_readers(seed: u64, checks: &Rc<RefCell<usize>>) -> AfterTick {
    let (mut random, checks) = (Random(seed), checks.clone());
    let mut mirrors =
        [0, 4].map(|offset| DrawMirror::numbered(seed as usize + offset, &mut random));
    Box::new(move |world| {
        for mirror in &mut mirrors {
            *checks.borrow_mut() += usize::from(mirror.play_frame(world, &mut random));
        }
    })
}

#[test]
fn mirrors_in_each_layout_follow_edits_loading_and_planting() {
    let checks = Rc::default();
    for seed in 0..9 {
        let mut play = Play::new(seed, seed, def(Workers::Inline, 0));
        play.after_tick = Some(two_readers(seed, &checks));
        (0..3).for_each(|_| _ = play.round(25));
    }
    assert!(*checks.borrow() > 50, "{checks:?}");
}

#[test]
fn mirrors_in_each_layout_follow_felling_paint_deltas_and_loads() {
    let checks = Rc::default();
    for seed in 0..9 {
        let mut game = Game::new(seed, seed, Simd::best(), Workers::Inline);
        game.peers[seed as usize % 2].after_tick = Some(two_readers(seed, &checks));
        game.round(25);
        let save = game.peers[0].world.save();
        game.round(25);
        game.load(&save);
        game.round(10);
    }
    assert!(*checks.borrow() > 50, "{checks:?}");
}

#[test]
fn mirrors_in_each_layout_follow_rows_as_play_changes_them() {
    let checks = Rc::default();
    for seed in 0..4 {
        let mut game = Game::on(Scene::with_rows(seed), seed, seed, Simd::best(), Workers::Inline);
        game.peers[seed as usize % 2].after_tick = Some(two_readers(seed, &checks));
        (0..2).for_each(|_| _ = game.round(25));
    }
    assert!(*checks.borrow() > 15, "{checks:?}");
}

#[test]
fn a_large_group_that_changes_while_it_is_read_ends_up_right() {
    for seed in 0..9 {
        let random = &mut Random(seed);
        let mut world = World::new(lawn(|_| {}), plain(), def(Workers::Inline, 300)).unwrap();
        let mesh = world.rules().meshes[0].name.clone();
        let somewhere = |random: &mut Random, id| {
            // A tenth of them share one point, which no square can split.
            let [x, z] = if id % 10 == 0 { [3.0, 4.0] } else { random.near([0.0; 2], 200.0) };
            Transform::new(id, [x, 0.0, z]).with_yaw(random.between(0.0, 360.0))
        };
        let all = Vec::from_iter((0..12_000).map(|id| somewhere(random, id)));
        let group = world.add_placed(Placed::new("rocks", mesh, all)).unwrap();
        let mut mirror = DrawMirror::numbered(seed as usize, random);
        mirror.set.set_budget(100_000);
        for step in 0..40 {
            let at = random.near([0.0; 2], 150.0);
            match random.below(6) {
                0 => {
                    let id = random.pick(world.placed(group).unwrap().shown()).id;
                    world.remove("rocks", id).unwrap();
                }
                1 => world.plant(group, &[somewhere(random, 20_000 + step)]).unwrap(),
                2 => world.ground_mut().hole(at, 40.0).unwrap(),
                3 => world.ground_mut().fill(at, 90.0).unwrap(),
                4 => world.ground_mut().raise(at, 50.0, 2.0).unwrap(),
                _ => {
                    let mut all = world.placed(group).unwrap().shown().to_vec();
                    all.reverse();
                    all[0] = somewhere(random, all[0].id);
                    world.refresh_placed(group, all, &Anchor::UNEDITED).unwrap();
                }
            }
            (0..random.below(20)).for_each(|_| world.tick(0.0));
            mirror.look_from([at[0], 2.0, at[1]]);
            match step % 13 {
                12 => mirror.check(&world),
                _ => _ = mirror.sync(&world),
            }
        }
        world.settle();
        mirror.check(&world);
        assert!(mirror.buffers.len() > 4, "a large group is many parts");
        world.remove_placed(group).unwrap();
        mirror.check(&world);
        assert!(mirror.buffers.is_empty());
    }
}

#[test]
fn another_world_replaces_all_the_parts_of_the_first() {
    let mut mirror = DrawMirror::new(|_| {});
    for spacing in [1.0, 3.0] {
        let (mut world, _) = settled(lawn(|layer| layer.spacing = spacing), Workers::Inline);
        let (mesh, rock) = (world.rules().meshes[0].name.clone(), Transform::new(1, [spacing; 3]));
        world.add_placed(Placed::new("rocks", mesh, vec![rock])).unwrap();
        let before = mirror.buffers.len();
        assert_eq!(mirror.settle(&world).removed, before);
        mirror.check(&world);
    }
}
