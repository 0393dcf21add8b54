//! The values of one object's properties.

use godot::global::type_convert;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use toml::{Table, Value};

use super::key::{Key, Kind};
use super::variants::{to_toml, to_variant, type_of};
use crate::base::changes::{Probes, announce};

#[derive(Clone)]
pub(crate) struct Values {
    keys: &'static [Key],
    all: Vec<Variant>,
    /// What is called after each change.
    pub(crate) announce: fn(),
}

fn initial(key: &Key) -> Variant {
    if key.is_optional() { Variant::nil() } else { to_variant(&key.kind, key.default.as_ref()) }
}

/// Whether Godot converts between two types without losing the meaning, as from `int` to `float`.
fn converts(from: VariantType, to: VariantType) -> bool {
    use VariantType as T;
    let is_list = |kind: T| kind.ord() >= T::ARRAY.ord();
    let families = [
        [T::INT, T::FLOAT],
        [T::STRING, T::STRING_NAME],
        [T::VECTOR2, T::VECTOR2I],
        [T::VECTOR3, T::VECTOR3I],
    ];
    (is_list(from) && is_list(to))
        || families.iter().any(|it| it.contains(&from) && it.contains(&to))
}

impl Values {
    pub(crate) fn new(keys: &'static [Key]) -> Self {
        Self { keys, all: keys.iter().map(initial).collect(), announce }
    }

    fn index(&self, name: &str) -> usize {
        self.keys.iter().position(|key| key.name == name).expect("the class has that property")
    }

    pub(crate) fn at(&self, index: usize) -> Variant {
        self.all.get(index).cloned().unwrap_or_default()
    }

    /// Null resets a property. A value of the wrong type is an error, and changes nothing.
    pub(crate) fn set_at(&mut self, index: usize, value: Variant) {
        let Some(key) = self.keys.get(index) else { return };
        let (given, wanted) = (value.get_type(), type_of(&key.kind));
        self.all[index] = if value.is_nil() {
            initial(key)
        } else if given != wanted && wanted != VariantType::NIL && !converts(given, wanted) {
            return godot_error!("Sward: `{}` must be {wanted:?}, not {given:?}", key.name);
        } else if key.is_optional() && key.start.is_some() && !value.booleanize() {
            to_variant(&key.kind, key.start.as_ref())
        } else if given == wanted || wanted == VariantType::NIL {
            value
        } else {
            type_convert(&value, wanted.ord().into())
        };
        (self.announce)();
    }

    pub(crate) fn set(&mut self, name: &str, value: impl ToGodot) {
        self.set_at(self.index(name), value.to_variant());
    }

    pub(crate) fn get<T: FromGodot>(&self, name: &str) -> Option<T> {
        self.all[self.index(name)].try_to().ok()
    }

    pub(crate) fn flag(&self, name: &str) -> bool {
        self.get(name).unwrap_or_default()
    }

    pub(crate) fn number(&self, name: &str) -> f64 {
        self.get(name).unwrap_or_default()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        self.get(name).unwrap_or_default()
    }

    pub(crate) fn list(&self, name: &str) -> Vec<Variant> {
        let all = self.all[self.index(name)].try_to_relaxed::<AnyArray>();
        all.iter().flat_map(|all| all.iter_shared()).collect()
    }

    /// The keys of the world file that do not have their defaults.
    pub(crate) fn table(&self) -> Table {
        let (mut table, mut is_off) = (Table::new(), Vec::new());
        for (key, value) in self.keys.iter().zip(&self.all) {
            let Some((name, above)) = key.path.split_last() else { continue };
            let Some(own) = to_toml(key, value) else {
                is_off.extend((key.is_required && !above.is_empty()).then_some(above));
                continue;
            };
            if *value != initial(key) && !is_off.iter().any(|off| above.starts_with(off)) {
                let inner = above.iter().try_fold(&mut table, |table, name| {
                    table.entry(name).or_insert(Table::new().into()).as_table_mut()
                });
                inner.map(|inner| inner.insert(name.clone(), own));
            }
        }
        table
    }

    /// Gives each key of the world file the value that it has in a table, or else its default.
    pub(crate) fn set_table(&mut self, table: &Value) {
        for (key, slot) in
            self.keys.iter().zip(&mut self.all).filter(|(key, _)| !key.path.is_empty())
        {
            let is_short = key.path.join("_") != key.name && key.path.len() > 1;
            let value = key.path.iter().try_fold(table, |own, name| match own {
                Value::Array(_) if is_short => Some(own),
                _ => own.get(name),
            });
            *slot = value.map_or_else(|| initial(key), |value| to_variant(&key.kind, Some(value)));
        }
        (self.announce)();
    }

    /// Lets the probes find the lists that a script changes in place.
    pub(crate) fn add_probes(&self, probes: &mut Probes) {
        let is_shared = |value: &&Variant| value.get_type().ord() >= VariantType::DICTIONARY.ord();
        let shown = self.all.iter().zip(self.keys).filter(|(_, key)| !key.is_hidden);
        let lists = Vec::from_iter(shown.map(|(value, _)| value).filter(is_shared).cloned());
        probes.add(move || {
            lists.iter().fold(0, |sum, list| sum.rotate_left(7) ^ u64::from(list.hash_u32()))
        });
    }

    /// Ticks a property's check box, and hides it from the inspector unless it `is_shown`.
    pub(crate) fn describe(&self, property: &mut PropertyInfo, is_shown: impl Fn(&Key) -> bool) {
        let name = property.property_name.to_string();
        let Some((key, value)) = self.keys.iter().zip(&self.all).find(|(key, _)| key.name == name)
        else {
            return;
        };
        if !is_shown(key) {
            property.usage = PropertyUsageFlags::STORAGE;
        } else if key.is_optional() && !value.is_nil() {
            property.usage |= PropertyUsageFlags::CHECKED;
        }
    }

    /// Replaces the entries of a list of resources for which `wrap` has a replacement.
    pub(crate) fn wrap_entries(
        &mut self,
        index: usize,
        wrap: impl Fn(&str, &Variant) -> Option<Variant>,
    ) {
        let Some(Key { kind: Kind::Resources(classes), name, .. }) = self.keys.get(index) else {
            return;
        };
        let entries = self.list(name);
        let wrapped = Vec::from_iter(entries.iter().map(|entry| wrap(classes, entry)));
        if wrapped.iter().any(Option::is_some) {
            let all = wrapped.into_iter().zip(entries).map(|(new, old)| new.unwrap_or(old));
            self.all[index] = all.collect::<VarArray>().to_variant();
        }
    }
}
