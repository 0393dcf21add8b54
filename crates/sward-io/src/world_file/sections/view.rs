//! `[view]`.

use sward::limits;

use crate::document::{FileKeys, Schema, Table, file_keys};
use crate::world_file::looks::OpeningView;

file_keys! {
    struct ViewKeys {
        /// The camera's position as [x, y, z]. It needs `look_at`.
        camera: [f64; 3],
        /// The point that the camera looks at, as [x, y, z].
        look_at: [f64; 3],
        /// The sun's direction from +Z toward +X, and its angle above the horizon, in degrees.
        sun: [f64; 2],
        /// The meters at which haze hides about two thirds. The default is 15000.
        visibility: f64,
        /// Whether hills are made up beyond the ground's edge, for a horizon. The default is true.
        backdrop: bool,
    }
}

pub(crate) fn schema() -> Schema {
    ViewKeys::schema()
}

pub(crate) fn read(root: &Table<'_>) -> OpeningView {
    let Some(table) = root.table("view", "[view]") else { return OpeningView::default() };
    let (ViewKeys { camera, look_at, sun, visibility, backdrop }, most) =
        (ViewKeys::read(&table), limits::COORDINATE);
    for (key, point, partner) in [("camera", camera, "look_at"), ("look_at", look_at, "camera")] {
        if table.has(key) {
            table.need(partner, "");
        }
        if !point.iter().flatten().all(|meters| meters.abs() <= most) {
            table.error(key, format!("`{key}` must be within {most} m of zero"));
        }
    }
    if camera.is_some() && camera == look_at {
        table.error("look_at", "`look_at` is where the camera is");
    }
    if sun.is_some_and(|[around, above]| !(around.abs() <= 360.0 && above.abs() <= 90.0)) {
        table.error("sun", "`sun` is a direction within ±360°, and a height within ±90°");
    }
    if visibility.is_some_and(|meters| !(1.0..=f64::INFINITY).contains(&meters)) {
        table.error("visibility", "`visibility` must be at least 1");
    }
    OpeningView { camera: camera.zip(look_at).map(Into::into), sun, visibility, backdrop }
}
