
// A plant's fragments: lit by Bevy, or for its prepass and its shadows.

@group(#{MATERIAL_BIND_GROUP}) @binding(4) var color_map: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var color_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var normal_map: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var normal_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var roughness_map: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(9) var roughness_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var occlusion_map: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(11) var occlusion_sampler: sampler;

struct Surface {
    color: vec3f,
    // The share of the pixel.
    covered: f32,
    normal: vec3f,
    openness: f32,
    roughness: f32,
    metallic: f32,
}

fn surface_of(in: Varyings, is_front: bool) -> Surface {
    let texel = textureSample(color_map, color_sampler, in.uvs.xy);
    var surface = Surface(texel.rgb * in.color.rgb, 1.0, sward_unit(in.normal), in.color.a, material.roughness, material.metallic);
#ifdef SWARD_IMPOSTOR
    let facing = textureSample(normal_map, normal_sampler, in.uvs.xy);
    surface.normal = sward_rotate(in.rotation, sward_unit(2.0 * facing.xyz - 1.0) * in.normal);
    surface.openness = facing.a;
    let is_culled = false;
#else
    let steps = steps_of(in.position, in.uvs);
#ifdef SWARD_MAPS
    let bumps = textureSample(normal_map, normal_sampler, map_uv(material, in.uvs, 0u)).xyz;
    let finish = textureSample(roughness_map, roughness_sampler, map_uv(material, in.uvs, 1u));
    let occlusion = textureSample(occlusion_map, occlusion_sampler, map_uv(material, in.uvs, 2u)).x;
    surface.normal = mapped_normal(material, surface.normal, bumps, steps);
    surface.roughness *= finish.g;
    surface.metallic *= finish.b;
    surface.openness *= saturate(mix(1.0, occlusion, material.occlusion_strength));
#endif
    let from_eye = select(in.position - view.world_position, -view.world_from_view[2].xyz, view.clip_from_view[3].w == 1.0);
    surface.normal *= side_of(material, in.normal, from_eye, steps);
    let is_culled = material.is_double_sided == 0u && is_front == (in.showing.w < 0.0);
#endif
#ifdef SWARD_COVERAGE
    let covered = saturate((texel.a - material.cutoff) / max(fwidth(texel.a), 0.0001) + 0.5);
#else
    let covered = step(material.cutoff, texel.a);
#endif
    surface.covered = select(1.0, covered, material.cutoff > 0.0);
    let draw = dither(in.clip.xy);
    if (is_culled || surface.covered == 0.0 || draw < in.showing.x || draw >= in.showing.y) {
        discard;
    }
    return surface;
}

#ifndef PREPASS_PIPELINE

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let surface = surface_of(in, is_front);
    var pbr = pbr_types::pbr_input_new();
    pbr.material.base_color = vec4f(surface.color, 1.0);
    pbr.material.perceptual_roughness = surface.roughness;
    pbr.material.metallic = surface.metallic;
    // Leaves shade each other's highlights.
    pbr.material.reflectance = vec3f(select(0.5, 0.25, material.translucency > 0.0));
    pbr.material.diffuse_transmission = 0.35 * material.translucency;
    // What a leaf lets through is not taken from what it reflects.
    pbr.material.base_color /= vec4f(vec3f(1.0 - pbr.material.diffuse_transmission), 1.0);
    pbr.material.flags |= pbr_types::STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    pbr.flags = mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT | mesh_types::MESH_FLAGS_TRANSMITTED_SHADOW_RECEIVER_BIT;
    pbr.frag_coord = in.clip;
    pbr.world_position = vec4f(in.position, 1.0);
    pbr.world_normal = surface.normal;
    pbr.N = surface.normal;
    pbr.is_orthographic = view.clip_from_view[3].w == 1.0;
    pbr.V = pbr_functions::calculate_view(pbr.world_position, pbr.is_orthographic);
    var openness = surface.openness;
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
    openness = min(openness, textureLoad(screen_space_ambient_occlusion_texture, vec2i(in.clip.xy), 0).r);
#endif
    pbr.diffuse_occlusion = vec3f(openness);
    pbr.specular_occlusion = openness;

    var lit = pbr;
#ifdef SWARD_IMPOSTOR
    // It is lit on the crown's sunny side, clear of its own flat shadow, and its inside is darkened.
    if (lights.n_directional_lights > 0u) {
        lit.world_position += vec4f(lights.directional_lights[0].direction_to_light * 1.1 * in.showing.z, 0.0);
    }
    lit.material.base_color *= vec4f(vec3f(0.3 + 0.6 * openness), 1.0);
#endif
    let color = pbr_functions::main_pass_post_lighting_processing(pbr, pbr_functions::apply_pbr_lighting(lit));
    return vec4f(color.rgb, surface.covered);
}

#else ifdef PREPASS_FRAGMENT

struct Prepass {
#ifdef NORMAL_PREPASS
    @location(0) normal: vec4f,
#endif
#ifdef MOTION_VECTOR_PREPASS
    @location(1) motion: vec2f,
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    @builtin(frag_depth) depth: f32,
#endif
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> Prepass {
    let surface = surface_of(in, is_front);
    var out: Prepass;
#ifdef NORMAL_PREPASS
    out.normal = vec4f(0.5 * surface.normal + 0.5, 1.0);
#endif
#ifdef MOTION_VECTOR_PREPASS
    let now = view.unjittered_clip_from_world * vec4f(in.position, 1.0);
    let before = previous_view_uniforms.clip_from_world * vec4f(in.previous_position, 1.0);
    out.motion = (now.xy / now.w - before.xy / before.w) * vec2f(0.5, -0.5);
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.depth = in.unclipped_depth;
#endif
    return out;
}

#else

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) {
    _ = surface_of(in, is_front);
}

#endif
