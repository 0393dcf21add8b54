//! Opening and reading input files, within limits.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sward::Severity;

use crate::Error;
use crate::diagnostic::Source;

fn unreadable(path: &Path, error: std::io::Error) -> Error {
    Error::in_file(path, format!("cannot be read: {error}"))
}

/// Opens a regular file, and gives its length. A device or a pipe could block, or never end.
pub(crate) fn open(path: &Path) -> Result<(File, u64), Error> {
    let cannot = |error| unreadable(path, error);
    let metadata = std::fs::metadata(path).map_err(cannot)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder, not a file" } else { "not a regular file" };
        return Err(Error::in_file(path, format!("is {what}")));
    }
    Ok((File::open(path).map_err(cannot)?, metadata.len()))
}

pub(crate) fn read_bytes(path: &Path, most_mebibytes: u64) -> Result<Vec<u8>, Error> {
    let (file, length) = open(path)?;
    if length > most_mebibytes << 20 {
        return Err(Error::in_file(
            path,
            format!("is larger than the limit of {most_mebibytes} MiB"),
        ));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes).map_err(|error| unreadable(path, error))?;
    Ok(bytes)
}

/// Reads UTF-8, or what a byte-order mark announces.
pub(crate) fn read_text(path: &Path, most_mebibytes: u64) -> Result<String, Error> {
    let bytes = read_bytes(path, most_mebibytes)?;
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if !malformed {
        return Ok(text.into_owned());
    }
    let message = format!("this is not {} text; save the file as UTF-8", encoding.name());
    let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    Err(Error {
        diagnostics: vec![Source::new(path, &text).diagnostic(Severity::Error, offset, message)],
    })
}
