//! What TOML values can be read as.

use serde_json::{Value, json};
use toml::de::DeValue;

/// What a TOML value can be read as.
pub(crate) trait FromValue: Sized {
    fn expected() -> String;
    /// Its JSON Schema.
    fn schema() -> Value;
    /// How to speak of several.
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

/// Something in another file, by its name or by its number.
pub(crate) struct NameOrNumber(pub(crate) String);

from_value!(NameOrNumber, "a name in quotes, or a number", "values", { "type": ["string", "integer"] }, |value| {
    String::from_value(value).or_else(|| Some(u32::from_value(value)?.to_string())).map(Self)
});
