//! Short forms of long names, which keep a delta small however long a layer's key or a group's name
//! is.

use std::borrow::Cow;

use crate::base::Hash;

/// A name with at most this many bytes is its own short form.
const SHORT_BYTES: usize = 22;
/// The bytes of a `~` and a hash in hexadecimal.
const SUFFIX_BYTES: usize = 17;

/// Returns a short name as it is. For a long name, it returns the first letters and a hash of the
/// whole name.
pub(crate) fn short_name(name: &str) -> Cow<'_, str> {
    if name.len() <= SHORT_BYTES {
        return name.into();
    }
    let start = &name[..name.floor_char_boundary(SHORT_BYTES - SUFFIX_BYTES)];
    format!("{start}~{:016x}", Hash::new().text(name).finish()).into()
}

/// Whether `short` is the short form of `name`.
pub(crate) fn stands_for(short: &str, name: &str) -> bool {
    let start = short.rsplit_once('~').map_or(short, |(start, _)| start);
    name.starts_with(start) && short_name(name) == short
}
