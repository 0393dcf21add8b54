//! Writes one plant for another engine: its levels of detail, its impostor and its wind.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use serde_json::json;
use sward::WindProfile;
use sward_plants::{Impostor, Level, Material, Model, Part, Vertex};

use super::Glb;
use crate::mesh::extensions::LEVELS;
use crate::mesh::levels::{COVERAGES, IMPOSTOR, SCREEN};

/// Cards that show an impostor with no shader of its own: a picture on each side of a cross, and the
/// one from highest up across it.
fn cards(impostor: &Impostor) -> Level {
    let (center, [across, up]) = (Vec3::from(impostor.center), impostor.half_size);
    let top = Impostor::ROWS - 1;
    let pictures = (0..4).map(|side| [side * Impostor::COLUMNS / 4, 0]).chain([[0, top]]);
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for [column, row] in pictures {
        let around = column as f32 * TAU / Impostor::COLUMNS as f32;
        let above = (row as f32 * Impostor::ROW_DEGREES).to_radians();
        let right = Vec3::new(around.cos(), 0.0, -around.sin());
        let upward = if row == top { Vec3::Y.cross(right) } else { Vec3::Y };
        let half_height = up * above.cos() + across * above.sin();
        indices.extend([0, 1, 2, 2, 1, 3].map(|corner| vertices.len() as u32 + corner));
        vertices.extend([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]].map(|[u, v]| {
            let offset = right * across * (2.0 * u - 1.0) + upward * half_height * (1.0 - 2.0 * v);
            let normal = (Vec3::Y + 0.5 * right.cross(upward)).normalize();
            let mut vertex = Vertex::new((center + offset).into(), normal.into());
            vertex.uv = [
                (column as f32 + u) / Impostor::COLUMNS as f32,
                (row as f32 + v) / Impostor::ROWS as f32,
            ];
            vertex
        }));
    }
    Level::new(vertices, vec![Part::new(0, indices)])
}

impl Glb {
    /// Returns its node.
    fn impostor(
        &mut self,
        name: &str,
        impostor: &Impostor,
        profile: Option<&WindProfile>,
    ) -> usize {
        let mut material = Material::default();
        (material.texture, material.cutoff) = (Some(impostor.color.clone().into()), 0.5);
        (material.translucency, material.is_double_sided) = (impostor.translucency, false);
        material.name = format!("{name} impostor");
        let materials = self.materials(name, std::slice::from_ref(&material));
        let layout = json!({
            "columns": Impostor::COLUMNS,
            "rows": Impostor::ROWS,
            "row_degrees": Impostor::ROW_DEGREES,
            "center": impostor.center,
            "half_size": impostor.half_size,
            "normal_texture": self.texture(&impostor.normal.clone().into()),
        });
        let mesh = self.level(name, &cards(impostor), &materials, profile.is_some());
        self.node(&json!({ "name": name, "mesh": mesh, "extras": { IMPOSTOR: layout } }))
    }
}

/// Encodes one variant of a valid model as a `.glb` file, with its materials, its wind data, its
/// profile, all its levels of detail, and an impostor unless its last level is for any distance.
///
/// The scene has only the finest level, which names the others by `MSFT_lod`. They are named as in
/// `oak_LOD1`. [`MeshFile`](crate::MeshFile) reads all of that back.
///
/// # Panics
///
/// If the model has no such variant.
pub fn plant_to_glb(
    name: &str,
    model: &Model,
    variant: usize,
    profile: Option<&WindProfile>,
) -> Vec<u8> {
    let (mut glb, mut alone) = (Glb::default(), model.clone());
    alone.variants = vec![alone.variants.swap_remove(variant)];
    let (levels, materials) = (&alone.variants[0], glb.materials(name, &model.materials));
    let name_of = |index: usize| format!("{name}_LOD{index}");
    let meshes = levels
        .iter()
        .enumerate()
        .map(|(index, level)| glb.level(&name_of(index), level, &materials, true));
    let meshes = Vec::from_iter(meshes);
    let node = |index: usize| json!({ "name": name_of(index), "mesh": meshes[index] });
    let mut coarser = Vec::from_iter((1..levels.len()).map(|index| glb.node(&node(index))));
    let mut shares =
        Vec::from_iter(levels.iter().map(|level| PI * level.least_pixels.powi(2) / SCREEN));
    if levels[levels.len() - 1].least_pixels > 0.0 {
        coarser.push(glb.impostor(&name_of(levels.len()), &alone.impostors()[0], profile));
        shares.push(0.0);
    }

    let mut finest = node(0);
    (finest["name"], finest["extras"]) = (name.into(), super::model::wind_extras(profile));
    if !coarser.is_empty() {
        glb.extensions.insert(LEVELS.to_owned());
        (finest["extensions"][LEVELS]["ids"], finest["extras"][COVERAGES]) =
            (coarser.into(), shares.into());
    }
    glb.into_bytes(&finest)
}
