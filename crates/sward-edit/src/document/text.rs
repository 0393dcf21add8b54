//! A world file as text, together with its parsed form.

use std::sync::Arc;

use toml_edit::{DocumentMut, Item, TableLike};

use super::spot::Spot;
use super::values::entries;
use crate::Error;

#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) text: Arc<str>,
    pub(super) toml: DocumentMut,
}

impl Document {
    pub(crate) fn parse(text: Arc<str>) -> Result<Self, Error> {
        Ok(Self { toml: text.parse().map_err(Error::refused)?, text })
    }

    /// Returns a changed copy, which has the same line ends.
    pub(crate) fn changed(&self, change: impl FnOnce(Spot<'_>)) -> Result<Self, Error> {
        let mut toml = self.toml.clone();
        change(Spot::root(&mut toml));
        self.with_toml(&toml)
    }

    pub(super) fn with_toml(&self, toml: &DocumentMut) -> Result<Self, Error> {
        let text = toml.to_string();
        // Printing tidies a few things, such as a missing last line break. That alone is no change.
        if text == self.toml.to_string() {
            return Ok(self.clone());
        }
        let text = text.replace("\r\n", "\n");
        Self::parse(
            if self.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text }.into(),
        )
    }

    pub(crate) fn section(&self, name: &str) -> Option<&dyn TableLike> {
        self.toml.get(name).and_then(Item::as_table_like)
    }

    /// The tables of a list such as `[[layers]]`.
    pub(crate) fn entries(&self, list: &str) -> Vec<&dyn TableLike> {
        self.toml.get(list).map(entries).unwrap_or_default()
    }

    /// Finds the index and the table of a list's entry by its `name`.
    pub(crate) fn entry_named(&self, list: &str, name: &str) -> Option<(usize, &dyn TableLike)> {
        let mut all = self.entries(list).into_iter().enumerate();
        all.find(|(_, table)| table.get("name").and_then(Item::as_str) == Some(name))
    }

    /// The `name` of each entry of a list, or the keys of a section such as `[masks]`.
    pub(crate) fn names(&self, of: &str) -> Vec<&str> {
        match self.section(of) {
            Some(section) => section.iter().map(|(name, _)| name).collect(),
            None => self
                .entries(of)
                .into_iter()
                .filter_map(|table| table.get("name")?.as_str())
                .collect(),
        }
    }
}
