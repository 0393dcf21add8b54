//! The shader library in each language: that it compiles, lays out its blocks as Rust does, and
//! moves and tints plants as the CPU does.

mod agreement;
mod cases;
mod compiling;
mod gpu;
mod languages;
mod tints;

/// Whether a program is there. If not, the test fails in CI, and elsewhere says that it is skipped.
fn needs(program: &str) -> bool {
    let found = sward_shader_tests::has(program);
    if !found {
        sward_scenes::skip(program);
    }
    found
}
