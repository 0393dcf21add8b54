//! The value of a key, whatever its type.

/// The value of a key. Each [`KeyType`](super::KeyType) says which variant it uses.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KeyValue {
    /// An optional key that has no value.
    Unset,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(u64),
    /// Any number.
    Number(f64),
    /// A list of numbers.
    Numbers(Vec<f64>),
    /// A range as `[low, high]`, or a vector as `[x, z]`.
    Pair([f64; 2]),
    /// Free text, or one word from a fixed set.
    Text(String),
    /// A list of texts.
    Texts(Vec<String>),
    /// The `[strength, value]` points of a wind curve.
    Curve(Vec<[f64; 2]>),
    /// The keys of a table by name. When it is set, the keys that it leaves out keep their values.
    Table(Vec<(String, KeyValue)>),
    /// A list of tables. When it is set, it replaces the whole list.
    List(Vec<KeyValue>),
}

impl KeyValue {
    /// Follows a dotted path through tables.
    pub(super) fn at(&self, path: &str) -> Option<&Self> {
        path.split_terminator('.').try_fold(self, |table, step| match table {
            Self::Table(entries) => entries.iter().rfind(|(name, _)| name == step).map(|e| &e.1),
            _ => None,
        })
    }

    /// Stores a value at a dotted path, and adds the tables on the way that are missing.
    pub(super) fn insert(&mut self, path: &str, value: Self) {
        let Self::Table(entries) = self else { return };
        let Some((step, rest)) = path.split_once('.') else {
            return entries.push((path.to_owned(), value));
        };
        let index = entries.iter().position(|(name, _)| name == step).unwrap_or_else(|| {
            entries.push((step.to_owned(), Self::Table(Vec::new())));
            entries.len() - 1
        });
        entries[index].1.insert(rest, value);
    }
}
