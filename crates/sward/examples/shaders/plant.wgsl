// A vertex shader for scattered instances. Put the library in front of it.

struct View {
    view_projection: mat4x4f,
    eye: vec3f,
    push_count: u32,
    fronts: SwardFronts,
    pushes: array<SwardPush, 64>,
}

struct Draw {
    state: SwardState,
    give: SwardGive,
    batch: SwardBatch,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> draw: Draw;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) branch1: vec4f,
    @location(3) branch2: vec4f,
    @location(4) phases_ripple: vec3f,
    // One for each instance: Batch::bytes.
    @location(5) words: vec4u,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
}

@vertex
fn main(v: Vertex) -> Varyings {
    let plant = sward_faded(sward_unpack_scattered(draw.batch, v.words), draw.batch.fade, view.eye);
    var air = sward_air(draw.state, view.fronts, plant);
    for (var i = 0u; i < view.push_count; i++) {
        air = sward_push(air, view.pushes[i], plant);
    }
    let sway = sward_sway(draw.state, draw.give, plant, air);

    let weights = sward_weights(v.branch1, v.branch2, v.phases_ripple);
    let detail = sward_detail(vec2f(30.0, 50.0), vec2f(100.0, 150.0), distance(plant.position, view.eye));
    let moved = sward_move(draw.state, draw.give, plant, sway, v.position, v.normal, weights, detail);
    return Varyings(view.view_projection * vec4f(moved.position, 1.0), moved.normal);
}
