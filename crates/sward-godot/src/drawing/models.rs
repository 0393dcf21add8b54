//! Makes a mesh's triangles, textures and impostors. It calls nothing of Godot's, and runs on a thread.

use std::collections::HashMap;
use std::sync::Arc;

use godot::prelude::{Color, Vector2, Vector3};
use sward::draw::Lods;
use sward_io::WorldFile;
use sward_plants::{Impostor, Level, Material, Model, Part, Texture};

use super::surfaces::Surface;
use crate::base::first_error;

/// A texture with its mipmaps, as an `Image` takes them.
pub(super) struct Pixels {
    pub(super) size: [u32; 2],
    pub(super) bytes: Vec<u8>,
}

/// The pictures of all variants, each under the last.
pub(super) struct Impostors {
    pub(super) color: Pixels,
    pub(super) normal: Pixels,
    pub(super) first: Impostor,
}

pub(super) struct Prepared {
    pub(super) materials: Vec<Material>,
    pub(super) has_face_normals: Vec<bool>,
    /// Of each material: its color, normal, roughness and occlusion.
    pub(super) textures: Vec<[Option<Pixels>; 4]>,
    /// For each variant and level, the surfaces with their materials. An impostor's is the one after the last.
    pub(super) variants: Vec<Vec<Vec<(usize, Surface)>>>,
    pub(super) impostors: Option<Impostors>,
    pub(super) lods: Lods,
}

/// Godot's own mipmaps would thin out the leaves, which these do not.
fn pixels_of(texture: Texture, cutoff: f32) -> Pixels {
    let size = texture.size();
    let bytes = texture
        .into_mips(cutoff)
        .iter()
        .flat_map(|mip| mip.pixels().as_flattened())
        .copied()
        .collect();
    Pixels { size, bytes }
}

fn textures_of(material: &Material) -> [Option<Pixels>; 4] {
    let [normal, roughness, occlusion] =
        material.maps().map(|map| Some(pixels_of((*map?.texture).clone().of_numbers(), 0.0)));
    let color =
        material.texture.clone().map(|own| pixels_of(Arc::unwrap_or_clone(own), material.cutoff));
    [color, normal, roughness, occlusion]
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

/// The shader turns it to the camera. Its second UV has the variant.
fn quad(variant: usize) -> Surface {
    let uvs = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]].map(Vector2::from_array);
    Surface {
        positions: uvs.map(|uv| Vector3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0)).into(),
        normals: vec![Vector3::BACK; 4],
        uvs: [uvs.into(), vec![Vector2::new(variant as f32, 0.0); 4]],
        indices: vec![0, 1, 2, 2, 1, 3],
        ..Surface::default()
    }
}

fn impostors_of(model: &Model) -> Option<Impostors> {
    let mut all = model.impostors();
    let stacked = |part: fn(&Impostor) -> &Texture| {
        let [width, height] = part(&all[0]).size();
        Texture::new(
            [width, height * all.len() as u32],
            all.iter().flat_map(|own| part(own).pixels()).copied().collect(),
        )
        .ok()
    };
    let (color, normal) = (
        pixels_of(stacked(|own| &own.color)?, 0.5),
        pixels_of(stacked(|own| &own.normal)?.of_numbers(), 0.0),
    );
    Some(Impostors { color, normal, first: all.swap_remove(0) })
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
    let mut least_pixels = Vec::from_iter(model.variants[0].iter().map(|level| level.least_pixels));
    let impostors =
        (has_impostor && least_pixels.last() > Some(&0.0)).then(|| impostors_of(&model)).flatten();
    least_pixels.truncate(least_pixels.len() - usize::from(impostors.is_none()));
    let mut lods = Lods::new(&least_pixels);
    (lods.radius, lods.variants) = (Some(model.sphere().1), model.variants.len() as u32);

    let surfaces = |level: &Level| {
        let parts = level.parts.iter().filter(|part| !part.indices.is_empty());
        Vec::from_iter(parts.map(|part| (part.material, surface_of(level, part))))
    };
    let levels = |(variant, levels): (usize, &Vec<Level>)| {
        let last = impostors.as_ref().map(|_| vec![(model.materials.len(), quad(variant))]);
        levels.iter().map(surfaces).chain(last).collect()
    };
    Ok(Prepared {
        variants: model.variants.iter().enumerate().map(levels).collect(),
        textures: model.materials.iter().filter(|_| needs_textures).map(textures_of).collect(),
        has_face_normals: model.has_face_normals(),
        materials: model.materials,
        impostors,
        lods,
    })
}
