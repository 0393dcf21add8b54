//! Strings that cross the border, in both directions.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::sync::{Mutex, PoisonError};

use super::arguments::present;
use super::result::{Outcome, invalid};

/// `const char *`: null, or valid up to a NUL for as long as the header says.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub(crate) const NULL: Self = Self(std::ptr::null());

    /// Only to be handed to C, which the header tells how long it lasts.
    pub(crate) fn borrowed(text: &CStr) -> Self {
        Self(text.as_ptr())
    }
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Null is none. The text must not be kept past the call.
pub(crate) fn optional_text<'a>(Text(text): Text, name: &str) -> Outcome<Option<&'a str>> {
    // SAFETY: a `Text` that is read comes from C, which keeps it whole during the call.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    text.map(CStr::to_str).transpose().map_err(|_| invalid(format!("`{name}` is not UTF-8")))
}

pub(crate) fn text<'a>(text: Text, name: &str) -> Outcome<&'a str> {
    present(optional_text(text, name)?, name)
}

/// Names with a line break between each two.
pub(crate) fn list(text: Text, name: &str) -> Outcome<Vec<String>> {
    Ok(optional_text(text, name)?.unwrap_or_default().lines().map(str::to_owned).collect())
}

pub(crate) fn layer_set(text: Text, name: &str) -> Outcome<sward::Layers> {
    match optional_text(text, name)? {
        None => Ok(sward::Layers::All),
        // It may be a selection of none that was joined, which must not fell everything.
        Some("") => Err(invalid(format!("`{name}` is empty; pass null for all"))),
        Some("\tcolliding") => Ok(sward::Layers::Colliding),
        Some(keys) => Ok(sward::Layers::only(keys.lines())),
    }
}

/// One to a line.
pub(crate) fn lines(all: &[impl ToString]) -> CString {
    c_text(&Vec::from_iter(all.iter().map(ToString::to_string)).join("\n"))
}

/// Equal names have one address. A `CString`'s bytes stay where they are when the map grows.
pub(crate) fn intern(name: &str) -> Text {
    static KNOWN: Mutex<BTreeMap<String, CString>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    match known.get(name) {
        Some(text) => Text::borrowed(text),
        None => Text::borrowed(known.entry(name.to_owned()).or_insert(c_text(name))),
    }
}
