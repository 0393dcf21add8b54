//! `[paths]`, and the `path` by which a river or a row has its own points or names one of those.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sward::keys::Keyed;
use sward::{Path, Route};
use toml::de::DeValue;

use crate::document::{FileKeys, FromValue, Schema, Table, file_keys, read_keys};

file_keys! {
    struct PointsKey {
        /// The points that the path passes through, each as [x, z].
        points: Vec<[f64; 2]>,
    }
    struct RouteKey {
        /// The points of its line, each as [x, z]. Or the name of one of the [paths].
        path: Route,
    }
}

impl FromValue for Route {
    fn expected() -> String {
        format!("{}, or the name of a path in quotes", Vec::<[f64; 2]>::expected())
    }
    fn schema() -> Value {
        json!({ "anyOf": [Vec::<[f64; 2]>::schema(), String::schema()] })
    }
    fn from_value(value: &DeValue<'_>) -> Option<Self> {
        let own = || Some(Self::Own(Path::new(Vec::<[f64; 2]>::from_value(value)?)));
        String::from_value(value).map(Self::Named).or_else(own)
    }
}

/// Stands in for a path that could not be read.
pub(super) fn placeholder() -> Path {
    Path::new([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]])
}

pub(crate) fn schema() -> Value {
    Schema::named(PointsKey::schema().and(Schema::of(Path::keys())))
}

pub(crate) fn read(root: &Table<'_>) -> BTreeMap<String, Path> {
    let named = |name: &str, table: Option<&Table<'_>>| {
        let mut path = placeholder();
        if let Some(table) = table {
            table.need("points", "");
            path.points = PointsKey::read(table).points.unwrap_or(path.points);
            read_keys(table, &mut path);
        }
        (name.to_owned(), path)
    };
    root.named("paths", &Path::keys().title, None, named).into_iter().collect()
}

/// The schema of `path`, `smooth` and `closed`.
pub(super) fn route_schema() -> Schema {
    RouteKey::schema().and(Schema::of(Path::keys()))
}

/// Reads `path`, with `smooth` and `closed` if it has its own points.
pub(super) fn route(table: &Table<'_>) -> Option<Route> {
    let mut route = RouteKey::read(table).path;
    match &mut route {
        Some(Route::Named(name)) => {
            table.refuse(&["smooth", "closed"], &format!("belongs in the path {name:?} itself"));
        }
        Some(Route::Own(path)) => read_keys(table, path),
        _ => read_keys(table, &mut placeholder()),
    }
    route
}
