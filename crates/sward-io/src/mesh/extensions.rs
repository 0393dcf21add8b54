//! The names of glTF's extensions, and which of them a file may require.

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const LEVELS: &str = "MSFT_lod";
pub(super) const MESHOPT: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];
pub(super) const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
pub(super) const WEBP: &str = "EXT_texture_webp";

/// Whether a file that requires an extension still has its triangles read right: either the
/// extension is read, or it has no say in where they are at rest.
pub(super) fn may_be_required(extension: &str) -> bool {
    let read = [DRACO, INSTANCING, LEVELS, VISIBILITY, "KHR_mesh_quantization"];
    let harmless_families = [
        "KHR_materials_",
        "KHR_texture_",
        "EXT_texture_",
        "MSFT_texture_",
        "MSFT_packing_",
        "KHR_lights_",
        "EXT_lights_",
        "KHR_xmp",
    ];
    let harmless = [
        "KHR_animation_pointer",
        "KHR_node_hoverability",
        "KHR_node_selectability",
        "EXT_mesh_manifold",
        "GODOT_single_root",
    ];
    read.iter().chain(&MESHOPT).chain(&harmless).any(|known| *known == extension)
        || harmless_families.iter().any(|family| extension.starts_with(family))
}
