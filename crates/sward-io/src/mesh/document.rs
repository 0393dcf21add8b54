//! A glTF file's JSON and its buffers, decompressed. Its images are read only for a model.

use std::path::{Path, PathBuf};

use gltf::json::root::Get;
use gltf::json::{Image, Index, Node, Root};
use serde_json::Value;

use super::affine::Affine;
use super::buffers::{self, Buffers, MOST_MEBIBYTES};
use super::extensions::{self, MESHOPT};
use super::{compression, syntax};
use crate::Error;
use crate::files::fault::Fault;
use crate::files::storage::Storage;

pub(super) struct Document {
    /// Unvalidated: real files break rules that have no bearing on their vertices.
    pub(super) root: Root,
    /// The same, with the names, the extensions and the digits that `root` leaves out.
    pub(super) json: Value,
    pub(super) storage: Storage,
    pub(super) buffers: Buffers,
    pub(super) files: Vec<PathBuf>,
    /// If it has skins: where each node is in the world, whether or not a scene has it.
    pub(super) joints: Vec<Option<Affine>>,
}

fn check_readable(root: &Root) -> Result<(), String> {
    let least = root.asset.min_version.as_ref().filter(|least| least.as_str() > "2.0");
    if !root.asset.version.starts_with("2.") || least.is_some() {
        let version = least.unwrap_or(&root.asset.version);
        return Err(format!("is glTF {version:?}, but Sward reads version 2.0"));
    }
    match root.extensions_required.iter().find(|name| !extensions::may_be_required(name)) {
        Some(name) => {
            Err(format!("requires {name:?}, which Sward does not read; export it without"))
        }
        None => Ok(()),
    }
}

/// The nodes that have no parent.
pub(super) fn orphans(root: &Root) -> Vec<Index<Node>> {
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: std::collections::BTreeSet<_> = children.map(Index::value).collect();
    let orphans = (0..root.nodes.len()).filter(|index| !children.contains(index));
    orphans.map(|index| Index::new(index as u32)).collect()
}

/// A node that is its own ancestor has none.
fn world_transforms(root: &Root, json: &Value) -> Vec<Option<Affine>> {
    let mut all = vec![None; root.nodes.len()];
    let mut stack = Vec::from_iter(orphans(root).iter().map(|top| (top.value(), Affine::IDENTITY)));
    while let Some((at, parent)) = stack.pop() {
        let Some(node) = root.nodes.get(at).filter(|_| all[at].is_none()) else { continue };
        let transform = parent.after(&Affine::of_node(node, &json["nodes"][at]));
        stack.extend(node.children.iter().flatten().map(|child| (child.value(), transform)));
        all[at] = Some(transform);
    }
    all
}

impl Document {
    pub(super) fn read(storage: &Storage, path: &Path) -> Result<Self, Error> {
        let bytes = storage.read_bytes(path, MOST_MEBIBYTES)?;
        Self::parse(storage, path, &bytes).map_err(|fault| fault.in_file(path))
    }

    /// Also lists the images that are files of their own among its `files`, but does not read them.
    pub(super) fn read_with_images(storage: &Storage, path: &Path) -> Result<Self, Error> {
        let mut document = Self::read(storage, path)?;
        let uris = document.root.images.iter().filter_map(|image| image.uri.as_deref());
        document.files.extend(uris.filter_map(|uri| buffers::path_of(path, uri)));
        Ok(document)
    }

    fn parse(storage: &Storage, path: &Path, bytes: &[u8]) -> Result<Self, Fault> {
        let (text, mut binary) = syntax::split(bytes)?;
        let (mut root, json) = syntax::parse(text)?;
        check_readable(&root)?;

        let (mut buffers, mut files) = (Buffers::default(), vec![path.to_owned()]);
        for (index, buffer) in root.buffers.iter().enumerate() {
            let own = &json["buffers"][index]["extensions"];
            let is_fallback = MESHOPT.iter().any(|name| own[name]["fallback"] == true);
            let bytes = match buffer.uri.as_deref() {
                // Only the first has the binary chunk. Others stand in for compressed data.
                None => binary.take().unwrap_or_default().to_vec(),
                Some(uri) => {
                    files.extend(buffers::path_of(path, uri));
                    match buffers::load(storage, path, uri) {
                        Ok(bytes) => bytes,
                        // A game need not ship the uncompressed copy.
                        Err(_) if is_fallback => Vec::new(),
                        Err(fault) => {
                            let cause = format!("buffer {index}: {}", fault.cause);
                            return Err(Fault { cause, ..fault });
                        }
                    }
                }
            };
            buffers.push(bytes)?;
        }
        compression::decompress(&mut root, &json, &mut buffers)?;
        let joints =
            if root.skins.is_empty() { Vec::new() } else { world_transforms(&root, &json) };
        Ok(Self { root, json, storage: storage.clone(), buffers, files, joints })
    }

    /// What a node has of an extension, which is null if it has none.
    pub(super) fn node_extension(&self, node: Index<Node>, name: &str) -> &Value {
        &self.json["nodes"][node.value()]["extensions"][name]
    }

    /// An image's file.
    pub(super) fn image(&self, image: &Image) -> Result<Vec<u8>, String> {
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => {
                buffers::load(&self.storage, &self.files[0], uri).map_err(|fault| fault.cause)
            }
            (None, Some(view)) => {
                let bytes = self.buffers.view(self.get(view, "buffer view")?);
                Ok(bytes.ok_or("it reaches past its data")?.to_vec())
            }
            (None, None) => Err("it has no data".to_owned()),
        }
    }

    /// Each material's number and name.
    pub(super) fn material_names(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        let name = |at: usize| self.json["materials"][at]["name"].as_str().unwrap_or_default();
        (0..self.root.materials.len()).map(move |at| (at, name(at)))
    }

    pub(super) fn get<T>(&self, index: Index<T>, kind: &str) -> Result<&T, String>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| format!("names {kind} {index}, which it does not have"))
    }
}
