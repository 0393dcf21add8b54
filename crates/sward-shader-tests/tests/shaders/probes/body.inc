// The probe for GLSL, HLSL and MSL. Each one's own file defines the names in capitals.

struct Case {
    SwardState state;
    SwardGive give;
    SwardFronts fronts;
    SwardBatch batch;
    SwardOrigin origin;
    UINT4 rows[4];
    FLOAT4 position;
    FLOAT4 normal;
    FLOAT4 branch1;
    FLOAT4 branch2;
    FLOAT4 phases_ripple;
    FLOAT4 eye_meters;
    UINT4 format_pushes;
};

BUFFERS

void probe(uint index) {
    Case c = cases[index];
    SwardInstance plant = sward_faded(sward_unpack_scattered(c.batch, c.rows[0]), c.batch.fade, c.eye_meters.xyz);
    if (c.format_pushes.x == 1u) {
        plant = sward_unpack_placed(c.origin, c.rows[0], c.rows[1], c.rows[2], c.rows[3]);
    } else if (c.format_pushes.x == 2u) {
        plant = sward_instance(c.origin, AS_FLOATS(c.rows[0]).xyz, AS_FLOATS(c.rows[2]), AS_FLOATS(c.rows[3]).xyz);
    }
    SwardState state = c.state;
    if (c.format_pushes.w == 1u) {
        state = sward_along_surface(state, plant);
    }
    SwardAir air = sward_air(state, c.fronts, plant);
    for (uint i = c.format_pushes.y; i < c.format_pushes.z; i++) {
        air = sward_push(air, pushes[i], plant);
    }
    SwardSway sway = sward_sway(state, c.give, plant, air);
    FLOAT4 fades = FLOAT4(10.0, 20.0, 30.0, 40.0);
    float detail = sward_detail(fades.xy, fades.zw, c.eye_meters.w);
    SwardWeights weights = sward_weights(c.branch1, c.branch2, c.phases_ripple.xyz);
    SwardMoved moved = sward_move(c.state, c.give, plant, sway, c.position.xyz, c.normal.xyz, weights, detail);
    results[3u * index] = FLOAT4(moved.position, plant.variation);
    FLOAT4 lod = FLOAT4(80.0, 20.0, 5.0, float(index % 200u));
    float lod_and_detail = 4.0 * float(sward_lod(lod.xyz, lod.w)) + sward_lod_detail(lod.xyz, lod.w);
    results[3u * index + 1u] = FLOAT4(moved.normal, lod_and_detail);
    results[3u * index + 2u] = FLOAT4(moved.displacement, sward_bound(c.state, c.give, plant, sway));
}

ENTRY
