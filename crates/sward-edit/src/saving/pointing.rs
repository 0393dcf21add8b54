//! Makes the world file name the files that saves have written.

use toml_edit::Item;

use crate::document::Document;
use crate::state::Pointer;
use crate::{Error, Level};

/// The table of the world file that a source file belongs to.
#[derive(Clone, PartialEq)]
pub(super) enum Part {
    Ground,
    Mask(String),
    Group(String),
}

/// Applies pointers to a document. Those of parts that it does not have are skipped.
pub(super) fn pointed(
    document: &Document,
    pointers: &[(Part, Pointer)],
) -> Result<Document, Error> {
    let ground = document.section("ground").into_iter().flat_map(|keys| keys.iter());
    let ground_keys = Vec::from_iter(ground.map(|(key, _)| key));
    document.changed(|mut root| {
        for (part, pointer) in pointers {
            match part {
                Part::Ground => pointer.apply(&mut root.child("ground"), &ground_keys),
                Part::Mask(name) if document.names("masks").contains(&&**name) => {
                    let mut masks = root.child("masks");
                    if masks.get(name).is_some_and(Item::is_str) && pointer.keys.is_empty() {
                        masks.set(name, pointer.source.1.clone());
                        continue;
                    }
                    let mut table = masks.child(name);
                    table.rename("value", "outside");
                    pointer.apply(&mut table, &["channel"]);
                }
                Part::Mask(_) => {}
                Part::Group(name) => {
                    if let Some((index, _)) = document.entry_named("placed", name) {
                        pointer.apply(&mut root.entry("placed", index), &["node"]);
                    }
                }
            }
        }
    })
}

impl Level {
    /// The level's document, naming the files that earlier saves have written.
    pub(super) fn pointed_document(&self) -> Result<Document, Error> {
        let masks =
            self.canvases.iter().map(|(name, canvas)| (Part::Mask(name.clone()), &canvas.pointer));
        let groups =
            self.groups.iter().map(|(name, group)| (Part::Group(name.clone()), &group.pointer));
        let all = [(Part::Ground, &self.terrain.pointer)].into_iter().chain(masks).chain(groups);
        pointed(
            &self.document,
            &Vec::from_iter(all.filter_map(|(part, own)| Some((part, own.clone()?)))),
        )
    }
}
