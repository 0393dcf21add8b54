//! Some of a glTF file's meshes as the vertices and triangles of one level of detail.

use glam::{DVec3, Vec3};
use sward::WindWeights;
use sward_plants::{Level, Part, Vertex};

use super::colors::{ColorSets, WindColors};
use super::document::Document;
use super::materials::{Mapping, Materials, Placed};
use super::primitive::{Attributes, Turning};
use super::scene::{Shown, each_in_order, each_primitive};

/// The attributes that hold wind data, as `WindWeights` has it.
pub(super) const WIND: [&str; 3] = ["_SWARD_BRANCH1", "_SWARD_BRANCH2", "_SWARD_PHASES_RIPPLE"];
pub(super) const OPENNESS: &str = "_SWARD_OPENNESS";
const MOST_VERTICES: usize = 20_000_000;

impl Attributes<'_> {
    fn wind(&self) -> Result<Option<Vec<WindWeights>>, String> {
        match (self.directions(WIND[0])?, self.directions(WIND[1])?, self.padded(WIND[2])?) {
            (None, None, None) => Ok(None),
            (Some(first), Some(second), Some(rest)) => {
                let weights = |at: usize| {
                    let [branch1_phase, branch2_phase, ripple, _] = rest[at];
                    let (branch1, branch2, ripple) =
                        (first[at], second[at], ripple.clamp(0.0, 1.0));
                    WindWeights { branch1, branch2, branch1_phase, branch2_phase, ripple }
                };
                Ok(Some((0..rest.len()).map(weights).collect()))
            }
            _ => Err(format!(
                "a primitive has some of {}, but needs all three or none",
                WIND.join(", ")
            )),
        }
    }

    /// It is one number, or the first of four.
    fn openness(&self) -> Result<Option<Vec<f32>>, String> {
        Ok(match self.width(OPENNESS) {
            4 => self.get::<4>(OPENNESS)?.map(|all| all.iter().map(|four| four[0]).collect()),
            _ => self.get::<1>(OPENNESS)?.map(Vec::into_flattened),
        })
    }
}

pub(super) struct Geometry {
    pub(super) level: Level,
    /// For each vertex: the colors that hold wind data, and the wind data of its attributes.
    pub(super) paint: Vec<Option<[f32; 4]>>,
    pub(super) authored: Vec<Option<WindWeights>>,
    pub(super) has_openness: bool,
}

fn uvs(
    all: &Attributes<'_>,
    Mapping { set, rows }: Mapping,
) -> Result<Option<Vec<[f32; 2]>>, String> {
    let mapped = |[u, v]: [f32; 2]| rows.map(|[by_u, by_v, shift]| by_u * u + by_v * v + shift);
    Ok(all.get::<2>(&format!("TEXCOORD_{set}"))?.map(|all| all.into_iter().map(mapped).collect()))
}

impl Geometry {
    pub(super) fn read(
        document: &Document,
        shown: &[Shown],
        materials: &mut Materials<'_>,
        colors: WindColors,
    ) -> Result<Self, String> {
        check_size(document, shown)?;
        let (sets, (paint, authored, has_openness)) =
            (ColorSets::of(document, shown, colors)?, Default::default());
        let mut own =
            Self { level: Level::new(Vec::new(), Vec::new()), paint, authored, has_openness };
        each_in_order(document, shown, |all, copies| {
            own.add(all, copies, materials.place(document, all.primitive.material)?, &sets)
        })?;
        Ok(own)
    }

    fn add(
        &mut self,
        all: &Attributes<'_>,
        copies: &[Shown],
        Placed { material, mappings, needs_uvs }: Placed,
        sets: &ColorSets,
    ) -> Result<(), String> {
        let (triangles, normals) = (all.triangles()?, all.normals()?);
        let first_uvs = uvs(all, mappings[0].unwrap_or(Mapping::PLAIN))?;
        let second_uvs = mappings[1].map(|mapping| uvs(all, mapping)).transpose()?.flatten();
        if needs_uvs && first_uvs.is_none() && !triangles.is_empty() {
            return Err("`materials` gives it an image, but it has no texture coordinates; give it a `color`".to_owned());
        }
        let (wind, openness) = (all.wind()?, all.openness()?);
        let tints = if sets.is_tinted() { all.colors(0)? } else { None };
        let paint = sets.wind.map(|set| all.colors(set)).transpose()?.flatten();
        // A file may have a primitive for each leaf.
        let Level { vertices, parts, .. } = &mut self.level;
        let part = parts.iter().position(|part| part.material == material).unwrap_or_else(|| {
            parts.push(Part::new(material, Vec::new()));
            parts.len() - 1
        });
        self.has_openness |= openness.is_some();

        let mut places = vec![None; all.positions.len()];
        for Shown { transform, .. } in copies {
            let (turning, first_own) = (Turning::of(transform), vertices.len() as u32);
            let place = |at: usize| DVec3::from(transform.point(all.positions[at])).as_vec3();
            for corners in triangles.iter().map(|&corners| turning.wound(corners)) {
                let [first, second, third] = corners.map(place);
                for at in corners {
                    // With no normals it is flat, and shares no vertex.
                    if normals.is_none() || places[at].is_none_or(|known| known < first_own) {
                        let of_face = (second - first).cross(third - first);
                        let normal =
                            normals.as_ref().map_or(of_face, |all| turning.normal(&all[at]));
                        let mut vertex =
                            Vertex::new(place(at).into(), normal.normalize_or(Vec3::Y).into());
                        [vertex.uv, vertex.second_uv] = [&first_uvs, &second_uvs]
                            .map(|uvs| uvs.as_ref().map_or([0.0; 2], |all| all[at]));
                        let tint = tints.as_ref().map_or([1.0; 4], |all| all[at]);
                        vertex.color = [tint[0], tint[1], tint[2]];
                        vertex.openness =
                            openness.as_ref().map_or(1.0, |all| all[at].clamp(0.0, 1.0));
                        places[at] = Some(vertices.len() as u32);
                        vertices.push(vertex);
                        self.paint.push(paint.as_ref().map(|all| all[at]));
                        self.authored.push(wind.as_ref().map(|all| turned_wind(all[at], &turning)));
                    }
                    parts[part].indices.extend(places[at]);
                }
            }
        }
        Ok(())
    }
}

fn turned_wind(wind: WindWeights, turning: &Turning) -> WindWeights {
    let [branch1, branch2] = [wind.branch1, wind.branch2]
        .map(|branch| turning.way(&branch).extend(branch[3].clamp(0.0, 1.0)).into());
    WindWeights { branch1, branch2, ..wind }
}

/// Counts before anything is gathered, since a small file can show one mesh very many times.
pub(super) fn check_size(document: &Document, shown: &[Shown]) -> Result<(), String> {
    let count = |all: &Attributes<'_>| {
        let triangles = all.triangles()?.len();
        let corners = 3 * triangles;
        Ok(vec![if all.has("NORMAL") {
            all.positions.len().clamp(triangles, corners)
        } else {
            corners
        }])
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
