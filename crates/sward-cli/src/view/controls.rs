//! Generates a panel's controls from a table of keys.

use eframe::egui::{CollapsingHeader, Ui};
use sward::NameKind;
use sward::keys::{KeyInfo, KeyTable, KeyType, KeyValue, Keyed};
use sward_edit::Level;

use super::fields;

const TOOLTIP_DELAY: f32 = 0.5;

/// A key's name, and the whole value that the user has just given it.
pub(super) type Change = (&'static str, KeyValue);

/// The names that keys can refer to.
pub(super) struct Names {
    all: Vec<(NameKind, String)>,
    /// The name of what the keys belong to.
    own: String,
}

impl Names {
    pub(super) fn of(level: &Level, own: &str) -> Self {
        let (file, mut all) = (level.settings(), Vec::new());
        let rules = &file.rules;
        all.extend(rules.meshes.iter().map(|mesh| (NameKind::Mesh, mesh.name.clone())));
        all.extend(rules.masks.iter().map(|mask| (NameKind::Mask, mask.name.clone())));
        all.extend(rules.paths.keys().map(|name| (NameKind::Path, name.clone())));
        let layers = rules.layers.iter().map(|layer| &layer.name);
        let others = file
            .placed
            .iter()
            .map(|group| &group.name)
            .chain(rules.rows.iter().map(|row| &row.name));
        all.extend(layers.chain(others).map(|name| (NameKind::Layer, name.clone())));
        Self { all, own: own.to_owned() }
    }

    fn of_kind(&self, kind: NameKind) -> impl Iterator<Item = &str> {
        self.all.iter().filter(move |(own, _)| *own == kind).map(|(_, name)| &**name)
    }
}

/// A table with a value for each required key, and the defaults of the others.
fn starting_table(table: &KeyTable, names: &Names) -> Option<Vec<(String, KeyValue)>> {
    let value = |key: &KeyInfo| {
        if key.is_required { starting_value(key, names) } else { Some(key.default.clone()) }
    };
    table.keys.iter().map(|key| Some((key.name.to_owned(), value(key)?))).collect()
}

/// The value that a key gets when it is switched on. There is none if it has nothing to refer to.
fn starting_value(key: &KeyInfo, names: &Names) -> Option<KeyValue> {
    let [low, high] = key.slider.unwrap_or([0.0, 1.0]);
    let middle = if low > 0.0 { (low * high).sqrt().ceil().min(high) } else { low.midpoint(high) };
    Some(match &key.key_type {
        KeyType::Bool => KeyValue::Bool(true),
        KeyType::Number => KeyValue::Number(middle),
        KeyType::Integer(_) => KeyValue::Integer(middle as u64),
        KeyType::Range | KeyType::Vector => KeyValue::Pair([low, high]),
        KeyType::Sector => KeyValue::Pair([270.0, 90.0]),
        KeyType::Word(words) => KeyValue::Text(words.first()?.to_string()),
        KeyType::Text => match key.refers_to {
            Some(kind) => KeyValue::Text(names.of_kind(kind).next()?.to_owned()),
            None => KeyValue::Text(names.own.clone()),
        },
        KeyType::Colors => KeyValue::Texts(vec!["#ffffff".to_owned(), "#e0d090".to_owned()]),
        KeyType::Table(table) => KeyValue::Table(starting_table(table, names)?),
        _ => return None,
    })
}

fn folder<T>(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui) -> Option<T>) -> Option<T> {
    ui.vertical(|ui| CollapsingHeader::new(title).show(ui, contents)).inner.body_returned?
}

/// Shows the keys of a table, and returns the one that has changed.
fn table_rows(
    ui: &mut Ui,
    table: &KeyTable,
    entries: &[(String, KeyValue)],
    names: &Names,
) -> Option<Change> {
    let value =
        |key: &KeyInfo| entries.iter().find(|(name, _)| name == key.name).map(|(_, value)| value);
    let changes = table.keys.iter().filter_map(|key| row(ui, key, value(key)?, names));
    changes.reduce(|first, _| first)
}

fn changed(entries: &[(String, KeyValue)], (key, new): &Change) -> KeyValue {
    let entry = |(name, old): &(String, KeyValue)| {
        (name.clone(), if name == key { new } else { old }.clone())
    };
    KeyValue::Table(entries.iter().map(entry).collect())
}

fn list(ui: &mut Ui, table: &KeyTable, old: &[KeyValue], names: &Names) -> Option<Vec<KeyValue>> {
    let tables = old
        .iter()
        .filter_map(|entry| if let KeyValue::Table(keys) = entry { Some(keys) } else { None });
    let (tables, mut new) = (Vec::from_iter(tables), old.to_vec());
    for (index, entries) in tables.iter().enumerate() {
        let rows = |ui: &mut Ui| {
            (table_rows(ui, table, entries, names), ui.small_button("Remove").clicked())
        };
        match ui.push_id(index, |ui| ui.group(rows).inner).inner {
            (_, true) => _ = new.remove(index),
            // Either every choice of mesh has a weight, or none has.
            (Some(change @ ("weight", _)), _)
                if change.1 == KeyValue::Unset
                    || entries.contains(&("weight".into(), KeyValue::Unset)) =>
            {
                new = tables.iter().map(|entries| changed(entries, &change)).collect();
            }
            (Some(change), _) => new[index] = changed(entries, &change),
            _ => {}
        }
    }
    // A new entry is chosen by the name that it refers to, and is otherwise like the last one.
    let start = tables.last().map(|&last| last.clone()).or_else(|| starting_table(table, names));
    let named = table.keys.iter().find_map(|key| Some((key.name, key.refers_to?)));
    if let Some((start, (key, kind))) = start.zip(named) {
        let added = fields::menu(ui, "add", "", names.of_kind(kind));
        new.extend(added.map(|name| changed(&start, &(key, KeyValue::Text(name)))));
    }
    (new != old).then_some(new)
}

/// A menu of the word and the keys, and the control of the key that is chosen.
fn one_of(
    ui: &mut Ui,
    key: &KeyInfo,
    (word, table): (&str, &KeyTable),
    old: &KeyValue,
    names: &Names,
) -> Option<KeyValue> {
    let chosen = match old {
        KeyValue::Table(entries) => {
            entries.first().and_then(|(name, value)| Some((table.find(name)?, value)))
        }
        _ => None,
    };
    let only = |key: &KeyInfo, value| KeyValue::Table(vec![(key.name.to_owned(), value)]);
    let usable = table.keys.iter().filter(|key| starting_value(key, names).is_some());
    let choices = [word].into_iter().chain(usable.map(|key| key.name));
    let rows = |ui: &mut Ui| {
        if let Some(name) =
            fields::menu(ui, key.name, chosen.map_or(word, |(key, _)| key.name), choices)
        {
            let Some(key) = table.find(&name) else { return Some(KeyValue::Text(name)) };
            return Some(only(key, starting_value(key, names)?));
        }
        let (key, value) = chosen?;
        Some(only(key, ui.horizontal(|ui| control(ui, key, value, names)).inner?))
    };
    ui.vertical(rows).inner
}

/// Shows the control for a key that has a value, and returns the new value if it has changed.
fn control(ui: &mut Ui, key: &KeyInfo, value: &KeyValue, names: &Names) -> Option<KeyValue> {
    match (&key.key_type, value) {
        (KeyType::OneOf(word, table), _) => one_of(ui, key, (word, table), value, names),
        (_, &KeyValue::Bool(mut is_on)) => {
            ui.checkbox(&mut is_on, key.name).changed().then_some(KeyValue::Bool(is_on))
        }
        (_, &KeyValue::Number(number)) => fields::number(ui, key, number).map(KeyValue::Number),
        (_, &KeyValue::Integer(number)) => {
            fields::number(ui, key, number as f64).map(|new| KeyValue::Integer(new as u64))
        }
        (_, KeyValue::Numbers(old)) => fields::numbers(ui, key, old).map(KeyValue::Numbers),
        (_, &KeyValue::Pair(pair)) => fields::pair(ui, key, pair).map(KeyValue::Pair),
        (_, KeyValue::Curve(points)) => fields::curve(ui, key, points).map(KeyValue::Curve),
        (KeyType::Word(words), KeyValue::Text(old)) => {
            fields::menu(ui, key.name, old, words.iter().copied()).map(KeyValue::Text)
        }
        (_, KeyValue::Text(old)) => match key.refers_to {
            Some(kind) => fields::menu(ui, key.name, old, names.of_kind(kind)).map(KeyValue::Text),
            None => (fields::text(ui, old), ui.label(key.name)).0.map(KeyValue::Text),
        },
        (KeyType::Colors, KeyValue::Texts(old)) => {
            fields::colors(ui, key, old).map(KeyValue::Texts)
        }
        (_, KeyValue::Texts(old)) => fields::texts(ui, key, old).map(KeyValue::Texts),
        (KeyType::Table(table), KeyValue::Table(entries)) => folder(ui, key.name, |ui| {
            Some(changed(entries, &table_rows(ui, table, entries, names)?))
        }),
        (KeyType::List(table), KeyValue::List(entries)) => {
            folder(ui, key.name, |ui| list(ui, table, entries, names).map(KeyValue::List))
        }
        _ => None,
    }
}

/// Shows a key with its help as a tooltip. An optional one has a checkbox that sets or removes it.
fn row(ui: &mut Ui, key: &KeyInfo, value: &KeyValue, names: &Names) -> Option<Change> {
    let mut is_set = *value != KeyValue::Unset;
    let contents = |ui: &mut Ui| {
        let label = if is_set { "" } else { key.name };
        if key.is_optional && ui.checkbox(&mut is_set, label).changed() {
            return if is_set { starting_value(key, names) } else { Some(KeyValue::Unset) };
        }
        control(ui, key, value, names)
    };
    let row = ui.push_id(key.name, |ui| ui.horizontal_top(contents).inner);
    // The tooltip covers the next rows, so it waits until the pointer rests. An open folder has the
    // tooltips of its own rows.
    let rests = ui.input(|input| {
        input.pointer.time_since_last_movement() > TOOLTIP_DELAY && !input.pointer.any_down()
    });
    let first_line =
        row.response.rect.with_max_y(row.response.rect.min.y + ui.spacing().interact_size.y);
    if rests && ui.rect_contains_pointer(first_line) {
        row.response.show_tooltip_text(&key.help);
    }
    Some((key.name, row.inner?))
}

/// Shows a control for each key, and returns the one that has changed.
pub(super) fn keys(ui: &mut Ui, keys: &[(KeyInfo, KeyValue)], names: &Names) -> Option<Change> {
    keys.iter().filter_map(|(key, value)| row(ui, key, value, names)).reduce(|first, _| first)
}

/// Does the same for all the keys that a type declares.
pub(super) fn all_keys<T: Keyed>(ui: &mut Ui, owner: &T, names: &Names) -> Option<Change> {
    let Ok(KeyValue::Table(entries)) = owner.get("") else { return None };
    table_rows(ui, T::keys(), &entries, names)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use eframe::egui::{self, Shape};
    use sward::Layer;
    use sward_edit::MemoryStore;

    use super::*;

    const WORLD: &str =
        "format = 1\nground.flat = 0\nmasks.wet.value = 1\nmeshes.oak.size = [1, 2, 1]
[[layers]]\nname = 'a'\nmeshes = [{ mesh = 'oak' }]
[[layers]]\nname = 'b'\nmeshes = [{ mesh = 'oak' }]\nmask = 'wet'
avoid = [{ layer = 'a', distance = 1 }]\nnear = [{ layer = 'a', distance = 9 }]
[[rows]]\nname = 'c'\nmeshes = [{ mesh = 'oak' }]\npath = [[0, 0], [9, 0]]\nspacing = 2";

    fn level() -> Level {
        Level::open_in(MemoryStore::new([("w.toml", WORLD.as_bytes())]), "w.toml").unwrap()
    }

    fn count_names(table: &KeyTable, counts: &mut BTreeMap<String, usize>) {
        for key in &table.keys {
            *counts.entry(key.name.to_owned()).or_default() += 1;
            if let KeyType::Table(inner) | KeyType::List(inner) = &key.key_type {
                count_names(inner, counts);
            }
        }
    }

    /// Switches on every optional key, and requires a label for every key that the type declares.
    fn assert_all_are_shown<T: Keyed>(mut owner: T, names: &Names) {
        for (path, key) in T::keys().paths().into_iter().filter(|(_, key)| key.is_optional) {
            owner.set(&path, starting_value(key, names).expect(&path)).unwrap();
        }
        let context = egui::Context::default();
        context.memory_mut(|memory| memory.set_everything_is_visible(true));
        let screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(600.0, 9000.0)));
        let input = egui::RawInput { screen_rect, ..Default::default() };
        let output = context.run_ui(input, |ui| assert!(all_keys(ui, &owner, names).is_none()));
        let mut missing = BTreeMap::new();
        count_names(T::keys(), &mut missing);
        for clipped in output.shapes {
            if let Shape::Text(text) = clipped.shape {
                missing
                    .entry(text.galley.text().to_owned())
                    .and_modify(|count| *count = count.saturating_sub(1));
            }
        }
        missing.retain(|_, count| *count > 0);
        assert_eq!(missing, BTreeMap::new());
    }

    #[test]
    fn every_declared_key_has_a_control() {
        let level = level();
        let (rules, names) = (&level.settings().rules, Names::of(&level, "b"));
        assert_all_are_shown(rules.layers[1].clone(), &names);
        assert_all_are_shown(rules.rows[0].clone(), &names);
        assert_all_are_shown(sward::KeepOut::new(sward::Area::Circle([0.0; 2], 1.0)), &names);
        assert_all_are_shown(sward::WindProfile::default(), &names);
    }

    #[test]
    fn every_optional_key_of_a_layer_can_be_switched_on_and_off_again() {
        let mut level = level();
        let (plain, names) = (level.settings().rules.layers[0].clone(), Names::of(&level, "a"));
        for (path, key) in Layer::keys().paths().into_iter().filter(|(_, key)| key.is_optional) {
            let value = starting_value(key, &names).unwrap();
            level
                .set_layer_key("a", &path, value.clone())
                .unwrap_or_else(|error| panic!("{path}: {error}"));
            assert_eq!(level.settings().rules.layers[0].get(&path).unwrap(), value);
            level.set_layer_key("a", &path, KeyValue::Unset).unwrap();
            assert_eq!(level.settings().rules.layers[0], plain, "{path}");
        }
    }
}
