//! World files.

use std::ffi::CString;
use std::mem::MaybeUninit;

use sward_io::WorldFile;

use crate::arguments::{Text, answer, array, c_text, present, text};
use crate::border::{Outcome, call};
use crate::library::SwardResult;

/// A world file that has been read, with its ground, its masks and its placed groups. It never
/// changes, so any thread may use it, and any number of worlds may start from it.
pub struct SwardWorldFile {
    pub(crate) file: WorldFile,
    warnings: CString,
}

/// A file that the host has read, as from its own archive.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMemoryFile {
    /// As the world file would find it on a disk, such as "maps/land.png".
    pub path: Text,
    pub bytes: *const u8,
    pub bytes_count: usize,
}

/// One to a line.
pub(crate) fn lines(all: &[impl ToString]) -> CString {
    c_text(&Vec::from_iter(all.iter().map(ToString::to_string)).join("\n"))
}

fn boxed(file: WorldFile) -> Box<SwardWorldFile> {
    Box::new(SwardWorldFile { warnings: lines(&file.warnings), file })
}

/// Reads a world file and the files that it names. The error lists every problem, with its place.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_load(
    path: Text,
    out: Option<&mut MaybeUninit<Box<SwardWorldFile>>>,
) -> SwardResult {
    call(|| answer(out, || Ok(boxed(WorldFile::load(named!(text, path))?))))
}

/// The same from files in memory, among which `path` is the world file. They are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_file_from_memory(
    path: Text,
    files: *const SwardMemoryFile,
    files_count: usize,
    out: Option<&mut MaybeUninit<Box<SwardWorldFile>>>,
) -> SwardResult {
    let each = |file: &SwardMemoryFile| {
        // SAFETY: the header's rule for arrays.
        Ok((named!(text, file.path), unsafe { named!(array, file.bytes, file.bytes_count) }))
    };
    call(|| {
        // SAFETY: the header's rule for arrays.
        let files = unsafe { named!(array, files, files_count) };
        let files = files.iter().map(each).collect::<Outcome<Vec<_>>>()?;
        answer(out, || Ok(boxed(WorldFile::from_memory(named!(text, path), files)?)))
    })
}

/// Frees it. Worlds that started from it go on. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_destroy(file: Option<Box<SwardWorldFile>>) {
    crate::border::dispose(file);
}

/// What is accepted but probably not meant, as text that lasts as long as the file. Empty if nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_warnings(
    file: Option<&SwardWorldFile>,
    out: Option<&mut MaybeUninit<Text>>,
) -> SwardResult {
    call(|| answer(out, || Ok(Text::lent(&named!(present, file).warnings))))
}

/// A digest of all that decides what grows, as `sward check` prints it: for peers to compare at a join.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_file_inputs_digest(
    file: Option<&SwardWorldFile>,
    out: Option<&mut MaybeUninit<u64>>,
) -> SwardResult {
    call(|| answer(out, || Ok(named!(present, file).file.inputs_digest()?)))
}
