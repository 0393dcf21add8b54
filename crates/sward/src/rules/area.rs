//! Shapes on the ground, and the keep-outs made of them.

use super::Layer;
use super::validate::{check_path, check_polygon, check_rect};
use crate::base::check::Check;
use crate::base::hash::Hash;
use crate::limits;

/// A shape on the ground, in world `[x, z]`. Its outline is part of it.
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
}

/// An area in which layers do not grow: a road, a house, a clearing. Placed groups ignore it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeepOut {
    /// What explanations call it, and what a game can know it by after a load. Default: nothing.
    pub name: String,
    /// Where it is.
    pub area: Area,
    /// The names or keys of the layers that it keeps out. Default: none, which means all.
    pub layers: Vec<String>,
    /// The meters outside it over which the density returns. Default: 0.
    pub feather: f64,
}

impl Area {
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
        }
    }

    fn hash(&self, hash: Hash) -> Hash {
        match self {
            Self::Circle(center, radius) => hash.word(0).numbers(center).numbers(&[*radius]),
            Self::Rect(rect) => hash.word(1).numbers(rect),
            Self::Polygon(points) => hash.word(2).numbers(points.as_flattened()),
            Self::Path(points, width) => {
                hash.word(3).numbers(points.as_flattened()).numbers(&[*width])
            }
        }
    }
}

impl KeepOut {
    /// For all layers, with a hard edge.
    pub fn new(area: Area) -> Self {
        Self { name: String::new(), area, layers: Vec::new(), feather: 0.0 }
    }

    pub(crate) fn check(&self, check: &mut Check) {
        if !self.name.is_empty() {
            check.name("name", &self.name);
        }
        self.area.check(check);
        self.layers.iter().for_each(|name| check.name("layers", name));
        check.numbers("feather", &[self.feather], [0.0, limits::SPACING[1]]);
    }

    pub(crate) fn holds_for(&self, layer: &Layer) -> bool {
        self.layers.is_empty() || self.layers.iter().any(|name| layer.is_called(name))
    }

    /// Of all but the name and the layers.
    pub(crate) fn shape_hash(&self) -> Hash {
        self.area.hash(Hash::new().numbers(&[self.feather]))
    }
}
