// Contact shadows, and tone mapping into the caller's target.

@group(1) @binding(0) var colors: texture_2d<f32>;
@group(1) @binding(1) var depths: texture_depth_multisampled_2d;
@group(1) @binding(2) var contacts: texture_multisampled_2d<f32>;

const CONTACT_STEPS = 10;
const CONTACT_METERS = 0.7;
const CONTACT_SIGHT = 45.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn depth_at(pixel: vec2f) -> f32 {
    return frame.near / max(textureLoad(depths, vec2i(pixel), 0), 1e-12);
}

// Walks a short way toward the sun, and looks for casters that the camera sees in front of that line.
fn contact_shadow(pixel: vec2f) -> f32 {
    let size = vec2f(textureDimensions(colors));
    let depth = depth_at(pixel);
    if (depth > CONTACT_SIGHT) {
        return 0.0;
    }
    let across = 2.0 * pixel / size - 1.0;
    let position = (frame.forward + frame.right * across.x - frame.up * across.y) * depth;
    var hits = 0.0;
    for (var step = 0; step < CONTACT_STEPS; step++) {
        let meters = (f32(step) + 0.3 + dither(pixel)) * CONTACT_METERS / f32(CONTACT_STEPS);
        let clip = frame.view_projection[0] * vec4f(position + frame.sun * meters, 1.0);
        let there = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * size;
        if (all(there >= vec2f(0.0)) && all(there < size)) {
            let behind = clip.w - depth_at(there);
            hits += f32(behind > 0.004 * depth && behind < 0.1 + 0.01 * depth) * textureLoad(contacts, vec2i(there), 0).x;
        }
    }
    return (1.0 - exp(-0.55 * hits)) * (1.0 - smoothstep(0.5 * CONTACT_SIGHT, CONTACT_SIGHT, depth));
}

// Colors up to the knee stay as they are. Brighter ones keep their hue, and slowly turn white.
fn tone_map(color: vec3f) -> vec3f {
    const KNEE = 0.55;
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    let lowered = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(lowered), color * (lowered / peak), 1.0 / (1.0 + 0.09 * (peak - lowered)));
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let lit = max(textureLoad(colors, vec2i(pixel.xy), 0), vec4f(0.0));
    let color = tone_map(frame.exposure * lit.rgb * (1.0 - 0.8 * min(lit.a, 1.0) * contact_shadow(pixel.xy)));
    // Half a step of noise keeps the sky from showing bands.
    let even = color + sqrt(color) * (dither(pixel.xy) - 0.5) / 128.0;
    return vec4f(for_target(even), 1.0);
}
