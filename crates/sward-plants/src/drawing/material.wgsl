
// What the shaders of Sward's renderers share: materials, levels of detail and impostors.

struct Material {
    color: vec3f,
    cutoff: f32,
    // For its normal, roughness and occlusion maps: 1 if that is read at the second UV.
    second_uvs: vec3f,
    translucency: f32,
    roughness: f32,
    metallic: f32,
    // It is 0 without a normal map.
    normal_strength: f32,
    occlusion_strength: f32,
    is_double_sided: u32,
    // Whether the normal is turned around on a triangle's back.
    @size(12) has_face_normals: u32,
}

// How a position and two UVs change from a pixel to the next one, across and down.
struct Steps {
    position: mat2x3f,
    uvs: mat2x4f,
}

fn steps_of(position: vec3f, uvs: vec4f) -> Steps {
    return Steps(mat2x3f(dpdx(position), dpdy(position)), mat2x4f(dpdx(uvs), dpdy(uvs)));
}

// The UV of a map: 0 for the normals, 1 for the roughness and 2 for the occlusion.
fn map_uv(material: Material, uvs: vec4f, map: u32) -> vec2f {
    return mix(uvs.xy, uvs.zw, material.second_uvs[map]);
}

// Bends a unit normal by a texel of the normal map. The tangents are the ways in which the UV grows.
fn mapped_normal(material: Material, normal: vec3f, texel: vec3f, steps: Steps) -> vec3f {
    let sides = mat2x3f(cross(steps.position[1], normal), cross(normal, steps.position[0]));
    let across = map_uv(material, steps.uvs[0], 0u);
    let down = map_uv(material, steps.uvs[1], 0u);
    let tangent = sides * vec2f(across.x, down.x);
    let bitangent = sides * vec2f(across.y, down.y);
    let longer = sqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-36));
    let slope = (2.0 * texel.xy - 1.0) * material.normal_strength * sign(dot(steps.position[0], sides[0]));
    return normalize((tangent * slope.x - bitangent * slope.y) / longer + normal * max(2.0 * texel.z - 1.0, 0.01));
}

// -1 where a vertex normal must be turned around to face the eye, and otherwise 1.
fn side_of(material: Material, normal: vec3f, from_eye: vec3f, steps: Steps) -> f32 {
    let face = cross(normalize(steps.position[0]), normalize(steps.position[1]));
    return select(1.0, -1.0, material.has_face_normals != 0u && dot(face, normal) * dot(face, from_eye) > 0.0);
}

// Leaves differ a little from plant to plant, in brightness and in hue.
fn varied(material: Material, variation: f32) -> vec3f {
    let own = (fract(variation * vec2f(1.0, 37.0)) - 0.5) * min(3.0 * material.translucency, 1.0);
    return (1.0 + 0.3 * own.x) * (1.0 + vec3f(0.35, 0.06, -0.1) * own.y);
}

// A level turns into the next over this share of its least pixels.
const LEVEL_BLEND = 0.12;

// The level for a radius on the screen, and how far it has turned into the next, from 0 to 1.
fn level_for(least_pixels: mat2x4f, pixels: f32) -> vec2f {
    let level = u32(dot(vec4f(vec4f(pixels) < least_pixels[0]) + vec4f(vec4f(pixels) < least_pixels[1]), vec4f(1.0)));
    let least = select(least_pixels[0], least_pixels[1], level >= 4u)[level % 4u];
    return vec2f(f32(level), clamp(1.0 - (pixels / max(least, 0.000001) - 1.0) / LEVEL_BLEND, 0.0, 1.0));
}

// From 0 up to 1, and evenly spread among neighbors (Jimenez, 2014).
fn dither(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(floor(pixel), vec2f(0.06711056, 0.00583715))));
}

// An impostor's columns and rows, and the angle between the rows.
const PICTURES = vec2f(8.0, 4.0);
const ROW_ANGLE = 0.4537856;

struct ImpostorCorner {
    // In the mesh's axes.
    position: vec3f,
    // The column and the row that it is seen from.
    picture: vec2f,
}

// A corner of a quad that faces a viewer. `back` points to that viewer.
fn impostor_corner(plant: SwardInstance, center: vec3f, half_size: vec2f, corner: vec2f, back: vec3f) -> ImpostorCorner {
    let toward = normalize(sward_to_mesh(plant, back) / abs(plant.scale));
    let right = normalize(vec3f(toward.z + 0.00001, 0.0, -toward.x));
    let above = clamp(asin(clamp(toward.y, -1.0, 1.0)), 0.0, (PICTURES.y - 1.0) * ROW_ANGLE);
    let half_height = dot(half_size, vec2f(sin(above), cos(above)));
    let position = center + right * (corner.x * half_size.x) + cross(toward, right) * (corner.y * half_height);
    return ImpostorCorner(position, vec2f(atan2(-right.z, right.x) * PICTURES.x / 6.2831853, above / ROW_ANGLE));
}
