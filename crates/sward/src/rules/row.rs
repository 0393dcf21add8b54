//! Instances along a line, such as an avenue or a fence.

use super::keys::{DISTANCE, KeyStruct, SHARE, keys, words};
use super::{Fade, FollowOverrides, Mesh, MeshChoice, Path, Route, Shadow, Tint};
use crate::base::check::Check;
use crate::limits;

keys! {
    /// Instances along a line, such as an avenue or a fence. They stand on the authored ground as
    /// scattered instances do. In every other way they are a placed group with the row's name.
    ///
    /// ```
    /// use sward::{Mesh, Path, Route, Row, Rules};
    ///
    /// let mut avenue = Row::new("avenue", "lime", Route::Own(Path::new([[0.0, 0.0], [80.0, 0.0]])));
    /// avenue.spacing = Some(10.0);
    /// avenue.offset = vec![-4.0, 4.0];
    ///
    /// let mut rules = Rules::new(7);
    /// rules.meshes.push(Mesh::from_size("lime", [6.0, 14.0, 6.0]));
    /// rules.rows.push(avenue);
    /// assert!(rules.validate().is_ok());
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    pub struct Row as "a row" {
        /// The row's name in outputs, queries and saves. It also seeds the row. No other row, layer
        /// or placed group may have it.
        pub name: String => required().name(),
        /// A note for people. Sward does not use it.
        pub description: String,
        /// The meshes that it is made of. Either every entry has a `weight`, or none has.
        pub meshes: Vec<MeshChoice> => required().max_entries(limits::MESHES_IN_LAYER),
        /// The meters between instances along the path, measured horizontally. The first instance is
        /// at the path's start. By default it is the length along Z of the longest mesh.
        pub spacing: Option<f64> => meters(limits::SPACING).slider(0.2, 50.0),
        /// The meters to the right of the path at which the instances stand. Each number in a list
        /// makes a line of its own.
        pub offset: Vec<f64> = vec![0.0]
            => meters([-limits::ROW_OFFSET, limits::ROW_OFFSET]).slider(-20.0, 20.0).max_entries(limits::ROW_LINES),
        /// Whether each mesh's +Z points along the path, or in a random direction.
        pub face: Face = Face::Along,
        /// Whether a whole number of pieces fills the line between each two points of the path, as in
        /// a fence or a wall. Each piece is scaled along its Z and pitched, so that it meets the next.
        pub stretch: bool = false,
        /// The share of the places that have an instance. Lowering it removes instances and moves none.
        pub density: f64 = 1.0 => within(SHARE),
        /// The least and the most that an instance is moved in a random direction, as a share of the
        /// spacing. With `stretch` it moves the joints between pieces, except those at the path's points.
        pub jitter: [f64; 2] = [0.0, 0.0] => within([0.0, limits::JITTER]).slider(0.0, 1.0),
        /// The range from which each instance draws a factor on its mesh's size. With `stretch` it
        /// applies to the width and the height.
        pub scale: [f64; 2] = [1.0, 1.0] => within(limits::SCALE).slider(0.1, 4.0),
        /// Colors the instances. By default they have the colors of their meshes.
        pub tint: Option<Tint>,
        /// The distances from the camera at which instances start to fade and are gone, in meters.
        /// The renderer applies it. By default they do not fade.
        pub fade: Option<Fade> => meters(DISTANCE).slider(0.0, 1000.0),
        /// The shadows that the renderer should give the instances.
        pub shadow: Shadow,
        /// Whether the instances have colliders.
        pub collision: bool = false,
        /// How the instances react to edits of the ground. A key that is left out comes from the
        /// world's follow rule.
        pub follow: FollowOverrides,
    }
    other_fields {
        /// Where it runs.
        pub route: Route = Route::Own(Path::new([])),
    }
}

/// Which way the instances of a [`Row`] face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Face {
    /// The mesh's +Z points along the path.
    #[default]
    Along,
    /// Each instance has a random yaw.
    Random,
}

words!(Face { Along = "along", Random = "random" });

impl Row {
    /// Creates a row of one mesh, with every other key at its default.
    pub fn new(name: impl Into<String>, mesh: impl Into<String>, route: Route) -> Self {
        Self { name: name.into(), meshes: vec![MeshChoice::new(mesh)], route, ..Self::defaults() }
    }

    /// Returns its spacing in meters, given its meshes.
    pub(crate) fn spacing_with<'a>(&self, meshes: impl IntoIterator<Item = &'a Mesh>) -> f64 {
        self.spacing.unwrap_or_else(|| meshes.into_iter().map(Mesh::length).fold(0.0, f64::max))
    }
}

/// Makes a row the subject of the next problems.
pub(crate) fn about_row<'a>(check: &'a mut Check, index: usize, row: &Row) -> &'a mut Check {
    check.about(format!("rows[{index}]"), format!("row {:?}", row.name))
}
