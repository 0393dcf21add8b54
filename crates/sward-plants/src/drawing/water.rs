//! The water's surface over one node of the ground's mesh.
//!
//! It is made of the node's own triangles, cut off at the shore, so it meets the drawn ground
//! exactly. Large triangles are split first, so that a river or an outline shows within them.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use sward::{Ground, WaterMap};

use super::node::{GroundVertex, Key};

/// A triangle at the shore is split until its sides are this many meters, but at most twice.
const FINE_METERS: f64 = 2.0;
/// How often an edge is halved to find the shore on it.
const SHORE_STEPS: usize = 8;
/// A coarse node may pass above a river's bed, or a shore. The water is then laid on top of it,
/// higher by this share of a quad's side.
const LIFT: f32 = 0.004;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct WaterVertex {
    /// X and Z are in samples from the node's corner.
    pub position: [f32; 3],
    /// In meters.
    pub depth: f32,
}

/// Triangles that are counterclockwise from above.
#[derive(Default)]
pub struct WaterMesh {
    pub vertices: Vec<WaterVertex>,
    pub indices: Vec<u32>,
}

/// A point of the drawn ground, and the water over it.
#[derive(Clone, Copy)]
struct Sounding {
    at: Vec3,
    /// Its level and its depth, or `None` if the point is dry.
    water: Option<[f32; 2]>,
}

struct Mesher<'a> {
    ground: &'a Ground,
    water: &'a WaterMap,
    /// The world X and Z of the node's corner.
    corner: DVec2,
    /// The longer side of a quad in meters, if the node leaves out some of the ground's samples.
    coarse_quad: Option<f32>,
    mesh: WaterMesh,
    /// The index of each vertex, by the bits of its position.
    known: HashMap<[u32; 3], u32>,
}

impl Mesher<'_> {
    fn in_world(&self, at: Vec2) -> [f64; 2] {
        (self.corner + at.as_dvec2() * DVec2::from(self.ground.def().spacing)).into()
    }

    /// Bounds on the levels over some points and all between them.
    fn levels_over(&self, points: impl Iterator<Item = Vec2>) -> Option<[f64; 2]> {
        let ends = [Vec2::INFINITY, Vec2::NEG_INFINITY];
        let corners = points.fold(ends, |[low, high], at| [low.min(at), high.max(at)]);
        let [[x0, z0], [x1, z1]] = corners.map(|corner| self.in_world(corner));
        self.water.level_range_in([x0, z0, x1, z1])
    }

    /// Whether some points of the drawn ground, and all between them, are certainly dry.
    fn is_dry(&self, points: impl Iterator<Item = Vec3> + Clone) -> bool {
        // Between the vertices of a coarse node, the true ground may be lower than any of them.
        let lowest = points.clone().map(|at| at.y).fold(f32::INFINITY, f32::min);
        let lowest = lowest - 0.25 * self.coarse_quad.unwrap_or(0.0);
        self.levels_over(points.map(Vec3::xz)).is_none_or(|[_, top]| top <= lowest.into())
    }

    fn sounding(&self, at: Vec3) -> Sounding {
        let point = self.in_world(at.xz());
        let water = self.water.level_at(point).map(|level| {
            let true_ground = self.coarse_quad.and_then(|_| self.ground.sample(point));
            [level as f32, level as f32 - true_ground.map_or(at.y, |ground| ground.height)]
        });
        Sounding { at, water: water.filter(|[_, depth]| *depth > 0.0) }
    }

    fn lift(&self) -> f32 {
        LIFT * self.coarse_quad.unwrap_or(0.0)
    }

    fn surface_over(&self, at: Vec3, [level, depth]: [f32; 2]) -> WaterVertex {
        let y = self.coarse_quad.map_or(level, |_| level.max(at.y + self.lift()));
        WaterVertex { position: [at.x, y, at.z], depth }
    }

    /// The first dry point on the way from a wet point to a dry one, with the water just before it.
    fn shore(&self, (mut wet, mut water): (Vec3, [f32; 2]), mut dry: Vec3) -> (Vec3, [f32; 2]) {
        for _ in 0..SHORE_STEPS {
            let middle = wet.midpoint(dry);
            match self.sounding(middle).water {
                Some(there) => (wet, water) = (middle, there),
                None => dry = middle,
            }
        }
        (dry, water)
    }

    fn add_polygon(&mut self, corners: &[WaterVertex]) {
        let WaterMesh { vertices, indices } = &mut self.mesh;
        for second in 1..corners.len().saturating_sub(1) {
            indices.extend([0, second, second + 1].map(|at| {
                *self.known.entry(corners[at].position.map(f32::to_bits)).or_insert_with(|| {
                    vertices.push(corners[at]);
                    vertices.len() as u32 - 1
                })
            }));
        }
    }

    /// Adds the wet part of a triangle.
    fn add_clipped(&mut self, [a, b, c]: [Sounding; 3]) {
        let (mut outline, mut shore) = (Vec::new(), Vec::new());
        for (from, to) in [(a, b), (b, c), (c, a)] {
            outline.extend(from.water.map(|water| self.surface_over(from.at, water)));
            let (at, water) = match (from.water, to.water) {
                (Some(water), None) => self.shore((from.at, water), to.at),
                (None, Some(water)) => self.shore((to.at, water), from.at),
                _ => continue,
            };
            let top = self.surface_over(at, water);
            outline.push(top);
            shore.push([top, WaterVertex { position: at.into(), ..top }]);
        }
        self.add_polygon(&outline);
        // Where an outline ends above the ground, a wall keeps the water from hanging in the air.
        let is_open = |[top, foot]: &[WaterVertex; 2]| {
            top.position[1] - foot.position[1] > 0.01 + 2.0 * self.lift()
        };
        if let [[first, first_foot], [second, second_foot]] = shore[..]
            && shore.iter().any(is_open)
        {
            self.add_polygon(&[first, second, second_foot, first_foot]);
        }
    }

    fn add(&mut self, corners @ [a, b, c]: [Sounding; 3], splits: u32) {
        let levels = corners.map(|corner| corner.water.map(|[level, _]| level));
        let is_open_water = levels[0].is_some() && levels == [levels[0]; 3];
        if splits == 0 || is_open_water {
            return self.add_clipped(corners);
        } else if levels == [None; 3] && self.is_dry(corners.iter().map(|corner| corner.at)) {
            return;
        }
        let [ab, bc, ca] =
            [(a, b), (b, c), (c, a)].map(|(from, to)| self.sounding(from.at.midpoint(to.at)));
        for quarter in [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]] {
            self.add(quarter, splits - 1);
        }
    }
}

impl Key {
    /// The water over its [`vertices`](Self::vertices) and [`indices`](Self::indices), if there is any.
    pub fn water(
        self,
        ground: &Ground,
        water: &WaterMap,
        vertices: &[GroundVertex],
        indices: &[u16],
    ) -> Option<WaterMesh> {
        if water.is_empty() || indices.is_empty() {
            return None;
        }
        let spacing = DVec2::from(ground.def().spacing);
        let (corner, quad) = (
            DVec2::from(ground.def().origin) + self.corners()[0] * spacing,
            self.stride() * spacing.max_element(),
        );
        let (coarse_quad, (mesh, known)) =
            ((self.level > 0).then_some(quad as f32), Default::default());
        let mut mesher = Mesher { ground, water, corner, coarse_quad, mesh, known };
        let points = vertices.iter().map(|vertex| Vec3::from(vertex.position));
        if mesher.is_dry(points.clone()) {
            return None;
        }
        let soundings = Vec::from_iter(points.map(|at| mesher.sounding(at)));
        let splits = (quad / FINE_METERS).log2().ceil().clamp(0.0, 2.0) as u32;
        for triangle in indices.as_chunks::<3>().0 {
            let corners @ [a, b, c] = triangle.map(|index| soundings[usize::from(index)]);
            // Those beyond the ground's edge have no area.
            if (b.at - a.at).xz().perp_dot((c.at - a.at).xz()) != 0.0 {
                mesher.add(corners, splits);
            }
        }
        Some(mesher.mesh).filter(|mesh| !mesh.indices.is_empty())
    }
}
