//! The properties of the plugin's classes. Most are keys of the world file, and take their types,
//! ranges, defaults and help from its schema.

mod class;
mod key;
mod schema;
mod values;
mod variants;

pub(crate) use class::{Class, Keyed, keyed};
pub(crate) use key::{Key, Kind, grouped};
pub(crate) use schema::from_schema;
pub(crate) use values::Values;
pub(crate) use variants::{pair, to_variant};
