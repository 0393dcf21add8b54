// Water, drawn over the finished scene: it shows the bed through itself, and mirrors the land and the sky.

@group(1) @binding(0) var scene_colors: texture_2d<f32>;
@group(1) @binding(1) var scene_depths: texture_depth_multisampled_2d;

// How much of each color one meter of water takes, and the color of what it scatters back.
const MURK = vec3f(0.75, 0.42, 0.45);
const DEEP_COLOR = vec3f(0.008, 0.032, 0.05);
const MIRROR_STEPS = 14;

struct Vertex {
    // X and Z are in samples from the node's corner.
    @location(0) position: vec3f,
    @location(1) depth: f32,
    // X and Y are the node's corner, from the sample before the camera.
    @location(2) node: vec3f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) depth: f32,
}

@vertex
fn vertex(v: Vertex) -> Varyings {
    let across = (v.node.xy + v.position.xz - frame.past_sample) * frame.spacing;
    let position = vec3f(across.x, v.position.y - frame.place.y, across.y);
    return Varyings(frame.view_projection[frame.view] * vec4f(position, 1.0), position, v.depth);
}

fn scene_depth(uv: vec2f) -> f32 {
    let size = vec2f(textureDimensions(scene_depths));
    return frame.near / max(textureLoad(scene_depths, vec2i(clamp(uv * size, vec2f(0.0), size - 1.0)), 0), 1e-12);
}

fn scene_color(uv: vec2f) -> vec3f {
    let margin = 0.5 / vec2f(textureDimensions(scene_colors));
    return textureSampleLevel(scene_colors, smoothly, clamp(uv, margin, 1.0 - margin), 0.0).rgb;
}

// The slopes of two trains of ripples that run downwind, one along X and one along Z. Their speeds
// are fixed, so that no change of the wind makes them jump.
fn ripples(place: vec2f, meters: f32, speed: f32, footprint: f32) -> vec2f {
    let wind = sward_unit(vec3f(frame.breeze.x + 0.001, 0.0, frame.breeze.y)).xz;
    let run = sign(wind) * speed * frame.seconds;
    let along_x = noise_over((place - vec2f(run.x, 0.0)) * vec2f(2.0, 1.0), meters, 2.0 * footprint).zw - 0.5;
    let along_z = noise_over((place.yx - vec2f(run.y, 0.0)) * vec2f(2.0, 1.0), meters, 2.0 * footprint).wz - 0.5;
    return along_x * vec2f(1.0, 0.5) * abs(wind.x) + along_z * vec2f(0.5, 1.0) * abs(wind.y);
}

// Follows a ray across the picture until it passes behind something. Alpha says how sure the hit is.
fn mirrored_scene(position: vec3f, way: vec3f, pixel: vec2f) -> vec4f {
    let start = frame.view_projection[0] * vec4f(position, 1.0);
    let run = frame.view_projection[0] * vec4f(way, 0.0);
    var span = vec2f(0.0, (0.25 + 0.004 * start.w) * (1.0 + 0.3 * dither(pixel)));
    var is_hit = false;
    var uv = vec2f(0.0);
    var behind = 0.0;
    // The steps double until one hits, and then they halve the gap.
    for (var step = 0; step < MIRROR_STEPS + 4; step++) {
        let meters = select(span.y, 0.5 * (span.x + span.y), is_hit);
        let clip = start + run * meters;
        let at = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
        if (!is_hit && (step >= MIRROR_STEPS || clip.w < frame.near || at.y < -0.3)) {
            break;
        }
        let depth = scene_depth(at);
        // What stands in front of this water is not in its mirror.
        if (clip.w > depth && depth > start.w - 0.1 * meters) {
            span.y = meters;
            is_hit = true;
            uv = at;
            behind = (clip.w - depth) / (meters + 1.0);
        } else {
            span = vec2f(meters, select(1.9 * meters, span.y, is_hit));
        }
    }
    let sure = f32(is_hit) * smoothstep(-0.3, 0.0, uv.y) * (1.0 - smoothstep(0.5, 0.9, behind));
    return vec4f(scene_color(uv), sure);
}

// The color that it returns is already multiplied by the opacity in its alpha.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let place = frame.place.xz + in.position.xz;
    let way = normalize(in.position);
    let ahead = dot(in.position, frame.forward);
    let footprint = sqrt(length(dpdx(in.position)) * length(dpdy(in.position)));

    // A gust roughens the water in patches, and leaves a mirror between them.
    let gust = smoothstep(-0.25, 0.45, gust_at(place) / (1.0 + footprint * footprint) + 1.1 * (noise_over(place, 256.0, footprint).x - 0.5));
    let wind = min(length(frame.breeze) / 8.0, 2.0);
    let rough = wind * (0.15 + 0.85 * gust) * smoothstep(0.0, 0.5, in.depth);
    let slopes = ripples(place, 32.0, 0.75, footprint) * (0.012 + 0.06 * wind) + ripples(place, 4.0, 0.375, footprint) * 0.42 * rough;
    let normal = normalize(vec3f(-slopes.x, 1.0, -slopes.y));

    // Nearby, the picture says how deep the bed or a stem is. Far away the drawn bed is too coarse.
    let own_uv = in.clip.xy / vec2f(textureDimensions(scene_colors));
    let bent_uv = own_uv + slopes * min(in.depth, 1.0) / (ahead + 1.0);
    let uv = select(own_uv, bent_uv, scene_depth(bent_uv) > ahead);
    let seen = (scene_depth(uv) / ahead - 1.0) * abs(in.position.y);
    let depth = max(mix(select(in.depth, min(seen, in.depth + 0.5), seen > 0.0), in.depth, smoothstep(30.0, 90.0, ahead)), 0.0);

    let sunshine = sunshine_at(in.position, vec3f(0.0, 1.0, 0.0), in.clip.xy);
    let body = Surface(in.position, normal, DEEP_COLOR, 1.0, 0.0, 1.0, 0.0, 0.0, sunshine);
    let clear = exp(-MURK * depth * (2.6 - abs(way.y)));
    let below = mix(light(body).rgb, scene_color(uv) * 0.8, clear);

    // Ripples that are too small to see tilt the mirror toward the eye, and blur it.
    let blur = rough * smoothstep(0.005, 0.15, footprint);
    let mirror = reflect(way, normal);
    let upward = normalize(vec3f(mirror.x, abs(mirror.y) + 0.14 * blur, mirror.z));
    let land = mirrored_scene(in.position, upward, in.clip.xy);
    var above = mix(cloudy_sky_toward(upward), land.rgb, land.a * (1.0 - 0.3 * min(blur, 1.0)));
    above = mix(horizon_toward(way), above, clearness(in.position));
    let fresnel = 0.04 + 0.96 * pow(clamp(1.0 - abs(dot(way, normal)) - 0.1 * blur, 0.0001, 1.0), 5.0);

    var glitter = body;
    glitter.roughness = 0.1 + 0.25 * min(blur, 1.0);
    glitter.gloss = 0.5;
    let color = mix(below, above, fresnel) + min(highlight(glitter, way), vec3f(3.0)) * frame.sunlight * sunshine;
    return vec4f(color, 1.0) * smoothstep(0.0, 0.07, in.depth);
}
