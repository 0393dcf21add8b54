//! What the number of tracked instances does to an idle tick, to an edit, and to memory.

use std::hint::black_box;
use std::time::Instant;

use sward::{Anchor, Follow, FollowDef, Ground, Placed, Transform, Viewer, World, WorldDef};

use super::{aligning, craters, painted, side_for, sized, tracked};
use crate::heap::{allocations, heap_bytes};
use crate::job::{Job, rules};
use crate::report::{Target, figure, heading};

const RADIUS: f64 = 5.0;
const CRATERS: usize = 400;

struct Field {
    ground: Ground,
    groups: Vec<Vec<Transform>>,
    follow: Follow,
}

impl Field {
    /// In one group, or in one for each square of a level that is cut up so.
    fn new(job: &Job, instances: usize, square: f64) -> Self {
        let columns = (side_for(instances) / square) as usize + 1;
        let mut groups = vec![Vec::new(); columns * columns];
        for transform in painted(&job.ground, instances) {
            let [column, _, row] = transform.position.map(|meters| (meters / square) as usize);
            groups[row * columns + column].push(transform);
        }
        let mut ground = job.ground.clone();
        ground.edit().set_undo_cap(usize::MAX);
        let follow = tracked(&ground, &mut groups, FollowDef::default());
        Self { ground, groups, follow }
    }

    /// The mean microseconds from a brush to its being followed, each on unedited ground.
    fn dig(&mut self, craters: &[[f64; 2]]) -> f64 {
        let mut seconds = 0.0;
        for &at in craters {
            let start = Instant::now();
            self.ground.edit().raise(at, RADIUS, -1.5).unwrap();
            while !self.follow.is_settled() {
                self.follow.tick(&mut self.groups);
            }
            seconds += start.elapsed().as_secs_f64();
            assert!(self.ground.edit().undo());
            self.follow.settle(&mut self.groups);
            self.follow.events();
        }
        seconds * 1e6 / craters.len() as f64
    }
}

fn idle_nanos(mut tick: impl FnMut()) -> f64 {
    let million = |_| {
        let start = Instant::now();
        (0..1_000_000).for_each(|_| tick());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..5).map(million).fold(f64::INFINITY, f64::min)
}

pub(crate) fn edit_cost(job: &Job, rounds: usize) {
    for (square, title) in [(1e6, "in one group"), (100.0, "in a group for each 100 m square")] {
        heading(&format!("A crater 10 m across, from the brush until settled, {title}"));
        let counts = [100_000, 10_000_000].map(|count| sized(job, count));
        let mut fields = counts.map(|count| Field::new(job, count, square));
        let [near, all_over] = counts.map(|count| craters(count, RADIUS, CRATERS));
        let mut fastest = [f64::INFINITY; 3];
        for _ in 0..rounds {
            let micros = [(0, &near), (1, &near), (1, &all_over)]
                .map(|(at, craters)| fields[at].dig(craters));
            fastest = [0, 1, 2].map(|at| fastest[at].min(micros[at]));
        }
        let [few, many, cold] = fastest;
        figure("with 100,000 tracked", few, "µs", Target::None);
        figure("with 10 million, the same craters", many / few, "times", Target::AtMost(1.5));
        figure("with 10 million, craters all over them", cold / few, "times", Target::AtMost(1.5));
        let [_, Field { follow, groups, .. }] = &mut fields;
        let idle = idle_nanos(|| black_box(&mut *follow).tick(groups));
        figure("a tick with nothing to do, 10 million tracked", idle, "ns", Target::AtMost(5.0));
    }

    heading("A world with a viewer and a placed group");
    let mut world = World::new(rules(1), job.ground.clone(), WorldDef::default()).unwrap();
    let transforms = painted(&job.ground, sized(job, 1_000_000));
    world.add_placed(Placed::new("painted", "mesh 0", transforms)).unwrap();
    world.add_viewer(Viewer::at([50.0; 3])).unwrap();
    world.ground_mut().raise([50.0; 2], RADIUS, -1.5).unwrap();
    world.settle();
    let idle = idle_nanos(|| black_box(&mut world).tick(0.0));
    figure("a tick with nothing to do", idle, "ns", Target::AtMost(1000.0));
}

pub(crate) fn memory(job: &Job, _: usize) {
    heading("Memory for a followed instance, beyond its transform, of a million");
    let (mut ground, instances) = (job.ground.clone(), sized(job, 1_000_000));
    let (mut groups, side) = (vec![painted(&ground, instances)], side_for(instances));
    let mut raised = ground.clone();
    raised.edit().raise([side / 2.0; 2], 2.0 * side, 1.0).unwrap();
    let anchor = Anchor::on_current(&raised, &groups[0]).unwrap();
    ground.edit().raise([side / 2.0; 2], 2.0 * side, 2.0).unwrap();

    let before = heap_bytes();
    let each = || (heap_bytes() - before) / instances as f64;
    let mut follow = Follow::new(job.ground.cursor(), FollowDef::default());
    // Returns the most memory that there was meanwhile.
    let work = |follow: &mut Follow, groups: &mut Vec<Vec<Transform>>| {
        let mut most = 0.0f64;
        while follow.has_work() {
            follow.tick(groups);
            most = most.max(each());
        }
        (0..2).for_each(|_| follow.tick(groups));
        most
    };
    follow.track(0, &groups[0], &aligning()).unwrap();
    let most = work(&mut follow, &mut groups);
    figure("on unedited ground", each(), "bytes", Target::AtMost(13.0));
    figure("at most, during its registration", most, "bytes", Target::None);
    let idle = allocations();
    work(&mut follow, &mut groups);
    figure("allocations in idle ticks", (allocations() - idle) as f64, "", Target::AtMost(0.0));

    follow.switch_on(ground.cursor());
    work(&mut follow, &mut groups);
    assert_eq!(follow.stats().displaced, instances);
    figure("while it is displaced", each(), "bytes", Target::AtMost(48.0));
    follow.switch_off();
    work(&mut follow, &mut groups);
    figure("when it is back", each(), "bytes", Target::AtMost(13.0));

    follow.refresh(0, &groups[0], &anchor).unwrap();
    work(&mut follow, &mut groups);
    figure("with an anchor, if planted on edited ground", each(), "bytes", Target::AtMost(48.0));
    follow.switch_on(ground.cursor());
    work(&mut follow, &mut groups);
    figure("with an anchor, and moved by a later edit", each(), "bytes", Target::AtMost(48.0));
}
