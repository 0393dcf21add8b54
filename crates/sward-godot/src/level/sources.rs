//! Turns a `Mesh` or a `PackedScene` into a glTF file in memory. Sward then finds its trunk, its levels of
//! detail and its wind data just as for a file.

use std::sync::Arc;

use godot::classes::base_material_3d::{CullMode, Flags, TextureParam, Transparency};
use godot::classes::image::Interpolation;
use godot::classes::{
    BaseMaterial3D, GltfDocument, GltfState, ImageTexture, Material, Mesh, MeshInstance3D,
    ShaderMaterial, StandardMaterial3D,
};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::base::Result;
use crate::base::changes::{Watch, file_revision, fingerprint};
use crate::base::tree::{all_under, is_seen_up_close, pixels_of};

/// The longest side of a texture from which leaves are told from bark, and impostors are drawn.
const LARGEST_STAND_IN: i32 = 256;

pub(super) struct SourceFile {
    pub(super) bytes: Arc<[u8]>,
    pub(super) materials: Vec<Option<Gd<Material>>>,
    /// The [state](state_of) that it had.
    pub(super) state: u64,
    pub(super) height: f32,
    pub(super) watch: Watch,
}

fn stored_properties(material: &Gd<Material>) -> impl Iterator<Item = (String, Variant)> {
    let all = Vec::from_iter(material.get_property_list().iter_shared());
    let is_stored = |info: &VarDictionary| {
        info.at("usage")
            .try_to::<i64>()
            .is_ok_and(|usage| usage as u64 & PropertyUsageFlags::STORAGE.ord() != 0)
    };
    all.into_iter()
        .filter(is_stored)
        .map(|info| info.at("name").to_string())
        .map(|name| (name.clone(), material.get(&name)))
}

/// It changes when a source's file or one of its materials does, for which Godot has no signal.
pub(super) fn state_of(source: &Gd<Resource>, materials: &[Option<Gd<Material>>]) -> u64 {
    let values = materials.iter().flatten().flat_map(stored_properties);
    let file = file_revision(&source.get_path().get_slice("::", 0).unwrap_or_default().to_string());
    fingerprint((file, Vec::from_iter(values.map(|(_, value)| value.hash_u32()))))
}

/// Guesses which of a shader's parameters of some type has the color.
fn color_parameter<T: FromGodot>(material: &Gd<Material>) -> Option<T> {
    let is_color = |name: &str| {
        ["albedo", "color", "diffuse", "base"].iter().any(|word| name.to_lowercase().contains(word))
    };
    let all = stored_properties(material)
        .filter(|(name, _)| name.starts_with("shader_parameter/") && is_color(name));
    all.into_iter().find_map(|(_, value)| value.try_to().ok())
}

/// A material that glTF can hold, with the colors and the gaps of the real one.
fn stand_in(real: Option<&Gd<Material>>, number: usize, is_for_export: bool) -> Gd<Material> {
    let mut own = StandardMaterial3D::new_gd();
    let mut texture = None::<Gd<Resource>>;
    if let Some(base) = real.and_then(|real| real.clone().try_cast::<BaseMaterial3D>().ok()) {
        if is_for_export {
            return base.upcast();
        }
        own.set_albedo(base.get_albedo());
        own.set_roughness(base.get_roughness());
        own.set_cull_mode(base.get_cull_mode());
        own.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        if base.get_transparency() != Transparency::DISABLED {
            own.set_transparency(Transparency::ALPHA_SCISSOR);
            own.set_alpha_scissor_threshold(base.get_alpha_scissor_threshold());
        }
        texture = base.get_texture(TextureParam::ALBEDO).map(Gd::upcast);
    } else if let Some(real) =
        real.filter(|real| (*real).clone().try_cast::<ShaderMaterial>().is_ok())
    {
        own.set_albedo(color_parameter(real).unwrap_or(Color::WHITE));
        own.set_cull_mode(CullMode::DISABLED);
        own.set_transparency(Transparency::ALPHA_SCISSOR);
        texture = color_parameter(real);
    }
    if let Some(mut image) = texture.as_ref().and_then(pixels_of) {
        while !is_for_export && image.get_width().max(image.get_height()) > LARGEST_STAND_IN {
            let [width, height] =
                [image.get_width(), image.get_height()].map(|side| (side / 2).max(1));
            image.resize_ex(width, height).interpolation(Interpolation::BILINEAR).done();
        }
        own.set_texture(TextureParam::ALBEDO, ImageTexture::create_from_image(&image).as_ref());
    }
    // The rest of the name still tells bark from leaves.
    own.set_name(&format!("{number} {}", real.map(|real| real.get_name()).unwrap_or_default()));
    own.upcast()
}

fn scene_of(source: &Gd<Resource>) -> Result<Gd<Node>> {
    if let Ok(scene) = source.clone().try_cast::<PackedScene>() {
        return scene
            .can_instantiate()
            .then(|| scene.instantiate())
            .flatten()
            .ok_or("its `source` is an empty scene".into());
    }
    let mesh = source
        .clone()
        .try_cast::<Mesh>()
        .map_err(|_| "its `source` must be a Mesh or a PackedScene")?;
    let mut node = MeshInstance3D::new_alloc();
    node.set_name("mesh");
    node.set_mesh(&mesh);
    Ok(node.upcast())
}

impl SourceFile {
    pub(super) fn new(source: &Gd<Resource>, is_for_export: bool) -> Result<Self> {
        let (mut top, mut watch) = (Node3D::new_alloc(), Watch::default());
        watch.add(source, "changed", true);
        top.set_name("source");
        // These must outlive the nodes, whose instances in the rendering server refer to them.
        let mut stand_ins = Vec::new();
        let file = scene_of(source).and_then(|scene| {
            top.add_child(&scene);
            // In the editor, Godot leaves a node that has no owner out of a glTF.
            let unowned =
                all_under::<Node>(&scene).into_iter().filter(|own| own.get_owner().is_none());
            unowned.for_each(|mut own| own.set_owner(&top));
            Self::of_scene(&top, &mut stand_ins, watch, is_for_export)
        });
        top.free();
        file.map(|file| Self { state: state_of(source, &file.materials), ..file })
    }

    fn of_scene(
        top: &Gd<Node3D>,
        stand_ins: &mut Vec<Gd<Material>>,
        mut watch: Watch,
        is_for_export: bool,
    ) -> Result<Self> {
        let (mut materials, mut height) = (Vec::new(), None::<f32>);
        for mut node in all_under::<MeshInstance3D>(&top.clone().upcast()) {
            // A shadow's stand-in, or a coarser copy, is no part of the mesh. A named level is read as one.
            if !is_seen_up_close(&node, top)
                && !node.get_name().to_string().to_lowercase().contains("lod")
            {
                let mut empty = Node3D::new_alloc();
                empty.set_transform(node.get_transform());
                empty.set_visible(node.is_visible());
                node.replace_by(&empty);
                node.free();
                continue;
            }
            let Some(mesh) = node.get_mesh().filter(|mesh| mesh.get_surface_count() > 0) else {
                continue;
            };
            watch.add(&mesh, "changed", true);
            let all = Vec::from_iter(
                (0..mesh.get_surface_count()).map(|surface| node.get_active_material(surface)),
            );
            for (surface, real) in (0..).zip(all) {
                let number =
                    materials.iter().position(|known| *known == real).unwrap_or(materials.len());
                if number == materials.len() {
                    stand_ins.push(stand_in(real.as_ref(), number, is_for_export));
                    materials.push(real);
                }
                node.set_surface_override_material(surface, &stand_ins[number]);
            }
            node.set_material_override(Gd::null_arg());
            let own = (crate::base::tree::global_pose(&node.upcast()) * mesh.get_aabb()).size.y;
            height = Some(height.map_or(own, |most| most.max(own)));
        }
        let height = height.ok_or(
            "its `source` has no triangles. In a dedicated server's export, set its mode to Keep",
        )?;
        let (mut document, state) = (GltfDocument::new_gd(), GltfState::new_gd());
        match document.append_from_scene(top, &state) {
            godot::global::Error::OK => {}
            error => {
                return Err(format!("Godot cannot write its `source` as glTF: {error:?}").into());
            }
        }
        let bytes = document.generate_buffer(&state).as_slice().into();
        Ok(Self { bytes, state: 0, materials, height, watch })
    }
}
