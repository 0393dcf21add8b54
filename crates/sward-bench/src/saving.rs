//! A world that has been dug all over: its memory, its saves and its deltas.

use std::time::Instant;

use sward::{
    Ground, GroundDef, Layer, Mesh, Placed, Rules, Transform, Workers, World, WorldDef, limits,
};
use sward_scenes::Random;

use crate::heap::heap_bytes;
use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::percentile;

/// The bytes of a copy of one tile, with a height and a byte of flags for each sample.
const TILE_BYTES: f64 = 5.0 * 65.0 * 65.0;

/// A plain on which a number of digs land about one and a half times in each tile. For 20,000 digs,
/// it is 8 km wide.
struct Quarry {
    world: World,
    reach: f64,
    random: Random,
}

impl Quarry {
    fn new(digs: usize, key: &str, makes_deltas: bool) -> Self {
        let (mut rules, mut def) = (Rules::new(7), WorldDef::default());
        rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
        rules.layers.push(Layer::new(key, "pine"));
        (def.workers, def.makes_deltas) = (Workers::Inline, makes_deltas);
        let ground = Ground::flat(GroundDef::default(), 10.0).unwrap();
        let reach = 4096.0 * (digs as f64 / 20_000.0).sqrt();
        Self { world: World::new(rules, ground, def).unwrap(), reach, random: Random(1) }
    }

    fn dig(&mut self) {
        let at = self.random.near([0.0; 2], self.reach);
        self.world.ground_mut().raise(at, 2.0, -1.0).unwrap();
    }

    fn fell(&mut self) {
        let [column, row] = self.random.near([0.0; 2], self.reach).map(|at| at as i32 as u32);
        self.world.remove("wood", u64::from(column) << 32 | u64::from(row)).unwrap();
    }

    /// A server on which that many digs and fellings have been made.
    fn played(digs: usize) -> Self {
        let mut quarry = Self::new(digs, "wood", true);
        for _ in 0..digs {
            quarry.dig();
            quarry.fell();
        }
        quarry.world.settle();
        quarry.world.take_delta().unwrap();
        quarry
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

fn fastest<T>(mut work: impl FnMut() -> (f64, T)) -> f64 {
    (0..5).map(|_| work().0).fold(f64::INFINITY, f64::min)
}

pub(crate) fn memory(_: &Job, digs: usize) {
    heading(&format!("The memory of {digs} digs of 2 m, with the journal and default settings"));
    let (mut quarry, before) = (Quarry::new(digs, "wood", false), heap_bytes());
    (0..digs).for_each(|_| quarry.dig());
    let bytes = heap_bytes() - before;
    let whole_tiles = TILE_BYTES * quarry.world.ground().edited_tiles().len() as f64;
    figure("Memory", bytes / f64::from(1 << 20), "MiB", Target::None);
    figure(
        "Against a copy of each edited tile",
        bytes / whole_tiles,
        "times",
        Target::AtMost(0.25),
    );
    figure("Against its save", bytes / quarry.world.save().len() as f64, "times", Target::None);
}

/// The median seconds of each call in one step of a server and its client.
fn step_costs(digs: usize) -> [f64; 5] {
    let (mut server, mut client) = (Quarry::played(digs), Quarry::new(digs, "wood", false).world);
    client.load(&server.world.save()).unwrap();
    let steps = Vec::from_iter((0..300).map(|_| {
        let (snapshotting, _snapshot) = timed(|| server.world.snapshot());
        let (digging, felling) = (timed(|| server.dig()).0, timed(|| server.fell()).0);
        let (taking, delta) = timed(|| server.world.take_delta().unwrap().unwrap());
        let applying = timed(|| client.apply_delta(&delta).unwrap()).0;
        [&mut server.world, &mut client].into_iter().for_each(|world| world.tick(0.0));
        [snapshotting, digging, felling, taking, applying]
    }));
    std::array::from_fn(|call| percentile(steps.iter().map(|step| step[call]).collect(), 50))
}

pub(crate) fn saves(_: &Job, digs: usize) {
    heading(&format!("Saving after {digs} digs of 2 m and as many fellings"));
    let [little, much] = [digs / 100, digs].map(step_costs);
    let calls =
        ["A snapshot", "A dig after it", "A felling after it", "Their delta", "Applying it"];
    for ((call, much), little) in calls.into_iter().zip(much).zip(little) {
        let target = if call == calls[0] { Target::AtMost(1000.0) } else { Target::None };
        figure(call, 1e6 * much, "us", target);
        figure("  against a hundredth of the play", much / little, "times", Target::None);
    }

    let server = Quarry::played(digs).world;
    let (save, fresh) = (server.save(), || Quarry::new(digs, "wood", false));
    figure("The save", save.len() as f64 / 1e6, "MB", Target::None);
    figure("Making its bytes", 1e3 * fastest(|| timed(|| server.save())), "ms", Target::None);
    let loading = fastest(|| {
        let mut world = fresh().world;
        timed(|| world.load(&save).unwrap())
    });
    figure("Loading it", 1e3 * loading, "ms", Target::None);
    let playing = fastest(|| timed(|| Quarry::played(digs)));
    figure("Loading it, against playing it again", loading / playing, "times", Target::None);
}

pub(crate) fn snapshots_of_groups(_: &Job, trees: usize) {
    heading(&format!("A snapshot of {trees} placed trees, a tenth of them felled"));
    for groups in [1, trees / 100] {
        let (mut world, size) = (Quarry::new(1, "wood", false).world, (trees / groups) as u64);
        let names = Vec::from_iter((0..groups).map(|group| format!("grove {group}")));
        for (name, z) in names.iter().zip(0..) {
            let tree = |id: u64| Transform::new(id, [id as f64, 10.0, f64::from(z)]);
            world.add_placed(Placed::new(name, "pine", (0..size).map(tree).collect())).unwrap();
        }
        for name in &names {
            (0..size).step_by(10).for_each(|id| world.remove(name, id).unwrap());
        }
        let (taking, felling): (Vec<_>, Vec<_>) = (1..10)
            .map(|id| {
                let (taking, _snapshot) = timed(|| world.snapshot());
                (taking, timed(|| world.remove(&names[0], id).unwrap()).0)
            })
            .unzip();
        let [taking, felling] = [taking, felling].map(|seconds| 1e6 * percentile(seconds, 50));
        figure(&format!("In {groups} saved groups"), taking, "us", Target::AtMost(1000.0));
        figure("  the next felling", felling, "us", Target::None);
    }
}

pub(crate) fn felling_deltas(_: &Job, fellings: usize) {
    heading("The delta of one felling, as a chunk is felled at random");
    for key in ["wood".to_owned(), "w".repeat(limits::NAME_BYTES)] {
        let Quarry { mut world, mut random, .. } = Quarry::new(1, &key, true);
        let sizes = Vec::from_iter((0..fellings).filter_map(|_| {
            world.remove(&key, random.bits() & 0x1f_0000_001f).unwrap();
            Some(world.take_delta().unwrap()?.len() as f64)
        }));
        let (first, largest) = (sizes[0], percentile(sizes, 100));
        let what = format!("The largest, with a key of {} bytes", key.len());
        figure(&what, largest, "bytes", Target::AtMost(99.0));
        figure("  against the first", largest / first, "times", Target::None);
    }
}
