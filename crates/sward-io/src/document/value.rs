//! Converts TOML values to Rust types.

use serde_json::{Value, json};
use sward::Curve;
use toml::de::DeValue;

/// A type that a TOML value can be converted to.
pub(crate) trait FromValue: Sized {
    /// Whether the values are words from a fixed set.
    const IS_WORD: bool = false;
    /// Completes the message "`key` must be ...".
    fn expected() -> String;
    /// Returns the JSON Schema of the type.
    fn schema() -> Value;
    /// Completes "a list of ...".
    fn plural() -> String {
        "values".to_owned()
    }
    fn from_value(value: &DeValue<'_>) -> Option<Self>;
}

macro_rules! from_value {
    ($kind:ty, $expected:expr, $plural:expr, $schema:tt, |$value:ident| $read:expr) => {
        impl FromValue for $kind {
            fn expected() -> String {
                $expected.to_owned()
            }
            fn schema() -> Value {
                json!($schema)
            }
            fn plural() -> String {
                $plural.to_owned()
            }
            fn from_value($value: &DeValue<'_>) -> Option<Self> {
                $read
            }
        }
    };
}

/// An integer, or a float such as `4.0` that is exactly one.
fn whole<T: TryFrom<i128>>(value: &DeValue<'_>) -> Option<T> {
    let number = match value {
        DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix()).ok(),
        _ => {
            f64::from_value(value).filter(|x| x.fract() == 0.0 && x.abs() < 9e15).map(|x| x as i128)
        }
    };
    number?.try_into().ok()
}

from_value!(bool, "true or false", "of true or false", { "type": "boolean" }, |value| value.as_bool());
from_value!(String, "text in quotes", "texts in quotes", { "type": "string" }, |value| value.as_str().map(str::to_owned));
from_value!(u32, "a whole number, from 0 up to its limit", "whole numbers", { "type": "integer", "minimum": 0 }, |value| whole(value));
from_value!(u64, "a whole number from 0 to 18446744073709551615", "whole numbers", { "type": "integer", "minimum": 0 }, |value| whole(
    value
));
from_value!(f64, "a number", "numbers", { "type": "number" }, |value| match value {
    DeValue::Float(float) => float.as_str().parse().ok(),
    DeValue::Integer(_) => whole::<i128>(value).map(|integer| integer as f64),
    _ => None,
});

impl<T: FromValue> FromValue for Vec<T> {
    fn expected() -> String {
        format!("a list of {}", T::plural())
    }
    fn schema() -> Value {
        json!({ "type": "array", "items": T::schema() })
    }
    fn from_value(value: &DeValue<'_>) -> Option<Self> {
        value.as_array()?.iter().map(|item| T::from_value(item.get_ref())).collect()
    }
}

impl<T: FromValue, const N: usize> FromValue for [T; N] {
    fn expected() -> String {
        format!("a list of {N} {}, in square brackets", T::plural())
    }
    fn plural() -> String {
        format!("lists of {N} {}", T::plural())
    }
    fn schema() -> Value {
        json!({ "type": "array", "items": T::schema(), "minItems": N, "maxItems": N })
    }
    fn from_value(value: &DeValue<'_>) -> Option<Self> {
        Vec::from_value(value)?.try_into().ok()
    }
}

/// One number for both axes, or `[x, z]`.
pub(crate) struct PerAxis(pub(crate) [f64; 2]);

from_value!(PerAxis, "a number, or [x, z]", "values", { "anyOf": [f64::schema(), <[f64; 2]>::schema()] }, |value| {
    f64::from_value(value).map(|both| [both; 2]).or_else(|| FromValue::from_value(value)).map(Self)
});

/// A list of numbers, or one number that stands for a list of it.
pub(crate) struct NumberOrList(pub(crate) Vec<f64>);

from_value!(NumberOrList, "a number, or a list of numbers", "values", { "anyOf": [f64::schema(), Vec::<f64>::schema()] }, |value| {
    f64::from_value(value).map(|one| vec![one]).or_else(|| Vec::from_value(value)).map(Self)
});

/// Something in another file, by its name or by its number.
pub(crate) struct NameOrNumber(pub(crate) String);

from_value!(NameOrNumber, "a name in quotes, or a number", "values", { "type": ["string", "integer"] }, |value| {
    String::from_value(value).or_else(|| Some(u32::from_value(value)?.to_string())).map(Self)
});

impl FromValue for Curve {
    fn expected() -> String {
        "a number, a list of numbers from calm to full strength, or a list of [strength, value]"
            .to_owned()
    }

    fn schema() -> Value {
        json!({ "anyOf": [f64::schema(), Vec::<f64>::schema(), Vec::<[f64; 2]>::schema()] })
    }

    fn from_value(value: &DeValue<'_>) -> Option<Self> {
        let evenly = || Vec::from_value(value).map(|values| Self::evenly(&values));
        let through = || Vec::from_value(value).map(|points| Self::through(&points));
        f64::from_value(value).map(Self::from).or_else(evenly).or_else(through)
    }
}

pub(crate) fn one_of_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quoted: Vec<_> = words.into_iter().map(|word| format!("{word:?}")).collect();
    format!("one of {}", quoted.join(", "))
}

/// Lets a type be read from a word in any letter case. The expression lists `(word, value)` pairs.
macro_rules! words {
    ($type:ty = $all:expr) => {
        impl $crate::document::FromValue for $type {
            const IS_WORD: bool = true;
            fn expected() -> String {
                $crate::document::one_of_words($all.iter().map(|pair| pair.0))
            }
            fn schema() -> serde_json::Value {
                serde_json::json!({ "enum": Vec::from_iter($all.iter().map(|pair| pair.0)) })
            }
            fn from_value(value: &toml::de::DeValue<'_>) -> Option<Self> {
                let text = value.as_str()?;
                $all.iter().find(|pair| pair.0.eq_ignore_ascii_case(text)).map(|pair| pair.1)
            }
        }
    };
}

pub(crate) use words;
