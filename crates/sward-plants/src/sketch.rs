//! A level of detail while it is generated, at about its final size.

use glam::{Vec2, Vec3};
use sward::{WindProfile, WindWeights};

use crate::model::bounds_of;
use crate::{Level, Part, Vertex};

/// How a point hangs on the trunk.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hold {
    /// From its branch's foot, and from its twig's, in meters.
    pub(crate) arms: [Vec3; 2],
    pub(crate) phases: [f32; 2],
    pub(crate) ripple: f32,
}

impl Hold {
    pub(crate) fn weights(&self, profile: &WindProfile, height: f32) -> WindWeights {
        let [branch1, branch2] = [0, 1].map(|level| {
            let (way, meters) = self.arms[level].normalize_and_length();
            let weight =
                (meters / (profile.stretch_limits[level] as f32 * height).max(1e-9)).min(1.0);
            if meters > 0.0 { way.extend(weight).into() } else { [0.0; 4] }
        });
        let ([branch1_phase, branch2_phase], ripple) = (self.phases, self.ripple);
        WindWeights { branch1, branch2, branch1_phase, branch2_phase, ripple }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) at: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) uv: Vec2,
    pub(crate) color: Vec3,
    pub(crate) openness: f32,
    pub(crate) hold: Hold,
}

impl Point {
    pub(crate) fn new(at: Vec3, normal: Vec3, hold: Hold) -> Self {
        Self { at, normal, uv: Vec2::ZERO, color: Vec3::ONE, openness: 1.0, hold }
    }
}

pub(crate) struct Sketch {
    pub(crate) points: Vec<Point>,
    parts: [Vec<u32>; 4],
    least_pixels: f32,
}

impl Sketch {
    pub(crate) fn new(least_pixels: f32) -> Self {
        Self { points: Vec::new(), parts: Default::default(), least_pixels }
    }

    /// Adds rows of `columns` points each, and the quads between them. A last row of one point
    /// makes a tip.
    pub(crate) fn sheet(
        &mut self,
        material: usize,
        columns: usize,
        points: impl IntoIterator<Item = Point>,
    ) {
        let first = self.points.len();
        self.points.extend(points);
        let last = self.points.len() - 1;
        for at in (first..=last - columns).filter(|at| (at - first) % columns + 1 < columns) {
            let above = [at + columns, at + columns + 1];
            self.parts[material].extend([at, at + 1, above[0]].map(|index| index as u32));
            if above[1] <= last {
                self.parts[material].extend([at + 1, above[1], above[0]].map(|index| index as u32));
            }
        }
    }
}

/// Stretches a variant's levels to fill a box that is centered on the pivot along X and Z.
pub(crate) fn fitted(
    sketches: Vec<Sketch>,
    [bottom, corner]: [Vec3; 2],
    profile: &WindProfile,
) -> Vec<Level> {
    let [low, high] = bounds_of(sketches[0].points.iter().map(|point| point.at));
    let scale = corner / high.max(-low).with_y(high.y);
    let vertex = |Point { at, normal, uv, color, openness, hold }| Vertex {
        position: (at * scale).clamp(-corner.with_y(bottom.y.abs()), corner).into(),
        normal: (normal / scale).normalize_or(Vec3::Y).into(),
        uv: uv.into(),
        second_uv: [0.0; 2],
        color: color.min(Vec3::ONE).into(),
        openness,
        wind: Hold { arms: hold.arms.map(|arm| arm * scale), ..hold }
            .weights(profile, corner.y - bottom.y),
    };
    let level = |Sketch { points, parts, least_pixels }| {
        let parts = (0..).zip(parts).map(|(material, indices)| Part { material, indices });
        let parts = parts.filter(|part| !part.indices.is_empty()).collect();
        Level { vertices: points.into_iter().map(vertex).collect(), parts, least_pixels }
    };
    sketches.into_iter().map(level).collect()
}
