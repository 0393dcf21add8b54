//! The budget and the order of work, by a clock that counts its readings.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::*;
use crate::fixtures::*;

/// Counts how often each group is asked for.
struct Counting<'a>(&'a mut Vec<Vec<Transform>>, Vec<usize>);

impl Groups for Counting<'_> {
    fn transforms(&mut self, key: u64) -> Option<&mut [Transform]> {
        self.1[key as usize] += 1;
        self.0.transforms(key)
    }
}

/// How many steps each group takes until all is settled.
fn steps(host: &mut Host) -> Vec<usize> {
    let count = host.groups.len();
    let mut groups = Counting(&mut host.groups, vec![0; count]);
    while host.follow.has_work() {
        host.follow.tick(&mut groups);
    }
    groups.1
}

#[test]
fn an_idle_tick_reads_no_clock_and_allocates_nothing() {
    let readings = Arc::new(AtomicU64::new(0));
    let (mut def, counter) = (WorldDef::default(), readings.clone());
    def.clock = Arc::new(move || Duration::from_micros(counter.fetch_add(1, Ordering::Relaxed)));
    let mut world = World::new(lawn(|_| {}), plain(), def).unwrap();
    world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    world.add_placed(Placed::new("painted", "tuft", rows(50, 0.0))).unwrap();
    world.ground_mut().raise([0.0; 2], 9.0, 1.0).unwrap();
    while world.has_work() {
        world.tick(0.0);
    }
    assert!(world.stats().last_tick > Duration::ZERO);

    let before = readings.load(Ordering::Relaxed);
    let counted = allocation_counter::measure(|| {
        for _ in 0..3 {
            world.tick(0.0);
            world.follow_mut().tick(&mut ());
        }
    });
    assert_eq!((counted.count_total, readings.load(Ordering::Relaxed)), (0, before));
    assert!(world.follow_events().is_empty() && world.stats().last_tick.is_zero());
}

#[test]
fn a_large_group_and_an_edit_of_all_of_it_are_cut_into_small_steps() {
    let mut host = Host::new(plain(), Vec::new(), &GroupDef::default());
    host.groups.push(rows(300, 0.0));
    host.ground.edit().raise([150.0; 2], 500.0, 1.0).unwrap();
    host.follow.track(0, &host.groups[0], &GroupDef::default()).unwrap();
    for budget in [500, 100].map(Duration::from_micros) {
        host.follow.set_budget(budget);
        let mut moved = 0;
        while host.follow.has_work() {
            let in_tick = moves(&host.tick()).len();
            // Each reading of the clock is 10 µs, and there is one after each 256 instances or fewer.
            assert!(in_tick as u128 <= 256 * budget.as_micros() / 10);
            assert!(host.follow.stats().last_tick <= budget + budget / 10);
            moved += in_tick;
        }
        assert_eq!(moved, 90_000);
        host.ground.edit().raise([150.0; 2], 500.0, 1.0).unwrap();
    }
}

#[test]
fn work_is_done_oldest_first_and_its_age_is_told() {
    let spread = |x: f64| vec![Transform::new(0, [x, 0.0, 9.0])];
    let mut host = Host::new(plain(), [9.0, 209.0, 409.0].map(spread).into(), &GroupDef::default());
    host.follow.set_budget(Duration::ZERO);
    host.groups.push(rows(60, 0.0));
    host.follow.track(3, &host.groups[3], &GroupDef::default()).unwrap();
    let mut events = Vec::new();
    for x in [409.0, 209.0, 409.0] {
        host.ground.edit().raise([x, 9.0], 3.0, 1.0).unwrap();
        events.extend(host.tick());
    }
    let stats = host.follow.stats();
    assert!(
        stats.queued == 3
            && stats.oldest_work >= Duration::from_micros(90)
            && !host.follow.is_settled()
    );

    events.extend(host.settle());
    events.retain(|event| !matches!(event, FollowEvent::Changed(_)));
    assert_eq!(events[0], FollowEvent::Registered(Owner::Group(3)));
    let moved: Vec<_> = moves(&events).iter().map(|&(owner, t)| (owner, t.position[1])).collect();
    assert_eq!(moved, [(Owner::Group(2), 2.0), (Owner::Group(1), 1.0)]);
    assert_eq!((host.follow.stats().queued, host.follow.stats().oldest_work), (0, Duration::ZERO));
}

#[test]
fn nothing_starves_under_an_edit_and_a_refresh_every_frame_with_no_budget() {
    let (mut world, viewer) = settled(lawn(on_whole_meters), Workers::Inline);
    let busy = world.add_placed(Placed::new("busy", "tuft", rows(40, 0.0))).unwrap();
    let quiet = vec![Transform::new(0, [-20.0, 0.0, -20.0])];
    let quiet = world.add_placed(Placed::new("quiet", "tuft", quiet)).unwrap();
    let far = world.add_viewer(Viewer::at([900.0; 3])).unwrap();
    world.set_budget(Duration::ZERO);
    world.ground_mut().raise([-20.0; 2], 4.0, 5.0).unwrap();
    for frame in 0..300 {
        world.ground_mut().raise([20.0; 2], 25.0, 0.01).unwrap();
        world.move_viewer(viewer, [f64::from(frame % 2), 0.0, 0.0]).unwrap();
        let transforms = world.placed(busy).unwrap().shown().to_vec();
        world.refresh_placed(busy, transforms, &Anchor::UNEDITED).unwrap();
        world.tick(0.0);
        assert!(world.follow().stats().queued + world.stats().queued_edits < 30);
    }
    assert_eq!(world.placed(quiet).unwrap().shown()[0].position[1], 5.0);
    let resident = resident(&world);
    let height_at =
        |x: f64| resident.values().find(|(_, p)| (p.position[0], p.position[2]) == (x, x));
    let [mound, storm, distant] = [-20.0, 20.0, 900.0].map(|x| height_at(x).unwrap().1.position[1]);
    assert!(mound > 4.0 && storm > 2.0 && distant < 0.0, "{mound} {storm} {distant}");
    world.remove_viewer(far).unwrap();
}

#[test]
fn an_edit_reaches_only_the_records_near_it_and_repeats_are_merged() {
    let elsewhere =
        rows(40, 0.0).into_iter().map(|t| Transform::new(t.id, t.position.map(|m| m + 400.0)));
    let mut host =
        Host::new(plain(), vec![rows(300, 0.0), elsewhere.collect()], &GroupDef::default());
    host.ground.edit().raise([100.0; 2], 3.0, 1.0).unwrap();
    let once = steps(&mut host);
    assert!((1..=4).contains(&once[0]) && once[1] == 0, "{once:?}");
    (0..50).for_each(|_| host.ground.edit().raise([100.0; 2], 3.0, 0.1).unwrap());
    assert_eq!(steps(&mut host), once);
}

#[test]
fn a_follow_that_falls_behind_the_journal_still_ends_up_right() {
    let mut host = Host::new(plain(), vec![rows(200, 0.0)], &GroupDef::default());
    host.ground.edit().set_undo_cap(usize::MAX);
    host.ground.edit().raise([20.0; 2], 9.0, 1.0).unwrap();
    host.settle();
    host.ground.edit().set_journal_capacity(1);
    let mut witness = host.ground.cursor();
    assert!(host.ground.edit().undo());
    host.ground.edit().raise([128.0; 2], 9.0, 1.0).unwrap();
    assert!(witness.read().unwrap().fell_behind);
    host.settle();
    assert_eq!([20, 128].map(|at| host.groups[0][at * 201].position[1]), [0.0, 1.0]);
}

#[test]
fn a_record_costs_thirteen_bytes_and_a_displaced_one_forty_eight() {
    let (mut ground, mut groups) = (plain(), vec![rows(700, 0.0)]);
    let mut follow = Follow::new(plain().cursor(), FollowDef::default());
    follow.set_budget(Duration::ZERO);
    ground.edit().raise([350.0; 2], 1200.0, 1.0).unwrap();
    let (cursor, mut total) = (ground.cursor(), 0);
    let mut bytes_after = |change: &dyn Fn(&mut Follow, &[Transform])| {
        let counted = allocation_counter::measure(|| {
            change(&mut follow, &groups[0]);
            while follow.has_work() {
                follow.tick(&mut groups);
            }
        });
        total += counted.bytes_current;
        total as f64 / 490_000.0
    };
    assert!(
        bytes_after(&|follow, all| follow.track(0, all, &GroupDef::default()).unwrap()) <= 13.0
    );
    assert!((40.0..=48.0).contains(&bytes_after(&|follow, _| follow.switch_on(cursor.clone()))));
    assert!(bytes_after(&|follow, _| follow.switch_off()) <= 13.3);
}

#[test]
fn a_large_group_that_is_painted_on_every_frame_still_follows() {
    let mut host = Host::new(plain(), vec![rows(200, 0.0)], &GroupDef::default());
    host.ground.edit().raise([100.0; 2], 400.0, -2.0).unwrap();
    host.ground.edit().hole([0.0; 2], 0.5).unwrap();
    for frame in 0..40 {
        host.groups[0].swap_remove(500 + frame);
        host.groups[0]
            .push(Transform::new(50_000 + frame as u64, [200.0 + frame as f64, 0.0, 9.0]));
        host.follow.refresh(0, &host.groups[0], &Anchor::UNEDITED).unwrap();
        host.tick();
    }
    let shown = host.shown(0);
    assert!(
        shown.len() == 39_999 && shown[..39_980].iter().all(|t| t.id > 0 && t.position[1] == -2.0)
    );
}

#[test]
fn old_snapshots_and_events_do_not_pile_up_however_small_the_budget() {
    let (mut world, _) = settled(lawn(|_| {}), Workers::Inline);
    world.add_placed(Placed::new("painted", "tuft", rows(100, 0.0))).unwrap();
    world.set_budget(Duration::ZERO);
    let mut storm = |frames| {
        for _ in 0..frames {
            world.ground_mut().raise([0.0; 2], 80.0, 0.01).unwrap();
            world.tick(0.0);
        }
    };
    storm(100);
    assert!(allocation_counter::measure(|| storm(200)).bytes_current < 4 << 20);

    let counted = allocation_counter::measure(|| {
        world.ground_mut().raise([0.0; 2], 120.0, 1.0).unwrap();
        world.settle();
        assert!(size_of_val(world.follow_events()) > 1 << 20);
        (0..3).for_each(|_| world.tick(0.0));
    });
    assert!(counted.bytes_current < 1 << 19, "{counted:?}");
}
