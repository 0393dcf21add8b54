//! One glTF primitive's vertices and triangles, in the pose that a node gives them.

use glam::{DMat3, DVec3, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Mesh};
use serde_json::Value;

use super::affine::Affine;
use super::document::Document;
use super::pose::Pose;
use super::{accessor, syntax};

/// The most vertices of a primitive, counting each once for every morph target or set of joints.
const MOST_DEFORMED: usize = 200_000_000;

/// One primitive's vertex data.
pub(super) struct Attributes<'a> {
    document: &'a Document,
    pub(super) primitive: &'a Primitive,
    /// The weight and the accessors of each morph target that counts.
    targets: Vec<(f64, &'a Value)>,
    /// What the joints do to each vertex. Empty without a skin.
    skinning: Vec<Affine>,
    pub(super) positions: Vec<[f64; 3]>,
}

type Vectors<const N: usize> = Vec<[f32; N]>;

/// The positions that a primitive draws. Others may share its accessor.
pub(super) fn drawn_positions(all: &Attributes<'_>) -> Result<Vec<[f64; 3]>, String> {
    Ok(all.indices()?.into_iter().map(|at| all.positions[at]).collect())
}

pub(super) fn triangles(all: &Attributes<'_>) -> Result<Vec<[[f64; 3]; 3]>, String> {
    Ok(all.triangles()?.into_iter().map(|corners| corners.map(|at| all.positions[at])).collect())
}

/// Visits each primitive of a mesh that has positions.
pub(super) fn each_of(
    document: &Document,
    mesh: Index<Mesh>,
    pose: &Pose,
    mut visit: impl FnMut(&Attributes<'_>) -> Result<(), String>,
) -> Result<(), String> {
    for (at, primitive) in document.get(mesh, "mesh")?.primitives.iter().enumerate() {
        let Some(positions) = accessor_of(primitive, "POSITION") else { continue };
        let targets = &document.json["meshes"][mesh.value()]["primitives"][at]["targets"];
        let targets =
            pose.weights.iter().filter_map(|&(at, weight)| Some((weight, targets.get(at)?)));
        let mut all = Attributes {
            document,
            primitive,
            targets: targets.collect(),
            skinning: Vec::new(),
            positions: accessor::read(document, positions)?,
        };
        all.deform(pose)?;
        visit(&all)?;
    }
    Ok(())
}

pub(super) fn accessor_of(primitive: &Primitive, name: &str) -> Option<Index<Accessor>> {
    let is_it =
        |key: &Checked<_>| matches!(key, Checked::Valid(key) if Semantic::to_string(key) == name);
    primitive.attributes.iter().find(|(key, _)| is_it(key)).map(|(_, &index)| index)
}

fn narrowed<const N: usize>(values: Vec<[f64; N]>, name: &str) -> Result<Vectors<N>, String> {
    let values = Vec::from_iter(values.iter().map(|value| value.map(|part| part as f32)));
    match values.as_flattened().iter().all(|part| part.is_finite()) {
        true => Ok(values),
        false => Err(format!("a primitive has a {name} that is not finite")),
    }
}

impl Attributes<'_> {
    /// Morph targets come first, and then the skin.
    fn deform(&mut self, pose: &Pose) -> Result<(), String> {
        let has_set = |set: &usize| !pose.joints.is_empty() && self.has(&format!("JOINTS_{set}"));
        let sets = (0..).take_while(has_set).count();
        if self.positions.len().saturating_mul(sets + self.targets.len()) > MOST_DEFORMED {
            return Err(format!(
                "a primitive's morph targets and joints pass the limit of {MOST_DEFORMED} vertices"
            ));
        }
        let mut positions = std::mem::take(&mut self.positions);
        self.morph("POSITION", &mut positions, |index| accessor::read(self.document, index))?;
        self.positions = positions;
        if sets > 0 {
            self.skinning = self.blend_joints(&pose.joints, sets)?;
            for (position, matrix) in self.positions.iter_mut().zip(&self.skinning) {
                *position = matrix.point(*position);
            }
        }
        Ok(())
    }

    /// Adds each morph target's share to an attribute's values.
    fn morph<const N: usize>(
        &self,
        name: &str,
        values: &mut [[f64; N]],
        read: impl Fn(Index<Accessor>) -> Result<Vec<[f64; N]>, String>,
    ) -> Result<(), String> {
        for &(weight, target) in &self.targets {
            let Some(index) = syntax::index(&target[name]) else { continue };
            let shifts = read(index)?;
            if shifts.len() != values.len() {
                return Err(format!("accessor {index} is a morph target of another length"));
            }
            let parts = values.as_flattened_mut().iter_mut().zip(shifts.as_flattened());
            parts.for_each(|(part, shift)| *part += weight * shift);
        }
        Ok(())
    }

    fn blend_joints(&self, joints: &[Affine], sets: usize) -> Result<Vec<Affine>, String> {
        let mut sums = vec![([[0.0; 4]; 3], 0.0); self.positions.len()];
        for set in 0..sets {
            let [places, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| self.exact::<4>(&format!("{name}_{set}")));
            let (Some(places), Some(weights)) = (places?, weights?) else {
                return Err(format!("a primitive has JOINTS_{set}, but no WEIGHTS_{set}"));
            };
            for ((rows, total), (places, weights)) in
                sums.iter_mut().zip(places.iter().zip(weights))
            {
                for (&place, weight) in
                    places.iter().zip(weights).filter(|(_, share)| *share != 0.0)
                {
                    let Affine(joint) = joints.get(place as usize).ok_or_else(|| {
                        format!("a vertex names joint {place}, of {}", joints.len())
                    })?;
                    let parts = rows.as_flattened_mut().iter_mut().zip(joint.as_flattened());
                    parts.for_each(|(sum, part)| *sum += weight * part);
                    *total += weight;
                }
            }
        }
        // Weights should add up to 1, but are rounded. A vertex with none stays with the root joint.
        let mean = |(rows, total): ([[f64; 4]; 3], f64)| match total == 0.0 {
            true => Affine::IDENTITY,
            false => Affine(rows.map(|row| row.map(|sum| sum / total))),
        };
        Ok(sums.into_iter().map(mean).collect())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        accessor_of(self.primitive, name).is_some()
    }

    /// How many components an attribute has, or 0 if there is none.
    pub(super) fn width(&self, name: &str) -> usize {
        accessor_of(self.primitive, name).map_or(0, |index| accessor::width(self.document, index))
    }

    fn check_length(
        &self,
        name: &str,
        index: Index<Accessor>,
        length: usize,
    ) -> Result<(), String> {
        match length == self.positions.len() {
            true => Ok(()),
            false => {
                Err(format!("accessor {index} is a {name} with another length than its POSITION"))
            }
        }
    }

    fn exact<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f64; N]>>, String> {
        let Some(index) = accessor_of(self.primitive, name) else { return Ok(None) };
        let mut values = accessor::read(self.document, index)?;
        self.check_length(name, index, values.len())?;
        self.morph(name, &mut values, |index| accessor::read(self.document, index))?;
        Ok(Some(values))
    }

    pub(super) fn get<const N: usize>(&self, name: &str) -> Result<Option<Vectors<N>>, String> {
        self.exact(name)?.map(|values| narrowed(values, name)).transpose()
    }

    /// An attribute of four components, or of three and then a 1.
    pub(super) fn padded(&self, name: &str) -> Result<Option<Vectors<4>>, String> {
        let Some(index) = accessor_of(self.primitive, name) else { return Ok(None) };
        let mut values = accessor::read_padded(self.document, index, 1.0)?;
        self.check_length(name, index, values.len())?;
        self.morph(name, &mut values, |index| accessor::read_padded(self.document, index, 0.0))?;
        narrowed(values, name).map(Some)
    }

    pub(super) fn normals(&self) -> Result<Option<Vectors<3>>, String> {
        let mut normals = self.get("NORMAL")?;
        for (normal, matrix) in normals.iter_mut().flatten().zip(&self.skinning) {
            *normal = Turning::of(matrix).normal(normal).into();
        }
        Ok(normals)
    }

    /// An attribute that is a direction along the surface or in the mesh, and one more number.
    pub(super) fn directions(&self, name: &str) -> Result<Option<Vectors<4>>, String> {
        let mut all = self.padded(name)?;
        for (way, matrix) in all.iter_mut().flatten().zip(&self.skinning) {
            *way = turned(matrix.linear(), way).extend(way[3]).into();
        }
        Ok(all)
    }

    /// From 0 to 1, which exporters overstep.
    pub(super) fn colors(&self, set: u32) -> Result<Option<Vectors<4>>, String> {
        let mut colors = self.padded(&format!("COLOR_{set}"))?;
        colors.iter_mut().flatten().flatten().for_each(|share| *share = share.clamp(0.0, 1.0));
        Ok(colors)
    }

    fn indices(&self) -> Result<Vec<usize>, String> {
        let count = self.positions.len();
        let Some(accessor) = self.primitive.indices else { return Ok((0..count).collect()) };
        let check = |[index]: [f64; 1]| match (0.0..count as f64).contains(&index) {
            true => Ok(index as usize),
            false => Err(format!("accessor {accessor} names vertex {index}, of {count}")),
        };
        accessor::read(self.document, accessor)?.into_iter().map(check).collect()
    }

    /// Points and lines have none.
    pub(super) fn triangles(&self) -> Result<Vec<[usize; 3]>, String> {
        let indices = self.indices()?;
        let runs = indices.windows(3);
        Ok(match self.primitive.mode {
            Checked::Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
            Checked::Valid(Mode::TriangleStrip) => runs
                .enumerate()
                .map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]])
                .collect(),
            Checked::Valid(Mode::TriangleFan) => {
                runs.map(|run| [run[1], run[2], indices[0]]).collect()
            }
            _ => Vec::new(),
        })
    }
}

/// What a transform does to directions, and to the order of a triangle's corners.
pub(super) struct Turning {
    linear: DMat3,
    for_normals: DMat3,
    pub(super) is_mirrored: bool,
}

fn turned(matrix: DMat3, way: &[f32]) -> Vec3 {
    (matrix * DVec3::from(Vec3::from_slice(way))).normalize_or_zero().as_vec3()
}

impl Turning {
    pub(super) fn of(transform: &Affine) -> Self {
        let linear = transform.linear();
        let for_normals = linear.inverse().transpose();
        Self { linear, for_normals, is_mirrored: linear.determinant() < 0.0 }
    }

    pub(super) fn way(&self, way: &[f32]) -> Vec3 {
        turned(self.linear, way)
    }

    pub(super) fn normal(&self, normal: &[f32]) -> Vec3 {
        turned(self.for_normals, normal)
    }

    pub(super) fn wound(&self, [a, b, c]: [usize; 3]) -> [usize; 3] {
        if self.is_mirrored { [a, c, b] } else { [a, b, c] }
    }
}
