//! Takes typed values out of a row or a struct, and reports whatever is wrong or left over.

use std::cell::RefCell;

use sward::Severity;

use super::table::{DataTable, Row, plain_name};
use super::text::{Value, localized};
use crate::Diagnostic;
use crate::document::nearest;

pub(super) type Problems = RefCell<Vec<Diagnostic>>;

/// A row, or a field of it.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub(super) table: &'a DataTable,
    pub(super) row: &'a Row,
    /// As in `meshProbaRHArray[2].RowName`. Empty for the row itself.
    pub(super) field: String,
    pub(super) problems: &'a Problems,
}

impl Place<'_> {
    pub(super) fn row_name(&self) -> &str {
        self.row.name.as_deref().unwrap_or_default()
    }

    pub(super) fn inner(&self, name: &str) -> Self {
        let needs_no_dot = self.field.is_empty() || name.is_empty() || name.starts_with('[');
        let dot = if needs_no_dot { "" } else { "." };
        Self { field: format!("{}{dot}{name}", self.field), ..*self }
    }

    pub(super) fn report(&self, severity: Severity, cause: impl std::fmt::Display) {
        let field = if self.field.is_empty() {
            String::new()
        } else {
            format!(", field `{}`", self.field.escape_debug())
        };
        let message =
            format!("table {}, row {:?}{field}: {cause}", self.table.name(), self.row_name());
        let mut diagnostic = Diagnostic::in_file(severity, &self.table.path, message);
        diagnostic.place = Some((self.row.line, 1));
        self.problems.borrow_mut().push(diagnostic);
    }

    pub(super) fn refuse<T>(&self, cause: impl std::fmt::Display) -> Option<T> {
        self.report(Severity::Error, cause);
        None
    }
}

/// A value, and where it is.
pub(super) struct Field<'a> {
    pub(super) place: Place<'a>,
    value: Value,
}

impl<'a> Field<'a> {
    pub(super) fn text(&self) -> Option<String> {
        match &self.value {
            Value::Text(text) => Some(localized(text)),
            _ => self.place.refuse("it must be one value, not a struct or a list"),
        }
    }

    fn parse<T>(&self, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let text = self.text()?;
        let shown = || text.chars().take(60).collect::<String>();
        parse(text.trim()).or_else(|| {
            self.place.refuse(format_args!("it is {:?}, but must be {expected}", shown()))
        })
    }

    /// An array's items. One value stands for an array of one.
    pub(super) fn items(&self) -> Vec<Self> {
        let items = match self.value.opened() {
            Ok(opened) => match opened.into_owned() {
                Value::List(items) => items,
                Value::Text(text) if text.trim().eq_ignore_ascii_case("None") => Vec::new(),
                one => vec![one],
            },
            Err(cause) => self.place.refuse(format_args!("it {cause}")).unwrap_or_default(),
        };
        let field = |(at, value)| Self { place: self.place.inner(&format!("[{at}]")), value };
        items.into_iter().enumerate().map(field).collect()
    }

    pub(super) fn is_struct(&self) -> bool {
        self.value.opened().is_ok_and(|opened| matches!(*opened, Value::Struct(_)))
    }

    pub(super) fn members(&self) -> Option<Fields<'a>> {
        match self.value.opened().map(std::borrow::Cow::into_owned) {
            Ok(Value::Struct(members)) => Some(Fields::new(self.place.clone(), members)),
            Ok(Value::List(items)) if items.is_empty() => {
                Some(Fields::new(self.place.clone(), Vec::new()))
            }
            Ok(_) => self.place.refuse("it must be a struct, as in (A=1,B=2)"),
            Err(cause) => self.place.refuse(format_args!("it {cause}")),
        }
    }
}

/// A row or a struct being read. When it is dropped, each member that nobody asked for is a warning.
pub(super) struct Fields<'a> {
    pub(super) place: Place<'a>,
    members: Vec<(String, Value)>,
    known: RefCell<Vec<&'static str>>,
}

impl<'a> Fields<'a> {
    pub(super) fn new(place: Place<'a>, members: Vec<(String, Value)>) -> Self {
        Self { place, members, known: RefCell::default() }
    }

    pub(super) fn of_row(place: Place<'a>) -> Self {
        let members = place.row.members.clone();
        Self::new(place, members)
    }

    /// `None` if it is left out or blank, and so at its default.
    pub(super) fn get(&self, name: &'static str) -> Option<Field<'a>> {
        self.known.borrow_mut().push(name);
        let mut these =
            self.members.iter().filter(|(own, _)| plain_name(own).eq_ignore_ascii_case(name));
        let (place, (_, value)) = (self.place.inner(name), these.next()?);
        if these.next().is_some() {
            return place.refuse("it is given twice");
        }
        (!matches!(value, Value::Text(text) if text.trim().is_empty()))
            .then(|| Field { place, value: value.clone() })
    }

    pub(super) fn text(&self, name: &'static str) -> Option<String> {
        self.get(name)?.text()
    }

    pub(super) fn number(&self, name: &'static str) -> Option<f64> {
        let point = if self.place.table.has_decimal_commas { ',' } else { '.' };
        let parse = |text: &str| {
            text.replacen(point, ".", 1).parse().ok().filter(|number: &f64| number.is_finite())
        };
        self.get(name)?.parse("a number", parse)
    }

    pub(super) fn flag(&self, name: &'static str) -> Option<bool> {
        self.get(name)?.parse("true or false", |text| match &*text.to_ascii_lowercase() {
            "true" | "1" | "yes" | "on" => Some(true),
            "false" | "0" | "no" | "off" => Some(false),
            _ => None,
        })
    }

    /// An enum's value: its short name, or `Type::Value`.
    pub(super) fn word<T: Copy>(&self, name: &'static str, words: &[(&str, T)]) -> Option<T> {
        let all = Vec::from_iter(words.iter().map(|(word, _)| *word)).join(", ");
        self.get(name)?.parse(&format!("one of {all}"), |text| {
            let short = text.rsplit("::").next()?.replace(' ', "_");
            Some(words.iter().find(|(word, _)| word.eq_ignore_ascii_case(&short))?.1)
        })
    }
}

impl Drop for Fields<'_> {
    fn drop(&mut self) {
        let known = self.known.borrow();
        for name in self.members.iter().map(|(name, _)| plain_name(name)) {
            if !known.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                let lower = Vec::from_iter(known.iter().map(|known| known.to_ascii_lowercase()));
                let near = nearest(name, lower.iter().map(String::as_str))
                    .filter(|near| strsim::damerau_levenshtein(near, &name.to_lowercase()) <= 2);
                let hint =
                    near.and_then(|near| known.iter().find(|it| it.eq_ignore_ascii_case(near)));
                let hint = hint.map_or(String::new(), |hint| format!("; did you mean `{hint}`?"));
                let cause = format!("it is unknown, and is left out{hint}");
                self.place.inner(name).report(Severity::Warning, cause);
            }
        }
    }
}

/// The last name in an asset's path, however that is spelled. `None` for no asset.
pub(super) fn asset_name(path: &str) -> Option<&str> {
    let name = path.trim().trim_end_matches(['\'', '"']).rsplit(['/', '.', '\'', '"']).next()?;
    Some(name).filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("None"))
}
