//! The speed of what a bake does beyond the test scene: a realistic world, the digest, and small
//! parts of chunks.

use std::hint::black_box;
use std::time::{Duration, Instant};

use sward::{Digest, Grower, Preview, Region, Simd};
use sward_io::WorldFile;

use crate::job::{Job, SPACING, rules};
use crate::plain_loop::PlainLoop;
use crate::report::{Target, figure, heading};
use crate::timing::{Contender, Work, race};

/// Grows every layer of some previews on one thread, and only counts the instances.
fn growing<'a>(previews: Vec<Preview>) -> Contender<'a> {
    let mut grower = Grower::new();
    Box::new(move || {
        let mut work = Work::default();
        for layer in previews.iter().flat_map(Preview::layers) {
            for index in 0..layer.chunk_count() {
                let chunk = grower.grow(layer, index);
                work.cells += chunk.cells();
                chunk.batches().for_each(|batch| work.instances += batch.instances().len());
            }
        }
        work
    })
}

/// The valley has no plain loop of its own, so the test scene's is the yardstick for the machine.
pub(crate) fn valley(job: &Job, rounds: usize) {
    heading(
        "The built-in valley on one thread, against the test scene's plain loop, for each cell",
    );
    let (world, side) = (WorldFile::built_in(), f64::from(job.meters()) / 2.0);
    let preview =
        Preview::new(&world.rules, &world.ground, Region::Rect([0.0, 0.0, side, side])).unwrap();
    let levels = Vec::from_iter(Simd::available().into_iter().rev().take(2));
    let mut plain = PlainLoop::new(job, 1);
    let mut contenders: Vec<Contender<'_>> = vec![Box::new(|| plain.run())];
    contenders.extend(levels.iter().map(|&simd| growing(vec![preview.clone().with_simd(simd)])));
    let timings = race(rounds, contenders);
    for (simd, timing) in levels.iter().zip(&timings[1..]) {
        let name = format!("sward on {}, {:.0}% kept", simd.name(), timing.percent_kept());
        figure(&name, timing.nanos_per_cell(), "ns/cell", Target::None);
        let ratio = timings[0].nanos_per_cell() / timing.nanos_per_cell();
        figure(&format!("speed-up on {}", simd.name()), ratio, "times", Target::None);
    }
}

/// Each chunk's digest is taken right after it is grown, as a bake does.
pub(crate) fn digest(job: &Job, rounds: usize) {
    heading("The digest of the test scene, against growing it");
    let preview = Preview::new(&rules(1), &job.ground, job.region(1.0)).unwrap();
    let (layer, mut grower) = (&preview.layers()[0], Grower::new());
    let mut fastest = vec![[Duration::MAX; 2]; layer.chunk_count() as usize];
    for _ in 0..rounds {
        let mut digest = Digest::default();
        for (index, [growing, hashing]) in (0..).zip(&mut fastest) {
            let start = Instant::now();
            let chunk = grower.grow(layer, index);
            let grown = Instant::now();
            chunk.batches().for_each(|batch| digest.add_batch(&batch));
            (*hashing, *growing) = (grown.elapsed().min(*hashing), (grown - start).min(*growing));
        }
        black_box(digest);
    }
    let [growing, hashing] =
        [0, 1].map(|part| fastest.iter().map(|times| times[part].as_secs_f64()).sum::<f64>());
    figure("the digest's time", 100.0 * hashing / growing, "%", Target::AtMost(33.0));
}

/// A small edit of the ground grows such a part of a chunk again.
pub(crate) fn small_parts(job: &Job, rounds: usize) {
    heading("Growing a square 4 m across, against a whole chunk");
    let (rules, chunk_meters) = (rules(4), 32.0 * f64::from(SPACING));
    let square = |index: u32| {
        let [x, z] = [index % 8, index / 8].map(|at| 10.0 + f64::from(at) * chunk_meters);
        Preview::new(&rules, &job.ground, Region::Rect([x, z, x + 4.0, z + 4.0])).unwrap()
    };
    let whole = Preview::new(&rules, &job.ground, job.region(0.1)).unwrap();
    let timings = race(rounds, vec![growing((0..64).map(square).collect()), growing(vec![whole])]);
    let (small, whole) = (timings[0].seconds * 1e9 / 64.0, 1024.0 * timings[1].nanos_per_cell());
    figure("the square", small / 1000.0, "µs", Target::None);
    figure("against a whole chunk", 100.0 * small / whole, "%", Target::None);
}
