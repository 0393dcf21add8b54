//! Spacing against `fast_poisson`, many keep-outs, queries and felling.

use std::hint::black_box;

use sward::*;
use sward_scenes::Random;

use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::{Contender, Work, race};

fn forest(spacing: f64) -> Rules {
    let mut rules = Rules::new(7);
    rules.meshes.push(Mesh::from_size("pine", [5.0, 16.0, 5.0]));
    rules.layers.push(Layer::new("forest", "pine"));
    (rules.layers[0].spacing, rules.layers[0].scale) = (spacing, [0.7, 1.3]);
    rules
}

/// Grows a square of the job's ground, and writes all that it keeps to memory.
fn growing<'a>(rules: &Rules, job: &Job, side: f64) -> Contender<'a> {
    let preview = Preview::new(rules, &job.ground, Region::Rect([0.0, 0.0, side, side])).unwrap();
    let mut kept = Vec::new();
    Box::new(move || {
        kept.clear();
        preview.for_each_batch(|batch| kept.extend_from_slice(batch.instances()));
        Work { cells: 0, instances: black_box(&kept).len() }
    })
}

pub(crate) fn against_fast_poisson(job: &Job, rounds: usize) {
    const DISTANCE: f64 = 2.0;
    let (mut rules, side) = (forest(0.85 * DISTANCE), f64::from(job.meters()) / 4.0);
    rules.layers[0].avoid.push(Neighbor::new("forest", DISTANCE));
    let peer = |side: f64, patches: u64| -> Contender<'_> {
        let mut patch = fast_poisson::Poisson2D::new().with_dimensions([side; 2], DISTANCE);
        Box::new(move || {
            let mut points = |seed| {
                patch.set_seed(seed);
                black_box(patch.generate()).len()
            };
            Work { cells: 0, instances: (0..patches).map(&mut points).sum() }
        })
    };
    // Its time for a point grows with the area, so it also gets a chunk's worth at a time.
    let timings = race(rounds, vec![growing(&rules, job, side), peer(side, 1), peer(50.0, 40)]);
    let [ours, theirs, in_patches] =
        [0, 1, 2].map(|at| timings[at].seconds * 1e9 / timings[at].work.instances as f64);
    heading(
        "A layer that avoids itself by 2 m, grounded and packed, against fast_poisson's points",
    );
    figure("Sward", ours, "ns a point", Target::None);
    figure("fast_poisson", theirs, "ns a point", Target::None);
    figure("Points a second, against fast_poisson", theirs / ours, "times", Target::AtLeast(50.0));
    figure(
        "Against its patches of 50 m, which do not join",
        in_patches / ours,
        "times",
        Target::None,
    );
    let density = timings[0].work.instances as f64 / timings[1].work.instances as f64;
    figure("Density, against fast_poisson", density, "times", Target::AtLeast(0.667));
}

pub(crate) fn keep_outs(job: &Job, rounds: usize) {
    let (side, random) = (f64::from(job.meters()), &mut Random(1));
    let mut house = || {
        let [x, z] = random.near([side / 2.0; 2], side / 2.0);
        let mut house = KeepOut::new(Area::Rect([x, z, x + 9.0, z + 6.0]));
        house.feather = 2.0;
        house
    };
    let (bare, mut built) = (forest(1.5), forest(1.5));
    built.keep_outs = (0..10_000).map(|_| house()).collect();
    let (mut world, one_more) =
        (World::new(built.clone(), job.ground.clone(), WorldDef::default()).unwrap(), house());
    let building = Box::new(|| {
        (0..1000).for_each(|_| {
            _ = world
                .add_keep_out(one_more.clone())
                .and_then(|id| world.remove_keep_out(id))
                .unwrap()
        });
        Work::default()
    });
    let timings =
        race(rounds, vec![growing(&bare, job, side), growing(&built, job, side), building]);
    heading("Ten thousand feathered keep-outs");
    figure("Growing, against none", timings[1].seconds / timings[0].seconds, "times", Target::None);
    figure("Adding one more and removing it", timings[2].seconds * 1e3, "µs", Target::None);
}

type Query = fn(&World, [f64; 3]) -> usize;

fn asking<'a>(world: &'a World, points: &'a [[f64; 3]], query: Query) -> Contender<'a> {
    let found = move || points.iter().map(|&point| query(world, point)).sum();
    Box::new(move || Work { cells: points.len(), instances: found() })
}

pub(crate) fn queries(job: &Job, rounds: usize) {
    const COUNT: usize = 20_000;
    let (middle, random) = (f64::from(job.meters()) / 2.0, &mut Random(1));
    let mut world = World::new(forest(6.5), job.ground.clone(), WorldDef::default()).unwrap();
    world
        .request_region(Region::Rect([0.0, 0.0, 2.0 * middle, 2.0 * middle]), Layers::All)
        .unwrap();
    world.settle();
    let mut point = |reach: f64| {
        let [x, z] = random.near([middle; 2], reach.min(0.8 * middle));
        [x, f64::from(job.ground.sample([x, z]).map_or(0.0, |ground| ground.height)) + 2.0, z]
    };
    let [near, everywhere] =
        [150.0, f64::INFINITY].map(|reach| Vec::from_iter((0..COUNT).map(|_| point(reach))));
    let sphere = |world: &World, point| world.in_sphere(point, 5.0, &Layers::All).unwrap().len();
    let pivots = world
        .batches()
        .flat_map(|(_, batch)| batch.placements())
        .map(|tree| [tree.position[0], tree.position[2]]);
    let index = rstar::RTree::bulk_load(pivots.collect());
    let peer = Box::new(|| {
        let found = near.iter().map(|&[x, _, z]| {
            Vec::from_iter(index.locate_within_distance([x, z], 7.5 * 7.5)).len()
        });
        Work { cells: COUNT, instances: found.sum() }
    });
    let timings = race(
        rounds,
        vec![
            asking(&world, &near, sphere),
            asking(&world, &everywhere, sphere),
            asking(&world, &near, |world, point| {
                world.nearest(point, 30.0, &Layers::All).unwrap().iter().count()
            }),
            asking(&world, &near, |world, point| {
                world.cast_ray(point, [0.6, 0.0, 0.8], 30.0, &Layers::All).unwrap().iter().count()
            }),
            peer,
        ],
    );
    let micros = |at: usize| timings[at].nanos_per_cell() / 1e3;
    heading(&format!("Queries among {} trees, 6.5 m apart", world.stats().instances));
    figure("A 5 m sphere, within 150 m of a player", micros(0), "µs", Target::AtMost(2.0));
    figure(
        "The trees that it finds",
        timings[0].work.instances as f64 / COUNT as f64,
        "",
        Target::None,
    );
    figure("A 5 m sphere, anywhere", micros(1), "µs", Target::AtMost(2.0));
    figure("rstar, for the pivots alone", micros(4), "µs", Target::None);
    figure("The nearest", micros(2), "µs", Target::None);
    figure("A ray of 30 m", micros(3), "µs", Target::None);

    let ids: Vec<_> =
        world.batches().flat_map(|(_, batch)| batch.placements()).map(|tree| tree.id).collect();
    (0..10_000).for_each(|_| world.remove("forest", ids[random.below(ids.len())]).unwrap());
    world.settle();
    let felled = race(rounds, vec![asking(&world, &near, sphere)])[0].nanos_per_cell() / 1e3;
    figure(
        "A 5 m sphere near a player, after fellings all over",
        felled,
        "µs",
        Target::AtMost(2.0),
    );
    figure(
        "The save of 10,000 fellings",
        world.save().len() as f64 / 1e3,
        "KB",
        Target::AtMost(100.0),
    );
}
