//! What the downloads are called.

use crate::platform::Platform;

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(super) const ADDON: &str = concat!("sward-godot-", env!("CARGO_PKG_VERSION"), ".zip");
pub(super) const NPM: &str = concat!("sward-", env!("CARGO_PKG_VERSION"), ".tgz");

pub(super) struct Download {
    pub(super) archive: String,
    /// The one folder in the archive.
    pub(super) folder: String,
}

fn download(what: &str, platform: Platform) -> Download {
    let folder = format!("{what}-{VERSION}-{}-{}", platform.os, platform.arch());
    Download {
        archive: format!("{folder}.{}", if platform.os == "windows" { "zip" } else { "tar.gz" }),
        folder,
    }
}

pub(super) fn command(platform: Platform) -> Download {
    download("sward", platform)
}

pub(super) fn sdk(platform: Platform) -> Download {
    download("sward-c", platform)
}
