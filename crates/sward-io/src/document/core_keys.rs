//! Reads any table whose keys the core declares.

use sward::Curve;
use sward::keys::{KeyInfo, KeyTable, KeyType, KeyValue, Keyed, parse_color};
use toml::de::DeValue;

use super::value::NumberOrList;
use super::{Table, one_of_words};

/// Sets each key of `target` that the table has. A key that cannot be read is reported and keeps
/// its value, so that the rest can still be validated.
pub(crate) fn read_keys<T: Keyed>(table: &Table<'_>, target: &mut T) {
    target.set("", read_table(Some(table), T::keys())).expect("each value has its key's type");
}

fn read_table(table: Option<&Table<'_>>, keys: &'static KeyTable) -> KeyValue {
    let entry = |key: &'static KeyInfo| Some((read_key(table?, key)?, key.name));
    let entries = keys.keys.iter().filter_map(entry);
    KeyValue::Table(entries.map(|(value, name)| (name.to_owned(), value)).collect())
}

fn read_key(table: &Table<'_>, key: &'static KeyInfo) -> Option<KeyValue> {
    let name = key.name;
    match &key.key_type {
        _ if !key.is_required => {}
        KeyType::List(entry) => {
            table.need(name, &format!(", a list in which each is {}", entry.title))
        }
        _ => table.need(name, ""),
    }
    read_value(table, name, &key.key_type)
}

/// Reads a value that is written in place of the table with these keys.
fn read_short_form(
    table: &Table<'_>,
    name: &'static str,
    keys: &'static KeyTable,
) -> Option<KeyValue> {
    read_value(table, name, &keys.short_key()?.key_type)
}

fn read_colors(table: &Table<'_>, name: &'static str) -> Option<KeyValue> {
    let texts: Vec<String> = table.get(name)?;
    if let Some(text) = texts.iter().find(|text| parse_color(text).is_none()) {
        table
            .error(name, format!("`{name}` holds {text:?}, but a color is written as \"#rrggbb\""));
        return None;
    }
    Some(KeyValue::Texts(texts))
}

fn read_one_of(
    table: &Table<'_>,
    name: &'static str,
    word: &str,
    keys: &'static KeyTable,
) -> Option<KeyValue> {
    let names = Vec::from_iter(keys.keys.iter().map(|key| key.name));
    if table.has_such(name, DeValue::is_str) {
        let text: String = table.get(name)?;
        if !word.eq_ignore_ascii_case(&text) {
            let expected = format!("{word:?}, or a table with `{}`", names.join("` or `"));
            table.wrong_word(name, &text, &expected);
            return None;
        }
        return Some(KeyValue::Text(text));
    }
    let inner = table.table(name, &keys.title)?;
    let key = keys.find(inner.one_of(&names)?)?;
    Some(KeyValue::Table(vec![(key.name.to_owned(), read_key(&inner, key)?)]))
}

fn read_value(
    table: &Table<'_>,
    name: &'static str,
    key_type: &'static KeyType,
) -> Option<KeyValue> {
    Some(match key_type {
        KeyType::Bool => KeyValue::Bool(table.get(name)?),
        KeyType::Integer(u64::MAX) => KeyValue::Integer(table.get(name)?),
        KeyType::Integer(_) => KeyValue::Integer(table.get::<u32>(name)?.into()),
        KeyType::Number => KeyValue::Number(table.get(name)?),
        KeyType::Range | KeyType::Vector | KeyType::Sector => KeyValue::Pair(table.get(name)?),
        KeyType::Text => KeyValue::Text(table.get(name)?),
        KeyType::Numbers => KeyValue::Numbers(table.get::<NumberOrList>(name)?.0),
        KeyType::Texts => KeyValue::Texts(table.get(name)?),
        KeyType::Curve => KeyValue::Curve(table.get::<Curve>(name)?.points),
        KeyType::Word(words) => {
            let text: String = table.get(name)?;
            if !words.iter().any(|word| word.eq_ignore_ascii_case(&text)) {
                table.wrong_word(name, &text, &one_of_words(words.iter().copied()));
                return None;
            }
            KeyValue::Text(text)
        }
        KeyType::Colors => read_colors(table, name)?,
        KeyType::OneOf(word, keys) => read_one_of(table, name, word, keys)?,
        KeyType::Table(keys)
            if keys.short_form.is_some() && !table.has_such(name, DeValue::is_table) =>
        {
            read_short_form(table, name, keys)?
        }
        KeyType::Table(keys) if table.has_such(name, |value| !value.is_table()) => {
            let names = Vec::from_iter(keys.keys.iter().map(|key| key.name)).join(", ");
            table
                .wrong_type(name, format!("{} must be a table of keys: {{ {names} }}", keys.title));
            return None;
        }
        KeyType::List(keys)
            if keys.short_form.is_some() && table.has_such(name, DeValue::is_table) =>
        {
            KeyValue::List(vec![read_table(Some(&table.table(name, &keys.title)?), keys)])
        }
        KeyType::List(keys)
            if keys.short_form.is_some() && !table.has_such(name, DeValue::is_array) =>
        {
            read_short_form(table, name, keys)?
        }
        KeyType::Table(keys) => read_table(Some(&table.table(name, &keys.title)?), keys),
        KeyType::List(keys) => {
            let entry = |_, entry: Option<&Table<'_>>| read_table(entry, keys);
            KeyValue::List(table.list_with(name, &keys.title, keys.short_form, entry)?)
        }
        other => unreachable!("{other:?} has no TOML form, though the core is of this version"),
    })
}
