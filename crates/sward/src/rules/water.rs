//! Seas, lakes and rivers.

use super::keys::{KeyStruct, keys};
use super::outlines::check_width;
use super::path::{FindPath, check_path_exists};
use super::{Area, Route};
use crate::base::check::Check;
use crate::base::hash::Hash;
use crate::limits;

const LEVELS: [f64; 2] = [-limits::HEIGHT, limits::HEIGHT];

keys! {
    /// A sea, a lake or a river. It is wherever its surface is above the ground. Where waters
    /// overlap, the highest surface counts.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Water as "a water" {
        /// An optional name. Explanations show it, and a game can find the water by it after loading
        /// a save.
        pub name: String,
    }
    other_fields {
        /// Where its surface is.
        pub shape: WaterShape = WaterShape::Sea { level: 0.0 },
    }
}

/// The surface of a [`Water`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WaterShape {
    /// A level surface with no end.
    Sea {
        /// The height of the surface, in meters.
        level: f64,
    },
    /// A level surface within an outline.
    Lake {
        /// The outline. It may be wider than the lake, since higher ground in it stays dry.
        area: Area,
        /// The height of the surface, in meters.
        level: f64,
    },
    /// A surface along a path.
    River {
        /// Its center line.
        route: Route,
        /// Its width in meters.
        width: f64,
        /// The height of the surface at each point of the path, which is straight in between.
        ///
        /// Without these, the river fills its bed in the authored ground up to the lower bank, and
        /// falls from its higher end to its lower. That needs the ground under the whole river. So
        /// before you stream the ground, call [`Rules::fill_rivers`](crate::Rules::fill_rivers).
        levels: Option<Vec<f64>>,
    },
}

impl Water {
    /// Creates a water with no name.
    pub fn new(shape: WaterShape) -> Self {
        Self { name: String::new(), shape }
    }

    /// Creates a sea, which covers all ground that is lower than `level`.
    pub fn sea(level: f64) -> Self {
        Self::new(WaterShape::Sea { level })
    }

    /// Creates a lake, which covers the ground in an area that is lower than `level`.
    pub fn lake(area: Area, level: f64) -> Self {
        Self::new(WaterShape::Lake { area, level })
    }

    /// Creates a river. Pass one level for each point of its path, or `None` to have it fill its bed.
    pub fn river(route: Route, width: f64, levels: Option<Vec<f64>>) -> Self {
        Self::new(WaterShape::River { route, width, levels })
    }

    /// Returns the name of the shared path that it runs along, if it does.
    pub fn path_name(&self) -> Option<&str> {
        match &self.shape {
            WaterShape::Sea { .. } => None,
            WaterShape::Lake { area, .. } => area.path_name(),
            WaterShape::River { route, .. } => route.name(),
        }
    }

    /// Checks everything that does not depend on a shared path.
    pub(crate) fn check(&self, check: &mut Check) {
        if !self.name.is_empty() {
            check.name("name", &self.name);
        }
        self.check_keys("", check);
        match &self.shape {
            WaterShape::Sea { level } => _ = check.numbers("level", &[*level], LEVELS),
            WaterShape::Lake { area, level } => {
                area.check(check);
                check.numbers("level", &[*level], LEVELS);
            }
            WaterShape::River { route, width, levels } => {
                route.check(check);
                check_width(*width, check);
                check.numbers("levels", levels.as_deref().unwrap_or_default(), LEVELS);
            }
        }
    }

    /// Checks that its path exists, and that it has a level for each point of that.
    pub(crate) fn check_with_paths<'a>(&'a self, find: FindPath<'a, '_>, check: &mut Check) {
        check_path_exists(self.path_name(), find, check);
        if let WaterShape::River { route, levels: Some(levels), .. } = &self.shape
            && let Some(points) = route.path(find).map(|path| path.points.len())
            && levels.len() != points
        {
            let count = levels.len();
            let cause = format!("`levels` has {count} entries, but its path has {points} points");
            check.error("levels", cause);
        }
    }

    /// Hashes everything except the name.
    pub(crate) fn shape_hash(&self) -> Hash {
        match &self.shape {
            WaterShape::Sea { level } => Hash::new().text("sea").numbers(&[*level]),
            WaterShape::Lake { area, level } => {
                area.hash(Hash::new().text("lake").numbers(&[*level]))
            }
            WaterShape::River { route, width, levels } => {
                let hash = Hash::new().text("river").numbers(&[*width]);
                let hash = levels.iter().fold(hash, |hash, all| hash.word(1).numbers(all));
                match route {
                    Route::Named(name) => hash.word(2).text(name),
                    Route::Own(path) => path.hash(hash.word(3)),
                }
            }
        }
    }
}
