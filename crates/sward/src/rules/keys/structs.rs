//! Structs whose fields are keys: describes them, converts them and validates them.

use std::fmt::Display;

use super::declaration::Declaration;
use super::field::{Field, KeyCheck};
use super::table::{KeyInfo, KeyTable, KeyType};
use super::value::KeyValue;
use crate::NameKind;
use crate::base::check::Check;

/// A struct that [`keys!`](super::keys) has declared.
pub(crate) trait KeyStruct: Sized {
    /// What messages call its table. If this is empty, the key that has the table names it.
    const TITLE: &str;
    /// Returns the struct with every field at its declared default.
    fn defaults() -> Self;
    fn each_field(&self, visit: impl FnMut(&Declaration, &dyn Field));
    fn each_field_mut(&mut self, visit: impl FnMut(&Declaration, &mut dyn Field));

    /// Checks each key against its declaration. `prefix` goes before each key's name in a problem.
    fn check_keys(&self, prefix: &str, check: &mut Check) {
        self.check_keys_and_names(prefix, &|_, _| true, check);
    }

    /// Does the same, and also checks that each name of a mesh, a mask or a layer `exists`.
    fn check_keys_and_names(
        &self,
        prefix: impl Display,
        exists: &dyn Fn(NameKind, &str) -> bool,
        check: &mut Check,
    ) {
        self.each_field(|declared, field| {
            let path = format_args!("{prefix}{}", declared.path);
            field.check_key(&KeyCheck { declared, path, exists }, check);
        });
    }

    /// Whether each key is valid by itself. A check that compares keys asks this first, so that one
    /// mistake gives one error.
    fn has_valid_keys(&self) -> bool {
        let mut check = Check::default();
        self.check_keys("", &mut check);
        check.problems.is_empty()
    }
}

impl<T: KeyStruct> Field for T {
    fn blank() -> Self {
        T::defaults()
    }
    fn key_type(&self) -> KeyType {
        KeyType::Table(describe(self))
    }
    fn to_value(&self) -> KeyValue {
        let mut table = KeyValue::Table(Vec::new());
        self.each_field(|declared, field| table.insert(declared.path, field.to_value()));
        table
    }
    fn assign(&mut self, table: &KeyValue) {
        self.each_field_mut(|declared, field| {
            table.at(declared.path).into_iter().for_each(|value| field.assign(value));
        });
    }
    fn check_key(&self, key: &KeyCheck<'_>, check: &mut Check) {
        self.each_field(|declared, field| {
            // A short form is known by the name of its table, which is how it is usually written.
            let (dot, name) = if declared.is_short_form { ("", "") } else { (".", declared.path) };
            let path = format_args!("{}{dot}{name}", key.path);
            field.check_key(&KeyCheck { declared, path, exists: key.exists }, check);
        });
    }
}

impl<T: KeyStruct> Field for Vec<T> {
    fn blank() -> Self {
        Vec::new()
    }
    fn key_type(&self) -> KeyType {
        KeyType::List(describe(&T::defaults()))
    }
    fn to_value(&self) -> KeyValue {
        KeyValue::List(self.iter().map(T::to_value).collect())
    }
    fn assign(&mut self, value: &KeyValue) {
        if let KeyValue::List(tables) = value {
            *self = tables.iter().map(|_| T::defaults()).collect();
            self.iter_mut().zip(tables).for_each(|(entry, table)| entry.assign(table));
        }
    }
    fn check_key(&self, key: &KeyCheck<'_>, check: &mut Check) {
        if check.count(key.path, self.len(), key.declared.max_entries.unwrap_or(usize::MAX)) {
            for (index, entry) in self.iter().enumerate() {
                let prefix = format_args!("{}[{index}].", key.path);
                entry.check_keys_and_names(prefix, key.exists, check);
            }
        }
    }
}

/// Builds a struct's table, with the values in `defaults` as its defaults.
pub(crate) fn describe<T: KeyStruct>(defaults: &T) -> KeyTable {
    let mut table = KeyTable { title: T::TITLE.to_owned(), ..KeyTable::default() };
    defaults.each_field(|declared, field| {
        let mut key = declared.to_key(field.key_type(), field.is_optional());
        if !key.is_required {
            key.default = field.to_value();
        }
        if declared.is_short_form {
            table.short_form = Some(key.name);
        }
        add(&mut table, key);
    });
    table
}

/// Adds a key to a table, or to a table within it if the key's name is a dotted path.
fn add(table: &mut KeyTable, mut key: KeyInfo) {
    let Some((name, rest)) = key.name.split_once('.') else {
        if let KeyType::Table(inner) | KeyType::OneOf(_, inner) = &mut key.key_type
            && inner.title.is_empty()
        {
            inner.title = match table.title.is_empty() {
                true => format!("`{}`", key.name),
                false => format!("{}'s `{}`", table.title, key.name),
            };
        }
        return table.keys.push(key);
    };
    let index = table.keys.iter().position(|owner| owner.name == name).unwrap_or_else(|| {
        // No field has this table, so its help is that of the first key in it.
        let owner = Declaration::new(name, "").to_key(KeyType::Table(KeyTable::default()), false);
        add(
            table,
            KeyInfo { help: key.help.clone(), default: KeyValue::Table(Vec::new()), ..owner },
        );
        table.keys.len() - 1
    });
    let owner = &mut table.keys[index];
    owner.default.insert(rest, key.default.clone());
    if let KeyType::Table(inner) = &mut owner.key_type {
        add(inner, KeyInfo { name: rest, ..key });
    }
}
