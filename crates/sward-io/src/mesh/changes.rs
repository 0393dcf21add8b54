//! What a world file changes about a glTF file's materials.

use std::path::PathBuf;

use crate::files::pattern;

/// An entry of a mesh's `materials`. What is `None` stays as the glTF file has it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MaterialChange {
    /// The material's name or number. A `*` stands for any text.
    pub name: String,
    /// The image with its color. The file's color factor then no longer counts.
    pub texture: Option<PathBuf>,
    /// A linear factor on its texture, in place of the file's.
    pub color: Option<[f32; 3]>,
    /// The image with its normals.
    pub normal_map: Option<PathBuf>,
    /// The alpha below which it is cut out.
    pub cutoff: Option<f32>,
    /// From 0 to 1, in place of the file's factor and map.
    pub roughness: Option<f32>,
    /// From 0 to 1.
    pub metallic: Option<f32>,
    /// From 0 for bark to 1 for a thin leaf.
    pub translucency: Option<f32>,
    /// Whether its triangles show from behind too.
    pub double_sided: Option<bool>,
}

impl MaterialChange {
    /// A primitive with no material has no number, and an empty name.
    pub(super) fn is_for(&self, number: Option<usize>, name: &str) -> bool {
        pattern::fits(&self.name, name) || number.is_some_and(|own| self.name.parse() == Ok(own))
    }

    /// All the changes to one material. A name counts for more than a pattern, in whatever order they come.
    pub(super) fn merged(all: &[Self], number: Option<usize>, name: &str) -> Self {
        let mut own = Vec::from_iter(all.iter().filter(|change| change.is_for(number, name)));
        own.sort_by_key(|change| (change.name.contains('*'), !change.name.len(), &change.name));
        own.into_iter().cloned().fold(Self::default(), |first, next| Self {
            name: first.name,
            texture: first.texture.or(next.texture),
            color: first.color.or(next.color),
            normal_map: first.normal_map.or(next.normal_map),
            cutoff: first.cutoff.or(next.cutoff),
            roughness: first.roughness.or(next.roughness),
            metallic: first.metallic.or(next.metallic),
            translucency: first.translucency.or(next.translucency),
            double_sided: first.double_sided.or(next.double_sided),
        })
    }
}
