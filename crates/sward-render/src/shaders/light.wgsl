// The sun, the sky, shadows and haze, and what grows on the ground.

@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var finely: sampler;
@group(0) @binding(3) var comparing: sampler_comparison;
@group(0) @binding(4) var shadow_maps: texture_depth_2d_array;
// Two noises, and the slopes of the first.
@group(0) @binding(5) var noises: texture_2d<f32>;
// For each level: the low plants' color and share of the ground, and then the crowns'.
@group(0) @binding(6) var covers: texture_2d_array<f32>;

struct Lit {
    // In alpha, the share of the light that comes straight from the sun.
    @location(0) color: vec4f,
    // Whether it casts contact shadows.
    @location(1) contact: f32,
}

struct Surface {
    position: vec3f,
    normal: vec3f,
    albedo: vec3f,
    openness: f32,
    translucency: f32,
    sunshine: f32,
}

fn noise_at(point: vec2f) -> vec4f {
    return textureSampleLevel(noises, smoothly, point, 0.0);
}

// The samplers repeat. To clamp or to mirror, this keeps the filter a pixel's width clear of the edges.
// There are two bits of wrap for each axis.
fn wrapped_uv(uv: vec2f, wrap: u32, texels: u32) -> vec2f {
    let mode = vec2u(wrap & 3u, wrap >> 2u);
    let folded = select(uv, 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0), mode == vec2u(2u));
    let pixel = max(length(dpdx(uv)), length(dpdy(uv)));
    let margin = min(max(0.5 / f32(texels), pixel), 0.5);
    return select(clamp(folded, vec2f(margin), vec2f(1.0 - margin)), uv, mode == vec2u(0u));
}

// Each level reaches four times as far as the last.
fn cover_level(position: vec3f) -> f32 {
    return clamp(0.5 * log2(max(max(abs(position.x), abs(position.z)), 1.0) / 96.0) + 1.0, 0.0, 3.0);
}

fn cover_of(position: vec3f, level: f32, crowns: i32) -> vec4f {
    let uv = (frame.place.xz + position.xz) / (256.0 * exp2(2.0 * level));
    let texel = textureSampleLevel(covers, smoothly, uv, 2 * i32(level) + crowns, 0.0);
    return vec4f(texel.rgb * texel.rgb, texel.a);
}

fn cover_at(position: vec3f, crowns: i32) -> vec4f {
    let level = cover_level(position);
    let coarser = cover_of(position, min(floor(level) + 1.0, 3.0), crowns);
    return mix(cover_of(position, floor(level), crowns), coarser, smoothstep(0.7, 1.0, fract(level)));
}

// Lush and dry patches, which low plants share with the ground under them.
fn patches(position: vec3f) -> vec3f {
    let place = frame.place.xz + position.xz;
    let broad = noise_at(place / 512.0).x;
    let fine = noise_at(place / 64.0 + 1.5 * broad).xy;
    let dryness = smoothstep(0.36, 0.7, 0.55 * broad + 0.45 * fine.x);
    return mix(vec3f(0.72, 0.92, 0.8), vec3f(1.35, 1.1, 1.05), dryness) * (0.6 + 0.8 * fine.y);
}

fn sunshine_at(position: vec3f, normal: vec3f, pixel: vec2f) -> f32 {
    let depth = dot(position, frame.forward) * (1.0 + 0.08 * dither(pixel));
    let cascade = u32(dot(step(frame.cascade_ends.xyz, vec3f(depth)), vec3f(1.0)));
    let lifted = position + (1.6 * normal + frame.sun) * frame.cascade_texels[cascade];
    let at = (frame.view_projection[cascade + 1u] * vec4f(lifted, 1.0)).xyz * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0);
    let texel = 1.0 / f32(textureDimensions(shadow_maps).x);
    var sum = 0.0;
    var offset = vec2f(0.9, 0.4) * texel;
    for (var tap = 0; tap < 4; tap++) {
        sum += textureSampleCompareLevel(shadow_maps, comparing, at.xy + offset, cascade, at.z);
        offset = vec2f(-offset.y, offset.x);
    }
    return mix(0.25 * sum, 1.0, smoothstep(0.85, 1.0, depth / frame.cascade_ends.w));
}

fn daylight() -> f32 {
    return smoothstep(-0.15, 0.2, frame.sun.y);
}

// From 0 opposite the sun to 1 at it. Rounding must not take it out of what `pow` is defined for.
fn sunward(way: vec3f) -> f32 {
    return clamp(0.5 + 0.5 * dot(way, frame.sun), 0.001, 1.0);
}

// Without clouds or the sun's disc. At the horizon it is the haze's color.
fn sky_toward(way: vec3f) -> vec3f {
    let toward = sunward(way);
    let horizon = mix(vec3f(0.55, 0.7, 0.92), frame.sunlight * vec3f(0.34, 0.34, 0.22) + vec3f(0.12, 0.15, 0.14), pow(toward, 4.0));
    let sky = mix(vec3f(0.085, 0.24, 0.64), horizon, exp((1.8 * pow(toward, 8.0) - 4.2) * max(way.y, 0.0)));
    return sky * daylight() + frame.sunlight * (vec3f(0.16, 0.14, 0.04) * pow(toward, 36.0) + 0.4 * pow(toward, 500.0) + 1.5 * pow(toward, 6000.0));
}

fn light(surface: Surface) -> vec4f {
    let meters = length(surface.position);
    let way = surface.position / meters;
    let facing = dot(surface.normal, frame.sun);
    // Light wraps around thin leaves, and shines through them toward the eye.
    let wrap = 0.4 * surface.translucency;
    let front = clamp((facing + wrap) / (1.0 + wrap), 0.0, 1.0);
    let toward = sunward(way);
    let through = surface.translucency * (0.04 + 0.9 * pow(toward, 5.0)) * vec3f(1.15, 1.2, 0.45);
    let glint = pow(max(dot(surface.normal, sward_unit(frame.sun - way)), 0.1), 22.0) * 0.022 * front;
    let direct = (surface.albedo * (front + through) + glint) * frame.sunlight * surface.sunshine;
    let around = mix(vec3f(0.2, 0.2, 0.1), vec3f(0.5, 0.62, 0.85), 0.5 + 0.5 * surface.normal.y) * daylight()
        + frame.sunlight * 0.045 * (1.0 + facing + 1.5 * surface.translucency);
    let color = direct + surface.albedo * around * mix(surface.openness, sqrt(max(surface.openness, 0.0)), 0.5);

    // The air thins out above the camera.
    let depth = frame.haze * meters * exp(-clamp(surface.position.y / 900.0, 0.0, 3.0));
    let clear = exp(-depth * vec3f(0.8, 0.95, 1.25));
    let hazy = mix(sky_toward(normalize(vec3f(way.x, 0.0001, way.z))), color, clear);
    return vec4f(hazy, direct.g * clear.g / max(hazy.g, 0.00001));
}
