//! Collects the problems of one TOML document.

use std::cell::RefCell;
use std::collections::BTreeMap;

use sward::Severity;

use crate::DiagnosticKind;

/// One problem, at a byte offset in the document.
pub(crate) struct Finding {
    pub(crate) offset: usize,
    pub(crate) severity: Severity,
    pub(crate) kind: DiagnosticKind,
    pub(crate) message: String,
}

pub(super) struct UnknownKey {
    pub(super) offset: usize,
    pub(super) key: String,
    pub(super) table: &'static str,
    /// The key of the same table that it may be a misspelling of.
    pub(super) near: Option<&'static str>,
}

/// The problems found so far.
#[derive(Default)]
pub(crate) struct Report {
    findings: RefCell<Vec<Finding>>,
    /// These are worded last, when it is known which other table has each key.
    pub(super) unknown_keys: RefCell<Vec<UnknownKey>>,
    /// Every known key, with a table that has it.
    pub(super) homes: RefCell<BTreeMap<&'static str, &'static str>>,
}

impl Report {
    pub(crate) fn add(&self, offset: usize, severity: Severity, message: impl Into<String>) {
        let (kind, message) = (DiagnosticKind::Other, message.into());
        self.findings.borrow_mut().push(Finding { offset, severity, kind, message });
    }

    pub(crate) fn error(&self, offset: usize, kind: DiagnosticKind, message: String) {
        let finding = Finding { offset, severity: Severity::Error, kind, message };
        self.findings.borrow_mut().push(finding);
    }

    /// The offset of each error so far, apart from unknown keys.
    pub(crate) fn error_offsets(&self) -> Vec<usize> {
        let findings = self.findings.borrow();
        let errors = findings.iter().filter(|one| one.severity == Severity::Error);
        errors.map(|one| one.offset).collect()
    }

    /// Returns every problem, in the file's order.
    pub(crate) fn finish(self) -> Vec<Finding> {
        for UnknownKey { offset, key, table, near } in self.unknown_keys.take() {
            let home =
                self.homes.borrow().get(key.as_str()).map(|home| format!(", but {home} has"));
            let near = near.map(|near| format!("; did you mean `{near}`?"));
            let hint = String::from_iter(home.into_iter().chain(near));
            let message = format!("{table} has no key `{}`{hint}", key.escape_debug());
            self.error(offset, DiagnosticKind::UnknownKey, message);
        }
        let mut findings = self.findings.into_inner();
        findings.sort_by_key(|finding| finding.offset);
        findings
    }
}
