// A vertex shader for scattered instances. Include the library in front of it.

cbuffer View : register(b0) {
    float4x4 view_projection;
    float3 eye;
    uint push_count;
    SwardFronts fronts;
    SwardPush pushes[64];
};

cbuffer Draw : register(b1) {
    SwardState state;
    SwardGive give;
    SwardBatch batch;
};

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 branch1 : TEXCOORD1;
    float4 branch2 : TEXCOORD2;
    float3 phases_ripple : TEXCOORD3;
    // One for each instance: Batch::bytes.
    uint4 words : TEXCOORD4;
};

struct Varyings {
    float4 clip_position : SV_Position;
    float3 normal : NORMAL;
};

Varyings main(Vertex v) {
    SwardInstance plant = sward_faded(sward_unpack_scattered(batch, v.words), batch.fade, eye);
    SwardAir air = sward_air(state, fronts, plant);
    for (uint i = 0u; i < push_count; i++) {
        air = sward_push(air, pushes[i], plant);
    }
    SwardSway sway = sward_sway(state, give, plant, air);

    SwardWeights weights = sward_weights(v.branch1, v.branch2, v.phases_ripple);
    float detail = sward_detail(float2(30.0, 50.0), float2(100.0, 150.0), distance(plant.position, eye));
    SwardMoved moved = sward_move(state, give, plant, sway, v.position, v.normal, weights, detail);
    Varyings varyings;
    varyings.clip_position = mul(view_projection, float4(moved.position, 1.0));
    varyings.normal = moved.normal;
    return varyings;
}
