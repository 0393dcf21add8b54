//! A scene as the tables of a world file, and whatever it has that a file would name.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::classes::Material;
use godot::prelude::*;
use sward::{Mask, Placed};
use toml::{Table, Value};

use super::edits::Tiles;
use crate::base::Result;

/// The sections whose entries name files, and so take long to load.
const SLOW: [&str; 5] = ["ground", "meshes", "masks", "placed", "surfaces"];

/// Something that is wrong with a scene, or probably is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    /// The node under the world that it is about.
    pub(crate) node: Option<InstanceId>,
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

/// One table of the file.
#[derive(Clone)]
pub(super) struct Entry {
    /// Such as `layers` or `wind.profiles`. It is empty for the top level.
    pub(super) section: &'static str,
    /// Its name, in a section whose entries are not a list.
    pub(super) name: Option<String>,
    pub(super) table: Table,
    /// What messages call it.
    pub(super) title: String,
    pub(super) node: Option<InstanceId>,
}

/// How a mesh is drawn, besides its model.
#[derive(Clone, Default)]
pub(crate) struct Look {
    /// It changes when the model does.
    pub(crate) version: u64,
    /// For a model from a scene, its materials by the numbers that are their names in the model.
    pub(crate) materials: Vec<Option<Gd<Material>>>,
    pub(crate) has_impostor: bool,
}

/// A layer's paint.
#[derive(Clone)]
pub(crate) struct Paint {
    pub(crate) mask: String,
    /// What the mask's image has. The editor's world gets the rest as strokes, which regrow less.
    pub(crate) in_image: Tiles,
    pub(crate) image_start: [i32; 2],
    pub(crate) now: Tiles,
    pub(crate) layer: usize,
    pub(super) is_painted_in: bool,
    /// The places of the instances that have been removed from it.
    pub(super) removed: Vec<[f64; 2]>,
}

#[derive(Clone)]
pub(crate) struct SurfaceNode {
    pub(crate) node: InstanceId,
    /// Its pose when its triangles were taken.
    pub(crate) pose: Transform3D,
    pub(crate) name: String,
    pub(crate) position: [f64; 3],
}

#[derive(Clone, Default)]
pub(crate) struct Draft {
    /// It is not in the text, since the integers of TOML's editors end at 2⁶³.
    pub(super) seed: u64,
    pub(super) entries: Vec<Entry>,
    /// Each has a name that changes with its contents.
    pub(super) files: BTreeMap<String, Arc<[u8]>>,
    pub(super) masks: Vec<Mask>,
    pub(super) placed: Vec<Placed>,
    pub(super) notes: Vec<Note>,
    /// The resources by the keys of their layers, and by the names of their meshes.
    pub(crate) layers: Vec<(String, Gd<Resource>)>,
    pub(crate) meshes: Vec<(String, Gd<Resource>)>,
    pub(crate) looks: BTreeMap<String, Look>,
    pub(crate) paints: Vec<Paint>,
    /// The masks that are a Terrain3D's textures.
    pub(crate) terrain_masks: Vec<(String, u32)>,
    pub(crate) surfaces: Vec<SurfaceNode>,
}

impl Entry {
    pub(super) fn new(section: &'static str, title: impl Into<String>, table: Table) -> Self {
        Self { section, name: None, table, title: title.into(), node: None }
    }

    pub(super) fn named(section: &'static str, kind: &str, name: &str, table: Table) -> Self {
        Self {
            name: Some(name.to_owned()),
            ..Self::new(section, format!("{kind} {name:?}"), table)
        }
    }

    pub(super) fn is_slow(&self) -> bool {
        SLOW.contains(&self.section)
    }

    pub(super) fn text(&self) -> Result<String> {
        let (own, wrap) = (Value::Table(self.table.clone()), |name: &str, inner| {
            Table::from_iter([(name.to_owned(), inner)])
        });
        let inner = match (self.section, &self.name) {
            ("" | "ground", _) => own,
            (_, Some(name)) => wrap(name, own).into(),
            (_, None) => vec![own].into(),
        };
        let names = self.section.rsplit_terminator('.');
        Ok(toml::to_string(&names.fold(inner, |inner, name| wrap(name, inner).into()))? + "\n")
    }

    pub(super) fn note(&self, text: &str, is_error: bool) -> Note {
        let has_title = text.to_lowercase().starts_with(&self.title.to_lowercase());
        let text = if has_title { text.to_owned() } else { format!("{}: {text}", self.title) };
        Note { node: self.node, text, is_error }
    }
}

impl Draft {
    /// The text, and the number of the line on which each entry starts.
    pub(super) fn text(&self) -> Result<(String, Vec<usize>)> {
        let (mut text, mut starts, mut lines) = ("format = 1\n".to_owned(), Vec::new(), 1);
        for entry in &self.entries {
            let own = entry.text()?;
            starts.push(lines + 1);
            (lines, text) = (lines + own.lines().count(), text + &own);
        }
        Ok((text, starts))
    }
}
