//! A JSON Schema of the world file, recorded from what its readers ask for.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::document::Asked;

/// It has each kind of table, and each choice that leads to other keys.
const EVERY_TABLE: &str = include_str!("every_table.toml");
const GROUNDS: [&str; 4] =
    ["flat = 0", "mesh = ''", "heightmap = ''", "heightmap = ''\nheight = 'unreal'"];

/// By the table, as messages name it, and by the key. A heading may name several tables.
fn meanings() -> BTreeMap<(&'static str, &'static str), &'static str> {
    let (mut tables, mut meanings) = ("", BTreeMap::new());
    for line in include_str!("meanings.txt").lines() {
        tables = line.strip_prefix("# ").unwrap_or(tables);
        if let Some((key, meaning)) = line.split_once(": ") {
            meanings.extend(tables.split(" | ").map(|table| ((table, key), meaning)));
        }
    }
    meanings
}

fn asked() -> Asked {
    let mut asked = Asked::default();
    for ground in GROUNDS {
        asked = crate::world_file::rehearse(&format!("{EVERY_TABLE}\n[ground]\n{ground}"), asked);
    }
    asked
}

/// A table's schema, with those of the tables in it.
fn of_table(table: &str, asked: &Asked, meanings: &BTreeMap<(&str, &str), &str>) -> Value {
    fn fill(kind: &mut Value, of_table: &impl Fn(&str) -> Value) {
        match kind {
            Value::Object(keys) if keys.contains_key("table") => {
                *kind = of_table(keys["table"].as_str().unwrap_or_default())
            }
            Value::Object(keys) => keys.values_mut().for_each(|inner| fill(inner, of_table)),
            Value::Array(items) => items.iter_mut().for_each(|inner| fill(inner, of_table)),
            _ => {}
        }
    }
    let keys = asked.iter().filter(|((own, _), _)| *own == table).map(|(&(_, key), kinds)| {
        let mut kind =
            if let [only] = &kinds[..] { only.clone() } else { json!({ "anyOf": kinds }) };
        fill(&mut kind, &|inner| of_table(inner, asked, meanings));
        kind["description"] = meanings.get(&(table, key)).copied().unwrap_or_default().into();
        (key.to_owned(), kind)
    });
    json!({ "type": "object", "additionalProperties": false, "properties": Map::from_iter(keys) })
}

/// A JSON Schema of the world file, from which editors complete and explain its keys. It knows
/// their names and types; only reading the file checks their values.
pub fn world_schema() -> String {
    let mut schema =
        json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "A Sward world" });
    for (key, value) in
        of_table(crate::document::TOP, &asked(), &meanings()).as_object().into_iter().flatten()
    {
        schema[key] = value.clone();
    }
    format!("{schema:#}\n")
}

#[test]
fn each_key_that_is_read_has_a_type_and_a_meaning_and_no_other_has() {
    let (asked, meanings) = (asked(), meanings());
    let lacking =
        asked.iter().filter(|(key, kinds)| kinds.is_empty() || !meanings.contains_key(*key));
    let stale = meanings.keys().filter(|key| !asked.contains_key(*key));
    assert_eq!(Vec::from_iter(lacking.map(|(key, _)| key).chain(stale)), [] as [&(&str, &str); 0]);
    assert!(
        !world_schema().contains(r#""properties": {}"#),
        "a table is missing from every_table.toml"
    );
}
