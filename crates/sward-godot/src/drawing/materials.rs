//! Gives a material wind. A `BaseMaterial3D` becomes a shader of the addon's with the same look.

use std::collections::HashMap;

use godot::classes::base_material_3d::{
    CullMode, Feature, Flags, SpecularMode, TextureChannel, TextureParam, Transparency,
};
use godot::classes::image::Format;
use godot::classes::{
    BaseMaterial3D, Image, ImageTexture, Material, Shader, ShaderMaterial, StandardMaterial3D,
};
use godot::prelude::*;

use sward_plants::drawing::{Impostors, Mips};

const FOLDER: &str = "res://addons/sward/shaders";

/// The properties that `standard.gdshaderinc` has as uniforms of the same names.
const COPIED: &str = "albedo_color albedo_texture alpha_scissor_threshold alpha_hash_scale metallic metallic_specular \
    metallic_texture roughness roughness_texture normal_scale normal_texture ao_light_affect ao_texture emission \
    emission_energy_multiplier emission_texture backlight backlight_texture rim rim_tint uv1_scale uv1_offset \
    uv1_triplanar_sharpness subsurf_scatter_strength clearcoat clearcoat_roughness";
/// Those that it has as `#define`s.
const DEFINED: &str = "normal_enabled ao_enabled ao_on_uv2 emission_enabled backlight_enabled rim_enabled uv1_triplanar \
    uv1_world_triplanar subsurf_scatter_enabled clearcoat_enabled vertex_color_use_as_albedo vertex_color_is_srgb";
/// Those that it lacks.
const LEFT_OUT: &str = "anisotropy_enabled heightmap_enabled refraction_enabled detail_enabled billboard_mode grow \
    proximity_fade_enabled distance_fade_mode blend_mode subsurf_scatter_transmittance_enabled next_pass";

/// The shaders that have been made, by their code, so that materials share them.
#[derive(Default)]
pub(super) struct Shaders(HashMap<String, Gd<Shader>>);

pub(super) fn texture_of(mips: &Mips) -> Option<Gd<ImageTexture>> {
    let [width, height] = mips[0].size().map(|side| side as i32);
    let bytes = Vec::from_iter(mips.iter().map(|mip| mip.pixels().as_flattened())).concat();
    let image = Image::create_from_data(width, height, true, Format::RGBA8, &bytes[..].into())?;
    ImageTexture::create_from_image(&image)
}

/// One of Sward's own materials, or one from a glTF file.
pub(super) fn standard_of(
    own: &sward_plants::Material,
    textures: &[Option<Mips>; 4],
) -> Gd<BaseMaterial3D> {
    let (mut material, [red, green, blue]) =
        (StandardMaterial3D::new_gd().upcast::<BaseMaterial3D>(), own.color);
    let [color, normal, roughness, occlusion] =
        textures.each_ref().map(|pixels| texture_of(pixels.as_ref()?));
    material.set_albedo(Color::from_rgb(red, green, blue).linear_to_srgb());
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_transparency(if own.cutoff > 0.0 {
        Transparency::ALPHA_SCISSOR
    } else {
        Transparency::DISABLED
    });
    material.set_alpha_scissor_threshold(own.cutoff);
    material.set_cull_mode(if own.is_double_sided { CullMode::DISABLED } else { CullMode::BACK });
    material.set_roughness(own.roughness);
    material.set_metallic(own.metallic);
    material.set_specular(if own.translucency > 0.0 { 0.15 } else { 0.5 });
    material.set_roughness_texture_channel(TextureChannel::GREEN);
    material.set_metallic_texture_channel(TextureChannel::BLUE);
    material.set_feature(Feature::NORMAL_MAPPING, normal.is_some());
    material.set_normal_scale(own.normal_map.as_ref().map_or(1.0, |map| map.strength));
    material.set_feature(Feature::AMBIENT_OCCLUSION, occlusion.is_some());
    material.set_flag(
        Flags::AO_ON_UV2,
        own.occlusion_map.as_ref().is_some_and(|map| map.uses_second_uv),
    );
    let repeats =
        own.texture.as_ref().is_none_or(|texture| texture.wrap() != [sward_plants::Wrap::Clamp; 2]);
    material.set_flag(Flags::USE_TEXTURE_REPEAT, repeats);
    for (slot, texture) in [
        (TextureParam::ALBEDO, &color),
        (TextureParam::NORMAL, &normal),
        (TextureParam::ROUGHNESS, &roughness),
        (TextureParam::METALLIC, &roughness),
        (TextureParam::AMBIENT_OCCLUSION, &occlusion),
    ] {
        material.set_texture(slot, texture.as_ref());
    }
    material
}

/// Why a material will not look or move as its maker expects.
pub(super) fn doubt_about(material: &Gd<Material>) -> Option<String> {
    if let Ok(own) = material.clone().try_cast::<ShaderMaterial>() {
        let is_ready = own.get_shader().is_some_and(|shader| {
            shader.get_shader_uniform_list().to_string().contains("sward_wind")
        });
        return (!is_ready).then(|| "its shader does not sway or fade, since it does not include res://addons/sward/sward.gdshaderinc".into());
    }
    let missing =
        Vec::from_iter(LEFT_OUT.split_whitespace().filter(|name| material.get(*name).booleanize()));
    (!missing.is_empty()).then(|| {
        format!(
            "its material is drawn without {}. Use a shader of your own for that",
            missing.join(", ")
        )
    })
}

fn channel_of(channel: TextureChannel) -> Vector4 {
    let one = |own: TextureChannel| {
        f32::from(own == channel)
            + f32::from(channel == TextureChannel::GRAYSCALE && own != TextureChannel::ALPHA) / 3.0
    };
    Vector4::from_array(
        [TextureChannel::RED, TextureChannel::GREEN, TextureChannel::BLUE, TextureChannel::ALPHA]
            .map(one),
    )
}

impl Shaders {
    pub(super) fn material(&mut self, start: &str, file: &str) -> Gd<ShaderMaterial> {
        let code =
            format!("shader_type spatial;\n{start}\n#include \"{FOLDER}/{file}.gdshaderinc\"\n");
        let shader = self.0.entry(code).or_insert_with_key(|code| {
            let mut shader = Shader::new_gd();
            shader.set_code(code);
            shader
        });
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&*shader);
        material
    }

    /// `more` has further `#define`s.
    pub(super) fn with_wind(
        &mut self,
        base: &Gd<BaseMaterial3D>,
        more: &str,
    ) -> Gd<ShaderMaterial> {
        let choice = |name: &str, words: &[&'static str]| {
            words
                .get(base.get(name).try_to::<u32>().unwrap_or(0) as usize)
                .copied()
                .unwrap_or(words[0])
        };
        let mut modes = vec![
            choice("cull_mode", &["cull_back", "cull_front", "cull_disabled"]),
            choice(
                "diffuse_mode",
                &["diffuse_burley", "diffuse_lambert", "diffuse_lambert_wrap", "diffuse_toon"],
            ),
            choice("shading_mode", &["unshaded", "blend_mix", "vertex_lighting"]),
            if base.get_specular_mode() == SpecularMode::SCHLICK_GGX {
                "specular_schlick_ggx"
            } else {
                choice("specular_mode", &["", "specular_toon", "specular_disabled"])
            },
        ];
        let flags = [
            ("disable_receive_shadows", "shadows_disabled"),
            ("disable_ambient_light", "ambient_light_disabled"),
            ("disable_fog", "fog_disabled"),
        ];
        modes.extend(
            flags.iter().filter(|(name, _)| base.get(*name).booleanize()).map(|(_, mode)| *mode),
        );
        let filters = [
            "nearest",
            "linear",
            "nearest_mipmap",
            "linear_mipmap",
            "nearest_mipmap_anisotropic",
            "linear_mipmap_anisotropic",
        ];
        let repeat = if base.get_flag(Flags::USE_TEXTURE_REPEAT) { "enable" } else { "disable" };
        // Thousands of blended leaves cannot be sorted, so they are cut out.
        let alpha = choice("transparency", &["OPAQUE", "CUT_OUT", "CUT_OUT", "HASHED", "CUT_OUT"]);
        let mut start = format!("render_mode {};\n#define {alpha}\n{more}\n", modes.join(", "));
        start += &format!(
            "#define SAMPLING filter_{}, repeat_{repeat}\n",
            choice("texture_filter", &filters)
        );
        let defined = DEFINED.split_whitespace().filter(|name| base.get(*name).booleanize());
        start.extend(defined.map(|name| format!("#define {}\n", name.to_uppercase())));

        let mut material = self.material(&start, "standard");
        COPIED
            .split_whitespace()
            .for_each(|name| material.set_shader_parameter(name, &base.get(name)));
        let mut channels = [
            base.get_ao_texture_channel(),
            base.get_roughness_texture_channel(),
            base.get_metallic_texture_channel(),
        ];
        let names = ["ao", "roughness", "metallic"];
        if base.is_class("ORMMaterial3D") {
            channels = [TextureChannel::RED, TextureChannel::GREEN, TextureChannel::BLUE];
            names.iter().for_each(|name| {
                material.set_shader_parameter(&format!("{name}_texture"), &base.get("orm_texture"))
            });
            names[1..]
                .iter()
                .for_each(|name| material.set_shader_parameter(*name, &1.0.to_variant()));
        }
        for (name, channel) in names.iter().zip(channels) {
            material.set_shader_parameter(
                &format!("{name}_channel"),
                &channel_of(channel).to_variant(),
            );
        }
        material.set_shader_parameter(
            "emission_multiplies",
            &base.get("emission_operator").booleanize().to_variant(),
        );
        material
    }

    pub(super) fn impostor(
        &mut self,
        Impostors { color, normal, first }: &Impostors,
        variants: u32,
        is_shaded: bool,
    ) -> Gd<ShaderMaterial> {
        let mut material = self.material("", "impostor");
        for (name, value) in [
            ("colors", texture_of(color).to_variant()),
            ("normals", texture_of(normal).to_variant()),
            ("variants", f64::from(variants).to_variant()),
            ("middle", Vector3::from_array(first.center).to_variant()),
            ("half_size", Vector2::from_array(first.half_size).to_variant()),
            (
                "finish",
                Vector3::new(first.translucency, first.roughness, first.metallic).to_variant(),
            ),
            ("is_shaded", is_shaded.to_variant()),
        ] {
            material.set_shader_parameter(name, &value);
        }
        material
    }
}
