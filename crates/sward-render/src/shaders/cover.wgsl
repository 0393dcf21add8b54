// The noise, and what grows on the ground. Low plants and the ground under them share both.

@group(0) @binding(1) var smoothly: sampler;
// A broad noise, a grainy one, and the slopes of the first.
@group(0) @binding(5) var noises: texture_2d<f32>;
// Three layers for each level. `terrain/cover/texels.rs` says what they hold.
@group(0) @binding(6) var covers: texture_2d_array<f32>;

// The maps reach this many meters from the camera at the first level, and twice as far at each next.
const COVER_REACH = 96.0;
const LAST_COVER = 6.0;
const LOW = 0;
const CROWNS = 1;
const LIMITS = 2;

fn noise_at(point: vec2f) -> vec4f {
    return textureSampleLevel(noises, smoothly, point, 0.0);
}

// The noise that repeats after some meters, for a pixel that is `footprint` meters wide. It fades out
// before its repeats would show as a grid.
fn noise_over(place: vec2f, meters: f32, footprint: f32) -> vec4f {
    let level = log2(footprint * 256.0 / meters);
    return mix(textureSampleLevel(noises, smoothly, place / meters, level), vec4f(0.5), smoothstep(1.0, 3.5, level));
}

// Turns a place so that the repeats of two noises do not line up. It keeps the period of `frame.place`.
fn turned(place: vec2f) -> vec2f {
    return vec2f(place.x + 0.5 * place.y, place.y - 0.5 * place.x);
}

fn cover_level(position: vec3f) -> f32 {
    let far = abs(position);
    return max(log2(max(max(far.x, far.z), max(far.y, 1.0)) / COVER_REACH) + 1.0, 0.0);
}

fn cover_of(position: vec3f, level: f32, layer: i32) -> vec4f {
    let uv = (frame.place.xz + position.xz) / (256.0 * exp2(level));
    return textureSampleLevel(covers, smoothly, uv, 3 * i32(level) + layer, 0.0);
}

// The meters to which some plants are drawn, from a channel of the limits and their share of the ground.
fn reach_of(channel: f32, share: f32) -> f32 {
    return exp2(16.0 * min(channel / max(share, 0.004), 1.0));
}

// From 0 where single blades show, to 1 where they are lit as the ground between them is.
fn remoteness(meters: f32, reach: f32) -> f32 {
    return smoothstep(0.1, 0.85, meters / min(reach, 80.0));
}

const MEADOW_TRANSLUCENCY = 0.42;
const MEADOW_OPENNESS = 0.8;
const MEADOW_GLOSS = 0.06;

// A factor on the color of low plants: lush and dry patches, the shade of the crowns, and the paler
// side that a blade shows in a gust.
fn meadow_shade(position: vec3f, footprint: f32, crowns: f32, gust: f32) -> vec3f {
    let place = frame.place.xz + position.xz;
    let broad = noise_over(place, 1024.0, footprint);
    let fine = noise_over(turned(place), 128.0, footprint);
    let dryness = smoothstep(0.34, 0.7, 0.78 * broad.x + 0.22 * fine.x);
    let patches = mix(vec3f(0.66, 0.8, 0.9), vec3f(1.22, 1.0, 1.3), dryness) * (0.78 + 0.16 * fine.y + 0.28 * broad.y);
    return patches * (1.0 - 0.3 * crowns) * (1.0 + frame.waves * gust);
}

// What the gust fronts add to the wind's load, at a place on the ground.
fn gust_at(place: vec2f) -> f32 {
    let steps = vec2u(vec2i(floor(place * 64.0))) << vec2u(14u);
    return sward_front(frame.fronts[0].first, steps, 0.5) + sward_front(frame.fronts[0].second, steps, 0.5);
}
