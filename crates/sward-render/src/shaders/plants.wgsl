// Draws the lists that culling has made: meshes and impostors, for the camera and for shadows.

// The most of the wind's detail that a pipeline has. The rest compiles away.
override most_detail = 2.0;

@group(1) @binding(0) var<uniform> kind: Kind;
@group(1) @binding(1) var<storage> records: array<Record>;
// Two words, and then three for each bucket, of which the second is where its list starts.
@group(1) @binding(2) var<storage> tallies: array<u32>;
@group(1) @binding(3) var<storage> lists: array<u32>;
@group(2) @binding(0) var textures: texture_2d_array<f32>;
@group(2) @binding(1) var impostor_colors: texture_2d_array<f32>;
@group(2) @binding(2) var impostor_normals: texture_2d_array<f32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) normal: vec4f,
    // The square root of the color, and the openness.
    @location(3) color: vec4f,
    @location(4) branch1: vec4f,
    @location(5) branch2: vec4f,
    @location(6) phases_ripple_translucency: vec4f,
    // Its level among the model's, its texture's layer, its cutoff, and two bits of wrap for each axis.
    @location(7) numbers: vec4u,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(perspective, centroid) normal: vec3f,
    @location(3) @interpolate(perspective, centroid) color: vec4f,
    // The layer, the cutoff, the translucency, and whether it casts contact shadows.
    @location(4) @interpolate(flat) material: vec4f,
    // It shows where the dither is from the first up to the second.
    @location(5) @interpolate(flat) span: vec2f,
    // For an impostor: its rotation, and the column and row that it is seen from, and its radius.
    @location(6) @interpolate(flat) rotation: vec4f,
    @location(7) @interpolate(flat) seen_from: vec3f,
    @location(8) @interpolate(flat) wrap: u32,
}

struct Covering {
    @location(0) color: vec4f,
    @location(1) contact: f32,
    @builtin(sample_mask) samples: u32,
}

fn entry_of(v: Vertex, instance: u32) -> u32 {
    return lists[tallies[3u + 3u * (frame.view * frame.level_count + kind.first_level + v.numbers.x)] + instance];
}

fn varyings(v: Vertex, entry: u32, record: Record, plant: SwardInstance, position: vec3f) -> Varyings {
    var out: Varyings;
    out.clip = frame.view_projection[frame.view] * vec4f(position, 1.0);
    out.position = position;
    out.uv = v.uv;
    out.wrap = v.numbers.w;
    out.material = vec4f(f32(v.numbers.y), f32(v.numbers.z) / 255.0, v.phases_ripple_translucency.w, f32((record.identity >> 15u) & 1u));
    let left = f32((record.shown >> 23u) & 255u) / 255.0;
    let turned = select(0.0, f32((record.shown >> 15u) & 255u) / 255.0, frame.view == 0u);
    out.span = left * select(vec2f(turned, 1.0), vec2f(0.0, turned), (entry & COARSER) != 0u);

    let own = fract(plant.variation * vec2f(1.0, 37.0)) - 0.5;
    var shade = (1.0 + 0.36 * own.x) * (1.0 + vec3f(0.4, 0.08, -0.1) * own.y * min(3.0 * out.material.z, 1.0));
    if ((record.color & WHITE) != WHITE) {
        shade *= sward_linear(sward_unpack_color(record.color));
    }
    out.color = vec4f(v.color.rgb * v.color.rgb * shade, v.color.a);
    return out;
}

fn move_mesh(v: Vertex, instance: u32, is_lit: bool) -> Varyings {
    let entry = entry_of(v, instance);
    let record = records[entry & ~COARSER];
    let it = unpack(record);
    let weights = sward_weights(v.branch1, v.branch2, v.phases_ripple_translucency.xyz);
    let moved = sward_move(kind.state, kind.give, it.plant, it.sway, v.position, v.normal.xyz, weights, min(it.detail, most_detail));
    var out = varyings(v, entry, record, it.plant, moved.position);
    out.normal = moved.normal;
    if (is_lit && kind.is_low != 0u) {
        // Bent blades show their paler sides, which is what makes a gust a wave.
        let sheen = 0.52 + 0.45 * length(it.sway.wind) + frame.waves * (length(it.sway.wind) - 1.0) * 0.5;
        let crowns = cover_of(it.plant.position, floor(cover_level(it.plant.position)), 1).a;
        out.color *= vec4f(patches(it.plant.position) * select(1.0, sheen, kind.state.strength > 0.0), 1.0 - 0.5 * crowns);
    }
    return out;
}

@vertex
fn mesh(v: Vertex, @builtin(instance_index) instance: u32) -> Varyings {
    return move_mesh(v, instance, true);
}

@vertex
fn mesh_caster(v: Vertex, @builtin(instance_index) instance: u32) -> Varyings {
    return move_mesh(v, instance, false);
}

const COLUMNS = 8.0;
const ROWS = 4.0;
const ROW_ANGLE = radians(26.0);

// A quad that faces the viewer in the mesh's axes, and sways as the whole plant does.
@vertex
fn impostor(v: Vertex, @builtin(instance_index) instance: u32) -> Varyings {
    let entry = entry_of(v, instance);
    let record = records[entry & ~COARSER];
    let it = unpack(record);
    let center = it.plant.position + sward_rotate(it.plant.rotation, kind.center * it.plant.scale);
    let toward = normalize(sward_to_mesh(it.plant, select(frame.sun, -center, frame.view == 0u)) / abs(it.plant.scale));
    let right = normalize(vec3f(toward.z, 0.0, -toward.x) + vec3f(0.00001, 0.0, 0.0));
    let above = clamp(asin(clamp(toward.y, -1.0, 1.0)), 0.0, (ROWS - 1.0) * ROW_ANGLE);
    let half_height = kind.impostor_size.y * cos(above) + kind.impostor_size.x * sin(above);
    let corner = kind.center + right * (v.position.x * kind.impostor_size.x) + cross(toward, right) * (v.position.y * half_height);
    let moved = sward_move(kind.state, kind.give, it.plant, it.sway, corner, toward, SwardWeights(), 0.0);
    var out = varyings(v, entry, record, it.plant, moved.position);
    out.rotation = it.plant.rotation;
    out.normal = sward_mirror(it.plant);
    out.seen_from = vec3f(atan2(-right.z, right.x) * COLUMNS / 6.2831853 + COLUMNS, above / ROW_ANGLE, kind.impostor_size.x * abs(it.plant.scale.x));
    return out;
}

// Which of a pixel's four samples it covers. Alpha is sharpened to a pixel's width, and the dither
// goes by sample, so that two levels fill each other's gaps exactly.
fn samples_of(in: Varyings, alpha: f32) -> u32 {
    let covered = select(1.0, (alpha - in.material.y) / max(fwidth(alpha), 0.0001) + 0.5, in.material.y > 0.0);
    let draws = fract(dither(in.clip.xy) + vec4f(0.0, 0.25, 0.5, 0.75));
    let kept = (vec4f(covered) > vec4f(0.125, 0.625, 0.375, 0.875)) & (draws >= in.span.xxxx) & (draws < in.span.yyyy);
    return u32(dot(vec4f(kept), vec4f(1.0, 2.0, 4.0, 8.0)));
}

fn uv_of(in: Varyings) -> vec2f {
    return wrapped_uv(in.uv, in.wrap, textureDimensions(textures).x);
}

@fragment
fn light_mesh(in: Varyings) -> Covering {
    let texel = textureSample(textures, finely, uv_of(in), u32(in.material.x));
    let samples = samples_of(in, texel.a);
    // What is opaque takes its texture's brightness for relief.
    let along = dpdx(in.position);
    let down = dpdy(in.position);
    let rise = vec2f(dpdx(sqrt(texel.g)), dpdy(sqrt(texel.g))) * select(0.03, 0.0, in.material.z > 0.0);
    if (samples == 0u) {
        discard;
    }
    var normal = normalize(in.normal);
    let area = dot(along, cross(down, normal));
    normal = normalize(normal - sward_at_most((rise.x * cross(down, normal) + rise.y * cross(normal, along)) * area / (area * area + 1e-20), 0.8));
    let is_leaf = in.material.z > 0.0;
    normal *= select(1.0, -1.0, !is_leaf && dot(in.normal, normalize(in.position)) > 0.5);
    let sunshine = sunshine_at(in.position, select(normal, frame.sun, is_leaf), in.clip.xy) * select(1.0, min(0.15 + 1.1 * in.color.a, 1.0), is_leaf);
    let surface = Surface(in.position, normal, texel.rgb * in.color.rgb, in.color.a, in.material.z, sunshine);
    return Covering(light(surface), in.material.w, samples);
}

fn impostor_uv(in: Varyings, picture: vec2f) -> vec2f {
    return (picture + clamp(in.uv, vec2f(0.0), vec2f(1.0))) / vec2f(COLUMNS, ROWS);
}

// The nearest picture, which turns into the next as the view comes close to halfway.
fn pictured(pictures: texture_2d_array<f32>, in: Varyings, along: vec2f, down: vec2f) -> vec4f {
    let nearest = round(in.seen_from.xy);
    let off = in.seen_from.xy - nearest;
    let way = select(vec2f(0.0, off.y), vec2f(off.x, 0.0), abs(off.x) > abs(off.y));
    let first = textureSampleGrad(pictures, smoothly, impostor_uv(in, nearest), u32(in.material.x), along, down);
    let second = textureSampleGrad(pictures, smoothly, impostor_uv(in, nearest + sign(way)), u32(in.material.x), along, down);
    return mix(first, second, 0.5 * smoothstep(0.38, 0.5, length(way)));
}

@fragment
fn light_impostor(in: Varyings) -> Covering {
    let along = dpdx(in.uv) / vec2f(COLUMNS, ROWS);
    let down = dpdy(in.uv) / vec2f(COLUMNS, ROWS);
    let texel = pictured(impostor_colors, in, along, down);
    let samples = samples_of(in, texel.a);
    if (samples == 0u) {
        discard;
    }
    let facing = pictured(impostor_normals, in, along, down);
    let normal = sward_rotate(in.rotation, sward_unit(2.0 * facing.xyz - 1.0) * in.normal);
    // It is looked up on the crown's sunny side, clear of its own flat shadow, and shades itself by its normals.
    let radius = in.seen_from.z;
    let outside = in.position + normal * 0.4 * radius + frame.sun * 1.1 * radius;
    let own = smoothstep(-0.45, 0.6, dot(normal, frame.sun) + 1.3 * (facing.a - 0.5));
    let sunshine = sunshine_at(outside, frame.sun, in.clip.xy) * own;
    let surface = Surface(in.position, normal, texel.rgb * in.color.rgb, facing.a, kind.impostor_translucency, sunshine);
    return Covering(light(surface), in.material.w, samples);
}

fn cut_out(in: Varyings, alpha: f32) {
    if (alpha < in.material.y || dither(in.clip.xy) >= in.span.y) {
        discard;
    }
}

@fragment
fn cast_mesh(in: Varyings) {
    cut_out(in, textureSample(textures, smoothly, uv_of(in), u32(in.material.x)).a);
}

@fragment
fn cast_impostor(in: Varyings) {
    cut_out(in, textureSample(impostor_colors, smoothly, impostor_uv(in, round(in.seen_from.xy)), u32(in.material.x)).a);
}
