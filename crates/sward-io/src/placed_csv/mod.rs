//! Placed instances from a CSV, as programs write it and as spreadsheets save it.

mod header;
mod numbers;

use std::collections::HashMap;
use std::path::Path;

use csv::StringRecord;
use sward::{Severity, Transform, limits};

use crate::files::diagnostic::Source;
use crate::files::storage::Storage;
use crate::{Diagnostic, Error};
use header::Columns;
pub(crate) use header::rows;
use numbers::Notation;

const MOST_MEBIBYTES: u64 = 1024;
const MOST_PROBLEMS: usize = 20;

/// The instances of a CSV file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedCsv {
    /// One transform for each row, in the file's order.
    pub transforms: Vec<Transform>,
    /// Whether the file has an `id` column. Pass this on as [`sward::Placed::stable_ids`].
    pub has_ids: bool,
    /// Whether the file has a `y` column. If not, every height is 0, and the group should be
    /// [`on_ground`](sward::Placed::on_ground).
    pub has_heights: bool,
    /// Warnings about things that are allowed, but are probably mistakes.
    pub warnings: Vec<Diagnostic>,
}

/// A column's place in its row, and what is wrong there.
type CellFault = (usize, String);

/// Reads instances from the columns `x,z`, and optionally `y`, `yaw` in degrees or `qx,qy,qz,qw`,
/// `scale`, `sx,sy,sz` and `id`. Without ids, the instances are numbered from 0.
///
/// The columns may come in any order and letter case, separated by commas, semicolons or tabs.
/// Decimal commas, title rows, blank rows and a byte-order mark are understood.
pub fn read_placed_csv(path: impl AsRef<Path>) -> Result<PlacedCsv, Error> {
    read_in(&Storage::Disk, path.as_ref())
}

pub(crate) fn read_in(storage: &Storage, path: &Path) -> Result<PlacedCsv, Error> {
    // Only titles and unused columns can be other than ASCII, so any code page reads alike.
    let text = storage.read_lossy_text(path, MOST_MEBIBYTES)?;
    let Some(header) = Columns::find(&text) else {
        let cause = "has no header with the columns `x` and `z`, and perhaps `y`: one of its first rows \
                     must have those names, parted by commas, semicolons or tabs";
        return Err(Error::in_file(path, cause));
    };
    if has_too_many_rows(&text, &header) {
        let most = limits::GROUP_INSTANCES;
        return Err(Error::in_file(path, format!("has more rows than the limit of {most}")));
    }
    let mut reading = CsvReader { text: &text, header: &header, problems: Vec::new() };
    let (transforms, has_ids) = (reading.read(), header.place("id").is_some());
    let has_heights = header.place("y").is_some();

    let source = std::cell::LazyCell::new(|| Source::new(path, &text));
    let located = |(severity, offset, cause)| source.diagnostic(severity, offset, cause);
    let diagnostics: Vec<_> = reading.problems.into_iter().map(located).collect();
    match diagnostics.iter().any(|problem| problem.severity == Severity::Error) {
        true => Err(Error { diagnostics }),
        false => Ok(PlacedCsv { transforms, has_ids, has_heights, warnings: diagnostics }),
    }
}

/// Counts the rows that have a digit, which takes no memory, if the text is long enough for too many.
fn has_too_many_rows(text: &str, header: &Columns) -> bool {
    let most = limits::GROUP_INSTANCES + header.rows;
    let has_digit = |bytes: &[u8]| bytes.iter().any(u8::is_ascii_digit);
    let rows = || {
        let (mut reader, mut row) = (rows(text, header.delimiter), csv::ByteRecord::new());
        let next = || reader.read_byte_record(&mut row).ok()?.then(|| has_digit(row.as_slice()));
        std::iter::from_fn(next).filter(|has_digit| *has_digit).nth(most)
    };
    text.len() / "0,0\n".len() >= most && rows().is_some()
}

pub(crate) fn has_header(text: &str) -> bool {
    Columns::find(text).is_some()
}

/// The offset of a row, past the line breaks that the reader counts to it.
pub(crate) fn start_of(record: &StringRecord, text: &str) -> usize {
    let start = record.position().map_or(0, |position| position.byte() as usize);
    text.len() - text.get(start..).unwrap_or_default().trim_start_matches(['\r', '\n']).len()
}

fn is_blank(record: &StringRecord) -> bool {
    record.iter().all(|field| field.trim().is_empty())
}

struct CsvReader<'a> {
    text: &'a str,
    header: &'a Columns,
    problems: Vec<(Severity, usize, String)>,
}

impl<'a> CsvReader<'a> {
    fn records(&self) -> impl Iterator<Item = StringRecord> + use<'a> {
        // Text in memory, read with no rule on the length of rows, has no way to fail.
        header::rows(self.text, self.header.delimiter).into_records().map_while(Result::ok)
    }

    fn is_last(&self, record: &StringRecord) -> bool {
        let rest = rows(&self.text[start_of(record, self.text)..], self.header.delimiter);
        rest.into_records().skip(1).map_while(Result::ok).all(|record| is_blank(&record))
    }

    fn report(&mut self, severity: Severity, record: &StringRecord, place: usize, cause: String) {
        let start = start_of(record, self.text);
        let row = &self.text[start..];
        let mut is_quoted = false;
        let ends =
            row.bytes().take_while(|&byte| byte != b'\n').enumerate().filter(|&(_, byte)| {
                is_quoted ^= byte == b'"';
                byte == self.header.delimiter && !is_quoted
            });
        let in_row = ends.take(place).last().map_or(0, |(at, _)| at + 1);
        self.problems.push((severity, start + in_row, cause));
    }

    fn read(&mut self) -> Vec<Transform> {
        let header = self.header;
        let is_number = |field: &str| field.trim().replace(',', ".").parse::<f64>().is_ok();
        let coordinates = if header.place("y").is_some() { 3 } else { 2 };
        for title in self.records().take(header.rows - 1) {
            if title.iter().filter(|field| is_number(field)).count() >= coordinates {
                let cause = "this row looks like an instance, but the header comes after it";
                self.report(Severity::Error, &title, 0, cause.into());
            }
        }
        for (place, cause) in header.errors().into_iter().take(MOST_PROBLEMS) {
            self.report(Severity::Error, &header.record, place, cause);
        }
        if !self.problems.is_empty() {
            return Vec::new();
        }
        for (place, cause) in header.warnings().take(MOST_PROBLEMS) {
            self.report(Severity::Warning, &header.record, place, cause);
        }

        let proven = self.records().skip(header.rows).find_map(|record| {
            let mut fields = header.places.iter().filter_map(|&place| record.get(place?));
            fields.find_map(|field| Notation::shown_by(field.trim()))
        });
        let notation = proven.unwrap_or(Notation::usual(header.delimiter));
        let (mut transforms, mut ids, mut faults) = (Vec::new(), HashMap::new(), 0);
        let records = self.records().skip(header.rows).filter(|record| !is_blank(record));
        for (record, number) in records.zip(0..) {
            let row = CsvRow { record: &record, header, notation };
            if let Some(place) = row.label_of_totals().filter(|_| self.is_last(&record)) {
                let cause = "this row holds totals, and is not read as an instance";
                self.report(Severity::Warning, &record, place, cause.into());
                break;
            }
            match row.transform(number).and_then(|read| row.unique(read, &mut ids, self.text)) {
                Ok(transform) => transforms.push(transform),
                Err((place, mut cause)) => {
                    faults += 1;
                    if faults == MOST_PROBLEMS {
                        cause += "; the rows after this one were not read";
                    }
                    self.report(Severity::Error, &record, place, cause);
                }
            }
            if faults == MOST_PROBLEMS {
                break;
            }
        }
        if transforms.is_empty() && faults == 0 {
            self.report(Severity::Warning, &header.record, 0, "no row follows the header".into());
        }
        transforms.shrink_to_fit();
        transforms
    }
}

struct CsvRow<'a> {
    record: &'a StringRecord,
    header: &'a Columns,
    notation: Notation,
}

impl CsvRow<'_> {
    /// `None` for a column that the file does not have, or a blank cell.
    fn text(&self, column: &str) -> Option<&str> {
        Some(self.record.get(self.header.place(column)?)?.trim()).filter(|text| !text.is_empty())
    }

    fn fault(&self, column: &str, cause: impl std::fmt::Display) -> CellFault {
        let is = match self.text(column) {
            Some(text) => format!("{:?}", text.chars().take(40).collect::<String>()),
            None => "blank".to_owned(),
        };
        (self.header.place(column).unwrap_or(0), format!("`{column}` is {is}, {cause}"))
    }

    fn number(&self, column: &str, [low, high]: [f64; 2]) -> Result<Option<f64>, CellFault> {
        let Some(text) = self.text(column) else { return Ok(None) };
        match self.notation.read(text).map_err(|cause| self.fault(column, cause))? {
            number if (low..=high).contains(&number) => Ok(Some(number + 0.0)),
            _ => Err(self.fault(column, format_args!("but must be from {low} to {high}"))),
        }
    }

    fn required(&self, column: &str, range: [f64; 2]) -> Result<f64, CellFault> {
        self.number(column, range)?.ok_or_else(|| self.fault(column, "but must be a number"))
    }

    /// The cell that marks a spreadsheet's row of totals, if this row has one.
    fn label_of_totals(&self) -> Option<usize> {
        let labels = ["total", "totals", "grand total", "sum"];
        let is_label =
            |cell: &str| labels.iter().any(|label| label.eq_ignore_ascii_case(cell.trim()));
        self.record.iter().position(is_label)
    }

    fn check_length(&self) -> Result<(), CellFault> {
        let (Columns { record: names, places, .. }, count) = (self.header, self.record.len());
        if places.iter().flatten().any(|&place| place >= count) {
            let cause = format!("this row has {count} of the header's {} cells", names.len());
            return Err((count, cause));
        }
        let cause = "this cell lies past the header's last column; if it is the decimals of the \
                     one before, part the columns with semicolons";
        let named =
            (0..names.len()).rfind(|&at| !names[at].trim().is_empty()).map_or(0, |at| at + 1);
        let stray = (named..count).find(|&at| !self.record[at].trim().is_empty());
        stray.map_or(Ok(()), |place| Err((place, cause.to_owned())))
    }

    fn transform(&self, number: u64) -> Result<Transform, CellFault> {
        self.check_length()?;
        let coordinate = |column| self.required(column, [-limits::COORDINATE, limits::COORDINATE]);
        let height = || self.header.place("y").map_or(Ok(0.0), |_| coordinate("y"));
        let position = [coordinate("x")?, height()?, coordinate("z")?];
        let mut transform = Transform::new(self.id()?.unwrap_or(number), position);
        if let Some(degrees) = self.number("yaw", [-1e6, 1e6])? {
            transform = transform.with_yaw(degrees);
        }
        transform.rotation = self.rotation()?.unwrap_or(transform.rotation);
        let (scale, most) = (self.number("scale", limits::SCALE)?.unwrap_or(1.0), limits::SCALE[1]);
        for (factor, column) in transform.scale.iter_mut().zip(["sx", "sy", "sz"]) {
            *factor =
                (scale * self.number(column, [-most / scale, most / scale])?.unwrap_or(1.0)) as f32;
        }
        Ok(transform)
    }

    fn id(&self) -> Result<Option<u64>, CellFault> {
        if self.header.place("id").is_none() {
            return Ok(None);
        }
        let text = self.text("id").unwrap_or_default();
        let whole = [".0", ",0"].iter().find_map(|zero| text.strip_suffix(zero)).unwrap_or(text);
        let cause = format_args!("but must be a whole number from 0 to {}, in full", u64::MAX);
        whole.parse().map(Some).map_err(|_| self.fault("id", cause))
    }

    fn rotation(&self) -> Result<Option<[f32; 4]>, CellFault> {
        let columns = ["qx", "qy", "qz", "qw"];
        if columns.iter().all(|column| self.text(column).is_none()) {
            return Ok(None);
        }
        let mut parts = [0.0; 4];
        for (part, column) in parts.iter_mut().zip(columns) {
            *part = self.required(column, [-1.01, 1.01])?;
        }
        let length = parts.iter().map(|part| part * part).sum::<f64>().sqrt();
        match (length - 1.0).abs() {
            // What Sward has written reads back with the same bits.
            ..1e-5 => Ok(Some(parts.map(|part| part as f32))),
            ..0.02 => Ok(Some(parts.map(|part| (part / length) as f32))),
            _ => {
                Err(self
                    .fault("qw", format_args!("so the quaternion's length is {length:.3}, not 1")))
            }
        }
    }

    fn unique(
        &self,
        transform: Transform,
        ids: &mut HashMap<u64, usize>,
        text: &str,
    ) -> Result<Transform, CellFault> {
        let start = self.header.place("id").map(|_| start_of(self.record, text));
        let Some(twin) = start.and_then(|start| ids.insert(transform.id, start)) else {
            return Ok(transform);
        };
        let line = Source::new(Path::new(""), text).line_at(twin);
        Err(self.fault("id", format_args!("and so is that of line {line}")))
    }
}
