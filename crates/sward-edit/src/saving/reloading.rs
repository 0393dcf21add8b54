//! Reloads a level whose files have changed, and keeps the unsaved edits.

use sward::Mask;

use crate::document::{Document, merge};
use crate::state::{Block, Heights, History, Terrain};
use crate::{Error, Level};

/// Adds the unsaved sculpting of `old` to freshly loaded ground.
fn carry_sculpting(old: &Terrain, fresh: &mut Terrain, stamp: u64) -> Result<(), Error> {
    if !old.now.has_grid_of(&old.saved) || old.now.ground.size() != fresh.now.ground.size() {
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
            self.carry_edits(&mut fresh)?;
        }
        *self = fresh;
        Ok(())
    }

    fn carry_edits(&self, fresh: &mut Self) -> Result<(), Error> {
        let base = Document::parse(self.saved_text.clone())?;
        let document = merge(&base, &self.pointed_document()?, &fresh.document)?;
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
