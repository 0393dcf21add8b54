//! The values of a world file's keys, as JavaScript has them.

use js_sys::{Array, Object};
use sward::keys::{KeyTable, KeyType, KeyValue};
use wasm_bindgen::prelude::*;

use crate::values::{Result, list, object_of};

/// No table of keys is nested this deep, so an object that is must contain itself.
const DEEPEST: u32 = 8;

pub(crate) fn to_js(value: &KeyValue) -> JsValue {
    match value {
        KeyValue::Bool(own) => (*own).into(),
        KeyValue::Integer(own) => (*own as f64).into(),
        KeyValue::Number(own) => (*own).into(),
        KeyValue::Numbers(all) => list(all.iter().copied()),
        KeyValue::Pair(both) => list(*both),
        KeyValue::Text(own) => own.into(),
        KeyValue::Texts(all) => list(all),
        KeyValue::Curve(points) => list(points.iter().copied().map(list)),
        KeyValue::Table(entries) => {
            let set = entries.iter().filter(|(_, own)| *own != KeyValue::Unset);
            object_of(&Vec::from_iter(set.map(|(key, own)| (&**key, to_js(own)))))
        }
        KeyValue::List(all) => list(all.iter().map(to_js)),
        _ => JsValue::UNDEFINED,
    }
}

/// Reads the value of the key at a dotted `path`. With an empty one, it reads a whole table.
pub(crate) fn from_js(keys: &KeyTable, path: &str, value: &JsValue) -> Result<KeyValue> {
    read(keys, path, value, 0)
}

fn read(keys: &KeyTable, path: &str, value: &JsValue, depth: u32) -> Result<KeyValue> {
    let plain = value.as_bool().map(KeyValue::Bool).or(value.as_f64().map(KeyValue::Number));
    if let Some(plain) = plain.or(value.as_string().map(KeyValue::Text)) {
        return Ok(plain);
    } else if value.is_null_or_undefined() {
        return Ok(KeyValue::Unset);
    } else if !value.is_object() || depth > DEEPEST {
        return Err(format!("`{path}` has a value that no key can have").into());
    }
    let kind = keys.find(path).map(|key| &key.key_type);
    let Some(all) = value.dyn_ref::<Array>() else {
        let entry = |entry: JsValue| {
            let entry = Array::from(&entry);
            let key = entry.get(0).as_string().unwrap_or_default();
            let inner = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
            Ok((key, read(keys, &inner, &entry.get(1), depth + 1)?))
        };
        let entries = Object::entries(value.unchecked_ref::<Object>());
        return entries.iter().map(entry).collect::<Result<_>>().map(KeyValue::Table);
    };
    let numbers = |all: &Array| all.iter().map(|one| one.as_f64()).collect::<Option<Vec<_>>>();
    let pair = |one: JsValue| numbers(one.dyn_ref()?)?.try_into().ok();
    let typed = match kind {
        Some(KeyType::List(inner)) => {
            let entries = all.iter().map(|entry| read(inner, "", &entry, depth + 1));
            Some(KeyValue::List(entries.collect::<Result<_>>()?))
        }
        Some(KeyType::Texts | KeyType::Colors) => {
            all.iter().map(|one| one.as_string()).collect::<Option<_>>().map(KeyValue::Texts)
        }
        Some(KeyType::Curve) => all.iter().map(pair).collect::<Option<_>>().map(KeyValue::Curve),
        Some(KeyType::Numbers) => None,
        _ => pair(value.clone()).map(KeyValue::Pair),
    };
    // If that is not the key's type, setting it says which is.
    let any = || numbers(all).map_or(KeyValue::List(Vec::new()), KeyValue::Numbers);
    Ok(typed.unwrap_or_else(any))
}
