//! Worlds for Sward's tests, and the digests that every CPU must reach.

#[cfg(feature = "files")]
mod files;
mod game;
pub mod golden;
mod land;
mod mirror;
mod play;
mod random;
mod rows;
mod shaped;
mod surfaces;
mod weather;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use game::{Game, Outcome, Peer};
pub use mirror::{AfterTick, Mirror};
pub use play::{Play, joined_late};
pub use random::{Random, Scene};
pub use surfaces::{Shape, SurfacePlay, Voxels};
pub use weather::{Order, Weather, uploads};

/// Returns a path in the folder of real data and sample worlds that lies beside the repository.
///
/// If that folder is missing, it panics in CI. Elsewhere it reports that the test is skipped, and
/// returns `None`.
pub fn shared(path: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    if folder.join("data").is_dir() {
        return Some(folder.join(path));
    }
    skip(&format!("../shared/{path}"));
    None
}

/// Runs one of the scripts in `tools/readers` in a folder, and returns what it prints. If those are
/// not installed, it panics in CI, and elsewhere reports that the test is skipped.
pub fn other_program(script: &str, args: &[&str], folder: &Path) -> Option<Vec<u8>> {
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tools/readers");
    if !tools.join("node_modules").is_dir() {
        skip("other programs' readers: run `cargo xtask readers`");
        return None;
    }
    let program =
        if script.ends_with(".py") { tools.join(".venv/bin/python") } else { "node".into() };
    let output = std::process::Command::new(program)
        .arg(tools.join(script))
        .args(args)
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    Some(output.stdout)
}

/// Reports that a test is skipped because something is missing. In CI it panics instead.
pub fn skip(needed: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI needs {needed}");
    // Write directly to stderr, since the test harness hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let _ = writeln!(std::io::stderr(), "SKIPPED: {test} needs {needed}");
}
