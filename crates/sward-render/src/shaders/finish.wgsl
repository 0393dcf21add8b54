// Contact shadows, and tone mapping into the caller's target.

// Whether the target wants sRGB values, and does not make them itself.
override encodes = false;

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

// A gentle toe and a long shoulder. What is very bright turns white, not a more saturated color.
fn tone_map(color: vec3f) -> vec3f {
    let mixed = mix(color, vec3f(dot(color, vec3f(0.3, 0.55, 0.15))), 0.05);
    let lifted = pow(1.45 * mixed + 1e-9, vec3f(1.32));
    return lifted / (lifted + 0.62);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let lit = max(textureLoad(colors, vec2i(pixel.xy), 0), vec4f(0.0));
    let color = tone_map(lit.rgb * (1.0 - 0.8 * min(lit.a, 1.0) * contact_shadow(pixel.xy)));
    // Half a step of noise keeps the sky from showing bands.
    let even = color + sqrt(color) * (dither(pixel.xy) - 0.5) / 128.0;
    let encoded = select(1.055 * pow(max(even, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * even, even < vec3f(0.0031308));
    return vec4f(select(even, encoded, encodes), 1.0);
}
