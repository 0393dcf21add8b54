//! Takes typed values out of a TOML table, and reports whatever is wrong or left over.

use std::cell::RefCell;

use sward::Severity;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::report::{Report, UnknownKey};
use super::{FromValue, nearest};
use crate::{DiagnosticKind, Error};

/// A value, with its place in the text.
pub(crate) type Located<'a> = &'a Spanned<DeValue<'a>>;

/// A table being read. When it is dropped, each key that nobody asked for is an error.
pub(crate) struct Table<'a> {
    entries: &'a DeTable<'a>,
    offset: usize,
    /// What messages call this table, such as "a layer".
    what: &'static str,
    known: RefCell<Vec<&'static str>>,
    report: &'a Report,
}

impl<'a> Table<'a> {
    pub(crate) fn root(document: &'a DeTable<'a>, what: &'static str, report: &'a Report) -> Self {
        Self { entries: document, offset: 0, what, known: RefCell::default(), report }
    }

    fn nested(&self, value: Located<'a>, what: &'static str) -> Option<Self> {
        let (offset, report) = (value.span().start, self.report);
        let entries = value.get_ref().as_table();
        if entries.is_none() {
            let message = format!("{what} must be a table of keys");
            report.error(offset, DiagnosticKind::WrongType, message);
        }
        entries.map(|entries| Self { entries, offset, what, known: RefCell::default(), report })
    }

    /// Looks a key up, and records that this table knows it.
    fn value(&self, key: &'static str) -> Option<Located<'a>> {
        self.known.borrow_mut().push(key);
        self.entries.get(key)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn has(&self, key: &'static str) -> bool {
        self.value(key).is_some()
    }

    /// Whether the table has a key, with a value that passes a test.
    pub(crate) fn has_such(&self, key: &'static str, test: fn(&DeValue<'a>) -> bool) -> bool {
        self.value(key).is_some_and(|value| test(value.get_ref()))
    }

    pub(crate) fn is_empty_list(&self, key: &'static str) -> bool {
        self.has_such(key, |value| value.as_array().is_some_and(|all| all.is_empty()))
    }

    /// Counts the errors in the whole document so far.
    pub(crate) fn error_count(&self) -> usize {
        self.report.error_offsets().len()
    }

    /// Returns the byte offset of a key's value, or of the table if it has no such key.
    pub(crate) fn offset_of(&self, key: &str) -> usize {
        self.entries.get(key).map_or(self.offset, |value| value.span().start)
    }

    pub(crate) fn report(&self, severity: Severity, key: &str, message: impl Into<String>) {
        self.report.add(self.offset_of(key), severity, message);
    }

    pub(crate) fn error(&self, key: &str, message: impl Into<String>) {
        self.report(Severity::Error, key, message);
    }

    pub(crate) fn wrong_type(&self, key: &str, message: String) {
        self.report.error(self.offset_of(key), DiagnosticKind::WrongType, message);
    }

    /// Reports another file's error at the key that names that file.
    pub(crate) fn quote(&self, key: &str, error: &Error) {
        self.report.error(self.offset_of(key), error.diagnostics[0].kind, error.summary());
    }

    /// Reports each problem that the core found with what was read from this table, at the value
    /// that its path names after `prefix`, or as near as there is one.
    pub(crate) fn accept<T>(&self, checked: Result<T, sward::Error>, prefix: &str) -> Option<T> {
        let problems = match checked {
            Ok(value) => return Some(value),
            Err(sward::Error::Invalid(problems)) => problems,
            Err(_) => Vec::new(),
        };
        for sward::Problem { path, message, .. } in problems {
            let path = path.trim_start_matches(prefix);
            let mut steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
            let first = steps.next().and_then(|key| self.entries.get(key));
            let values =
                std::iter::successors(first, |value| match (value.get_ref(), steps.next()?) {
                    (DeValue::Array(items), step) => items.get(step.parse::<usize>().ok()?),
                    (value, step) => value.as_table()?.get(step),
                });
            let offset = values.last().map_or(self.offset, |value| value.span().start);
            self.report.add(offset, Severity::Error, message);
        }
        None
    }

    /// Returns `None` if the key is missing, or if its value has the wrong type, which is reported.
    pub(crate) fn get<T: FromValue>(&self, key: &'static str) -> Option<T> {
        let value = self.value(key)?.get_ref();
        let read = T::from_value(value);
        match value.as_str().filter(|_| T::IS_WORD) {
            _ if read.is_some() => {}
            Some(word) => self.wrong_word(key, word, &T::expected()),
            None => self.wrong_type(key, format!("`{key}` must be {}", T::expected())),
        }
        read
    }

    pub(super) fn wrong_word(&self, key: &str, word: &str, expected: &str) {
        self.error(key, format!("`{key}` is {word:?}, but must be {expected}"));
    }

    /// Reports a key if it is missing. `hint` is appended to the message.
    pub(crate) fn need(&self, key: &'static str, hint: &str) {
        if !self.has(key) {
            self.error(key, format!("{} needs `{key}`{hint}", self.what));
        }
    }

    pub(crate) fn require<T: FromValue>(&self, key: &'static str) -> Option<T> {
        self.need(key, "");
        self.get(key)
    }

    /// Returns which one of these keys the table has. None of them, or several, is an error.
    pub(crate) fn one_of(&self, keys: &[&'static str]) -> Option<&'static str> {
        let present: Vec<_> = keys.iter().copied().filter(|key| self.has(key)).collect();
        match present[..] {
            [key] => return Some(key),
            [] => self.error("", format!("{} needs `{}`", self.what, keys.join("` or `"))),
            [first, second, ..] => {
                self.error(second, format!("{} has `{first}` or `{second}`, not both", self.what));
            }
        }
        None
    }

    /// Refuses keys that would have no effect, and says why.
    pub(crate) fn refuse(&self, keys: &[&'static str], why: &str) {
        for key in keys.iter().filter(|key| self.entries.contains_key(**key)) {
            self.known.borrow_mut().push(key);
            self.error(key, format!("`{key}` {why}"));
        }
    }

    pub(crate) fn table(&self, key: &'static str, what: &'static str) -> Option<Self> {
        self.nested(self.value(key)?, what)
    }

    /// Reads each table of a list. An item that is not a table is reported and passed as `None`, so
    /// that the others keep their indices.
    pub(crate) fn list<T>(
        &self,
        key: &'static str,
        what: &'static str,
        read: impl FnMut(usize, Option<&Table<'_>>) -> T,
    ) -> Option<Vec<T>> {
        self.list_with(key, what, None, read)
    }

    /// Does the same. With a `shorthand` key, a text stands for a table that has only that.
    pub(crate) fn list_with<T>(
        &self,
        key: &'static str,
        what: &'static str,
        shorthand: Option<&'static str>,
        mut read: impl FnMut(usize, Option<&Table<'_>>) -> T,
    ) -> Option<Vec<T>> {
        let items = self.value(key)?.get_ref().as_array();
        if items.is_none() {
            self.wrong_type(key, format!("`{key}` must be a list of tables, each {what}"));
        }
        let items = items?.iter().enumerate();
        let one = |(index, item)| self.open(item, what, shorthand, |table| read(index, table));
        Some(items.map(one).collect())
    }

    fn open<T>(
        &self,
        item: Located<'a>,
        what: &'static str,
        shorthand: Option<&'static str>,
        read: impl FnOnce(Option<&Table<'_>>) -> T,
    ) -> T {
        let Some(key) = shorthand.filter(|_| item.get_ref().is_str()) else {
            return read(self.nested(item, what).as_ref());
        };
        let entries = DeTable::from_iter([(Spanned::new(item.span(), key.into()), item.clone())]);
        let mut table = Table::root(&entries, what, self.report);
        table.offset = item.span().start;
        read(Some(&table))
    }

    /// Reads each table of a table whose keys are the user's own names.
    /// With a `shorthand` key, a text stands for a table that has only that.
    pub(crate) fn named<T>(
        &self,
        key: &'static str,
        what: &'static str,
        shorthand: Option<&'static str>,
        mut read: impl FnMut(&str, Option<&Table<'_>>) -> T,
    ) -> Vec<T> {
        let Some(value) = self.value(key) else { return Vec::new() };
        let Some(entries) = value.get_ref().as_table() else {
            let message = format!("`{key}` must be tables with names, such as [{key}.NAME]");
            self.wrong_type(key, message);
            return Vec::new();
        };
        let one = |(name, item): (&Spanned<DeString<'a>>, Located<'a>)| {
            self.open(item, what, shorthand, |table| read(name.get_ref(), table))
        };
        entries.iter().map(one).collect()
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        let known = self.known.borrow();
        self.report.homes.borrow_mut().extend(known.iter().map(|&key| (key, self.what)));
        for key in self.entries.keys().filter(|key| !known.contains(&&**key.get_ref())) {
            self.report.unknown_keys.borrow_mut().push(UnknownKey {
                offset: key.span().start,
                key: key.get_ref().to_string(),
                table: self.what,
                near: nearest(key.get_ref(), known.iter().copied()),
            });
        }
    }
}
