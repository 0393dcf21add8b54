//! One square of the ground's mesh, at one level of detail.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec3};
use sward::{Ground, Surface, TileChange};

/// Quads along a node's side.
pub(super) const QUADS: i32 = 32;
const SIDE: i32 = QUADS + 1;
/// The vertices around it that its normals and its openness need.
const APRON: i32 = 2;

/// At level 0 its quads are the ground's own, and each level doubles their size. A curved surface
/// has levels below that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub(super) level: i32,
    pub(super) place: [i32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GroundVertex {
    /// X and Z are in samples from its corner. A hole's height is a NaN.
    pub position: [f32; 3],
    /// Each from -127 to 127.
    pub normal_openness: [i8; 4],
}

/// Only a curved surface is asked between its samples. On a hole's rim there still is a height.
fn height(ground: &Ground, at: DVec2) -> f32 {
    let (first, part) = (at.floor(), (at - at.floor()).as_vec2());
    let size = part.ceil().as_uvec2() + 1;
    let Ok(heights) = ground.heights(first.as_ivec2().into(), size.into()) else { return f32::NAN };
    let along = |row: &[f32]| row[0] + (row[row.len() - 1] - row[0]) * part.x;
    let [near, far] = [0, heights.len() - size.x as usize]
        .map(|start| along(&heights[start..][..size.x as usize]));
    near + (far - near) * part.y
}

impl Key {
    /// In samples.
    pub fn stride(self) -> f64 {
        2f64.powi(self.level)
    }

    /// Its lowest and highest corner, in samples.
    pub fn corners(self) -> [DVec2; 2] {
        [0.0, 1.0].map(|more| {
            (DVec2::from(self.place.map(f64::from)) + more) * f64::from(QUADS) * self.stride()
        })
    }

    /// Whether its vertices depend on some of the samples that have changed.
    pub fn is_reached_by(self, tile: &TileChange) -> bool {
        let (first, size) =
            (DVec2::from(tile.first.map(f64::from)), DVec2::from(tile.size.map(f64::from)));
        let ([low, high], margin) = (self.corners(), f64::from(APRON) * self.stride() + 1.0);
        (first + size).cmpge(low - margin).all() && first.cmple(high + margin).all()
    }

    pub(super) fn children(self) -> [Self; 4] {
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(|by| Self {
            level: self.level - 1,
            place: [0, 1].map(|axis| 2 * self.place[axis] + by[axis]),
        })
    }

    /// The parents of its neighbors toward −X, +X, −Z and +Z.
    pub(super) fn parents_beside(self) -> [Self; 4] {
        [[-1, 0], [1, 0], [0, -1], [0, 1]].map(|by| Self {
            level: self.level + 1,
            place: [0, 1].map(|axis| (self.place[axis] + by[axis]) >> 1),
        })
    }

    /// What lies past the ground's edge is drawn onto the edge, and has no area.
    pub fn vertices(self, ground: &Ground) -> Vec<GroundVertex> {
        const WIDE: i32 = SIDE + 2 * APRON;
        let (def, first) = (ground.def(), self.corners()[0]);
        let edges = ground.size().map_or([DVec2::NEG_INFINITY, DVec2::INFINITY], |size| {
            [DVec2::ZERO, DVec2::from(size.map(f64::from)) - 1.0]
        });
        let sample = |index: i32| {
            let steps = DVec2::new((index % WIDE - APRON).into(), (index / WIDE - APRON).into());
            (first + steps * self.stride()).clamp(edges[0], edges[1])
        };
        let samples: Vec<_> = (0..WIDE * WIDE).map(sample).collect();
        let heights = Vec::from_iter(samples.iter().map(|&at| self.height(ground, at)));
        let vertex = |index: i32| {
            let own = (index / SIDE + APRON) * WIDE + index % SIDE + APRON;
            let (at, height) = (samples[own as usize], heights[own as usize]);
            // Toward a hole it is taken as level.
            let toward = |offset: i32| {
                let other = (own + offset) as usize;
                let run = (samples[other] - at) * DVec2::from(def.spacing);
                let rise = if heights[other].is_nan() { 0.0 } else { heights[other] - height };
                Vec3::new(run.x as f32, rise, run.y as f32)
            };
            let normal =
                (toward(WIDE) - toward(-WIDE)).cross(toward(1) - toward(-1)).normalize_or(Vec3::Y);
            let rise = |offset: i32| toward(APRON * offset).normalize_or_zero().y;
            let hollow: f32 = [1, -1, WIDE, -WIDE].map(rise).iter().sum();
            let parts = normal.extend((1.0 - 0.45 * hollow).clamp(0.4, 1.0)).to_array();
            let position = [(at.x - first.x) as f32, height, (at.y - first.y) as f32];
            let normal_openness = parts.map(|part| (part * 127.0).round() as i8);
            GroundVertex { position, normal_openness }
        };
        (0..SIDE * SIDE).map(vertex).collect()
    }

    /// A hole that is small beside its quads is closed, or it would take four of them with it.
    fn height(self, ground: &Ground, at: DVec2) -> f32 {
        let own = height(ground, at);
        let is_open = |way: DVec2| height(ground, at + way * self.stride() / 2.0).is_nan();
        let ways = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y];
        let is_small_hole = own.is_nan() && self.level > 0 && !ways.into_iter().any(is_open);
        if is_small_hole { height(&ground.unedited(), at) } else { own }
    }

    /// Along a side with a coarser neighbor, each odd vertex falls onto the one before it.
    pub fn indices(
        self,
        vertices: &[GroundVertex],
        surface: Surface,
        is_coarser: [bool; 4],
    ) -> Vec<u16> {
        let index = |x: i32, z: i32| {
            let on_side =
                |at: i32, sides: &[bool]| (at == 0 && sides[0]) || (at == QUADS && sides[1]);
            let column = x & !i32::from(on_side(z, &is_coarser[2..]));
            let row = z & !i32::from(on_side(x, &is_coarser));
            (row * SIDE + column) as u16
        };
        let mut indices = Vec::new();
        for (x, z) in (0..QUADS * QUADS).map(|quad| (quad % QUADS, quad / QUADS)) {
            let corners @ [a, b, c, d] =
                [index(x, z), index(x + 1, z), index(x, z + 1), index(x + 1, z + 1)];
            let is_flipped = surface == Surface::TrianglesFlipped
                || (surface == Surface::TrianglesAlternating && (x + z) & 1 == 1);
            if corners.iter().all(|&corner| !vertices[usize::from(corner)].position[1].is_nan()) {
                indices.extend(if is_flipped { [a, c, b, b, c, d] } else { [a, c, d, a, d, b] });
            }
        }
        indices
    }
}
