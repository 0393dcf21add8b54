// Tints each case's instance.

struct Case {
    tint: SwardTint,
    batch: SwardBatch,
    origin: SwardOrigin,
    rows: array<vec4u, 4>,
    mask_is_placed: vec4f,
}

@group(0) @binding(0) var<storage> cases: array<Case>;
@group(0) @binding(1) var<storage> pushes: array<SwardPush>;
@group(0) @binding(2) var<storage, read_write> results: array<vec4f>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let c = cases[id.x];
    var plant = sward_unpack_scattered(c.batch, c.rows[0]);
    if (c.mask_is_placed.y > 0.0) {
        plant = sward_unpack_placed(c.origin, c.rows[0], c.rows[1], c.rows[2], c.rows[3]);
    }
    var mask = c.mask_is_placed.x;
    if (c.mask_is_placed.z > 0.0) {
        mask = sward_surface_share(c.rows[3]);
    }
    // Every probe binds the pushes.
    results[3u * id.x] = vec4f(sward_tint_srgb(c.tint, plant, mask), pushes[0].radius);
    results[3u * id.x + 1u] = vec4f(sward_tint(c.tint, plant, mask), 1.0);
}
