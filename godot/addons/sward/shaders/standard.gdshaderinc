// A BaseMaterial3D, with wind. The plugin puts its render mode and its features in front of this file,
// and copies its properties into the uniforms of the same names.

#include "res://addons/sward/sward.gdshaderinc"
#include "res://addons/sward/shaders/colors.gdshaderinc"

#ifndef SAMPLING
#define SAMPLING filter_linear_mipmap, repeat_enable
#endif

uniform vec4 albedo_color : source_color;
uniform sampler2D albedo_texture : source_color, hint_default_white, SAMPLING;
uniform float alpha_scissor_threshold;
uniform float alpha_hash_scale;
uniform float metallic;
uniform float metallic_specular;
uniform sampler2D metallic_texture : hint_default_white, SAMPLING;
uniform vec4 metallic_channel;
uniform float roughness;
uniform sampler2D roughness_texture : hint_default_white, SAMPLING;
uniform vec4 roughness_channel;
uniform vec3 uv1_scale;
uniform vec3 uv1_offset;

#ifdef NORMAL_ENABLED
uniform sampler2D normal_texture : hint_normal, SAMPLING;
uniform float normal_scale;
#endif
#ifdef AO_ENABLED
uniform sampler2D ao_texture : hint_default_white, SAMPLING;
uniform vec4 ao_channel;
uniform float ao_light_affect;
#endif
#ifdef EMISSION_ENABLED
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLING;
uniform vec4 emission : source_color;
uniform float emission_energy_multiplier;
uniform bool emission_multiplies;
#endif
#ifdef BACKLIGHT_ENABLED
uniform sampler2D backlight_texture : hint_default_black, SAMPLING;
uniform vec4 backlight : source_color;
#endif
uniform float rim;
uniform float rim_tint;
uniform float subsurf_scatter_strength;
uniform float clearcoat;
uniform float clearcoat_roughness;
// Only for a built-in plant, or one from a world file.
uniform float translucency;
varying float openness;

#ifdef UV1_TRIPLANAR
uniform float uv1_triplanar_sharpness;
varying vec3 projected;
varying vec3 shares;
#define READ(map) (texture(map, projected.xy) * shares.z + texture(map, projected.xz) * shares.y \
	+ texture(map, projected.zy * vec2(-1.0, 1.0)) * shares.x)
#else
#define READ(map) texture(map, UV)
#endif

void vertex() {
	UV = UV * uv1_scale.xy + uv1_offset.xy;
#ifdef UV1_TRIPLANAR
	projected = VERTEX;
	shares = NORMAL;
#ifdef UV1_WORLD_TRIPLANAR
	projected = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	shares = normalize(MODEL_NORMAL_MATRIX * NORMAL);
#endif
	projected = (projected * uv1_scale + uv1_offset) * vec3(1.0, -1.0, 1.0);
	shares = pow(abs(shares), vec3(uv1_triplanar_sharpness));
	shares /= dot(shares, vec3(1.0));
#endif

#ifdef SHADED_AS_A_PLANT
	openness = CUSTOM2.w;
	COLOR.rgb = from_linear(COLOR.rgb * varied(translucency, sward_instance_of(MODEL_MATRIX).variation)
		* mix(0.55, 1.0, openness));
#elif !defined(VERTEX_COLOR_USE_AS_ALBEDO)
	// It is only the layer's tint.
	COLOR.rgb = from_linear(COLOR.rgb);
#elif defined(VERTEX_COLOR_IS_SRGB) && CURRENT_RENDERER != RENDERER_COMPATIBILITY
	COLOR.rgb = sward_linear(COLOR.rgb);
#endif
	SWARD_VERTEX;
}

void fragment() {
	vec4 surface_color = albedo_color * READ(albedo_texture) * COLOR;
	ALBEDO = surface_color.rgb;
	METALLIC = metallic * dot(READ(metallic_texture), metallic_channel);
	ROUGHNESS = roughness * dot(READ(roughness_texture), roughness_channel);
	SPECULAR = metallic_specular;
#ifdef CUT_OUT
	ALPHA = surface_color.a;
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
#ifdef HASHED
	ALPHA = surface_color.a;
	ALPHA_HASH_SCALE = alpha_hash_scale;
#endif
#ifdef BENT_NORMALS
	// They point out of the crown, on both sides of a leaf.
	NORMAL *= FRONT_FACING ? 1.0 : -1.0;
#endif
#ifdef NORMAL_ENABLED
	NORMAL_MAP = READ(normal_texture).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef AO_ENABLED
#ifdef AO_ON_UV2
	AO = dot(texture(ao_texture, UV2), ao_channel);
#else
	AO = dot(READ(ao_texture), ao_channel);
#endif
	AO_LIGHT_AFFECT = ao_light_affect;
#endif
#ifdef SHADED_AS_A_PLANT
	AO *= mix(0.5, 1.0, openness);
	BACKLIGHT = vec3(0.55 * translucency * openness);
#endif
#ifdef EMISSION_ENABLED
	vec3 glow = READ(emission_texture).rgb;
	EMISSION = (emission_multiplies ? emission.rgb * glow : emission.rgb + glow) * emission_energy_multiplier;
#endif
#ifdef BACKLIGHT_ENABLED
	BACKLIGHT = backlight.rgb + READ(backlight_texture).rgb;
#endif
#ifdef RIM_ENABLED
	RIM = rim;
	RIM_TINT = rim_tint;
#endif
#ifdef SUBSURF_SCATTER_ENABLED
	SSS_STRENGTH = subsurf_scatter_strength;
#endif
#ifdef CLEARCOAT_ENABLED
	CLEARCOAT = clearcoat;
	CLEARCOAT_ROUGHNESS = clearcoat_roughness;
#endif
}
