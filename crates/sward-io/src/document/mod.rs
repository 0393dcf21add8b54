//! TOML documents, read so that every problem is reported at its place.

mod choices;
mod counting;
mod report;
pub(crate) mod spelling;
mod suggestion;
mod syntax;
mod table;
mod value;
pub(crate) mod wind_profile;

pub(crate) use choices::choices;
pub(crate) use counting::{Counted, is_within_limits};
pub(crate) use report::{Finding, Report};
pub(crate) use suggestion::nearest;
use sward::Severity;
pub(crate) use table::{Asked, TOP, Table, Value};
use toml::de::DeTable;
pub(crate) use value::{FromValue, NameOrNumber, PerAxis};

use crate::files::diagnostic::Source;
use crate::{Diagnostic, Error};

pub(crate) const FORMAT: u32 = 1;
pub(crate) const MOST_MEBIBYTES: u64 = 64;

/// `None` if the text is not TOML, or is of another format.
pub(crate) fn parse<'a>(text: &'a str, report: &Report) -> Option<DeTable<'a>> {
    let document = syntax::parse(text, report)?;
    // The keys of another format would make a flood of false errors.
    if let Some(value) = document.get("format")
        && let Some(format) = u32::from_value(value.get_ref())
        && format != FORMAT
    {
        let cause = format!("`format` is {format}, but this version of Sward reads only {FORMAT}");
        report.add(value.span().start, Severity::Error, cause);
        return None;
    }
    Some(document)
}

/// What was read with its warnings, or every problem if one is an error. `elsewhere` has the
/// problems of other files.
pub(crate) fn conclude<T>(
    read: Option<T>,
    source: &Source<'_>,
    report: Report,
    elsewhere: Vec<Diagnostic>,
) -> Result<(T, Vec<Diagnostic>), Error> {
    let own = report.finish().into_iter();
    let own = own.map(|Finding { offset, severity, kind, message }| {
        let mut diagnostic = source.diagnostic(severity, offset, message);
        diagnostic.kind = kind;
        diagnostic
    });
    let diagnostics: Vec<_> = own.chain(elsewhere).collect();
    match read.filter(|_| diagnostics.iter().all(|problem| problem.severity != Severity::Error)) {
        Some(read) => Ok((read, diagnostics)),
        None => Err(Error { diagnostics }),
    }
}
