//! Lists the keys of layers, meshes and wind profiles, and gets and sets them by name.
//!
//! A key is a field that a designer edits, under the name that it has in a world file. The world
//! file reader, the validation, the JSON schema and the viewer's panels all work from these tables,
//! and an editor's inspector or a scripting API can do the same. Every type that has keys
//! implements [`Keyed`].
//!
//! ```
//! use sward::Layer;
//! use sward::keys::{KeyValue, Keyed};
//!
//! // List every key, as an inspector would.
//! for (path, key) in Layer::keys().paths() {
//!     println!("{path} = {:?} {}: {}", key.default, key.unit, key.help);
//! }
//!
//! let mut forest = Layer::new("forest", "pine");
//! forest.set("shadow.distance", KeyValue::Number(80.0))?;
//! assert_eq!(forest.shadow.distance, Some(80.0));
//! assert_eq!(forest.get("pattern")?, KeyValue::Text("hex".into()));
//! # Ok::<(), sward::Error>(())
//! ```
//!
//! Keys that name files, such as a mesh's `file` and those of `[ground]`, belong to `sward-io`. Its
//! JSON schema lists them together with these.

mod access;
mod colors;
mod declaration;
mod field;
mod macros;
mod short_forms;
mod structs;
mod table;
mod value;

pub use access::Keyed;
pub(crate) use access::{get, set};
pub use colors::{format_color, parse_color};
pub(crate) use declaration::{ANGLE, ANY_SLANT, DISTANCE, Declaration, SHARE};
pub(crate) use field::{Field, KeyCheck, KeyView};
pub(crate) use macros::{keys, words};
pub(crate) use structs::{KeyStruct, describe};
pub use table::{KeyInfo, KeyTable, KeyType};
pub use value::KeyValue;
