//! Flies through the built-in valley, looks farther into a forest, and culls a million.

use std::time::Instant;

use sward::*;
use sward_io::WorldFile;
use sward_plants::Species;
use sward_render::{FrameStats, Measured, Offscreen, View};

use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::percentile;

struct Frame {
    /// In milliseconds: taking the events and recording, and all until the GPU is done.
    cpu: f64,
    whole: f64,
    stats: FrameStats,
    measured: Measured,
}

fn frame(screen: &mut Offscreen, world: &mut World, view: &View) -> Frame {
    world.settle();
    world.tick(world.seconds() + 1.0 / 60.0);
    let start = Instant::now();
    screen.renderer.take_events(world).unwrap();
    let stats = screen.draw(world, view).unwrap();
    let (cpu, measured) = (start.elapsed(), screen.renderer.measure().unwrap());
    Frame {
        cpu: cpu.as_secs_f64() * 1e3,
        whole: start.elapsed().as_secs_f64() * 1e3,
        stats,
        measured,
    }
}

fn median(frames: &[Frame], of: impl Fn(&Frame) -> f64) -> f64 {
    percentile(frames.iter().map(of).collect(), 50)
}

fn pass_millis(frame: &Frame, pass: usize) -> f64 {
    frame.measured.passes.get(pass).map_or(f64::NAN, |(_, time)| time.as_secs_f64() * 1e3)
}

/// A time that a driver in software is not held to.
fn on_a_gpu(screen: &Offscreen, millis: f64) -> Target {
    match screen.adapter().device_type {
        sward_render::wgpu::DeviceType::Cpu => Target::None,
        _ => Target::AtMost(millis),
    }
}

fn flight(screen: &mut Offscreen, count: usize) {
    let file = WorldFile::built_in();
    let mut world = file.start(WorldDef::default()).unwrap();
    file.rules.meshes.iter().for_each(|mesh| {
        screen.renderer.set_model(&mesh.name, &file.model(&mesh.name).unwrap().unwrap()).unwrap()
    });
    let viewer = world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    // Along the track into the groves, 5 m a frame, rising from eye level to above the crowns.
    let view_at = |step: f64| {
        let [x, z] = [845.0 + 4.4 * step, 1385.0 - 2.4 * step];
        let y = f64::from(file.ground.sample([x, z]).unwrap().height) + 1.8 + 0.03 * step * step;
        View::new([x, y, z], [x + 88.0, y - 0.4 * step, z - 48.0])
    };
    let mut fly = |step: usize| {
        let view = view_at(step as f64);
        world.move_viewer(viewer, view.camera).unwrap();
        frame(screen, &mut world, &view)
    };
    let frames = &Vec::from_iter((0..=count).map(&mut fly))[1..];
    let still = fly(count);
    heading(&format!("A flight through the valley: the medians of {count} frames"));
    for (pass, (name, _)) in still.measured.passes.iter().enumerate() {
        figure(
            &format!("GPU, {name}"),
            median(frames, |frame| pass_millis(frame, pass)),
            "ms",
            Target::None,
        );
    }
    let all_passes = |frame: &Frame| (0..4).map(|pass| pass_millis(frame, pass)).sum();
    figure("GPU, all passes", median(frames, all_passes), "ms", on_a_gpu(screen, 4.0));
    type Of = fn(&Frame) -> f64;
    let rows: [(&str, Of, &str); 10] = [
        ("CPU, in the renderer", |frame| frame.cpu, "ms"),
        ("Uploaded, instances", |frame| frame.stats.instance_bytes as f64 / 1e3, "KB"),
        ("Uploaded, terrain and its cover", |frame| frame.stats.terrain_bytes as f64 / 1e3, "KB"),
        ("Uploaded, constants", |frame| frame.stats.frame_bytes as f64 / 1e3, "KB"),
        ("Instances culled in compute", |frame| frame.stats.candidates as f64, ""),
        ("Instances drawn", |frame| frame.measured.instances as f64, ""),
        ("Their triangles", |frame| frame.measured.triangles as f64, ""),
        ("Instances drawn into shadows", |frame| frame.measured.shadow_instances as f64, ""),
        ("Their triangles", |frame| frame.measured.shadow_triangles as f64, ""),
        ("Triangles of terrain", |frame| frame.stats.terrain_triangles as f64, ""),
    ];
    rows.into_iter()
        .for_each(|(what, of, unit)| figure(what, median(frames, of), unit, Target::None));
    figure("CPU, in a frame in which nothing changed", still.cpu, "ms", Target::None);
    figure(
        "Instances uploaded in that frame",
        still.stats.instance_bytes as f64,
        "bytes",
        Target::AtMost(0.0),
    );
}

/// An endless forest that is seen to some meters.
fn forest(spacing: f64, sight: f64) -> World {
    let (mut rules, mut layer, mut def) =
        (Rules::new(7), Layer::new("forest", "pine"), WorldDef::default());
    (layer.spacing, layer.scale, layer.fade) =
        (spacing, [0.7, 1.3], Some(Fade::new(0.95 * sight, sight)));
    layer.radius = (1.16 * sight / spacing) as u32;
    (rules.meshes, rules.layers, def.wind) =
        (vec![Species::Pine.mesh("pine")], vec![layer], Some(WindDef::default()));
    let mut world =
        World::new(rules, Ground::flat(GroundDef::default(), 0.0).unwrap(), def).unwrap();
    world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    world
}

/// The same trees as one placed group.
fn placed_like(mut forest: World) -> World {
    forest.settle();
    let placements = forest.batches().flat_map(|(_, batch)| batch.placements());
    let trees = placements.map(Transform::from).collect();
    forest.remove_layer("forest").unwrap();
    forest.add_placed(Placed::new("trees", "pine", trees)).unwrap();
    forest
}

fn frames_of(screen: &mut Offscreen, mut world: World, view: &View, count: usize) -> Vec<Frame> {
    screen.renderer.forget_world();
    (0..=count).map(|_| frame(screen, &mut world, view)).skip(1).collect()
}

pub(crate) fn run(_: &Job, count: usize) {
    let (is_quick, rounds) = (count < 5, count.div_ceil(8));
    let mut screen =
        match Offscreen::new(if is_quick { [160, 90] } else { [1920, 1080] }, Default::default()) {
            Ok(screen) => screen,
            Err(error) => return sward_scenes::skip(&error.to_string()),
        };
    heading(&format!("Rendering on {}", screen.adapter().name));
    flight(&mut screen, count);

    let view = View::new([0.0, 32.0, 0.0], [100.0, 14.0, 30.0]);
    let [short, long] =
        [300.0, 1020.0].map(|sight| frames_of(&mut screen, forest(8.0, sight), &view, rounds));
    let ratio = |of: fn(&Frame) -> f64| median(&long, of) / median(&short, of);
    heading("A forest from above its crowns, seen to 1,020 m against 300 m");
    figure(
        "Trees drawn, to 300 m",
        median(&short, |frame| frame.measured.instances as f64),
        "",
        Target::None,
    );
    figure("A frame, to 300 m", median(&short, |frame| frame.whole), "ms", Target::None);
    figure(
        "Trees drawn, against that",
        ratio(|frame| frame.measured.instances as f64),
        "times",
        Target::None,
    );
    figure("A frame, against that", ratio(|frame| frame.whole), "times", Target::AtMost(2.0));

    // All are in a cascade's reach, so the CPU can rule none out.
    let mut view = View::new([0.0, 900.0, 0.0], [1000.0, 0.0, 0.0]);
    view.shadow_distance = 4000.0;
    let wide = || forest(if is_quick { 40.0 } else { 4.0 }, 2300.0);
    heading("Culling for the camera and four cascades, with each one's sway");
    for (what, world) in [("scattered", wide()), ("placed", placed_like(wide()))] {
        let frames = frames_of(&mut screen, world, &view, rounds);
        let millions = median(&frames, |frame| frame.stats.candidates as f64) / 1e6;
        let millis = median(&frames, |frame| pass_millis(frame, 0)) / millions;
        figure(
            &format!("For each of {millions:.2} million {what}"),
            millis,
            "ms",
            on_a_gpu(&screen, 0.1),
        );
    }
}
