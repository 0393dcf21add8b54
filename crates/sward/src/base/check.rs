//! Collects the problems of a definition, each with the path of its field.

use std::fmt::Display;

use crate::{Error, NameKind, Problem, ProblemKind, Severity, limits};

/// Allocates nothing until it finds a problem or is given a subject.
#[derive(Default)]
pub(crate) struct Check {
    pub(crate) problems: Vec<Problem>,
    path: String,
    subject: String,
}

impl Check {
    /// Runs some checks, and returns the problems that they find as an error.
    pub(crate) fn run<T>(checks: impl FnOnce(&mut Self) -> T) -> Result<(), Error> {
        let mut check = Self::default();
        checks(&mut check);
        check.finish()
    }

    /// Returns an error that has one problem.
    pub(crate) fn refuse<T>(key: impl Display, cause: impl Display) -> Result<T, Error> {
        let mut check = Self::default();
        check.error(key, cause);
        Err(Error::Invalid(check.problems))
    }
    /// Names what the next checks are about: `layers[2]`, and `layer "forest"`.
    pub(crate) fn about(&mut self, path: impl Display, subject: impl Display) -> &mut Self {
        self.path = format!("{path}.");
        self.subject = format!("{subject}: ");
        self
    }

    pub(crate) fn error(&mut self, key: impl Display, cause: impl Display) {
        self.error_of(ProblemKind::Other, key, cause);
    }

    pub(crate) fn error_of(&mut self, kind: ProblemKind, key: impl Display, cause: impl Display) {
        self.report(Severity::Error, kind, &key, &cause);
    }

    pub(crate) fn warn(&mut self, key: &str, cause: impl Display) {
        self.warn_of(ProblemKind::Other, key, cause);
    }

    pub(crate) fn warn_of(&mut self, kind: ProblemKind, key: &str, cause: impl Display) {
        self.report(Severity::Warning, kind, &key, &cause);
    }

    fn report(
        &mut self,
        severity: Severity,
        kind: ProblemKind,
        key: &dyn Display,
        cause: &dyn Display,
    ) {
        let (path, message) = (format!("{}{key}", self.path), format!("{}{cause}", self.subject));
        self.problems.push(Problem { severity, kind, path, message });
    }

    pub(crate) fn unknown_name(&mut self, key: impl Display, kind: NameKind, name: &str) {
        let noun = match kind {
            NameKind::Mesh => "mesh",
            NameKind::Mask => "mask",
            NameKind::Layer => "layer",
            NameKind::Path => "path",
            NameKind::Surface => "surface",
        };
        self.error_of(ProblemKind::UnknownName(kind), key, format!("no {noun} is named {name:?}"));
    }

    /// Checks that each value is a number in an inclusive range.
    pub(crate) fn numbers(
        &mut self,
        key: impl Display + Copy,
        values: &[f64],
        [low, high]: [f64; 2],
    ) -> bool {
        let Some(&value) = values.iter().find(|value| !(low..=high).contains(*value)) else {
            return true;
        };
        let verb = if values.len() == 1 { "is" } else { "holds" };
        let value = if value.abs() < 1e16 { format!("{value}") } else { format!("{value:e}") };
        self.error(key, format!("`{key}` {verb} {value}, but must be from {low} to {high}"));
        false
    }

    #[inline]
    pub(crate) fn coordinates(&mut self, key: &str, values: &[f64]) -> bool {
        self.numbers(key, values, [-limits::COORDINATE, limits::COORDINATE])
    }

    /// Checks a `[low, high]` pair, if there is one.
    pub(crate) fn range(
        &mut self,
        key: impl Display + Copy,
        range: Option<[f64; 2]>,
        allowed: [f64; 2],
    ) -> bool {
        let Some([low, high]) = range else { return true };
        if !self.numbers(key, &[low, high], allowed) {
            return false;
        }
        if low > high {
            self.error(key, format!("`{key}` is [{low}, {high}], but the lower end comes first"));
        }
        low <= high
    }

    pub(crate) fn count(&mut self, key: impl Display + Copy, count: usize, most: usize) -> bool {
        if count > most {
            self.error(key, format!("`{key}` has {count} entries, but the limit is {most}"));
        }
        count <= most
    }

    pub(crate) fn name(&mut self, key: impl Display + Copy, name: &str) {
        if name.trim().is_empty() {
            self.error(key, format!("`{key}` must not be blank"));
        } else if name.len() > limits::NAME_BYTES {
            let (length, most) = (name.len(), limits::NAME_BYTES);
            self.error(key, format!("`{key}` is {length} bytes long, but the limit is {most}"));
        } else if name.chars().any(char::is_control) {
            self.error(key, format!("`{key}` must not hold a control character: {name:?}"));
        }
    }

    #[inline]
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        let problems = std::mem::take(&mut self.problems);
        if problems.is_empty() { Ok(()) } else { Err(Error::Invalid(problems)) }
    }
}
