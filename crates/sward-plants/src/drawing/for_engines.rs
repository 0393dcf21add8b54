//! A model's textures and levels, as an engine with materials of its own takes them.

use std::sync::Arc;

use sward::draw::Lods;

use crate::{Impostor, Material, Model, Texture};

/// A draw call costs about as much as this many triangles.
const TRIANGLES_OF_A_CALL: f32 = 50_000.0;

/// A texture and each smaller mip. An engine's own mipmaps would thin out the leaves, which these do not.
pub type Mips = Vec<Texture>;

/// The pictures of all variants, each under the last.
pub struct Impostors {
    pub color: Mips,
    pub normal: Mips,
    pub first: Impostor,
}

/// A material's color, normal, roughness and occlusion.
pub fn mips_of(material: &Material) -> [Option<Mips>; 4] {
    let [normal, roughness, occlusion] =
        material.maps().map(|map| Some((*map?.texture).clone().of_numbers().into_mips(0.0)));
    let color =
        material.texture.clone().map(|own| Arc::unwrap_or_clone(own).into_mips(material.cutoff));
    [color, normal, roughness, occlusion]
}

fn impostors_of(model: &Model) -> Option<Impostors> {
    let mut all = model.impostors();
    let stacked = |part: fn(&Impostor) -> &Texture| {
        let [width, height] = part(&all[0]).size();
        let pixels = all.iter().flat_map(|own| part(own).pixels()).copied().collect();
        Texture::new([width, height * all.len() as u32], pixels).ok()
    };
    let color = stacked(|own| &own.color)?.into_mips(0.5);
    let normal = stacked(|own| &own.normal)?.of_numbers().into_mips(0.0);
    Some(Impostors { color, normal, first: all.swap_remove(0) })
}

/// A model's levels for the draw layer. If it gets impostors, they are the level after its last, and
/// its variants share that.
pub fn lods_of(model: &Model, may_have_impostors: bool) -> (Lods, Option<Impostors>) {
    let mut least_pixels = Vec::from_iter(model.variants[0].iter().map(|level| level.least_pixels));
    let has_impostors = may_have_impostors && least_pixels.last() > Some(&0.0);
    let impostors = has_impostors.then(|| impostors_of(model)).flatten();
    least_pixels.truncate(least_pixels.len() - usize::from(impostors.is_none()));
    let mut lods = Lods::new(&least_pixels);
    (lods.radius, lods.variants) = (Some(model.sphere().1), model.variants.len() as u32);
    lods.last_is_shared = impostors.is_some();
    let triangles = model.variants[0].iter().map(|level| level.triangle_count());
    let triangles = triangles.chain(impostors.is_some().then_some(2));
    // An artist's coarser level can have more triangles than the one before it.
    let mut fewest = usize::MAX;
    for count in triangles {
        fewest = fewest.min(count);
        lods.costs.push(fewest as f32 / TRIANGLES_OF_A_CALL);
    }
    (lods, impostors)
}
