//! Converts between the values of a world file and those of Godot.

use godot::prelude::*;
use toml::{Table, Value};

use super::key::{Key, Kind};
use crate::base::files::without_uid;
use crate::base::numbers::decimal;

/// How deep a `Dictionary` or an `Array` may be. One that holds itself has no end.
const DEEPEST: u32 = 6;

pub(crate) fn pair([a, b]: [f32; 2]) -> Value {
    vec![decimal(a), decimal(b)].into()
}

fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// One number stands for all parts.
fn parts<const N: usize>(value: &Value) -> [f32; N] {
    let mut all = items(value).iter().cycle().map(|part| number(part).unwrap_or(0.0) as f32);
    [(); N].map(|()| all.next().unwrap_or(0.0))
}

fn any(value: &Value) -> Variant {
    match value {
        Value::Boolean(value) => value.to_variant(),
        Value::Integer(value) => value.to_variant(),
        Value::Float(value) => value.to_variant(),
        Value::String(value) => value.to_variant(),
        Value::Array(all) => all.iter().map(any).collect::<VarArray>().to_variant(),
        Value::Table(table) => dictionary(table.iter().map(|(key, value)| (&**key, any(value)))),
        Value::Datetime(_) => Variant::nil(),
    }
}

fn dictionary<'a>(entries: impl Iterator<Item = (&'a str, Variant)>) -> Variant {
    let mut all = VarDictionary::new();
    entries.for_each(|(key, value)| all.set(key, &value));
    all.to_variant()
}

/// A curve may be one number, or numbers that are evenly spaced from 0 to 1.
fn pairs(value: &Value) -> PackedVector2Array {
    let last = items(value).len().saturating_sub(1).max(1) as f32;
    let point = |(index, point): (usize, &Value)| match number(point) {
        Some(own) => Vector2::new(index as f32 / last, own as f32),
        None => Vector2::from_array(parts(point)),
    };
    items(value).iter().enumerate().map(point).collect()
}

/// Without a value, it is an empty one of its kind, or null.
pub(crate) fn to_variant(kind: &Kind, value: Option<&Value>) -> Variant {
    let empty = Value::Array(Vec::new());
    let list = value.unwrap_or(&empty);
    let texts = || items(list).iter().filter_map(Value::as_str);
    match (kind, value) {
        (Kind::Text, Some(Value::Integer(whole))) => whole.to_string().to_variant(),
        (Kind::Text, _) => texts().next().unwrap_or_default().to_variant(),
        (Kind::Numbers, _) => {
            PackedFloat64Array::from_iter(items(list).iter().filter_map(number)).to_variant()
        }
        (Kind::Texts, _) => PackedStringArray::from_iter(texts().map(GString::from)).to_variant(),
        (Kind::Colors, _) => {
            PackedColorArray::from_iter(texts().filter_map(Color::from_html)).to_variant()
        }
        (Kind::Pairs, _) => pairs(list).to_variant(),
        (Kind::Distances, _) => dictionary(items(list).iter().filter_map(|entry| {
            Some((entry.get("layer")?.as_str()?, number(entry.get("distance")?)?.to_variant()))
        })),
        (Kind::List | Kind::Resources(_), _) => any(list),
        (Kind::Table, None) => VarDictionary::new().to_variant(),
        (_, None) => Variant::nil(),
        (Kind::Integer, Some(Value::Float(own))) => (*own as i64).to_variant(),
        (Kind::Number, Some(value)) => number(value).unwrap_or(0.0).to_variant(),
        (Kind::Pair, Some(value)) => Vector2::from_array(parts(value)).to_variant(),
        (Kind::Triple, Some(value)) => Vector3::from_array(parts(value)).to_variant(),
        (_, Some(value)) => any(value),
    }
}

fn from_any(value: &Variant, depth: u32) -> Option<Value> {
    let deeper = |value: Variant| from_any(&value, depth.checked_sub(1)?);
    Some(match value.get_type() {
        VariantType::BOOL => value.to::<bool>().into(),
        VariantType::INT => value.to::<i64>().into(),
        VariantType::FLOAT => value.to::<f64>().into(),
        VariantType::STRING | VariantType::STRING_NAME => without_uid(value.to_string()).into(),
        VariantType::VECTOR2 => pair(value.to::<Vector2>().to_array()),
        VariantType::VECTOR3 => value.to::<Vector3>().to_array().map(decimal).to_vec().into(),
        VariantType::COLOR => format!("#{}", value.to::<Color>().to_html_without_alpha()).into(),
        VariantType::DICTIONARY => {
            let all = value.try_to::<AnyDictionary>().ok()?;
            let entry = |(key, value): (Variant, _)| Some((key.to_string(), deeper(value)?));
            Value::Table(all.iter_shared().filter_map(entry).collect())
        }
        _ => Value::Array(
            value.try_to_relaxed::<VarArray>().ok()?.iter_shared().filter_map(deeper).collect(),
        ),
    })
}

/// It is `None` for null, and for an empty text or list.
pub(super) fn to_toml(key: &Key, value: &Variant) -> Option<Value> {
    let whole = |part: &Value| number(part).map(|own| Value::from(own as i64));
    let entry = |(layer, distance): (String, Value)| {
        Table::from_iter([("layer".into(), layer.into()), ("distance".into(), distance)])
    };
    match from_any(value, DEEPEST)? {
        Value::String(text) if text.is_empty() => None,
        Value::Array(all) if all.is_empty() => None,
        Value::Table(all) if all.is_empty() => None,
        Value::Array(all) if key.is_whole => {
            Some(Value::Array(all.iter().filter_map(whole).collect()))
        }
        Value::Array(mut all) if key.kind == Kind::Numbers && all.len() == 1 => all.pop(),
        Value::Table(all) if key.kind == Kind::Distances => {
            Some(Vec::from_iter(all.into_iter().map(entry)).into())
        }
        value => Some(value),
    }
}

pub(super) fn type_of(kind: &Kind) -> VariantType {
    match kind {
        Kind::Resource(_) | Kind::Node(_) => VariantType::OBJECT,
        Kind::Any => VariantType::NIL,
        Kind::Bool => VariantType::BOOL,
        Kind::Integer => VariantType::INT,
        Kind::Number => VariantType::FLOAT,
        Kind::Pair => VariantType::VECTOR2,
        Kind::Triple => VariantType::VECTOR3,
        _ => to_variant(kind, None).get_type(),
    }
}
