//! All three jobs at once in the built-in world, as a game's main thread feels them.

use std::hint::black_box;
use std::time::{Duration, Instant};

use sward::{Event, Layers, Viewer, ViewerId, Workers, World, WorldDef};
use sward_io::WorldFile;

use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::percentile;

const METERS_A_SECOND: f64 = 30.0;
const RESIDENT: usize = 2_000_000;
/// Stands in for the rest of a frame. It leaves the worker less time than a 60th of a second would.
const FRAME: Duration = Duration::from_millis(4);

/// A circle, driven at a steady speed.
#[derive(Clone, Copy)]
struct Track {
    center: [f64; 2],
    radius: f64,
    start: f64,
}

const AROUND_THE_VALLEY: Track = Track { center: [1024.0; 2], radius: 400.0, start: 0.0 };

impl Track {
    fn at(self, seconds: f64, world: &World) -> [f64; 3] {
        let (sin, cos) = (self.start + METERS_A_SECOND * seconds / self.radius).sin_cos();
        let [x, z] = [self.center[0] + self.radius * cos, self.center[1] + self.radius * sin];
        [x, world.ground().sample([x, z]).unwrap().height.into(), z]
    }
}

fn start(file: &WorldFile, workers: Workers) -> World {
    let mut def = WorldDef::default();
    def.workers = workers;
    file.start(def).unwrap()
}

/// The least radius scale, in tenths, at which the view holds enough instances all around the track.
fn wide_enough(file: &WorldFile, instances: usize) -> Viewer {
    let (mut world, mut viewer) = (start(file, Workers::Auto), Viewer::at([0.0; 3]));
    (viewer.radius_scale, viewer.collider_range) = (0.1, 30.0);
    for seconds in [0.0, 21.0, 42.0, 63.0] {
        viewer.position = AROUND_THE_VALLEY.at(seconds, &world);
        loop {
            let id = world.add_viewer(viewer.clone()).unwrap();
            world.settle();
            let is_enough = world.stats().instances >= instances;
            world.remove_viewer(id).unwrap();
            if is_enough {
                break;
            }
            viewer.radius_scale += 0.1;
        }
    }
    viewer
}

/// Reads what a renderer and a physics engine would, and uploads nothing.
fn read_events(world: &World) {
    for event in world.events() {
        if let Event::BatchAdded(id) | Event::BatchChanged(id, _) = *event {
            black_box(world.batch(id).map(|batch| batch.bytes()));
        }
    }
    black_box((world.follow_events(), world.collider_events()));
    world.wind().iter().flat_map(|wind| wind.frame().meshes()).for_each(|mesh| _ = black_box(mesh));
}

fn play(world: &mut World, drivers: &[(ViewerId, Track)], frames: usize, median: Target) {
    world.settle();
    read_events(world);
    let (mut micros, mut fewest, mut most_pending) = (Vec::new(), usize::MAX, 0);
    for frame in 0..frames {
        let seconds = frame as f64 / 60.0;
        let places =
            Vec::from_iter(drivers.iter().map(|(id, track)| (*id, track.at(seconds, world))));
        let [x, _, z] = drivers[frame / 60 % drivers.len()].1.at(seconds + 0.5, world);

        let start = Instant::now();
        places.into_iter().for_each(|(id, place)| world.move_viewer(id, place).unwrap());
        if frame % 60 == 0 {
            world.ground_mut().raise([x, z], 5.0, -2.0).unwrap();
        }
        let (wind, (sin, cos)) = (world.wind_mut().unwrap(), (0.2 * seconds).sin_cos());
        wind.set_strength(seconds, 0.4 + 0.3 * sin).unwrap();
        wind.set_direction(seconds, [cos, sin]).unwrap();
        world.tick(seconds);
        read_events(world);
        micros.push(start.elapsed().as_secs_f64() * 1e6);

        let stats = world.stats();
        (fewest, most_pending) =
            (fewest.min(stats.instances), most_pending.max(stats.pending_chunks));
        std::thread::sleep(FRAME);
    }
    figure("resident instances, at their fewest", fewest as f64, "", Target::None);
    figure("chunks that were missing, at their most", most_pending as f64, "", Target::None);
    figure("main thread, median", percentile(micros.clone(), 50), "µs", median);
    figure(
        "main thread, 99th percentile",
        percentile(micros.clone(), 99),
        "µs",
        Target::AtMost(500.0),
    );
    figure("main thread, longest", percentile(micros, 100), "µs", Target::None);
}

/// The median of the jumps, each between two far sides of the track.
fn refill_millis(file: &WorldFile, viewer: &Viewer, workers: Workers, jumps: usize) -> f64 {
    let mut world = start(file, workers);
    let id = world.add_viewer(viewer.clone()).unwrap();
    world.settle();
    let millis = (0..jumps).map(|jump| {
        // By way of nowhere, since the far layers would otherwise stay resident.
        world.move_viewer(id, [1e5, 0.0, 1e5]).unwrap();
        world.settle();
        let (place, start) = (AROUND_THE_VALLEY.at(21.0 * jump as f64, &world), Instant::now());
        world.move_viewer(id, place).unwrap();
        world.settle();
        start.elapsed().as_secs_f64() * 1e3
    });
    percentile(millis.collect(), 50)
}

pub(crate) fn client(_: &Job, frames: usize) {
    heading("A whole game: 30 m/s, a crater every second, and changing wind");
    let file = WorldFile::built_in();
    let mut viewer = wide_enough(&file, if frames < 100 { RESIDENT / 50 } else { RESIDENT });
    figure("the viewer's radius scale", viewer.radius_scale, "", Target::None);
    let mut world = start(&file, Workers::Threads(1));
    viewer.position = AROUND_THE_VALLEY.at(0.0, &world);
    let id = world.add_viewer(viewer.clone()).unwrap();
    play(&mut world, &[(id, AROUND_THE_VALLEY)], frames, Target::None);

    let jumps = frames.div_ceil(400);
    let [one, two] = [Workers::Inline, Workers::Threads(1)]
        .map(|workers| refill_millis(&file, &viewer, workers, jumps));
    figure("a teleport that keeps nothing, on two threads", two, "ms", Target::AtMost(50.0));
    figure("against one thread", one / two, "times", Target::None);
}

pub(crate) fn server(_: &Job, frames: usize) {
    heading("The same on a server, for 100 players who grow only what collides");
    let mut world = start(&WorldFile::built_in(), Workers::Threads(1));
    let drivers = Vec::from_iter((0..100).map(|player| {
        let center = [player % 10, player / 10].map(|place| 124.0 + 200.0 * f64::from(place));
        let track = Track { center, radius: 80.0, start: 2.4 * f64::from(player) };
        let mut viewer = Viewer::at(track.at(0.0, &world));
        // About 50 m of trees, so that chunks come and go. At full radius all of the valley is resident.
        (viewer.layers, viewer.radius_scale, viewer.collider_range) =
            (Layers::Colliding, 0.03, 20.0);
        (world.add_viewer(viewer).unwrap(), track)
    }));
    play(&mut world, &drivers, frames, Target::AtMost(100.0));
}
