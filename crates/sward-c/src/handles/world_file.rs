//! The handle of a loaded world file.

use std::ffi::CString;

use sward_io::WorldFile;

/// A loaded world file, with the ground, masks and placed groups that it refers to. It never
/// changes, so any thread may use it, and you can create any number of worlds from it.
pub struct SwardWorldFile {
    pub(crate) file: WorldFile,
    pub(crate) warnings: CString,
}
