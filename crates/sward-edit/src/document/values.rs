//! Reads, compares and replaces TOML values.

use sward::keys::KeyValue;
use toml_edit::{Array, Item, TableLike, Value};

/// Rounds to some decimals, so that a file does not get a long tail of digits. It never gives −0.
pub(crate) fn rounded(value: f64, decimals: u32) -> f64 {
    let unit = f64::from(10u32.pow(decimals));
    (value * unit).round() / unit + 0.0
}

pub(crate) fn number(value: &Value) -> Option<f64> {
    value.as_float().or_else(|| Some(value.as_integer()? as f64))
}

pub(crate) fn numbers(value: &Value) -> Option<Vec<f64>> {
    value.as_array()?.iter().map(number).collect()
}

pub(crate) fn points(value: &Value) -> Option<Vec<[f64; 2]>> {
    value.as_array()?.iter().map(|point| numbers(point)?.try_into().ok()).collect()
}

pub(crate) fn point_list(points: &[[f64; 2]]) -> Value {
    points.iter().copied().map(Value::from_iter).collect()
}

/// The tables of a list, whether they have headers or are inline.
pub(crate) fn entries(list: &Item) -> Vec<&dyn TableLike> {
    match list {
        Item::ArrayOfTables(tables) => tables.iter().map(|table| table as _).collect(),
        _ => {
            let tables = list.as_array().into_iter().flatten().filter_map(Value::as_inline_table);
            tables.map(|table| table as _).collect()
        }
    }
}

/// Converts a key's value. An unset key has none.
pub(crate) fn to_toml(value: KeyValue) -> Option<Value> {
    Some(match value {
        KeyValue::Bool(value) => value.into(),
        KeyValue::Integer(value) => i64::try_from(value).map_or((value as f64).into(), Value::from),
        KeyValue::Number(value) => value.into(),
        KeyValue::Pair(pair) => Value::from_iter(pair),
        KeyValue::Numbers(numbers) => Value::from_iter(numbers),
        KeyValue::Text(text) => text.into(),
        KeyValue::Texts(texts) => Value::from_iter(texts),
        KeyValue::Curve(points) => point_list(&points),
        KeyValue::Table(keys) => {
            keys.into_iter().filter_map(|(name, value)| Some((name, to_toml(value)?))).collect()
        }
        KeyValue::List(entries) => entries.into_iter().filter_map(to_toml).collect(),
        _ => return None,
    })
}

/// Whether two values mean the same, however they are written.
pub(super) fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::InlineTable(a), Value::InlineTable(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        (Value::Array(_) | Value::InlineTable(_), _) => false,
        (Value::Integer(a), Value::Integer(b)) => a.value() == b.value(),
        _ => {
            let bits = |value| number(value).map(|number| (number + 0.0).to_bits());
            (bits(a), a.as_str(), a.as_bool()) == (bits(b), b.as_str(), b.as_bool())
        }
    }
}

/// Gives a key a new value, and rewrites only the parts of it that differ.
pub(super) fn assign(slot: &mut Item, new: Value) {
    match (&mut *slot, new) {
        (Item::Value(old), new) => assign_value(old, new),
        (Item::Table(old), Value::InlineTable(new)) => assign_table(old, new),
        (Item::ArrayOfTables(old), Value::Array(new))
            if old.len() == new.len() && new.iter().all(Value::is_inline_table) =>
        {
            for (old, new) in old.iter_mut().zip(new.iter().filter_map(Value::as_inline_table)) {
                assign_table(old, new.clone());
            }
        }
        (_, new) => *slot = Item::Value(new),
    }
}

fn assign_value(old: &mut Value, new: Value) {
    if is_same(old, &new) {
        return;
    }
    match (&mut *old, new) {
        (Value::Array(old), Value::Array(new)) => assign_array(old, &new),
        (Value::InlineTable(old), Value::InlineTable(new)) => {
            let had_same_keys = old.iter().map(|(key, _)| key).eq(new.iter().map(|(key, _)| key));
            assign_table(old, new);
            if !had_same_keys && !old.to_string().contains('#') {
                old.fmt();
            }
        }
        (_, mut new) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

fn assign_table(old: &mut dyn TableLike, new: toml_edit::InlineTable) {
    let gone = old.iter().map(|(key, _)| key.to_owned()).filter(|key| !new.contains_key(key));
    Vec::from_iter(gone).iter().for_each(|key| _ = old.remove(key));
    for (key, value) in new {
        match old.get_mut(&key) {
            Some(slot) => assign(slot, value),
            None => _ = old.insert(&key, Item::Value(value)),
        }
    }
}

/// The items at both ends that have not changed keep their lines and their comments.
fn assign_array(old: &mut Array, new: &Array) {
    let (before, after) = (Vec::from_iter(old.iter()), Vec::from_iter(new));
    let ends =
        before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| is_same(a, b)).count();
    let (old_end, new_end) = (before.len() - ends, after.len() - ends);
    let start = before[..old_end].iter().zip(&after[..new_end]).take_while(|(a, b)| is_same(a, b));
    let start = start.count();
    for (old, &new) in old.iter_mut().zip(&after).take(old_end.min(new_end)).skip(start) {
        assign_value(old, new.clone());
    }
    (new_end..old_end).rev().for_each(|index| remove_item(old, index));
    (old_end..new_end).for_each(|index| insert_item(old, index, after[index].clone()));
    if old_end != new_end && !old.to_string().contains('\n') {
        old.fmt();
    }
}

fn prefix(item: &Value) -> &str {
    item.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default()
}

/// In an array of many lines, the new item gets a line of its own.
pub(super) fn insert_item(array: &mut Array, index: usize, mut item: Value) {
    let indent = array.iter().find_map(|other| Some(prefix(other).rsplit_once('\n')?.1.to_owned()));
    item.decor_mut().clear();
    if let Some(indent) = indent {
        // What comes before the next line break is a comment on the item before.
        let next = array.get(index).map_or(array.trailing().as_str().unwrap_or_default(), prefix);
        let (comment, rest) = next.split_at(next.find('\n').unwrap_or(0));
        let (start, rest) = (format!("{comment}\n{indent}"), rest.to_owned());
        item.decor_mut().set_prefix(start);
        match array.get_mut(index) {
            Some(next) => next.decor_mut().set_prefix(rest),
            None => array.set_trailing(rest),
        }
    }
    array.insert_formatted(index, item);
}

/// A comment on the item before it stays, and one on the item itself goes.
pub(super) fn remove_item(array: &mut Array, index: usize) {
    let removed = array.remove(index);
    let Some((comment, _)) = prefix(&removed).split_once('\n') else { return };
    let next = array.get(index).map_or(array.trailing().as_str().unwrap_or_default(), prefix);
    let joined = format!("{comment}\n{}", next.split_once('\n').map_or(next, |(_, rest)| rest));
    match array.get_mut(index) {
        Some(next) => next.decor_mut().set_prefix(joined),
        None => array.set_trailing(joined),
    }
}
