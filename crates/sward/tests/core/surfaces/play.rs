//! The law, for random layers and random play on surfaces.

use std::cell::RefCell;
use std::rc::Rc;

use sward_scenes::SurfacePlay;

use super::*;
use crate::draw::DrawMirror;

#[test]
fn every_instruction_set_and_any_cut_into_regions_give_the_same_plants() {
    let mut total = 0;
    for seed in 0..20 {
        let mut play = SurfacePlay::new(seed, 0, def(Workers::Inline, 500));
        play.round(3);
        let preview = |rect| play.world.preview(&play.world.rules(), Region::Rect(rect)).unwrap();
        let whole = preview([-40.0, -40.0, 40.0, 40.0]).with_simd(Simd::scalar());
        for simd in Simd::available() {
            assert!(
                instances(&whole.clone().with_simd(simd)) == instances(&whole),
                "{seed} on {simd:?}"
            );
        }
        let ([x, z], mut tiled) = (Random(seed).near([0.0; 2], 10.0), Instances::new());
        for rect in [[-40.0, -40.0, x, z], [x, -40.0, 40.0, z], [-40.0, z, 40.0, 40.0]] {
            preview(rect).for_each_batch(|batch| add_batch(&mut tiled, &batch));
        }
        assert!(tiled == instances(&whole), "{seed}");
        total += tiled.keys().filter(|name| name.0 != "grass").count();
    }
    assert!(total > 5000, "{total}");
}

#[test]
fn random_play_ends_the_same_under_any_schedule() {
    for seed in 0..16 {
        let schedules = [(seed, Workers::Inline, 0), (seed + 100, Workers::Threads(2), 300)];
        let ends = schedules.map(|(schedule, workers, budget)| {
            let mut play = SurfacePlay::new(seed, schedule, def(workers, budget));
            [play.round(25), play.round(25)]
        });
        assert_eq!(ends[0], ends[1], "{seed}");
    }
}

#[test]
fn draw_sets_in_each_layout_follow_random_play() {
    let checks = Rc::new(RefCell::new(0));
    for seed in 0..9 {
        let (mut random, counted) = (Random(seed), checks.clone());
        let mirror = Rc::new(RefCell::new(DrawMirror::numbered(seed as usize, &mut random)));
        let (mut play, in_play) =
            (SurfacePlay::new(seed, seed, def(Workers::Inline, 300)), mirror.clone());
        play.after_tick = Some(Box::new(move |world| {
            *counted.borrow_mut() +=
                usize::from(in_play.borrow_mut().play_frame(world, &mut random));
        }));
        play.round(25);
        mirror.borrow_mut().check(&play.world);
    }
    assert!(*checks.borrow() > 30, "{checks:?}");
}
