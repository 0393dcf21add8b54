//! One square of the ground's mesh, at one level of detail.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec3};
use sward::{Surface, TileChange};

use super::Land;
use crate::Texture;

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

/// The heights of a node at some number of quads along its side, with an apron around them.
struct Grid {
    quads: i32,
    spacing: DVec2,
    /// In samples.
    places: Vec<DVec2>,
    heights: Vec<f32>,
}

impl Grid {
    fn wide(&self) -> i32 {
        self.quads + 1 + 2 * APRON
    }

    /// The index of each point but the apron's, row by row.
    fn points(&self) -> impl Iterator<Item = i32> {
        let along = APRON..=APRON + self.quads;
        along.clone().flat_map(move |z| along.clone().map(move |x| z * self.wide() + x))
    }

    /// From a point to the one that is some indices on. Toward a hole it is taken as level.
    fn toward(&self, point: i32, offset: i32) -> Vec3 {
        let [own, other] = [point, point + offset].map(|at| at as usize);
        let run = (self.places[other] - self.places[own]) * self.spacing;
        let rise = self.heights[other] - self.heights[own];
        Vec3::new(run.x as f32, if rise.is_nan() { 0.0 } else { rise }, run.y as f32)
    }

    fn normal(&self, point: i32) -> Vec3 {
        let across = |offset: i32| self.toward(point, offset) - self.toward(point, -offset);
        across(self.wide()).cross(across(1)).normalize_or(Vec3::Y)
    }

    /// Positive in a hollow, and negative on a ridge.
    fn hollow(&self, point: i32) -> f32 {
        let rise = |offset: i32| self.toward(point, APRON * offset).normalize_or_zero().y;
        [1, -1, self.wide(), -self.wide()].map(rise).iter().sum()
    }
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

    pub(super) fn parent(self) -> Self {
        Self { level: self.level + 1, place: self.place.map(|at| at >> 1) }
    }

    /// The parents of its neighbors toward −X, +X, −Z and +Z.
    pub(super) fn parents_beside(self) -> [Self; 4] {
        [[-1, 0], [1, 0], [0, -1], [0, 1]].map(|by| Self {
            level: self.level + 1,
            place: [0, 1].map(|axis| (self.place[axis] + by[axis]) >> 1),
        })
    }

    fn grid(self, land: &Land, quads: i32) -> Grid {
        let (wide, first) = (quads + 1 + 2 * APRON, self.corners()[0]);
        let step = self.stride() * f64::from(QUADS) / f64::from(quads);
        let place = |index: i32| {
            let steps = DVec2::new((index % wide - APRON).into(), (index / wide - APRON).into());
            land.clamp(first + steps * step)
        };
        let places = Vec::from_iter((0..wide * wide).map(place));
        let heights =
            places.chunks(wide as usize).flat_map(|row| land.heights_along(row, step)).collect();
        Grid { quads, spacing: land.ground.def().spacing.into(), places, heights }
    }

    /// What lies past the land's edge is drawn onto the edge, and has no area.
    pub fn vertices(self, land: &Land) -> Vec<GroundVertex> {
        let (grid, first) = (self.grid(land, QUADS), self.corners()[0]);
        let vertex = |point: i32| {
            let (at, height) = (grid.places[point as usize] - first, grid.heights[point as usize]);
            let openness = (1.0 - 0.45 * grid.hollow(point)).clamp(0.4, 1.0);
            let parts = grid.normal(point).extend(openness).to_array();
            let normal_openness = parts.map(|part| (part * 127.0).round() as i8);
            GroundVertex { position: [at.x as f32, height, at.y as f32], normal_openness }
        };
        grid.points().map(vertex).collect()
    }

    /// The land's shape at up to four times the detail of its vertices, from corner to corner. The
    /// first three channels are the normal, and the last is over a half in a hollow.
    pub fn relief(self, land: &Land) -> Texture {
        let grid = self.grid(land, QUADS << self.level.clamp(0, 2));
        let value = |point| 0.5 + 0.5 * grid.normal(point).extend(grid.hollow(point));
        Texture::from_values([grid.quads as u32 + 1; 2], true, grid.points().map(value))
    }

    /// The most meters by which its triangles miss the vertices of its children.
    pub(super) fn error(self, land: &Land) -> f32 {
        let grid = self.grid(land, 2 * QUADS);
        let miss = |point: i32| {
            let [x, z] = [point % grid.wide(), point / grid.wide()].map(|at| (at - APRON) & 1);
            let offset = x + z * grid.wide();
            0.5 * (grid.toward(point, offset).y + grid.toward(point, -offset).y).abs()
        };
        grid.points().map(miss).fold(0.0, f32::max)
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
