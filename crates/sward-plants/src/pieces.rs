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

/// In the order of their first vertices.
pub(crate) fn pieces(level: &Level) -> Vec<Piece> {
    fn root(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    let mut parents = welded(level);
    for (_, corners) in level.triangles() {
        let roots = corners.map(|corner| root(&mut parents, corner));
        roots.iter().for_each(|&at| parents[at] = roots[0].min(roots[1]).min(roots[2]));
    }
    let mut members = vec![Vec::new(); parents.len()];
    (0..parents.len()).for_each(|index| members[root(&mut parents, index)].push(index));
    let piece = |vertices: Vec<usize>| Piece {
        bounds: bounds_of(vertices.iter().map(|&at| level.vertices[at].at())),
        vertices,
    };
    members.into_iter().filter(|vertices| !vertices.is_empty()).map(piece).collect()
}
