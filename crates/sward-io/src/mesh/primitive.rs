//! One glTF primitive's vertices and triangles.

use glam::{DMat3, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::accessor;
use super::document::Document;
use super::scene::Affine;

fn positions(document: &Document, primitive: &Primitive) -> Result<Option<Vec<[f64; 3]>>, String> {
    let index = primitive.attributes.get(&Checked::Valid(Semantic::Positions));
    index.map(|&index| accessor::read(document, index)).transpose()
}

fn indices(document: &Document, primitive: &Primitive, count: usize) -> Result<Vec<usize>, String> {
    let Some(accessor) = primitive.indices else { return Ok((0..count).collect()) };
    let check = |[index]: [f64; 1]| match (0.0..count as f64).contains(&index) {
        true => Ok(index as usize),
        false => Err(format!("accessor {accessor} names vertex {index}, of {count}")),
    };
    accessor::read(document, accessor)?.into_iter().map(check).collect()
}

/// Points and lines have none.
fn corners(
    document: &Document,
    primitive: &Primitive,
    count: usize,
) -> Result<Vec<[usize; 3]>, String> {
    let indices = indices(document, primitive, count)?;
    let runs = indices.windows(3);
    Ok(match primitive.mode {
        Checked::Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
        Checked::Valid(Mode::TriangleStrip) => {
            runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect()
        }
        Checked::Valid(Mode::TriangleFan) => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => Vec::new(),
    })
}

/// The positions that a primitive draws. Others may share its accessor.
pub(super) fn drawn_positions(
    document: &Document,
    primitive: &Primitive,
) -> Result<Vec<[f64; 3]>, String> {
    let Some(all) = positions(document, primitive)? else { return Ok(Vec::new()) };
    Ok(indices(document, primitive, all.len())?.into_iter().map(|at| all[at]).collect())
}

pub(super) fn triangles(
    document: &Document,
    primitive: &Primitive,
) -> Result<Vec<[[f64; 3]; 3]>, String> {
    let Some(all) = positions(document, primitive)? else { return Ok(Vec::new()) };
    Ok(corners(document, primitive, all.len())?
        .into_iter()
        .map(|corners| corners.map(|at| all[at]))
        .collect())
}

/// One primitive's vertex data.
pub(super) struct Attributes<'a> {
    document: &'a Document,
    pub(super) primitive: &'a Primitive,
    count: Option<usize>,
}

type Values<const N: usize> = Vec<[f32; N]>;

impl<'a> Attributes<'a> {
    /// With its positions, if it has any.
    pub(super) fn of(
        document: &'a Document,
        primitive: &'a Primitive,
    ) -> Result<Option<(Self, Values<3>)>, String> {
        let positions = Self { document, primitive, count: None }.get("POSITION")?;
        Ok(positions.map(|positions| {
            (Self { document, primitive, count: Some(positions.len()) }, positions)
        }))
    }

    pub(super) fn accessor(&self, name: &str) -> Option<Index<Accessor>> {
        let is_it = |key: &Checked<_>| matches!(key, Checked::Valid(key) if Semantic::to_string(key) == name);
        self.primitive.attributes.iter().find(|(key, _)| is_it(key)).map(|(_, &index)| index)
    }

    pub(super) fn get<const N: usize>(&self, name: &str) -> Result<Option<Values<N>>, String> {
        let Some(index) = self.accessor(name) else { return Ok(None) };
        let values = accessor::read::<N>(self.document, index)?;
        let values: Vec<_> = values.iter().map(|value| value.map(|part| part as f32)).collect();
        if self.count.is_some_and(|count| count != values.len()) {
            return Err(format!(
                "accessor {index} is a {name} with another length than its POSITION"
            ));
        } else if !values.as_flattened().iter().all(|part| part.is_finite()) {
            return Err(format!("accessor {index} is a {name} that is not finite"));
        }
        Ok(Some(values))
    }

    /// From 0 to 1, which exporters overstep.
    pub(super) fn colors(&self) -> Result<Option<Values<4>>, String> {
        let opaque = |colors: Values<3>| {
            colors.into_iter().map(|[red, green, blue]| [red, green, blue, 1.0]).collect()
        };
        let mut colors: Option<Values<4>> = self
            .get("COLOR_0")
            .or_else(|error| self.get("COLOR_0").map(|colors| colors.map(opaque)).or(Err(error)))?;
        colors.iter_mut().flatten().flatten().for_each(|share| *share = share.clamp(0.0, 1.0));
        Ok(colors)
    }

    pub(super) fn triangles(&self) -> Result<Vec<[usize; 3]>, String> {
        corners(self.document, self.primitive, self.count.unwrap_or(0))
    }
}

/// What a transform does to directions, and to the order of a triangle's corners.
pub(super) struct Turning {
    linear: DMat3,
    for_normals: DMat3,
    pub(super) is_mirrored: bool,
}

fn turned(matrix: DMat3, way: &[f32]) -> Vec3 {
    (matrix * Vec3::from_slice(way).as_dvec3()).normalize_or_zero().as_vec3()
}

impl Turning {
    pub(super) fn of(transform: &Affine) -> Self {
        let linear = transform.linear();
        Self {
            linear,
            for_normals: linear.inverse().transpose(),
            is_mirrored: linear.determinant() < 0.0,
        }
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
