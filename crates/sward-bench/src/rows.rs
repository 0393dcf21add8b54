//! A long fence on streamed ground, and a lawn that avoids many houses.

use std::time::Duration;

use sward::*;
use sward_scenes::Random;

use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::{Contender, Work, micros, percentile, race};

/// Stands in for the rest of a frame, in which the worker runs.
const FRAME: Duration = Duration::from_millis(2);
/// The meters between two points of the fence's path.
const STRETCH: f64 = 100.0;

fn start(rules: Rules, ground: Ground) -> World {
    let mut def = WorldDef::default();
    def.workers = Workers::Threads(1);
    World::new(rules, ground, def).unwrap()
}

/// Ticks until the world is settled, and returns the microseconds of each tick.
fn ticks_to_settle(world: &mut World) -> Vec<f64> {
    let mut ticks = Vec::new();
    while !world.is_settled() {
        ticks.push(micros(|| world.tick(0.0)));
        std::thread::sleep(FRAME);
    }
    ticks
}

fn report_frames(what: &str, frames: Vec<f64>) {
    figure(&format!("{what}: frames"), frames.len() as f64, "", Target::None);
    let [high, longest] = [99, 100].map(|percent| percentile(frames.clone(), percent) / 500.0);
    figure("99th percentile", high, "budgets", Target::AtMost(1.1));
    figure("longest", longest, "budgets", Target::None);
}

/// A path that goes to and fro across the ground.
fn winding(job: &Job, stretches: usize) -> Path {
    let meters = f64::from(job.meters()) - 20.0;
    let across = (meters / STRETCH) as usize + 1;
    let point = |index: usize| {
        let (lane, step) = (index / across, index % across);
        let step = if lane % 2 == 0 { step } else { across - 1 - step };
        [step, lane].map(|count| 10.0 + STRETCH * count as f64)
    };
    Path::new(Vec::from_iter((0..=stretches).map(point)))
}

pub(crate) fn fence(job: &Job, kilometers: usize) {
    let mut path = winding(job, kilometers * (1000.0 / STRETCH) as usize);
    let (mut rules, mut row) =
        (Rules::new(7), Row::new("fence", "panel", Route::Named("line".into())));
    (row.stretch, row.collision) = (true, true);
    rules.meshes.push(Mesh::from_size("panel", [0.1, 1.2, 2.5]));
    rules.paths.insert("line".into(), path.clone());
    rules.rows.push(row);
    let mut viewer = Viewer::at([200.0, 100.0, 110.0]);
    viewer.collider_range = 30.0;

    heading(&format!("{kilometers} km of fence"));
    let mut whole = start(rules.clone(), job.ground.clone());
    whole.add_viewer(viewer.clone()).unwrap();
    let all_at_once = ticks_to_settle(&mut whole);
    let whole_cost: f64 = all_at_once.iter().sum();
    let pieces: usize = whole.placed_groups().map(|(_, group)| group.shown().len()).sum();
    figure("pieces", pieces as f64, "", Target::None);
    report_frames("on loaded ground", all_at_once);

    let mut world =
        start(rules, Ground::empty(GroundDef::default(), [job.side as u32; 2]).unwrap());
    world.add_viewer(viewer).unwrap();
    let (tiles, mut frames) = ((job.side as i32 - 1) / 128, Vec::new());
    for tile in 0..tiles * tiles {
        let first = [tile % tiles * 128, tile / tiles * 128];
        let heights = job.ground.heights(first, [129; 2]).unwrap();
        world.ground_mut().load_heights(first, 129, &heights).unwrap();
        frames.push(micros(|| world.tick(0.0)));
    }
    frames.extend(ticks_to_settle(&mut world));
    assert_eq!(world.digest(Region::Around([0.0; 2])), whole.digest(Region::Around([0.0; 2])));
    report_frames("as the ground streams in", frames);

    let (random, mut calls, mut frames) = (&mut Random(1), Vec::new(), Vec::new());
    for _ in 0..100 {
        let index = random.below(path.points.len());
        path.points[index] = random.near(path.points[index], 2.0);
        let moved = path.clone();
        let call = micros(|| world.set_path("line", moved).unwrap());
        let mut ticks = ticks_to_settle(&mut world);
        ticks[0] += call;
        calls.push(call);
        frames.extend(ticks);
    }
    let cost = frames.iter().sum::<f64>() / 100.0;
    report_frames("moving a point 100 times, with the call", frames);
    figure("set_path, median", percentile(calls, 50), "µs", Target::None);
    figure("one move, beside standing the whole fence", cost / whole_cost, "×", Target::None);
}

/// The same houses as keep-outs, which is how a game would otherwise clear their floors.
fn floors(village: &Placed) -> Vec<KeepOut> {
    let floor = |house: &Transform| {
        let [right, _, forward, place] = house.matrix([0.0; 3]).map(|column| column.map(f64::from));
        let corner =
            |[x, z]: [f64; 2]| [0, 2].map(|axis| place[axis] + x * right[axis] + z * forward[axis]);
        KeepOut::new(Area::Polygon(
            [[-4.0, -5.0], [4.0, -5.0], [4.0, 5.0], [-4.0, 5.0]].map(corner).into(),
        ))
    };
    village.transforms.iter().map(floor).collect()
}

pub(crate) fn houses(job: &Job, count: usize) {
    let (random, middle) = (&mut Random(2), f64::from(job.meters()) / 2.0);
    let house = |id| {
        let [x, z] = random.near([middle; 2], middle - 10.0);
        Transform::new(id, [x, 0.0, z]).with_yaw(random.between(0.0, 360.0))
    };
    let mut village = Placed::new("village", "house", (0..count as u64).map(house).collect());
    (village.on_ground, village.saved) = (true, false);
    let (mut plain, mut lawn) = (Rules::new(7), Layer::new("lawn", "tuft"));
    (lawn.spacing, lawn.radius) = (0.5, 200);
    plain.meshes =
        vec![Mesh::from_size("tuft", [0.3; 3]), Mesh::from_size("house", [8.0, 6.0, 10.0])];
    plain.layers.push(lawn);
    let (mut avoiding, mut kept_out) = (plain.clone(), plain.clone());
    avoiding.layers[0].avoid.push(Neighbor::new("village", 0.0));
    avoiding.set_neighbor_groups([&village]).unwrap();
    kept_out.keep_outs = floors(&village);

    heading(&format!("A lawn that avoids {count} houses"));
    let region = Region::Rect([0.0, 0.0, middle / 2.0, middle / 2.0]);
    let growing = |rules: &Rules| -> Contender<'_> {
        let preview = Preview::new(rules, &job.ground, region).unwrap();
        Box::new(move || {
            let mut work = Work::default();
            preview.for_each_batch(|batch| work.instances += batch.instances().len());
            work
        })
    };
    let [own, peer, none] = race(5, [&avoiding, &kept_out, &plain].map(growing).into())[..] else {
        unreachable!()
    };
    assert!(own.work.instances.abs_diff(peer.work.instances) < peer.work.instances / 10_000 + 2);
    figure("time, beside a keep-out for each house", own.seconds / peer.seconds, "×", Target::None);
    figure("time, beside no houses", own.seconds / none.seconds, "×", Target::None);

    let mut world = start(avoiding, job.ground.clone());
    world.add_placed(village.clone()).unwrap();
    let viewer = world.add_viewer(Viewer::at([middle, 0.0, middle])).unwrap();
    let mut frames = ticks_to_settle(&mut world);
    for step in 0..count / 5 {
        let position = [middle + 0.5 * step as f64, 0.0, middle];
        frames.push(micros(|| {
            world.move_viewer(viewer, position).unwrap();
            world.tick(0.0);
        }));
        std::thread::sleep(FRAME);
    }
    report_frames("driving at 0.5 m a frame", frames);

    village.transforms[0].position[0] += 1.0;
    let call = micros(|| world.set_neighbor_group(&village).unwrap());
    report_frames("after moving a house", ticks_to_settle(&mut world));
    figure("set_neighbor_group", call, "µs", Target::None);
}
