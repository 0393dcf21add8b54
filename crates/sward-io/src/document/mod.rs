//! TOML documents, read so that every problem is reported at its place.

mod choices;
mod core_keys;
mod counting;
mod file_keys;
mod report;
mod schema;
pub(crate) mod spelling;
mod suggestion;
mod syntax;
mod table;
mod value;
pub(crate) mod wind_profile;

pub(crate) use choices::choices;
pub(crate) use core_keys::read_keys;
pub(crate) use counting::{Counted, is_within_limits};
pub(crate) use file_keys::{FileKeys, file_keys};
pub(crate) use report::{Finding, Report};
pub(crate) use schema::Schema;
pub use suggestion::did_you_mean;
pub(crate) use suggestion::nearest;
use sward::Severity;
pub(crate) use table::{Located, Table};
use toml::de::DeTable;
pub(crate) use value::{FromValue, NameOrNumber, NumberOrList, PerAxis, one_of_words, words};

use crate::files::diagnostic::Source;
use crate::{Diagnostic, Error};

/// What messages call a document's outermost table.
pub(crate) const TOP: &str = "the top of the file";
pub(crate) const FORMAT: u32 = 1;
pub(crate) const MOST_MEBIBYTES: u64 = 64;

/// Parses a document. It reports an error and returns `None` if the text is not TOML, or if its
/// `format` is one that this version cannot read.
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

/// Ends the reading of a document. It returns what was read with its warnings, or every problem if
/// any is an error. `elsewhere` has the problems of the files that the document names.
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
