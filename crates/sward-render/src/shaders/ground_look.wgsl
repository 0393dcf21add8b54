// The user's own colors for the ground.

// Without them, all of this compiles away.
override has_look = false;

@group(1) @binding(0) var ground_colors: texture_2d<f32>;
@group(1) @binding(1) var ground_splats: texture_2d<f32>;
@group(1) @binding(2) var first_texture: texture_2d<f32>;
@group(1) @binding(3) var second_texture: texture_2d<f32>;
@group(1) @binding(4) var third_texture: texture_2d<f32>;
@group(1) @binding(5) var fourth_texture: texture_2d<f32>;
@group(1) @binding(6) var clamped: sampler;

// Multiplied by its weight. It is projected along each axis that the ground faces, by `sides`.
fn splat(texture: texture_2d<f32>, uvs: vec4f, weight: f32, position: vec3f, steps: mat2x3f, sides: vec3f) -> vec4f {
    var color = vec3f(0.0);
    if (weight == 0.0 || uvs.z == 0.0) {
        return vec4f(0.0);
    }
    let at = vec3f(uvs.x, -frame.place.y * uvs.z, uvs.y) + position * vec3f(1.0, -1.0, 1.0) * uvs.z;
    let across = steps[0] * uvs.z;
    let down = steps[1] * uvs.z;
    if (sides.x > 0.0) {
        color += sides.x * textureSampleGrad(texture, finely, at.zy, across.zy, down.zy).rgb;
    }
    if (sides.y > 0.0) {
        color += sides.y * textureSampleGrad(texture, finely, at.xz, across.xz, down.xz).rgb;
    }
    if (sides.z > 0.0) {
        color += sides.z * textureSampleGrad(texture, finely, at.xy, across.xy, down.xy).rgb;
    }
    return vec4f(color, 1.0) * weight;
}

// The color, multiplied by the share of the ground that has it, which is in alpha.
fn own_color(position: vec3f, steps: mat2x3f, normal: vec3f) -> vec4f {
    let uvs = frame.ground_uvs;
    let uv = uvs[0].xy + position.xz * uvs[0].zw;
    let across = steps[0].xz * uvs[0].zw;
    let down = steps[1].xz * uvs[0].zw;
    // Beyond its edges, the maps are mirrored as the land is, and soon fade out.
    let beyond = max(abs(uv - 0.5) - 0.5, vec2f(0.0));
    let inside = 1.0 - smoothstep(0.0, 0.1, length(beyond));
    if (!has_look || inside == 0.0) {
        return vec4f(0.0);
    }
    let squares = max(normal * normal - 0.12, vec3f(0.0));
    let sides = squares / (squares.x + squares.y + squares.z);
    let mirrored = 1.0 - abs(1.0 - abs(uv));
    let weights = textureSampleGrad(ground_splats, clamped, mirrored, across, down);
    var color = splat(first_texture, uvs[1], weights.x, position, steps, sides) + splat(second_texture, uvs[2], weights.y, position, steps, sides)
        + splat(third_texture, uvs[3], weights.z, position, steps, sides) + splat(fourth_texture, uvs[4], weights.w, position, steps, sides);
    color /= max(color.a, 1.0);
    let map = textureSampleGrad(ground_colors, clamped, mirrored, across, down);
    return inside * mix(color, vec4f(map.rgb * (color.rgb + 1.0 - color.a), 1.0), map.a);
}
