//! Makes a mesh's triangles, textures and impostors. It calls nothing of Godot's, and runs on a thread.

use std::collections::HashMap;

use godot::prelude::{Color, Vector2, Vector3};
use sward::draw::Lods;
use sward_io::WorldFile;
use sward_plants::drawing::{Impostors, Mips, lods_of, mips_of};
use sward_plants::{Level, Material, Part};

use super::surfaces::Surface;
use crate::base::first_error;

pub(super) struct Prepared {
    pub(super) materials: Vec<Material>,
    pub(super) has_face_normals: Vec<bool>,
    /// Of each material: its color, normal, roughness and occlusion.
    pub(super) textures: Vec<[Option<Mips>; 4]>,
    /// For each variant and level, the surfaces with their materials. An impostor's is the one after the last.
    pub(super) variants: Vec<Vec<Vec<(usize, Surface)>>>,
    pub(super) impostors: Option<Impostors>,
    pub(super) lods: Lods,
}

fn surface_of(level: &Level, part: &Part) -> Surface {
    let (mut surface, mut places) = (Surface::default(), HashMap::new());
    for &index in &part.indices {
        let next = places.len() as u32;
        surface.indices.push(*places.entry(index).or_insert(next));
        if places.len() as u32 > next {
            let own = &level.vertices[index as usize];
            surface.positions.push(Vector3::from_array(own.position));
            surface.normals.push(Vector3::from_array(own.normal));
            surface.uvs[0].push(Vector2::from_array(own.uv));
            surface.uvs[1].push(Vector2::from_array(own.second_uv));
            surface.colors.push(Color::from_rgb(own.color[0], own.color[1], own.color[2]));
            surface.customs[0].extend(own.wind.branch1);
            surface.customs[1].extend(own.wind.branch2);
            surface.customs[2].extend([
                own.wind.branch1_phase,
                own.wind.branch2_phase,
                own.wind.ripple,
                own.openness,
            ]);
        }
    }
    surface
}

/// The shader turns it to the camera.
fn quad() -> Surface {
    let uvs = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]].map(Vector2::from_array);
    Surface {
        positions: uvs.map(|uv| Vector3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0)).into(),
        normals: vec![Vector3::BACK; 4],
        uvs: [uvs.into(), Vec::new()],
        indices: vec![0, 1, 2, 2, 1, 3],
        ..Surface::default()
    }
}

/// A model from a scene keeps Godot's textures, so it `needs_textures` only if it is from elsewhere.
pub(super) fn prepare(
    file: &WorldFile,
    mesh: &str,
    has_impostor: bool,
    needs_textures: bool,
) -> Result<Prepared, String> {
    let model = file.model(mesh).ok_or("there is no such mesh")?;
    let mut model = model.map_err(|error| first_error(&error).message.clone())?;
    model.add_levels();
    let (lods, impostors) = lods_of(&model, has_impostor);

    let surfaces = |level: &Level| {
        let parts = level.parts.iter().filter(|part| !part.indices.is_empty());
        Vec::from_iter(parts.map(|part| (part.material, surface_of(level, part))))
    };
    let levels = |levels: &Vec<Level>| {
        let last = impostors.as_ref().map(|_| vec![(model.materials.len(), quad())]);
        levels.iter().map(surfaces).chain(last).collect()
    };
    Ok(Prepared {
        variants: model.variants.iter().map(levels).collect(),
        textures: model.materials.iter().filter(|_| needs_textures).map(mips_of).collect(),
        has_face_normals: model.has_face_normals(),
        materials: model.materials,
        impostors,
        lods,
    })
}
