//! The rules that read the land: what they cost a layer, and what their fields cost to make and to keep.

use sward::{CliffFoot, Layer, Layers, Relief, Rules, Viewer, Water, Workers, World, WorldDef};

use crate::job::{Job, rules};
use crate::kernel::{preview, sward};
use crate::report::{Target, figure, heading};
use crate::timing::{Contender, micros, percentile, race};

/// The share of the ground that is grown.
const SHARE: f64 = 0.25;
/// A sea at this level floods about a sixth of the ground, in many lakes.
const LEVEL: f64 = 75.0;

type Change = fn(&mut Layer, f64);

/// Each rule, for a reach in meters.
const FIELDS: [(&str, Change); 3] = [
    ("from_water", |layer, reach| layer.from_water = Some([0.0, reach])),
    ("relief", |layer, reach| layer.relief = Some(Relief::new([0.0, 99.0], reach))),
    ("cliff_foot", |layer, reach| layer.cliff_foot = Some(CliffFoot::new(35.0, reach))),
];

fn flooded(change: impl FnOnce(&mut Layer)) -> Rules {
    let mut rules = rules(1);
    rules.waters.push(Water::sea(LEVEL));
    change(&mut rules.layers[0]);
    rules
}

/// Rules as a level would have them, which leave a small part of the land.
fn choosy(layer: &mut Layer) {
    (layer.from_water, layer.relief) = (Some([0.0, 100.0]), Some(Relief::new([-99.0, 0.0], 50.0)));
    layer.cliff_foot = Some(CliffFoot::new(30.0, 40.0));
}

/// The worst case: most cells pass all three rules, and yet few chunks do so as a whole.
fn lenient(layer: &mut Layer) {
    (layer.from_water, layer.relief) = (Some([3.0, 400.0]), Some(Relief::new([-0.5, 0.5], 10.0)));
    layer.cliff_foot = Some(CliffFoot::new(35.0, 100.0));
}

pub(crate) fn filters(job: &Job, rounds: usize) {
    heading("Reading the land, once the fields are warm, against the same layer without");
    let mut below = rules(1);
    below.waters.push(Water::sea(-99.0));
    let soft = |layer: &mut Layer| {
        lenient(layer);
        (layer.soft.from_water, layer.soft.relief, layer.soft.cliff_foot) = (20.0, 0.1, 10.0);
    };
    let all = [rules(1), below, flooded(|_| {}), flooded(choosy), flooded(lenient), flooded(soft)];
    let timings = race(
        rounds,
        all.iter().map(|rules| sward(preview(job, rules, job.region(SHARE)), 1)).collect(),
    );
    figure("no water", timings[0].nanos_per_cell(), "ns/cell", Target::None);
    for (what, index, base, target) in [
        ("water that is far below, against none", 1, 0, Target::None),
        ("water among the hills, against none", 2, 0, Target::None),
        ("three choosy rules", 3, 2, Target::AtMost(1.5)),
        ("three lenient rules", 4, 2, Target::AtMost(1.5)),
        ("the same with soft edges", 5, 2, Target::None),
    ] {
        let name = format!("{what}, {:.0}% kept", timings[index].percent_kept());
        figure(&name, timings[index].seconds / timings[base].seconds, "times", target);
    }
}

pub(crate) fn making_fields(job: &Job, rounds: usize) {
    heading("Making a field on one thread, and its memory");
    let samples = f64::from(job.meters()).powi(2);
    for (name, change) in FIELDS {
        // The layer is sparse and has no other filter, so all the time goes into all of its field.
        let with = |reach: f64| {
            flooded(|layer| {
                (layer.spacing, layer.altitude, layer.biome) = (8.0, None, None);
                change(layer, reach);
            })
        };
        let cold = |reach: f64| -> Contender<'_> {
            let rules = with(reach);
            Box::new(move || sward(preview(job, &rules, job.region(1.0)), 1)())
        };
        let timings = race(rounds, vec![cold(20.0), cold(200.0)]);
        figure(
            &format!("{name} within 20 m"),
            timings[0].seconds * 1e9 / samples,
            "ns/sample",
            Target::None,
        );
        figure(
            "within 200 m, against that",
            timings[1].seconds / timings[0].seconds,
            "times",
            Target::AtMost(3.0),
        );

        for reach in [20.0, 200.0] {
            let mut world =
                World::new(with(reach), job.ground.clone(), WorldDef::default()).unwrap();
            world.request_region(job.region(1.0), Layers::All).unwrap();
            world.settle();
            let bytes = world.stats().field_bytes as f64 / samples;
            figure(
                &format!("memory within {reach} m, all resident"),
                bytes,
                "B/sample",
                Target::AtMost(2.0),
            );
        }
    }
}

pub(crate) fn walking(job: &Job, frames: usize) {
    heading("A viewer that runs over new land with three fields of 200 m, in budgets of 0.5 ms");
    let rules = flooded(|layer| {
        FIELDS.iter().for_each(|(_, change)| change(layer, 200.0));
        layer.radius = 100;
    });
    for (name, workers) in [("one worker", Workers::Threads(1)), ("no worker", Workers::Inline)] {
        let mut def = WorldDef::default();
        def.workers = workers;
        let mut world = World::new(rules.clone(), job.ground.clone(), def).unwrap();
        let viewer = world.add_viewer(Viewer::at([0.0; 3])).unwrap();
        let frame = |index: usize| {
            let at = f64::from(job.meters()) * index as f64 / frames as f64;
            world.move_viewer(viewer, [at, 0.0, at]).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(1));
            micros(|| world.tick(0.0)) / 500.0
        };
        let ticks = Vec::from_iter((0..frames).map(frame));
        figure(
            &format!("{name}: 99th percentile"),
            percentile(ticks.clone(), 99),
            "budgets",
            Target::AtMost(1.1),
        );
        figure("the longest tick", percentile(ticks, 100), "budgets", Target::None);
        figure(
            "fields in memory at the end",
            world.stats().field_bytes as f64 / 1048576.0,
            "MiB",
            Target::None,
        );
    }
}
