//! Makes properties from the world file's JSON schema. A key in a table gets the table's name in front
//! of its own, as in `clumps_size`.

use std::sync::LazyLock;

use godot::register::info::PropertyHint;
use serde_json::Value as Json;
use toml::Value;

use super::key::{Key, Kind};

static SCHEMA: LazyLock<Json> =
    LazyLock::new(|| serde_json::from_str(&sward_io::world_schema()).expect("the schema is JSON"));

/// The keys of a section such as `wind.profiles`, or of the top level, but for those `left_out`.
pub(crate) fn from_schema(section: &str, left_out: &str) -> Vec<Key> {
    let table = section.split_terminator('.').fold(&*SCHEMA, |table, name| {
        let own = &table["properties"][name];
        let entry =
            [&own["items"], &own["additionalProperties"]].into_iter().find(|it| it.is_object());
        entry.map_or(own, |entry| forms(entry).find(|form| has_keys(form)).unwrap_or(entry))
    });
    let mut keys = Vec::new();
    add_table(table, &[], false, &mut keys);
    let is_left_out = |key: &Key| {
        let path = key.path.join(".") + ".";
        left_out.split(' ').any(|name| path.starts_with(&format!("{name}.")))
    };
    keys.retain(|key| !is_left_out(key));
    keys
}

/// The ways in which a value may be written.
fn forms(schema: &Json) -> impl Iterator<Item = &Json> {
    schema["anyOf"].as_array().map_or(std::slice::from_ref(schema), Vec::as_slice).iter()
}

fn has_keys(schema: &Json) -> bool {
    schema["properties"].is_object()
}

fn add_table(table: &Json, above: &[String], has_short_form: bool, keys: &mut Vec<Key>) {
    for (index, (name, schema)) in table["properties"].as_object().into_iter().flatten().enumerate()
    {
        let path = [above, std::slice::from_ref(name)].concat();
        if let Some(inner) = forms(schema).find(|form| has_keys(form)) {
            let first = keys.len();
            let is_short = schema["anyOf"][0]["type"] == "array";
            add_table(inner, &path, is_short, keys);
            // The table's own help says what its keys are for.
            let help = schema["description"].as_str().unwrap_or_default();
            keys[first].help = format!("{help}\n{}", keys[first].help);
            if !is_short {
                let unsorted = keys[first..].iter_mut().filter(|key| key.subgroup.is_empty());
                unsorted.for_each(|key| key.subgroup = path.join("_") + "_");
            }
        } else {
            let name = if has_short_form && index == 0 { above } else { &path }.join("_");
            keys.push(Key { path, ..key_of(&name, schema) });
        }
    }
}

fn kind_of(schema: &Json) -> Kind {
    let all = Vec::from_iter(forms(schema));
    let last = all[all.len() - 1];
    let (item, length) = (
        &last["items"],
        last["minItems"].as_u64().filter(|_| last["maxItems"] == last["minItems"]),
    );
    let is_number = |schema: &Json| schema["type"] == "number" || schema["type"] == "integer";
    match last["type"].as_str() {
        _ if all.len() > 1 && last["enum"].is_array() => Kind::Any,
        _ if last["enum"][0].is_number() => Kind::Integer,
        Some("boolean") => Kind::Bool,
        Some("integer") => Kind::Integer,
        Some("number") => Kind::Number,
        Some("object") => Kind::Table,
        Some("array") if is_number(item) && length == Some(2) => Kind::Pair,
        Some("array") if is_number(item) && length == Some(3) => Kind::Triple,
        Some("array") if is_number(item) => Kind::Numbers,
        Some("array") if item["pattern"].is_string() => Kind::Colors,
        Some("array") if item["type"] == "string" => Kind::Texts,
        Some("array") if is_number(&item["items"]) => Kind::Pairs,
        Some("array") if item["properties"]["distance"].is_object() => Kind::Distances,
        Some("array") => Kind::List,
        _ => Kind::Text,
    }
}

fn key_of(name: &str, schema: &Json) -> Key {
    let mut key =
        Key::new(name, kind_of(schema), schema["description"].as_str().unwrap_or_default());
    let number = forms(schema).last().map_or(schema, |form| form.get("items").unwrap_or(form));
    key.default = Value::try_from(&schema["default"]).ok().filter(|_| !schema["default"].is_null());
    (key.is_required, key.is_whole) = (schema["x-required"] == true, number["type"] == "integer");
    if let Some(words) = schema["enum"].as_array() {
        let text =
            |word: &Json| word.as_str().map_or_else(|| format!("{word}:{word}"), str::to_owned);
        key.hint = (PropertyHint::ENUM, Vec::from_iter(words.iter().map(text)).join(","));
        key.start = Value::try_from(&words[0]).ok();
    } else if matches!(key.kind, Kind::Integer | Kind::Number | Kind::Pair) {
        add_range(&mut key, schema, [&number["minimum"], &number["maximum"]].map(Json::as_f64));
    } else if name.ends_with("file") || ["ground_heightmap", "ground_mesh"].contains(&name) {
        key.hint.0 = PropertyHint::FILE;
    } else if name == "description" {
        key.hint.0 = PropertyHint::MULTILINE_TEXT;
    }
    key
}

fn add_range(key: &mut Key, schema: &Json, [least, most]: [Option<f64>; 2]) {
    let slider = |end: usize| schema["x-slider"][end].as_f64();
    let unit = schema["x-unit"].as_str().map(|unit| format!(",suffix:{unit}")).unwrap_or_default();
    let Some((low, high)) = slider(0).or(least).zip(slider(1).or(most)) else { return };
    let below = if least == Some(low) { "" } else { ",or_less" };
    let above = if most == Some(high) { "" } else { ",or_greater" };
    let step = if key.is_whole { 1.0 } else { 0.001 };
    key.hint = (PropertyHint::RANGE, format!("{low},{high},{step}{below}{above}{unit}"));
    let start = match key.kind {
        Kind::Pair => Value::from(vec![low, high]),
        _ => Value::from((low * high).sqrt().round().clamp(low, high)),
    };
    key.start = least.is_some_and(|least| least > 0.0).then_some(start);
}
