//! Shapes on the ground, and the keep-outs made of them.

use super::Layer;
use super::keys::{KeyStruct, keys};
use super::outlines::{check_path, check_polygon, check_rect, check_width};
use crate::base::check::Check;
use crate::base::hash::Hash;
use crate::limits;

/// A shape on the ground, in world `[x, z]`. Points on its outline count as inside.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Area {
    /// A center and a radius.
    Circle([f64; 2], f64),
    /// `[x0, z0, x1, z1]`, with the lower corner first.
    Rect([f64; 4]),
    /// An outline that neither crosses nor touches itself, in either winding.
    Polygon(Vec<[f64; 2]>),
    /// A center line and a width. Its ends and bends are round.
    Path(Vec<[f64; 2]>, f64),
    /// The same, along the one of the rules' [paths](crate::Rules::paths) that has this name.
    Along(String, f64),
}

keys! {
    /// An area in which layers do not grow, such as a road, a house or a clearing. Placed groups
    /// and rows ignore it.
    #[derive(Clone, Debug, PartialEq)]
    pub struct KeepOut as "a keep-out" {
        /// An optional name. Explanations show it, and a game can find the keep-out by it after
        /// loading a save.
        pub name: String,
        /// The names or keys of the layers that it keeps out. By default it keeps out all of them.
        pub layers: Vec<String> => name(),
        /// The meters outside the area over which the density rises back to full.
        pub feather: f64 = 0.0 => meters([0.0, limits::SPACING[1]]).slider(0.0, 50.0),
        /// Whether whole plants are kept out, and not only their pivots. No crown then hangs into the
        /// area, as far as the scaled width of its mesh tells.
        pub whole: bool = false,
    }
    other_fields {
        /// The area that it covers.
        pub area: Area = Area::Rect([0.0; 4]),
    }
}

impl Area {
    /// Returns the name of the shared path that it lies along, if it does.
    pub fn path_name(&self) -> Option<&str> {
        match self {
            Self::Along(name, _) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn check(&self, check: &mut Check) {
        match self {
            Self::Circle(center, radius) => {
                check.coordinates("circle", center);
                if !(0.0..=limits::COORDINATE).contains(radius) {
                    let most = limits::COORDINATE;
                    check.error(
                        "circle",
                        format!("the radius is {radius}, but must be from 0 to {most}"),
                    );
                }
            }
            Self::Rect(rect) => check_rect(rect, check),
            Self::Polygon(points) => check_polygon(points, check),
            Self::Path(points, width) => check_path(points, *width, check),
            Self::Along(name, width) => {
                check.name("path", name);
                check_width(*width, check);
            }
        }
    }

    pub(super) fn hash(&self, hash: Hash) -> Hash {
        match self {
            Self::Circle(center, radius) => hash.word(0).numbers(center).numbers(&[*radius]),
            Self::Rect(rect) => hash.word(1).numbers(rect),
            Self::Polygon(points) => hash.word(2).numbers(points.as_flattened()),
            Self::Path(points, width) => {
                hash.word(3).numbers(points.as_flattened()).numbers(&[*width])
            }
            Self::Along(name, width) => hash.word(4).text(name).numbers(&[*width]),
        }
    }
}

impl KeepOut {
    /// Creates a keep-out with a hard edge, which applies to all layers.
    pub fn new(area: Area) -> Self {
        Self { area, ..Self::defaults() }
    }

    pub(crate) fn check(&self, check: &mut Check) {
        if !self.name.is_empty() {
            check.name("name", &self.name);
        }
        self.area.check(check);
        self.check_keys("", check);
    }

    pub(crate) fn holds_for(&self, layer: &Layer) -> bool {
        self.layers.is_empty() || self.layers.iter().any(|name| layer.is_called(name))
    }

    /// Hashes everything except the name and the layers.
    pub(crate) fn shape_hash(&self) -> Hash {
        self.area.hash(self.edge_hash())
    }

    /// Hashes what happens at its edge.
    pub(crate) fn edge_hash(&self) -> Hash {
        let hash = Hash::new().numbers(&[self.feather]);
        if self.whole { hash.text("whole") } else { hash }
    }
}
