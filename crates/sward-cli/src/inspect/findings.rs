//! What `sward inspect` has found in a file, and how it shortens long lists.

use serde_json::Value;
use sward_io::Diagnostic;

use crate::outcome::grouped;

/// The most nodes, rows or fields that are listed for people.
const MOST_LISTED: usize = 40;

/// What is said of a file: in lines, and as the keys of the JSON.
pub(super) struct Findings {
    pub(super) kind: &'static str,
    pub(super) lines: Vec<String>,
    pub(super) json: Value,
    pub(super) warnings: Vec<Diagnostic>,
}

pub(super) fn few(all: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let rest = all.len().checked_sub(MOST_LISTED).filter(|&rest| rest > 0);
    all.take(MOST_LISTED)
        .chain(rest.map(|rest| format!("and {} more", grouped(rest as u64))))
        .collect()
}

pub(super) fn names<T: std::fmt::Debug>(all: &[T]) -> String {
    few(all.iter().map(|name| format!("{name:?}"))).join(", ")
}
