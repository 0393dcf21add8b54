//! Cuts a piece of a mesh level, to find the stems that pass through a height.

use std::collections::HashMap;

use glam::Vec3;

use super::anatomy::{Anatomy, Organ};
use crate::model::bounds_of;
use crate::pieces::Groups;

/// One connected outline in a cut.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub(super) middle: Vec3,
    pub(super) radius: f32,
}

impl Section {
    pub(super) fn around(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let [low, high] = bounds_of(points.clone());
        let middle = low.midpoint(high);
        let radius = points.map(|at| (at - middle).with_y(0.0).length()).fold(0.0, f32::max);
        Self { middle, radius }
    }
}

pub(super) fn sections(anatomy: &Anatomy<'_>, organ: &Organ, y: f32) -> Vec<Section> {
    // Each edge that crosses the height has a point there, and a triangle joins two of those.
    let (mut places, mut points, mut joins) = (HashMap::new(), Vec::new(), Vec::new());
    for &[a, b, c] in &organ.triangles {
        let mut crossings = [[a, b], [b, c], [c, a]].into_iter().filter_map(|mut edge| {
            edge.sort_unstable();
            let [from, to] = edge.map(|end| anatomy.at(end));
            ((from.y < y) != (to.y < y)).then(|| {
                *places.entry(edge).or_insert_with(|| {
                    points.push(from.lerp(to, (y - from.y) / (to.y - from.y)));
                    points.len() - 1
                })
            })
        });
        joins.extend(crossings.next().zip(crossings.next()));
    }
    let mut outlines = Groups((0..points.len()).collect());
    joins.into_iter().for_each(|(first, second)| outlines.join(first, second));
    outlines.members().map(|own| Section::around(own.iter().map(|&at| points[at]))).collect()
}
