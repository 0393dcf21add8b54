//! A level that is open for editing: its state, and the changes that all edits are made of.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sward::{Ground, Mask, Rules};
use sward_io::{Diagnostic, WorldFile, normalized_path};
use toml_edit::Item;

use crate::Error;
use crate::document::{Document, Spot};
use crate::formats::csv;
use crate::shape::{self, Shape};
use crate::state::{Canvas, Group, History, Splice, Step, Terrain, TileKey, fingerprint};
use crate::store::{Disk, Store};

/// The edits that will be one undo step.
#[derive(Default)]
pub(crate) struct Stroke {
    pub(crate) step: Step,
    /// The sculpted heights before rounding, so that changes too small for the file still add up.
    pub(crate) exact_heights: BTreeMap<TileKey, Vec<f64>>,
}

/// A world file and the files that it names, open for editing.
///
/// Edits change only the level in memory, until you [`save`](Self::save) it. Each is rounded at once
/// as its file will round it, so the saved level grows exactly what the edited one does. A
/// [`LiveWorld`](crate::LiveWorld) shows the edits as they are made.
pub struct Level {
    pub(crate) path: PathBuf,
    pub(crate) store: Arc<dyn Store>,
    pub(crate) document: Document,
    /// The world file's text in the store, when it was last read or written.
    pub(crate) saved_text: Arc<str>,
    /// What the document says. Its masks have no paint, and its groups have no instances.
    pub(crate) file: WorldFile,
    pub(crate) shapes: Vec<Shape>,
    pub(crate) terrain: Terrain,
    /// The masks that have been painted. These and the groups outlast an undo of their creation.
    pub(crate) canvases: BTreeMap<String, Canvas>,
    pub(crate) groups: BTreeMap<String, Group>,
    pub(crate) history: History,
    pub(crate) stroke: Option<Stroke>,
    /// Counts the changes.
    pub(crate) revision: u64,
    /// Counts the reloads.
    pub(crate) generation: u64,
    /// The seed and the quality that stand in for the file's.
    pub(crate) overrides: (Option<u64>, Option<f64>),
}

impl std::fmt::Debug for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Level").field("path", &self.path).finish_non_exhaustive()
    }
}

/// # Opening and reading
impl Level {
    /// Opens a world file on disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of(WorldFile::load(&path)?, path.as_ref(), Arc::new(Disk))
    }

    /// Opens a world file in a [`MemoryStore`](crate::MemoryStore), or in a store of your own.
    pub fn open_in(store: Arc<dyn Store>, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of(WorldFile::from_files(&path, store.clone())?, path.as_ref(), store)
    }

    pub(crate) fn of(file: WorldFile, path: &Path, store: Arc<dyn Store>) -> Result<Self, Error> {
        let document = Document::parse(file.text_of(path)?.into())?;
        Self::of_document(file, document, path, store)
    }

    /// `file` is what the document says.
    pub(crate) fn of_document(
        mut file: WorldFile,
        document: Document,
        path: &Path,
        store: Arc<dyn Store>,
    ) -> Result<Self, Error> {
        let groups = Vec::from_iter(file.placed.drain(..).map(Group::new));
        file.placed.extend(groups.iter().map(|group| group.def.clone()));
        let mut level = Self {
            path: path.to_owned(),
            store,
            saved_text: document.text.clone(),
            shapes: shape::all(&document),
            terrain: Terrain::new(file.ground.clone()),
            document,
            file,
            canvases: BTreeMap::new(),
            groups: BTreeMap::new(),
            history: History::default(),
            stroke: None,
            revision: 0,
            generation: 0,
            overrides: (None, None),
        };
        for mut group in groups {
            let entry = level.document.entry_named("placed", &group.def.name);
            let name = entry.and_then(|(_, table)| table.get("file")?.as_str());
            let is_csv = |name: &&str| !name.ends_with(".glb") && !name.ends_with(".gltf");
            let bytes = name.filter(is_csv).and_then(|name| level.read(name));
            let plain = bytes.filter(|bytes| csv::is_plain(bytes, group.saved.len()));
            group.plain_file = plain.map(|bytes| fingerprint(&bytes));
            level.groups.insert(group.def.name.clone(), group);
        }
        Ok(level)
    }

    /// Returns the path of the world file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the world file's text, with the unsaved changes.
    pub fn text(&self) -> &str {
        &self.document.text
    }

    /// Returns the level's settings, as its text now has them. This is cheap, because the placed
    /// groups have no instances, and the masks and the ground may lack the latest strokes. Use
    /// [`world_file`](Self::world_file) for all of it.
    pub fn settings(&self) -> &WorldFile {
        &self.file
    }

    /// Returns the authored ground, as it has been sculpted.
    pub fn ground(&self) -> &Ground {
        &self.terrain.now.ground
    }

    /// Returns the warnings from when the level was last loaded or saved.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.file.warnings
    }

    /// Returns the whole level with all its edits, as loading it would after a save. Use it to bake,
    /// or to start a game. It takes time in proportion to the painted masks and the placed instances.
    pub fn world_file(&self) -> WorldFile {
        let mut file = self.file.clone();
        file.rules = self.rules_with(|mask| self.canvases.get(&mask.name).map(Canvas::mask));
        file.ground = self.ground().clone();
        file.placed = self.active_groups().map(Group::placed).collect();
        file
    }

    /// Shows the level with another seed or quality than its file's. Neither is saved.
    pub fn override_with(&mut self, seed: Option<u64>, quality: Option<f64>) {
        self.overrides = (seed, quality);
        self.generation += 1;
    }

    /// The rules with the overrides and the groups' latest instances, and with other images for some
    /// masks.
    pub(crate) fn rules_with(&self, mut other: impl FnMut(&Mask) -> Option<Mask>) -> Rules {
        let (mut rules, (seed, quality)) = (self.file.rules.clone(), self.overrides);
        (rules.seed, rules.quality) =
            (seed.unwrap_or(rules.seed), quality.unwrap_or(rules.quality));
        for mask in &mut rules.masks {
            *mask = other(mask).unwrap_or_else(|| mask.clone());
        }
        let neighbors = Vec::from_iter(self.neighbor_groups().map(Group::placed));
        rules.set_neighbor_groups(&neighbors).expect("each edit leaves a group valid");
        let overgrown = Vec::from_iter(self.groups_with_surfaces().map(Group::placed));
        self.file.set_surfaces(&mut rules, &overgrown, self.ground());
        rules
    }

    /// The groups that a layer avoids or grows near.
    pub(crate) fn neighbor_groups(&self) -> impl Iterator<Item = &Group> {
        self.file.rules.neighbor_groups.iter().filter_map(|named| self.groups.get(named.name()))
    }

    /// The groups whose instances are surfaces.
    pub(crate) fn groups_with_surfaces(&self) -> impl Iterator<Item = &Group> {
        self.file.groups_with_surfaces().filter_map(|name| self.groups.get(name))
    }

    /// The groups that the document lists.
    pub(crate) fn active_groups(&self) -> impl Iterator<Item = &Group> {
        self.file.placed.iter().filter_map(|def| self.groups.get(&def.name))
    }

    /// The path of a file that the world file names.
    pub(crate) fn path_of(&self, name: &str) -> PathBuf {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        folder.join(name.replace('\\', "/"))
    }

    pub(crate) fn read(&self, name: &str) -> Option<Arc<[u8]>> {
        self.store.read(&self.store.address(&self.path_of(name))).ok()
    }

    /// The name of a mask's image in a document, if it has one.
    pub(crate) fn image_name<'a>(document: &'a Document, mask: &str) -> Option<&'a str> {
        let entry = document.section("masks")?.get(mask)?;
        entry.as_str().or_else(|| entry.get("file").and_then(Item::as_str))
    }

    /// Whether the level may rewrite a file that it names: one in its own folder, which it reads for
    /// only one purpose, and which is not part of a map.
    pub(crate) fn owns(&self, name: &str) -> bool {
        let relative = normalized_path(Path::new(&name.replace('\\', "/")));
        let path = normalized_path(&self.path_of(name));
        let read = Vec::from_iter(self.file.files.iter().map(|file| normalized_path(file)));
        let is_sidecar = |other: &PathBuf| {
            let extension = other.extension().unwrap_or_default().to_ascii_lowercase();
            let stem = other.with_extension("");
            ["pgw", "pngw", "wld", "tab", "prj", "xml", "msk"]
                .iter()
                .any(|known| extension == *known)
                && [path.with_extension(""), path.clone(), path.with_added_extension("aux")]
                    .contains(&stem)
        };
        let real = self.store.resolve(&self.path_of(name));
        relative.components().all(|part| matches!(part, std::path::Component::Normal(_)))
            && real.starts_with(self.store.resolve(&self.path_of("")))
            && self.file.files.iter().filter(|other| self.store.resolve(other) == real).count() <= 1
            && !read.iter().any(is_sidecar)
    }
}

impl Level {
    /// The step that the next change belongs to.
    pub(crate) fn step(&mut self) -> &mut Step {
        &mut self.stroke.get_or_insert_default().step
    }

    /// Makes a document the level's, unless it would not load.
    pub(crate) fn install(&mut self, document: Document) -> Result<(), Error> {
        let mut parts = self.file.clone();
        let mask = |name: &str| {
            self.canvases
                .get(name)
                .map(|canvas| &canvas.base)
                .or(self.file.rules.mask(name))
                .cloned()
        };
        parts.rules.masks = document.names("masks").into_iter().filter_map(mask).collect();
        let group = |name: &str| Some(self.groups.get(name)?.def.clone());
        parts.placed = document.names("placed").into_iter().filter_map(group).collect();
        parts.ground = self.ground().clone();
        self.file = parts.with_text(&document.text, &self.path)?;
        (self.shapes, self.document) = (shape::all(&document), document);
        self.revision += 1;
        Ok(())
    }

    /// Changes the world file's text, unless it would then not load.
    pub(crate) fn change_text(&mut self, change: impl FnOnce(Spot<'_>)) -> Result<(), Error> {
        self.replace_text(self.document.changed(change)?)
    }

    /// Installs a document within the step that is under way.
    pub(crate) fn replace_text(&mut self, document: Document) -> Result<(), Error> {
        let before = self.document.text.clone();
        if document.text != before {
            self.install(document)?;
            self.step().text.get_or_insert(before);
        }
        Ok(())
    }

    pub(crate) fn change_instance(&mut self, name: &str, splice: Splice) {
        self.revision += 1;
        let Some(group) = self.groups.get_mut(name) else { return };
        let (back, splices) = (group.splice(splice, self.revision), &mut self.step().splices);
        // A drag replaces one instance again and again, and only its first place matters.
        let is_covered = |(group, last): &(String, Splice)| {
            group == name && last.index == back.index && last.removes && back.removes
        };
        if back.inserts.is_none() || !splices.last().is_some_and(is_covered) {
            splices.push((name.to_owned(), back));
        }
    }
}
