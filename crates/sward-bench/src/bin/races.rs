//! The races against peers, on the system's own allocator.

fn main() -> std::process::ExitCode {
    sward_bench::run(&sward_bench::RACES)
}
