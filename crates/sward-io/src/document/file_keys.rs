//! Declares the keys that only this crate knows, such as those that name files.

use super::{Schema, Table};

/// A group of keys that [`file_keys!`] has declared.
pub(crate) trait FileKeys {
    const NAMES: &[&str];
    /// Reads each key that the table has. A value of the wrong type is reported, and left `None`.
    fn read(table: &Table<'_>) -> Self;
    fn schema() -> Schema;
}

/// Declares structs with an `Option` for each key. A key's doc comment is its help in the schema.
macro_rules! file_keys {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[doc = $doc:literal])+ $key:ident: $type:ty,)+ })+) => {$(
        $(#[$meta])*
        struct $name { $($key: Option<$type>,)+ }

        impl $crate::document::FileKeys for $name {
            const NAMES: &[&str] = &[$(stringify!($key)),+];
            fn read(table: &$crate::document::Table<'_>) -> Self {
                Self { $($key: table.get(stringify!($key)),)+ }
            }
            fn schema() -> $crate::document::Schema {
                $crate::document::Schema::default()$(.with(
                    stringify!($key),
                    concat!($($doc),+).trim(),
                    <$type as $crate::document::FromValue>::schema(),
                ))+
            }
        }
    )+};
}

pub(crate) use file_keys;
