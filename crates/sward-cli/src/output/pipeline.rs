//! Takes a layer or a group to its sink. Each thread holds a few chunks at a time, whatever the region.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use sward::{Cause, Digest, Grower, LayerPreview, World};
use sward_io::{Export, InstancesCsv};

use super::progress::Progress;
use super::{Group, Source};
use crate::map::Coverage;

/// How many chunks a thread takes at a time.
const RUN: u64 = 8;

#[derive(Clone, Default)]
pub(crate) struct Tally {
    /// How many cells each rule rejects, if that was asked for.
    pub(super) rejections: BTreeMap<Cause, u64>,
    pub(crate) cells: u64,
    pub(super) instances: u64,
    pub(crate) hidden: u64,
    pub(super) digest: Digest,
    /// The longest that one thread spent growing chunks.
    pub(crate) scatter_time: Duration,
}

impl Tally {
    /// Adds another's counts, but not its time.
    pub(super) fn add(&mut self, other: &Self) {
        self.cells += other.cells;
        self.instances += other.instances;
        self.hidden += other.hidden;
        self.digest.merge(other.digest);
        for (&cause, count) in &other.rejections {
            *self.rejections.entry(cause).or_default() += count;
        }
    }
}

/// Where the instances go, beside being counted.
pub(super) enum Sink<'a, 'world> {
    Nowhere,
    /// They are only counted, with no tally, until there are more than a scene may have.
    Counted(&'a SceneCount),
    Csv(InstancesCsv, InOrder<'a>),
    Scene(&'a Mutex<Export<'world>>),
    /// For the shown instances, and for the hidden.
    Map([Coverage<'a>; 2]),
}

/// The instances that a scene would have so far.
pub(super) struct SceneCount {
    instances: AtomicU64,
    are_plain_nodes: bool,
}

impl SceneCount {
    pub(super) fn new(are_plain_nodes: bool) -> Self {
        Self { instances: AtomicU64::new(0), are_plain_nodes }
    }

    pub(super) fn add(&self, more: usize) -> io::Result<()> {
        let before = self.instances.fetch_add(more as u64, Ordering::Relaxed);
        Export::check_count(before + more as u64, self.are_plain_nodes)
    }
}

/// Lets threads write their runs of chunks in the order of the chunks.
pub(super) struct InOrder<'a> {
    turn: Mutex<Turn<'a>>,
    turn_passed: Condvar,
}

struct Turn<'a> {
    first_chunk: u64,
    file: &'a mut (dyn Write + Send),
    failed: bool,
}

impl<'a> InOrder<'a> {
    pub(super) fn new(file: &'a mut (dyn Write + Send)) -> Self {
        let turn = Mutex::new(Turn { first_chunk: 0, file, failed: false });
        Self { turn, turn_passed: Condvar::new() }
    }

    /// Returns whether to go on. Only the thread whose write fails gets the error.
    fn write(&self, first_chunk: u64, text: &[u8]) -> io::Result<bool> {
        let turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let waited =
            self.turn_passed.wait_while(turn, |t| t.first_chunk != first_chunk && !t.failed);
        let mut turn = waited.unwrap_or_else(PoisonError::into_inner);
        if turn.failed {
            return Ok(false);
        }
        let written = turn.file.write_all(text);
        (turn.first_chunk, turn.failed) = (first_chunk + RUN, written.is_err());
        self.turn_passed.notify_all();
        written.map(|()| true)
    }
}

pub(super) fn group(
    Group { name, mesh, shown, hidden, .. }: &Group,
    world: &World,
    sink: &Sink<'_, '_>,
) -> io::Result<Tally> {
    let mut tally =
        Tally { instances: shown.len() as u64, hidden: hidden.len() as u64, ..Tally::default() };
    tally.digest.add_placed(name, mesh, shown);
    match (sink, world.mesh(mesh)) {
        (Sink::Scene(export), _) => {
            let mut export = export.lock().unwrap_or_else(PoisonError::into_inner);
            export.add_tinted_placed(name, mesh, shown, world.tinter(name).as_ref())?
        }
        (Sink::Csv(csv, file), _) => {
            let tinter = world.tinter(name);
            for (run, transforms) in (0..).zip(shown.chunks(4096)) {
                let mut text = Vec::new();
                csv.append_tinted_placed(name, mesh, transforms, tinter.as_ref(), &mut text)
                    .map_err(io::Error::other)?;
                file.write(run * RUN, &text)?;
            }
        }
        (Sink::Map(coverages), Some(mesh)) => {
            coverages[0].add_placed(mesh, shown);
            coverages[1].add_placed(mesh, hidden);
        }
        _ => {}
    }
    Ok(tally)
}

/// Grows a layer, or reads it from a world, on as many threads as there are growers.
pub(super) fn layer(
    layer: &LayerPreview,
    world: &World,
    source: Source,
    growers: &mut [Grower],
    sink: &Sink<'_, '_>,
    progress: &Progress,
) -> io::Result<Tally> {
    let next = AtomicU64::new(0);
    let work = |grower: &mut Grower| -> io::Result<Tally> {
        let (mut tally, mut text) = (Tally::default(), Vec::new());
        while let first = next.fetch_add(RUN, Ordering::Relaxed)
            && first < layer.chunk_count()
        {
            let end = (first + RUN).min(layer.chunk_count());
            for index in first..end {
                if source == Source::GrownWithRejections {
                    grower.count_rejections(layer, index, &mut tally.rejections);
                }
                let start = Instant::now();
                let chunk = match source {
                    Source::Resident => grower.read(world, layer, index),
                    _ => Some(grower.grow(layer, index)),
                };
                let chunk = chunk.expect("a settled world holds all that is around its viewer");
                tally.scatter_time += start.elapsed();
                if let Sink::Counted(count) = sink {
                    count.add(chunk.batches().map(|batch| batch.instances().len()).sum())?;
                    continue;
                }
                tally.cells += chunk.cells() as u64;
                for batch in chunk.batches() {
                    tally.instances += batch.instances().len() as u64;
                    tally.hidden += batch.hidden().len() as u64;
                    tally.digest.add_batch(&batch);
                }
                match sink {
                    Sink::Nowhere | Sink::Counted(_) => {}
                    Sink::Csv(csv, _) => {
                        csv.append_tinted_chunk(chunk.batches(), layer.tinter(), &mut text)
                    }
                    Sink::Scene(export) => {
                        let mut export = export.lock().unwrap_or_else(PoisonError::into_inner);
                        chunk.batches().try_for_each(|batch| {
                            export.add_tinted_batch(&batch, layer.tinter())
                        })?;
                    }
                    Sink::Map([shown, hidden]) => chunk.batches().for_each(|batch| {
                        shown.add(&batch, batch.instances());
                        hidden.add(&batch, batch.hidden());
                    }),
                }
            }
            if let Sink::Csv(_, file) = sink
                && !file.write(first, &text)?
            {
                break;
            }
            text.clear();
            progress.advance(end - first);
        }
        Ok(tally)
    };

    let useful = layer.chunk_count().div_ceil(RUN).min(growers.len() as u64) as usize;
    let Some((own, others)) = growers[..useful].split_first_mut() else {
        return Ok(Tally::default());
    };
    std::thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let start =
            |grower| std::thread::Builder::new().spawn_scoped(scope, move || work(grower)).ok();
        let helpers: Vec<_> = others.iter_mut().filter_map(start).collect();
        let mut total = work(own)?;
        for helper in helpers {
            let tally = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            total.add(&tally);
            total.scatter_time = total.scatter_time.max(tally.scatter_time);
        }
        Ok(total)
    })
}
