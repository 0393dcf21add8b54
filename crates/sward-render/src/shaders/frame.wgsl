// What every pass knows of the frame. Positions are measured from the camera.

// The camera's view, and then the cascades'.
const VIEWS = 5u;

// Whether the target wants sRGB values, and does not make them itself.
override encodes = false;

struct Frame {
    view_projection: array<mat4x4f, VIEWS>,
    // The camera's without its jitter: of this frame, and of the last one from where that stood.
    steady_projections: array<mat4x4f, 2>,
    // Five for each view, facing inward.
    planes: array<vec4f, 25>,
    // The first two reach the picture's edges at a depth of 1.
    right: vec3f,
    near: f32,
    up: vec3f,
    // Whether the camera turns counterclockwise triangles into clockwise ones.
    is_mirrored: u32,
    forward: vec3f,
    // How much of the light one meter of air takes, at the height of `haze_floor`.
    haze: f32,
    sun: vec3f,
    // How strongly a gust shows on a meadow.
    waves: f32,
    // The camera's world position, with X and Z wrapped to the period of all that is drawn from them.
    place: vec3f,
    level_count: u32,
    // Each light is the color that it gives to a white surface that faces it.
    sunlight: vec3f,
    job_count: u32,
    sky_light: vec3f,
    haze_floor: f32,
    ground_light: vec3f,
    // The wind's time, wrapped.
    seconds: f32,
    fog_color: vec3f,
    // With 2, each record is followed by that of the last frame.
    record_stride: u32,
    // From the last frame's camera to this one.
    camera_step: vec3f,
    exposure: f32,
    cascade_ends: vec4f,
    cascade_texels: vec4f,
    // How many pixels a meter covers, times the view's detail: from a meter away in perspective, and
    // in an orthographic view. One of them is 0.
    lens: vec2f,
    // The mean wind along X and Z, in meters a second.
    breeze: vec2f,
    // The meters between the ground's samples, and how far the camera is past one, in samples.
    spacing: vec2f,
    past_sample: vec2f,
    // Where the ground turns alpine, and where it is fully so.
    tree_line: vec2f,
    record_room: u32,
    view: u32,
    // The ground's edges, as [x0, z0, x1, z1].
    ground_rect: vec4f,
    // The means of the cover's three layers, for the land that it does not reach.
    mean_cover: array<vec4f, 3>,
    // For the color map and for each splat texture: the UV at the camera, and how much of it a meter
    // is. That is 0 for an image that is not there.
    ground_uvs: array<vec4f, 5>,
    origin: SwardOrigin,
    // Of this frame, and of the last.
    fronts: array<SwardFronts, 2>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// The unit direction from the eye to a point.
fn way_to(position: vec3f) -> vec3f {
    return select(sward_unit(position), frame.forward, frame.lens.y > 0.0);
}

fn for_target(color: vec3f) -> vec3f {
    let encoded = select(1.055 * pow(max(color, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color < vec3f(0.0031308));
    return select(color, encoded, encodes);
}
