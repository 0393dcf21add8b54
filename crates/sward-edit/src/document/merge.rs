//! Carries unsaved changes over to a world file that someone else has changed meanwhile.

use toml_edit::{Item, Table, TableLike, Value};

use super::spot::each_table;
use super::text::Document;
use super::values::{assign, insert_item, is_same, remove_item};
use crate::Error;

/// Makes in `theirs` the changes that turned `base` into `ours`. Where both have changed one value,
/// ours wins. Changes inside a table that they have removed are dropped with it.
pub(crate) fn merge(
    base: &Document,
    ours: &Document,
    theirs: &Document,
) -> Result<Document, Error> {
    let (mut merged, mut ours) = (theirs.toml.clone(), ours.toml.clone());
    // A table's place in our text means nothing in theirs.
    each_table(ours.as_table_mut(), &mut |table| table.set_position(None));
    merge_table(base.toml.as_table(), ours.as_table(), merged.as_table_mut(), true);
    theirs.with_toml(&merged)
}

/// Whether two documents say the same in a section, however they spell it.
pub(crate) fn have_same([a, b]: [&Document; 2], section: &str) -> bool {
    match (a.toml.get(section), b.toml.get(section)) {
        (Some(a), Some(b)) => is_same_item(a, b),
        (a, b) => a.is_none() && b.is_none(),
    }
}

fn as_value(item: &Item) -> Option<Value> {
    item.clone().into_value().ok()
}

fn is_same_item(a: &Item, b: &Item) -> bool {
    as_value(a).zip(as_value(b)).is_some_and(|(a, b)| is_same(&a, &b))
}

fn merge_table(
    base: &dyn TableLike,
    ours: &dyn TableLike,
    theirs: &mut dyn TableLike,
    is_root: bool,
) {
    let (no_table, no_list) = (Item::Table(Table::new()), toml_edit::array());
    let removed = base.iter().filter(|(key, _)| !ours.contains_key(key));
    for (key, _) in ours.iter().chain(removed) {
        // A whole section that is missing is only empty, since they may have entries in it.
        let empty =
            theirs.get(key).filter(|item| is_root && (item.is_table_like() || is_list(item)));
        let empty = empty.map(|item| if item.is_table_like() { &no_table } else { &no_list });
        match (base.get(key).or(empty), ours.get(key).or(empty), theirs.get_mut(key)) {
            (Some(base), Some(ours), _) if is_same_item(base, ours) => {}
            (_, None, _) => _ = theirs.remove(key),
            (Some(base), Some(ours), Some(theirs)) => merge_item(base, ours, theirs, is_root),
            (Some(base), Some(ours), None) if is_root && is_list(ours) => {
                merge_list(base, ours, theirs.entry(key).or_insert_with(toml_edit::array));
            }
            (Some(_), Some(ours), None) if ours.is_table_like() && !is_root => {}
            (None, Some(ours), Some(theirs)) => merge_item(&no_table, ours, theirs, false),
            (_, Some(ours), None) => _ = theirs.insert(key, ours.clone()),
        }
    }
}

fn is_list(item: &Item) -> bool {
    item.is_array_of_tables() || item.is_array()
}

fn merge_item(base: &Item, ours: &Item, theirs: &mut Item, is_section: bool) {
    match (base.as_table_like(), ours.as_table_like(), theirs.as_table_like_mut()) {
        (Some(base), Some(ours), Some(theirs)) => merge_table(base, ours, theirs, false),
        _ if is_section && is_list(ours) => merge_list(base, ours, theirs),
        _ => as_value(ours).into_iter().for_each(|value| assign(theirs, value)),
    }
}

/// An entry is known by its `key` or its `name` if that is unique, and else by all that it says.
fn identities(list: &Item) -> Vec<String> {
    let entries = Vec::from_iter((0..).map_while(|index: usize| list.get(index)));
    let name = |entry: &Item| Some(entry.get("key").or(entry.get("name"))?.as_str()?.to_owned());
    let mut counts = std::collections::BTreeMap::<_, usize>::new();
    entries.iter().for_each(|entry| *counts.entry(name(entry)).or_default() += 1);
    let identity = |entry: &&Item| match name(entry) {
        Some(name) if counts[&Some(name.clone())] == 1 => name,
        _ => as_value(entry).map(|value| contents(&value)).unwrap_or_default(),
    };
    entries.iter().map(identity).collect()
}

/// A text that is equal for values that mean the same.
fn contents(value: &Value) -> String {
    let mut parts = match value {
        Value::Array(items) => items.iter().map(contents).collect(),
        Value::InlineTable(table) => {
            table.iter().map(|(key, value)| format!("{key}={}", contents(value))).collect()
        }
        _ => vec![format!("{:?}", (super::values::number(value), value.as_str(), value.as_bool()))],
    };
    if value.is_inline_table() {
        parts.sort();
    }
    format!("({})", parts.join(","))
}

/// For each entry of `from`, the index of the same entry in `to`.
fn matches(from: &Item, to: &Item) -> Vec<Option<usize>> {
    let mut free = std::collections::BTreeMap::<String, Vec<usize>>::new();
    for (index, identity) in identities(to).into_iter().enumerate().rev() {
        free.entry(identity).or_default().push(index);
    }
    let mut found: Vec<_> =
        identities(from).iter().map(|identity| free.get_mut(identity)?.pop()).collect();
    // An entry's name may be unique in only one of the lists.
    let mut left = Vec::from_iter(free.into_values().flatten());
    for (index, slot) in found.iter_mut().enumerate().filter(|(_, slot)| slot.is_none()) {
        let is_twin = |&other: &usize| is_same_item(&from[index], &to[other]);
        let has_name = from[index].get("name").is_some();
        *slot = has_name.then(|| left.iter().position(is_twin)).flatten().map(|at| left.remove(at));
    }
    // An entry that was renamed, or has no name and was changed, is known by its place among the rest.
    left.sort_unstable();
    let unmatched = Vec::from_iter((0..found.len()).filter(|&index| found[index].is_none()));
    if unmatched.len() == left.len() {
        for (index, other) in unmatched.into_iter().zip(left) {
            found[index] = is_mostly_same(&from[index], &to[other]).then_some(other);
        }
    }
    found
}

/// Whether two entries agree in at least half of the keys that the first has.
fn is_mostly_same(from: &Item, to: &Item) -> bool {
    let Some(keys) = from.as_table_like() else { return false };
    let agrees =
        |(key, item): &(&str, &Item)| to.get(key).is_some_and(|other| is_same_item(item, other));
    2 * keys.iter().filter(agrees).count() >= keys.len()
}

fn merge_list(base: &Item, ours: &Item, theirs: &mut Item) {
    let (in_ours, in_theirs, mut gone) = (matches(base, ours), matches(base, theirs), Vec::new());
    for (index, pair) in in_ours.iter().zip(in_theirs).enumerate() {
        match pair {
            (&Some(own), Some(other)) => {
                merge_item(&base[index], &ours[own], &mut theirs[other], false)
            }
            (None, Some(other)) => gone.push(other),
            (_, None) => {}
        }
    }
    gone.sort_unstable();
    let kept = std::collections::BTreeSet::from_iter(in_ours.into_iter().flatten());
    let added = (0..).map_while(|index: usize| Some((index, ours.get(index)?)));
    let added = added.filter(|(index, _)| !kept.contains(index)).map(|(_, entry)| entry.clone());
    match theirs {
        Item::ArrayOfTables(tables) => {
            gone.into_iter().rev().for_each(|index| _ = tables.remove(index));
            tables.extend(added.filter_map(|entry| entry.into_table().ok()));
        }
        Item::Value(Value::Array(array)) => {
            gone.into_iter().rev().for_each(|index| remove_item(array, index));
            let added = added.filter_map(|entry| entry.into_value().ok());
            added.for_each(|entry| insert_item(array, array.len(), entry));
        }
        _ => {}
    }
}
