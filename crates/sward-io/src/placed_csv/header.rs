//! Finds a placed CSV's header, and with it the delimiter and the columns.

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::document::nearest;

pub(super) const COLUMNS: [&str; 13] =
    ["x", "y", "z", "yaw", "qx", "qy", "qz", "qw", "scale", "sx", "sy", "sz", "id"];
const MOST_TITLE_ROWS: usize = 50;

pub(crate) fn rows(text: &str, delimiter: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

pub(super) struct Columns {
    pub(super) delimiter: u8,
    /// How many rows come before the first instance, this one included.
    pub(super) rows: usize,
    pub(super) record: StringRecord,
    /// For each of [`COLUMNS`], its place in a row.
    pub(super) places: [Option<usize>; COLUMNS.len()],
}

impl Columns {
    /// The first row that names `x`, `y` and `z`, by whichever delimiter makes it do so. If there is
    /// none, it is the first that names `x` and `z`.
    pub(super) fn find(text: &str) -> Option<Self> {
        Self::with(&["x", "y", "z"], text).or_else(|| Self::with(&["x", "z"], text))
    }

    fn with(needed: &[&str], text: &str) -> Option<Self> {
        let by = |delimiter: u8| {
            let records = rows(text, delimiter).into_records().take(MOST_TITLE_ROWS);
            records.map_while(Result::ok).enumerate().find_map(|(before, record)| {
                let place =
                    |name: &str| record.iter().position(|f| f.trim().eq_ignore_ascii_case(name));
                let places = COLUMNS.map(place);
                let has_position = needed.iter().all(|name| place(name).is_some());
                has_position.then_some(Self { delimiter, rows: before + 1, record, places })
            })
        };
        [b',', b';', b'\t'].into_iter().filter_map(by).min_by_key(|header| header.rows)
    }

    /// The column of [`COLUMNS`] with a name.
    pub(super) fn place(&self, name: &str) -> Option<usize> {
        self.places[COLUMNS.iter().position(|column| *column == name)?]
    }

    /// What makes the columns unusable, each with the place at fault.
    pub(super) fn errors(&self) -> Vec<(usize, String)> {
        let twins = self.others().filter(|(_, name)| COLUMNS.contains(&name.as_str()));
        let mut errors: Vec<_> =
            twins.map(|(place, name)| (place, format!("two columns are named `{name}`"))).collect();
        let parts = ["qx", "qy", "qz", "qw"].map(|name| self.place(name));
        if let Some(place) = parts.into_iter().flatten().next() {
            if parts.contains(&None) {
                errors.push((place, "a rotation needs all of `qx`, `qy`, `qz` and `qw`".into()));
            } else if self.place("yaw").is_some() {
                errors.push((place, "a rotation is `yaw` or `qx,qy,qz,qw`, not both".into()));
            }
        }
        errors
    }

    /// The named columns that are not read.
    pub(super) fn warnings(&self) -> impl Iterator<Item = (usize, String)> {
        let unknown = self.others().filter(|(_, name)| !COLUMNS.contains(&name.as_str()));
        unknown.map(|(place, name)| {
            let hint = match nearest(&name, COLUMNS.into_iter().filter(|known| known.len() > 2)) {
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("the columns that are read are {}", COLUMNS.join(", ")),
            };
            (place, format!("the column {name:?} is not read; {hint}"))
        })
    }

    fn others(&self) -> impl Iterator<Item = (usize, String)> {
        let names = self.record.iter().map(|name| name.trim().chars().take(64).collect::<String>());
        let names = names.map(|name| name.to_lowercase()).enumerate();
        names.filter(|(place, name)| !name.is_empty() && !self.places.contains(&Some(*place)))
    }
}
