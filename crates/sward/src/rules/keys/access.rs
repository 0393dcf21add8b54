//! Gets and sets keys by name.

use super::colors::parse_color;
use super::field::Field;
use super::table::{KeyInfo, KeyTable, KeyType};
use super::value::KeyValue;
use crate::base::check::Check;
use crate::{Error, ProblemKind};

/// A type whose fields are keys of a world file.
///
/// A path is a key's name, or several names with dots between them, such as `"shadow.cast"`. The
/// empty path stands for the whole table.
pub trait Keyed {
    /// Describes every key.
    fn keys() -> &'static KeyTable;

    /// Returns a key's value. A key in an optional table that is unset is `Unset` too. It is an
    /// error if there is no such key.
    fn get(&self, path: &str) -> Result<KeyValue, Error>;

    /// Changes a key's value. If there is no such key, or the value has the wrong type, it returns
    /// an error and changes nothing.
    ///
    /// An `Integer` is accepted for a number, a whole `Number` for an integer, and a word in any
    /// letter case. Setting a key in an optional table that is unset gives the table's other keys
    /// their defaults. A table's [short form](KeyTable::short_form) sets only that key of it.
    ///
    /// This does not check the key's limits. They are checked with everything else when the struct
    /// is used, as by [`World::set_layer`](crate::World::set_layer) or
    /// [`Rules::validate`](crate::Rules::validate).
    fn set(&mut self, path: &str, value: KeyValue) -> Result<(), Error>;
}

fn unknown_key(table: &KeyTable, prefix: &str, name: &str, check: &mut Check) {
    let cause = format!("{} has no key `{}`", table.title, name.escape_debug());
    check.error_of(ProblemKind::UnknownKey, format_args!("{prefix}{name}"), cause);
}

fn check_path(table: &KeyTable, path: &str) -> Result<(), Error> {
    let mut check = Check::default();
    if !path.is_empty() && table.find(path).is_none() {
        unknown_key(table, "", path, &mut check);
    }
    check.finish()
}

pub(crate) fn get<T: Keyed + Field>(target: &T, path: &str) -> Result<KeyValue, Error> {
    check_path(T::keys(), path)?;
    Ok(target.to_value().at(path).cloned().unwrap_or(KeyValue::Unset))
}

pub(crate) fn set<T: Keyed + Field>(
    target: &mut T,
    path: &str,
    value: KeyValue,
) -> Result<(), Error> {
    check_path(T::keys(), path)?;
    // Unsetting a key must not bring its unset table into being.
    let is_unset_already = value == KeyValue::Unset && get(target, path)? == value;
    let wrap = |inner, name: &str| KeyValue::Table(vec![(name.to_owned(), inner)]);
    let (mut table, mut check) = (path.rsplit_terminator('.').fold(value, wrap), Check::default());
    if !is_unset_already {
        conform_table(T::keys(), "", &mut table, &mut check);
        check.finish()?;
        target.assign(&table);
    }
    Ok(())
}

/// Converts each value in a table to its key's own type, and reports those that cannot be.
fn conform_table(table: &KeyTable, prefix: &str, value: &mut KeyValue, check: &mut Check) {
    if let Some(name) = table.short_form.filter(|_| !matches!(value, KeyValue::Table(_))) {
        *value = KeyValue::Table(vec![(name.to_owned(), value.clone())]);
    }
    let KeyValue::Table(entries) = value else {
        let cause = format!("{} must be a table of keys", table.title);
        return check.error_of(ProblemKind::WrongType, prefix.trim_end_matches('.'), cause);
    };
    for (name, value) in entries {
        match table.keys.iter().find(|key| key.name == name) {
            Some(key) => conform(key, prefix, value, check),
            None => unknown_key(table, prefix, name, check),
        }
    }
}

fn conform(key: &KeyInfo, prefix: &str, value: &mut KeyValue, check: &mut Check) {
    use {KeyType as Type, KeyValue as Value};
    let path = format_args!("{prefix}{}", key.name);
    match (&key.key_type, &mut *value) {
        (_, Value::Unset) if key.is_optional => {}
        (Type::Bool, Value::Bool(_))
        | (Type::Number, Value::Number(_))
        | (Type::Range | Type::Vector | Type::Sector, Value::Pair(_))
        | (Type::Text, Value::Text(_))
        | (Type::Numbers, Value::Numbers(_))
        | (Type::Texts, Value::Texts(_))
        | (Type::Curve, Value::Curve(_)) => {}
        (Type::Integer(max), Value::Integer(number)) if *number <= *max => {}
        (Type::Word(words), Value::Text(text))
            if words.iter().any(|word| word.eq_ignore_ascii_case(text)) => {}
        (Type::Colors, Value::Texts(texts))
            if texts.iter().all(|text| parse_color(text).is_some()) => {}
        (Type::OneOf(word, _), Value::Text(text)) if word.eq_ignore_ascii_case(text) => {}
        (Type::OneOf(_, inner), Value::Table(entries)) if entries.len() == 1 => {
            conform_table(inner, &format!("{path}."), value, check);
        }
        (Type::List(inner), Value::Text(_)) if inner.short_form.is_some() => {
            *value = Value::List(vec![value.clone()]);
            conform(key, prefix, value, check);
        }
        (Type::Number, &mut Value::Integer(number)) => *value = Value::Number(number as f64),
        (Type::Numbers, &mut Value::Integer(one)) => *value = Value::Numbers(vec![one as f64]),
        (Type::Numbers, &mut Value::Number(one)) => *value = Value::Numbers(vec![one]),
        // Past 2⁵³, a float may not be the whole number that was meant.
        (Type::Integer(max), &mut Value::Number(number))
            if number.fract() == 0.0 && (0.0..=(*max as f64).min(9e15)).contains(&number) =>
        {
            *value = Value::Integer(number as u64)
        }
        (Type::Table(inner), value) => conform_table(inner, &format!("{path}."), value, check),
        (Type::List(inner), Value::List(entries)) => {
            for (index, entry) in entries.iter_mut().enumerate() {
                conform_table(inner, &format!("{path}[{index}]."), entry, check);
            }
        }
        (key_type, _) => {
            let expected = match key_type {
                Type::Bool => "true or false".to_owned(),
                Type::Integer(max) => format!("a whole number from 0 to {max}"),
                Type::Number => "a number".to_owned(),
                Type::Range | Type::Vector | Type::Sector => "a pair of numbers".to_owned(),
                Type::Text => "a text".to_owned(),
                Type::Word(words) => format!("one of {words:?}"),
                Type::Numbers => "a number, or a list of numbers".to_owned(),
                Type::Texts => "a list of texts".to_owned(),
                Type::Colors => "a list of colors, each written as #rrggbb".to_owned(),
                Type::OneOf(word, _) => format!("{word:?}, or a table of one key"),
                Type::Curve => "a curve".to_owned(),
                Type::Table(_) | Type::List(_) => "a list of tables".to_owned(),
            };
            check.error_of(ProblemKind::WrongType, path, format!("`{path}` must be {expected}"));
        }
    }
}
