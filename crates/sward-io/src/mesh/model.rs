//! A glTF file's scene as one model, with wind data.

use glam::{DVec3, Vec3};
use sward::{WindProfile, WindWeights};
use sward_plants::{Level, Model, PaintedWind, Part, Vertex};

use super::colors::{ColorSets, WindColors};
use super::document::Document;
use super::materials::{Mapping, Materials};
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

/// What has been read so far. The last two go by vertex.
struct Gathered<'a> {
    materials: Materials<'a>,
    sets: ColorSets,
    vertices: Vec<Vertex>,
    parts: Vec<Part>,
    paint: Vec<Option<[f32; 4]>>,
    authored: Vec<Option<WindWeights>>,
}

impl Gathered<'_> {
    fn add(&mut self, all: &Attributes<'_>, copies: &[Shown]) -> Result<(), String> {
        let (triangles, (material, Mapping { set, rows })) =
            (all.triangles()?, self.materials.place(all.primitive.material)?);
        let (normals, uvs) = (all.normals()?, all.get::<2>(&format!("TEXCOORD_{set}"))?);
        let (wind, openness) = (all.wind()?, all.openness()?);
        let tints = if self.sets.is_tinted() { all.colors(0)? } else { None };
        let paint = self.sets.wind.map(|set| all.colors(set)).transpose()?.flatten();
        // A file may have a primitive for each leaf.
        if material == self.parts.len() {
            self.parts.push(Part::new(material, Vec::new()));
        }

        let mut places = vec![None; all.positions.len()];
        for Shown { transform, .. } in copies {
            let (turning, first_own) = (Turning::of(transform), self.vertices.len() as u32);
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
                        let [u, v] = uvs.as_ref().map_or([0.0; 2], |all| all[at]);
                        vertex.uv = rows.map(|[by_u, by_v, shift]| by_u * u + by_v * v + shift);
                        let tint = tints.as_ref().map_or([1.0; 4], |all| all[at]);
                        vertex.color = [tint[0], tint[1], tint[2]];
                        vertex.openness =
                            openness.as_ref().map_or(1.0, |all| all[at].clamp(0.0, 1.0));
                        places[at] = Some(self.vertices.len() as u32);
                        self.vertices.push(vertex);
                        self.paint.push(paint.as_ref().map(|all| all[at]));
                        self.authored.push(wind.as_ref().map(|all| turned_wind(all[at], &turning)));
                    }
                    self.parts[material].indices.extend(places[at]);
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

/// Without a profile, no wind data is derived.
pub(super) fn read(
    document: &Document,
    shown: &[Shown],
    profile: Option<&WindProfile>,
    colors: WindColors,
) -> Result<Model, String> {
    check_size(document, shown)?;
    let (materials, sets) = (Materials::new(document), ColorSets::of(document, shown, colors)?);
    let (vertices, parts, paint, authored) = Default::default();
    let mut gathered = Gathered { materials, sets, vertices, parts, paint, authored };
    each_in_order(document, shown, |all, copies| gathered.add(all, copies))?;

    let Gathered { materials, vertices, parts, paint, authored, .. } = gathered;
    let mut model = Model::new(materials.all, Level::new(vertices, parts));
    model.validate().map_err(|cause| format!("its scene cannot be drawn: {cause}"))?;
    if let Some(profile) = profile.filter(|_| authored.iter().any(Option::is_none)) {
        model.derive_painted_wind(profile, |at| {
            let mut painted = PaintedWind::default();
            [painted.branch1, painted.branch2, painted.phase, painted.ripple] =
                colors.channels().map(|channel| Some(paint[at]?[channel? as usize]));
            painted
        });
    }
    for (vertex, wind) in model.variants[0][0].vertices.iter_mut().zip(authored) {
        vertex.wind = wind.unwrap_or(vertex.wind);
    }
    Ok(model)
}
