//! Growing on a large mesh against the usual way, and digging in voxel blocks.

use std::hint::black_box;
use std::time::Duration;

use glam::{Quat, Vec3};
use sward::*;
use sward_scenes::{Random, Shape, Voxels};

use crate::heap::heap_bytes;
use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::{Contender, Work, micros, percentile, race};

const SLOPE: [f64; 2] = [0.0, 160.0];
const DENSITY: f64 = 0.95;
const SCALE: [f64; 2] = [0.5, 2.0];
const RADIUS: f64 = 300.0;
const EVERYWHERE: Region = Region::Rect([-400.0, -400.0, 400.0, 400.0]);

/// An asteroid with hills, of about a number of triangles.
fn asteroid(triangles: usize) -> Shape {
    Shape::closed((triangles as f64 / 12.0).sqrt().round() as u32, |point| {
        let way @ [x, y, z] = glam::DVec3::from(point).normalize().to_array();
        way.map(|part| part * (RADIUS + 8.0 * (9.0 * x).sin() * (7.0 * y + 5.0 * z).cos()))
    })
}

fn rules_for(spacing: f64) -> Rules {
    let (mut rules, mut moss) = (Rules::new(7), Layer::new("moss", "tuft"));
    (moss.on, moss.spacing, moss.align) = (vec!["rock".into(), "voxels".into()], spacing, true);
    (moss.slope, moss.density, moss.scale) = (Some(SLOPE), DENSITY, SCALE);
    rules.meshes.push(Mesh::from_size("tuft", [0.3; 3]));
    rules.layers.push(moss);
    rules
}

/// The spacing at which the asteroid has about a number of instances.
fn spacing_for(instances: usize) -> f64 {
    (4.0 * std::f64::consts::PI * RADIUS * RADIUS * 1.01 * DENSITY * 0.965
        / 0.866
        / instances as f64)
        .sqrt()
}

/// Chooses a triangle by its area.
enum Chooser {
    /// A binary search of the running sums, as three.js's `MeshSurfaceSampler` does.
    Sums(Vec<f64>),
    /// Vose's alias table, which takes constant time.
    Alias(Vec<(f32, u32)>),
}

impl Chooser {
    fn sums(areas: Vec<f64>) -> Self {
        Self::Sums(
            areas
                .into_iter()
                .scan(0.0, |sum, area| {
                    Some(*{
                        *sum += area;
                        sum
                    })
                })
                .collect(),
        )
    }

    fn alias(mut areas: Vec<f64>) -> Self {
        let factor = areas.len() as f64 / areas.iter().sum::<f64>();
        areas.iter_mut().for_each(|area| *area *= factor);
        let (mut small, mut large): (Vec<_>, Vec<_>) =
            (0..areas.len()).partition(|&at| areas[at] < 1.0);
        let mut table = vec![(1.0, 0); areas.len()];
        while let Some((less, &more)) = small.pop().zip(large.last()) {
            table[less] = (areas[less] as f32, more as u32);
            areas[more] -= 1.0 - areas[less];
            small.extend(large.pop_if(|_| areas[more] < 1.0));
        }
        Self::Alias(table)
    }

    #[inline]
    fn choose(&self, bits: u64) -> usize {
        match self {
            Self::Sums(sums) => {
                let drawn = (bits >> 11) as f64 / (1u64 << 53) as f64 * sums[sums.len() - 1];
                sums.partition_point(|&sum| sum <= drawn)
            }
            Self::Alias(table) => {
                let at = (((bits >> 32) * table.len() as u64) >> 32) as usize;
                if (bits as u32 >> 8) as f32 / 16_777_216.0 < table[at].0 {
                    at
                } else {
                    table[at].1 as usize
                }
            }
        }
    }
}

/// The usual way: a random triangle by area and a random point in it, with the layer's filters and poses.
fn by_area(
    shape: &Shape,
    spacing: f64,
    chooser: fn(Vec<f64>) -> Chooser,
    out: &mut Vec<(Vec3, f32, Quat)>,
) -> Work {
    let corners = |triangle: &[u32; 3]| triangle.map(|at| Vec3::from(shape.vertices[at as usize]));
    let areas = Vec::from_iter(
        shape
            .triangles
            .iter()
            .map(corners)
            .map(|[a, b, c]| f64::from((b - a).cross(c - a).length()) / 2.0),
    );
    // The density only lowers the number of samples.
    let cells = (areas.iter().sum::<f64>() * DENSITY / (0.866 * spacing * spacing)) as usize;
    let (chooser, mut random, least_up) =
        (chooser(areas), Random(7), SLOPE[1].to_radians().cos() as f32);
    out.clear();
    for _ in 0..cells {
        let ([a, b, c], bits) =
            (corners(&shape.triangles[chooser.choose(random.bits())]), random.bits());
        let normal = (b - a).cross(c - a).normalize();
        if normal.y >= least_up {
            let [u, v, yaw, scale] =
                [0, 16, 32, 48].map(|shift| f32::from((bits >> shift) as u16) / 65_536.0);
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            let rotation = Quat::from_rotation_arc(Vec3::Y, normal)
                * Quat::from_rotation_y(yaw * std::f32::consts::TAU);
            out.push((
                a + (b - a) * u + (c - a) * v,
                (SCALE[0] + (SCALE[1] - SCALE[0]) * f64::from(scale)) as f32,
                rotation,
            ));
        }
    }
    Work { cells, instances: black_box(out).len() }
}

/// Makes the index from plain arrays, and grows everything.
fn by_sward(shape: &Shape, spacing: f64, simd: Simd, out: &mut Vec<Instance>) -> Work {
    let (mut rules, triangles) =
        (rules_for(spacing), Triangles::new(&shape.vertices, shape.triangles.as_flattened()));
    rules.surfaces.push(MeshSurface::new("rock", triangles.unwrap()));
    out.clear();
    let preview = Preview::new(&rules, &Ground::none(), EVERYWHERE).unwrap().with_simd(simd);
    preview.for_each_batch(|batch| out.extend_from_slice(batch.instances()));
    Work { cells: 0, instances: black_box(out).len() }
}

pub(crate) fn large_mesh(_: &Job, instances: usize) {
    let (shape, coarse, spacing) =
        (&asteroid(instances / 5), &asteroid(instances / 50), spacing_for(instances));
    let own = |shape, simd| -> Contender<'_> {
        let mut out = Vec::new();
        Box::new(move || by_sward(shape, spacing, simd, &mut out))
    };
    let usual = |chooser| -> Contender<'_> {
        let mut out = Vec::new();
        Box::new(move || by_area(shape, spacing, chooser, &mut out))
    };
    let indexing: Contender<'_> = Box::new(|| {
        black_box(Triangles::new(&shape.vertices, shape.triangles.as_flattened()).unwrap());
        Work::default()
    });
    let avx2 = Simd::available().into_iter().find(|it| it.name() == "avx2").unwrap_or(Simd::best());
    let contenders = vec![
        usual(Chooser::sums),
        usual(Chooser::alias),
        own(shape, Simd::best()),
        own(shape, avx2),
        own(coarse, Simd::best()),
        indexing,
    ];
    let [sums, alias, best, narrow, tenth, index] = race(3, contenders)[..] else { unreachable!() };
    let share = best.work.instances as f64 / sums.work.instances as f64;
    assert!(
        (0.95..1.05).contains(&share),
        "the two ways must do the same job, but the ratio is {share}"
    );

    heading(&format!(
        "{} instances on {} triangles, on one thread",
        best.work.instances,
        shape.triangles.len()
    ));
    for (what, timing) in [
        ("by area, with a binary search", sums),
        ("by area, with an alias table", alias),
        ("sward", best),
        ("of which its index", index),
    ] {
        figure(what, 1000.0 * timing.seconds, "ms", Target::None);
    }
    figure(
        "speed-up over the binary search",
        sums.seconds / best.seconds,
        "times",
        Target::AtLeast(1.0),
    );
    figure(
        "speed-up over the alias table",
        alias.seconds / best.seconds,
        "times",
        Target::AtLeast(1.0),
    );
    figure(
        &format!("the same on {avx2:?}"),
        alias.seconds / narrow.seconds,
        "times",
        Target::AtLeast(1.0),
    );
    figure(
        "speed-up with a tenth of the triangles",
        best.seconds / tenth.seconds,
        "times",
        Target::AtMost(3.0),
    );
}

/// Replaces the middle one of nine blocks again and again. Returns the median microseconds on the
/// calling thread, in all and in the longest frame, and the block's numbers of triangles and instances.
fn replacing(workers: Workers, rounds: usize, changes_all: bool) -> ([f64; 2], usize, usize) {
    let (mut rules, mut voxels, mut def) =
        (rules_for(0.75), Voxels { side: 32, digs: Vec::new() }, WorldDef::default());
    let has_workers = !matches!(workers, Workers::Inline);
    (rules.layers[0].radius, def.workers) = (200, workers);
    let mut world = World::new(rules, Ground::none(), def).unwrap();
    world.add_viewer(Viewer::at([16.0; 3])).unwrap();
    let block = (0..9)
        .map(|at| world.add_surface(voxels.surface([at % 3 - 1, 0, at / 3 - 1])).unwrap())
        .collect::<Vec<_>>()[4];
    world.settle();
    let own = world.batches().filter(|(_, batch)| batch.surface() == Some(block));
    let instances = own.map(|(_, batch)| batch.instances().len()).sum();
    let (random, mut times, triangles) =
        (&mut Random(1), Vec::new(), voxels.shape([0; 3]).triangles.len());
    for round in 0..rounds {
        let [x, z] = random.near([16.0; 2], 10.0);
        voxels.digs = vec![([x, voxels.height(x, z), z], 2.0)];
        let mut shape = voxels.shape([0; 3]);
        shape
            .vertices
            .iter_mut()
            .filter(|_| changes_all)
            .for_each(|at| at[1] += (round % 2) as f32);
        let mut frames = vec![micros(|| {
            world.set_surface(block, voxels.surface_of([0; 3], &shape)).unwrap();
            world.tick(0.0);
        })];
        while !world.is_settled() {
            if has_workers {
                std::thread::sleep(Duration::from_millis(2));
            }
            frames.push(micros(|| world.tick(0.0)));
        }
        times.push([frames.iter().sum(), frames.into_iter().fold(0.0, f64::max)]);
    }
    let median = |at: usize| percentile(times.iter().map(|time: &[f64; 2]| time[at]).collect(), 50);
    ([0, 1].map(median), triangles, instances)
}

pub(crate) fn voxel_block(_: &Job, rounds: usize) {
    for (what, changes_all) in [("a dig", false), ("a shape on which every plant changes", true)] {
        let ([work, _], triangles, instances) = replacing(Workers::Inline, rounds, changes_all);
        let ([sum, longest], ..) = replacing(Workers::Threads(1), rounds, changes_all);
        heading(&format!(
            "Replacing a block of 32³ with {triangles} triangles and {instances} instances: {what}"
        ));
        figure("all the work, until settled", work, "µs", Target::AtMost(1000.0));
        figure("the longest frame, with a worker", longest, "µs", Target::AtMost(50.0));
        figure("all its frames together", sum, "µs", Target::AtMost(50.0));
    }
}

pub(crate) fn memory(_: &Job, instances: usize) {
    heading("The heap for each resident instance on surfaces, apart from their triangles");
    let voxels = Voxels { side: 32, digs: Vec::new() };
    let side = (instances as f64 / 8000.0).sqrt().ceil() as i32;
    let blocks =
        Vec::from_iter((0..side * side).map(|at| voxels.surface([at % side, 0, at / side])));
    for (what, surfaces, spacing) in [
        ("one large mesh", vec![asteroid(instances / 5).surface("rock")], spacing_for(instances)),
        ("voxel blocks", blocks, 0.75),
    ] {
        let (mut rules, mut def) = (rules_for(spacing), WorldDef::default());
        (rules.surfaces, def.workers) = (surfaces, Workers::Inline);
        let region = Region::Rect([-900.0, -900.0, 900.0, 900.0]);
        // This makes the indices.
        Preview::new(&rules, &Ground::none(), region).unwrap().digest();
        let mut world = World::new(rules, Ground::none(), def).unwrap();
        let before = heap_bytes();
        world.request_region(region, Layers::All).unwrap();
        world.settle();
        figure(
            what,
            (heap_bytes() - before) / world.stats().instances as f64,
            "bytes",
            Target::AtMost(24.0),
        );
    }
}
