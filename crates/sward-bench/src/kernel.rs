//! The speed of growing a region from nothing.

use std::sync::atomic::{AtomicU64, Ordering};

use sward::{Grower, Instance, Preview, Region, Rules, Simd, Zone, ZoneKind, ZoneShape};

use crate::job::{Job, rules};
use crate::map_scatter_peer::MapScatter;
use crate::plain_loop::PlainLoop;
use crate::report::{Target, figure, heading};
use crate::timing::{Contender, Work, race};

/// Grows a preview's one layer, and like the peers keeps every instance in memory.
pub(crate) fn sward<'a>(preview: Preview, threads: usize) -> Contender<'a> {
    let mut workers: Vec<_> = (0..threads).map(|_| (Grower::new(), Vec::new())).collect();
    Box::new(move || {
        let (layer, next) = (&preview.layers()[0], AtomicU64::new(0));
        let work = |(grower, kept): &mut (Grower, Vec<Instance>)| {
            let mut cells = 0;
            kept.clear();
            while let first = next.fetch_add(16, Ordering::Relaxed)
                && first < layer.chunk_count()
            {
                for index in first..first + 16 {
                    let chunk = grower.grow(layer, index);
                    cells += chunk.cells();
                    chunk.batches().for_each(|batch| kept.extend_from_slice(batch.instances()));
                }
            }
            cells
        };
        let (own, others) = workers.split_first_mut().unwrap();
        let cells = std::thread::scope(|scope| {
            let helpers: Vec<_> =
                others.iter_mut().map(|worker| scope.spawn(|| work(worker))).collect();
            work(own) + helpers.into_iter().map(|helper| helper.join().unwrap()).sum::<usize>()
        });
        let kept = std::hint::black_box(&workers).iter().map(|(_, kept)| kept.len());
        Work { cells, instances: kept.sum() }
    })
}

pub(crate) fn preview(job: &Job, rules: &Rules, region: Region) -> Preview {
    Preview::new(rules, &job.ground, region).unwrap()
}

pub(crate) fn against_the_plain_loop(job: &Job, rounds: usize) {
    for ground_points in [1, 4] {
        heading(&format!("One thread against the plain loop, ground points: {ground_points}"));
        let mut plain = PlainLoop::new(job, ground_points);
        let mut contenders: Vec<Contender<'_>> = vec![Box::new(|| plain.run())];
        let whole = preview(job, &rules(ground_points), job.region(1.0));
        let levels = Simd::available();
        contenders.extend(levels.iter().map(|&simd| sward(whole.clone().with_simd(simd), 1)));
        let timings = race(rounds, contenders);

        let plain = timings[0];
        let name = format!("plain loop, {:.0}% kept", plain.percent_kept());
        figure(&name, plain.nanos_per_cell(), "ns/cell", Target::None);
        for (simd, timing) in levels.iter().zip(&timings[1..]) {
            let name = format!("sward on {}, {:.0}% kept", simd.name(), timing.percent_kept());
            figure(&name, timing.nanos_per_cell(), "ns/cell", Target::None);
        }
        for (simd, timing) in levels.iter().zip(&timings[1..]) {
            let target = match simd.name() {
                "avx2" => Target::AtLeast(12.0),
                "avx512" => Target::AtLeast(16.0),
                _ if simd.name() == Simd::best().name() => Target::None,
                _ => continue,
            };
            let ratio = plain.nanos_per_cell() / timing.nanos_per_cell();
            figure(&format!("speed-up on {}", simd.name()), ratio, "times", target);
        }
    }
}

pub(crate) fn against_map_scatter(job: &Job, rounds: usize) {
    heading("One thread against map_scatter, which does less: 2D positions only");
    let peer = MapScatter::new(job);
    let ours = sward(preview(job, &rules(1), job.region(1.0)), 1);
    let timings = race(rounds, vec![Box::new(|| peer.run()), ours]);
    let name = format!("map_scatter, {:.0}% kept", timings[0].percent_kept());
    figure(&name, timings[0].nanos_per_cell(), "ns/cell", Target::None);
    let ratio = timings[0].nanos_per_cell() / timings[1].nanos_per_cell();
    figure("speed-up", ratio, "times", Target::AtLeast(40.0));
}

pub(crate) fn scaling(job: &Job, rounds: usize) {
    heading("Scaling");
    let share = |share| preview(job, &rules(1), job.region(share));
    let contenders = vec![sward(share(1.0), 1), sward(share(0.1), 1), sward(share(1.0), 2)];
    let timings = race(4 * rounds, contenders);
    let [whole, tenth, two_threads] = [0, 1, 2].map(|index| timings[index].nanos_per_cell());
    figure("two threads against one", whole / two_threads, "times", Target::AtLeast(1.7));
    figure("time for ten times the cells", 10.0 * whole / tenth, "times", Target::AtMost(11.0));
}

/// Rooms on a grid, each joined to the next by a corridor. They cover the same share of the
/// ground whatever their number.
fn dungeon(meters: f64, [columns, rows]: [u32; 2]) -> Vec<Zone> {
    let (width, depth) = (meters / f64::from(columns), meters / f64::from(rows));
    let pair = |index: u32| {
        let (x, z) = (f64::from(index % columns) * width, f64::from(index / columns) * depth);
        let room = [x + 0.1 * width, z + 0.1 * depth, x + 0.7 * width, z + 0.7 * depth];
        let points = vec![[x + 0.4 * width, z + 0.4 * depth], [x + 1.4 * width, z + 0.4 * depth]];
        let tag = if index.is_multiple_of(2) { "crypt" } else { "garden" };
        [ZoneShape::Rect(room), ZoneShape::Path(points, 0.1 * depth)]
            .map(|shape| Zone::new(shape).tagged(tag))
    };
    (0..columns * rows).flat_map(pair).collect()
}

pub(crate) fn zones(job: &Job, rounds: usize) {
    heading("A thousand zones against ten, on the same land");
    let share: f64 = 0.25;
    for (name, kind, tags) in [
        ("rooms, with a band", ZoneKind::Room, vec![]),
        ("walls, by the nearest room's tag", ZoneKind::Wall, vec!["crypt".to_owned()]),
    ] {
        let contenders = [[5, 1], [25, 20]].map(|grid| {
            let mut rules = rules(1);
            rules.zones = dungeon(f64::from(job.meters()) * share.sqrt(), grid);
            let filter = &mut rules.layers[0].zone;
            (filter.kind, filter.tags) = (Some(kind), tags.clone());
            filter.from_center = (kind == ZoneKind::Room).then_some([0.2, 1.0]);
            sward(preview(job, &rules, job.region(share)), 1)
        });
        let timings = race(rounds, contenders.into());
        figure(&format!("{name}: ten"), timings[0].nanos_per_cell(), "ns/cell", Target::None);
        figure(
            "a thousand against that",
            timings[1].seconds / timings[0].seconds,
            "times",
            Target::None,
        );
    }
}
