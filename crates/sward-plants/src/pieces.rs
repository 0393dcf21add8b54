//! Finds the separate pieces of a mesh: its trunk, its leaf cards, its blades.

use std::collections::HashMap;

use glam::Vec3;

use crate::Level;
use crate::model::bounds_of;

/// Vertices that triangles join, or that coincide.
pub(crate) struct Piece {
    pub(crate) vertices: Vec<usize>,
    pub(crate) bounds: [Vec3; 2],
}

impl Piece {
    pub(crate) fn size(&self) -> f32 {
        self.bounds[0].distance(self.bounds[1])
    }
}

/// For each vertex, the first one in the same place.
pub(crate) fn welded(level: &Level) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let places =
        level.vertices.iter().map(|vertex| vertex.position.map(|part| (part + 0.0).to_bits()));
    places.enumerate().map(|(index, place)| *firsts.entry(place).or_insert(index)).collect()
}

/// Numbers that are joined into groups. Each has a lower one of its group here, or itself.
pub(crate) struct Groups(pub(crate) Vec<usize>);

impl Groups {
    fn first(&mut self, mut at: usize) -> usize {
        while self.0[at] != at {
            self.0[at] = self.0[self.0[at]];
            at = self.0[at];
        }
        at
    }

    pub(crate) fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// In the order of their first numbers.
    pub(crate) fn members(mut self) -> impl Iterator<Item = Vec<usize>> {
        let mut members = vec![Vec::new(); self.0.len()];
        (0..self.0.len()).for_each(|index| members[self.first(index)].push(index));
        members.into_iter().filter(|own| !own.is_empty())
    }
}

/// In the order of their first vertices.
pub(crate) fn pieces(level: &Level) -> Vec<Piece> {
    let mut groups = Groups(welded(level));
    for (_, [a, b, c]) in level.triangles() {
        groups.join(a, b);
        groups.join(a, c);
    }
    let piece = |vertices: Vec<usize>| Piece {
        bounds: bounds_of(vertices.iter().map(|&at| level.vertices[at].at())),
        vertices,
    };
    groups.members().map(piece).collect()
}
