//! Reloads a level whose files have changed, and keeps the unsaved edits.

use sward::Mask;

use crate::document::{Document, have_same, merge};
use crate::state::{Block, Heights, History, Terrain};
use crate::{Error, Level};

/// The sections of a world file that can name other files.
const NAMING_FILES: [&str; 6] = ["ground", "ground_look", "masks", "meshes", "placed", "surfaces"];

fn has_same_grid(old: &Terrain, fresh: &Terrain) -> bool {
    old.now.has_grid_of(&old.saved) && old.now.ground.size() == fresh.now.ground.size()
}

/// Adds the unsaved sculpting of `old` to freshly loaded ground.
fn carry_sculpting(old: &Terrain, fresh: &mut Terrain, stamp: u64) -> Result<(), Error> {
    if !has_same_grid(old, fresh) {
        // There is no sample to add it to, so the sculpted ground stays whole, and gets a new file.
        fresh.now = Heights::new(old.now.ground.clone());
        let Some(all) = fresh.now.ground.size().and_then(Block::of_size) else { return Ok(()) };
        return fresh.now.write(all, &old.now.read(all)?, stamp);
    }
    for block in old.now.changes_from(&old.saved) {
        let mut heights = fresh.now.read(block)?;
        for ((height, now), saved) in
            heights.iter_mut().zip(old.now.read(block)?).zip(old.saved.read(block)?)
        {
            let most = sward::limits::HEIGHT as f32;
            if *height == saved {
                *height = now;
            } else if !now.is_nan() {
                *height = (*height + (now - saved)).clamp(-most, most);
            }
        }
        fresh.now.write(block, &heights, stamp)?;
    }
    Ok(())
}

/// # Saving and reloading
impl Level {
    /// Reads the level's files again, after another program has changed them. If they do not load,
    /// the level stays as it was.
    ///
    /// Unsaved edits are kept, but the undo history is not. Where both have changed the same key, mask
    /// or placed group, the unsaved edit wins. A mask or a group is then saved to a new file, so the
    /// other program's work is not lost.
    pub fn reload(&mut self) -> Result<(), Error> {
        self.end_stroke();
        let file = self.file.load_with(&self.path, std::iter::empty::<(&str, &[u8])>())?;
        let mut fresh = Self::of(file, &self.path, self.store.clone())?;
        (fresh.revision, fresh.generation) = (self.revision + 1, self.generation + 1);
        fresh.overrides = self.overrides;
        if self.is_unsaved() {
            let base = Document::parse(self.saved_text.clone())?;
            let document = merge(&base, &self.pointed_document()?, &fresh.document)?;
            self.carry_edits(document, &mut fresh)?;
        }
        *self = fresh;
        Ok(())
    }

    /// Replaces the world file's text, as from a text box in your editor. If it would not load, the
    /// error has each problem's line, and the level stays as it was.
    ///
    /// That is one undo step, unless it changes the ground, the masks, the meshes, the placed groups or
    /// the surfaces. Then their files are read again, and the undo history ends, as after a
    /// [`reload`](Self::reload).
    pub fn set_text(&mut self, text: &str) -> Result<(), Error> {
        let keeps_files = |new: &Document| {
            NAMING_FILES.iter().all(|section| have_same([new, &self.document], section))
        };
        let typed = Document::parse(text.into()).ok();
        if let Some(document) = typed.clone().filter(keeps_files) {
            return self.in_stroke(|level| level.replace_text(document));
        }
        self.end_stroke();
        // After an undo, the text may not name the files that a save has put the strokes in.
        let pointed = self.pointed_document()?;
        let typed = typed.map(|own| merge(&self.document, &pointed, &own)).transpose()?;
        let text = typed.as_ref().map_or(text, |own| &own.text);
        // A new group has no file until it is saved, so an empty table stands in for that.
        let tables = self.document.entries("placed").into_iter();
        let names = tables.filter_map(|table| table.get("file")?.as_str());
        let unwritten = names.filter(|name| self.read(name).is_none());
        let stand_ins = unwritten.map(|name| (self.path_of(name), "id,x,y,z\n".as_bytes()));
        let files = stand_ins.chain([(self.path.clone(), text.as_bytes())]);
        let file = self.file.load_with(&self.path, files)?;
        let document = Document::parse(text.into())?;
        let mut fresh = Self::of_document(file, document.clone(), &self.path, self.store.clone())?;
        let has_other_ground = !have_same([&document, &pointed], "ground");
        if has_other_ground
            && self.terrain.is_unsaved()
            && !has_same_grid(&self.terrain, &fresh.terrain)
        {
            return Err(Error::refused(
                "this [ground] has no place for the sculpting; undo that first",
            ));
        }
        (fresh.revision, fresh.generation) = (self.revision + 1, self.generation + 1);
        (fresh.overrides, fresh.saved_text) = (self.overrides, self.saved_text.clone());
        self.carry_edits(document, &mut fresh)?;
        *self = fresh;
        Ok(())
    }

    /// Gives a freshly loaded level the unsaved strokes and instances, and a document that names them.
    fn carry_edits(&self, document: Document, fresh: &mut Self) -> Result<(), Error> {
        if self.terrain.is_unsaved() {
            carry_sculpting(&self.terrain, &mut fresh.terrain, fresh.revision)?;
        }
        for name in document.names("masks") {
            let (theirs, Some(ours)) = (fresh.file.rules.mask(name), self.canvases.get(name))
            else {
                continue;
            };
            if ours.is_unsaved() || theirs.is_none() {
                let (mut ours, Mask { origin, spacing, .. }) = (ours.clone(), ours.base.clone());
                // If their ground has another size, ours must say where it lies.
                ours.is_stretched &=
                    theirs.is_some_and(|mask| (mask.origin, mask.spacing) == (origin, spacing));
                ours.base.outside =
                    theirs.filter(|_| ours.is_stretched).unwrap_or(&ours.base).outside;
                fresh.canvases.insert(name.to_owned(), ours);
            }
        }
        for name in document.names("placed") {
            let (theirs, Some(ours)) = (fresh.groups.get(name), self.groups.get(name)) else {
                continue;
            };
            if ours.is_unsaved() || theirs.is_none() {
                let mut ours = ours.clone();
                theirs.inspect(|theirs| ours.def = theirs.def.clone());
                fresh.groups.insert(name.to_owned(), ours);
            }
        }
        fresh.history = History::unsaved();
        fresh.install(document)
    }
}
