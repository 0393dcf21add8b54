//! Writes the keys that the core declares.

use sward::keys::{KeyInfo, KeyTable, KeyType, KeyValue};
use toml_edit::Item;

use super::spot::Spot;
use super::values::to_toml;

fn field<'a>(table: &'a KeyValue, key: &'a KeyInfo) -> &'a KeyValue {
    let KeyValue::Table(entries) = table else { return &key.default };
    entries.iter().find(|(name, _)| name == key.name).map_or(&key.default, |(_, value)| value)
}

/// Writes each key that differs between two values of a table. If `old` is unset, those are the keys
/// that do not have their defaults.
pub(crate) fn write_keys(spot: &mut Spot<'_>, keys: &KeyTable, old: &KeyValue, new: &KeyValue) {
    keys.keys.iter().for_each(|key| write_key(spot, key, field(old, key), field(new, key)));
}

/// Writes a key if its value has changed, in the shortest form that says so.
pub(crate) fn write_key(spot: &mut Spot<'_>, key: &KeyInfo, old: &KeyValue, new: &KeyValue) {
    let is_a_table = spot.get(key.name).is_some_and(Item::is_table_like);
    match (&key.key_type, new) {
        _ if old == new => {}
        (KeyType::Table(inner), KeyValue::Table(_)) if is_a_table || !key.is_optional => {
            write_keys(&mut spot.child(key.name), inner, old, new);
        }
        (_, KeyValue::List(_) | KeyValue::Texts(_) | KeyValue::Text(_))
            if *new == key.default && !matches!(key.key_type, KeyType::Word(_)) =>
        {
            spot.remove(key.name);
        }
        _ => match to_toml(key.shortest(new.clone())) {
            Some(value) => spot.set(key.name, value),
            None => spot.remove(key.name),
        },
    }
}
