// Draws surfaces: with their models, or else as plain earth and stone.

@group(1) @binding(0) var textures: texture_2d_array<f32>;

struct Pose {
    // The rows of the matrix from the mesh to the camera.
    @location(8) x: vec4f,
    @location(9) y: vec4f,
    @location(10) z: vec4f,
    // The position that the surface was added with, wrapped. It keeps the noise on a moving surface.
    @location(11) place: vec3f,
}

// A vertex of a model, as `plants.wgsl` describes it.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) normal: vec4f,
    @location(3) color: vec4f,
    @location(7) numbers: vec4u,
}

struct Plain {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) place: vec3f,
}

struct Modeled {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(perspective, centroid) normal: vec3f,
    @location(3) @interpolate(perspective, centroid) color: vec4f,
    @location(4) @interpolate(flat) numbers: vec4u,
}

fn posed(pose: Pose, vertex: vec3f) -> vec3f {
    return vec4f(vertex, 1.0) * mat3x4f(pose.x, pose.y, pose.z);
}

fn squared_scale(pose: Pose) -> vec3f {
    return pose.x.xyz * pose.x.xyz + pose.y.xyz * pose.y.xyz + pose.z.xyz * pose.z.xyz;
}

// The normal of the triangle under a pixel, on the side that the camera sees.
fn face_at(position: vec3f) -> vec3f {
    let normal = sward_unit(cross(normalize(dpdx(position)), normalize(dpdy(position))));
    return select(normal, -normal, dot(normal, position) > 0.0);
}

@vertex
fn plain(@location(0) vertex: vec3f, pose: Pose) -> Plain {
    let position = posed(pose, vertex);
    let place = pose.place + vertex * sqrt(squared_scale(pose));
    return Plain(frame.view_projection[frame.view] * vec4f(position, 1.0), position, place);
}

// The noises as seen along the three axes, mixed by how squarely each one sees the triangle.
fn from_all_sides(place: vec3f, weights: vec3f) -> vec2f {
    return textureSample(noises, finely, place.zy).xy * weights.x
        + textureSample(noises, finely, place.xz).xy * weights.y
        + textureSample(noises, finely, place.xy).xy * weights.z;
}

@fragment
fn light_plain(in: Plain) -> Lit {
    let normal = face_at(in.position);
    let squares = normal * normal * normal * normal;
    let weights = squares / (squares.x + squares.y + squares.z + 0.000001);
    let broad = from_all_sides(in.place / vec3f(32.0, 12.0, 32.0), weights);
    let grain = from_all_sides(in.place / 4.0, weights);
    let earth = mix(vec3f(0.12, 0.082, 0.046), vec3f(0.2, 0.15, 0.09), broad.y);
    let stone = mix(vec3f(0.09, 0.075, 0.06), vec3f(0.22, 0.19, 0.15), smoothstep(0.35, 0.65, broad.x));
    let albedo = mix(stone, earth, smoothstep(0.6, 0.85, normal.y)) * (0.1 + 1.1 * grain.x + 0.7 * grain.y);
    return Lit(light(Surface(in.position, normal, albedo, 0.9, 0.0, sunshine_at(in.position, normal, in.clip.xy))), 0.0);
}

@vertex
fn model(v: Vertex, pose: Pose) -> Modeled {
    let position = posed(pose, v.position);
    let normal = (v.normal.xyz / squared_scale(pose)) * mat3x3f(pose.x.xyz, pose.y.xyz, pose.z.xyz);
    let color = vec4f(v.color.rgb * v.color.rgb, v.color.a);
    return Modeled(frame.view_projection[frame.view] * vec4f(position, 1.0), position, v.uv, normalize(normal), color, v.numbers);
}

fn texel_of(in: Modeled) -> vec4f {
    return textureSample(textures, finely, wrapped_uv(in.uv, in.numbers.w, textureDimensions(textures).x), in.numbers.y);
}

@fragment
fn light_model(in: Modeled) -> Lit {
    let texel = texel_of(in);
    let face = face_at(in.position);
    if (texel.a < f32(in.numbers.z) / 255.0) {
        discard;
    }
    let normal = sward_unit(select(in.normal, -in.normal, dot(in.normal, face) < 0.0));
    let sunshine = sunshine_at(in.position, face, in.clip.xy);
    return Lit(light(Surface(in.position, normal, texel.rgb * in.color.rgb, in.color.a, 0.0, sunshine)), 0.0);
}

@fragment
fn cast_model(in: Modeled) {
    if (texel_of(in).a < f32(in.numbers.z) / 255.0) {
        discard;
    }
}
