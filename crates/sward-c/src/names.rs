//! Names as C strings that last for good, so that no copy of a result can dangle.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::sync::{Mutex, PoisonError};

use crate::arguments::{Text, c_text};

/// Equal names have one address. A `CString`'s bytes stay where they are when the map grows.
pub(crate) fn lasting(name: &str) -> Text {
    static KNOWN: Mutex<BTreeMap<String, CString>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    match known.get(name) {
        Some(text) => Text::lent(text),
        None => Text::lent(known.entry(name.to_owned()).or_insert(c_text(name))),
    }
}
