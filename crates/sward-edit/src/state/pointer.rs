//! The keys by which a table of the world file names the file that a save has written for it.

use toml_edit::{Item, Value};

use crate::document::Spot;

/// It is kept apart from the world file's text, because an undo can bring back a text from before
/// the save.
#[derive(Clone)]
pub(crate) struct Pointer {
    /// The key that names the source, such as `file`, and its value.
    pub(crate) source: (&'static str, Value),
    /// The keys that say how to read it.
    pub(crate) keys: Vec<(String, Value)>,
}

impl Pointer {
    pub(crate) fn to_file(name: &str) -> Self {
        Self { source: ("file", name.into()), keys: Vec::new() }
    }

    /// If the table names another source, that and the `obsolete` keys become comments.
    pub(crate) fn apply(&self, table: &mut Spot<'_>, obsolete: &[&str]) {
        let (key, value) = &self.source;
        if table.get(key).map(Item::as_str) != Some(value.as_str()) {
            let is_kept = |name: &&str| {
                self.keys.iter().any(|(kept, value)| kept == name && table.has(name, value))
            };
            let others = obsolete.iter().copied().filter(|name| name != key && !is_kept(name));
            table.supersede(&Vec::from_iter([*key].into_iter().chain(others)), key, value.clone());
        }
        self.keys.iter().for_each(|(key, value)| table.set(key, value.clone()));
    }
}
