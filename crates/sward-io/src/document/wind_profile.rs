//! Reads and writes a wind profile. World files and the extras of glTF files use the same keys.

use serde_json::Value;
use sward::WindProfile;
use sward::keys::Keyed;

use super::{FileKeys, Schema, Table, file_keys, read_keys, schema, words};

pub(crate) const TITLE: &str = "a wind profile";

#[derive(Clone, Copy)]
struct BuiltIn(&'static str);

words!(BuiltIn = Vec::from_iter(WindProfile::BUILT_IN.iter().map(|&name| (name, BuiltIn(name)))));

file_keys! {
    struct BaseKey {
        /// The built-in profile that supplies the keys that this one leaves out. By default it is
        /// the built-in profile with the same name, or else "bush".
        base: BuiltIn,
    }
}

pub(crate) fn schema() -> Schema {
    BaseKey::schema().and(Schema::of(WindProfile::keys()))
}

/// Reads a profile's keys over its `base`, or over `start` if it has none. If the result is not
/// valid, it reports why and returns `None`.
pub(crate) fn read(table: &Table<'_>, start: WindProfile) -> Option<WindProfile> {
    let base = BaseKey::read(table).base.and_then(|BuiltIn(name)| WindProfile::built_in(name));
    let mut profile = base.unwrap_or(start);
    read_keys(table, &mut profile);
    table.accept(profile.validate(), "").map(|()| profile)
}

/// Writes every key, so that the result needs no `base`.
pub(crate) fn to_json(profile: &WindProfile) -> Value {
    schema::to_json(&profile.get("").expect("the empty path is the whole table"))
}
