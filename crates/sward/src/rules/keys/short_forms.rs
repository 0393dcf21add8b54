//! The short forms of tables, such as `mask = "wet"` for `mask = [{ name = "wet" }]`.

use super::table::{KeyInfo, KeyTable, KeyType};
use super::value::KeyValue;

impl KeyTable {
    /// Returns the key that is named by [`short_form`](Self::short_form).
    pub fn short_key(&self) -> Option<&KeyInfo> {
        self.find(self.short_form?)
    }

    /// Leaves out the keys that have their defaults, and then uses the short form if that is enough.
    fn shortest(&self, value: KeyValue) -> KeyValue {
        let KeyValue::Table(entries) = value else { return value };
        let needed = entries.into_iter().filter_map(|(name, value)| match self.find(&name) {
            Some(key) => (key.default != value).then(|| (name, key.shortest(value))),
            None => Some((name, value)),
        });
        match &needed.collect::<Vec<_>>()[..] {
            [(name, value)] if self.short_form == Some(name) => value.clone(),
            entries => KeyValue::Table(entries.to_vec()),
        }
    }
}

impl KeyInfo {
    /// Returns a value of this key in the shortest form that means the same in a world file. An
    /// editor should write this form.
    ///
    /// ```
    /// use sward::keys::{KeyValue, Keyed};
    ///
    /// let mut layer = sward::Layer::new("reeds", "reed");
    /// layer.mask = Some("wet".to_owned());
    /// let key = sward::Layer::keys().find("mask").unwrap();
    /// assert_eq!(key.shortest(layer.get("mask")?), KeyValue::Text("wet".to_owned()));
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn shortest(&self, value: KeyValue) -> KeyValue {
        match (&self.key_type, value) {
            (KeyType::Table(table), value) => table.shortest(value),
            (KeyType::List(table), KeyValue::List(entries)) => {
                let entries = Vec::from_iter(entries.into_iter().map(|one| table.shortest(one)));
                match &entries[..] {
                    [short] if !matches!(short, KeyValue::Table(_)) => short.clone(),
                    _ => KeyValue::List(entries),
                }
            }
            (_, KeyValue::Numbers(all)) if all.len() == 1 => KeyValue::Number(all[0]),
            (_, value) => value,
        }
    }
}
