//! Runs Sward beside its peers, and prints each figure with its target.
//!
//! Arguments name the parts to run; with none, all run. `--quick` shrinks everything, to show that
//! the benchmarks work: its figures mean nothing.

mod job;
mod kernel;
mod map_scatter_peer;
mod plain_loop;
mod report;
mod streaming;
mod timing;

use std::alloc::System;
use std::process::ExitCode;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// A name, the benchmark, and its number of repeats: in full, and when quick.
type Part = (&'static str, fn(&job::Job, usize), [usize; 2]);

const PARTS: [Part; 6] = [
    ("plain", kernel::against_the_plain_loop, [5, 1]),
    ("map_scatter", kernel::against_map_scatter, [3, 1]),
    ("scaling", kernel::scaling, [8, 1]),
    ("zones", kernel::zones, [9, 1]),
    ("walking", streaming::walking, [4000, 50]),
    ("teleporting", streaming::teleporting, [50, 2]),
];

fn main() -> ExitCode {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg == "--quick");
    if let Some(name) = names.iter().find(|name| PARTS.iter().all(|part| part.0 != *name)) {
        eprintln!("no part is named {name:?}; there are {}", PARTS.map(|part| part.0).join(", "));
        return ExitCode::from(2);
    }
    let quick = !flags.is_empty();
    let job = job::Job::new(if quick { 513 } else { 4097 });
    println!("A heightfield of {0} by {0} samples, on {1}", job.side, sward::Simd::best().name());
    if quick {
        println!("This is a quick run: its figures mean nothing.");
    }
    for (name, run, repeats) in PARTS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            run(&job, repeats[usize::from(quick)]);
        }
    }
    ExitCode::SUCCESS
}
