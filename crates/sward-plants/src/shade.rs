//! How much of the sky a crown's own leaves hide, and where the rest is.

use glam::{UVec3, Vec3};

use crate::model::bounds_of;
use crate::random::level;
use crate::{Level, Material, Model};

const SIDE: u32 = 14;
const RAYS: usize = 20;
/// With fewer triangles, cards are a picture of a plant that has its shade painted in.
const FEWEST_TRIANGLES: usize = 100;

pub(crate) struct Shade {
    low: Vec3,
    cell: Vec3,
    /// At each corner of a grid: the mean open direction, and the openness.
    sky: Vec<glam::Vec4>,
}

fn index(cell: UVec3) -> usize {
    ((cell.z * SIDE + cell.y) * SIDE + cell.x) as usize
}

impl Shade {
    /// From the middle of each leaf, and the square meters of sky that it hides.
    pub(crate) fn of(all: &[(Vec3, f32)]) -> Self {
        let all = if all.is_empty() { &[(Vec3::ZERO, 0.0)] } else { all };
        let [low, high] = bounds_of(all.iter().map(|leaf| leaf.0));
        let size = (high - low).max(Vec3::splat(0.1 * low.distance(high) + 1e-6));
        let cell = size / (SIDE - 3) as f32;
        let (low, mut leaves) = (low - cell, vec![0.0; SIDE.pow(3) as usize]);
        for &(middle, area) in all {
            leaves[index(((middle - low) / cell).round().as_uvec3())] +=
                area / cell.element_product();
        }
        let step = cell.min_element();
        let sky = |corner: Vec3| {
            let ray = |ray: usize| {
                let up = 1.0 - 1.6 * (ray as f32 + 0.5) / RAYS as f32;
                let way = level(2.4 * ray as f32) * (1.0 - up * up).sqrt() + Vec3::Y * up;
                let cells =
                    (1..).map(|count| (corner + way * (count as f32 * step) / cell).round());
                let inside = cells
                    .take_while(|at| at.min_element() >= 0.0 && at.max_element() < SIDE as f32);
                let depth: f32 = inside.map(|at| leaves[index(at.as_uvec3())] * step).sum();
                way.extend(1.0) * (-depth).exp() / RAYS as f32
            };
            (0..RAYS).map(ray).sum()
        };
        let corner = |at| UVec3::new(at % SIDE, at / SIDE % SIDE, at / SIDE / SIDE).as_vec3();
        Self { low, cell, sky: (0..SIDE.pow(3)).map(corner).map(sky).collect() }
    }

    /// The direction out of the crown, and the openness.
    pub(crate) fn at(&self, point: Vec3) -> (Vec3, f32) {
        let place =
            ((point - self.low) / self.cell).clamp(Vec3::ZERO, Vec3::splat(SIDE as f32 - 1.001));
        let corner = |bits: u32| {
            let offset = UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
            self.sky[index(place.as_uvec3() + offset)]
                * (1.0 - (offset.as_vec3() - place.fract()).abs()).element_product()
        };
        let sky: glam::Vec4 = (0..8).map(corner).sum();
        let outward = (place / (SIDE - 1) as f32 - Vec3::new(0.5, 0.35, 0.5)).normalize_or(Vec3::Y);
        ((sky.truncate().normalize_or_zero() + outward).normalize_or(Vec3::Y), sky.w)
    }
}

/// The middle of each triangle of a cut-out leaf, and the square meters of sky that it hides.
fn leaves_of(level: &Level, materials: &[Material]) -> Vec<(Vec3, f32)> {
    let leaf = |(material, corners): (usize, [usize; 3])| {
        let Material { cutoff, translucency, .. } = materials[material];
        let [a, b, c] = corners.map(|at| level.vertices[at].at());
        // A card is mostly gaps, and is seen at a slant.
        let area = 0.15 * 0.5 * (b - a).cross(c - a).length();
        (cutoff > 0.0 && translucency > 0.0).then_some(((a + b + c) / 3.0, area))
    };
    level.triangles().filter_map(leaf).collect()
}

impl Model {
    /// Sets each vertex's [openness](crate::Vertex::openness) by the leaf cards around it, so that a
    /// crown is darker inside. A variant with few cards or none stays as it is.
    pub fn derive_openness(&mut self) {
        for levels in &mut self.variants {
            let leaves = leaves_of(&levels[0], &self.materials);
            if leaves.len() < FEWEST_TRIANGLES {
                continue;
            }
            let shade = Shade::of(&leaves);
            for vertex in levels.iter_mut().flat_map(|level| &mut level.vertices) {
                vertex.openness = (0.2 + shade.at(vertex.at()).1).min(1.0);
            }
        }
    }
}
