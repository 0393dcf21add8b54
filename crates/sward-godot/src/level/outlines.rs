//! Converts between a shape's node and the keys of its outline.

use godot::classes::{Curve3D, Path3D};
use godot::prelude::*;
use toml::{Table, Value};

use crate::base::numbers::decimal;
use crate::keys::{Kind, Values, pair, to_variant};

/// A curve's points in a world's space, and whether it is a loop.
pub(super) struct Line {
    pub(super) points: Vec<Vector3>,
    pub(super) is_closed: bool,
}

fn flat(points: impl IntoIterator<Item = Vector3>) -> Value {
    Value::Array(points.into_iter().map(|point| pair([point.x, point.z])).collect())
}

impl Line {
    /// A curve with no handles has just its own points, so that its instances keep their ids.
    pub(super) fn of(path: &Gd<Path3D>, pose: Transform3D) -> Self {
        let Some(curve) = path.get_curve() else {
            return Self { points: Vec::new(), is_closed: false };
        };
        let indices = || 0..curve.get_point_count();
        let mut points = match indices()
            .any(|at| [curve.get_point_in(at), curve.get_point_out(at)] != [Vector3::ZERO; 2])
        {
            true => curve.tessellate_ex().max_stages(4).tolerance_degrees(3.0).done().to_vec(),
            false => indices().map(|at| curve.get_point_position(at)).collect(),
        };
        points.dedup_by(|a, b| (a.x, a.z) == (b.x, b.z));
        let ends_at_start = points.len() > 3 && points[0] == points[points.len() - 1];
        points.truncate(points.len() - usize::from(ends_at_start));
        Self {
            points: points.into_iter().map(|point| pose * point).collect(),
            is_closed: curve.is_closed() || ends_at_start,
        }
    }

    pub(super) fn corners(&self) -> Value {
        flat(self.points.iter().copied())
    }

    /// For a key that has no `closed` beside it.
    pub(super) fn course(&self) -> Value {
        flat(self.points.iter().chain(self.points.first().filter(|_| self.is_closed)).copied())
    }
}

/// The key and the value of a circle or a rectangle. A turned rectangle or a stretched circle is a polygon.
pub(super) fn simple(values: &Values, pose: Transform3D) -> Option<(&'static str, Value)> {
    let [x, z] = [pose.origin.x, pose.origin.z].map(decimal);
    let half = values.get::<Vector2>("size").unwrap_or_default() / 2.0;
    let [width, depth] = [pose.basis.col_a().length(), pose.basis.col_c().length()];
    match &*values.text("shape") {
        "circle" if (width - depth).abs() > 1e-4 * width => {
            // These are a square's points, pushed onto the circle, since sines differ between platforms.
            let around = |step: i32| {
                let across = (step % 12 - 6) as f32 / 6.0;
                let (x, z) = [(1.0, across), (-across, 1.0), (-1.0, -across), (across, -1.0)]
                    [step as usize / 12];
                pose * (Vector3::new(x, 0.0, z).normalized() * values.number("radius") as f32)
            };
            Some(("polygon", flat((0..48).map(around))))
        }
        "circle" => Some(("circle", vec![x, z, values.number("radius") * decimal(width)].into())),
        "rect" if pose.basis == Basis::IDENTITY => {
            let [across, down] = half.to_array().map(decimal);
            Some((
                "rect",
                [x - across, z - down, x + across, z + down]
                    .map(|own| (own * 1e6).round() / 1e6)
                    .to_vec()
                    .into(),
            ))
        }
        "rect" => {
            let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
            Some((
                "polygon",
                flat(corners.map(|[x, z]| pose * Vector3::new(x * half.x, 0.0, z * half.y))),
            ))
        }
        _ => None,
    }
}

/// Gives a new node the outline of a table. Its points are put at the heights that `height` gives.
pub(super) fn import(node: &mut Gd<Path3D>, table: &Table, height: &dyn Fn(f32, f32) -> f32) {
    let numbers = |key: &str| {
        Some(to_variant(&Kind::Numbers, Some(table.get(key)?)).to::<PackedFloat64Array>().to_vec())
    };
    let level = numbers("level").map(|level| level[0] as f32);
    let point = |x: f32, z: f32| Vector3::new(x, level.unwrap_or_else(|| height(x, z)), z);
    let (mut curve, mut shape) = (Curve3D::new_gd(), "sea");
    node.set_position(Vector3::UP * level.unwrap_or(0.0));
    if let Some(&[x, z, radius]) = numbers("circle").as_deref() {
        node.set_position(point(x as f32, z as f32));
        node.set("radius", &radius.to_variant());
        shape = "circle";
    } else if let Some(&[x0, z0, x1, z1]) = numbers("rect").as_deref() {
        node.set_position(point(x0.midpoint(x1) as f32, z0.midpoint(z1) as f32));
        node.set("size", &Vector2::new((x1 - x0) as f32, (z1 - z0) as f32).to_variant());
        shape = "rect";
    } else if let Some((key, points)) =
        ["polygon", "path", "points"].iter().find_map(|&key| Some((key, table.get(key)?)))
    {
        let points = to_variant(&Kind::Pairs, Some(points).filter(|own| own.is_array()))
            .to::<PackedVector2Array>();
        points
            .as_slice()
            .iter()
            .for_each(|own| curve.add_point(point(own.x, own.y) - node.get_position()));
        curve.set_closed(key == "polygon" || table.get("closed") == Some(&true.into()));
        shape = if key == "polygon" { key } else { "path" };
    }
    numbers("width").into_iter().for_each(|width| node.set("width", &width[0].to_variant()));
    node.set("shape", &shape.to_variant());
    node.set_curve(&curve);
}
