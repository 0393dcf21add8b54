//! Runs Sward beside its peers, and prints each figure with its target.
//!
//! Arguments name the parts to run; with none, all run. `--quick` shrinks everything, to show that
//! the benchmarks work: its figures mean nothing.

mod baking;
mod crowds;
mod drawing;
mod following;
mod gameplay;
mod heap;
mod job;
mod kernel;
mod land;
mod loading;
mod map_scatter_peer;
mod plain_loop;
mod rendering;
mod report;
mod revising;
mod rows;
mod saving;
mod soak;
mod streaming;
mod surfaces;
mod tenfold;
mod timing;
mod whole_game;
mod wind;

use std::process::ExitCode;

/// A name, the benchmark, and its number of repeats or its size: in full, and when quick.
pub struct Part(&'static str, fn(&job::Job, usize), [usize; 2]);

/// The parts that run on the system's allocator.
pub const RACES: [Part; 37] = [
    Part("plain", kernel::against_the_plain_loop, [5, 1]),
    Part("valley", baking::valley, [5, 1]),
    Part("digest", baking::digest, [5, 1]),
    Part("small_parts", baking::small_parts, [20, 1]),
    Part("map_scatter", kernel::against_map_scatter, [3, 1]),
    Part("scaling", kernel::scaling, [8, 1]),
    Part("zones", kernel::zones, [9, 1]),
    Part("land", land::filters, [9, 1]),
    Part("fields", land::making_fields, [3, 1]),
    Part("land_walk", land::walking, [3000, 20]),
    Part("poisson", gameplay::against_fast_poisson, [5, 1]),
    Part("keep_outs", gameplay::keep_outs, [7, 1]),
    Part("queries", gameplay::queries, [7, 1]),
    Part("regrounding", following::regrounding::run, [4, 1]),
    Part("edit_cost", following::scale::edit_cost, [7, 1]),
    Part("storm", following::storm::run, [2000, 20]),
    Part("felling", following::felling::run, [500, 10]),
    Part("handing_over", following::logging::handing_over, [5, 1]),
    Part("logging", following::logging::game, [20_000, 100]),
    Part("game", whole_game::client, [3600, 20]),
    Part("server", whole_game::server, [1800, 20]),
    Part("crowd", crowds::run, [1000, 10]),
    Part("scattered", revising::felling, [2000, 20]),
    Part("fence", rows::fence, [100, 2]),
    Part("houses", rows::houses, [10_000, 100]),
    Part("surfaces", surfaces::large_mesh, [5_000_000, 50_000]),
    Part("voxels", surfaces::voxel_block, [200, 3]),
    Part("steps", revising::steps, [5, 1]),
    Part("tenfold", tenfold::run, [3, 1]),
    Part("expanding", drawing::expanding, [1_000_000, 4000]),
    Part("syncing", drawing::syncing, [2_000_000, 4000]),
    Part("render", rendering::run, [36, 1]),
    Part("saving", saving::saves, [20_000, 500]),
    Part("snapshots", saving::snapshots_of_groups, [1_000_000, 2000]),
    Part("deltas", saving::felling_deltas, [3000, 100]),
    Part("loading", loading::run, [16_385, 1025]),
    Part("shader", wind::instructions::run, [1, 1]),
];

/// The parts that need the counting allocator.
pub const COUNTED: [Part; 7] = [
    Part("walking", streaming::walking, [4000, 50]),
    Part("teleporting", streaming::teleporting, [50, 2]),
    Part("follow_memory", following::scale::memory, [1, 1]),
    Part("surface_memory", surfaces::memory, [5_000_000, 20_000]),
    Part("dig_memory", saving::memory, [20_000, 500]),
    Part("wind", wind::advancing::run, [9, 1]),
    Part("soak", soak::run, [1_000_000, 1000]),
];

/// Runs those of `parts` that the command line asks for.
pub fn run(parts: &[Part]) -> ExitCode {
    if loading::serve() {
        return ExitCode::SUCCESS;
    }
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg == "--quick");
    let known: Vec<_> = RACES.iter().chain(&COUNTED).map(|part| part.0).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("no part is named {name:?}; there are {}", known.join(", "));
        return ExitCode::from(2);
    }
    let quick = !flags.is_empty();
    let job = std::cell::LazyCell::new(|| {
        let job = job::Job::new(if quick { 513 } else { 4097 });
        let caveat = if quick { ". This is a quick run: its figures mean nothing" } else { "" };
        println!(
            "\nA heightfield of {0} by {0} samples, on {1:?}{caveat}",
            job.side,
            sward::Simd::best()
        );
        job
    });
    for Part(name, run, repeats) in parts {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            run(&job, repeats[usize::from(quick)]);
        }
    }
    ExitCode::SUCCESS
}
