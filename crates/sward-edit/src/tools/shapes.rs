//! Draws paths, rows, keep-outs and waters, and drags their points.

use glam::DVec2;
use toml_edit::Value;

use super::names::unused;
use crate::document::{Spot, point_list, rounded};
use crate::error::check_point;
use crate::{Error, Form, Level, Shape, ShapeId, ShapeKind};

/// What to draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NewShape {
    /// A smooth path, along which keep-outs, rows and rivers can then run.
    Path,
    /// Instances of a mesh along a line, this many meters apart.
    Row(String, f64),
    /// A polygon in which no layer grows.
    Clearing,
    /// A strip of this width in which no layer grows.
    Road(f64),
    /// A polygon of water. Its surface is at the mean height of the ground at its corners, so draw it
    /// along the shore.
    Lake,
    /// A river of this width, which fills its bed.
    River(f64),
    /// A sea. Its surface is at the height of the ground at the first point.
    Sea,
}

/// Where a new shape lies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Course {
    /// Through points of its own, each as `[x, z]`.
    Points(Vec<[f64; 2]>),
    /// Along the path that has this name. Only a row, a road or a river can.
    Along(String),
}

/// Rounds a point to a centimeter.
fn tidy(point: [f64; 2]) -> Result<[f64; 2], Error> {
    check_point(point).map(|()| point.map(|meters| rounded(meters, 2)))
}

/// Runs a change on a shape's table.
pub(super) fn in_table(root: &mut Spot<'_>, shape: &Shape, change: impl FnOnce(&mut Spot<'_>)) {
    match shape.id.kind {
        ShapeKind::Path => change(&mut root.child("paths").child(&shape.name).with_dotted_keys()),
        kind => change(&mut root.entry(kind.section(), shape.id.index)),
    }
}

/// Returns the key and the value that give a shape some points.
fn outline(shape: &Shape, points: &[[f64; 2]]) -> (&'static str, Value) {
    match (shape.form, points) {
        (Form::Circle, &[center, rim]) => {
            // Dragging the center moves the circle, and dragging the rim resizes it.
            let radius = DVec2::from(rim).distance(shape.points[0].into());
            ("circle", Value::from_iter([center[0], center[1], rounded(radius, 4)]))
        }
        (Form::Rect, &[first, last]) => ("rect", Value::from_iter([first, last].concat())),
        (Form::Polygon, _) => ("polygon", point_list(points)),
        _ if shape.id.kind == ShapeKind::Path => ("points", point_list(points)),
        _ => ("path", point_list(points)),
    }
}

/// # Shapes
///
/// Points are rounded to a centimeter. An edit with which the level would not load is refused, such
/// as one that makes a polygon cross itself. Editing the points of a shape that runs along a shared
/// path edits that path, and so everything along it.
impl Level {
    /// Lists the level's paths, rows, waters, keep-outs and zones.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// Finds a shape.
    pub fn shape(&self, id: ShapeId) -> Result<&Shape, Error> {
        Ok(self.shapes.iter().find(|shape| shape.id == id).ok_or(sward::Error::StaleId)?)
    }

    /// Adds a shape, with a name of its own.
    pub fn add_shape(&mut self, new: &NewShape, course: &Course) -> Result<ShapeId, Error> {
        let can_share = matches!(new, NewShape::Row(..) | NewShape::Road(_) | NewShape::River(_));
        let (points, line) = match course {
            Course::Points(points) => {
                let points = points.iter().copied().map(tidy).collect::<Result<Vec<_>, _>>()?;
                (points.clone(), point_list(&points))
            }
            Course::Along(name) if can_share => (Vec::new(), name.into()),
            Course::Along(_) => {
                return Err(Error::refused("only a row, a road or a river can run along a path"));
            }
        };
        let level = |points: &[[f64; 2]]| {
            let heights =
                points.iter().filter_map(|&at| Some(f64::from(self.ground().sample(at)?.height)));
            let heights = Vec::from_iter(heights);
            let mean = Some(heights.iter().sum::<f64>() / heights.len() as f64)
                .filter(|mean| !mean.is_nan());
            let mean = mean.ok_or_else(|| Error::refused("a water needs a point on the ground"))?;
            Ok::<_, Error>(("level", Value::from(rounded(mean, 2))))
        };
        let (kind, stem, keys) = match new {
            NewShape::Path => {
                (ShapeKind::Path, "path", vec![("points", line), ("smooth", true.into())])
            }
            NewShape::Row(mesh, spacing) => {
                let meshes = Value::from_iter([Value::from_iter([("mesh", mesh)])]);
                (
                    ShapeKind::Row,
                    "row",
                    vec![("meshes", meshes), ("path", line), ("spacing", (*spacing).into())],
                )
            }
            NewShape::Clearing => (ShapeKind::KeepOut, "clearing", vec![("polygon", line)]),
            &NewShape::Road(width) => {
                (ShapeKind::KeepOut, "road", vec![("path", line), ("width", width.into())])
            }
            NewShape::Lake => (ShapeKind::Water, "lake", vec![("polygon", line), level(&points)?]),
            &NewShape::River(width) => {
                (ShapeKind::Water, "river", vec![("path", line), ("width", width.into())])
            }
            NewShape::Sea => {
                (ShapeKind::Water, "sea", vec![level(points.get(..1).unwrap_or_default())?])
            }
        };
        let names = Vec::from_iter(
            self.shapes.iter().filter(|shape| shape.id.kind == kind).map(|shape| &*shape.name),
        );
        let name = match kind {
            ShapeKind::Row => self.unused_name(stem),
            _ => unused(stem, |name| names.contains(&name)),
        };
        let id = ShapeId { kind, index: names.len() };
        self.in_stroke(|level| {
            level.change_text(|mut root| {
                let fill = |table: &mut Spot<'_>| {
                    keys.into_iter().for_each(|(key, value)| table.set(key, value))
                };
                if kind == ShapeKind::Path {
                    return fill(&mut root.child("paths").child(&name));
                }
                let mut table = root.push(kind.section());
                table.set("name", name);
                fill(&mut table);
            })
        })?;
        Ok(id)
    }

    /// Removes a shape. A path cannot be removed while another shape runs along it.
    pub fn remove_shape(&mut self, id: ShapeId) -> Result<(), Error> {
        let name = self.shape(id)?.name.clone();
        let user = self.shapes.iter().find(|shape| shape.along.as_ref() == Some(&name));
        if let Some(user) = user.filter(|_| id.kind == ShapeKind::Path) {
            let (section, number) = (user.id.kind.section(), user.id.index + 1);
            return Err(Error::Refused(format!(
                "entry {number} of [[{section}]] runs along the path {name:?}; remove that first"
            )));
        }
        self.in_stroke(|level| {
            level.change_text(|mut root| match id.kind {
                ShapeKind::Path => root.remove_named("paths", &name),
                kind => root.remove_entry(kind.section(), id.index),
            })
        })
    }

    /// Moves one of a shape's [points](Shape::points) to `[x, z]`.
    pub fn move_point(&mut self, id: ShapeId, point: usize, to: [f64; 2]) -> Result<(), Error> {
        let mut points = self.shape(id)?.points.clone();
        *points.get_mut(point).ok_or(sward::Error::StaleId)? = tidy(to)?;
        self.set_points(id, &points, |_| {})
    }

    /// Inserts a point into a line or a polygon, so that it has the index `point`. A river with
    /// `levels` gets one for it, between those of its neighbors.
    pub fn insert_point(&mut self, id: ShapeId, point: usize, at: [f64; 2]) -> Result<(), Error> {
        let (old, at) = (self.free_points(id)?, tidy(at)?);
        if point > old.len() {
            return Err(sward::Error::StaleId.into());
        }
        let sides = [point.saturating_sub(1), point.min(old.len() - 1)];
        let [back, ahead] = sides.map(|side| DVec2::from(at).distance(old[side].into()));
        self.set_points(id, &[&old[..point], &[at], &old[point..]].concat(), |levels| {
            let ([from, to], share) =
                (sides.map(|side| levels[side]), back / (back + ahead).max(1e-9));
            levels.insert(point, rounded(from + (to - from) * share, 2));
        })
    }

    /// Removes a point from a line or a polygon, and its level from a river.
    pub fn remove_point(&mut self, id: ShapeId, point: usize) -> Result<(), Error> {
        let mut points = self.free_points(id)?;
        points.get(point).ok_or(sward::Error::StaleId)?;
        points.remove(point);
        self.set_points(id, &points, |levels| _ = levels.remove(point))
    }

    /// Sets the height of a river's surface at one of its points. The river must have `levels`.
    pub fn set_river_level(&mut self, id: ShapeId, point: usize, level: f64) -> Result<(), Error> {
        let mut shape = self.shape(id)?.clone();
        let slot = shape.levels.get_mut(point).filter(|_| matches!(shape.form, Form::Line { .. }));
        *slot.ok_or_else(|| Error::refused("that is no point of a river with `levels`"))? = level;
        self.in_stroke(|level| {
            level.change_text(|mut root| {
                in_table(&mut root, &shape, |table| {
                    table.set("levels", Value::from_iter(shape.levels.clone()))
                });
            })
        })
    }

    /// The points of a shape that can have any number of them.
    fn free_points(&self, id: ShapeId) -> Result<Vec<[f64; 2]>, Error> {
        match self.shape(id)? {
            Shape { form: Form::Line { .. } | Form::Polygon, points, .. } => Ok(points.clone()),
            _ => Err(Error::refused("only a line or a polygon can have more or fewer points")),
        }
    }

    /// `adjust` changes the levels of each river that has these points.
    fn set_points(
        &mut self,
        id: ShapeId,
        points: &[[f64; 2]],
        adjust: impl Fn(&mut Vec<f64>),
    ) -> Result<(), Error> {
        let shape = self.shape(id)?;
        let is_its_path = |path: &&Shape| {
            path.id.kind == ShapeKind::Path && shape.along.as_ref() == Some(&path.name)
        };
        let owner = self.shapes.iter().find(is_its_path).unwrap_or(shape).clone();
        let has_them = |river: &&Shape| {
            let shares =
                owner.id.kind == ShapeKind::Path && river.along.as_ref() == Some(&owner.name);
            (shares || river.id == owner.id)
                && matches!(river.form, Form::Line { .. })
                && !river.levels.is_empty()
        };
        let rivers = Vec::from_iter(self.shapes.iter().filter(has_them).cloned());
        self.in_stroke(|level| {
            level.change_text(|mut root| {
                let (key, value) = outline(&owner, points);
                in_table(&mut root, &owner, |table| table.set(key, value));
                for river in rivers {
                    let mut levels = river.levels.clone();
                    adjust(&mut levels);
                    in_table(&mut root, &river, |table| {
                        table.set("levels", Value::from_iter(levels))
                    });
                }
            })
        })
    }
}
