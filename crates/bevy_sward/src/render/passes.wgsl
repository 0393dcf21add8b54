
// A plant's fragments: lit by Bevy, or for its prepass and its shadows.

@group(#{MATERIAL_BIND_GROUP}) @binding(3) var textures: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var impostor_colors: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var impostor_normals: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var smoothly: sampler;

struct Surface {
    color: vec3f,
    // The share of the pixel.
    covered: f32,
    normal: vec3f,
    openness: f32,
}

// The sampler repeats. To clamp or to mirror, this keeps its filter a pixel's width clear of the edges.
fn wrapped_uv(in: Varyings) -> vec2f {
    let mode = vec2u(in.wrap & 3u, in.wrap >> 2u);
    let folded = select(in.uv, 1.0 - abs(2.0 * fract(0.5 * in.uv) - 1.0), mode == vec2u(2u));
    let pixel = max(length(dpdx(in.uv)), length(dpdy(in.uv)));
    let margin = min(max(0.5 / f32(textureDimensions(textures).x), pixel), 0.5);
    return select(clamp(folded, vec2f(margin), vec2f(1.0 - margin)), in.uv, mode == vec2u(0u));
}

fn surface_of(in: Varyings) -> Surface {
    let layer = u32(in.material.x);
#ifdef SWARD_IMPOSTOR
    let texel = textureSample(impostor_colors, smoothly, in.uv, layer);
    let facing = textureSample(impostor_normals, smoothly, in.uv, layer);
    let normal = sward_rotate(in.rotation, sward_unit(2.0 * facing.xyz - 1.0) * in.normal);
    let openness = facing.a;
#else
    let texel = textureSample(textures, smoothly, wrapped_uv(in), layer);
    // A leaf's normal points out of its crown, from whichever side it is seen.
    let is_behind = in.material.z == 0.0 && dot(in.normal, normalize(in.position - view.world_position)) > 0.5;
    let normal = sward_unit(in.normal) * select(1.0, -1.0, is_behind);
    let openness = in.color.a;
#endif
#ifdef SWARD_COVERAGE
    let covered = saturate((texel.a - in.material.y) / max(fwidth(texel.a), 0.0001) + 0.5);
#else
    let covered = step(in.material.y, texel.a);
#endif
    if (in.material.y > 0.0 && covered == 0.0) {
        discard;
    }
    return Surface(texel.rgb * in.color.rgb, select(1.0, covered, in.material.y > 0.0), normal, openness);
}

#ifndef PREPASS_PIPELINE

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let surface = surface_of(in);
    var pbr = pbr_types::pbr_input_new();
    pbr.material.base_color = vec4f(surface.color, 1.0);
    pbr.material.perceptual_roughness = 0.9;
    pbr.material.reflectance = vec3f(0.2);
    pbr.material.diffuse_transmission = 0.35 * in.material.z;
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
        lit.world_position += vec4f(lights.directional_lights[0].direction_to_light * 1.1 * in.material.w, 0.0);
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
fn fragment(in: Varyings) -> Prepass {
    let surface = surface_of(in);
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
fn fragment(in: Varyings) {
    _ = surface_of(in);
}

#endif
