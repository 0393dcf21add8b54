//! Times contenders in turns, so that a busy moment of the machine falls on all alike.

use std::time::Instant;

/// What one run got through.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    pub(crate) cells: usize,
    pub(crate) instances: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) work: Work,
    /// The fastest run. What else the machine does only ever adds time.
    pub(crate) seconds: f64,
}

impl Timing {
    pub(crate) fn nanos_per_cell(&self) -> f64 {
        self.seconds * 1e9 / self.work.cells as f64
    }

    pub(crate) fn percent_kept(&self) -> f64 {
        100.0 * self.work.instances as f64 / self.work.cells as f64
    }
}

pub(crate) type Contender<'a> = Box<dyn FnMut() -> Work + 'a>;

/// Each contender runs once untimed, which also maps the memory that it writes to.
pub(crate) fn race(rounds: usize, mut contenders: Vec<Contender<'_>>) -> Vec<Timing> {
    let mut runs: Vec<_> = contenders.iter_mut().map(|run| (run(), Vec::new())).collect();
    for _ in 0..rounds {
        for (run, (_, seconds)) in contenders.iter_mut().zip(&mut runs) {
            let start = Instant::now();
            run();
            seconds.push(start.elapsed().as_secs_f64());
        }
    }
    let timing = |(work, seconds)| Timing { work, seconds: percentile(seconds, 0) };
    runs.into_iter().map(timing).collect()
}

pub(crate) fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent / 100).min(values.len() - 1)]
}

/// The microseconds that some work takes.
pub(crate) fn micros(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e6
}
