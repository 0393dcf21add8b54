//! A glTF file's JSON and buffers. Its images are read only for a model.

use std::path::{Path, PathBuf};

use base64::Engine;
use gltf::json::root::Get;
use gltf::json::{Image, Index, Node, Root};
use serde_json::Value;

use super::scene::INSTANCING;

use crate::Error;
use crate::storage::Storage;

const MOST_MEBIBYTES: u64 = 2048;

/// Extensions that a file may require and that leave its vertices readable.
fn is_harmless(extension: &str) -> bool {
    let families =
        ["KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_lights_"];
    families.iter().any(|family| extension.starts_with(family))
        || ["KHR_mesh_quantization", INSTANCING].contains(&extension)
}

pub(super) struct Document {
    /// Unvalidated: real files break rules that have no bearing on their vertices.
    pub(super) root: Root,
    /// The same, with the names, the extensions and the digits that `root` leaves out.
    pub(super) json: Value,
    storage: Storage,
    pub(super) buffers: Vec<Vec<u8>>,
    pub(super) files: Vec<PathBuf>,
}

/// The JSON and the binary chunk of a GLB, or all of a text file.
fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes), None));
    }
    // By hand, since the `gltf` crate panics on a length shorter than the header.
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize, kind: &[u8]| {
        let rest = bytes.get(at + 4..)?.strip_prefix(kind)?;
        rest.get(..word(at)?)
    };
    if word(4) != Some(2) {
        return Err("is not a version 2 GLB".to_owned());
    }
    let whole = word(8).is_some_and(|length| length <= bytes.len());
    let json =
        chunk(12, b"JSON").filter(|_| whole).ok_or("is a GLB that is cut short or damaged")?;
    Ok((json, chunk(20 + json.len(), b"BIN\0")))
}

impl Document {
    pub(super) fn read(storage: &Storage, path: &Path) -> Result<Self, Error> {
        let bytes = storage.read_bytes(path, MOST_MEBIBYTES)?;
        Self::parse(storage, path, &bytes).map_err(|cause| Error::in_file(path, cause))
    }

    fn parse(storage: &Storage, path: &Path, bytes: &[u8]) -> Result<Self, String> {
        let (json, mut binary) = split(bytes)?;
        let not_gltf = |error| format!("is not glTF: {error}");
        let (root, mut json) = (
            Root::from_slice(json),
            serde_json::from_slice::<serde_json::Value>(json).map_err(not_gltf)?,
        );
        // A scene need not list nodes, but the crate wants it to.
        let scenes =
            json.get_mut("scenes").and_then(|scenes| scenes.as_array_mut()).into_iter().flatten();
        let empty = scenes
            .filter_map(|scene| scene.as_object_mut())
            .filter(|scene| !scene.contains_key("nodes"));
        let mended = empty
            .map(|scene| scene.insert("nodes".to_owned(), serde_json::json!([])))
            .fold(false, |_, _| true);
        let root =
            if mended { Root::from_str(&json.to_string()) } else { root }.map_err(not_gltf)?;
        if !root.asset.version.starts_with("2.") {
            return Err(format!("is glTF {:?}, but Sward reads version 2", root.asset.version));
        }
        if let Some(name) = root.extensions_required.iter().find(|name| !is_harmless(name)) {
            return Err(format!("requires {name:?}, which Sward does not read; export it without"));
        }

        let (mut buffers, mut files) = (Vec::new(), vec![path.to_owned()]);
        let mut room = MOST_MEBIBYTES << 20;
        for (index, buffer) in root.buffers.iter().enumerate() {
            let bytes = match buffer.uri.as_deref() {
                // Only the first has the binary chunk. Others stand in for compressed data.
                None => binary.take().unwrap_or_default().to_vec(),
                Some(uri) => load(storage, path, uri, &mut files)
                    .map_err(|why| format!("buffer {index}: {why}"))?,
            };
            let too_large = || format!("its buffers pass the limit of {MOST_MEBIBYTES} MiB");
            room = room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
            buffers.push(bytes);
        }
        Ok(Self { root, json, storage: storage.clone(), buffers, files })
    }

    /// The accessors by which a node is instanced, if it is.
    pub(super) fn instancing(&self, node: Index<Node>) -> Option<&Value> {
        self.json["nodes"][node.value()]["extensions"].get(INSTANCING).map(|own| &own["attributes"])
    }

    /// An image's file.
    pub(super) fn image(&self, image: &Image) -> Result<Vec<u8>, String> {
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => load(&self.storage, &self.files[0], uri, &mut Vec::new()),
            (None, Some(view)) => {
                let view = self.get(view, "buffer view")?;
                let (start, length) =
                    (view.byte_offset.unwrap_or_default().0 as usize, view.byte_length.0 as usize);
                let bytes = self
                    .buffers
                    .get(view.buffer.value())
                    .and_then(|all| all.get(start..)?.get(..length));
                Ok(bytes.ok_or("it reaches past its data")?.to_vec())
            }
            (None, None) => Err("it has no data".to_owned()),
        }
    }

    pub(super) fn get<T>(&self, index: Index<T>, kind: &str) -> Result<&T, String>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| format!("names {kind} {index}, which it does not have"))
    }
}

fn load(
    storage: &Storage,
    gltf: &Path,
    uri: &str,
    files: &mut Vec<PathBuf>,
) -> Result<Vec<u8>, String> {
    if uri.starts_with("data:") {
        let (_, data) = uri.split_once(";base64,").ok_or("its data URI is not base64")?;
        let bytes = base64::engine::general_purpose::STANDARD.decode(data);
        return bytes.map_err(|error| format!("its data URI is damaged: {error}"));
    }
    if uri.contains("://") {
        return Err(format!("{uri:?} is not a path relative to the file"));
    }
    let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let path = gltf.parent().unwrap_or(Path::new("")).join(&*relative);
    let bytes = storage.read_bytes(&path, MOST_MEBIBYTES).map_err(|error| error.summary())?;
    files.push(path);
    Ok(bytes)
}
