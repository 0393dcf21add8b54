//! The state of one reading of a scene, and what is kept for the next.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use godot::prelude::*;
use sward::Mask;
use sward_edit::unused_name;
use toml::{Table, Value};

use super::draft::{Draft, Note};
use super::edits::Tiles;
use super::sources::SourceFile;
use crate::base::changes::{Probes, Watch};
use crate::keys::{Keyed, Values};
use crate::terrain::{MeshChoice, Terrain};

/// The meshes under a surface's node, as a glTF file.
pub(super) struct ExportedSurface {
    /// A fingerprint of the nodes.
    pub(super) version: u64,
    pub(super) pose: Transform3D,
    pub(super) bytes: Arc<[u8]>,
    /// Of the bytes.
    pub(super) hash: u64,
    pub(super) watch: Watch,
}

/// What a game's surfaces began as. Their plants depend on that, wherever the game has moved them.
#[derive(Default)]
pub(super) struct SurfacesAtRest {
    pub(super) poses: HashMap<InstanceId, Transform3D>,
    pub(super) meshes: MeshChoice,
}

/// What takes long to make from a scene, kept from one draft to the next.
#[derive(Default)]
pub(super) struct Cache {
    pub(super) sources: HashMap<InstanceId, (u64, SourceFile)>,
    /// By their names, each with a fingerprint of what it is made from.
    pub(super) masks: BTreeMap<String, (u64, Mask, Watch)>,
    pub(super) paints: BTreeMap<String, (Mask, [i32; 2], Tiles)>,
    pub(super) surfaces: HashMap<InstanceId, ExportedSurface>,
    pub(super) at_rest: SurfacesAtRest,
    /// Counts the masks that have been made again, which takes a new world.
    pub(super) mask_changes: u64,
    pub(super) paint_changes: u64,
}

pub(super) struct Describer<'a> {
    pub(super) world: &'a Gd<Node3D>,
    pub(super) terrain: Option<&'a Terrain>,
    pub(super) cache: &'a mut Cache,
    pub(super) is_for_export: bool,
    pub(super) draft: Draft,
    pub(super) probes: Probes,
    pub(super) watch: Watch,
    /// The names of the masks, profiles and paths that have been written.
    pub(super) names: HashMap<InstanceId, String>,
}

pub(super) fn put(table: &mut Table, key: &str, value: impl Into<Value>) {
    table.insert(key.to_owned(), value.into());
}

pub(super) fn first_of<const N: usize>(names: [String; N]) -> String {
    names.into_iter().find(|name| !name.is_empty()).unwrap_or_default()
}

impl Describer<'_> {
    pub(super) fn read<T: Keyed>(&mut self, value: &Variant) -> Option<(Gd<T>, Values)> {
        let object = value.try_to::<Gd<T>>().ok()?;
        let values = object.bind().values().clone();
        values.add_probes(&mut self.probes);
        Some((object, values))
    }

    pub(super) fn warn(&mut self, node: Option<InstanceId>, text: String) {
        self.draft.notes.push(Note { node, text, is_error: false });
    }

    /// Gives an object a name that no other entry of its section has.
    pub(super) fn name(&mut self, id: InstanceId, section: &str, wanted: &str) -> String {
        let entries = &self.draft.entries;
        let is_taken = |name: &str| {
            entries
                .iter()
                .any(|entry| entry.section == section && entry.name.as_deref() == Some(name))
                || (section == "masks" && self.draft.masks.iter().any(|mask| mask.name == name))
        };
        self.names.entry(id).insert_entry(unused_name(wanted, is_taken)).get().clone()
    }
}
