//! What an editor needs to know about each key.

use super::value::KeyValue;
use crate::NameKind;

/// The keys of one type, in the order in which an editor should show them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct KeyTable {
    /// What error messages call this table, such as "a layer".
    pub title: String,
    /// Its keys. Some of them are tables themselves.
    pub keys: Vec<KeyInfo>,
    /// The name of the key whose value may be given in place of the whole table, as in
    /// `slope = [0, 30]` for `slope = { range = [0, 30] }`. It also stands for a list of one such table.
    pub short_form: Option<&'static str>,
}

/// The description of one key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeyInfo {
    /// The key's name within its table, as a world file spells it.
    pub name: &'static str,
    /// A few sentences for a tooltip. The names of other keys are in backticks.
    pub help: String,
    /// The type of its value.
    pub key_type: KeyType,
    /// The value when a world file leaves the key out. It is `Unset` if the key is required.
    pub default: KeyValue,
    /// Whether a world file must give the key.
    pub is_required: bool,
    /// Whether the key can be [`Unset`](KeyValue::Unset).
    pub is_optional: bool,
    /// The unit of its numbers: `"m"`, `"°"`, `"s"`, `"Hz"` or `"cells"`. It is empty if they have none.
    pub unit: &'static str,
    /// The lowest and the highest number that validation accepts. An end may be infinite.
    pub limits: Option<[f64; 2]>,
    /// The finite part of the limits that is useful on a slider.
    pub slider: Option<[f64; 2]>,
    /// The only whole numbers that validation accepts. If this is empty, the limits apply.
    pub choices: &'static [u32],
    /// The most entries that a list may have.
    pub max_entries: Option<usize>,
    /// What the text must be the name of, so that an editor can offer a menu.
    pub refers_to: Option<NameKind>,
}

/// The type of a key's value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KeyType {
    /// A [`KeyValue::Bool`].
    Bool,
    /// A [`KeyValue::Integer`], with the largest value that the field can store.
    Integer(u64),
    /// A [`KeyValue::Number`].
    Number,
    /// A [`KeyValue::Numbers`]. One number may be given in place of a list of one.
    Numbers,
    /// A [`KeyValue::Pair`] that is an inclusive range, with the lower end first.
    Range,
    /// A [`KeyValue::Pair`] that is a horizontal vector.
    Vector,
    /// A [`KeyValue::Pair`] of compass degrees, from the first clockwise to the second.
    Sector,
    /// A [`KeyValue::Text`].
    Text,
    /// A [`KeyValue::Text`] that is one of these words.
    Word(&'static [&'static str]),
    /// A [`KeyValue::Texts`].
    Texts,
    /// A [`KeyValue::Texts`] of sRGB colors, each written as `#rrggbb`.
    Colors,
    /// A [`KeyValue::Curve`]. The key's limits apply to the curve's values.
    Curve,
    /// A [`KeyValue::Table`] with these keys.
    Table(KeyTable),
    /// A [`KeyValue::List`] of tables with these keys.
    List(KeyTable),
    /// A [`KeyValue::Text`] that is this word, or a [`KeyValue::Table`] with exactly one of these
    /// keys. It is read and set as a whole.
    OneOf(&'static str, KeyTable),
}

impl KeyTable {
    /// Finds a key by its name, or by a dotted path such as `"shadow.cast"`.
    pub fn find(&self, path: &str) -> Option<&KeyInfo> {
        let (name, rest) = path.split_once('.').map_or((path, None), |(a, b)| (a, Some(b)));
        let key = self.keys.iter().find(|key| key.name == name)?;
        match (&key.key_type, rest) {
            (_, None) => Some(key),
            (KeyType::Table(inner), Some(rest)) => inner.find(rest),
            _ => None,
        }
    }

    /// Lists every key with its dotted path. A table comes just before the keys in it. The keys of
    /// a list's entries are not included, since a list is read and set as a whole.
    pub fn paths(&self) -> Vec<(String, &KeyInfo)> {
        let mut all = Vec::new();
        for key in &self.keys {
            all.push((key.name.to_owned(), key));
            if let KeyType::Table(inner) = &key.key_type {
                let inner = inner.paths().into_iter();
                all.extend(inner.map(|(path, one)| (format!("{}.{path}", key.name), one)));
            }
        }
        all
    }
}
