// Draws the lists that culling has made: meshes and impostors, for the camera and for shadows.

// The most of the wind's detail that a pipeline has. The rest compiles away.
override most_detail = 2.0;
override sample_count = 4u;
override has_motion = false;

@group(2) @binding(0) var<uniform> kind: Kind;
@group(2) @binding(1) var<storage> records: array<Record>;
@group(2) @binding(2) var<storage> tallies: array<u32>;
@group(2) @binding(3) var<storage> lists: array<u32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uvs: vec4f,
    // An impostor has the signs of its scale here.
    @location(2) @interpolate(perspective, centroid) normal: vec3f,
    // With the openness.
    @location(3) @interpolate(perspective, centroid) color: vec4f,
    // It shows where the dither is from X up to Y. Z is its remoteness, and W whether it casts contact shadows.
    @location(4) @interpolate(flat) showing: vec4f,
    @location(5) @interpolate(flat) is_mirrored: u32,
    // For an impostor: its rotation; and the column and row that it is seen from, its radius and its variant.
    @location(6) @interpolate(flat) rotation: vec4f,
    @location(7) @interpolate(flat) picture: vec4f,
    // From the last frame's camera.
    @location(8) previous_position: vec3f,
}

struct Covering {
    @location(0) color: vec4f,
    // Whether it casts contact shadows, or in a host's frame its motion.
    @location(1) extra: vec2f,
    @builtin(sample_mask) samples: u32,
}

fn level_of(v: Vertex) -> u32 {
    return u32(255.0 * v.phases_ripple_level.w + 0.5);
}

fn entry_of(v: Vertex, instance: u32) -> u32 {
    return lists[tallies[STARTS + frame.view * frame.level_count + kind.first_level + level_of(v)] + instance];
}

// The age is 0 for this frame, and 1 for the last.
fn blown(v: Vertex, it: Unpacked, position: vec3f, age: u32) -> SwardMoved {
    let weights = sward_weights(v.branch1, v.branch2, v.phases_ripple_level.xyz);
    return sward_move(kind.states[age], kind.gives[age], it.plant, it.sway, position, v.normal.xyz, weights, min(it.detail, most_detail));
}

fn varyings(v: Vertex, entry: u32, record: Record, it: Unpacked, position: vec3f) -> Varyings {
    var out: Varyings;
    let moved = blown(v, it, position, 0u);
    out.clip = frame.view_projection[frame.view] * vec4f(moved.position, 1.0);
    out.position = moved.position;
    out.uvs = v.uvs;
    if (has_motion) {
        out.previous_position = blown(v, unpack(records[(entry & ~COARSER) + 1u]), position, 1u).position;
    }
    let left = f32((record.shown >> 23u) & 255u) / 255.0;
    let turned = select(0.0, f32((record.shown >> 15u) & 255u) / 255.0, frame.view == 0u);
    let span = left * select(vec2f(turned, 1.0), vec2f(0.0, turned), (entry & COARSER) != 0u);
    out.showing = vec4f(span, it.shade.a, f32((record.identity >> 15u) & 1u));
    let signs = sward_mirror(it.plant);
    out.is_mirrored = u32(signs.x * signs.y * signs.z < 0.0) ^ frame.is_mirrored;

    // Far away, a low plant is lit as the ground under it, so that no ring shows where its layer ends.
    out.normal = mix(moved.normal, sward_rotate(it.plant.rotation, vec3f(0.0, 1.0, 0.0)), it.shade.a);
    let color = material.color * v.color.rgb * v.color.rgb * it.shade.rgb * varied(material, it.plant.variation);
    out.color = vec4f(color, mix(v.color.a, MEADOW_OPENNESS, it.shade.a));
    return out;
}

@vertex
fn mesh(v: Vertex, @builtin(instance_index) instance: u32) -> Varyings {
    let entry = entry_of(v, instance);
    let record = records[entry & ~COARSER];
    return varyings(v, entry, record, unpack(record), v.position);
}

// A quad that faces the viewer, and sways as the whole plant does.
@vertex
fn impostor(v: Vertex, @builtin(instance_index) instance: u32) -> Varyings {
    let entry = entry_of(v, instance);
    let record = records[entry & ~COARSER];
    let it = unpack(record);
    let center = it.plant.position + sward_rotate(it.plant.rotation, kind.center * it.plant.scale);
    let corner = impostor_corner(it.plant, kind.center, kind.impostor_size, v.position.xy, select(frame.sun, -way_to(center), frame.view == 0u));
    var out = varyings(v, entry, record, it, corner.position);
    out.rotation = it.plant.rotation;
    out.normal = sward_mirror(it.plant);
    out.picture = vec4f(corner.picture, kind.impostor_size.x * abs(it.plant.scale.x), f32(level_of(v) / kind.levels));
    return out;
}

// Which of a pixel's samples it covers. Alpha is sharpened to a pixel's width, and the dither goes by
// sample, so that two levels fill each other's gaps exactly.
fn samples_of(in: Varyings, alpha: f32) -> u32 {
    let covered = select(1.0, (alpha - material.cutoff) / max(fwidth(alpha), 0.0001) + 0.5, material.cutoff > 0.0);
    let first = dither(in.clip.xy);
    var samples = 0u;
    for (var index = 0u; index < sample_count; index++) {
        let draw = fract(first + f32(3u * index) / f32(sample_count));
        samples |= u32(covered * f32(sample_count) > f32(index) + 0.5 && draw >= in.showing.x && draw < in.showing.y) << index;
    }
    return samples;
}

fn covering(in: Varyings, surface: Surface, samples: u32) -> Covering {
    let lit = light(surface);
    if (!is_hosted) {
        return Covering(lit, in.showing.ww, samples);
    }
    let now = frame.steady_projections[0] * vec4f(in.position, 1.0);
    let before = frame.steady_projections[1] * vec4f(in.previous_position, 1.0);
    return Covering(vec4f(for_target(lit.rgb), 1.0), (now.xy / now.w - before.xy / before.w) * vec2f(0.5, -0.5), samples);
}

@fragment
fn light_mesh(in: Varyings, @builtin(front_facing) is_front: bool) -> Covering {
    let texel = textureSample(color_map, color_sampler, in.uvs.xy);
    let samples = samples_of(in, texel.a);
    var surface = surface_of(in.position, in.normal, in.uvs, vec4f(texel.rgb, 1.0) * in.color);
    if (samples == 0u || (material.is_double_sided == 0u && u32(is_front) == in.is_mirrored)) {
        discard;
    }
    // The shadow maps are too coarse for the shade that leaves throw on each other.
    let is_leaf = material.translucency > 0.0;
    surface.sunshine = sunshine_at(in.position, select(surface.normal, frame.sun, is_leaf), in.clip.xy) * select(1.0, min(0.15 + 1.1 * in.color.a, 1.0), is_leaf);
    surface.gloss = mix(select(1.0, LEAF_GLOSS * in.color.a, is_leaf), MEADOW_GLOSS, in.showing.z);
    surface.translucency = mix(surface.translucency, MEADOW_TRANSLUCENCY, in.showing.z);
    return covering(in, surface, samples);
}

const LEAF_GLOSS = 0.35;

fn impostor_uv(in: Varyings, picture: vec2f) -> vec2f {
    let row = vec2f(0.0, PICTURES.y * in.picture.w);
    return (row + picture + clamp(in.uvs.xy, vec2f(0.0), vec2f(1.0))) * picture_size();
}

fn picture_size() -> vec2f {
    return 1.0 / (PICTURES * vec2f(1.0, f32(kind.variants)));
}

// The nearest picture, which turns into the next as the view comes close to halfway.
fn pictured(pictures: texture_2d<f32>, in: Varyings, along: vec2f, down: vec2f) -> vec4f {
    let nearest = round(in.picture.xy);
    let off = in.picture.xy - nearest;
    let way = select(vec2f(0.0, off.y), vec2f(off.x, 0.0), abs(off.x) > abs(off.y));
    let first = textureSampleGrad(pictures, smoothly, impostor_uv(in, nearest), along, down);
    let second = textureSampleGrad(pictures, smoothly, impostor_uv(in, nearest + sign(way)), along, down);
    return mix(first, second, 0.5 * smoothstep(0.38, 0.5, length(way)));
}

@fragment
fn light_impostor(in: Varyings) -> Covering {
    let along = dpdx(in.uvs.xy) * picture_size();
    let down = dpdy(in.uvs.xy) * picture_size();
    let texel = pictured(color_map, in, along, down);
    let samples = samples_of(in, texel.a);
    if (samples == 0u) {
        discard;
    }
    let facing = pictured(normal_map, in, along, down);
    let normal = sward_rotate(in.rotation, sward_unit(2.0 * facing.xyz - 1.0) * in.normal);
    // It is looked up on the crown's sunny side, clear of its own flat shadow, and shades itself by its normals.
    let radius = in.picture.z;
    let outside = in.position + normal * 0.4 * radius + frame.sun * 1.1 * radius;
    let own = smoothstep(-0.45, 0.6, dot(normal, frame.sun) + 1.3 * (facing.a - 0.5));
    let sunshine = sunshine_at(outside, frame.sun, in.clip.xy) * own;
    let gloss = select(1.0, LEAF_GLOSS * facing.a, material.translucency > 0.0);
    let surface = Surface(in.position, normal, texel.rgb * in.color.rgb, facing.a, material.translucency, material.roughness, material.metallic, gloss, sunshine);
    return covering(in, surface, samples);
}

fn cut_out(in: Varyings, alpha: f32) {
    if (alpha < material.cutoff || dither(in.clip.xy) >= in.showing.y) {
        discard;
    }
}

@fragment
fn cast_mesh(in: Varyings) {
    // With its level given, the sampler is not anisotropic, which a shadow does not need.
    let texels = in.uvs.xy * vec2f(textureDimensions(color_map));
    let level = log2(max(max(length(dpdx(texels)), length(dpdy(texels))), 0.001));
    cut_out(in, textureSampleLevel(color_map, color_sampler, in.uvs.xy, level).a);
}

@fragment
fn cast_impostor(in: Varyings) {
    cut_out(in, textureSample(color_map, smoothly, impostor_uv(in, round(in.picture.xy))).a);
}
