//! Errors and warnings that name the file, the place and the cause.

use std::fmt;
use std::path::{Path, PathBuf};

use sward::Severity;

/// One error or warning about a file. It prints as a compiler's would, with the line quoted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether this is an error, which stops the file from being used, or only a warning.
    pub severity: Severity,
    /// What kind of problem it is. Code should decide by this, since messages may be reworded.
    pub kind: DiagnosticKind,
    /// The file that has the problem.
    pub file: PathBuf,
    /// The line and the column, if the file is text. Both count from 1, and columns count characters.
    pub place: Option<(usize, usize)>,
    /// What is wrong, in words for people.
    pub message: String,
    /// The text around the place, and how many of its characters come before it.
    quote: Option<(String, usize)>,
}

/// The kind of a [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// A file is missing, or the system refuses to read it. Loading may succeed later, even though
    /// no file that was read has changed.
    Unreadable,
    /// The text of a world file or an edit script is not valid TOML.
    Syntax,
    /// A table has a key that Sward does not know.
    UnknownKey,
    /// A key's value has the wrong type, such as text where a number belongs.
    WrongType,
    /// Any other problem. A later release may give some of these a kind of their own.
    Other,
}

/// Why a file cannot be used.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Error {
    /// Every problem found, in the file's order. At least one is an error.
    pub diagnostics: Vec<Diagnostic>,
}

impl Diagnostic {
    pub(crate) fn in_file(severity: Severity, file: &Path, cause: impl fmt::Display) -> Self {
        let (file, message) = (file.to_owned(), cause.to_string());
        Self { severity, kind: DiagnosticKind::Other, file, place: None, message, quote: None }
    }

    /// Returns the file, the place and the cause on one line, to be quoted in the diagnostic of
    /// another file.
    pub(crate) fn summary(&self) -> String {
        let place = self.place.map_or(String::new(), |(line, column)| format!(":{line}:{column}"));
        format!("{}{place}: {}", self.file.display(), self.message)
    }
}

impl Error {
    pub(crate) fn in_file(file: &Path, cause: impl fmt::Display) -> Self {
        Self { diagnostics: vec![Diagnostic::in_file(Severity::Error, file, cause)] }
    }

    pub(crate) fn unreadable(file: &Path, cause: impl fmt::Display) -> Self {
        Self::in_file(file, format!("cannot be read: {cause}")).of_kind(DiagnosticKind::Unreadable)
    }

    pub(crate) fn of_kind(mut self, kind: DiagnosticKind) -> Self {
        self.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.kind = kind);
        self
    }

    /// Whether any of its diagnostics is of this kind.
    pub fn has(&self, kind: DiagnosticKind) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.kind == kind)
    }

    pub(crate) fn summary(&self) -> String {
        self.diagnostics.iter().map(Diagnostic::summary).collect::<Vec<_>>().join("; ")
    }
}

/// A text file, for turning byte offsets into places.
pub(crate) struct Source<'a> {
    file: &'a Path,
    text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(file: &'a Path, text: &'a str) -> Self {
        let ends =
            text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let after_newlines = ends.map(|(at, _)| at + 1);
        Self { file, text, line_starts: std::iter::once(0).chain(after_newlines).collect() }
    }

    pub(crate) fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub(crate) fn diagnostic(
        &self,
        severity: Severity,
        offset: usize,
        message: String,
    ) -> Diagnostic {
        const QUOTED: usize = 60;
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_at(offset);
        let before = &self.text[self.line_starts[line - 1]..offset];
        let column = before.chars().count();
        let first_quoted = before.char_indices().rev().take(QUOTED).last().map_or(0, |(at, _)| at);
        let after =
            self.text[offset..].chars().take(QUOTED).take_while(|c| !matches!(c, '\n' | '\r'));
        let quoted = before[first_quoted..].chars().chain(after);
        let quote = quoted.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let (place, quote) = (Some((line, column + 1)), Some((quote, column.min(QUOTED))));
        Diagnostic { place, quote, ..Diagnostic::in_file(severity, self.file, message) }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some((line, column)) = self.place {
            write!(f, ":{line}:{column}")?;
        }
        let severity = if self.severity == Severity::Warning { "warning" } else { "error" };
        write!(f, ": {severity}: {}", self.message)?;
        match &self.quote {
            Some((quote, indent)) => write!(f, "\n    {}\n    {:indent$}^", quote.trim_end(), ""),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// Prints the same as `Display`, since this is what `?` in `main` and `unwrap` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
