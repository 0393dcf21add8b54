//! A model's materials as a GPU takes them: a block of numbers and four images for each.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::{Impostor, Map, Material, Texture};

/// Mips past these would mix an impostor's pictures.
const IMPOSTOR_MIPS: usize = 6;
/// Above its mips' own, since the mesh that it takes over from has thinned a little with distance.
const IMPOSTOR_CUTOFF: f32 = 0.66;

/// `Material` in `material.wgsl`, which says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialBlock {
    color: [f32; 3],
    cutoff: f32,
    second_uvs: [f32; 3],
    translucency: f32,
    roughness: f32,
    metallic: f32,
    normal_strength: f32,
    occlusion_strength: f32,
    is_double_sided: u32,
    has_face_normals: u32,
    padding: [u32; 2],
}

/// A texture with its mips. Each of them has its wrap and its filter.
pub struct Image {
    mips: Vec<Texture>,
    /// Whether it is sRGB.
    pub is_color: bool,
}

impl Image {
    pub fn of_color(texture: Texture, cutoff: f32) -> Self {
        Self { mips: texture.into_mips(cutoff), is_color: true }
    }

    pub fn of_numbers(texture: Texture) -> Self {
        Self { mips: texture.of_numbers().into_mips(0.0), is_color: false }
    }

    /// From the largest whose sides a device allows.
    pub fn mips_within(&self, most_side: u32) -> &[Texture] {
        &self.mips
            [self.mips.partition_point(|mip| mip.size().iter().any(|&side| side > most_side))..]
    }
}

pub struct PackedMaterial {
    pub block: MaterialBlock,
    /// The places of its color, normal, roughness and occlusion among the model's images. An impostor
    /// has its pictures in the first two.
    pub images: [usize; 4],
    /// Whether it has any but the first.
    pub has_maps: bool,
    pub is_impostor: bool,
}

/// Gathers materials, and each of their images once.
pub(super) struct Materials {
    pub(super) all: Vec<PackedMaterial>,
    pub(super) images: Vec<Image>,
    /// By a texture's address, and the bits of its cutoff if it is a color.
    places: BTreeMap<(*const Texture, Option<u32>), usize>,
}

/// The first image, which stands in for any that a material lacks.
const WHITE: usize = 0;

/// Puts textures of one width below each other.
fn stacked<'a>(all: impl Iterator<Item = &'a Texture> + Clone) -> Texture {
    let size = all.clone().fold([0; 2], |[_, height], one| [one.size()[0], height + one.size()[1]]);
    Texture::new(size, all.flat_map(Texture::pixels).copied().collect()).expect("they are alike")
}

impl Materials {
    pub(super) fn new() -> Self {
        let white = Texture::new([1; 2], vec![[255; 4]]).expect("one pixel makes a square");
        Self { all: Vec::new(), images: vec![Image::of_numbers(white)], places: BTreeMap::new() }
    }

    fn image(&mut self, texture: Option<&Arc<Texture>>, cutoff: Option<f32>) -> usize {
        let Some(texture) = texture else { return WHITE };
        *self.places.entry((Arc::as_ptr(texture), cutoff.map(f32::to_bits))).or_insert_with(|| {
            let texture = Texture::clone(texture);
            self.images.push(match cutoff {
                Some(cutoff) => Image::of_color(texture, cutoff),
                None => Image::of_numbers(texture),
            });
            self.images.len() - 1
        })
    }

    pub(super) fn add(&mut self, material: &Material, has_face_normals: bool) {
        let (&Material { color, cutoff, translucency, roughness, metallic, .. }, maps) =
            (material, material.maps());
        let strength = |map: Option<&Map>| map.map_or(0.0, |map| map.strength);
        let block = MaterialBlock {
            color,
            cutoff,
            second_uvs: maps.map(|map| map.is_some_and(|map| map.uses_second_uv).into()),
            translucency,
            roughness,
            metallic,
            normal_strength: strength(maps[0]),
            occlusion_strength: strength(maps[2]),
            is_double_sided: material.is_double_sided.into(),
            has_face_normals: has_face_normals.into(),
            padding: [0; 2],
        };
        let [normals, finish, occlusion] =
            maps.map(|map| self.image(map.map(|it| &it.texture), None));
        let images =
            [self.image(material.texture.as_ref(), Some(cutoff)), normals, finish, occlusion];
        let has_maps = maps.iter().any(Option::is_some);
        self.all.push(PackedMaterial { block, images, has_maps, is_impostor: false });
    }

    /// One material for all the variants, whose pictures are below each other.
    pub(super) fn add_impostors(&mut self, impostors: &[Impostor]) {
        let (Impostor { translucency, roughness, metallic, .. }, first) =
            (impostors[0].clone(), self.images.len());
        let colors = Image::of_color(stacked(impostors.iter().map(|one| &one.color)), 0.5);
        let normals = Image::of_numbers(stacked(impostors.iter().map(|one| &one.normal)));
        for mut image in [colors, normals] {
            image.mips.truncate(IMPOSTOR_MIPS);
            self.images.push(image);
        }
        let (color, cutoff) = ([1.0; 3], IMPOSTOR_CUTOFF);
        let block = MaterialBlock {
            color,
            cutoff,
            translucency,
            roughness,
            metallic,
            ..Zeroable::zeroed()
        };
        let images = [first, first + 1, WHITE, WHITE];
        self.all.push(PackedMaterial { block, images, has_maps: false, is_impostor: true });
    }
}
