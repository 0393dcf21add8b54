//! What a command has to say at its end, for people and for programs.

use std::io::{ErrorKind, Write, stderr, stdout};
use std::path::Path;
use std::process::ExitCode;

use serde_json::{Value, json};
use sward::Severity;
use sward_io::Diagnostic;

pub(crate) struct Report {
    pub(crate) text: String,
    pub(crate) json: Value,
}

pub(crate) enum Failure {
    Input(sward_io::Error),
    Other(String),
}

impl Failure {
    pub(crate) fn writing(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Other(format!("cannot write {}: {cause}", path.display()))
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Input(error) => error.fmt(f),
            Self::Other(message) => f.write_str(message),
        }
    }
}

impl From<sward_io::Error> for Failure {
    fn from(error: sward_io::Error) -> Self {
        Self::Input(error)
    }
}

impl From<sward::Error> for Failure {
    fn from(error: sward::Error) -> Self {
        Self::Other(error.to_string())
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn tell(line: impl std::fmt::Display) {
    let _ = writeln!(stderr(), "{line}");
}

pub(crate) fn show(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(tell);
}

pub(crate) fn to_json(diagnostics: &[Diagnostic]) -> Value {
    let one = |diagnostic: &Diagnostic| {
        json!({
            "severity": if diagnostic.severity == Severity::Warning { "warning" } else { "error" },
            "message": diagnostic.message,
            "file": diagnostic.file.to_string_lossy(),
            "line": diagnostic.place.map(|(line, _)| line),
            "column": diagnostic.place.map(|(_, column)| column),
        })
    };
    diagnostics.iter().map(one).collect()
}

/// "1 layer", "1,200 layers".
pub(crate) fn counted(count: u64, singular: &str, plural: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { singular } else { plural })
}

/// With commas between the thousands.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

pub(crate) fn print(outcome: Result<Report, Failure>, as_json: bool) -> ExitCode {
    let failed =
        |problems| (String::new(), json!({ "ok": false, "problems": problems }), ExitCode::FAILURE);
    let (text, json, code) = match outcome {
        Ok(Report { text, json }) => (text, json, ExitCode::SUCCESS),
        Err(Failure::Input(error)) => {
            show(&error.diagnostics);
            failed(to_json(&error.diagnostics))
        }
        Err(Failure::Other(message)) => {
            tell(format_args!("error: {message}"));
            failed(json!([{ "severity": "error", "message": message }]))
        }
    };
    let text = if as_json { format!("{json}\n") } else { text };
    match stdout().write_all(text.as_bytes()).and_then(|()| stdout().flush()) {
        // A reader that has closed its pipe has all that it wanted.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            tell(format_args!("error: cannot write to standard output: {error}"));
            ExitCode::FAILURE
        }
        _ => code,
    }
}
