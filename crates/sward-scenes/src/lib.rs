//! Worlds for Sward's tests, and the digests that every CPU must reach.

mod game;
pub mod golden;
mod mirror;
mod play;
mod random;
mod shaped;
mod weather;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use game::{Game, Peer};
pub use mirror::Mirror;
pub use play::{Play, joined_late};
pub use random::{Random, Scene};
pub use weather::{Order, Weather, uploads};

/// A path in the folder of real data and sample worlds that lies beside the repository.
///
/// Without that folder it panics in CI, and elsewhere says that the test is skipped.
pub fn shared(path: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    if folder.join("data").is_dir() {
        return Some(folder.join(path));
    }
    skip(&format!("../shared/{path}"));
    None
}

/// For a test that lacks something: panics in CI, and elsewhere says that the test is skipped.
pub fn skip(needed: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI needs {needed}");
    // Straight to the handle, since the test harness hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let _ = writeln!(std::io::stderr(), "SKIPPED: {test} needs {needed}");
}
