//! Saves a level: plans its files, checks that they read back as the level, and writes them.

use std::path::PathBuf;

use sward::{Ground, Mask};
use sward_io::WorldFile;

use super::plan::{Plan, Saved};
use super::pointing::{Part, pointed};
use crate::document::Document;
use crate::state::Pointer;
use crate::{Error, Level};

/// A plan that has been checked.
struct Ready {
    files: Vec<(PathBuf, Vec<u8>)>,
    document: Document,
    pointers: Vec<(Part, Pointer)>,
    parts: Vec<(Part, u64)>,
    superseded: Vec<(String, String)>,
    /// The level as it loads from those files.
    loaded: WorldFile,
}

fn is_same_ground(a: &Ground, b: &Ground) -> bool {
    let [columns, rows] = a.size().unwrap_or([1; 2]);
    let line = |ground: &Ground, row: u32| {
        let heights = ground.heights([0, row as i32], [columns, 1]).ok()?;
        Some(Vec::from_iter(heights.into_iter().map(|height| (!height.is_nan()).then_some(height))))
    };
    (a.size(), a.def()) == (b.size(), b.def()) && (0..rows).all(|row| line(a, row) == line(b, row))
}

/// # Saving and reloading
impl Level {
    /// Ends the stroke, and writes whatever has changed: masks, the heightmap, CSVs and the world file,
    /// which keeps its comments and its layout. Either all are written, or none is.
    ///
    /// A source that cannot be written back as it was is never replaced. The level gets a new file
    /// beside it, and the world file is pointed at that. If someone has changed the world file, the
    /// level is [reloaded](Self::reload) first.
    pub fn save(&mut self) -> Result<Saved, Error> {
        self.end_stroke();
        if *self.file.text_of(&self.path)? != *self.saved_text {
            self.reload()?;
        }
        let ready = match self.prepare(true) {
            // A RAW file's new samples may make its reader guess another type or byte order.
            Err(_) if self.terrain.is_unsaved() => self.prepare(false),
            ready => ready,
        }?;
        self.store.write(&ready.files)?;

        for (part, pointer) in ready.pointers {
            let slot = match &part {
                Part::Ground => Some(&mut self.terrain.pointer),
                Part::Mask(name) => self.canvases.get_mut(name).map(|canvas| &mut canvas.pointer),
                Part::Group(name) => self.groups.get_mut(name).map(|group| &mut group.pointer),
            };
            slot.into_iter().for_each(|slot| *slot = Some(pointer.clone()));
        }
        ready.parts.into_iter().for_each(|(part, fingerprint)| self.mark_saved(&part, fingerprint));
        (self.file.files, self.file.warnings) = (ready.loaded.files, ready.loaded.warnings);
        (self.saved_text, self.document) = (ready.document.text.clone(), ready.document);
        self.history.mark_saved();
        Ok(Saved {
            files: ready.files.into_iter().map(|(path, _)| path).collect(),
            superseded: ready.superseded,
        })
    }

    fn mark_saved(&mut self, part: &Part, fingerprint: u64) {
        match part {
            Part::Ground => self.terrain.saved = self.terrain.now.clone(),
            Part::Mask(name) => {
                self.canvases
                    .get_mut(name)
                    .into_iter()
                    .for_each(|canvas| canvas.saved = canvas.tiles.clone());
            }
            Part::Group(name) => {
                let Some(group) = self.groups.get_mut(name) else { return };
                (group.saved, group.plain_file) = (group.transforms.clone(), Some(fingerprint));
                (group.is_new, group.def.stable_ids) = (false, Some(true));
            }
        }
    }

    fn prepare(&self, may_replace_ground: bool) -> Result<Ready, Error> {
        let before = self.pointed_document()?;
        let Plan { mut files, pointers, parts, superseded, .. } =
            Plan::new(self, &before, may_replace_ground)?;
        let document = pointed(&before, &pointers)?;
        if document.text != self.saved_text {
            files.push((self.store.address(&self.path), document.text.as_bytes().to_vec()));
        }
        let loaded = self
            .file
            .load_with(&self.path, files.iter().map(|(path, bytes)| (path, &bytes[..])))?;
        for (part, _) in &parts {
            let (is_same, what) = match part {
                Part::Ground => {
                    (is_same_ground(&loaded.ground, self.ground()), "the ground".to_owned())
                }
                Part::Mask(name) => (
                    loaded.rules.mask(name) == Some(&self.canvases[name].mask()),
                    format!("the mask {name:?}"),
                ),
                Part::Group(name) => {
                    let (own, read) =
                        (&self.groups[name], loaded.placed.iter().find(|def| def.name == *name));
                    (
                        read.is_some_and(|read| own.has_transforms(&read.transforms)),
                        format!("the group {name:?}"),
                    )
                }
            };
            if !is_same {
                return Err(Error::Refused(format!(
                    "nothing was saved, since {what} would not read back as it is"
                )));
            }
        }
        // A mask with no grid of its own lies differently on a ground of another size.
        let is_moved = |mask: &&Mask| {
            let read =
                loaded.rules.mask(&mask.name).filter(|_| !self.canvases.contains_key(&mask.name));
            read.is_some_and(|read| (read.origin, read.spacing) != (mask.origin, mask.spacing))
        };
        if let Some(Mask { name, .. }) = self.file.rules.masks.iter().find(is_moved) {
            let cause = format!(
                "the mask {name:?} would lie elsewhere; give it a `spacing` and an `origin`"
            );
            return Err(Error::Refused(format!("nothing was saved, since {cause}")));
        }
        Ok(Ready { files, document, pointers, parts, superseded, loaded })
    }
}
