//! A table of the world file that is being changed.

use toml_edit::{DocumentMut, InlineTable, Item, Key, RawString, Table, TableLike, Value};

use super::values::{assign, insert_item, is_same, remove_item};

/// How a new table inside this one is written.
#[derive(Clone, Copy, PartialEq)]
enum Nesting {
    Headers,
    DottedKeys,
    Inline,
}

pub(crate) struct Spot<'a> {
    table: &'a mut dyn TableLike,
    nesting: Nesting,
}

fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

impl<'a> Spot<'a> {
    pub(super) fn root(toml: &'a mut DocumentMut) -> Self {
        Self { table: toml.as_table_mut(), nesting: Nesting::Headers }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Item> {
        self.table.get(key)
    }

    /// Whether a key has this value, however that is written.
    pub(crate) fn has(&self, key: &str, value: &Value) -> bool {
        self.get(key).and_then(Item::as_value).is_some_and(|own| is_same(own, value))
    }

    /// Goes into the table under a key, and adds it if it is missing.
    pub(crate) fn child(&mut self, key: &str) -> Spot<'_> {
        if !self.table.get(key).is_some_and(Item::is_table_like) {
            let mut table = Table::new();
            table.set_implicit(true);
            table.set_dotted(self.nesting == Nesting::DottedKeys);
            let is_inline = self.nesting == Nesting::Inline;
            self.table
                .insert(key, if is_inline { InlineTable::new().into() } else { table.into() });
        }
        let item = self.table.get_mut(key).expect("it was just added");
        let nesting = if item.is_inline_table() { Nesting::Inline } else { self.nesting };
        Spot { table: item.as_table_like_mut().expect("it is a table"), nesting }
    }

    /// Says that new tables inside this one get dotted keys, and no headers.
    pub(crate) fn with_dotted_keys(self) -> Self {
        let is_inline = self.nesting == Nesting::Inline;
        Self { nesting: if is_inline { Nesting::Inline } else { Nesting::DottedKeys }, ..self }
    }

    /// Goes into an entry of a list of tables, which must exist.
    pub(crate) fn entry(&mut self, list: &str, index: usize) -> Spot<'_> {
        let found = self.table.get_mut(list).and_then(|list| list.get_mut(index));
        let item = found.expect("the caller has found the entry");
        let nesting = if item.is_inline_table() { Nesting::Inline } else { Nesting::DottedKeys };
        Spot { table: item.as_table_like_mut().expect("the list has tables"), nesting }
    }

    /// Adds an empty entry at the end of a list of tables, and goes into it.
    pub(crate) fn push(&mut self, list: &str) -> Spot<'_> {
        let count = match self.table.entry(list).or_insert_with(toml_edit::array) {
            Item::ArrayOfTables(tables) => {
                tables.push(Table::new());
                tables.len()
            }
            item => {
                let array = item.as_array_mut().expect("the file was valid");
                insert_item(array, array.len(), InlineTable::new().into());
                array.len()
            }
        };
        self.entry(list, count - 1)
    }

    /// Removes an entry of a list of tables.
    pub(crate) fn remove_entry(&mut self, list: &str, index: usize) {
        match self.table.get_mut(list) {
            Some(Item::ArrayOfTables(tables)) => {
                let removed = tables.remove(index);
                self.keep_heading_of(&removed);
            }
            Some(Item::Value(Value::Array(array))) => remove_item(array, index),
            _ => {}
        }
    }

    /// Removes a table from a section such as `[paths]`.
    pub(crate) fn remove_named(&mut self, section: &str, name: &str) {
        if let Some(Item::Table(removed)) = self.child(section).table.remove(name) {
            self.keep_heading_of(&removed);
        }
    }

    /// A comment that a blank line sets apart from a removed table is not about that table alone.
    /// It moves to the table that came next, or else to the end of the one before.
    fn keep_heading_of(&mut self, removed: &Table) {
        let above = text(removed.decor().prefix()).replace("\r\n", "\n");
        let Some(end) = above.rfind("\n\n").filter(|&end| above[..end].contains('#')) else {
            return;
        };
        let mut positions = Vec::new();
        each_table(self.table, &mut |table| positions.extend(table.position()));
        let later = positions.iter().copied().filter(|&at| Some(at) > removed.position()).min();
        let heir = later.or(positions.into_iter().max());
        each_table(self.table, &mut |table| {
            if table.position().is_some() && table.position() == heir {
                let joined = format!("{}\n{}", &above[..end], text(table.decor().prefix()));
                table.decor_mut().set_prefix(joined);
            }
        });
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>) {
        match self.table.get_mut(key) {
            Some(slot) if slot.is_value() => assign(slot, value.into()),
            Some(slot) => {
                assign(slot, value.into());
                // A key that was in a header has no space after it.
                if slot.is_value() {
                    self.table.key_mut(key).into_iter().for_each(|mut key| key.fmt());
                }
            }
            None => {
                self.table.insert(key, Item::Value(value.into()));
                self.tidy();
            }
        }
    }

    pub(crate) fn remove(&mut self, key: &str) {
        if self.table.remove(key).is_some() {
            self.tidy();
        }
    }

    /// Puts the spaces of an inline table right after a change of its keys, unless it has comments.
    fn tidy(&mut self) {
        let is_plain = |(key, item): (&str, &Item)| {
            let before = self.table.key(key).map(|key| text(key.leaf_decor().prefix()));
            let after = item.as_value().map(|value| text(value.decor().suffix()));
            !before.into_iter().chain(after).any(|text| text.contains('\n'))
        };
        if self.nesting == Nesting::Inline && self.table.iter().all(is_plain) {
            self.table.fmt();
        }
    }

    /// Gives a key another name that says the same, and keeps its comments.
    pub(crate) fn rename(&mut self, old: &str, new: &str) {
        let comments = self.table.key(old).map(|key| key.leaf_decor().clone());
        if let Some((comments, item)) = comments.zip(self.table.remove(old)) {
            self.table.entry_format(&Key::new(new).with_leaf_decor(comments)).or_insert(item);
        }
    }

    /// Replaces the keys `old` by a key with a value. Where there is room for comments, the old lines
    /// stay as comments above it.
    pub(crate) fn supersede(&mut self, old: &[&str], key: &str, value: Value) {
        let mut lines = String::new();
        for name in old {
            let above = self.table.key(name).map(|key| text(key.leaf_decor().prefix()).to_owned());
            if let Some(Item::Value(value)) = self.table.remove(name) {
                let line = value.to_string().trim().replace('\n', "\n# ");
                lines += &format!("{}# {name} = {line}\n", above.unwrap_or_default());
            }
        }
        self.set(key, value);
        if let Some(mut key) = self.table.key_mut(key).filter(|_| self.nesting != Nesting::Inline) {
            key.leaf_decor_mut().set_prefix(lines);
        }
    }
}

/// Visits every table under one, however deep.
pub(super) fn each_table(parent: &mut dyn TableLike, visit: &mut dyn FnMut(&mut Table)) {
    for (_, item) in parent.iter_mut() {
        let tables = match item {
            Item::Table(table) => vec![table],
            Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
            _ => Vec::new(),
        };
        for table in tables {
            visit(table);
            each_table(table, visit);
        }
    }
}
