//! Builds the JSON Schema of a table from the declarations of its keys.

use serde_json::{Map, Value, json};
use sward::Curve;
use sward::keys::{KeyInfo, KeyTable, KeyType, KeyValue};

use super::FromValue;

/// The schema of one table. It allows no keys but its own.
#[derive(Default)]
pub(crate) struct Schema(Map<String, Value>);

impl Schema {
    /// Starts with the keys that the core declares for a table.
    pub(crate) fn of(table: &KeyTable) -> Self {
        Self(table.keys.iter().map(|key| (key.name.to_owned(), of_key(key))).collect())
    }

    pub(crate) fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub(crate) fn with(mut self, key: &str, help: &str, schema: impl Into<Value>) -> Self {
        let mut schema = schema.into();
        schema["description"] = help.into();
        self.0.insert(key.to_owned(), schema);
        self
    }

    /// Returns the schema of a list of such tables.
    pub(crate) fn list(self) -> Value {
        json!({ "type": "array", "items": Value::from(self) })
    }

    /// Returns the schema of a table whose keys are the user's own names, each with this schema.
    pub(crate) fn named(each: impl Into<Value>) -> Value {
        json!({ "type": "object", "additionalProperties": each.into() })
    }
}

impl From<Schema> for Value {
    fn from(Schema(keys): Schema) -> Self {
        json!({ "type": "object", "additionalProperties": false, "properties": keys })
    }
}

/// Allows the table, or its short form if it has one.
fn of_table(table: &KeyTable) -> Value {
    let whole = Value::from(Schema::of(table));
    match table.short_key() {
        Some(key) => json!({ "anyOf": [of_key(key), whole] }),
        None => whole,
    }
}

fn of_key(key: &KeyInfo) -> Value {
    let limited = |mut number: Value| {
        let ends = ["minimum", "maximum"].into_iter().zip(key.limits.into_iter().flatten());
        ends.filter(|(_, end)| end.is_finite()).for_each(|(word, end)| number[word] = end.into());
        number
    };
    let numbers = |mut list: Value| {
        list["items"] = limited(f64::schema());
        list
    };
    let mut schema = match &key.key_type {
        KeyType::Bool => bool::schema(),
        KeyType::Integer(_) if !key.choices.is_empty() => json!({ "enum": key.choices }),
        KeyType::Integer(_) => limited(u64::schema()),
        KeyType::Number => limited(f64::schema()),
        KeyType::Range | KeyType::Vector | KeyType::Sector => numbers(<[f64; 2]>::schema()),
        KeyType::Text => String::schema(),
        KeyType::Numbers => {
            json!({ "anyOf": [limited(f64::schema()), numbers(Vec::<f64>::schema())] })
        }
        KeyType::Texts => Vec::<String>::schema(),
        KeyType::Word(words) => json!({ "enum": words }),
        KeyType::Curve => {
            let mut curve = Curve::schema();
            curve["anyOf"][0] = limited(f64::schema());
            curve["anyOf"][1] = numbers(Vec::<f64>::schema());
            curve
        }
        KeyType::Colors => {
            let color = json!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" });
            json!({ "type": "array", "items": color, "minItems": 1 })
        }
        KeyType::OneOf(word, table) => {
            let mut one = Value::from(Schema::of(table));
            (one["minProperties"], one["maxProperties"]) = (1.into(), 1.into());
            json!({ "anyOf": [{ "enum": [word] }, one] })
        }
        KeyType::Table(table) => of_table(table),
        KeyType::List(table) if table.short_form.is_some() => {
            json!({ "anyOf": [of_table(table), { "type": "array", "items": of_table(table) }] })
        }
        KeyType::List(table) => Schema::of(table).list(),
        _ => json!({}),
    };
    schema["description"] = key.help.clone().into();
    // For an editor that makes its panels from the schema.
    let slider = key.slider.map(|ends| ("x-slider", json!(ends)));
    let unit = (!key.unit.is_empty()).then(|| ("x-unit", json!(key.unit)));
    let required = key.is_required.then(|| ("x-required", json!(true)));
    [slider, unit, required].into_iter().flatten().for_each(|(word, value)| schema[word] = value);
    if let Some(count) = key.max_entries {
        schema["maxItems"] = count.into();
    }
    if !matches!(key.default, KeyValue::Unset | KeyValue::Table(_)) {
        schema["default"] = to_json(&key.default);
    }
    schema
}

/// Converts a key's value to JSON, in the form that a world file uses.
pub(super) fn to_json(value: &KeyValue) -> Value {
    match value {
        KeyValue::Bool(value) => json!(value),
        KeyValue::Integer(value) => json!(value),
        KeyValue::Number(value) => json!(value),
        KeyValue::Pair(value) => json!(value),
        KeyValue::Text(value) => json!(value),
        KeyValue::Numbers(value) => json!(value),
        KeyValue::Texts(value) => json!(value),
        KeyValue::Curve(value) => json!(value),
        KeyValue::Table(keys) => keys.iter().map(|(name, value)| (name, to_json(value))).collect(),
        KeyValue::List(tables) => tables.iter().map(to_json).collect(),
        _ => Value::Null,
    }
}
