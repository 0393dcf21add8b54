//! Strings that cross the border, in both directions.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::sync::{Mutex, PoisonError};

use super::arguments::present;
use super::result::{Outcome, invalid};

/// A `const char *`. It is null, or it ends with a NUL and is valid for as long as the header says.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub(crate) const NULL: Self = Self(std::ptr::null());

    /// Points to a string of Sward's, to return to C. The call's comment must say how long it is valid.
    pub(crate) fn borrowed(text: &CStr) -> Self {
        Self(text.as_ptr())
    }
}

/// Copies a string for C, which cannot represent a NUL inside one.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Reads a string that may be null. The result must not be kept after the call returns.
pub(crate) fn optional_text<'a>(Text(text): Text, name: &str) -> Outcome<Option<&'a str>> {
    // SAFETY: only strings from C are read, and C keeps them valid during the call.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    text.map(CStr::to_str).transpose().map_err(|_| invalid(format!("`{name}` is not UTF-8")))
}

pub(crate) fn text<'a>(text: Text, name: &str) -> Outcome<&'a str> {
    present(optional_text(text, name)?, name)
}

/// Reads a list with one name per line. Null is an empty list.
pub(crate) fn list(text: Text, name: &str) -> Outcome<Vec<String>> {
    Ok(optional_text(text, name)?.unwrap_or_default().lines().map(str::to_owned).collect())
}

/// Reads a list of layers, which may also be one of the header's two macros.
pub(crate) fn layer_set(text: Text, name: &str) -> Outcome<sward::Layers> {
    match optional_text(text, name)? {
        None => Ok(sward::Layers::All),
        // Joining an empty selection gives "", and that must not remove from every layer.
        Some("") => Err(invalid(format!("`{name}` is empty; pass null for all"))),
        Some("\tcolliding") => Ok(sward::Layers::Colliding),
        Some(keys) => Ok(sward::Layers::only(keys.lines())),
    }
}

/// Joins messages into one string, with one message per line.
pub(crate) fn lines(all: &[impl ToString]) -> CString {
    c_text(&Vec::from_iter(all.iter().map(ToString::to_string)).join("\n"))
}

/// Returns a copy of a name that is never freed, so that a struct that C keeps cannot dangle.
///
/// Equal names share one address. A `CString`'s bytes do not move when the map grows.
pub(crate) fn intern(name: &str) -> Text {
    static KNOWN: Mutex<BTreeMap<String, CString>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    match known.get(name) {
        Some(text) => Text::borrowed(text),
        None => Text::borrowed(known.entry(name.to_owned()).or_insert(c_text(name))),
    }
}
