//! Removes the half-written stand-ins of outputs when the command is interrupted.
//!
//! Where the file system has nameless files, a stand-in vanishes with the process. On others it is a
//! hidden file beside its output, whose name `atomic-write-file` does not tell.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The named stand-ins that have been made. An interrupt waits for whoever has the lock.
pub(super) fn hold_off() -> MutexGuard<'static, Vec<PathBuf>> {
    static STAND_INS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    STAND_INS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The files beside `output` whose names begin as those of its stand-ins do.
fn hidden_beside(output: &Path) -> BTreeSet<PathBuf> {
    let start = [b".", output.file_name().unwrap_or_default().as_encoded_bytes(), b"."].concat();
    let entries = output.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten();
    let hidden =
        entries.flatten().filter(|one| one.file_name().as_encoded_bytes().starts_with(&start));
    hidden.map(|entry| entry.path()).collect()
}

/// Calls `open`, and has an interrupt remove any stand-in that it makes for `output`.
pub(super) fn watching<T>(output: &Path, open: impl FnOnce() -> T) -> T {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(listen);
    let (mut stand_ins, before) = (hold_off(), hidden_beside(output));
    let opened = open();
    stand_ins.extend(hidden_beside(output).difference(&before).cloned());
    opened
}

/// The caller keeps the lock until the process ends, so that no more are made.
fn remove_stand_ins() -> MutexGuard<'static, Vec<PathBuf>> {
    let stand_ins = hold_off();
    for path in stand_ins.iter() {
        // The stand-in for a set of tiles is a folder.
        _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
    }
    stand_ins
}

/// The process then ends by the signal, which is how a shell's loop knows to stop.
#[cfg(unix)]
fn listen() {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let _lock = remove_stand_ins();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// The process then ends with the status of Ctrl+C, which is how a batch file knows to stop.
#[cfg(windows)]
fn listen() {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    _ = ctrlc::set_handler(|| {
        let _lock = remove_stand_ins();
        std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed())
    });
}
