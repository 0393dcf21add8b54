//! Decides which files a save writes, and what goes into them.

use std::io::Cursor;
use std::path::PathBuf;

use sward_io::{Axes, HeightmapDef, HeightmapFormat};
use toml_edit::{DocumentMut, Item, Value};

use super::pointing::Part;
use crate::document::Document;
use crate::formats::csv;
use crate::formats::heightmap::Layout;
use crate::state::{Canvas, Group, Pointer, fingerprint};
use crate::{Error, Level};

/// What a save has done.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Saved {
    /// The files that it wrote. A file with no changes is not among them.
    pub files: Vec<PathBuf>,
    /// Each source that could not be written back as it was, and the new file that the level now uses
    /// in its place, as the world file spells them.
    pub superseded: Vec<(String, String)>,
}

pub(super) struct Plan<'a> {
    level: &'a Level,
    document: &'a Document,
    pub(super) files: Vec<(PathBuf, Vec<u8>)>,
    pub(super) pointers: Vec<(Part, Pointer)>,
    pub(super) superseded: Vec<(String, String)>,
    /// The parts that are written, each with its file's fingerprint.
    pub(super) parts: Vec<(Part, u64)>,
}

/// The keys of `[ground]` that say what a definition does.
fn keys_of(def: &HeightmapDef) -> Result<Vec<(String, Value)>, Error> {
    let keys: DocumentMut = def.to_toml().parse().map_err(Error::refused)?;
    Ok(keys
        .iter()
        .filter_map(|(key, item)| Some((key.to_owned(), item.as_value()?.clone())))
        .collect())
}

impl<'a> Plan<'a> {
    /// Plans the files of everything that has changed, except the world file. Unless
    /// `may_replace_ground` is set, changed ground gets a new file.
    pub(super) fn new(
        level: &'a Level,
        document: &'a Document,
        may_replace_ground: bool,
    ) -> Result<Self, Error> {
        let (files, pointers, superseded, parts) = Default::default();
        let mut plan = Self { level, document, files, pointers, superseded, parts };
        if level.terrain.is_unsaved() && !(may_replace_ground && plan.replace_ground().is_some()) {
            plan.new_ground()?;
        }
        let canvases =
            level.file.rules.masks.iter().filter_map(|mask| level.canvases.get(&mask.name));
        canvases.filter(|canvas| canvas.is_unsaved()).for_each(|canvas| plan.mask(canvas));
        level
            .active_groups()
            .filter(|group| group.is_unsaved())
            .for_each(|group| plan.group(group));
        Ok(plan)
    }

    fn add(&mut self, part: Part, name: &str, bytes: Vec<u8>) {
        self.parts.push((part, fingerprint(&bytes)));
        self.files.push((self.level.store.address(&self.level.path_of(name)), bytes));
    }

    /// Names a new file. It goes beside its `source`, unless that is outside the level's folder.
    fn new_name(&mut self, source: Option<&str>, stem: &str, extension: &str) -> String {
        let Some(source) = source else {
            return self.level.unused_file(["", stem, extension], &self.files);
        };
        let path = source.replace('\\', "/");
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let is_inside =
            !folder.starts_with('/') && !folder.contains("..") && !folder.contains([':', '*', '{']);
        let own = name.rsplit_once('.').map_or(name, |(own, _)| own);
        let stem = if own.contains(['*', '{']) { stem } else { own.trim_end_matches("-edited") };
        let parts = [if is_inside { folder } else { "" }, &format!("{stem}-edited"), extension];
        let new = self.level.unused_file(parts, &self.files);
        self.superseded.push((source.to_owned(), new.clone()));
        new
    }

    fn replace_ground(&mut self) -> Option<()> {
        let (terrain, keys) = (&self.level.terrain, self.document.section("ground")?);
        let file = self
            .level
            .rewritable_heightmap(keys)
            .filter(|_| terrain.now.has_grid_of(&terrain.saved))?;
        let bytes =
            Layout::of(&file, keys, &terrain.saved.ground)?.encode(&terrain.now.ground, &file)?;
        self.add(Part::Ground, keys.get("heightmap")?.as_str()?, bytes);
        Some(())
    }

    /// Writes the ground as bare floats, which hold any height and any hole.
    fn new_ground(&mut self) -> Result<(), Error> {
        let ground = self.level.ground();
        if ground.size().is_none() {
            let (own, mut def) = (ground.def(), HeightmapDef::default());
            (def.spacing, def.origin, def.surface) = (Some(own.spacing), own.origin, own.surface);
            let height = ground.sample(own.origin).map_or(0.0, |plain| plain.height);
            let height = height.to_string().parse::<f64>().map_err(Error::refused)?;
            self.pointers.push((
                Part::Ground,
                Pointer { source: ("flat", height.into()), keys: keys_of(&def)? },
            ));
            self.parts.push((Part::Ground, 0));
            return Ok(());
        }
        let keys = self.document.section("ground");
        let source =
            keys.and_then(|keys| keys.get("heightmap").or(keys.get("mesh"))).and_then(Item::as_str);
        let (name, mut bytes) = (self.new_name(source, "ground", "r32"), Cursor::new(Vec::new()));
        let def = sward_io::write_heightmap(
            ground,
            None,
            (HeightmapFormat::R32, Axes::Sward),
            &mut bytes,
        );
        let keys = keys_of(&def.map_err(Error::writing(&self.level.path_of(&name)))?)?;
        self.add(Part::Ground, &name, bytes.into_inner());
        self.pointers.push((Part::Ground, Pointer { source: ("heightmap", name.into()), keys }));
        Ok(())
    }

    fn mask(&mut self, canvas: &Canvas) {
        let (level, mask) = (self.level, &canvas.base);
        let source = Level::image_name(self.document, &mask.name);
        let earlier = source.filter(|name| level.owns(name)).and_then(|name| level.read(name));
        let earlier = earlier.filter(|file| canvas.image(&canvas.saved).0.is_in(file));
        let name = match source.filter(|_| earlier.is_some()) {
            Some(name) => name.to_owned(),
            None => self.new_name(source, &mask.name, "png"),
        };
        let ((image, origin), mut pointer) = (canvas.image(&canvas.tiles), Pointer::to_file(&name));
        if !canvas.is_stretched {
            let [x, z] = mask.spacing;
            let spacing = if x == z { x.into() } else { Value::from_iter([x, z]) };
            pointer.keys =
                vec![("origin".into(), Value::from_iter(origin)), ("spacing".into(), spacing)];
            let entry = self.document.section("masks").and_then(|masks| masks.get(&mask.name));
            if mask.outside != 0.0 || entry.is_some_and(|keys| keys.get("outside").is_some()) {
                pointer.keys.push(("outside".into(), mask.outside.into()));
            }
        }
        self.add(Part::Mask(mask.name.clone()), &name, image.encode(earlier.as_deref()));
        self.pointers.push((Part::Mask(mask.name.clone()), pointer));
    }

    fn group(&mut self, group: &Group) {
        let (level, def) = (self.level, &group.def);
        let entry = self.document.entry_named("placed", &def.name).filter(|_| !group.is_new);
        let source = entry.and_then(|(_, table)| table.get("file")?.as_str());
        let is_as_it_was = |name: &&str| {
            let now = || level.read(name).map(|file| fingerprint(&file));
            group.plain_file.is_some() && level.owns(name) && now() == group.plain_file
        };
        let name = match source.filter(is_as_it_was) {
            Some(name) => name.to_owned(),
            None => self.new_name(source, &def.name, "csv"),
        };
        let has_heights =
            !def.on_ground || group.transforms.iter().any(|one| one.position[1] != 0.0);
        self.add(Part::Group(def.name.clone()), &name, csv::encode(&group.transforms, has_heights));
        self.pointers.push((Part::Group(def.name.clone()), Pointer::to_file(&name)));
    }
}
