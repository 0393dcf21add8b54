// What culling hands to drawing.

// One mesh: its wind in this frame and in the last, and its model.
struct Kind {
    states: array<SwardState, 2>,
    gives: array<SwardGive, 2>,
    // For each level but the last, and then zeros.
    least_pixels: mat2x4f,
    center: vec3f,
    radius: f32,
    impostor_size: vec2f,
    // How far the wind can move a vertex, at scale 1.
    wind_bound: f32,
    is_low: u32,
    first_level: u32,
    // Of each variant.
    levels: u32,
    variants: u32,
    // It has this many draws for each view. Those of one part follow each other.
    first_draw: u32,
    draw_count: u32,
    // Among the tallies. Each of its buckets has a counter for each block of its instances.
    first_counter: u32,
    @size(200) block_count: u32,
}

// Where each bucket's list starts, among the tallies.
const STARTS = 2u;

// An instance that some view shows, with its sway worked out once for all its vertices.
struct Record {
    position: vec3f,
    // From the lowest bit: its kind in 14 bits, whether it is placed, whether it casts contact shadows,
    // and 8 bits each of its variation and of the wind's detail.
    identity: u32,
    rotation: vec2u,
    // Its scale and its sway, in half floats.
    halves: array<u32, 8>,
    // The square root of half of its color, and its remoteness.
    shade: u32,
    // For each view, 3 bits of its level plus one. Then 8 bits of how far it has turned into the next
    // level, and 8 of what its fade leaves.
    shown: u32,
}

struct Unpacked {
    plant: SwardInstance,
    sway: SwardSway,
    detail: f32,
    shade: vec4f,
}

// Marks the entry of a list that draws the coarser of two levels.
const COARSER = 0x80000000u;

// Of an identity.
const KIND = 0x3fffu;
const IS_PLACED = 0x4000u;

fn pack(plant: SwardInstance, sway: SwardSway, identity: u32, shown: u32, shade: vec4f) -> Record {
    let halves = array(
        pack2x16float(plant.scale.xy), pack2x16float(vec2f(plant.scale.z, sway.wind.x)), pack2x16float(sway.wind.yz),
        pack2x16float(sway.nearby.xy), pack2x16float(vec2f(sway.nearby.z, sway.phase.x)), pack2x16float(sway.phase.yz),
        pack2x16float(sway.base_lean.xz), pack2x16float(sway.tip_lean.xz));
    let rotation = vec2u(pack2x16snorm(plant.rotation.xy), pack2x16snorm(plant.rotation.zw));
    return Record(plant.position, identity, rotation, halves, pack4x8unorm(vec4f(sqrt(0.5 * max(shade.rgb, vec3f(0.0))), shade.a)), shown);
}

fn unpack(record: Record) -> Unpacked {
    let a = vec4f(unpack2x16float(record.halves[0]), unpack2x16float(record.halves[1]));
    let b = vec4f(unpack2x16float(record.halves[3]), unpack2x16float(record.halves[4]));
    let leans = vec4f(unpack2x16float(record.halves[6]), unpack2x16float(record.halves[7]));
    var it: Unpacked;
    it.plant.position = record.position;
    it.plant.rotation = normalize(vec4f(unpack2x16snorm(record.rotation.x), unpack2x16snorm(record.rotation.y)));
    it.plant.scale = a.xyz;
    it.plant.variation = f32((record.identity >> 16u) & 255u) / 256.0;
    it.sway = SwardSway(vec3f(a.w, unpack2x16float(record.halves[2])), b.xyz, vec3f(b.w, unpack2x16float(record.halves[5])),
        vec3f(leans.x, 0.0, leans.y), vec3f(leans.z, 0.0, leans.w));
    it.detail = f32(record.identity >> 24u) / 127.0;
    let shade = unpack4x8unorm(record.shade);
    it.shade = vec4f(2.0 * shade.rgb * shade.rgb, shade.a);
    return it;
}
