//! A running world, on an allocator that counts. That would slow a peer which allocates much, so
//! the races are a program of their own.

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

fn main() -> std::process::ExitCode {
    sward_bench::run(&sward_bench::COUNTED)
}
