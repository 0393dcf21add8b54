//! A glTF file's scene as one model, with wind data.

use std::path::Path;

use glam::{DMat3, DVec3, Vec3};
use gltf::json::mesh::{Mode, Primitive};
use gltf::json::validation::Checked;
use sward::{WindProfile, WindWeights};
use sward_plants::{Level, Model, PaintedWind, Part, Vertex};

use super::document::Document;
use super::materials::{Mapping, Materials};
use super::{accessor, scene};
use crate::{Channel, Error};

/// The attributes that hold wind data, as `WindWeights` has it.
pub(super) const WIND: [&str; 3] = ["_SWARD_BRANCH1", "_SWARD_BRANCH2", "_SWARD_PHASES_RIPPLE"];
pub(super) const OPENNESS: &str = "_SWARD_OPENNESS";
const MOST_VERTICES: usize = 20_000_000;

/// The channels of a mesh's vertex colors that hold wind data. With any, its colors do not tint it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WindColors {
    /// The weight of branch 1.
    pub branch1: Option<Channel>,
    /// The weight of branch 2.
    pub branch2: Option<Channel>,
    /// The phase of both.
    pub phase: Option<Channel>,
    /// The ripple's weight.
    pub ripple: Option<Channel>,
}

/// Reads the scene of a `.gltf` or `.glb` file, with its materials and textures, as one level of detail.
///
/// Its wind data comes from Sward's own attributes, if it has them, or else from `colors`. The rest
/// is derived from its shape, for the profile's stretch limits.
pub fn read_model(
    path: impl AsRef<Path>,
    profile: &WindProfile,
    colors: WindColors,
) -> Result<Model, Error> {
    let path = path.as_ref();
    read(&Document::read(path)?, profile, colors).map_err(|cause| Error::in_file(path, cause))
}

/// One primitive's vertex data.
struct Attributes<'a> {
    document: &'a Document,
    primitive: &'a Primitive,
    count: Option<usize>,
}

impl Attributes<'_> {
    fn get<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f32; N]>>, String> {
        let is_it = |key: &Checked<_>| matches!(key, Checked::Valid(key) if gltf::json::mesh::Semantic::to_string(key) == name);
        let Some((_, &index)) = self.primitive.attributes.iter().find(|(key, _)| is_it(key)) else {
            return Ok(None);
        };
        let values: Vec<_> = accessor::read::<N>(self.document, index)?
            .iter()
            .map(|value| value.map(|part| part as f32))
            .collect();
        if self.count.is_some_and(|count| count != values.len()) {
            return Err(format!(
                "accessor {index} is a {name} with another length than its POSITION"
            ));
        } else if !values.as_flattened().iter().all(|part| part.is_finite()) {
            return Err(format!("accessor {index} is a {name} that is not finite"));
        }
        Ok(Some(values))
    }

    fn colors(&self) -> Result<Option<Vec<[f32; 4]>>, String> {
        let opaque = |colors: Vec<[f32; 3]>| {
            colors.into_iter().map(|[red, green, blue]| [red, green, blue, 1.0]).collect()
        };
        self.get("COLOR_0")
            .or_else(|error| self.get("COLOR_0").map(|colors| colors.map(opaque)).or(Err(error)))
    }

    fn wind(&self) -> Result<Option<Vec<WindWeights>>, String> {
        match (self.get::<4>(WIND[0])?, self.get::<4>(WIND[1])?, self.get::<3>(WIND[2])?) {
            (None, None, None) => Ok(None),
            (Some(first), Some(second), Some(rest)) => {
                let weights = |((branch1, branch2), [branch1_phase, branch2_phase, ripple]): (
                    _,
                    [f32; 3],
                )| {
                    WindWeights { branch1, branch2, branch1_phase, branch2_phase, ripple }
                };
                Ok(Some(first.into_iter().zip(second).zip(rest).map(weights).collect()))
            }
            _ => Err(format!(
                "a primitive has some of {}, but needs all three or none",
                WIND.join(", ")
            )),
        }
    }

    /// Points and lines have none.
    fn triangles(&self, count: usize) -> Result<Vec<[usize; 3]>, String> {
        let indices: Vec<usize> = match self.primitive.indices {
            Some(index) => accessor::read::<1>(self.document, index)?
                .iter()
                .map(|[index]| *index as usize)
                .collect(),
            None => (0..count).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index >= count) {
            return Err(format!("a primitive names vertex {index}, of {count}"));
        }
        let runs = indices.windows(3).enumerate();
        Ok(match self.primitive.mode {
            Checked::Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
            Checked::Valid(Mode::TriangleStrip) => {
                runs.map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect()
            }
            Checked::Valid(Mode::TriangleFan) => {
                indices.windows(3).map(|run| [run[1], run[2], indices[0]]).collect()
            }
            _ => Vec::new(),
        })
    }
}

/// What has been read so far. The last two go by vertex.
#[derive(Default)]
struct Gathered {
    vertices: Vec<Vertex>,
    parts: Vec<Part>,
    colors: Vec<Option<[f32; 4]>>,
    authored: Vec<Option<WindWeights>>,
}

impl Gathered {
    fn add(
        &mut self,
        mut all: Attributes<'_>,
        transform: &scene::Transform,
        materials: &mut Materials<'_>,
    ) -> Result<(), String> {
        let Some(positions) = all.get::<3>("POSITION")? else { return Ok(()) };
        all.count = Some(positions.len());
        let (triangles, (material, Mapping { set, rows })) =
            (all.triangles(positions.len())?, materials.place(all.primitive.material)?);
        let (normals, uvs) = (all.get::<3>("NORMAL")?, all.get::<2>(&format!("TEXCOORD_{set}"))?);
        let (colors, wind, openness) = (all.colors()?, all.wind()?, all.get::<1>(OPENNESS)?);
        if self.vertices.len() + positions.len().max(triangles.len()) > MOST_VERTICES {
            return Err(format!("a model may have at most {MOST_VERTICES} vertices"));
        }
        let linear =
            DMat3::from_cols_array_2d(&transform.map(|[x, y, z, _]| [x, y, z])).transpose();
        let turned = |matrix: DMat3, way: &[f32]| {
            (matrix * Vec3::from_slice(way).as_dvec3()).normalize_or_zero().as_vec3()
        };
        let (for_normals, is_mirrored) = (linear.inverse().transpose(), linear.determinant() < 0.0);
        let place = |at: usize| {
            DVec3::from(scene::apply(
                transform,
                Vec3::from(positions[at]).as_dvec3().extend(1.0).into(),
            ))
            .as_vec3()
        };

        let (mut places, mut indices) = (vec![None; positions.len()], Vec::new());
        for [a, b, c] in triangles {
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            let [first, second, third] = corners.map(place);
            for at in corners {
                // With no normals it is flat, and shares no vertex.
                if normals.is_none() || places[at].is_none() {
                    let normal =
                        normals.as_ref().map_or((second - first).cross(third - first), |all| {
                            turned(for_normals, &all[at])
                        });
                    let (mut vertex, [u, v]) = (
                        Vertex::new(place(at).into(), normal.normalize_or(Vec3::Y).into()),
                        uvs.as_ref().map_or([0.0; 2], |all| all[at]),
                    );
                    vertex.uv = rows.map(|[by_u, by_v, shift]| by_u * u + by_v * v + shift);
                    vertex.openness =
                        openness.as_ref().map_or(1.0, |all| all[at][0].clamp(0.0, 1.0));
                    places[at] = Some(self.vertices.len() as u32);
                    self.vertices.push(vertex);
                    self.colors.push(
                        colors.as_ref().map(|all| all[at].map(|share| share.clamp(0.0, 1.0))),
                    );
                    self.authored.push(wind.as_ref().map(|all| {
                        let [branch1, branch2] = [all[at].branch1, all[at].branch2].map(|branch| {
                            turned(linear, &branch).extend(branch[3].clamp(0.0, 1.0)).into()
                        });
                        WindWeights {
                            branch1,
                            branch2,
                            ripple: all[at].ripple.clamp(0.0, 1.0),
                            ..all[at]
                        }
                    }));
                }
                indices.extend(places[at]);
            }
        }
        // A file may have a primitive for each leaf.
        match self.parts.iter_mut().find(|part| part.material == material) {
            Some(part) => part.indices.append(&mut indices),
            None => self.parts.push(Part::new(material, indices)),
        }
        Ok(())
    }
}

fn read(document: &Document, profile: &WindProfile, channels: WindColors) -> Result<Model, String> {
    let (mut gathered, mut materials) = (Gathered::default(), Materials::new(document));
    scene::visit(document, |primitive, _, transform| {
        gathered.add(Attributes { document, primitive, count: None }, transform, &mut materials)
    })?;
    let (Gathered { mut vertices, parts, colors, authored }, is_painted) =
        (gathered, channels != WindColors::default());
    for (vertex, color) in vertices.iter_mut().zip(&colors).filter(|_| !is_painted) {
        vertex.color = color.map_or([1.0; 3], |[red, green, blue, _]| [red, green, blue]);
    }
    let mut model = Model::new(materials.all, Level::new(vertices, parts));
    model.validate().map_err(|cause| format!("its scene cannot be drawn: {cause}"))?;
    if is_painted && colors.iter().all(Option::is_none) {
        return Err("`wind_colors` names channels, but it has no vertex colors".to_owned());
    }
    model.derive_painted_wind(profile, |at| {
        let (mut painted, WindColors { branch1, branch2, phase, ripple }) =
            (PaintedWind::default(), channels);
        [painted.branch1, painted.branch2, painted.phase, painted.ripple] =
            [branch1, branch2, phase, ripple].map(|channel| Some(colors[at]?[channel? as usize]));
        painted
    });
    for (vertex, wind) in model.variants[0][0].vertices.iter_mut().zip(authored) {
        vertex.wind = wind.unwrap_or(vertex.wind);
    }
    Ok(model)
}
