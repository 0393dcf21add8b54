//! A mesh's triangles and wind data, for each variant and level of detail.

use glam::Vec3;
use sward::WindWeights;

use crate::{Invalid, Material};

/// All that a renderer needs of a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// Up to 256.
    pub materials: Vec<Material>,
    /// Up to 16 shapes, of which each instance shows one. Each has the same one to six levels of
    /// detail, the finest first.
    pub variants: Vec<Vec<Level>>,
}

/// One level of detail.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// All its parts' vertices.
    pub vertices: Vec<Vertex>,
    /// Its triangles, by material.
    pub parts: Vec<Part>,
    /// It serves while the radius of the model's [sphere](Model::sphere) looks at least this many
    /// pixels long. Below the last level's, an [`Impostor`](crate::Impostor) will do.
    pub least_pixels: f32,
}

/// The triangles with one material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Its place among the model's materials.
    pub material: usize,
    /// Three for each triangle, counterclockwise from the front.
    pub indices: Vec<u32>,
}

/// In meters from the pivot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Where it is at rest.
    pub position: [f32; 3],
    /// Of length 1. That of a generated leaf is bent outward from the crown.
    pub normal: [f32; 3],
    /// As in glTF: from the texture's top left. Beyond 0 to 1, its [`Wrap`](crate::Wrap) counts.
    pub uv: [f32; 2],
    /// For a [`Map`](crate::Map) that is laid out in another way than the color.
    pub second_uv: [f32; 2],
    /// A linear factor on the material's color, from 0 to 1.
    pub color: [f32; 3],
    /// The share of the sky's light that gets to it.
    pub openness: f32,
    /// For the shader library.
    pub wind: WindWeights,
}

impl Vertex {
    /// White, in the open, and with no wind data.
    pub fn new(position: [f32; 3], normal: [f32; 3]) -> Self {
        let (wind, uv, second_uv) = Default::default();
        Self { position, normal, uv, second_uv, color: [1.0; 3], openness: 1.0, wind }
    }

    pub(crate) fn at(&self) -> Vec3 {
        self.position.into()
    }
}

impl Part {
    /// A material and its triangles.
    pub fn new(material: usize, indices: Vec<u32>) -> Self {
        Self { material, indices }
    }
}

impl Level {
    /// For any distance.
    pub fn new(vertices: Vec<Vertex>, parts: Vec<Part>) -> Self {
        Self { vertices, parts, least_pixels: 0.0 }
    }

    /// How many it has.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.indices.len() / 3).sum()
    }

    /// The radius in pixels down to which a level is drawn, if it is number `index` of `count`.
    #[doc(hidden)]
    pub fn usual_least_pixels(index: usize, count: usize) -> f32 {
        28.0 * (120.0f32 / 28.0).powf((count - 1 - index) as f32 / (count - 1).max(2) as f32)
    }

    /// Each with its material.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = (usize, [usize; 3])> {
        self.parts.iter().flat_map(|part| {
            let corners = part.indices.as_chunks().0.iter();
            corners.map(|corners: &[u32; 3]| (part.material, corners.map(|index| index as usize)))
        })
    }
}

pub(crate) fn bounds_of(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)])
}

impl Model {
    /// The most variants that one may have.
    pub const MOST_VARIANTS: usize = 16;
    /// The most levels of detail that a variant may have.
    pub const MOST_LEVELS: usize = 6;

    /// With one variant, of one level.
    pub fn new(materials: Vec<Material>, level: Level) -> Self {
        Self { materials, variants: vec![vec![level]] }
    }

    /// A plain box between two corners, for a mesh that has only a size.
    pub fn from_box([low, high]: [[f32; 3]; 2], color: [f32; 3]) -> Self {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for (axis, side) in (0..6).map(|face| (face / 2, face % 2)) {
            let (first, mut normal) = (vertices.len() as u32, [0.0; 3]);
            normal[axis] = 2.0 * side as f32 - 1.0;
            for [u, v] in [[0, 0], [side, 1 - side], [1, 1], [1 - side, side]] {
                let mut ends = [side, u, v];
                ends.rotate_right(axis);
                let position = [0, 1, 2].map(|at| [low, high][ends[at]][at]);
                vertices.push(Vertex::new(position, normal));
            }
            indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
        let level = Level::new(vertices, vec![Part::new(0, indices)]);
        Self::new(vec![Material { color, ..Material::default() }], level)
    }

    /// The other methods need a model that passes.
    pub fn validate(&self) -> Result<(), Invalid> {
        let levels = self.variants.first().map_or(0, Vec::len);
        let is_whole = |level: &Level| {
            let is_part = |part: &Part| {
                part.material < self.materials.len()
                    && part.indices.len().is_multiple_of(3)
                    && part.indices.iter().all(|&index| (index as usize) < level.vertices.len())
            };
            level.triangle_count() > 0 && level.parts.iter().all(is_part)
        };
        let is_finite = |vertex: &Vertex| {
            vertex.at().abs().cmple(glam::Vec3::splat(1e9)).all()
                && vertex.uv.iter().chain(&vertex.second_uv).all(|part| part.is_finite())
        };
        let is_graded = |levels: &Vec<Level>| {
            levels.is_sorted_by(|a, b| a.least_pixels > b.least_pixels)
                && levels.iter().all(|level| (0.0..f32::MAX).contains(&level.least_pixels))
        };
        let are_alike = self.variants.iter().all(|other| other.len() == levels);
        let fault = if self.materials.len() > 256 {
            "it has over 256 materials"
        } else if !self.materials.iter().all(Material::is_valid) {
            "a material has a number that is not finite"
        } else if !(1..=Self::MOST_VARIANTS).contains(&self.variants.len()) {
            "it needs from 1 to 16 variants"
        } else if !(1..=Self::MOST_LEVELS).contains(&levels) || !are_alike {
            "each variant needs the same number of levels, from 1 to 6"
        } else if !self.variants.iter().all(is_graded) {
            "each level needs a lower `least_pixels` than the last, and 0 or more"
        } else if !self.variants.iter().flatten().all(is_whole) {
            "a level has no triangle, or names a vertex or a material that it lacks"
        } else if !self.vertices().all(is_finite) {
            "a position is past 10⁹, or it or a texture coordinate is not finite"
        } else {
            return Ok(());
        };
        Err(Invalid(fault.to_owned()))
    }

    pub(crate) fn vertices(&self) -> impl Iterator<Item = &Vertex> {
        self.variants.iter().flatten().flat_map(|level| &level.vertices)
    }

    /// The lowest and the highest corner of the box around every vertex.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        bounds_of(self.vertices().map(Vertex::at)).map(Vec3::into)
    }

    /// The center and the radius of a sphere around every vertex.
    #[doc(hidden)]
    pub fn sphere(&self) -> ([f32; 3], f32) {
        let [low, high] = self.bounds().map(Vec3::from);
        let center = low.midpoint(high);
        let distances = self.vertices().map(|vertex| vertex.at().distance(center));
        (center.into(), distances.fold(1e-6, f32::max))
    }

    /// For each material, whether its normals are those of its faces, so that a triangle that is
    /// seen from behind needs its normal turned around. The normals of leaves are often bent out of
    /// the crown or toward the sky instead, and those hold for both sides.
    #[doc(hidden)]
    pub fn has_face_normals(&self) -> Vec<bool> {
        let mut sums = vec![(0.0, 0.0); self.materials.len()];
        for level in self.variants.iter().map(|levels| &levels[0]) {
            for (material, corners) in level.triangles() {
                let [a, b, c] = corners.map(|at| &level.vertices[at]);
                let face = (b.at() - a.at()).cross(c.at() - a.at());
                sums[material].0 += face.dot(a.normal.into()).abs();
                sums[material].1 += face.length();
            }
        }
        let both = self.materials.iter().zip(sums);
        both.map(|(own, (aligned, area))| own.translucency == 0.0 || aligned > 0.9 * area).collect()
    }

    /// Its mean linear color, as seen from afar.
    #[doc(hidden)]
    pub fn mean_color(&self) -> [f32; 3] {
        let (level, mut sum) = (&self.variants[0][0], (Vec3::ZERO, 1e-20));
        for (material, corners) in level.triangles() {
            let ([a, b, c], material) =
                (corners.map(|at| &level.vertices[at]), &self.materials[material]);
            let area = (b.at() - a.at()).cross(c.at() - a.at()).length();
            for (vertex, other) in [(a, b), (b, c), (c, a)] {
                let uv = [0, 1].map(|axis| 0.6 * vertex.uv[axis] + 0.4 * other.uv[axis]);
                let (color, is_there) = material.at(material.texture.as_deref(), uv);
                let weight = if is_there { area * vertex.openness } else { 0.0 };
                sum = (sum.0 + color * Vec3::from(vertex.color) * weight, sum.1 + weight);
            }
        }
        (sum.0 / sum.1).into()
    }
}
