//! A glTF file's scene as one model, with wind data.

use glam::{DVec3, Vec3};
use sward::{WindProfile, WindWeights};
use sward_plants::{Level, Model, PaintedWind, Part, Vertex};

use super::MeshFile;
use super::document::Document;
use super::materials::{Mapping, Materials};
use super::primitive::{Attributes, Turning};
use super::scene::{Affine, Shown, each_primitive};
use crate::Channel;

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

impl Attributes<'_> {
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
        (all, positions): (Attributes<'_>, Vec<[f32; 3]>),
        transform: &Affine,
        materials: &mut Materials<'_>,
    ) -> Result<(), String> {
        let (triangles, (material, Mapping { set, rows })) =
            (all.triangles()?, materials.place(all.primitive.material)?);
        let (normals, uvs) = (all.get::<3>("NORMAL")?, all.get::<2>(&format!("TEXCOORD_{set}"))?);
        let (colors, wind, openness) = (all.colors()?, all.wind()?, all.get::<1>(OPENNESS)?);
        let turning = Turning::of(transform);
        let place =
            |at: usize| DVec3::from(transform.point(positions[at].map(f64::from))).as_vec3();

        let (mut places, mut indices) = (vec![None; positions.len()], Vec::new());
        for corners in triangles.into_iter().map(|corners| turning.wound(corners)) {
            let [first, second, third] = corners.map(place);
            for at in corners {
                // With no normals it is flat, and shares no vertex.
                if normals.is_none() || places[at].is_none() {
                    let normal =
                        normals.as_ref().map_or((second - first).cross(third - first), |all| {
                            turning.normal(&all[at])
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
                    self.colors.push(colors.as_ref().map(|all| all[at]));
                    self.authored.push(wind.as_ref().map(|all| {
                        let [branch1, branch2] = [all[at].branch1, all[at].branch2].map(|branch| {
                            turning.way(&branch).extend(branch[3].clamp(0.0, 1.0)).into()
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

/// Counts before anything is gathered, since a small file can show one mesh very many times.
fn check_size(document: &Document, shown: &[Shown]) -> Result<(), String> {
    let count = |document: &Document, primitive: &_| {
        let Some((all, positions)) = Attributes::of(document, primitive)? else {
            return Ok(Vec::new());
        };
        let (triangles, is_flat) = (all.triangles()?.len(), all.accessor("NORMAL").is_none());
        let corners = 3 * triangles;
        Ok(vec![if is_flat { corners } else { positions.len().clamp(triangles, corners) }])
    };
    let mut total = 0;
    each_primitive(document, shown, count, |counts, _| {
        total += counts.iter().sum::<usize>();
        match total > MOST_VERTICES {
            true => Err(format!("a model may have at most {MOST_VERTICES} vertices or triangles")),
            false => Ok(()),
        }
    })
}

pub(super) fn read(
    MeshFile { document, shown, .. }: &MeshFile,
    profile: &WindProfile,
    channels: WindColors,
) -> Result<Model, String> {
    check_size(document, shown)?;
    let (mut gathered, mut materials) = (Gathered::default(), Materials::new(document));
    for one in shown {
        for primitive in &document.get(one.mesh, "mesh")?.primitives {
            if let Some(read) = Attributes::of(document, primitive)? {
                gathered.add(read, &one.transform, &mut materials)?;
            }
        }
    }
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
