//! The draw layer: expanding instances to matrices, and keeping up with a walking camera.

use std::hint::black_box;
use std::time::Instant;

use sward::draw::{Camera, Change, ColorFormat, DrawDef, DrawSet, Grouping, Layout, Lods};
use sward::*;
use sward_scenes::Random;

use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::{Contender, Work, percentile, race};

/// A forest of about `count` instances around a viewer, scattered or placed.
fn forest(count: usize, is_placed: bool) -> (World, ViewerId) {
    let (mut rules, mut layer) = (Rules::new(7), Layer::new("forest", "tree"));
    (layer.spacing, layer.lean, layer.scale) = (3.0, 8.0, [0.7, 1.3]);
    (layer.radius, layer.enabled) = ((count as f64 / 3.0).sqrt() as u32, !is_placed);
    (rules.meshes, rules.layers) = (vec![Mesh::from_size("tree", [3.0, 8.0, 3.0])], vec![layer]);
    let mut def = WorldDef::default();
    (def.workers, def.wind) = (Workers::Inline, Some(Default::default()));
    let mut world =
        World::new(rules, Ground::flat(GroundDef::default(), 0.0).unwrap(), def).unwrap();
    let (viewer, random) = (world.add_viewer(Viewer::at([0.0; 3])).unwrap(), &mut Random(1));
    if is_placed {
        let trees = (0..count as u64).map(|id| {
            let [x, z] = random.near([0.0; 2], 1500.0);
            Transform::new(id, [x, 0.0, z]).with_yaw(random.between(0.0, 360.0))
        });
        world.add_placed(Placed::new("painted", "tree", trees.collect())).unwrap();
    }
    world.settle();
    (world, viewer)
}

fn camera_at(x: f64) -> Camera {
    Camera::perspective([x, 2.0, 0.0], 60.0, 1080.0)
}

fn draw_set(world: &World, layout: Layout, grouping: Grouping) -> DrawSet {
    let mut def = DrawDef::default();
    (def.layout, def.grouping) = (layout, grouping);
    let mut set = DrawSet::new(def);
    set.set_lods("tree", &Lods::new(&[100.0, 25.0])).unwrap();
    _ = set.settle(world, &camera_at(0.0));
    set
}

/// The nanoseconds for each instance of writing all the parts into one buffer, and of copying as
/// many bytes.
fn expand_and_copy(set: &DrawSet, rounds: usize) -> [f64; 2] {
    let size = set.parts().map(|part| part.count() * part.stride()).sum();
    let work = Work { cells: set.parts().map(|part| part.count()).sum(), instances: 0 };
    let (mut expanded, mut copied, source) = (vec![0; size], vec![0; size], vec![1u8; size]);
    let contenders: Vec<Contender<'_>> = vec![
        Box::new(|| {
            let mut at = 0;
            for part in set.parts() {
                part.write(0..part.count(), part.origin(), &mut expanded[at..]).unwrap();
                at += part.count() * part.stride();
            }
            black_box(&expanded);
            work
        }),
        Box::new(|| {
            black_box(&mut copied).copy_from_slice(black_box(&source));
            work
        }),
    ];
    let timings = race(rounds, contenders);
    [0, 1].map(|at| timings[at].nanos_per_cell())
}

pub(crate) fn expanding(_: &Job, count: usize) {
    let sizes =
        [("scattered", count, false), ("placed", count, true), ("scattered", count / 200, false)];
    for (kind, wanted, is_placed) in sizes {
        let (world, _) = forest(wanted, is_placed);
        let instances = if is_placed { wanted } else { world.stats().instances };
        heading(&format!("Expanding {instances} {kind} instances, against a copy of the output"));
        for (name, layout) in [("3×4", Layout::Matrix3x4), ("4×4", Layout::Matrix4x4)] {
            let [own, copy] = expand_and_copy(&draw_set(&world, layout, Grouping::ByDistance), 21);
            let target =
                if layout == Layout::Matrix3x4 { Target::AtMost(2.0) } else { Target::None };
            figure(&format!("{name} matrices"), own, "ns each", Target::None);
            figure(&format!("{name} matrices, against the copy"), own / copy, "times", target);
        }
    }
    coloring(count / 10);
}

fn coloring(count: usize) {
    let (mut world, _) = forest(count, false);
    let instances = world.stats().instances;
    heading(&format!("Writing the colors of {instances} instances, against their 3×4 matrices"));
    world.set_mask(Mask::blank("dry", 0.5)).unwrap();
    world.paint("dry", [0.0; 2], 200.0, 1.0).unwrap();
    for (name, by) in [
        ("At random", TintBy::Random),
        ("By noise", TintBy::Noise(30.0)),
        ("By altitude", TintBy::Altitude([-9.0, 9.0])),
        ("By a mask", TintBy::Mask("dry".to_owned())),
    ] {
        let mut layer = world.layer("forest").unwrap().clone();
        layer.tint = Some(Tint::new([[255; 3], [255, 200, 100]], by));
        world.set_layer(layer).unwrap();
        let set = &draw_set(&world, Layout::Matrix3x4, Grouping::Plain);
        let contender = |writes_colors: bool| -> Contender<'_> {
            let mut out = vec![0; 48 * 1024];
            Box::new(move || {
                for part in set.parts() {
                    let written = match writes_colors {
                        true => part.write_colors(0..part.count(), ColorFormat::Srgba8, &mut out),
                        false => part.write(0..part.count(), part.origin(), &mut out),
                    };
                    black_box((written.is_ok(), &out));
                }
                Work { cells: instances, instances: 0 }
            })
        };
        let timings = race(11, vec![contender(true), contender(false)]);
        let [colors, matrices] = [0, 1].map(|at| timings[at].nanos_per_cell());
        figure(name, colors, "ns each", Target::None);
        figure(&format!("{name}, against the matrices"), colors / matrices, "times", Target::None);
    }
}

pub(crate) fn syncing(_: &Job, count: usize) {
    for grouping in [Grouping::ByDistance, Grouping::Sorted, Grouping::Plain] {
        let (mut world, viewer) = forest(count, false);
        let mut set = draw_set(&world, Layout::Matrix3x4, grouping);
        let (instances, batches) = (world.stats().instances, world.stats().batches);
        heading(&format!("Syncing {instances} instances in {batches} batches, {grouping:?}"));
        figure("Parts", set.parts().count() as f64, "", Target::None);
        for (what, speed) in [("standing", 0.0), ("at 15 m/s", 15.0)] {
            let (mut micros, mut slots, frames) = (Vec::new(), 0, count.min(1_000_000) / 500);
            for frame in 0..frames {
                let (seconds, camera) =
                    (frame as f64 / 60.0, camera_at(speed * frame as f64 / 60.0));
                world.move_viewer(viewer, camera.position).unwrap();
                world.tick(seconds);
                let start = Instant::now();
                for change in set.sync(&world, &camera) {
                    slots += if let Change::Dirty(_, dirty) = change { dirty.len() } else { 0 };
                }
                micros.push(1e6 * start.elapsed().as_secs_f64());
            }
            figure(
                &format!("A sync, {what}: median"),
                percentile(micros.clone(), 50),
                "µs",
                Target::None,
            );
            figure(
                &format!("A sync, {what}: 99th percentile"),
                percentile(micros, 99),
                "µs",
                Target::None,
            );
            figure(
                &format!("Slots uploaded a frame, {what}"),
                slots as f64 / frames as f64,
                "",
                Target::None,
            );
        }
    }
}
