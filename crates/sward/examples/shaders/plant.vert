// A vertex shader for scattered instances. Put a #version line and the library in front of it.

layout(std140) uniform View {
    mat4 view_projection;
    vec3 eye;
    uint push_count;
    SwardFronts fronts;
    SwardPush pushes[64];
};

layout(std140) uniform Draw {
    SwardState state;
    SwardGive give;
    SwardBatch batch;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 branch1;
layout(location = 3) in vec4 branch2;
layout(location = 4) in vec3 phases_ripple;
// One for each instance: Batch::bytes.
layout(location = 5) in uvec4 words;

out vec3 world_normal;

void main() {
    SwardInstance plant = sward_faded(sward_unpack_scattered(batch, words), batch.fade, eye);
    SwardAir air = sward_air(state, fronts, plant);
    for (uint i = 0u; i < push_count; i++) {
        air = sward_push(air, pushes[i], plant);
    }
    SwardSway sway = sward_sway(state, give, plant, air);

    SwardWeights weights = sward_weights(branch1, branch2, phases_ripple);
    float detail = sward_detail(vec2(30.0, 50.0), vec2(100.0, 150.0), distance(plant.position, eye));
    SwardMoved moved = sward_move(state, give, plant, sway, position, normal, weights, detail);
    gl_Position = view_projection * vec4(moved.position, 1.0);
    world_normal = moved.normal;
}
