// Runs the whole library on each case. The other probes do the same in their languages.

struct Case {
    state: SwardState,
    give: SwardGive,
    fronts: SwardFronts,
    batch: SwardBatch,
    origin: SwardOrigin,
    rows: array<vec4u, 4>,
    position: vec4f,
    normal: vec4f,
    branch1: vec4f,
    branch2: vec4f,
    phases_ripple: vec4f,
    eye_meters: vec4f,
    format_pushes: vec4u,
}

@group(0) @binding(0) var<storage> cases: array<Case>;
@group(0) @binding(1) var<storage> pushes: array<SwardPush>;
@group(0) @binding(2) var<storage, read_write> results: array<vec4f>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let c = cases[id.x];
    var plant = sward_faded(sward_unpack_scattered(c.batch, c.rows[0]), c.batch.fade, c.eye_meters.xyz);
    if (c.format_pushes.x == 1u) {
        plant = sward_unpack_placed(c.origin, c.rows[0], c.rows[1], c.rows[2], c.rows[3]);
    } else if (c.format_pushes.x == 2u) {
        plant = sward_instance(c.origin, bitcast<vec3f>(c.rows[0].xyz), bitcast<vec4f>(c.rows[2]), bitcast<vec3f>(c.rows[3].xyz));
    }
    var state = c.state;
    if (c.format_pushes.w == 1u) {
        state = sward_along_surface(state, plant);
    }
    var air = sward_air(state, c.fronts, plant);
    for (var i = c.format_pushes.y; i < c.format_pushes.z; i++) {
        air = sward_push(air, pushes[i], plant);
    }
    let sway = sward_sway(state, c.give, plant, air);
    let detail = sward_detail(vec2f(10.0, 20.0), vec2f(30.0, 40.0), c.eye_meters.w);
    let weights = sward_weights(c.branch1, c.branch2, c.phases_ripple.xyz);
    let moved = sward_move(c.state, c.give, plant, sway, c.position.xyz, c.normal.xyz, weights, detail);
    results[3u * id.x] = vec4f(moved.position, plant.variation);
    let lod = vec4f(80.0, 20.0, 5.0, f32(id.x % 200u));
    let lod_and_detail = 4.0 * f32(sward_lod(lod.xyz, lod.w)) + sward_lod_detail(lod.xyz, lod.w);
    results[3u * id.x + 1u] = vec4f(moved.normal, lod_and_detail);
    results[3u * id.x + 2u] = vec4f(moved.displacement, sward_bound(c.state, c.give, plant, sway));
}
