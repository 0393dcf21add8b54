//! Collects the JSON and the binary buffer of a GLB, and writes them out.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value, json};
use sward_plants::Texture;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

#[derive(Default)]
pub(crate) struct Glb {
    pub(super) bytes: Vec<u8>,
    /// The top-level arrays of the glTF's JSON, by name.
    pub(super) lists: Map<String, Value>,
    /// The nodes as JSON text, which takes less memory, since there may be millions.
    pub(super) nodes: Vec<String>,
    pub(super) extensions: BTreeSet<String>,
    pub(super) required: BTreeSet<String>,
    /// The textures that have been added, with their indices.
    pub(super) textures: Vec<(Arc<Texture>, usize)>,
    /// Where the items that were copied from other files are now, by their file, list and number.
    pub(super) copies: BTreeMap<(PathBuf, &'static str, u64), usize>,
}

impl Glb {
    /// Appends an item to one of the arrays, and returns its index.
    pub(super) fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.lists.entry(list).or_insert(json!([]));
        let list = list.as_array_mut().expect("it holds only lists");
        list.push(item);
        list.len() - 1
    }

    pub(crate) fn node(&mut self, node: &Value) -> usize {
        self.nodes.push(node.to_string());
        self.nodes.len() - 1
    }

    pub(super) fn view(
        &mut self,
        bytes: impl IntoIterator<Item = u8>,
        target: Option<u32>,
    ) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        let mut view =
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start });
        target.inspect(|&target| view["target"] = target.into());
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub(super) fn floats<const N: usize>(
        &mut self,
        values: impl IntoIterator<Item = [f32; N]>,
        target: Option<u32>,
    ) -> usize {
        let ([mut low, mut high], mut count) = ([[f32::INFINITY; N], [f32::NEG_INFINITY; N]], 0);
        let values = values.into_iter().inspect(|value| {
            (0..N).for_each(|at| {
                (low[at], high[at]) = (low[at].min(value[at]), high[at].max(value[at]))
            });
            count += 1;
        });
        let view = self.view(values.flatten().flat_map(f32::to_le_bytes), target);
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        let accessor = json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": kind, "min": low[..], "max": high[..] });
        self.push("accessors", accessor)
    }

    pub(super) fn attribute<const N: usize>(
        &mut self,
        values: impl IntoIterator<Item = [f32; N]>,
    ) -> usize {
        self.floats(values, Some(VERTICES))
    }

    pub(super) fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self.view(indices.iter().flat_map(|index| index.to_le_bytes()), Some(INDICES));
        let accessor = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
        self.push("accessors", accessor)
    }

    pub(super) fn image(&mut self, bytes: Vec<u8>, kind: &str) -> usize {
        let view = self.view(bytes, None);
        self.push("images", json!({ "bufferView": view, "mimeType": kind }))
    }

    /// The file, with one more node that is all of its scene.
    pub(super) fn into_bytes(mut self, node: &Value) -> Vec<u8> {
        let (node, mut bytes) = (self.node(node), Vec::new());
        self.write(&[node], &mut bytes)
            .expect("a model is under 4 GiB, and memory takes any write");
        bytes
    }

    /// Writes the file, with one scene that has these nodes.
    pub(crate) fn write(mut self, top_nodes: &[usize], file: &mut dyn Write) -> io::Result<()> {
        let scene = if top_nodes.is_empty() { json!({}) } else { json!({ "nodes": top_nodes }) };
        self.push("scenes", scene);
        if !self.bytes.is_empty() {
            self.push("buffers", json!({ "byteLength": self.bytes.len() }));
        }
        let (used, required) = (self.extensions.clone(), self.required.clone());
        for (key, names) in [("extensionsUsed", used), ("extensionsRequired", required)] {
            names.into_iter().for_each(|name| _ = self.push(key, name.into()));
        }
        let mut text = r#"{"asset":{"version":"2.0","generator":"Sward"},"scene":0,"#.to_owned();
        if !self.nodes.is_empty() {
            text.extend([r#""nodes":["#, &self.nodes.join(","), "],"]);
        }
        text += &Value::Object(self.lists).to_string()[1..];
        text.extend(std::iter::repeat_n(' ', text.len().next_multiple_of(4) - text.len()));

        let chunks = [(b"JSON", text.as_bytes()), (b"BIN\0", &self.bytes)];
        let chunks = chunks.into_iter().filter(|(_, bytes)| !bytes.is_empty());
        let whole = 12 + chunks.clone().map(|(_, bytes)| 8 + bytes.len() as u64).sum::<u64>();
        let whole = u32::try_from(whole)
            .map_err(|_| io::Error::other("a GLB holds at most 4 GiB; take a smaller region"))?;
        file.write_all(&[*b"glTF", 2u32.to_le_bytes(), whole.to_le_bytes()].concat())?;
        for (kind, bytes) in chunks {
            let length = (bytes.len() as u32).to_le_bytes();
            [&length, kind, bytes].into_iter().try_for_each(|part| file.write_all(part))?;
        }
        Ok(())
    }
}
