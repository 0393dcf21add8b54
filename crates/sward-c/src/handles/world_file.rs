//! The handle of a loaded world file.

use std::ffi::CString;

use sward_io::WorldFile;

/// A world file that has been read, with its ground, its masks and its placed groups. It never
/// changes, so any thread may use it, and any number of worlds may start from it.
pub struct SwardWorldFile {
    pub(crate) file: WorldFile,
    pub(crate) warnings: CString,
}
