
// Places and moves a plant's vertices, the same in every pass.

// Pairs are of this frame, and of the last.
struct Model {
    states: array<SwardState, 2>,
    gives: array<SwardGive, 2>,
    center: vec3f,
    radius: f32,
    least_pixels: vec3f,
    variants: u32,
    impostor_size: vec2f,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> model: Model;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> both_fronts: array<SwardFronts, 2>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<storage> pushes: array<SwardPush>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var<uniform> material: Material;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) uvs: vec4f,
    @location(2) normal: vec4f,
    // The square root of the color, and the openness.
    @location(3) color: vec4f,
    // The branch and the twig, each as four signed 16-bit shares.
    @location(4) branches: vec4u,
    @location(5) phases_ripple: vec4f,
    // The instance's sRGB color, if its part is tinted.
    @location(7) tint: vec4f,
    // `PartBlock`, and then the instance.
    @location(8) push_ranges: vec4u,
    @location(9) eye_reach: vec4u,
    // Z has `IS_TINTED` and `IS_ON_SURFACES`, and W the span of the dither.
    @location(10) lens: vec4u,
    @location(11) row_a: vec4u,
    @location(12) row_b: vec4u,
    @location(13) row_c: vec4u,
    @location(14) row_d: vec4u,
    @location(15) words: vec4u,
}

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uvs: vec4f,
    @location(2) @interpolate(perspective, centroid) normal: vec3f,
    @location(3) @interpolate(perspective, centroid) color: vec4f,
    // It shows where the dither is from X up to Y. Z is an impostor's radius, and W is -1 if it is mirrored.
    @location(4) @interpolate(flat) showing: vec4f,
#ifdef SWARD_IMPOSTOR
    @location(5) @interpolate(flat) rotation: vec4f,
#endif
#ifdef MOTION_VECTOR_PREPASS
    @location(6) previous_position: vec3f,
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    @location(7) unclipped_depth: f32,
#endif
}

const IS_TINTED = 1u;
const IS_ON_SURFACES = 2u;

fn plant_of(v: Vertex) -> SwardInstance {
    let eye_reach = bitcast<vec4f>(v.eye_reach);
#ifdef SWARD_PLACED
    let placed = sward_unpack_placed(SwardOrigin(), v.row_b, v.row_c, v.row_d, v.words);
    var plant = sward_faded(placed, bitcast<vec2f>(v.row_a.xy), eye_reach.xyz);
#else
    let a = bitcast<vec4f>(v.row_a);
    let d = bitcast<vec3f>(v.row_d.xyz);
    let batch = SwardBatch(a.xyz, a.w, bitcast<vec2f>(v.row_b.xy), v.row_b.zw, v.row_c.xy,
        bitcast<vec2f>(v.row_c.zw), d.xy, d.z, v.row_d.w);
    var plant = sward_faded(sward_unpack_scattered(batch, v.words), batch.fade, eye_reach.xyz);
#endif
    plant.scale *= step(distance(plant.position, eye_reach.xyz), eye_reach.w);
    return plant;
}

fn detail_of(v: Vertex, plant: SwardInstance) -> f32 {
    let size = abs(plant.scale);
    let lens = bitcast<vec2f>(v.lens.xy);
    let meters = max(distance(plant.position, bitcast<vec3f>(v.eye_reach.xyz)), 0.001);
    let pixels = (lens.x / meters + lens.y) * model.radius * max(size.x, max(size.y, size.z));
    return sward_lod_detail(model.least_pixels, pixels);
}

// The frame is 0 for this one, and 1 for the last.
fn blown(v: Vertex, plant: SwardInstance, position: vec3f, frame: u32) -> SwardMoved {
    var state = model.states[frame];
    if ((v.lens.z & IS_ON_SURFACES) != 0u) {
        state = sward_along_surface(state, plant);
    }
    var air = sward_air(state, both_fronts[frame], plant);
    for (var index = v.push_ranges[2u * frame]; index < v.push_ranges[2u * frame + 1u]; index++) {
        air = sward_push(air, pushes[index], plant);
    }
    let sway = sward_sway(state, model.gives[frame], plant, air);
    let branch = vec4f(unpack2x16snorm(v.branches.x), unpack2x16snorm(v.branches.y));
    let twig = vec4f(unpack2x16snorm(v.branches.z), unpack2x16snorm(v.branches.w));
    let weights = sward_weights(branch, twig, v.phases_ripple.xyz);
#ifdef SWARD_IMPOSTOR
    let detail = 0.0;
#else
    let detail = detail_of(v, plant);
#endif
    return sward_move(state, model.gives[frame], plant, sway, position, v.normal.xyz, weights, detail);
}

@vertex
fn vertex(v: Vertex) -> Varyings {
    var out: Varyings;
    let plant = plant_of(v);
    if (plant.scale.x == 0.0) {
        out.clip = vec4f(2.0, 2.0, 2.0, 1.0);
        return out;
    }
    var position = v.position;
    let signs = sward_mirror(plant);
    out.uvs = v.uvs;
    out.showing = vec4f(unpack2x16unorm(v.lens.w), 0.0, signs.x * signs.y * signs.z);
#ifdef SWARD_IMPOSTOR
    // A quad that faces the view, with the nearest picture of its variant.
    let center = plant.position + sward_rotate(plant.rotation, model.center * plant.scale);
    let back = select(view.world_position - center, view.world_from_view[2].xyz, view.clip_from_view[3].w == 1.0);
    let corner = impostor_corner(plant, model.center, model.impostor_size, v.position.xy, back);
    let row = vec2f(0.0, PICTURES.y * f32(u32(256.0 * plant.variation) % model.variants));
    position = corner.position;
    out.uvs = vec4f((row + round(corner.picture) + v.uvs.xy) / (PICTURES * vec2f(1.0, f32(model.variants))), 0.0, 0.0);
    out.showing.z = model.impostor_size.x * abs(plant.scale.x);
    out.rotation = plant.rotation;
#endif

    let moved = blown(v, plant, position, 0u);
    out.clip = view.clip_from_world * vec4f(moved.position, 1.0);
    out.position = moved.position;
#ifdef SWARD_IMPOSTOR
    out.normal = signs;
#else
    out.normal = moved.normal;
#endif
#ifdef PREPASS_PIPELINE
#ifdef MOTION_VECTOR_PREPASS
    out.previous_position = blown(v, plant, position, 1u).position;
#endif
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.clip.z;
    out.clip.z = min(out.clip.z, 1.0);
#endif

    var shade = material.color * varied(material, plant.variation);
    if ((v.lens.z & IS_TINTED) != 0u) {
        shade *= sward_linear(v.tint.rgb);
    }
    out.color = vec4f(v.color.rgb * v.color.rgb * shade, v.color.a);
    return out;
}
