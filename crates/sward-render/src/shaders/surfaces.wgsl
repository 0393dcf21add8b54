// Draws surfaces: with their models, or else as plain earth and stone.

struct Pose {
    // The rows of the matrix from the mesh to the camera.
    @location(8) x: vec4f,
    @location(9) y: vec4f,
    @location(10) z: vec4f,
    // The position that the surface was added with, wrapped. It keeps the noise on a moving surface.
    @location(11) place: vec3f,
}

struct Plain {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) place: vec3f,
}

struct Modeled {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uvs: vec4f,
    @location(2) @interpolate(perspective, centroid) normal: vec3f,
    @location(3) @interpolate(perspective, centroid) color: vec4f,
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
    let earth = mix(vec3f(0.15, 0.1, 0.06), vec3f(0.26, 0.19, 0.115), broad.y);
    let stone = mix(vec3f(0.13, 0.115, 0.1), vec3f(0.3, 0.26, 0.21), smoothstep(0.35, 0.65, broad.x));
    let albedo = mix(stone, earth, smoothstep(0.6, 0.85, normal.y)) * (0.1 + 1.1 * grain.x + 0.7 * grain.y);
    return Lit(light(Surface(in.position, normal, albedo, 0.9, 0.0, 0.9, 0.0, 0.3, sunshine_at(in.position, normal, in.clip.xy))), 0.0);
}

@vertex
fn model(v: Vertex, pose: Pose) -> Modeled {
    let position = posed(pose, v.position);
    let normal = (v.normal.xyz / squared_scale(pose)) * mat3x3f(pose.x.xyz, pose.y.xyz, pose.z.xyz);
    let color = vec4f(material.color * v.color.rgb * v.color.rgb, v.color.a);
    return Modeled(frame.view_projection[frame.view] * vec4f(position, 1.0), position, v.uvs, normalize(normal), color);
}

// Both sides show, since a camera may be inside a cave or outside it.
@fragment
fn light_model(in: Modeled) -> Lit {
    let texel = textureSample(color_map, color_sampler, in.uvs.xy);
    let face = face_at(in.position);
    var surface = surface_of(in.position, in.normal, in.uvs, vec4f(texel.rgb, 1.0) * in.color);
    if (texel.a < material.cutoff) {
        discard;
    }
    surface.sunshine = sunshine_at(in.position, face, in.clip.xy);
    return Lit(light(surface), 0.0);
}

@fragment
fn cast_model(in: Modeled) {
    if (textureSample(color_map, color_sampler, in.uvs.xy).a < material.cutoff) {
        discard;
    }
}
