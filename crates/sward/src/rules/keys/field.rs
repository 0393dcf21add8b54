//! The Rust types that a key can have, and how each is converted and validated.

use std::fmt::Arguments;

use super::declaration::{Declaration, PairKind};
use super::table::KeyType;
use super::value::KeyValue;
use crate::NameKind;
use crate::base::check::Check;

/// The validation of one key.
pub(crate) struct KeyCheck<'a> {
    pub(crate) declared: &'a Declaration,
    /// The key's full path. It is formatted only if there is a problem.
    pub(crate) path: Arguments<'a>,
    /// Says whether the rules have a mesh, a mask or a layer with some name.
    pub(crate) exists: &'a dyn Fn(NameKind, &str) -> bool,
}

/// A type that a key can have.
pub(crate) trait Field {
    /// The value of a key that declares no default.
    fn blank() -> Self
    where
        Self: Sized;
    fn key_type(&self) -> KeyType;
    fn is_optional(&self) -> bool {
        false
    }
    fn to_value(&self) -> KeyValue;
    /// Stores a value that is known to be of the right type.
    fn assign(&mut self, value: &KeyValue);
    /// Reports how the value breaks the key's declaration.
    fn check_key(&self, _: &KeyCheck<'_>, _: &mut Check) {}
}

/// The value of a key that `Owner` keeps in several fields.
pub(crate) trait KeyView<Owner>: Field + PartialEq + Sized {
    fn of(owner: &Owner) -> Self;
    fn store(self, owner: &mut Owner);

    /// Lets `edit` change the value, and writes the fields only if it has.
    fn change(owner: &mut Owner, edit: impl FnOnce(&mut Self)) {
        let mut view = Self::of(owner);
        edit(&mut view);
        if view != Self::of(owner) {
            view.store(owner);
        }
    }
}

macro_rules! plain_field {
    ($type:ty, $key_type:expr, $variant:ident $(, $check:expr)?) => {
        impl Field for $type {
            fn blank() -> Self {
                Self::default()
            }
            fn key_type(&self) -> KeyType {
                $key_type
            }
            fn to_value(&self) -> KeyValue {
                KeyValue::$variant(self.clone().into())
            }
            fn assign(&mut self, value: &KeyValue) {
                if let KeyValue::$variant(value) = value {
                    *self = value.clone() as Self;
                }
            }
            $(fn check_key(&self, key: &KeyCheck<'_>, check: &mut Check) {
                $check(self, key, check)
            })?
        }
    };
}

plain_field!(bool, KeyType::Bool, Bool);
plain_field!(u64, KeyType::Integer(u64::MAX), Integer);
plain_field!(u32, KeyType::Integer(u32::MAX.into()), Integer, check_integer);
plain_field!(f64, KeyType::Number, Number, check_number);
plain_field!(Vec<f64>, KeyType::Numbers, Numbers, check_numbers);
plain_field!([f64; 2], KeyType::Range, Pair, check_pair);
plain_field!(String, KeyType::Text, Text, check_text);
plain_field!(Vec<String>, KeyType::Texts, Texts, check_texts);

fn check_number(number: &f64, key: &KeyCheck<'_>, check: &mut Check) {
    if let Some(limits) = key.declared.limits {
        check.numbers(key.path, &[*number], limits);
    }
}

fn check_numbers(numbers: &[f64], key: &KeyCheck<'_>, check: &mut Check) {
    if check.count(key.path, numbers.len(), key.declared.max_entries.unwrap_or(usize::MAX))
        && let Some(limits) = key.declared.limits
    {
        check.numbers(key.path, numbers, limits);
    }
}

fn check_integer(number: &u32, key: &KeyCheck<'_>, check: &mut Check) {
    check_number(&f64::from(*number), key, check);
    if let choices @ [others @ .., last] = key.declared.choices
        && !choices.contains(number)
    {
        let (path, others) = (key.path, Vec::from_iter(others.iter().map(u32::to_string)));
        let others = others.join(", ");
        check.error(path, format!("`{path}` is {number}, but must be {others} or {last}"));
    }
}

fn check_pair(pair: &[f64; 2], key: &KeyCheck<'_>, check: &mut Check) {
    let limits = key.declared.limits.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
    match key.declared.pair {
        PairKind::Range => check.range(key.path, Some(*pair), limits),
        PairKind::Sector if (-360.0..0.0).contains(&pair[0]) && pair[1] >= 0.0 => {
            let meant = format!("to pass through north, write [{}, {}]", pair[0] + 360.0, pair[1]);
            check.error(key.path, format!("`{}` must be from 0 to 360; {meant}", key.path));
            false
        }
        PairKind::Vector | PairKind::Sector => check.numbers(key.path, pair, limits),
    };
}

fn check_text(text: &str, key: &KeyCheck<'_>, check: &mut Check) {
    if key.declared.is_name {
        check.name(key.path, text);
    }
    if let Some(kind) = key.declared.refers_to.filter(|&kind| !(key.exists)(kind, text)) {
        check.unknown_name(key.path, kind, text);
    }
}

fn check_texts(texts: &[String], key: &KeyCheck<'_>, check: &mut Check) {
    if check.count(key.path, texts.len(), key.declared.max_entries.unwrap_or(usize::MAX)) {
        texts.iter().for_each(|text| check_text(text, key, check));
    }
}

impl<T: Field> Field for Option<T> {
    fn blank() -> Self {
        None
    }
    fn key_type(&self) -> KeyType {
        T::blank().key_type()
    }
    fn is_optional(&self) -> bool {
        true
    }
    fn to_value(&self) -> KeyValue {
        self.as_ref().map_or(KeyValue::Unset, T::to_value)
    }
    fn assign(&mut self, value: &KeyValue) {
        match value {
            KeyValue::Unset => *self = None,
            value => self.get_or_insert_with(T::blank).assign(value),
        }
    }
    fn check_key(&self, key: &KeyCheck<'_>, check: &mut Check) {
        if let Some(value) = self {
            value.check_key(key, check);
        }
    }
}
