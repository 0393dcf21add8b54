//! Reads any table whose keys the core declares.

use sward::Curve;
use sward::keys::{KeyInfo, KeyTable, KeyType, KeyValue, Keyed};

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
    Some(match &key.key_type {
        KeyType::Bool => KeyValue::Bool(table.get(name)?),
        KeyType::Integer(u64::MAX) => KeyValue::Integer(table.get(name)?),
        KeyType::Integer(_) => KeyValue::Integer(table.get::<u32>(name)?.into()),
        KeyType::Number => KeyValue::Number(table.get(name)?),
        KeyType::Range | KeyType::Vector => KeyValue::Pair(table.get(name)?),
        KeyType::Text => KeyValue::Text(table.get(name)?),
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
        KeyType::Table(keys) => read_table(Some(&table.table(name, &keys.title)?), keys),
        KeyType::List(keys) => {
            KeyValue::List(table.list(name, &keys.title, |_, entry| read_table(entry, keys))?)
        }
        other => unreachable!("{other:?} has no TOML form, though the core is of this version"),
    })
}
