//! A DataTable's file, in JSON or CSV.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use sward::Severity;

use super::text::Value;
use crate::Error;
use crate::files::diagnostic::Source;
use crate::files::storage::Storage;

const MOST_MEBIBYTES: u64 = 64;

/// Which of the HexaSpawner plugin's tables one is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Spawner,
    Layer,
    Mesh,
}

impl Kind {
    /// Fields that no table of another kind, or of another plugin, is likely to have.
    const MARKS: [(Self, &[&str]); 3] = [
        (Self::Spawner, &["hexaMakerRHArray"]),
        (Self::Layer, &["meshProbaRHArray", "nbHexaAround", "zMinNornal", "minJitterForce"]),
        (Self::Mesh, &["zAlgo", "percentBelowFloor"]),
    ];

    pub(super) fn word(self) -> &'static str {
        ["spawner", "layer", "mesh"][self as usize]
    }
}

#[derive(Debug)]
pub(super) struct Row {
    pub(super) name: Option<String>,
    pub(super) line: usize,
    pub(super) members: Vec<(String, Value)>,
}

/// One of Unreal's DataTables, exported as JSON or as CSV.
#[derive(Debug)]
pub struct DataTable {
    pub(super) path: PathBuf,
    pub(super) rows: Vec<Row>,
    pub(super) has_decimal_commas: bool,
}

/// Without the number and the 32 hex digits that a Blueprint's member ends in.
pub(super) fn plain_name(name: &str) -> &str {
    let is_mark =
        |digits: &str| digits.len() == 32 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let marked = name.trim().rsplit_once('_').filter(|(_, mark)| is_mark(mark));
    let parts = marked.and_then(|(rest, _)| rest.rsplit_once('_'));
    let numbered = parts.filter(|(_, number)| number.parse::<u32>().is_ok());
    numbered.map_or(name.trim(), |(name, _)| name)
}

/// By hand, since a JSON object that has a key twice would otherwise lose one unseen.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        macro_rules! as_text {
            ($($method:ident: $kind:ty),*) => {$(
                fn $method<E>(self, value: $kind) -> Result<Value, E> { Ok(Value::Text(value.to_string())) }
            )*};
        }
        impl<'de> Visitor<'de> for Any {
            type Value = Value;
            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("any value")
            }
            as_text!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);
            fn visit_unit<E>(self) -> Result<Value, E> {
                Ok(Value::Text("None".to_owned()))
            }
            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
                let all = std::iter::from_fn(|| items.next_element().transpose());
                all.collect::<Result<_, _>>().map(Value::List)
            }
            fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
                let all = std::iter::from_fn(|| members.next_entry().transpose());
                all.collect::<Result<_, _>>().map(Value::Struct)
            }
        }
        deserializer.deserialize_any(Any)
    }
}

/// An offset, and what is wrong there.
type TextFault = (usize, String);

fn json_rows(text: &str, source: &Source<'_>) -> Result<Vec<Row>, TextFault> {
    let rows: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| {
        let before: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        let offset = before + error.column().saturating_sub(1);
        (offset, format!("this is not a JSON array of rows: {cause}"))
    })?;
    let row = |raw: &RawValue| {
        let offset = raw.get().as_ptr().addr() - text.as_ptr().addr();
        let read = serde_json::from_str(raw.get())
            .map_err(|error| (offset, format!("this row cannot be read: {error}")))?;
        let Value::Struct(mut members) = read else {
            return Err((offset, "a row must be an object".to_owned()));
        };
        let named = members.iter().position(|(key, _)| key.eq_ignore_ascii_case("Name"));
        let name = named.and_then(|at| {
            if let Value::Text(name) = members.remove(at).1 { Some(name) } else { None }
        });
        Ok(Row { name, line: source.line_at(offset), members })
    };
    rows.into_iter().map(row).collect()
}

/// With its delimiter.
fn csv_rows(text: &str, source: &Source<'_>) -> Result<(Vec<Row>, u8), TextFault> {
    let is_blank = |record: &csv::StringRecord| record.iter().all(|cell| cell.trim().is_empty());
    let records = |delimiter| {
        let all = crate::placed_csv::rows(text, delimiter).into_records().map_while(Result::ok);
        all.filter(move |record| !is_blank(record))
            .skip_while(|record| record[0].starts_with("sep="))
    };
    let width = |&delimiter: &u8| records(delimiter).next().map(|header| header.len());
    let delimiter = [b'\t', b';', b','].into_iter().max_by_key(width).unwrap_or(b',');
    let mut records = records(delimiter);
    let header = records.next().ok_or((0, "is empty".to_owned()))?;
    let headed = |name: &str| header.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name));
    let Some(names) = headed("---").or(headed("").filter(|&at| at == 0)).or(headed("Name")) else {
        let cause =
            "is not a DataTable: it has no column of row names, headed `---`, `Name` or nothing";
        return Err((crate::placed_csv::start_of(&header, text), cause.to_owned()));
    };
    let row = |record: csv::StringRecord| {
        let offset = crate::placed_csv::start_of(&record, text);
        let is_stray =
            |at: usize| at != names && header.get(at).is_none_or(|name| name.trim().is_empty());
        if record.len() < header.len()
            || record.iter().enumerate().any(|(at, cell)| is_stray(at) && !cell.trim().is_empty())
        {
            let (cells, columns) = (record.len(), header.len());
            let cause = format!(
                "this row's {cells} cells do not fit the {columns} columns; a struct or a list must be in quotes"
            );
            return Err((offset, cause));
        }
        let cells =
            header.iter().zip(&record).enumerate().filter(|&(at, _)| at != names && !is_stray(at));
        let members = cells.map(|(_, (name, cell))| (name.to_owned(), Value::Text(cell.into())));
        let name = Some(record[names].trim().to_owned());
        Ok(Row { name, line: source.line_at(offset), members: members.collect() })
    };
    Ok((records.map(row).collect::<Result<_, _>>()?, delimiter))
}

impl DataTable {
    /// Reads UTF-8, or UTF-16 with a byte-order mark. What it holds decides between JSON and CSV.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = &Storage::Disk.read_text(path, MOST_MEBIBYTES)?;
        let source = Source::new(path, text);
        let read = match text.trim_start().starts_with(['[', '{']) {
            true => json_rows(text, &source).map(|rows| (rows, b',')),
            false => csv_rows(text, &source),
        };
        let at_fault = |(offset, cause)| Error {
            diagnostics: vec![source.diagnostic(Severity::Error, offset, cause)],
        };
        let (rows, delimiter) = read.map_err(at_fault)?;
        Ok(Self { path: path.to_owned(), rows, has_decimal_commas: delimiter == b';' })
    }

    /// Each row's name. A row without one has its number, from 1.
    pub fn row_names(&self) -> Vec<String> {
        let rows = self.rows.iter().zip(1..);
        rows.map(|(row, number)| row.name.clone().unwrap_or_else(|| format!("{number}"))).collect()
    }

    /// The fields that any row has, in their order.
    pub fn fields(&self) -> Vec<&str> {
        let (all, mut seen) = (self.rows.iter().flat_map(|row| &row.members), BTreeSet::new());
        let names = all.map(|(name, _)| plain_name(name));
        names.filter(|name| seen.insert(name.to_ascii_lowercase())).collect()
    }

    /// Which of the HexaSpawner plugin's tables it is, if any: "spawner", "layer" or "mesh".
    pub fn role(&self) -> Option<&'static str> {
        self.kind().map(Kind::word)
    }

    pub(super) fn kind(&self) -> Option<Kind> {
        let fields = self.fields();
        let is_among =
            |field: &str, names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(field));
        let has_any = |marks: &[&str]| fields.iter().any(|field| is_among(field, marks));
        let marked = Kind::MARKS.into_iter().find(|(_, marks)| has_any(marks));
        // With its other members at their defaults, this is all that is left of a mesh table.
        let is_bare = has_any(&["mesh"])
            && fields.iter().all(|field| is_among(field, &["mesh", "description"]));
        marked.map(|(kind, _)| kind).or(is_bare.then_some(Kind::Mesh))
    }

    /// As handles know it.
    pub(super) fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
