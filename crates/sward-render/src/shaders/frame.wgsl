// What every pass knows of the frame. Positions are measured from the camera.

// The camera's view, and then the cascades'.
const VIEWS = 5u;

struct Frame {
    view_projection: array<mat4x4f, VIEWS>,
    // Five for each view, facing inward.
    planes: array<vec4f, 25>,
    // The first two reach the picture's edges at a depth of 1.
    right: vec3f,
    near: f32,
    up: vec3f,
    // How many pixels long a meter looks from a meter away, times the view's detail.
    pixels: f32,
    forward: vec3f,
    haze: f32,
    sun: vec3f,
    waves: f32,
    // The camera's world position, with X and Z wrapped to the period of all that is drawn from them.
    place: vec3f,
    level_count: u32,
    sunlight: vec3f,
    job_count: u32,
    cascade_ends: vec4f,
    cascade_texels: vec4f,
    // The meters between the ground's samples, and how far the camera is past one, in samples.
    spacing: vec2f,
    past_sample: vec2f,
    // Where the ground turns alpine, and where it is fully so.
    tree_line: vec2f,
    record_room: u32,
    view: u32,
    origin: SwardOrigin,
    fronts: SwardFronts,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// From 0 up to 1, and evenly spread among neighbors (Jimenez, 2014).
fn dither(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(floor(pixel), vec2f(0.06711056, 0.00583715))));
}
