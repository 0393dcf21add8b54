//! The outlines and lines of a level, as an editor shows them.

use toml_edit::{Item, TableLike};

use crate::document::{Document, number, numbers, points};

/// The sides of the polygon that shows a circle.
const CIRCLE_SIDES: u32 = 48;

/// What a shape is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ShapeKind {
    /// One of `[paths]`, which other shapes can share.
    Path,
    /// One of `[[rows]]`.
    Row,
    /// One of `[[keep_out]]`.
    KeepOut,
    /// One of `[[water]]`.
    Water,
    /// One of `[[zones]]`.
    Zone,
}

impl ShapeKind {
    /// Its section of the world file.
    pub(crate) fn section(self) -> &'static str {
        match self {
            Self::Path => "paths",
            Self::Row => "rows",
            Self::KeepOut => "keep_out",
            Self::Water => "water",
            Self::Zone => "zones",
        }
    }
}

/// Names a shape by its place in the world file. Removing a shape renumbers the later ones of its
/// kind, and so may an undo or a reload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeId {
    /// What it is for.
    pub kind: ShapeKind,
    /// How many of its kind come before it.
    pub index: usize,
}

/// What a shape's points stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A sea, which has no points.
    Everywhere,
    /// The center, and a point on the rim.
    Circle,
    /// The lowest and the highest corner.
    Rect,
    /// The corners of an outline.
    Polygon,
    /// The points of a line.
    Line {
        /// Whether it is a curve through them.
        smooth: bool,
        /// Whether it returns to the first.
        closed: bool,
    },
}

/// A path, a row, a keep-out, a water or a zone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// What the editing calls know it by.
    pub id: ShapeId,
    /// Its name, which may be empty.
    pub name: String,
    /// What its points stand for.
    pub form: Form,
    /// The points that can be dragged, each as `[x, z]`.
    pub points: Vec<[f64; 2]>,
    /// The name of the shared path that it runs along. Its points are then that path's.
    pub along: Option<String>,
    /// The meters across a line that has a width.
    pub width: Option<f64>,
    /// The height of a water's surface: one for a sea or a lake, and one for each point of a river
    /// that does not simply fill its bed.
    pub levels: Vec<f64>,
}

impl Shape {
    /// Returns the stretches of its line or outline, each as the corners of a polyline. For a line
    /// or a polygon, stretch `n` starts at point `n`.
    pub fn spans(&self) -> Vec<Vec<[f64; 2]>> {
        let (smooth, closed, corners) = match (self.form, &self.points[..]) {
            (Form::Line { smooth, closed }, points) => (smooth, closed, points.to_vec()),
            (Form::Rect, &[[x0, z0], [x1, z1]]) => {
                (false, true, vec![[x0, z0], [x1, z0], [x1, z1], [x0, z1]])
            }
            (Form::Circle, &[[x, z], [rim, _]]) => {
                let turns = (0..CIRCLE_SIDES).map(|side| f64::from(side) / f64::from(CIRCLE_SIDES));
                let ways = turns.map(|turn| (turn * std::f64::consts::TAU).sin_cos());
                (
                    false,
                    true,
                    ways.map(|(sin, cos)| [x + cos * (rim - x), z + sin * (rim - x)]).collect(),
                )
            }
            (_, points) => (false, true, points.to_vec()),
        };
        let mut path = sward::Path::new(corners);
        (path.smooth, path.closed) = (smooth, closed);
        path.spans().collect()
    }
}

fn line(table: &dyn TableLike, key: &str) -> Option<(Form, Vec<[f64; 2]>)> {
    let is_on = |key| table.get(key).and_then(Item::as_bool).unwrap_or(false);
    let form = Form::Line { smooth: is_on("smooth"), closed: is_on("closed") };
    Some((form, points(table.get(key)?.as_value()?)?))
}

fn shape(id: ShapeId, table: &dyn TableLike, document: &Document) -> Shape {
    let value = |key| table.get(key).and_then(Item::as_value);
    let text = |key| table.get(key).and_then(Item::as_str).map(str::to_owned);
    let along = text("path");
    let shared =
        || line(document.section("paths")?.get(along.as_ref()?)?.as_table_like()?, "points");
    let area = || match value("circle").or(value("rect")).and_then(numbers).as_deref() {
        Some(&[x, z, radius]) => Some((Form::Circle, vec![[x, z], [x + radius, z]])),
        Some(&[x0, z0, x1, z1]) => Some((Form::Rect, vec![[x0, z0], [x1, z1]])),
        _ => Some((Form::Polygon, points(value("polygon")?)?)),
    };
    let found = line(table, "points").or_else(|| line(table, "path")).or_else(shared).or_else(area);
    let (form, points) = found.unwrap_or((Form::Everywhere, Vec::new()));
    let levels = value("levels").and_then(numbers);
    let levels = levels.unwrap_or_else(|| value("level").and_then(number).into_iter().collect());
    let (name, width) = (text("name").unwrap_or_default(), value("width").and_then(number));
    Shape { id, name, form, points, along, width, levels }
}

/// Reads every shape of a valid world file.
pub(crate) fn all(document: &Document) -> Vec<Shape> {
    let paths = document.section("paths").into_iter().flat_map(TableLike::iter).enumerate();
    let paths = paths.filter_map(|(index, (name, item))| {
        let path = shape(ShapeId { kind: ShapeKind::Path, index }, item.as_table_like()?, document);
        Some(Shape { name: name.to_owned(), ..path })
    });
    let kinds = [ShapeKind::Row, ShapeKind::Water, ShapeKind::KeepOut, ShapeKind::Zone];
    let listed = kinds.into_iter().flat_map(|kind| {
        let tables = document.entries(kind.section()).into_iter().enumerate();
        tables.map(move |(index, table)| shape(ShapeId { kind, index }, table, document))
    });
    paths.chain(listed).collect()
}
