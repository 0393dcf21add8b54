//! A glTF file's bytes: its buffers, what is decompressed from them, and the files that its URIs name.

use std::path::{Path, PathBuf};

use base64::Engine;
use gltf::json::buffer::View;

use crate::files::fault::Fault;
use crate::files::storage::Storage;

/// Of a file, and of all its buffers together.
pub(super) const MOST_MEBIBYTES: u64 = 2048;

#[derive(Default)]
pub(super) struct Buffers {
    all: Vec<Vec<u8>>,
    bytes: u64,
}

impl Buffers {
    /// How many more bytes they may hold.
    pub(super) fn room(&self) -> u64 {
        (MOST_MEBIBYTES << 20) - self.bytes
    }

    pub(super) fn check_room(&self, bytes: u64) -> Result<(), String> {
        match bytes <= self.room() {
            true => Ok(()),
            false => Err(format!("its buffers pass the limit of {MOST_MEBIBYTES} MiB")),
        }
    }

    /// Adds a buffer, and gives a view of all of it.
    pub(super) fn push(&mut self, bytes: Vec<u8>) -> Result<View, String> {
        self.check_room(bytes.len() as u64)?;
        self.bytes += bytes.len() as u64;
        let view = serde_json::json!({ "buffer": self.all.len(), "byteLength": bytes.len() });
        self.all.push(bytes);
        // The type has more fields or fewer, by the features that other crates ask of `gltf`.
        serde::Deserialize::deserialize(&view).map_err(|error| error.to_string())
    }

    /// `None` if the view does not lie within its buffer.
    pub(super) fn view(&self, view: &View) -> Option<&[u8]> {
        let size = |bytes: u64| usize::try_from(bytes).ok();
        let rest = self.all.get(view.buffer.value())?;
        rest.get(size(view.byte_offset.unwrap_or_default().0)?..)?.get(..size(view.byte_length.0)?)
    }
}

/// The file that a URI in a glTF file names, unless it holds its data itself or is on a network.
pub(super) fn path_of(gltf: &Path, uri: &str) -> Option<PathBuf> {
    if uri.starts_with("data:") || uri.contains("://") {
        return None;
    }
    // Some exporters on Windows write their own slashes.
    let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    Some(gltf.parent().unwrap_or(Path::new("")).join(relative))
}

pub(super) fn load(storage: &Storage, gltf: &Path, uri: &str) -> Result<Vec<u8>, Fault> {
    if uri.starts_with("data:") {
        let (_, data) = uri.split_once(";base64,").ok_or("its data URI is not base64")?;
        let bytes = base64::engine::general_purpose::STANDARD.decode(data);
        return bytes.map_err(|error| format!("its data URI is damaged: {error}").into());
    }
    let path =
        path_of(gltf, uri).ok_or_else(|| format!("{uri:?} is not a path relative to the file"))?;
    storage.read_bytes(&path, MOST_MEBIBYTES).map_err(Fault::quoting)
}
