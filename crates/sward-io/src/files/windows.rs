//! Where the files of Windows differ from those of other systems.

use std::io;
use std::path::{Component, Path};

/// Whether Windows takes a file's name for a device. It does so whatever the extension.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ').to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_one_digit =
        |port: &str| port.parse().is_ok_and(|one: char| "0123456789¹²³".contains(one));
    ["CON", "PRN", "AUX", "NUL"].contains(&&*stem) || port.is_some_and(is_one_digit)
}

/// Why Windows cannot have a file of this name. Some such files can be made through a `\\?\` path,
/// but then Explorer can neither open nor delete them.
fn fault_of_name(name: &str) -> Option<&'static str> {
    if is_device_name(name) {
        Some("Windows keeps that name for a device")
    } else if name.contains(|letter| letter < ' ' || "<>:\"|?*".contains(letter)) {
        Some("on Windows a name cannot have any of < > : \" | ? *")
    } else {
        name.ends_with(['.', ' ']).then_some("on Windows a name cannot end in a dot or a space")
    }
}

/// Whether a program has the file open in a way that keeps others from replacing it, as most do.
#[cfg(windows)]
fn is_held_open(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;

    const DELETE: u32 = 0x0001_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let open = || std::fs::File::options().access_mode(DELETE).open(path);
    path.is_file()
        && open().is_err_and(|error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION))
}

#[cfg(not(windows))]
fn is_held_open(_: &Path) -> bool {
    false
}

/// On Windows, fails with the cause if a new file could not take the place of `path`. Elsewhere it
/// never fails.
pub fn check_windows_output(path: &Path) -> io::Result<()> {
    let mut names =
        path.components().filter(|part| cfg!(windows) && matches!(part, Component::Normal(_)));
    match names.find_map(|name| fault_of_name(&name.as_os_str().to_string_lossy())) {
        Some(cause) => Err(io::Error::other(cause)),
        None if is_held_open(path) => Err(io::Error::other("another program has it open")),
        None => Ok(()),
    }
}

/// Spells a path of Windows as people do, but with forward slashes. `canonicalize` puts `\\?\` before
/// a drive, and `\\?\UNC\` before a server.
pub(crate) fn with_forward_slashes(path: &str) -> String {
    let path = path.replace('\\', "/");
    let on_drive = path.strip_prefix("//?/").filter(|rest| rest.get(1..2) == Some(":"));
    match (path.strip_prefix("//?/UNC/"), on_drive) {
        (Some(on_server), _) => format!("//{on_server}"),
        (_, Some(on_drive)) => on_drive.to_owned(),
        _ => path,
    }
}

#[test]
fn the_names_that_windows_refuses_are_found() {
    let refused =
        ["con", "Aux.csv", "NUL.tar.gz", "com1.png", "LPT².x", "prn .a", "a:b", "a.", "a?"];
    let taken = ["console.csv", "com10.png", "com.png", "aux-2.png", ".con", "my aux.png", "é.csv"];
    assert_eq!(refused.into_iter().find(|name| fault_of_name(name).is_none()), None);
    assert_eq!(taken.into_iter().find(|name| fault_of_name(name).is_some()), None);
}

#[test]
fn a_path_keeps_its_drive_or_its_server() {
    for (path, spelled) in [
        (r"\\?\D:\maps\a.tif", "D:/maps/a.tif"),
        (r"\\?\UNC\art\maps\a.tif", "//art/maps/a.tif"),
        (r"\\?\Volume{1}\a.tif", "//?/Volume{1}/a.tif"),
        (r"..\maps\a.tif", "../maps/a.tif"),
    ] {
        assert_eq!(with_forward_slashes(path), spelled);
    }
}
