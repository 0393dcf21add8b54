// The material of a plant or of a surface.

// Whether the material has any map but its color. The rest compiles away.
override has_maps = false;

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var normal_map: texture_2d<f32>;
@group(1) @binding(4) var normal_sampler: sampler;
@group(1) @binding(5) var roughness_map: texture_2d<f32>;
@group(1) @binding(6) var roughness_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;

// A vertex of a model, as `PackedVertex` has it.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) uvs: vec4f,
    @location(2) normal: vec4f,
    // The square root of the color, and the openness.
    @location(3) color: vec4f,
    @location(4) branch1: vec4f,
    @location(5) branch2: vec4f,
    @location(6) phases_ripple_level: vec4f,
}

// All of a surface but its sunshine. `color` has the texture's color in it, and the openness.
fn surface_of(position: vec3f, normal: vec3f, uvs: vec4f, color: vec4f) -> Surface {
    let steps = steps_of(position, uvs);
    var surface = Surface(position, sward_unit(normal), color.rgb, color.a, material.translucency, material.roughness, material.metallic, 1.0, 1.0);
    let side = side_of(material, normal, way_to(position), steps);
    if (has_maps) {
        let bumps = textureSample(normal_map, normal_sampler, map_uv(material, uvs, 0u)).xyz;
        let finish = textureSample(roughness_map, roughness_sampler, map_uv(material, uvs, 1u));
        let occlusion = textureSample(occlusion_map, occlusion_sampler, map_uv(material, uvs, 2u)).x;
        surface.normal = mapped_normal(material, surface.normal, bumps, steps);
        surface.roughness *= finish.g;
        surface.metallic *= finish.b;
        surface.openness *= clamp(mix(1.0, occlusion, material.occlusion_strength), 0.0, 1.0);
    }
    surface.normal *= side;
    return surface;
}
