// The tint's probe for GLSL, HLSL and MSL.

struct Case {
    SwardTint tint;
    SwardBatch batch;
    SwardOrigin origin;
    UINT4 rows[4];
    FLOAT4 mask_is_placed;
};

BUFFERS

void probe(uint index) {
    Case c = cases[index];
    SwardInstance plant = sward_unpack_scattered(c.batch, c.rows[0]);
    if (c.mask_is_placed.y > 0.0) {
        plant = sward_unpack_placed(c.origin, c.rows[0], c.rows[1], c.rows[2], c.rows[3]);
    }
    float mask = c.mask_is_placed.x;
    if (c.mask_is_placed.z > 0.0) {
        mask = sward_surface_share(c.rows[3]);
    }
    // Every probe binds the pushes.
    results[3u * index] = FLOAT4(sward_tint_srgb(c.tint, plant, mask), pushes[0].radius);
    results[3u * index + 1u] = FLOAT4(sward_tint(c.tint, plant, mask), 1.0);
}

ENTRY
